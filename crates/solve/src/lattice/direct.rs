//! Finishes a slow game at one stroke: lists the positions that its probability can still reach,
//! and solves them as a Markov chain.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::model::{Kind, Lattice, Point, Region};
use super::transient::Propagation;
use crate::chain::{Chain, Edge};
use crate::{Failure, cost};

/// The share of the chances, and of the means, that may be left unfollowed.
const CHANCE_TOLERANCE: f64 = 1e-15;
const MEAN_TOLERANCE: f64 = 1e-9;

/// What becomes of all that is live.
pub(super) struct Future {
    /// The chance of each position at which the game ends, or is lost track of.
    pub stops: Vec<(u32, Point, f64)>,
    pub endless: f64,
    pub error: f64,
    /// The further levels, and all the laps, of the games that end, weighted by their chances.
    pub levels: f64,
    pub laps: f64,
}

#[derive(Default)]
struct Listed {
    positions: IndexSet<(u32, Point), FxBuildHasher>,
    chain: Chain,
    /// The laps that begin on each edge.
    laps: Vec<u32>,
}

impl<L: Lattice> Propagation<'_, L> {
    /// `None` if the positions cannot be listed within `effort`, or cannot be solved. Blocks must
    /// carry their laps.
    pub fn future(&mut self, effort: u64) -> Result<Option<Future>, Failure<L::Error>> {
        let (mut listed, mut chances, mut laps) = (Listed::default(), Vec::new(), Vec::new());
        for block in &self.live {
            for (point, at) in block.shape.points(Region::EVERYWHERE) {
                if block.cells[at] > 0.0 {
                    let (number, _) = listed.positions.insert_full((block.key, point));
                    for (plane, at) in [(&mut chances, at), (&mut laps, block.shape.size + at)] {
                        plane.resize(listed.positions.len(), 0.0);
                        plane[number] += block.cells[at];
                    }
                }
            }
        }
        if !self.list(&mut listed, effort)? {
            return Ok(None);
        }
        let Listed { positions, chain, laps: new_laps } = &listed;
        chances.resize(chain.len(), 0.0);
        laps.resize(chain.len(), 0.0);
        let Some(found) = chain.absorb(chances, CHANCE_TOLERANCE, &self.meter)? else {
            return Ok(None);
        };

        // A level or a lap that begins on an edge is carried on from there as mass of its own.
        let mut levels = vec![0.0; chain.len()];
        for (state, visits) in found.visits.iter().enumerate() {
            let is_choice = self.atlas.keys.kind(positions[state].0) == Kind::Choice;
            for at in chain.span(state) {
                let Edge { to, chance } = chain.edges[at];
                levels[to as usize] += visits * chance * f64::from(is_choice);
                laps[to as usize] += visits * chance * f64::from(new_laps[at]);
            }
        }
        let stops = || (0..chain.len()).filter(|&state| chain.span(state).is_empty());
        let of_those_that_end = |mass: Vec<f64>| match found.trapped > 0.0 {
            false => Ok(Some(mass.iter().sum())),
            true => (chain.absorb(mass, MEAN_TOLERANCE, &self.meter))
                .map(|found| found.map(|found| stops().map(|state| found.rest[state]).sum())),
        };
        let Some((levels, laps)) = of_those_that_end(levels)?.zip(of_those_that_end(laps)?) else {
            return Ok(None);
        };
        for (&(key, point), &visits) in positions.iter().zip(&found.visits) {
            self.sums.leave_point(self.atlas.gains(key), point, visits);
        }
        let stops = stops().map(|at| (positions[at].0, positions[at].1, found.rest[at].max(0.0)));
        let (endless, error) = (found.trapped.max(0.0), found.error);
        Ok(Some(Future { stops: stops.collect(), endless, error, levels, laps }))
    }

    /// Adds all that the listed positions lead to, and says whether that could be done.
    fn list(&mut self, listed: &mut Listed, effort: u64) -> Result<bool, Failure<L::Error>> {
        let (Self { atlas, meter, .. }, Listed { positions, chain, laps }) = (self, listed);
        let deadline = meter.spent().saturating_add(effort);
        while let Some(&(key, point)) = positions.get_index(chain.len()) {
            let before = chain.edges.len();
            if !matches!(atlas.keys.kind(key), Kind::End(_)) && !atlas.keys.is_lost(key) {
                atlas.survey([key].into_iter(), meter)?;
                for (next, new_laps, chance) in atlas.steps((key, point))? {
                    chain.edges.push(Edge { to: positions.insert_full(next).0 as u32, chance });
                    laps.push(new_laps);
                }
            }
            chain.end_state();
            meter.spend(cost::INSERT + (chain.edges.len() - before) as u64 * cost::LOOKUP)?;
            let words = 5 * chain.edges.len() + 24 * positions.len();
            let bytes = atlas.bytes() + words as u64 * cost::WORD_BYTES;
            if meter.spent() > deadline || meter.fit(bytes).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
