//! Runs the command that was asked for.

mod request;
mod studio;

use std::io::Write;
use std::path::Path;

use battle_core::{Error, Limits};
use battle_query::{Answer, ask};
use battle_report::{Format, Style};
use clap::CommandFactory;

use crate::args::{Cli, Command, LanguageArg};
use crate::failure::Failure;
use crate::output;
use crate::terminal::Terminal;

type Done = Result<(), Failure>;

/// What every command is given.
struct Context<'a> {
    cli: &'a Cli,
    style: Style,
    limits: Limits,
    terminal: Terminal<'a>,
}

pub fn run(cli: &Cli) -> Done {
    let (style, limits) = (cli.output.style(), cli.limits.limits());
    let mut terminal = Terminal::new(file_of(&cli.command));
    if let Command::Tune(_) = cli.command {
        terminal.cancel_on_interrupt();
    }
    let context = Context { cli, style, limits, terminal };
    context.check_output()?;
    match &cli.command {
        Command::Studio(args) => context.studio(args),
        Command::Completions { shell } => {
            // The generator panics if its output fails, so it gets one that cannot.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "project1", &mut script);
            output::deliver(&String::from_utf8_lossy(&script), None)
        }
        _ => {
            battle_solve::cores::join();
            context.show(&ask(&request::of(cli, context.limits)?, &context.terminal)?)
        }
    }
}

/// The file that a command writes its view to.
fn file_of(command: &Command) -> Option<&Path> {
    match command {
        Command::Sweep { output, .. }
        | Command::Matrix { output, .. }
        | Command::Tree { output, .. }
        | Command::Export { output, .. } => output.as_deref(),
        Command::Sensitivity(args) => args.output.as_deref(),
        Command::Report { output, .. } => Some(output),
        _ => None,
    }
}

impl Context<'_> {
    fn show(&self, answer: &Answer) -> Done {
        let (command, file) = (&self.cli.command, file_of(&self.cli.command));
        let shown = match (command, file) {
            (Command::Export { .. }, _) => {
                output::deliver_with(file, |out| answer.write(&self.style, out, &self.terminal))
            }
            (Command::Report { .. }, _) => {
                output::deliver(&answer.render_watched(&self.style, &self.terminal)?, file)
            }
            (_, Some(file)) => {
                let style = self.style_for(file)?;
                let view = answer.render_watched(&style, &self.terminal)?;
                output::deliver_as(style.format, &view, Some(file))?;
                // A chart holds no exact figures, so the table is printed beside it.
                let is_chart =
                    style.format == Format::Svg && !matches!(command, Command::Tree { .. });
                if is_chart && self.style.format != Format::Svg {
                    self.print(answer)
                } else {
                    Ok(())
                }
            }
            (_, None) => self.print(answer),
        };
        match (shown, answer.shortfall()) {
            (Ok(()), Some(failure)) => Err(failure.into()),
            // A test's failure stands even if the reader has closed the pipe.
            (Err(Failure::ClosedPipe), Some(failure))
                if !matches!(command, Command::Balance { .. }) =>
            {
                Err(failure.into())
            }
            (shown, _) => shown,
        }
    }

    fn print(&self, answer: &Answer) -> Done {
        let mut out = std::io::stdout().lock();
        answer.write(&self.style, &mut out, &self.terminal)??;
        Ok(out.flush()?)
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
                    | Command::Tune(_)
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
            let named = self.style_for(file)?.format;
            let asked = self.cli.output.format().filter(|&asked| asked != named);
            if let (Command::Tree { .. }, Some(asked)) = (command, asked) {
                let problem = format!("--format says {asked} but the file's name says {named}");
                return Err(Error::invalid(problem, "drop --format or rename the file"));
            }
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
