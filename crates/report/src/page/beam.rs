//! A search that goes a level at a time, and keeps only the most promising fights.

use battle_core::{Error, Node, Pair};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atlas::{Atlas, Edge, Route, START};

/// A fight so far.
#[derive(Clone, Copy)]
pub(super) struct Lead {
    pub spot: usize,
    /// The logarithm of its chance.
    pub likelihood: f64,
    /// The step that it came from among the beam's, and how.
    from: Option<(Option<usize>, Edge)>,
}

pub(super) struct Beam {
    /// The most promising first.
    pub leads: Vec<Lead>,
    /// No fight has been dropped for want of room.
    pub is_whole: bool,
    width: usize,
    steps: Vec<(Option<usize>, Edge)>,
    /// The best likelihood with which the essence of each position has been reached. A fight that
    /// comes round to one again has gained nothing.
    seen: FxHashMap<Node, f64>,
}

impl Beam {
    pub fn new(width: usize) -> Self {
        let leads = vec![Lead { spot: START, likelihood: 0.0, from: None }];
        Self { leads, is_whole: true, width, steps: Vec::new(), seen: FxHashMap::default() }
    }

    /// Goes one level on, and returns the fights that end there. Those no likelier than `floor`
    /// are dropped, and the rest ranked by their likelihood plus the `promise` of the sides' health.
    pub fn advance(
        &mut self,
        atlas: &mut Atlas<'_>,
        floor: f64,
        promise: impl Fn(Pair<f64>) -> f64,
    ) -> Result<Vec<Lead>, Error> {
        let mut next = IndexMap::<usize, Lead, FxBuildHasher>::default();
        for lead in std::mem::take(&mut self.leads) {
            if let Some(essence) = atlas.stage.essence(atlas.spot(lead.spot)) {
                let best = self.seen.entry(essence).or_insert(f64::NEG_INFINITY);
                if *best >= lead.likelihood {
                    continue;
                }
                *best = lead.likelihood;
            }
            self.steps.extend(lead.from);
            let step = lead.from.map(|_| self.steps.len() - 1);
            for edge in atlas.menu(lead.spot)?.edges() {
                let (spot, likelihood) = (edge.target, lead.likelihood + edge.chance.ln());
                if likelihood > next.get(&spot).map_or(floor, |rival| rival.likelihood) {
                    next.insert(spot, Lead { spot, likelihood, from: Some((step, edge)) });
                }
            }
        }
        let (ended, live): (Vec<_>, Vec<_>) =
            next.into_values().partition(|lead| atlas.end(lead.spot).is_some());
        let rank = |lead: Lead| (lead.likelihood + promise(atlas.health(lead.spot)), lead);
        let mut ranked: Vec<_> = live.into_iter().map(rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.is_whole &= ranked.len() <= self.width;
        self.leads = ranked.into_iter().take(self.width).map(|(_, lead)| lead).collect();
        Ok(ended)
    }

    pub fn route(&self, lead: &Lead) -> Route {
        let steps = std::iter::successors(lead.from, |(step, _)| Some(self.steps[(*step)?]));
        let mut edges: Vec<_> = steps.map(|(_, edge)| edge).collect();
        edges.reverse();
        Route(edges)
    }
}
