//! Many battles at once: sweeps, the search for balance, and round robins.

mod balance;
mod batch;
mod matrix;
mod parameter;
mod sweep;
mod without;

pub use self::balance::{Balance, Crossing, Trial, balance, balance_for};
pub use self::batch::MAX_CELLS;
pub use self::matrix::{Pairing, matrix};
pub use self::parameter::{Axis, Field, Parameter};
pub use self::sweep::{Sweep, sweep};
pub use self::without::without_each_attack;
