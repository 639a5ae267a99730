//! Many battles at once: sweeps, the search for balance, and round robins.

mod balance;
pub(crate) mod batch;
pub(crate) mod crossing;
mod matrix;
mod parameter;
pub(crate) mod search;
pub(crate) mod sweep;
mod without;

pub use self::balance::balance;
pub use self::batch::MAX_CELLS;
pub use self::crossing::{Balance, Crossing, Trial};
pub use self::matrix::{Pairing, matrix};
pub use self::parameter::{Axis, Field, Parameter};
pub use self::sweep::{Sweep, sweep};
pub use self::without::without_each_attack;
