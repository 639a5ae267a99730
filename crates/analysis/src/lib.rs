//! Answers for a whole fight: who wins, how soon, the best move, and how to balance it.
//!
//! ```
//! use battle_analysis::{OddsOptions, balance, odds};
//! use battle_core::{Battle, Book, Side};
//!
//! let (book, options) = (Book::from(&Battle::builtin()), OddsOptions::default());
//! let result = odds(&book.encounter()?, &options)?;
//! assert_eq!(format!("{:.9}", result.chances.wins[0]), "0.187018943");
//! assert_eq!(result.percentile(0.5), Some(18));
//!
//! let hp = book.address("pikachu.hp")?;
//! let even = balance(&book, &hp, None, Side::A, 0.5, &options, || ())?.crossings.remove(0);
//! assert_eq!([even.below.value.to_f64(), even.above.value.to_f64()], [350.0, 351.0]);
//! # Ok::<(), battle_core::Error>(())
//! ```
//!
//! A question about one fight takes an [`Encounter`](battle_core::Encounter), and one about many
//! takes a [`Book`](battle_core::Book). Attack files make either.

mod advice;
mod advise;
mod chances;
mod check;
mod diff;
mod drn;
mod duel;
mod general;
mod guide;
mod match_ups;
mod measures;
mod odds;
mod options;
mod plan;
mod sensitivity;
mod shortcut;
mod simulation;
mod smart;
mod strategy;
mod tune;
mod tuning;

pub use advice::{Advice, Teammate};
pub use advise::{Counsel, advise};
pub use battle_solve::{Late, Sample};
pub use chances::{Chances, Draws, Ending, Estimate};
pub use check::{Checked, Review, Verdict, check};
pub use diff::{Diff, Shift, diff};
pub use drn::export_drn;
pub use duel::exact::MAX_EXACT_STATES;
pub use duel::forced;
pub use duel::size::{Spread, spread};
pub use guide::Guide;
pub use match_ups::MatchUps;
pub use measures::{Figures, Leg, Mean, Measured};
pub use odds::{ExactOdds, Learnt, Odds, Stop, Summary, quantile};
pub use options::{Effort, Method, OddsOptions, Play};
pub use plan::{exact_odds, metered_odds, odds, odds_from, with_guide};
pub use sensitivity::{Influence, Sensitivity, Setting, sensitivity};
pub use strategy::{MAX_RULES, Rule, Strategy, strategy};
pub use tune::{Change, Tuned, tune};
pub use tuning::{
    Axis, Balance, Crossing, MAX_CELLS, Pairing, Sweep, Trial, Value, balance, matrix, sweep,
    without_each_move,
};
