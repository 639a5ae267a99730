//! The arguments of `strategy`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct StrategyArgs {
    /// The side or fighter to find rules for
    pub side: String,
    /// The most rules
    #[arg(long, value_name = "N", default_value_t = 6)]
    pub rules: usize,
    /// Write a copy of the book that plays by the rules: a new folder, or an .xlsx workbook
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
}

pub const EXAMPLES: &str = "\
Examples:
  project1 strategy pikachu
  project1 strategy hero --battle data/books/boss --rules 3 -o clever";
