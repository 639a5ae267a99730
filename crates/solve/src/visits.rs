//! Solves `visits = inflow + visits * steps` for one loop, by eliminating a state at a time.

use dashu_ratio::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cost::{self, bytes_of};
use crate::{Exceeded, Meter};

/// `steps` are the chances of moving from one state to another. Some probability must leave.
pub fn expected_visits(
    mut inflow: Vec<RBig>,
    steps: impl Iterator<Item = (usize, usize, RBig)>,
    meter: &Meter,
) -> Result<Vec<RBig>, Exceeded> {
    let count = inflow.len();
    let mut outgoing = vec![FxHashMap::<usize, RBig>::default(); count];
    let mut incoming = vec![FxHashSet::<usize>::default(); count];
    for (from, to, chance) in steps {
        *outgoing[from].entry(to).or_default() += chance;
        incoming[to].insert(from);
    }
    // A product and a sum, whose terms are twice the size of the result until they are reduced.
    let update = |value: &RBig| cost::FRACTION + cost::reduction(2 * bytes_of(value.denominator()));

    let (mut left, mut eliminated, mut bytes) = ((0..count).collect::<Vec<_>>(), Vec::new(), 0);
    // The state with the fewest ways through it adds the fewest new steps.
    while let Some(at) =
        (0..left.len()).min_by_key(|&at| incoming[left[at]].len() * outgoing[left[at]].len())
    {
        meter.spend(cost::EDGE * left.len() as u64)?;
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
                meter.spend(update(step))?;
                if incoming[to].insert(*from) {
                    // Two terms, with room to double, and an entry in each direction.
                    bytes += 4 * bytes_of(step.denominator()) + 2 * cost::ENTRY_BYTES;
                }
            }
        }
        meter.fit(bytes)?;
        eliminated.push((state, sources));
    }

    for (state, sources) in eliminated.into_iter().rev() {
        for (from, visits) in sources {
            let arriving = &inflow[from] * visits;
            // Unlike the steps, these share few factors, so their gcds run to full length.
            meter.spend(4 * update(&arriving))?;
            inflow[state] += arriving;
        }
    }
    Ok(inflow)
}
