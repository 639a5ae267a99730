//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// An arcade maze game for the terminal. Run it without a command to play.
#[derive(Parser)]
#[command(name = "pacman-plus", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub game: GameOptions,

    /// Keep settings, scores and the saved game in DIR [default: the platform's usual directories]
    #[arg(long, value_name = "DIR", global = true)]
    pub data_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch the autopilot play
    Demo {
        #[command(flatten)]
        game: GameOptions,
        /// Stop after clearing N levels
        #[arg(long, value_name = "N", default_value_t = 10)]
        #[arg(value_parser = clap::value_parser!(u32).range(1..=100))]
        levels: u32,
        /// Print the result at once, without drawing the game
        #[arg(long)]
        headless: bool,
    },
    /// Play back a game made with --record, and print its final score
    Replay {
        /// The recording
        file: PathBuf,
        /// Print the result at once, without drawing the game
        #[arg(long)]
        headless: bool,
    },
    /// Check a maze file, and name the line and column of each problem
    #[command(after_help = MAZE_HELP)]
    CheckMap {
        /// The maze
        file: PathBuf,
    },
}

const MAZE_HELP: &str = "\
A maze is a text file of at most 60 columns and 40 rows:
  #  wall            P    the player's start (exactly one)
  .  small cookie    G    a ghost's start (one to four)
  o  large cookie    0-9  tunnel mouths (each digit twice)
A space is bare floor, and a line that begins with ; is a comment.
Letters may be in either case.";

#[derive(Args, Default, PartialEq)]
pub struct GameOptions {
    /// Start new games from this seed: the same moves then give the same game [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Play every level of a new game on the maze in FILE (see check-map --help)
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Record the game in FILE, for the replay command
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

impl GameOptions {
    /// Fills the gaps from the options that came before the command.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            seed: self.seed.or(earlier.seed),
            map: self.map.or(earlier.map),
            record: self.record.or(earlier.record),
        }
    }
}
