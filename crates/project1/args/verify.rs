//! The arguments of `verify`.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::options::parse_level;

#[derive(Args)]
#[command(after_help = "\
Examples:
  project1 verify part1 2 submissions/ --format csv
  java Main part2 8 bfs | project1 verify part2 8 -
  project1 verify part3 pikachu ada.txt bo.txt --hp 200,200

Exit codes: 0 all are right, 1 one is wrong, 2 a file holds nothing to mark.")]
pub struct VerifyArgs {
    #[command(subcommand)]
    pub part: Part,
}

#[derive(Subcommand)]
pub enum Part {
    /// Mark the nodes at one level, with their probabilities
    #[command(after_help = "Example: project1 verify part1 2 submissions/")]
    Part1 {
        /// The level that was asked for
        #[arg(value_parser = parse_level)]
        level: u32,
        #[command(flatten)]
        outputs: Outputs,
    },
    /// Mark the number of nodes down to a level
    #[command(after_help = "Example: java Main part2 8 bfs | project1 verify part2 8 -")]
    Part2 {
        /// The last level that was asked for
        #[arg(value_parser = parse_level)]
        level: u32,
        #[command(flatten)]
        outputs: Outputs,
    },
    /// Replay a path, which must be a shortest win with its own probability
    #[command(after_help = "Example: project1 verify part3 pikachu ada.txt bo.txt")]
    Part3 {
        /// The fighter or side that was to win
        fighter: String,
        #[command(flatten)]
        outputs: Outputs,
    },
}

#[derive(Args)]
pub struct Outputs {
    /// What the programs printed: files, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}
