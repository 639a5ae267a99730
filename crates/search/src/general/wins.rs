//! The part of the tree that lies on a side's shortest wins, with equal positions merged.
//!
//! It can have millions of edges but has few different chances, so those go by number.

use battle_core::{Dense, Limits, Position, Probability, RBig, Transition, Trouble, UBig};
use battle_solve::fraction::{Fraction, lcm};
use battle_solve::lattice::{AXES, Change, Lattice, Point, Region, ShortestPaths};
use battle_solve::{Failure, Meter, cost};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ShortestWins;

type Numbered<T> = IndexSet<T, FxBuildHasher>;

/// The number of a key, and a point.
type Node = (u32, Point);

/// What can happen in a region of a key: the pick, the next key, the changes and the chance.
type Flow = (Region, u32, u32, [Change; AXES], u32);

/// The nodes of one level, and the edges into them: the parent, the child and the chance.
#[derive(Default)]
struct Level {
    nodes: Numbered<Node>,
    edges: Vec<[u32; 3]>,
    /// For each node, the chance of the likeliest way on from it.
    best: Vec<u32>,
}

pub(super) struct Wins<'a> {
    dense: &'a Dense<'a>,
    keys: Numbered<Position>,
    flows: FxHashMap<u32, Vec<Flow>>,
    chances: Numbered<RBig>,
    levels: Vec<Level>,
    pub all: ShortestWins,
}

impl<'a> Wins<'a> {
    pub fn new(
        dense: &'a Dense<'a>,
        paths: &ShortestPaths<Position>,
        roots: &[Transition],
        limits: &Limits,
    ) -> Result<Self, Failure<Trouble>> {
        let all = ShortestWins { sequences: UBig::ZERO, probability: Probability::ZERO };
        let (keys, flows, chances, levels) = Default::default();
        let mut wins = Self { dense, keys, flows, chances, levels, all };
        let (meter, mut bytes) = (&Meter::new(&limits.for_solver()), 0);
        let mut children: Vec<_> = (roots.iter())
            .map(|root| {
                let (key, point) = dense.split_unfolded(root.position.clone());
                (
                    0,
                    (wins.keys.insert_full(key).0 as u32, point),
                    wins.number(root.chance.as_ratio().clone()),
                )
            })
            .collect();
        for depth in 0..=paths.level {
            let (mut level, mut places) = (Level::default(), FxHashMap::default());
            for parent in 0..wins.levels.last().map_or(1, |above| above.nodes.len()) {
                if let Some(above) = wins.levels.last() {
                    wins.find_children(above.nodes[parent], &mut children, meter)?;
                }
                for &(_, node @ (key, point), chance) in &children {
                    let place = places.entry(node).or_insert_with(|| {
                        let (folded, _) = dense.split(wins.keys[key as usize].clone());
                        paths
                            .contains(depth, folded, point)
                            .then(|| level.nodes.insert_full(node).0 as u32)
                    });
                    level.edges.extend(place.map(|place| [parent as u32, place, chance]));
                }
                let held =
                    (level.edges.len() as u64 * 3 + places.len() as u64 * 12) * cost::WORD_BYTES;
                meter.fit(bytes + held + wins.keys.len() as u64 * dense.key_bytes())?;
            }
            bytes +=
                (level.edges.len() as u64 * 2 + level.nodes.len() as u64 * 6) * cost::WORD_BYTES;
            wins.levels.push(level);
        }
        wins.work_back(meter)?;
        Ok(wins)
    }

    fn number(&mut self, chance: RBig) -> u32 {
        self.chances.insert_full(chance).0 as u32
    }

    /// Lists a node's children, each with its pick and its chance.
    fn find_children(
        &mut self,
        (key, point): Node,
        children: &mut Vec<(u32, Node, u32)>,
        meter: &Meter,
    ) -> Result<(), Failure<Trouble>> {
        if !self.flows.contains_key(&key) {
            let layer = self.dense.children(&self.keys[key as usize], meter.work_left())?;
            meter.spend(layer.work)?;
            let flows = layer.flows.into_iter().map(|flow| {
                let to = self.keys.insert_full(flow.to.1).0 as u32;
                (flow.region, flow.to.0, to, flow.changes, self.number(flow.chance))
            });
            let flows = flows.collect();
            self.flows.insert(key, flows);
        }
        let flows = &self.flows[&key];
        children.clear();
        children.extend(flows.iter().filter(|flow| flow.0.contains(point)).map(
            |(_, pick, to, changes, chance)| {
                (*pick, (*to, Change::apply_all(changes, point)), *chance)
            },
        ));
        meter.spend(flows.len() as u64 * cost::EDGE + children.len() as u64 * 2 * cost::INSERT)?;
        children.sort_unstable();
        children.dedup_by(|next, kept| {
            let is_same = (next.0, next.1) == (kept.0, kept.1);
            if is_same {
                kept.2 =
                    self.number(&self.chances[kept.2 as usize] + &self.chances[next.2 as usize]);
            }
            is_same
        });
        Ok(())
    }

    /// Finds the likeliest way on from each node, and counts and adds up all the ways.
    fn work_back(&mut self, meter: &Meter) -> Result<(), Failure<Trouble>> {
        let (one, count) = (self.number(RBig::ONE), self.levels[self.levels.len() - 1].nodes.len());
        // A level's totals are numerators over one denominator.
        let (mut best, mut ways, mut totals) =
            (vec![one; count], vec![UBig::ONE; count], vec![UBig::ONE; count]);
        let (mut denominator, mut products) = (UBig::ONE, FxHashMap::default());
        for depth in (0..self.levels.len()).rev() {
            let edges = std::mem::take(&mut self.levels[depth].edges);
            let mut weights: FxHashMap<_, _> =
                edges.iter().map(|&[.., chance]| (chance, UBig::ZERO)).collect();
            let scale = weights
                .keys()
                .map(|&at| self.chances[at as usize].denominator())
                .fold(UBig::ONE, lcm);
            for (&at, weight) in &mut weights {
                *weight = Fraction::over(
                    &self.chances[at as usize] * RBig::from(scale.clone()),
                    &UBig::ONE,
                )
                .numerator;
            }
            denominator *= scale;
            let bytes = cost::bytes_of(&denominator);
            meter.spend(edges.len() as u64 * (2 * cost::ALLOCATION + bytes))?;

            let parents = depth.checked_sub(1).map_or(1, |above| self.levels[above].nodes.len());
            let mut above =
                (vec![None; parents], vec![UBig::ZERO; parents], vec![UBig::ZERO; parents]);
            for [parent, child, chance] in edges {
                let (parent, child, known) = (parent as usize, child as usize, self.chances.len());
                let new = *products.entry((chance, best[child])).or_insert_with(|| {
                    self.number(
                        &self.chances[chance as usize] * &self.chances[best[child] as usize],
                    )
                });
                if self.chances.len() > known {
                    meter.spend(cost::FRACTION + cost::reduction(bytes))?;
                    meter.fit(self.chances.len() as u64 * (bytes + 4 * cost::ENTRY_BYTES))?;
                }
                let is_better = |old: u32| {
                    old != new && self.chances[new as usize] > self.chances[old as usize]
                };
                if above.0[parent].is_none_or(is_better) {
                    above.0[parent] = Some(new);
                }
                above.1[parent] += &ways[child];
                above.2[parent] += &totals[child] * &weights[&chance];
            }
            self.levels[depth].best =
                std::mem::replace(&mut best, above.0.into_iter().flatten().collect());
            (ways, totals) = (above.1, above.2);
        }
        let probability = Probability::share(totals.remove(0), denominator);
        self.all = ShortestWins { sequences: ways.remove(0), probability };
        Ok(())
    }

    /// The level of the wins.
    pub fn level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    /// The chance of the likeliest way from a node to a win, if it is on a shortest one.
    pub fn best(&self, level: u32, position: &Position) -> Option<&RBig> {
        let (key, point) = self.dense.split_unfolded(position.clone());
        let (level, key) = (&self.levels[level as usize], self.keys.get_index_of(&key)? as u32);
        Some(&self.chances[level.best[level.nodes.get_index_of(&(key, point))?] as usize])
    }
}
