//! Strong play in fights that are too large to solve.
//!
//! [`training`] improves a [`mind`] by playing. The [`Player`] that it makes is then measured on
//! fights that had no part in that, so its figures are those of one real way to play.

mod advice;
mod mind;
mod player;
mod training;

pub(crate) use self::advice::advice;
pub(crate) use self::mind::View;
pub(crate) use self::player::{Player, lead};

/// About half a minute on two cores.
const DEFAULT_EFFORT: u64 = 50_000_000_000;

/// The shares of the effort for learning, for comparing that with the script, and for measuring.
const LEARNING: f64 = 0.72;
const COMPARING: f64 = 0.03;
const MEASURING: f64 = 0.25;

/// The first of the runs that are played for each purpose, far from those that measure.
const FIRST_PRACTICE: u64 = 1 << 62;
const FIRST_TRIAL: u64 = 1 << 61;

pub(crate) fn share_of_effort(options: &crate::options::OddsOptions, share: f64) -> u64 {
    (options.effort.unwrap_or(DEFAULT_EFFORT) as f64 * share) as u64
}
