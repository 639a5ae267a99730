//! Games whose positions are a key and a few counters, solved a block of positions at a time.
//!
//! Most steps treat whole boxes of counter values alike, and only shift a counter. So a game
//! describes each key once, as a [`Layer`] of [`Flow`]s, and moving probability along those is
//! array arithmetic. A plain [`Game`](crate::Game) is the case with no counters.

mod atlas;
mod backward;
mod best;
mod block;
mod direct;
mod exact;
mod fill;
mod forward;
mod gains;
mod kernel;
mod keys;
mod layout;
mod listing;
mod model;
mod operator;
mod outline;
mod product;
mod reach;
mod scale;
mod scout;
mod shortest;
mod states;
mod transient;
mod unscripted;
mod wave;

pub use self::backward::odds_from;
pub use self::best::{Deadline, Goal, Opening, Policy, Sprawl, best_policy, has_few_keys};
pub use self::exact::exact_odds;
pub use self::forward::{Ending, Solved, odds};
pub(crate) use self::forward::{Halt, Ledger, negligible};
pub use self::gains::Gain;
pub use self::listing::Listing;
pub use self::model::{AXES, Change, Contest, Flow, Kind, Lattice, Layer, Menu, Point, Region};
pub use self::shortest::{ShortestPaths, shortest_paths};
pub use self::unscripted::Unscripted;
