//! Everything that is read from or written to disk.

mod disk;
mod document;
mod maze;
mod notice;
mod recording;
mod records;
mod scoreboard;
mod store;
#[cfg(test)]
pub mod tests;

pub use maze::read_maze;
pub use notice::Notice;
pub use recording::{Recorder, Recording};
pub use records::{Graphics, SavedGames, Score, Scores, Settings};
pub use scoreboard::Scoreboard;
pub use store::Store;
