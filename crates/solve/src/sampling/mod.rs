//! Odds from playing a game many times, for games that are too large to solve.

mod driver;
mod luck;
mod runner;
mod tally;

pub use self::driver::{Sampled, play_many};
pub use self::luck::{Luck, Lucks};
pub use self::runner::{CutOff, Finish, Piece, Run, Runner};
pub use self::tally::Tally;
