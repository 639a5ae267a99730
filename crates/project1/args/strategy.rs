//! The arguments of `strategy`.

use std::path::PathBuf;

use battle_query::Question;
use clap::Args;

use super::options::{MethodArgs, PlayArg};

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
    /// How the other side plays
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    opponent: PlayArg,
    #[command(flatten)]
    method: MethodArgs,
}

impl StrategyArgs {
    pub fn question(&self) -> Question {
        let (side, output) = (self.side.clone(), self.output.clone());
        let solving = self.method.solving([self.opponent.into(); 2], None);
        Question::Strategy { side, rules: self.rules, output, solving }
    }
}

pub const EXAMPLES: &str = "\
Examples:
  project1 strategy pikachu
  project1 strategy hero --battle data/books/boss --rules 3 -o clever";
