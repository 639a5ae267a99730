//! The arguments of `studio`.

use clap::Args;

#[derive(Args)]
pub struct StudioArgs {
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Print the address, but do not open a browser
    #[arg(long)]
    pub no_open: bool,
}

pub const EXAMPLES: &str = "\
Examples:
  project1 studio
  project1 studio --battle fight.xlsx --port 8080 --no-open";
