//! Machinery that the battle crates share. It is not part of the supported interface: those crates
//! depend on one exact version of this one.

mod budget;
mod stamina;
mod tally;

use dashu_base::Gcd;
use dashu_int::UBig;

pub use battle_table::printable;
pub use budget::{Budget, bytes_of, check_level};
pub use stamina::{Harmlessness, Stamina};
pub use tally::{Landing, Mass, Tally, common_scale, scaled};

pub use crate::census::Census;
pub use crate::error::{check_range, with_commas};
pub use crate::graph::Plan;

/// The greatest common divisor, where that of 0 and `n` is `n`.
pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple of two positive numbers.
pub fn lcm(a: UBig, b: &UBig) -> UBig {
    b / (&a).gcd(b) * a
}

/// The most PP that a fighter can have.
#[inline]
pub fn pp_ceiling(battle: &crate::Battle) -> u64 {
    battle.rules().max_pp.map_or(u64::MAX, u64::from)
}
