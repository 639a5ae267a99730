//! Both fighters' states together, as optimal play and exact fractions need them.
//!
//! Each fighter's endless states are folded into a finite [`track`]. A square of the [`board`] is a
//! node of each. [`values`] solves the game for every square, with [`sizing`] keeping them few;
//! [`chain`] lists the squares that best play can reach; [`policy`] breaks the ties there; and
//! [`playout`] follows that policy forwards.

pub(crate) mod ample;
pub(crate) mod board;
pub(crate) mod chain;
mod loops;
pub(crate) mod playout;
pub(crate) mod policy;
pub(crate) mod question;
pub(crate) mod sizing;
pub(crate) mod solution;
pub(crate) mod track;
mod values;
