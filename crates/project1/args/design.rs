//! The arguments of the commands that test a book.

use std::path::PathBuf;

use clap::Args;

use super::{ByArgs, OddsArgs};

#[derive(Args)]
#[command(after_help = "\
Examples:
  project1 check data/books/ogre
  project1 check --battle boss.xlsx --strict --format json

The Checks sheet has the columns Check, Fighters, Encounters, Play, Set, Measure, Min and Max.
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
    #[command(flatten)]
    pub by: ByArgs,
    /// Keep to the cells of this fighter, side, move or column. It may be repeated
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// Write to a file: .svg for a tornado chart, or .txt, .json or .csv
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  project1 tune data/books/classes -o balanced
  project1 tune --battle boss.xlsx --vary dragon.hp=200..900:10 --vary hero.potion.uses=0..5

The Knobs sheet has the columns Cell, Min, Max and Step. Ctrl-C prints the best so far.
Exit codes: 0 every check passes with the changes, 1 no such changes were found.")]
pub struct TuneArgs {
    /// The book, if --battle does not name it
    pub book: Option<PathBuf>,
    /// A cell that may change, in place of the Knobs sheet
    #[arg(long, value_name = "CELL=FROM..TO[:STEP]")]
    pub vary: Vec<String>,
    /// Write a changed copy of the book: a new folder, or an .xlsx workbook
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub odds: OddsArgs,
}
