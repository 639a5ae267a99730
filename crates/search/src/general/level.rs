//! The tree a level at a time, with equal positions merged.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::skeleton::Skeleton;
use battle_core::{Encounter, Error, Job, Limit, Limits, Position, UBig};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// One level's distinct positions, each with the number of nodes that it stands for.
pub(crate) struct Level(IndexMap<Position, UBig, FxBuildHasher>);

impl Level {
    pub fn first(fight: &Encounter, limits: &Limits) -> Result<Self, Error> {
        Ok(Self(fight.roots(limits)?.into_iter().map(|root| (root.position, UBig::ONE)).collect()))
    }

    pub fn nodes(&self) -> UBig {
        self.0.values().sum()
    }

    /// Becomes the next level, and adds the edges that lead there to any `skeleton`.
    pub fn advance(
        &mut self,
        fight: &Encounter,
        mut skeleton: Option<&mut Skeleton>,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let parents = std::mem::take(&mut self.0);
        fight.expand(parents.keys(), budget, |parent, children, budget| {
            let bytes = cost::bytes_of(&parents[parent]);
            budget.spend(children.len() as u64 * (cost::INSERT + bytes))?;
            skeleton.iter_mut().for_each(|skeleton| skeleton.begin_children());
            for child in children {
                let entry = self.0.entry(child.position);
                skeleton.iter_mut().for_each(|skeleton| skeleton.add_child(entry.index()));
                *entry.or_default() += &parents[parent];
            }
            let edges = skeleton.as_ref().map_or(0, |skeleton| skeleton.edge_count() as u64);
            if edges >= u32::MAX.into() {
                return Err(budget.refuse(Limit::States(u32::MAX.into())));
            }
            let positions = (parents.len() + self.0.len()) as u64;
            budget.fit(positions * (fight.position_bytes() + bytes) + edges * cost::WORD_BYTES)
        })
    }
}

/// The graph down to `max_level`, unless its tree has more than `max_nodes`.
pub(crate) fn skeleton(
    fight: &Encounter,
    max_level: u32,
    max_nodes: Option<u64>,
    limits: &Limits,
) -> Result<Skeleton, Error> {
    let (mut level, budget) =
        (Level::first(fight, limits)?, &mut Budget::new(Job::StateGraph, limits));
    let mut skeleton = Skeleton::new(level.0.len() as u32, 0, 0);
    let (mut widths, mut nodes) = (vec![level.nodes()], level.nodes());
    for _ in 0..check_level(max_level)? {
        level.advance(fight, Some(&mut skeleton), budget)?;
        if level.0.is_empty() {
            break;
        }
        skeleton.end_level(level.0.len());
        widths.push(level.nodes());
        nodes += &widths[widths.len() - 1];
        if let Some(most) = max_nodes.filter(|&most| nodes > most.into()) {
            return Err(Error::refused(Job::Tree, Limit::Nodes(most)));
        }
    }
    skeleton.finish(widths);
    Ok(skeleton)
}
