//! Whom a Target such as `2 weakest foes` picks.

use super::group::Group;
use super::moves::{Aim, Select};
use super::path::{Interrupt, Path};
use super::register::hp;

/// The targets that a script may aim at, of those allowed.
#[inline(always)]
pub fn narrowed(path: &Path, aim: Aim, allowed: Group) -> Result<Group, Interrupt> {
    if aim.select == Select::Any {
        return Ok(allowed);
    }
    let mut chosen = Group::one(best_by(path, aim.select, allowed)?);
    for _ in 1..if aim.count > 1 { aim.count.min(allowed.len()) } else { 1 } {
        chosen = chosen | Group::one(best_by(path, aim.select, allowed - chosen)?);
    }
    Ok(chosen)
}

/// The one whom a rule picks. Ties go to the first in table order.
#[inline(always)]
pub fn best_by(path: &Path, select: Select, allowed: Group) -> Result<usize, Interrupt> {
    // With the index in the low bits, finding the least takes no branch.
    let least = |rank: &dyn Fn(usize) -> i64| {
        allowed.iter().map(|it| rank(hp(it)) << u8::BITS | it as i64).min()
    };
    let chosen = match select {
        Select::Any | Select::First => return Ok(allowed.first().unwrap_or(0)),
        Select::Weakest => least(&|index| path.position.registers[index]),
        Select::Strongest => least(&|index| -path.range(index).1),
    };
    let chosen = usize::from(chosen.unwrap_or(0) as u8);
    if path.has_ranges() {
        // Its range must be cut short of wherever another's could take its place.
        for other in allowed.iter().filter(|&other| other != chosen) {
            let ((low, high), wins_ties) = (path.range(hp(other)), i64::from(chosen < other));
            let edge =
                if select == Select::Weakest { low + wins_ties } else { high + 1 - wins_ties };
            path.part_at(hp(chosen), edge)?;
        }
    }
    Ok(chosen)
}
