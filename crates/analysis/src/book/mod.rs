//! The same questions, asked of a book.
//!
//! A fight that [has the odds of a plain duel](battle_core::Encounter::duels) is solved as fast as one.
//!
//! ```
//! use battle_analysis::{OddsOptions, book};
//! use battle_core::Book;
//!
//! let fighters = "Fighter,HP\nMonk,4\nBandit,4";
//! let moves = "Fighter,Move,Hits,Accuracy,Damage\nMonk,Flurry,2,50,2\nBandit,Stab,,,4";
//! let fight = Book::from_csv("inn", [("Fighters", fighters), ("Moves", moves)]).encounter()?;
//! let odds = book::odds(&fight, &OddsOptions::default())?;
//! assert_eq!((odds.chances.wins, odds.mean_rounds), ([0.25, 0.75], Some(1.0)));
//! # Ok::<(), battle_core::Error>(())
//! ```

mod advise;
mod axis;
mod balance;
mod best;
mod check;
mod count;
mod diff;
mod drn;
mod duels;
mod general;
mod guide;
mod match_ups;
mod plan;
mod progress;
mod sensitivity;
mod strategy;
mod tables;

pub use self::advise::{Advice, Counsel, Unusable, advise, mover};
pub use self::axis::{Axis, Value};
pub use self::balance::balance;
pub use self::check::{Checked, Review, Verdict, check};
pub use self::count::count;
pub use self::diff::{Diff, Shift, diff};
pub use self::drn::export_drn;
pub use self::general::odds_from;
pub use self::guide::{Guide, with_guide};
pub use self::match_ups::MatchUps;
pub use self::plan::{exact_odds, odds};
pub use self::sensitivity::{Influence, Sensitivity, Setting, sensitivity};
pub use self::strategy::{MAX_RULES, Rule, Strategy, strategy};
pub use self::tables::{Pairing, Sweep, matrix, sweep};
