//! The nodes of one level.

use std::rc::Rc;

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Encounter, Error, Job, Limits, Node, Position, Probability, Transition};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{LayerNode, Leaves, SharedChance};

/// The table of children is emptied at this size, so that memory does not grow with the nodes.
const MAX_TABLE_BYTES: u64 = 32 << 20;

/// The nodes at `level`, in tree order.
pub(crate) fn stream<'a>(
    encounter: &'a Encounter,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<impl Iterator<Item = Result<LayerNode, Error>> + use<'a>, Error> {
    let top = Family {
        children: encounter.roots(limits)?.into(),
        taken: 0,
        chance: Probability::ONE,
        found_before: 0,
    };
    let mut layer = Layer {
        encounter,
        last_level: level,
        leaves,
        limits: *limits,
        budget: Budget::new(Job::Layer, limits),
        path: vec![top],
        known: FxHashMap::default(),
        known_bytes: 0,
        barren: FxHashSet::default(),
        found: 0,
    };
    Ok(std::iter::from_fn(move || layer.seek().inspect_err(|_| layer.path.clear()).transpose()))
}

/// The children of one node on the path.
struct Family {
    children: Rc<[Transition]>,
    taken: usize,
    /// The chance of the parent.
    chance: Probability,
    found_before: u64,
}

struct Layer<'a> {
    encounter: &'a Encounter,
    last_level: u32,
    leaves: Leaves,
    limits: Limits,
    /// For the work since the last node was found.
    budget: Budget,
    path: Vec<Family>,
    known: FxHashMap<Position, Rc<[Transition]>>,
    known_bytes: u64,
    /// The levels and positions below which every fight ends too soon, so that they are left once.
    barren: FxHashSet<(u32, Position)>,
    found: u64,
}

impl Layer<'_> {
    /// Moves on in preorder to the next node of the layer.
    fn seek(&mut self) -> Result<Option<LayerNode>, Error> {
        self.budget = Budget::new(Job::Layer, &self.limits);
        while let Some(level) = self.path.len().checked_sub(1) {
            let (family, level) = (&mut self.path[level], level as u32);
            let Some(child) = family.children.get(family.taken) else {
                self.leave(level);
                continue;
            };
            family.taken += 1;
            let (position, probability) = (child.position.clone(), &family.chance * &child.chance);
            let is_over = position.end().is_some();
            if level == self.last_level || (is_over && self.leaves == Leaves::All) {
                self.found += 1;
                let probability = SharedChance::alone(probability, self.found);
                return Ok(Some(LayerNode { level, node: position.into(), probability }));
            }
            let (node, bytes) = ((level, position), cost::bytes_of(probability.denominator()));
            self.budget.spend(cost::FRACTION + cost::reduction(bytes))?;
            if !is_over && !self.barren.contains(&node) {
                let children = self.children(node.1)?;
                let each = self.encounter.position_bytes();
                let on_path = self.path.len() as u64 * (2 * bytes + children.len() as u64 * each);
                self.budget.fit(on_path + self.barren.len() as u64 * each)?;
                self.path.push(Family {
                    children,
                    taken: 0,
                    chance: probability,
                    found_before: self.found,
                });
            }
        }
        Ok(None)
    }

    fn leave(&mut self, level: u32) {
        let was_barren = self.path.pop().is_some_and(|family| family.found_before == self.found);
        if let Some(above) = self.path.last().filter(|_| was_barren) {
            self.barren.insert((level - 1, above.children[above.taken - 1].position.clone()));
        }
    }

    fn children(&mut self, position: Position) -> Result<Rc<[Transition]>, Error> {
        if let Some(known) = self.known.get(&position) {
            return Ok(known.clone());
        } else if self.known_bytes > MAX_TABLE_BYTES {
            (self.known, self.known_bytes) = Default::default();
        }
        let mut children = Rc::default();
        self.encounter.expand([&position].into_iter(), &mut self.budget, |_, found, _| {
            children = Rc::<[_]>::from(found);
            Ok(())
        })?;
        self.known_bytes += (children.len() as u64 + 1) * 2 * self.encounter.position_bytes();
        self.known.insert(position, children.clone());
        Ok(children)
    }
}

/// Each distinct position of a layer, with its level and its chance.
pub(crate) fn merged(
    encounter: &Encounter,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<Vec<(u32, Node, Probability)>, Error> {
    type Merged = IndexMap<Position, (u32, Probability), FxBuildHasher>;
    let add = |merged: &mut Merged, position, level, chance| {
        let (_, sum) = merged.entry(position).or_insert((level, Probability::ZERO));
        *sum = [std::mem::take(sum), chance].into_iter().sum();
    };
    let budget = &mut Budget::new(Job::MergedStates, limits);
    let roots = encounter.roots(limits)?.into_iter().map(|root| (root.position, (0, root.chance)));
    let (mut now, mut wanted): (Merged, _) = (roots.collect(), Merged::default());
    for next_level in 1..=check_level(level)? {
        let parents = std::mem::take(&mut now);
        encounter.expand(parents.keys(), budget, |parent, children, budget| {
            let (_, chance) = &parents[parent];
            let bytes = cost::bytes_of(chance.denominator());
            budget.spend(2 * children.len() as u64 * (cost::FRACTION + cost::reduction(bytes)))?;
            children.into_iter().for_each(|child| {
                add(&mut now, child.position, next_level, chance * &child.chance)
            });
            budget.fit(
                (parents.len() + now.len() + wanted.len()) as u64
                    * (encounter.position_bytes() + 2 * bytes),
            )
        })?;
        let ended = parents
            .into_iter()
            .filter(|(position, _)| leaves == Leaves::All && position.end().is_some());
        ended.for_each(|(position, (level, chance))| add(&mut wanted, position, level, chance));
        if now.is_empty() {
            break;
        }
    }
    now.into_iter()
        .for_each(|(position, (level, chance))| add(&mut wanted, position, level, chance));
    Ok(wanted
        .into_iter()
        .map(|(position, (level, chance))| (level, position.into(), chance))
        .collect())
}
