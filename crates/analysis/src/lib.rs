//! Answers for a whole battle: who wins, how soon, the best move, and how to balance it.
//!
//! ```
//! use battle_analysis::{OddsOptions, book, odds};
//! use battle_core::{Battle, Book, Side};
//!
//! let (battle, options) = (Battle::builtin(), OddsOptions::default());
//! let result = odds(&battle, &options)?;
//! assert_eq!(format!("{:.9}", result.chances.wins[0]), "0.187018943");
//! assert_eq!(result.percentile(0.5), Some(18));
//!
//! let cells = Book::from(&battle);
//! let hp = cells.address("pikachu.hp")?;
//! let even = book::balance(&cells, &hp, None, Side::A, 0.5, &options, || ())?.crossings.remove(0);
//! assert_eq!([even.below.value.to_f64(), even.above.value.to_f64()], [350.0, 351.0]);
//! # Ok::<(), battle_core::Error>(())
//! ```
//!
//! The functions here take a duel from attack files. Those of [`book`] take a book, which any duel
//! can be.

mod advice;
mod advise;
pub mod book;
mod chances;
mod choice;
mod count;
mod dispatch;
mod drift;
mod exact;
mod joint;
mod later;
mod ledger;
mod loosen;
mod odds;
mod options;
mod preference;
mod race;
mod simulation;
mod size;
mod tuning;
mod vertex_odds;

pub mod forced;

pub use advice::Advice;
pub use advise::{advise, advise_within};
pub use battle_solve::{Late, Sample};
pub use chances::{Chances, Draws, Ending, Estimate};
pub use count::{LevelCount, count};
pub use dispatch::odds;
pub use exact::{ExactOdds, MAX_EXACT_STATES, exact_odds};
pub use odds::{Odds, Stop, Summary};
pub use options::{Method, OddsOptions, Play};
pub use size::{Spread, spread};
pub use tuning::{Balance, Crossing, MAX_CELLS, Trial, without_each_attack};
pub use vertex_odds::vertex_odds;
pub use {joint::guide::Guide, race::work_of_odds, vertex_odds::state_odds};
