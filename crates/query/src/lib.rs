//! A request in, an answer out: the one door to the engine for the command, the studio and Python.
//!
//! ```
//! use battle_query::{Details, Origin, Question, Request, Setup, Solving, Unwatched, ask};
//! use battle_report::{Format, Style};
//!
//! let mut setup = Setup::from(Origin::Sample("strikes".into()));
//! setup.set.push(("bruno.hp".into(), "50".into()));
//! let details = Details::Without;
//! let question = Question::Odds { solving: Solving::default(), level: 0, exact: false, details };
//! let answer = ask(&Request::new(setup, question), &Unwatched)?;
//! assert!(answer.render(&Style::new(Format::Text))?.contains("Bruno (50 HP, scripted)"));
//! # Ok::<(), battle_query::Failure>(())
//! ```
//!
//! A [`Watcher`] hears of warnings and progress as they come, and can cancel. Messages name options
//! as the command spells them.
//!
//! This crate grows with those three, and is not supported across releases.

mod answer;
mod cure;
mod failure;
mod questions;
mod request;
mod session;
mod setup;
mod view;
mod watcher;

pub use answer::{Answer, Finding};
pub use battle_core::{Cancel, Canceller};
pub use battle_search::Details;
pub use failure::Failure;
pub use request::{Language, Part, Question, Request, Solving, Submission, Varied};
pub use session::{Session, ask};
pub use setup::{Origin, Setup, Snapshot, Source};
pub use watcher::{Remark, Unwatched, Watcher};
