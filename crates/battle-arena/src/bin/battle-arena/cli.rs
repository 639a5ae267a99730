//! The arguments.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use battle_arena::{Dex, Strategy, Team, TurnOrder};
use battle_table::printable;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::exit::Failure;
use crate::session::Session;
use crate::words;

const EXAMPLES: &str = "\
Examples:
  battle-arena --opponent smart
  battle-arena --plain --seed 7 --team pikachu,squirtle,bulbasaur
  battle-arena simulate --games 1000 --player smart --opponent aggressive";

/// A three-against-three Pokémon battle against the computer
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: PlayArgs,
}

impl Cli {
    /// The arguments. On a usage error, reports it and exits with status 2. The error is the help
    /// or the version, if that is what was asked for.
    pub fn read() -> Result<Self, clap::Error> {
        // The report quotes the argument at fault, so it is made from escaped ones.
        let escaped = std::env::args_os().map(|arg| printable(&arg.to_string_lossy()).into_owned());
        Self::try_parse().map_err(|error| match error.use_stderr() {
            true => Self::try_parse_from(escaped).err().unwrap_or(error).exit(),
            false => error,
        })
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Play two computer trainers against each other, and report their win rates
    Simulate(SimulateArgs),
}

#[derive(Args)]
pub struct PlayArgs {
    /// Play by numbered prompts; also chosen when input or output is no terminal
    #[arg(long)]
    pub plain: bool,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Args)]
pub struct SimulateArgs {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=100_000_000))]
    pub games: u32,
    /// How the player plays
    #[arg(long, value_name = "TRAINER", default_value = "smart")]
    #[arg(value_parser = strategy(), ignore_case = true)]
    pub player: Strategy,
    #[command(flatten)]
    pub game: GameArgs,
    /// The opponent's three species [default: random in each game]
    #[arg(long, value_name = "A,B,C", num_args = 1..)]
    pub opponent_team: Vec<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// What a game and a simulation both take.
#[derive(Args)]
pub struct GameArgs {
    /// How the opponent plays
    #[arg(long, value_name = "TRAINER", default_value = "random")]
    #[arg(value_parser = strategy(), ignore_case = true)]
    pub opponent: Strategy,
    /// The player's three species, by name or number; the first leads
    #[arg(long, value_name = "A,B,C", num_args = 1..)]
    pub team: Vec<String>,
    /// Repeat the random teams, rolls and choices of an earlier run [default: a new seed]
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = seed)]
    seed: Option<u64>,
    /// The player goes first in every round, so species need no speed
    #[arg(long)]
    pub no_speed: bool,
    /// Other species: a CSV file with the columns, or the rows, Species,Type,HP,Attack,Defense,Speed
    #[arg(long, value_name = "FILE")]
    pub species: Option<PathBuf>,
    /// Another type chart: a CSV grid with attackers down the side, or a list with the columns
    /// Attacker,Defender,Effectiveness
    #[arg(long, value_name = "FILE")]
    pub types: Option<PathBuf>,
}

impl GameArgs {
    /// The seed that was given, or a new one that is short enough to retype.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }

    pub fn session(&self, dex: Dex, fixed_team: Option<Team>) -> Session {
        Session::new(dex, fixed_team, self.opponent, self.order(), self.seed())
    }

    pub fn order(&self) -> TurnOrder {
        if self.no_speed { TurnOrder::PlayerFirst } else { TurnOrder::Speed }
    }
}

/// The team that the values of `flag` name, if it was given.
pub fn team(dex: &Dex, flag: &str, values: &[String]) -> Result<Option<Team>, Failure> {
    if values.is_empty() {
        return Ok(None);
    }
    let names: Vec<_> = values.iter().flat_map(|value| words::species_names(dex, value)).collect();
    dex.team(&names).map(Some).map_err(|error| Failure::Input(format!("{flag}: {error}")))
}

fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("use a whole number from 0 to {}", u64::MAX))
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    let value = |&s: &Strategy| PossibleValue::new(s.name()).help(words::strategy(s));
    PossibleValuesParser::new(Strategy::ALL.iter().map(value)).try_map(|name| {
        let mut all = Strategy::ALL.iter().copied();
        all.find(|strategy| strategy.name().eq_ignore_ascii_case(&name)).ok_or("no such trainer")
    })
}
