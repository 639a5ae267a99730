//! Gauss–Seidel sweeps of one strongly connected component of a web, packed tight.
//!
//! A healer who can mend as fast as it is hurt makes loops that need hundreds of sweeps. All that
//! lies outside is solved, so it is added up once. At most one player may have a choice at a node.

use super::patience::{Patience, Watch};
use super::web::Web;
use crate::Meter;
use crate::{Exceeded, cost};

/// This many sweeps cost about what one of the web does for both players, and count as one.
const BURST: u64 = 8;

const OUTSIDE: u32 = u32::MAX;

/// It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct GaussSeidel {
    /// The web's nodes in the order of a sweep, each with the end of its part of `options`.
    nodes: Vec<(u32, u32)>,
    /// The web's open pairs, each with the end of its part of `targets` and `chances`.
    options: Vec<(u32, u32)>,
    targets: Vec<u32>,
    chances: Vec<f64>,
    /// For each node of the web, its place in `nodes` while the loop is being laid.
    places: Vec<u32>,
}

/// One figure for each node of a [`GaussSeidel`] sweep, which only rises.
pub(super) struct Lane {
    values: Vec<f64>,
    /// 1 where the most is picked and -1 where the least.
    signs: Vec<f64>,
    /// What each option gets from outside the loop.
    bases: Vec<f64>,
    /// The pair with which each value last rose.
    picks: Vec<Option<u32>>,
}

impl GaussSeidel {
    /// Laying a loop, or starting a lane, takes about as much as this many sweeps of the web.
    pub const SETUP_SWEEPS: u64 = 2;

    pub fn lay(&mut self, web: &Web, members: &[u32]) {
        let Self { nodes, options, targets, chances, places } = self;
        nodes.clear();
        options.clear();
        targets.clear();
        chances.clear();
        places.resize(web.nodes.len(), OUTSIDE);
        members.iter().zip(0..).for_each(|(&member, place)| places[member as usize] = place);
        for &member in members {
            for pair in web.open_pairs(member as usize) {
                let edges = web.edges(pair).iter().map(|&(to, p)| (places[to as usize], p));
                for (to, chance) in edges.filter(|&(to, _)| to != OUTSIDE) {
                    targets.push(to);
                    chances.push(chance);
                }
                options.push((pair as u32, targets.len() as u32));
            }
            nodes.push((member, options.len() as u32));
        }
        members.iter().for_each(|&member| places[member as usize] = OUTSIDE);
    }

    /// The work of one sweep.
    fn work(&self) -> u64 {
        let starts = (self.nodes.len() + self.options.len()) as u64;
        starts * 2 * cost::ARITHMETIC + self.targets.len() as u64 * cost::ARITHMETIC
    }

    /// Takes the loop's part of `values`, until it is [given back](Self::close). `sign` is as in
    /// [`Web::worth`].
    pub fn open(
        &self,
        (web, sign): (&Web, f64),
        values: &mut [f64],
        wants_most: impl Fn(usize) -> bool,
    ) -> Lane {
        let nodes = || self.nodes.iter().map(|&(node, _)| node as usize);
        Lane {
            values: nodes().map(|node| std::mem::take(&mut values[node])).collect(),
            signs: nodes().map(|node| if wants_most(node) { 1.0 } else { -1.0 }).collect(),
            bases: self.options.iter().map(|one| web.worth(one.0 as usize, sign, values)).collect(),
            picks: vec![None; self.nodes.len()],
        }
    }

    /// Sweeps until some lane stops rising, or patience runs out, and says whether one did. `rise`
    /// measures a change from an old value to a new, and turns it down with a 0.
    pub fn settle(
        &self,
        lanes: &mut [Lane],
        rise: impl Fn(f64, f64) -> f64,
        patience: &mut Patience,
        meter: &Meter,
    ) -> Result<bool, Exceeded> {
        let work = self.work() * lanes.len() as u64;
        // A count of levels rises evenly until stalling is seen to be the slower way.
        let mut watch = Watch::new(BURST * work, 4096 / BURST);
        loop {
            let mut step = 0.0;
            for _ in 0..BURST {
                meter.spend(work)?;
                step =
                    lanes.iter_mut().map(|lane| self.sweep(lane, &rise)).fold(f64::MAX, f64::min);
                if step == 0.0 {
                    return Ok(true);
                }
            }
            if !watch.allows_more(step, patience) {
                return Ok(false);
            }
        }
    }

    /// Offers each node its best option, and returns the most rise.
    fn sweep(&self, lane: &mut Lane, rise: impl Fn(f64, f64) -> f64) -> f64 {
        let Lane { values, signs, bases, picks } = lane;
        let (mut option, mut edge, mut most) = (0, 0, 0.0);
        for (at, &(_, options_end)) in self.nodes.iter().enumerate() {
            let (sign, mut best, mut pick) = (signs[at], f64::MIN, 0);
            while option < options_end as usize {
                let (pair, end) = self.options[option];
                let edges = edge..end as usize;
                let terms = self.targets[edges.clone()].iter().zip(&self.chances[edges]);
                let inside: f64 = terms.map(|(&to, chance)| chance * values[to as usize]).sum();
                let worth = sign * (bases[option] + inside);
                (best, pick) = if worth > best { (worth, pair) } else { (best, pick) };
                (option, edge) = (option + 1, end as usize);
            }
            let risen = rise(values[at], sign * best);
            if risen > 0.0 {
                (values[at], picks[at]) = (sign * best, Some(pick));
                most = if risen > most { risen } else { most };
            }
        }
        most
    }

    /// Each node with its value, and the pair with which that last rose if it did.
    pub fn close(&self, lane: Lane) -> impl Iterator<Item = (usize, f64, Option<usize>)> {
        let each = self.nodes.iter().zip(lane.values).zip(lane.picks);
        each.map(|((node, value), pick)| (node.0 as usize, value, pick.map(|pair| pair as usize)))
    }
}
