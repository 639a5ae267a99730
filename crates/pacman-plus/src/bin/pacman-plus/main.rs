//! Pac-Man+ in a terminal: the command line, the screens and the files around the rules library.

mod app;
mod cli;
mod commands;
mod failure;
mod files;
mod spectator;
mod stage;
mod terminal;
mod text;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;
use terminal::Ending;

fn main() -> ExitCode {
    let mut notices = Vec::new();
    let outcome = match cli::Cli::try_parse() {
        Ok(cli) => commands::run(cli, &mut io::stdout(), &mut notices),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => help.print().map(|()| Ending::Quit).map_err(Failure::Output),
    };
    for notice in notices {
        complain("warning", &notice.detail);
    }
    match outcome {
        Ok(Ending::Quit) => ExitCode::SUCCESS,
        Ok(Ending::Signal(number)) => ExitCode::from(128 + number),
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(Failure::Input(messages)) => {
            messages.iter().for_each(|message| complain("error", message));
            ExitCode::from(2)
        }
        Err(Failure::Output(error)) => {
            complain("error", &format!("cannot write the output: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Unlike `eprintln!`, this survives a terminal that is gone.
fn complain(severity: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{severity}: {}", text::printable(message));
}
