//! Solves `visits = inflow + visits * steps` for one loop, by eliminating a state at a time.

use battle_core::internal::{Budget, bytes_of};
use battle_core::{Error, RBig};
use rustc_hash::{FxHashMap, FxHashSet};

/// `steps` are the chances of moving from one state to another. Some probability must leave.
pub(super) fn expected_visits(
    mut inflow: Vec<RBig>,
    steps: impl Iterator<Item = (usize, usize, RBig)>,
    budget: &mut Budget,
) -> Result<Vec<RBig>, Error> {
    let count = inflow.len();
    let mut outgoing = vec![FxHashMap::<usize, RBig>::default(); count];
    let mut incoming = vec![FxHashSet::<usize>::default(); count];
    for (from, to, chance) in steps {
        *outgoing[from].entry(to).or_default() += chance;
        incoming[to].insert(from);
    }
    let cost = |value: &RBig| 300 + bytes_of(value.denominator()).pow(2) / 4;

    let (mut left, mut eliminated, mut bytes) = ((0..count).collect::<Vec<_>>(), Vec::new(), 0);
    // The state with the fewest ways through it adds the fewest new steps.
    while let Some(at) =
        (0..left.len()).min_by_key(|&at| incoming[left[at]].len() * outgoing[left[at]].len())
    {
        budget.spend(4 * left.len() as u64)?;
        let state = left.swap_remove(at);
        let mut onward = std::mem::take(&mut outgoing[state]);
        let repeats = RBig::ONE / (RBig::ONE - onward.remove(&state).unwrap_or_default());
        let sources: Vec<_> = (std::mem::take(&mut incoming[state]).into_iter())
            .filter_map(|from| Some((from, outgoing[from].remove(&state)? * &repeats)))
            .collect();
        inflow[state] *= repeats;
        for (to, chance) in onward {
            incoming[to].remove(&state);
            let passed_on = &inflow[state] * &chance;
            inflow[to] += passed_on;
            for (from, visits) in &sources {
                let step = outgoing[*from].entry(to).or_default();
                *step += visits * &chance;
                budget.spend(cost(step))?;
                if incoming[to].insert(*from) {
                    bytes += 4 * bytes_of(step.denominator()) + 64;
                }
            }
        }
        budget.fit(bytes)?;
        eliminated.push((state, sources));
    }

    for (state, sources) in eliminated.into_iter().rev() {
        for (from, visits) in sources {
            let arriving = &inflow[from] * visits;
            budget.spend(4 * cost(&arriving))?;
            inflow[state] += arriving;
        }
    }
    Ok(inflow)
}
