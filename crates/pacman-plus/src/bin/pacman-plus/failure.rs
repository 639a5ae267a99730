//! The two ways in which a command fails.

use std::io;

#[derive(Debug)]
pub enum Failure {
    /// The user can mend this. Each message names a cause and its cure.
    Input(Vec<String>),
    /// Standard output or the terminal stopped working.
    Output(io::Error),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(vec![message])
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
