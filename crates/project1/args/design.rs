//! The arguments of the commands that test a book.

use std::path::PathBuf;

use clap::Args;

use super::OddsArgs;

#[derive(Args)]
#[command(after_help = "\
Examples:
  project1 check data/books/ogre
  project1 check --battle boss.xlsx --strict --format json

The Checks sheet has the columns Check, Fighters, Play, Set, Measure, Min and Max.
Exit codes: 0 every check passed, 1 one did not, 2 the book has an error.")]
pub struct CheckArgs {
    /// The book, if --battle does not name it
    pub book: Option<PathBuf>,
    #[command(flatten)]
    pub odds: OddsArgs,
}

#[derive(Args)]
#[command(after_help = "Example: project1 diff boss-monday.xlsx boss.xlsx --play optimal,scripted")]
pub struct DiffArgs {
    /// A book, a TOML battle file, or a folder with pikachu.txt and blastoise.txt
    pub old: PathBuf,
    /// The same after the edit
    pub new: PathBuf,
    #[command(flatten)]
    pub odds: OddsArgs,
}

#[derive(Args)]
#[command(after_help = "Example: project1 sensitivity --battle data/books/ogre -o tornado.svg")]
pub struct SensitivityArgs {
    /// The book, if --battle does not name it
    pub book: Option<PathBuf>,
    #[command(flatten)]
    pub odds: OddsArgs,
    /// Write to a file: .svg for a tornado chart, or .txt, .json or .csv
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}
