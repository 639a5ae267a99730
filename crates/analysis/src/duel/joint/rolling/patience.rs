//! How long a fighter can put off its knock-out.

use battle_core::Error;
use battle_core::budget::Budget;
use battle_solve::cost;

use super::strand::{Pick, Strand};

/// Figures that a round raises by less than this are within the same share of their limits.
const SLACK: f64 = 0.25;

/// A bound on the mean turns to a knock-out, from any node and under any picks, or `None` if the
/// fighter can stall for ever.
pub(super) fn most_turns(strand: &Strand, budget: &mut Budget) -> Result<Option<f64>, Error> {
    let (mut turns, mut ends) = (vec![0.0; strand.len()], vec![false; strand.len()]);
    for group in &strand.groups {
        let steps: usize = group.iter().map(|&node| strand.all_steps(node).len()).sum();
        let round = cost::SETUP + cost::EDGE * steps as u64;

        let mut unsure = group.clone();
        while !unsure.is_empty() {
            budget.spend(round)?;
            let before = unsure.len();
            unsure.retain(|&node| {
                let may_end = |pick: &Pick| {
                    pick.knockout > 0.0 || strand.steps(pick).iter().any(|step| ends[step.target])
                };
                ends[node] = strand.picks(node).iter().all(may_end);
                !ends[node]
            });
            if unsure.len() == before {
                return Ok(None);
            }
        }

        let mut is_rising = true;
        while std::mem::take(&mut is_rising) {
            budget.spend(round)?;
            for &node in group {
                let later = |pick: &Pick| -> f64 {
                    strand.steps(pick).iter().map(|step| step.chance * turns[step.target]).sum()
                };
                let new = 1.0 + strand.picks(node).iter().map(later).fold(0.0, f64::max);
                is_rising |= new - std::mem::replace(&mut turns[node], new) > SLACK;
            }
        }
    }
    Ok(Some(turns.into_iter().fold(0.0, f64::max) / (1.0 - SLACK)))
}
