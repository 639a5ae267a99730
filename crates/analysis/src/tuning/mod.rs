//! What the questions about many fights share: solving a batch, and searching for a crossing.

pub(crate) mod batch;
pub(crate) mod crossing;
pub(crate) mod search;
mod without;

pub use self::batch::MAX_CELLS;
pub use self::crossing::{Balance, Crossing, Trial};
pub use self::without::without_each_attack;
