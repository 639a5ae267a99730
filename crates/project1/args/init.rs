//! The arguments of `init`.

use std::path::PathBuf;

use battle_core::Sample;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

#[derive(Args)]
pub struct InitArgs {
    /// A new folder of CSV files, or a workbook if it ends in .xlsx; nothing is overwritten
    pub path: PathBuf,
    /// The sample to start from [default: starter]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = templates())]
    pub template: Option<String>,
    /// Convert a TOML battle, a folder with pikachu.txt and blastoise.txt, or another book
    #[arg(long, value_name = "BATTLE")]
    pub from: Option<PathBuf>,
}

fn templates() -> PossibleValuesParser {
    Sample::ALL.iter().map(|sample| PossibleValue::new(sample.name()).help(sample.shows())).into()
}

pub const EXAMPLES: &str = "\
Examples:
  project1 init mygame
  project1 init boss.xlsx --template boss --set dragon.hp=900
  project1 init ferry.xlsx --from data/ferry/battle.toml";
