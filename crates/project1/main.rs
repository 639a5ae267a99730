//! The `project1` command: arguments in, library call, view out.

mod args;
mod commands;
mod failure;
mod notes;
mod output;
mod progress;
mod setup;

use std::process::ExitCode;
use std::sync::OnceLock;

use battle_core::Error;

use crate::args::Cli;
use crate::failure::Failure;
use crate::output::note;

fn main() -> ExitCode {
    let cli = Cli::read();
    let battle = OnceLock::new();
    match commands::run(&cli, &battle) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::NoAnswer(why)) => {
            note(why);
            ExitCode::from(1)
        }
        Err(Failure::Refused(Error::Book(mistakes))) => {
            mistakes.iter().for_each(|mistake| note(format_args!("error: {mistake}")));
            if mistakes.len() > 1 {
                note(format_args!("The book has {} errors.", mistakes.len()));
            }
            ExitCode::from(2)
        }
        Err(Failure::Refused(error)) => {
            note(format_args!("error: {error}{}", failure::cure(&error, &cli, battle.get())));
            ExitCode::from(2)
        }
    }
}
