//! The ways in which a command ends without its answer.

use std::io;

use battle_core::Error;

pub enum Failure {
    /// The reader has all that it wants.
    ClosedPipe,
    Unanswered(battle_query::Failure),
}

impl From<battle_query::Failure> for Failure {
    fn from(failure: battle_query::Failure) -> Self {
        Self::Unanswered(failure)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Unanswered(error.into())
    }
}

/// An error in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        Error::invalid(format!("cannot write the output: {error}"), "check where it is going")
            .into()
    }
}
