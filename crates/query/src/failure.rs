//! The ways in which a request ends without its answer.

use battle_core::Error;

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// A mistake in the request or in its files. It is never an [`Error::TooLarge`].
    #[error(transparent)]
    BadInput(Error),
    /// The job would pass a limit.
    #[error("{error}{cure}")]
    TooLarge {
        /// An [`Error::TooLarge`].
        error: Error,
        /// What to do instead, punctuated to follow the error's own words.
        cure: String,
    },
    /// The question is fair, but has no answer, or a test failed.
    #[error("{0}")]
    NoAnswer(String),
    /// The [`Watcher`](crate::Watcher) cancelled it.
    #[error("the work was cancelled")]
    Cancelled,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::TooLarge { .. } => Self::TooLarge { error, cure: String::new() },
            _ => Self::BadInput(error),
        }
    }
}
