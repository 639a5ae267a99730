//! Solvers for games of chance, which know nothing of any game's rules.
//!
//! Describe a game by implementing [`Game`], then ask for its [`odds`], or for [`exact_odds`] as
//! fractions, or for [`best_odds`] when a player picks as well as it can. A game may loop, may
//! never end, and may have endlessly many positions. One that is too large to solve can be
//! [simulated](simulate()).
//!
//! Here is craps. The shooter wins at once on 7 or 11 and loses on 2, 3 or 12. Any other total
//! becomes the point, and must be rolled again before a 7.
//!
//! ```
//! use battle_solve::{Chance, End, Game, Options, Player, Step, exact_odds, odds, simulate};
//!
//! struct Craps;
//!
//! #[derive(Clone, Copy, PartialEq, Eq, Hash)]
//! enum Table {
//!     /// The shooter holds the dice, with the point if there is one.
//!     Ready(Option<u8>),
//!     Rolling(Option<u8>),
//!     Over(Player),
//! }
//!
//! impl Game for Craps {
//!     type Position = Table;
//!     type Error = std::convert::Infallible;
//!
//!     fn start(&self) -> Table {
//!         Table::Ready(None)
//!     }
//!
//!     fn step<C: Chance>(&self, table: &Table) -> Result<Step<Table, C>, Self::Error> {
//!         let after = |point, total| match (point, total) {
//!             (None, 7 | 11) => Table::Over(Player::First),
//!             (None, 2 | 3 | 12) | (Some(_), 7) => Table::Over(Player::Second),
//!             (None, _) => Table::Ready(Some(total)),
//!             (Some(point), _) if point == total => Table::Over(Player::First),
//!             (Some(_), _) => Table::Ready(point),
//!         };
//!         Ok(match *table {
//!             Table::Over(winner) => Step::End(End::Win(winner)),
//!             Table::Ready(point) => {
//!                 Step::turn(Player::First, [(C::one(), Table::Rolling(point))])
//!             }
//!             Table::Rolling(point) => {
//!                 let totals = (1..=6).flat_map(|a| (1..=6).map(move |b| a + b));
//!                 let rolls = totals.map(|total| (C::share(1, 36), after(point, total)));
//!                 Step::Chance(rolls.collect())
//!             }
//!         })
//!     }
//! }
//!
//! let fractions = exact_odds(&Craps, &Options::default())?;
//! assert_eq!(fractions.wins[0].to_string(), "244/495");
//!
//! let floats = odds(&Craps, &Options::default())?;
//! assert!((floats.chances.wins[0] - 244.0 / 495.0).abs() < 1e-12);
//! assert_eq!(format!("{:.4}", floats.mean_levels().unwrap()), "3.3758");
//!
//! let [low, high] = simulate(&Craps, &Options::default())?.sample.unwrap().wins[0];
//! assert!(low < 244.0 / 495.0 && 244.0 / 495.0 < high && high - low <= 0.004);
//! # Ok::<(), battle_solve::Failure<std::convert::Infallible>>(())
//! ```

mod cancel;
mod chain;
mod chance;
mod explicit;
mod game;
mod graph;
mod meter;
mod numbering;
mod options;
mod plain;
mod results;
mod sample;
mod simulate;
mod sparse;

pub mod cascade;
pub mod components;
pub mod cores;
pub mod cost;
pub mod fraction;
pub mod lattice;
pub mod learning;
pub mod sampling;
mod vectors;
mod visits;

pub use cancel::{Cancel, Canceller};
pub use chance::Chance;
pub use dashu_ratio::RBig;
pub use game::{End, Game, Player, Step};
pub use meter::Meter;
pub use options::{Exceeded, Failure, Options};
pub use plain::{best_odds, exact_odds, odds};
pub use results::{Chances, Late, Odds};
pub use sample::{DEVIATIONS, Sample};
pub use simulate::simulate;
pub use vectors::vectorised;
