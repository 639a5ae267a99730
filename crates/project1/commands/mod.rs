//! Runs the command that was asked for.

mod analysis;
mod design;
mod init;
mod pictures;
mod strategy;
mod tree;
mod tuning;
mod verify;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use battle_core::{Battle, Error, Limits};
use battle_report::{Format, Style};
use clap::CommandFactory;

use crate::args::{BattleArgs, Cli, Command, LanguageArg};
use crate::failure::Failure;
use crate::notes::Notes;
use crate::output;
use crate::setup::{Amounts, Fight, Source};

type Done = Result<(), Failure>;

/// What every command is given.
struct Context<'a> {
    cli: &'a Cli,
    style: Style,
    limits: Limits,
    notes: Notes,
    /// The duel once it is read, so that a refusal can say what applies to it.
    loaded: &'a OnceLock<Battle>,
    /// The file that `-o` names, which must not be one that the battle is read from.
    output: OnceCell<PathBuf>,
}

pub fn run(cli: &Cli, loaded: &OnceLock<Battle>) -> Done {
    let (style, limits) = (cli.output.style(), cli.limits.limits());
    let notes = Notes::new(cli.battle.strict);
    let context = Context { cli, style, limits, notes, loaded, output: OnceCell::new() };
    context.check_output()?;
    match &cli.command {
        Command::Part1 { level, leaves, merged } => context.part1(*level, *leaves, *merged),
        Command::Part2 { level, order, force } => context.part2(*level, *order, *force),
        Command::Part3 { fighter, tie, details } => context.part3(fighter, *tie, *details),
        Command::Verify(args) => context.verify(&args.part),
        Command::Count { level } => context.count(*level),
        Command::Odds { odds, level } => context.odds(odds, *level),
        Command::Advise(args) => context.advise(args),
        Command::Strategy(args) => context.strategy(args),
        Command::Sweep { vary, odds, output } => context.sweep(vary, odds, output.as_deref()),
        Command::Balance { vary, target, side, odds } => {
            context.balance(vary, *target, side.as_deref(), odds)
        }
        Command::Matrix { odds, output } => context.matrix(odds, output.as_deref()),
        Command::Check(args) => context.check(args),
        Command::Diff(args) => context.diff(args),
        Command::Sensitivity(args) => context.sensitivity(args),
        Command::Tree { level, merged, path, output } => {
            context.tree(*level, *merged, path.as_deref(), output.as_deref())
        }
        Command::Report { output, depth, play } => context.report(*depth, play.0, output),
        Command::Export { language, play, output } => {
            context.export(*language, play.0, output.as_deref())
        }
        Command::Init(args) => context.init(args),
        Command::Completions { shell } => {
            // The generator panics if its output fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "project1", &mut script);
            output::deliver(&String::from_utf8_lossy(&script), None)
        }
    }
}

impl Context<'_> {
    fn source(&self) -> Result<Source, Error> {
        self.source_of(&self.cli.battle)
    }

    fn source_of(&self, battle: &BattleArgs) -> Result<Source, Error> {
        let source = Source::new(battle, Amounts::Set, &self.notes)?;
        self.output.get().map_or(Ok(()), |file| output::check_not_among(file, &source.files()))?;
        Ok(source)
    }

    fn fight(&self) -> Result<Fight, Error> {
        self.fight_of(&self.source()?)
    }

    fn fight_of(&self, source: &Source) -> Result<Fight, Error> {
        let fight = source.fight(&self.notes)?;
        if let Fight::Duel(battle) = &fight {
            self.loaded.get_or_init(|| battle.clone());
        }
        Ok(fight)
    }

    /// Prints a result that is in the style asked for.
    fn print(&self, result: String) -> Done {
        self.deliver(result, &self.style, None)
    }

    /// Prints the result of a test. A `failure` stands even if the reader has closed the pipe.
    fn print_then(&self, result: String, failure: Option<Failure>) -> Done {
        match (self.print(result), failure) {
            (Ok(()) | Err(Failure::ClosedPipe), Some(failure)) => Err(failure),
            (printed, _) => printed,
        }
    }

    fn deliver(&self, result: String, style: &Style, file: Option<&Path>) -> Done {
        output::deliver_as(style.format, &self.notes.added_to(result, style.format), file)
    }

    /// Refuses output options that the command cannot honour, before it starts work.
    fn check_output(&self) -> Result<(), Error> {
        const CHARTS: &[Format] = &[Format::Text, Format::Json, Format::Csv, Format::Svg];
        let command = &self.cli.command;
        if self.style.exact
            && matches!(
                command,
                Command::Advise(_)
                    | Command::Strategy(_)
                    | Command::Sweep { .. }
                    | Command::Balance { .. }
                    | Command::Matrix { .. }
                    | Command::Check(_)
                    | Command::Diff(_)
                    | Command::Sensitivity(_)
            )
        {
            return Err(Error::invalid(
                "this command has no fractions",
                "drop --exact, or ask `odds --exact` about one battle",
            ));
        }
        let (formats, file) = match command {
            Command::Tree { output, .. } => (battle_report::Tree::FORMATS, output.as_deref()),
            Command::Sweep { output, .. } | Command::Matrix { output, .. } => {
                (CHARTS, output.as_deref())
            }
            Command::Sensitivity(args) => (CHARTS, args.output.as_deref()),
            Command::Report { output, .. } => {
                return self.check_fixed_format(Some(output), &["html", "htm"]);
            }
            Command::Export { language, output, .. } => {
                let own = if let LanguageArg::Prism = language { "prism" } else { "drn" };
                return self.check_fixed_format(output.as_deref(), &[own, "txt"]);
            }
            _ => (Style::TABLE_FORMATS, None),
        };
        self.style.format.check(formats)?;
        if let Some(file) = file {
            self.check_file(file, formats, &[])?;
            self.style_for(file)?;
        }
        Ok(())
    }

    fn check_fixed_format(&self, file: Option<&Path>, extensions: &[&str]) -> Result<(), Error> {
        if self.style.format != Format::Text {
            return Err(Error::invalid("this command writes one format only", "drop --format"));
        }
        file.map_or(Ok(()), |file| self.check_file(file, &[], extensions))
    }

    fn check_file(&self, file: &Path, formats: &[Format], own: &[&str]) -> Result<(), Error> {
        self.output.get_or_init(|| file.to_owned());
        output::check_writable(file)?;
        output::check_extension(file, formats, own)
    }

    /// The style for a file: its extension picks the format, or failing that `--format` does.
    fn style_for(&self, file: &Path) -> Result<Style, Error> {
        let mut style = self.style;
        let asked = self.cli.output.format().or(output::is_stream(file).then_some(style.format));
        style.format = output::format_of(file).or(asked).ok_or_else(|| {
            let problem = format!("the name {} does not say which format to write", file.display());
            Error::invalid(problem, "end it in .svg, .json or .txt, or add --format")
        })?;
        Ok(style)
    }
}
