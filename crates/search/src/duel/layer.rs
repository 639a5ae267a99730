//! Streams the nodes of one level, straight from the rules.

use std::rc::Rc;

use battle_core::budget::Budget;

use battle_core::{Battle, Branch, Error, Job, Limits, Node, Pair, Side, State};
use rustc_hash::FxHashMap;

use super::outlook::Outlook;
use crate::chance::{Products, SharedChance};
use crate::{LayerNode, Leaves};

/// The table of branches is emptied at this size, so that memory does not grow with the nodes.
const MAX_MENU_BYTES: usize = 2 << 20;

/// A node on the way down.
struct Reached {
    level: u32,
    state: State,
    probability: SharedChance,
}

pub(crate) struct Stream<'a> {
    battle: &'a Battle,
    last_level: u32,
    leaves: Leaves,
    root: Option<Reached>,
    path: Vec<Ancestor<'a>>,
    path_bytes: u64,
    /// The branches from each level and PP met lately.
    menus: FxHashMap<(u32, u64), Rc<[Branch<'a>]>>,
    menu_bytes: usize,
    products: Products,
    found: u64,
    /// Made once a subtree turns out to die before the last level, so that no other such is
    /// entered.
    outlooks: Option<Pair<Outlook>>,
    budget: Budget,
}

struct Ancestor<'a> {
    node: Reached,
    branches: Rc<[Branch<'a>]>,
    taken: usize,
    found_before: u64,
}

impl Ancestor<'_> {
    fn bytes(&self) -> u64 {
        self.node.probability.bytes() + (size_of::<Self>() + size_of_val(&*self.branches)) as u64
    }
}

impl From<Reached> for LayerNode {
    #[inline(always)]
    fn from(Reached { level, state, probability }: Reached) -> Self {
        Self { level, node: Node::Duel(level, state), probability }
    }
}

impl<'a> Stream<'a> {
    pub fn new(battle: &'a Battle, last_level: u32, leaves: Leaves, limits: &Limits) -> Self {
        Self {
            battle,
            last_level,
            leaves,
            root: Some(Reached { level: 0, state: battle.start(), probability: Products::one() }),
            path: Vec::new(),
            path_bytes: 0,
            menus: FxHashMap::default(),
            menu_bytes: 0,
            products: Products::default(),
            found: 0,
            outlooks: None,
            budget: Budget::new(Job::Layer, limits),
        }
    }

    /// The next child of the deepest ancestor, if it has one left.
    #[inline(always)]
    fn next_child(&mut self) -> Option<Reached> {
        let Ancestor { node, branches, taken, .. } = self.path.last_mut()?;
        let branch = branches.get(*taken)?;
        *taken += 1;
        let probability = self.products.times(&node.probability, branch);
        Some(Reached { level: node.level + 1, state: branch.apply(node.state), probability })
    }

    /// The next node of the layer, if it is a sibling of the one before, as most are.
    #[inline(always)]
    pub fn next_sibling(&mut self) -> Option<LayerNode> {
        if self.path.len() != self.last_level as usize {
            return None;
        }
        let node = self.next_child()?;
        self.found += 1;
        Some(node.into())
    }

    /// Moves on in preorder to the next node of the layer.
    #[inline(never)]
    fn seek(&mut self) -> Result<Option<LayerNode>, Error> {
        loop {
            let Some(node) = self.root.take().or_else(|| self.next_child()) else {
                if self.path.is_empty() {
                    return Ok(None);
                }
                self.leave()?;
                continue;
            };
            let is_over = node.state.winner().is_some();
            if node.level == self.last_level || (is_over && self.leaves == Leaves::All) {
                self.found += 1;
                return Ok(Some(node.into()));
            } else if !is_over && self.can_reach_last_level(&node) {
                self.enter(node)?;
            }
        }
    }

    fn leave(&mut self) -> Result<(), Error> {
        let Some(ancestor) = self.path.pop() else { return Ok(()) };
        self.path_bytes -= ancestor.bytes();
        if self.found == ancestor.found_before && self.outlooks.is_none() {
            // The last action may be a knock-out; only those before it must not be.
            let end = self.last_level - 1;
            let [a, b] =
                Side::BOTH.map(|side| Outlook::new(self.battle, side, end, &mut self.budget));
            self.outlooks = Some([a?, b?]);
        }
        Ok(())
    }

    fn can_reach_last_level(&self, Reached { level, state, .. }: &Reached) -> bool {
        self.outlooks.as_ref().is_none_or(|outlooks| {
            let can_spare = |side: Side| {
                outlooks[side].span(*level, state.pp[side]).least < state.hp[side.foe()]
            };
            Side::BOTH.into_iter().all(can_spare)
        })
    }

    fn enter(&mut self, node: Reached) -> Result<(), Error> {
        if self.menu_bytes > MAX_MENU_BYTES {
            (self.menus, self.menu_bytes) = Default::default();
        }
        let pp = node.state.pp[self.battle.actor(node.level)];
        let branches = self.menus.entry((node.level, pp)).or_insert_with(|| {
            let branches: Rc<[_]> = self.battle.branches(node.level, pp).collect();
            self.menu_bytes += 64 + size_of_val(&*branches);
            branches
        });
        let ancestor =
            Ancestor { node, branches: branches.clone(), taken: 0, found_before: self.found };
        self.path_bytes += ancestor.bytes();
        self.path.push(ancestor);
        self.budget.fit(self.path_bytes)
    }
}

impl Iterator for Stream<'_> {
    type Item = Result<LayerNode, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.seek().inspect_err(|_| self.path.clear()).transpose()
    }
}
