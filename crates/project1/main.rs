//! The `project1` command: arguments in, library call, view out.

mod args;
mod commands;
mod failure;
mod output;
mod progress;
mod terminal;

use std::process::ExitCode;

use battle_core::Error;
use battle_query::Failure::{BadInput, NoAnswer};

use crate::args::Cli;
use crate::failure::Failure;
use crate::output::note;

/// The GNU allocator gives freed memory back to the system until it has seen a block this large freed.
/// A solve frees and takes again on every level, and would spend a tenth of its time on fresh pages.
const KEPT_BYTES: usize = 1 << 23;

fn main() -> ExitCode {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(KEPT_BYTES)));
    let done = match Cli::read() {
        Ok(cli) => commands::run(&cli),
        // Left to exit by itself, the parser would ignore a failed write.
        Err(help) => help.print().map_err(Failure::from),
    };
    match done {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Unanswered(NoAnswer(why))) => {
            note(why);
            ExitCode::from(1)
        }
        Err(Failure::Unanswered(BadInput(Error::Book(mistakes)))) => {
            mistakes.iter().for_each(|mistake| note(format_args!("error: {mistake}")));
            if mistakes.len() > 1 {
                note(format_args!("The book has {} errors.", mistakes.len()));
            }
            ExitCode::from(2)
        }
        Err(Failure::Unanswered(failure)) => {
            note(format_args!("error: {failure}"));
            ExitCode::from(2)
        }
    }
}
