//! The questions about many fights of one book.

pub(crate) mod axis;
mod balance;
pub(crate) mod batch;
mod crossing;
mod search;
mod tables;
mod without;

pub use self::axis::{Axis, Value};
pub use self::balance::balance;
pub use self::batch::MAX_CELLS;
pub use self::crossing::{Balance, Crossing, Trial};
pub use self::tables::{Pairing, Sweep, matrix, sweep};
pub use self::without::without_each_move;
