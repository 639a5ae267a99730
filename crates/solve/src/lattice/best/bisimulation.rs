//! Finds keys that play alike, so that only one of each kind is solved.
//!
//! Values do not depend on laps or gains. So where fighters take turns in a circle, for instance, it makes no
//! difference which of them a round begins with.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::survey::Survey;

use crate::lattice::model::{Contest, Kind};

/// With fewer cells than this for each flow, looking takes about as long as solving.
const CELLS_EACH: usize = 8;

/// Keys that it takes longer than this to tell apart are all kept apart.
const MOST_ROUNDS: usize = 64;

/// By key, the first of those `included` that plays like it. All others have `exits`.
pub(super) fn representatives<L: Contest>(
    survey: &Survey<'_, L>,
    included: &[u32],
    exits: &[Option<usize>],
) -> Vec<u32> {
    let cells: usize = included.iter().filter_map(|&key| Some(survey.grid(key)?.size())).sum();
    let all_flows: usize = included.iter().map(|&key| survey.menu(key).layer.flows.len()).sum();
    let apart = Vec::from_iter(0..exits.len() as u32);
    if cells < CELLS_EACH * all_flows {
        return apart;
    }

    let mut classes = first_alike(included, &apart, |key| {
        let own = survey.open_flows(key).map(|flow| {
            (flow.region, flow.changes, flow.chance.to_bits(), flow.option, exits[flow.to as usize])
        });
        (
            survey.keys.kind(key) == Kind::Choice,
            survey.menu(key).options,
            survey.grid(key),
            Vec::from_iter(own),
        )
    });
    let onward = |key: u32| {
        survey.open_flows(key).map(|flow| flow.to as usize).filter(|&to| exits[to].is_none())
    };
    for _ in 0..MOST_ROUNDS {
        let finer = first_alike(included, &apart, |key| {
            Vec::from_iter(onward(key).chain([key as usize]).map(|key| classes[key]))
        });
        if finer == classes {
            return classes;
        }
        classes = finer;
    }
    apart
}

/// `others`, but with each of some keys as the first of them that has its signature.
fn first_alike<S: Eq + Hash>(
    keys: &[u32],
    others: &[u32],
    signature: impl Fn(u32) -> S,
) -> Vec<u32> {
    let (mut firsts, mut classes) = (FxHashMap::default(), others.to_vec());
    keys.iter()
        .for_each(|&key| classes[key as usize] = *firsts.entry(signature(key)).or_insert(key));
    classes
}
