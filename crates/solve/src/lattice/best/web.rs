//! A tile's positions one by one, for whatever array arithmetic cannot settle.

use std::ops::Range;

use super::sweep::Planes;
use super::tile::Tile;
use crate::components::Components;
use crate::cost;

pub(super) struct Node {
    pub options: [usize; 2],
    /// 1 if its chooser wants the most and -1 if the least, where that is not the game's to say.
    pub sign: f64,
    first_pair: usize,
    /// Where its shares are in a list of mixes: the first player's, and then the second's.
    first_share: usize,
}

impl Node {
    pub fn pairs(&self) -> Range<usize> {
        self.first_pair..self.first_pair + self.options[0] * self.options[1]
    }

    /// The pair in which `player` picks `own` and the other `reply`.
    #[inline]
    pub fn pair(&self, player: usize, own: usize, reply: usize) -> usize {
        let [row, column] = if player == 0 { [own, reply] } else { [reply, own] };
        self.first_pair + row * self.options[1] + column
    }

    pub fn shares(&self, player: usize) -> Range<usize> {
        let first = self.first_share + player * self.options[0];
        first..first + self.options[player]
    }
}

/// What follows from a pair of options at one node.
#[derive(Clone, Default)]
pub(super) struct Pair {
    pub is_open: bool,
    /// Whether it may lead out of the tile, and what that brings.
    pub leaks: bool,
    pub base: f64,
    edges: Range<usize>,
}

#[derive(Default)]
pub(super) struct Web {
    /// One for each cell of the tile.
    pub nodes: Vec<Node>,
    pub pairs: Vec<Pair>,
    edges: Vec<(u32, f64)>,
    /// The pair that each slot of the tile is.
    pub pair_of_slot: Vec<u32>,
    pub share_count: usize,
}

impl Web {
    /// About the memory and the work that a tile's web takes.
    pub fn price(tile: &Tile<'_>) -> (u64, u64) {
        let edges: u64 = tile.inner.iter().map(|run| u64::from(run.length)).sum();
        let rest = 2 * (tile.cells * size_of::<Node>() + tile.slots * size_of::<Pair>()) as u64;
        (rest + 4 * edges * cost::WORD_BYTES, rest / 4 + edges * cost::COMPARISON)
    }

    pub fn new(tile: &Tile<'_>, planes: &Planes) -> Self {
        let mut web = Self { pair_of_slot: vec![0; tile.slots], ..Self::default() };
        for (member, &sign) in tile.members.iter().zip(&planes.signs) {
            for cell in 0..member.cells.len() {
                web.add_node(member.place.options.map(|count| count as usize), sign);
                for slot in member.slots.clone().skip(cell).step_by(member.cells.len()) {
                    web.pair_of_slot[slot] = web.pairs.len() as u32;
                    let (is_open, base) = (planes.is_open[slot], planes.base[slot]);
                    web.pairs.push(Pair { is_open, base, ..Pair::default() });
                }
            }
        }
        let Self { pairs, edges, pair_of_slot, .. } = &mut web;
        let pair = |slot: usize| pair_of_slot[slot] as usize;
        tile.outer.iter().flat_map(|run| run.slots()).for_each(|at| pairs[pair(at)].leaks = true);
        tile.inner.iter().flat_map(|run| run.slots()).for_each(|at| pairs[pair(at)].edges.end += 1);
        let mut count = 0;
        for Pair { edges, .. } in pairs.iter_mut() {
            (*edges, count) = (count..count, count + edges.end);
        }
        edges.resize(count, (0, 0.0));
        for run in &tile.inner {
            for (slot, at) in run.slots().zip(0..) {
                let own = &mut pairs[pair(slot)].edges;
                edges[own.end] = (run.cell + at * run.stride, run.chance);
                own.end += 1;
            }
        }
        web
    }

    fn add_node(&mut self, options: [usize; 2], sign: f64) {
        let (first_pair, first_share) = (self.pairs.len(), self.share_count);
        self.nodes.push(Node { options, sign, first_pair, first_share });
        self.share_count += options[0] + options[1];
    }

    /// The web in which `player` has no choice, but plays its part of `mixes`.
    pub fn bound_to(&self, player: usize, mixes: &[f64]) -> Self {
        let mut web = Self::default();
        for node in &self.nodes {
            let mut options = node.options;
            options[player] = 1;
            web.add_node(options, node.sign);
            for reply in 0..options[1 - player] {
                let (mut sum, first) = (Pair::default(), web.edges.len());
                for (own, &share) in mixes[node.shares(player)].iter().enumerate() {
                    let at = node.pair(player, own, reply);
                    let pair = &self.pairs[at];
                    if share > 0.0 && pair.is_open {
                        (sum.is_open, sum.leaks) = (true, sum.leaks || pair.leaks);
                        sum.base += share * pair.base;
                        web.edges.extend(self.edges(at).iter().map(|&(to, p)| (to, share * p)));
                    }
                }
                web.pairs.push(Pair { edges: first..web.edges.len(), ..sum });
            }
        }
        web
    }

    #[inline]
    pub fn edges(&self, pair: usize) -> &[(u32, f64)] {
        &self.edges[self.pairs[pair].edges.clone()]
    }

    /// What a pair is worth, where `sign` turns what comes from outside into the terms of `values`.
    #[inline]
    pub fn worth(&self, pair: usize, sign: f64, values: &[f64]) -> f64 {
        let inside = self.edges(pair).iter().map(|&(to, chance)| chance * values[to as usize]);
        sign * self.pairs[pair].base + inside.sum::<f64>()
    }

    pub fn open_pairs(&self, node: usize) -> impl Iterator<Item = usize> {
        self.nodes[node].pairs().filter(|&pair| self.pairs[pair].is_open)
    }

    /// The options of `player` that are open at a node.
    pub fn open_options(&self, node: usize, player: usize) -> impl Iterator<Item = usize> {
        let node = &self.nodes[node];
        (0..node.options[player]).filter(move |&own| {
            (0..node.options[1 - player]).any(|to| self.pairs[node.pair(player, own, to)].is_open)
        })
    }

    pub fn targets(&self, node: usize) -> impl Iterator<Item = u32> {
        self.open_pairs(node).flat_map(|pair| self.edges(pair)).map(|&(to, _)| to)
    }

    pub fn components(&self) -> Components {
        Components::find(self.nodes.len(), 0..self.nodes.len() as u32, |node| self.targets(node))
    }

    pub fn is_loop(&self, members: &[u32]) -> bool {
        members.len() > 1 || self.targets(members[0] as usize).any(|to| to == members[0])
    }

    /// The work of updating each of these nodes once.
    pub fn work_of(&self, members: &[u32]) -> u64 {
        let each = members.iter().map(|&member| {
            let node = &self.nodes[member as usize];
            let edges: usize = node.pairs().map(|pair| self.pairs[pair].edges.len() + 1).sum();
            let matrix = if node.options.contains(&1) { 0 } else { node.pairs().len() as u64 };
            cost::EDGE + (edges as u64) * 2 * cost::ARITHMETIC + matrix * cost::SETUP
        });
        each.sum()
    }
}
