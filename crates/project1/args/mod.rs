//! The command line.

mod design;
mod help;
mod init;
mod options;
mod slips;
mod strategy;
mod studio;
mod verify;

use std::path::PathBuf;

use clap::{FromArgMatches, Parser, Subcommand, ValueEnum};

pub use self::design::{CheckArgs, DiffArgs, SensitivityArgs, TuneArgs};
pub use self::init::InitArgs;
pub use self::options::{
    AdviseArgs, BattleArgs, ByArgs, EffortArgs, LimitArgs, OddsArgs, OutputArgs, Plays, parse_plays,
};
pub use self::strategy::StrategyArgs;
pub use self::studio::StudioArgs;
pub use self::verify::{Part, VerifyArgs};

const EXAMPLES: &str = "\
Examples:
  project1 part1 2                          the nodes at level 2
  project1 part2 8 bfs                      visit every node down to level 8
  project1 part3 pikachu --hp 200,200       Pikachu's easiest win
  project1 verify part1 2 out.txt           is your own program's output right?
  project1 odds --battle data/books/party   who wins a fight from a spreadsheet, and how soon
  project1 advise --hp 120,90 --level 10    the best move from a position
  project1 balance --vary pikachu.hp        the HP that makes the fight even
  project1 tree 2 -o tree.svg               a figure for a slide
  project1 report -o battle.html            a page to explore and send on

Exit codes: 0 answered, 1 no answer exists or a test failed, 2 bad input or a refused size.";

/// Exact analysis of turn-based battles: Pikachu vs Blastoise, or any fight from a spreadsheet
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub battle: BattleArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

impl Cli {
    /// Reads the process's arguments. A mistake is printed, and ends the process. The error is
    /// the help or the version, if that is what was asked for.
    pub fn read() -> Result<Self, clap::Error> {
        let words: Vec<_> = std::env::args_os().collect();
        let matches = help::grouped().try_get_matches_from(&words);
        let cli = matches.and_then(|matches| Self::from_arg_matches(&matches));
        cli.map_err(|error| match error.use_stderr() {
            true => slips::with_tip(error, &words).exit(),
            false => error,
        })
    }
}

// A new command also needs its place in `help::GROUPS`, and an arm in `commands::request`.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the nodes at one level, with their probabilities
    #[command(after_help = "Example: project1 part1 4 --merged --exact")]
    Part1 {
        /// The level; the root is 0
        #[arg(value_parser = options::parse_level)]
        level: u32,
        /// Add the knock-outs of earlier levels, so that the probabilities sum to 1
        #[arg(long)]
        leaves: bool,
        /// Print each distinct state once, with its summed probability
        #[arg(long)]
        merged: bool,
    },
    /// Visit every node down to a level, and time it
    #[command(after_help = "Example: project1 part2 11 dfs")]
    Part2 {
        /// The last level; the root is 0
        #[arg(value_parser = options::parse_level)]
        level: u32,
        /// Breadth first or depth first
        #[arg(ignore_case = true)]
        order: OrderArg,
        /// Lift the limit of 10^11 nodes
        #[arg(long)]
        force: bool,
    },
    /// Find a fighter's easiest win: the fewest levels, then the most probable
    #[command(after_help = "Example: project1 part3 blastoise --details")]
    Part3 {
        /// The fighter or side that is to win
        fighter: String,
        /// How to choose among the shortest wins
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        tie: TieArg,
        /// Add how many shortest wins there are, and their total probability
        #[arg(long)]
        details: bool,
    },
    /// Mark what your own program printed for a part, or a whole class's
    Verify(VerifyArgs),
    /// Count the nodes of each level exactly, without visiting them
    #[command(after_help = "Example: project1 count 200")]
    Count {
        /// The last level
        #[arg(value_parser = options::parse_level)]
        level: u32,
    },
    /// Work out who wins, and how soon
    #[command(
        after_help = "Examples:\n  project1 odds --play optimal,random\n  project1 odds --within 15 --exact"
    )]
    Odds {
        #[command(flatten)]
        odds: OddsArgs,
        /// The level at which --hp and --pp stand; its parity says who acts
        #[arg(long, default_value_t = 0)]
        level: u32,
        /// Add how often each move is used, and the HP that it takes and gives
        #[arg(long)]
        details: bool,
    },
    /// Rank the moves from the position given by --hp, --pp and --level, or by --at
    #[command(after_help = "Example: project1 advise --hp 120,90 --pp 30,45 --level 10")]
    Advise(AdviseArgs),
    /// Turn best play into a few rules that a person can follow
    #[command(after_help = strategy::EXAMPLES)]
    Strategy(StrategyArgs),
    /// Tabulate or chart the odds over one or two parameters
    #[command(
        after_help = "Example: project1 sweep --vary pikachu.hp=200..400:10 --vary blastoise.bite.damage=40..80:5"
    )]
    Sweep {
        /// FIGHTER.STAT, FIGHTER.MOVE.COLUMN, GRID.ROW.COLUMN or rules.rounds, then =FROM..TO[:STEP]
        #[arg(long, required = true, value_name = "PARAMETER=RANGE")]
        vary: Vec<String>,
        #[command(flatten)]
        odds: OddsArgs,
        #[command(flatten)]
        by: ByArgs,
        /// Write to a file: .svg for a chart, or .txt, .json or .csv
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Find the value of a parameter at which a side's chance crosses a target
    #[command(after_help = "Example: project1 balance --vary pikachu.hp --target 0.5")]
    Balance {
        /// A parameter as in sweep; =FROM..TO sets the values to search
        #[arg(long, value_name = "PARAMETER")]
        vary: String,
        /// The chance to win, from 0 to 1 or as a percentage with %; with --by, the measure's mean
        #[arg(long, default_value = "0.5", allow_hyphen_values = true, value_parser = options::parse_chance, value_name = "CHANCE")]
        target: f64,
        /// Whose chance that is [default: the side whose parameter it is]
        #[arg(long = "for", value_name = "NAME")]
        side: Option<String>,
        #[command(flatten)]
        odds: OddsArgs,
        #[command(flatten)]
        by: ByArgs,
    },
    /// Work out the odds of every ordered pairing of a roster
    #[command(after_help = "Example: project1 matrix --battle data/guild/roster.toml -o guild.svg")]
    Matrix {
        #[command(flatten)]
        odds: OddsArgs,
        #[command(flatten)]
        by: ByArgs,
        /// Write to a file: .svg for a heat map, or .txt, .json or .csv
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Validate a book, warn of what looks unmeant, and run its Checks sheet
    Check(CheckArgs),
    /// Find a few small changes that make a book's checks pass
    Tune(TuneArgs),
    /// List the cells that an edit changed, and every match-up's odds before and after
    Diff(DiffArgs),
    /// Rank each number and move by what it does to the odds
    Sensitivity(SensitivityArgs),
    /// Draw the tree as text, DOT, Mermaid, SVG or JSON
    #[command(
        after_help = "Examples:\n  project1 tree 2 -o tree.svg\n  project1 tree --path pikachu"
    )]
    Tree {
        /// The last level; a --path is always drawn to its end
        #[arg(required_unless_present = "path")]
        level: Option<u32>,
        /// Draw the state graph, in which equal states of a level are one node
        #[arg(long, conflicts_with = "path")]
        merged: bool,
        /// Draw this fighter's easiest win, with the branches not taken collapsed
        #[arg(long, value_name = "FIGHTER")]
        path: Option<String>,
        /// Write to a file: .txt, .dot, .mmd, .svg or .json
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write a self-contained HTML page about the battle, with a tree explorer
    #[command(after_help = "Example: project1 report -o battle.html")]
    Report {
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// How deep the explorer holds every fight [default: 8, or less for a large tree]
        #[arg(long, value_name = "LEVEL")]
        depth: Option<u32>,
        /// How each side plays: scripted, optimal or smart
        #[arg(long, value_name = "A,B", default_value = "random,random", value_parser = parse_plays)]
        play: Plays,
        #[command(flatten)]
        effort: EffortArgs,
    },
    /// Write the battle as a model for another tool to check
    #[command(after_help = "Example: project1 export prism --max-pp 300 -o battle.prism")]
    Export {
        /// The model's language
        #[arg(ignore_case = true)]
        language: LanguageArg,
        /// How each fighter plays: random or optimal
        #[arg(long, value_name = "A,B", default_value = "random,random", value_parser = parse_plays)]
        play: Plays,
        /// Write to a file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Open a page that follows a book, and shows the odds at each save
    #[command(after_help = studio::EXAMPLES)]
    Studio(StudioArgs),
    /// Write a new book: a starter, a sample, or a battle converted
    #[command(after_help = init::EXAMPLES)]
    Init(InitArgs),
    /// Write a new book of the monsters in a JSON file of the 5e-database project
    #[command(after_help = "Example: project1 import 5e-SRD-Monsters.json -o bestiary")]
    Import {
        /// The list of monsters
        file: PathBuf,
        /// A new folder of CSV files, or a workbook if it ends in .xlsx; nothing is overwritten
        #[arg(short, long, value_name = "BOOK")]
        output: PathBuf,
    },
    /// Print a script that completes this command in a shell
    #[command(
        after_help = "Example: project1 completions bash > ~/.local/share/bash-completion/completions/project1"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum OrderArg {
    Bfs,
    Dfs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum TieArg {
    /// The most probable, then the first in tree order
    #[default]
    Probable,
    /// The first in tree order, as a plain BFS finds
    First,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LanguageArg {
    /// For the PRISM and Storm model checkers
    Prism,
    /// Storm's explicit format, for any finite fight
    Drn,
}
