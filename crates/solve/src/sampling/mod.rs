//! Odds from playing a game many times, for games that are too large to solve.

mod driver;
mod luck;
mod tally;

pub use self::driver::{CutOff, Runner, Sampled, play_many};
pub use self::luck::Luck;
pub use self::tally::{Finish, Run, Tally};
