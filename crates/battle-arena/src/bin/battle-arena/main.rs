//! The command line: a game, full-screen or by prompts, or a simulation.

mod cli;
mod exit;
mod menu;
mod plain;
mod session;
mod simulate;
mod tui;
mod words;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use battle_arena::Dex;

use cli::{Cli, Command, GameArgs, PlayArgs};
use exit::Failure;

fn main() -> ExitCode {
    let result = match Cli::read() {
        Ok(Cli { command: Some(Command::Simulate(args)), .. }) => {
            load(&args.game).and_then(|dex| simulate::run(&dex, &args))
        }
        Ok(cli) => play(cli.play),
        Err(help) => help.print().map_err(Failure::Io),
    };
    let Err(failure) = result else { return ExitCode::SUCCESS };
    let code = match &failure {
        Failure::Io(error) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Failure::Input(_) => 2,
        Failure::Io(_) | Failure::Trainer(_) => 1,
    };
    let _ = writeln!(io::stderr(), "error: {failure}");
    ExitCode::from(code)
}

fn load(args: &GameArgs) -> Result<Dex, Failure> {
    let load = if args.no_speed { Dex::load_with_optional_speed } else { Dex::load };
    let dex = load(args.species.as_deref(), args.types.as_deref())
        .map_err(|error| Failure::Input(error.to_string()))?;
    for warning in dex.warnings() {
        let _ = writeln!(io::stderr(), "warning: {warning}");
    }
    Ok(dex)
}

fn play(args: PlayArgs) -> Result<(), Failure> {
    let dex = load(&args.game)?;
    let team = cli::team(&dex, "--team", &args.game.team)?;
    let session = args.game.session(dex, team);
    let has_screen = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if has_screen && !args.plain {
        Ok(tui::run(session)?)
    } else {
        exit::on_signal(|| drop(writeln!(io::stderr())))?;
        plain::run(session, io::stdin().lock(), io::stdout(), !io::stdin().is_terminal())
    }
}
