//! The odds under random play.
//!
//! What a fighter does depends on its own PP and the level alone, so the battle is a race between
//! two distributions over (own PP, damage dealt). They are advanced side by side, never
//! multiplied out.

mod attempts;
mod complex;
mod defeats;
mod dense;
mod distribution;
mod run;
mod sparse;
mod spectral;
mod storage;

pub(crate) use self::attempts::{odds, odds_as_waves, work_of_odds};
