//! Follows best play forwards where each key is one position.
//!
//! A block of one cell costs a hundred times its arithmetic, so here probability is a flat array.
//! Whatever needs more care than that is left to the general propagation.

use std::ops::Range;

use super::following::Following;
use super::grid::Grid;
use crate::Meter;
use crate::lattice::forward::{Halt, LONG_GAME, Ledger, Solved, negligible};
use crate::lattice::model::{Contest, Kind, Point};
use crate::lattice::transient::MAX_WAVES;
use crate::{Options, cost};

#[derive(Clone, Copy)]
struct Edge {
    to: u32,
    laps: u32,
    chance: f64,
}

struct Flat<'a, 'g, L: Contest> {
    following: &'a Following<'a, 'g, L>,
    /// Each key's part of `edges`, once it has been reached.
    spans: Vec<Option<Range<u32>>>,
    edges: Vec<Edge>,
    /// What has flowed to each key, and has not yet been taken on from there.
    arrived: Vec<f64>,
}

/// The odds of the picks, if the game has no counters, stays in the table and is soon sure to end.
pub(super) fn propagate_flat<L: Contest>(
    following: &Following<'_, '_, L>,
    options: &Options,
) -> Option<Solved<L::Key>> {
    let (survey, count) = (following.survey, following.survey.keys.len());
    let is_plain = |key| survey.grid(key).is_none_or(|grid| *grid == Grid::at(Point::default()));
    if options.within.is_some() || !(0..count as u32).all(is_plain) {
        return None;
    }
    let (spans, arrived) = (vec![None; count], vec![0.0; count]);
    let mut flat = Flat { following, spans, edges: Vec::new(), arrived };
    let (mut ledger, meter) = (Ledger::default(), Meter::new(options));
    let (mut moving, mut waiting, mut laps) = (Vec::new(), Vec::new(), 0.0);
    match survey.keys.kind(0) {
        Kind::Choice => waiting.push(0),
        _ => moving.push(0),
    }
    flat.arrived[0] = 1.0;

    for level in 0..(LONG_GAME as u32).min(options.max_levels) {
        ledger.reach_level(level);
        // Half may go on the waves, since chance can lead round in a circle for ever.
        let spare = negligible(options, level.into()) / 2.0;
        for wave in 0.. {
            let sources: Vec<_> = moving.drain(..).map(|key| (key, flat.take(key))).collect();
            if sources.is_empty() {
                break;
            }
            (wave < MAX_WAVES).then_some(())?;
            let least = spare / (MAX_WAVES * sources.len()) as f64;
            for (key, chance) in sources {
                if let Kind::End(end) = survey.keys.kind(key) {
                    let counters = &mut ledger.end(key, end, chance).counters;
                    counters.iter_mut().for_each(|values| *values.entry(0).or_default() += chance);
                    continue;
                } else if chance <= least {
                    ledger.dropped += chance;
                    continue;
                }
                let span = flat.edges_of(key, level == 1 && wave == 0)?;
                meter.spend(cost::LOOKUP * (1 + span.len() as u64)).ok()?;
                for &Edge { to, laps: new_laps, chance: share } in &flat.edges[span] {
                    let (arrived, moved) = (&mut flat.arrived[to as usize], chance * share);
                    if *arrived == 0.0 && moved > 0.0 {
                        let waits = survey.keys.kind(to) == Kind::Choice;
                        (if waits { &mut waiting } else { &mut moving }).push(to);
                    }
                    *arrived += moved;
                    laps += moved * f64::from(new_laps);
                }
            }
        }
        let least = spare / waiting.len() as f64;
        ledger.live = 0.0;
        for key in waiting.drain(..) {
            if flat.arrived[key as usize] <= least {
                ledger.dropped += flat.take(key);
            } else {
                ledger.live += flat.arrived[key as usize];
                moving.push(key);
            }
        }
        if ledger.live <= options.tolerance / 2.0 {
            let key = |number| survey.keys.key(number).clone();
            return Some(ledger.close((Halt::Settled, options), Some(laps), meter.spent(), key));
        }
    }
    None
}

impl<L: Contest> Flat<'_, '_, L> {
    fn take(&mut self, key: u32) -> f64 {
        std::mem::take(&mut self.arrived[key as usize])
    }

    /// Where the picks at a key lead, unless it is outside the table.
    fn edges_of(&mut self, key: u32, is_opening: bool) -> Option<Range<usize>> {
        let Following { survey, solution, opening } = self.following;
        let given = opening.as_deref().filter(|_| is_opening);
        if let (Some(span), None) = (&self.spans[key as usize], given) {
            return Some(span.start as usize..span.end as usize);
        }
        let (place, first) = (solution.table.place(key)?, self.edges.len());
        let columns = place.options[1] as usize;
        for flow in &survey.menu(key).layer.flows {
            let (pair, share) =
                (flow.option as usize, |who, at| solution.marks.share(place, 0, who, at));
            let share = given.map_or_else(
                || share(0, pair / columns) * share(1, pair % columns),
                |all| all[pair],
            );
            if share > 0.0 && flow.region.contains(Point::default()) {
                self.edges.push(Edge { to: flow.to, laps: flow.laps, chance: share * flow.chance });
            }
        }
        if given.is_none() {
            self.spans[key as usize] = Some(first as u32..u32::try_from(self.edges.len()).ok()?);
        }
        Some(first..self.edges.len())
    }
}
