//! Streams the nodes of one level, straight from the rules.

use battle_core::internal::{Budget, check_level};
use battle_core::{Battle, Branch, Error, Limits, Pair, Side, State};

use crate::SharedChance;
use crate::chance::Products;
use crate::outlook::Outlook;

/// Which leaves of the tree make up a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaves {
    /// Those on the last level.
    LastLevel,
    /// Earlier knock-outs too, so that the probabilities sum to 1.
    All,
}

/// A node of a layer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerNode {
    /// Its level.
    pub level: u32,
    /// Both fighters' HP and PP.
    pub state: State,
    /// The exact chance of reaching it.
    pub probability: SharedChance,
}

/// The nodes at `level`, in tree order.
///
/// Nothing is built first, so the first node comes at once, and memory grows with the level alone.
/// The iterator ends after an error.
///
/// ```
/// use battle_core::{Battle, Limits};
/// use battle_search::{Leaves, layer};
///
/// let battle = Battle::builtin();
/// let first = layer(&battle, 2, Leaves::LastLevel, &Limits::default())?.next().unwrap()?;
/// assert_eq!((first.state.hp, first.probability.to_string()), ([243, 321], "1/9".into()));
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn layer<'a>(
    battle: &'a Battle,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<impl Iterator<Item = Result<LayerNode, Error>> + use<'a>, Error> {
    Ok(Layer {
        battle,
        last_level: check_level(level)?,
        leaves,
        root: Some(LayerNode { level: 0, state: battle.start(), probability: Products::one() }),
        path: Vec::new(),
        path_bytes: 0,
        pending: Vec::new(),
        products: Products::default(),
        found: 0,
        outlooks: None,
        budget: Budget::new("this layer", limits),
    })
}

struct Layer<'a> {
    battle: &'a Battle,
    last_level: u32,
    leaves: Leaves,
    root: Option<LayerNode>,
    path: Vec<Ancestor>,
    path_bytes: u64,
    /// The branches that the ancestors have yet to take, the next one last.
    pending: Vec<Branch<'a>>,
    products: Products,
    found: u64,
    /// Made once a subtree turns out to die before the last level, so that no other such is entered.
    outlooks: Option<Pair<Outlook>>,
    budget: Budget,
}

struct Ancestor {
    node: LayerNode,
    /// How long `pending` was before this node's branches joined it.
    pending_before: usize,
    found_before: u64,
}

impl Layer<'_> {
    /// The next child of the deepest ancestor, if it has one left.
    #[inline(always)]
    fn next_child(&mut self) -> Option<LayerNode> {
        let Ancestor { node, pending_before, .. } = self.path.last()?;
        let branch = self.pending.get(*pending_before..)?.last()?;
        let probability = self.products.times(&node.probability, branch);
        let child =
            LayerNode { level: node.level + 1, state: branch.apply(node.state), probability };
        self.pending.pop();
        Some(child)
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
                return Ok(Some(node));
            } else if !is_over && self.can_reach_last_level(&node) {
                self.enter(node)?;
            }
        }
    }

    fn leave(&mut self) -> Result<(), Error> {
        let Some(Ancestor { node, found_before, .. }) = self.path.pop() else { return Ok(()) };
        self.path_bytes -= node.probability.bytes();
        if self.found == found_before && self.outlooks.is_none() {
            // The last action may be a knock-out; only those before it must not be.
            let end = self.last_level - 1;
            let [a, b] =
                Side::BOTH.map(|side| Outlook::new(self.battle, side, end, &mut self.budget));
            self.outlooks = Some([a?, b?]);
        }
        Ok(())
    }

    fn can_reach_last_level(&self, LayerNode { level, state, .. }: &LayerNode) -> bool {
        self.outlooks.as_ref().is_none_or(|outlooks| {
            let can_spare = |side: Side| {
                outlooks[side].span(*level, state.pp[side]).least < state.hp[side.foe()]
            };
            Side::BOTH.into_iter().all(can_spare)
        })
    }

    fn enter(&mut self, node: LayerNode) -> Result<(), Error> {
        let pending_before = self.pending.len();
        let pp = node.state.pp[self.battle.actor(node.level)];
        self.battle.branches(node.level, pp).for_each(|branch| self.pending.push(branch));
        self.pending[pending_before..].reverse();
        self.path_bytes += node.probability.bytes();
        self.path.push(Ancestor { node, pending_before, found_before: self.found });
        self.budget.fit(self.path_bytes + 2 * size_of_val(&self.pending[..]) as u64)
    }
}

impl Iterator for Layer<'_> {
    type Item = Result<LayerNode, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // Most nodes are siblings of the one before.
        if self.path.len() == self.last_level as usize
            && let Some(node) = self.next_child()
        {
            self.found += 1;
            return Some(Ok(node));
        }
        self.seek().inspect_err(|_| self.path.clear()).transpose()
    }
}
