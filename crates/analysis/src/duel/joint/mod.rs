//! Both fighters' states together, as optimal play and exact fractions need them.
//!
//! Each fighter's endless states are folded into a finite [`track`]. A square of the [`board`] is a
//! node of each. [`values`] solves the game for every square, with [`sizing`] keeping them few;
//! [`chain`] lists the squares that best play can reach; [`policy`] breaks the ties there; and
//! [`playout`] follows that policy forwards. A board too large for that goes to [`rolling`], as
//! [`best_play`] decides. [`deadline`] plays for a win by some level.

pub(crate) mod ample;
pub(crate) mod best_play;
pub(crate) mod board;
pub(crate) mod chain;
pub(crate) mod deadline;

mod loops;
mod playout;
pub(crate) mod policy;
pub(crate) mod question;
mod ranking;
pub(crate) mod rolling;
pub(crate) mod sizing;
pub(crate) mod solution;
pub(crate) mod track;
mod values;
