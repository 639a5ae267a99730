//! Everything that is read from or written to disk.

mod disk;
mod document;
mod maze;
mod recording;
mod records;
mod store;
#[cfg(test)]
pub mod tests;

pub use maze::read_maze;
pub use recording::{Recorder, Recording};
pub use records::{Graphics, SavedGames, Score, Scores, Settings};
pub use store::Store;

/// Something that went wrong with a file, without stopping play.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// A line for the screen.
    pub brief: String,
    /// The paths, the cause and the cure, printed on exit.
    pub detail: String,
}
