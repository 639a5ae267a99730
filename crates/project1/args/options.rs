//! The options that several commands share.

use std::path::{Path, PathBuf};

use battle_analysis::{Method, Play};
use battle_core::{Error, Limits, Pair, Refill};
use battle_query::{Origin, Question, Setup, Solving};
use battle_report::{Format, Style};
use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

#[derive(Args, Clone)]
#[command(next_help_heading = "The battle")]
pub struct BattleArgs {
    /// Read pikachu.txt and blastoise.txt from DIR [default: the working directory's, else built
    /// in]
    #[arg(long, global = true, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Read a book (a workbook, or a folder of CSV files) or a TOML battle file
    #[arg(long, global = true, value_name = "PATH")]
    pub battle: Option<PathBuf>,
    /// Pick two fighters or sides from a roster, or lists like "Party, 3 Ogre + 2 Wolf"
    #[arg(long, global = true, value_name = "A,B")]
    pub fighters: Option<String>,

    /// Play these rows of the Encounters sheet one after another, or all of them
    #[arg(long, global = true, value_name = "NAMES|all")]
    pub encounters: Option<String>,

    /// Add a figure to work out when the fight ends, like "Left=sum(team, it.hp)"
    #[arg(long, global = true, value_name = "NAME=FORMULA", value_parser = parse_setting)]
    pub measure: Vec<(String, String)>,

    /// What best play is after, in place of wins minus losses: a measure or a formula
    #[arg(long, global = true, value_name = "MEASURE", allow_hyphen_values = true)]
    pub goal: Option<String>,
    /// Starting HP, in the order that the fighters are listed
    #[arg(long, global = true, value_name = "A,B", value_parser = parse_amounts, allow_hyphen_values = true)]
    pub hp: Option<Amounts>,
    /// Starting PP, in the order that the fighters are listed
    #[arg(long, global = true, value_name = "A,B", value_parser = parse_amounts, allow_hyphen_values = true)]
    pub pp: Option<Amounts>,
    /// The fighter or side that acts first, or random
    #[arg(long, global = true, value_name = "NAME")]
    pub first: Option<String>,
    /// When an attack that gains PP and deals no damage is usable [default: always]
    #[arg(long, global = true, value_name = "WHEN", ignore_case = true,
        value_parser = PossibleValuesParser::new(["always", "when-forced"]).try_map(|text| text.parse::<Refill>()))]
    pub refill: Option<Refill>,
    /// A ceiling on PP, to which gains are cut
    #[arg(long, global = true, value_name = "N")]
    pub max_pp: Option<u32>,
    /// Change a cell, as if in the book: FIGHTER.STAT, FIGHTER.MOVE.COLUMN, GRID.ROW.COLUMN or
    /// rules.RULE. A side or * may stand for the fighter, and * for the move
    #[arg(long, global = true, value_name = "CELL=VALUE", value_parser = parse_setting)]
    pub set: Vec<(String, String)>,
    /// Start in mid-fight: FIGHTER.STAT, FIGHTER.MOVE.uses, FIGHTER.MOVE.cooldown,
    /// FIGHTER.last_move, FIGHTER.hand, FIGHTER.discard, round, order or turn
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub at: Vec<(String, String)>,
    /// Treat a warning as an error
    #[arg(long, global = true)]
    pub strict: bool,
}

impl BattleArgs {
    /// The fight that these options describe.
    pub fn setup(&self) -> Result<Setup, Error> {
        Ok(self.setup_from(match (&self.data, &self.battle) {
            (None, None) => Origin::WorkingDirectory,
            (Some(folder), None) => Origin::Data(folder.clone()),
            (None, Some(path)) => Origin::battle(path),
            (Some(_), Some(_)) => {
                let problem = "--data and --battle both name the fighters";
                return Err(Error::invalid(problem, "give one of them"));
            }
        }))
    }

    /// The same for the fighters at a path that is one of a command's own arguments.
    pub fn setup_at(&self, path: Option<&Path>) -> Result<Setup, Error> {
        let Some(path) = path else { return self.setup() };
        if self.battle.is_some() || self.data.is_some() {
            let problem = format!("{} already names the fighters", path.display());
            return Err(Error::invalid(problem, "drop --battle and --data"));
        }
        Ok(self.setup_from(Origin::at(path)))
    }

    /// The same for any fighters.
    pub fn setup_from(&self, origin: Origin) -> Setup {
        let Self {
            fighters,
            encounters,
            measure,
            goal,
            hp,
            pp,
            first,
            refill,
            max_pp,
            set,
            at,
            ..
        } = self.clone();
        let [hp, pp] = [hp, pp].map(|amounts| amounts.map(|Amounts(each)| each));
        Setup {
            origin,
            fighters,
            encounters,
            measure,
            goal,
            by: None,
            hp,
            pp,
            first,
            refill,
            max_pp,
            set,
            at,
        }
    }
}

/// The value may be a formula, with an `=` of its own.
fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into()));
    parts.ok_or("give a name and a value, like knight.hp=30")
}

/// One whole number for each fighter.
#[derive(Clone)]
pub struct Amounts(pub Vec<u32>);

fn parse_amounts(text: &str) -> Result<Amounts, &'static str> {
    let amounts = text.split(',').map(|amount| amount.trim().parse()).collect::<Result<_, _>>();
    amounts.map(Amounts).or(Err("give a whole number up to 1000000 for each fighter, like 200,200"))
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// dot and mermaid are for tree; svg for tree and the charts [default: text]
    #[arg(long, global = true, ignore_case = true)]
    format: Option<FormatArg>,
    /// Decimals of a probability from 0.01 up, and its significant digits below
    #[arg(long, global = true, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=100))]
    precision: u8,
    /// Give every probability this many decimals, however small it is, as the course does with 4
    #[arg(long, global = true, value_name = "N", conflicts_with = "precision", value_parser = clap::value_parser!(u8).range(1..=100))]
    decimals: Option<u8>,
    /// Print probabilities as reduced fractions
    #[arg(long, global = true)]
    exact: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatArg {
    Text,
    Json,
    Csv,
    Dot,
    Mermaid,
    Svg,
}

impl OutputArgs {
    /// The format, if one was asked for.
    pub fn format(&self) -> Option<Format> {
        self.format.map(|format| match format {
            FormatArg::Text => Format::Text,
            FormatArg::Json => Format::Json,
            FormatArg::Csv => Format::Csv,
            FormatArg::Dot => Format::Dot,
            FormatArg::Mermaid => Format::Mermaid,
            FormatArg::Svg => Format::Svg,
        })
    }

    pub fn style(&self) -> Style {
        let mut style = Style::new(self.format().unwrap_or_default());
        style.precision = self.decimals.unwrap_or(self.precision).into();
        (style.fixed, style.exact) = (self.decimals.is_some(), self.exact);
        style
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// Refuse a job that needs more memory, such as 500MB or 8GiB [default: 4GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<u64>,
    /// Stop after this many steps of work, each about a nanosecond [default: 1e10]
    #[arg(long, global = true, value_name = "STEPS", value_parser = parse_steps)]
    max_work: Option<u64>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.max_memory = self.max_memory.unwrap_or(limits.max_memory);
        limits.max_work = self.max_work.unwrap_or(limits.max_work);
        limits
    }
}

pub fn parse_level(text: &str) -> Result<u32, &'static str> {
    text.parse().or(Err("a level is a whole number from 0 to 1000000, such as 4"))
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    text.parse().map(|size: ByteSize| size.as_u64()).or(Err("give a size such as 500MB or 8GiB"))
}

fn parse_steps(text: &str) -> Result<u64, &'static str> {
    let steps = text.parse::<f64>().ok().filter(|&steps| steps >= 1.0);
    steps.map(|steps| steps as u64).ok_or("give a number of steps such as 1e11")
}

pub fn parse_chance(text: &str) -> Result<f64, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    number
        .trim()
        .parse()
        .map(|chance: f64| chance / scale)
        .or(Err("give a chance such as 0.5 or 50%"))
}

#[derive(Args)]
pub struct ByArgs {
    /// Go by the mean of this measure, in place of the chance to win
    #[arg(long, value_name = "MEASURE")]
    pub by: Option<String>,
}

#[derive(Args)]
pub struct OddsArgs {
    /// How each side plays: scripted (or random, which is the same), optimal or smart
    #[arg(long, value_name = "A,B", default_value = "random,random", value_parser = parse_plays)]
    play: Plays,
    /// Stop at this level, and leave the rest undecided
    #[arg(long, value_name = "LEVEL")]
    pub within: Option<u32>,
    #[command(flatten)]
    method: MethodArgs,
}

#[derive(Args)]
pub struct MethodArgs {
    /// The error to get below [default: 1e-12, or 1e-9 with optimal play]
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,
    /// Solve, or play many fights [default: auto, or exact for the odds of attack files]
    #[arg(long, ignore_case = true)]
    method: Option<MethodArg>,
    /// How many fights to simulate [default: enough for ±0.002 at 99%]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// What a simulation's random numbers come from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    effort: EffortArgs,
}

#[derive(Args, Clone, Copy)]
pub struct EffortArgs {
    /// Steps of work for smart play that is too large to solve [default: 5e10, about half a minute]
    #[arg(long, value_name = "STEPS", value_parser = parse_steps)]
    pub effort: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodArg {
    /// Simulate only what is too large to solve
    Auto,
    /// Never simulate
    Exact,
    /// Always simulate
    Simulate,
}

impl OddsArgs {
    pub fn solving(&self) -> Solving {
        self.method.solving(self.play.0, self.within)
    }
}

impl MethodArgs {
    pub fn solving(&self, play: Pair<Play>, within: Option<u32>) -> Solving {
        let Self { tolerance, runs, seed, effort: EffortArgs { effort }, .. } = *self;
        let method = self.method.map(|method| match method {
            MethodArg::Auto => Method::Auto,
            MethodArg::Exact => Method::Exact,
            MethodArg::Simulate => Method::Simulate,
        });
        Solving { play, within, tolerance, method, runs, seed, effort }
    }
}

#[derive(Args)]
pub struct AdviseArgs {
    /// A plain duel's level; its parity says who acts
    #[arg(long, default_value_t = 0)]
    level: u32,
    /// Rank by the chance to win by this level, with later moves aimed at it too
    #[arg(long, value_name = "LEVEL")]
    within: Option<u32>,
    /// Whose moves, in simultaneous turns [default: the first side's]
    #[arg(long = "for", value_name = "NAME")]
    pub side: Option<String>,
    /// How the other side plays
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    opponent: PlayArg,
    #[command(flatten)]
    method: MethodArgs,
}

impl AdviseArgs {
    pub fn question(&self) -> Question {
        let solving = self.method.solving([self.opponent.into(); 2], self.within);
        Question::Advise { side: self.side.clone(), level: self.level, solving }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum PlayArg {
    /// By the book's script, or uniformly
    #[default]
    #[value(alias = "scripted")]
    Random,
    /// Best play, solved
    Optimal,
    /// Best play where that can be solved, and else strong play that is learnt
    Smart,
}

impl From<PlayArg> for Play {
    fn from(play: PlayArg) -> Self {
        match play {
            PlayArg::Random => Play::Random,
            PlayArg::Optimal => Play::Optimal,
            PlayArg::Smart => Play::Smart,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Plays(pub Pair<Play>);

pub fn parse_plays(text: &str) -> Result<Plays, &'static str> {
    let play = |name: &str| PlayArg::from_str(name.trim(), true).ok().map(Play::from);
    let plays = text.split_once(',').and_then(|(a, b)| Some(Plays([play(a)?, play(b)?])));
    plays.ok_or("give random, optimal or smart for each side, like optimal,random")
}
