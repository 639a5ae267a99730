//! A strand's picks as runs of neighbouring nodes that all do the same, so that they vectorise.

use std::ops::Range;

use super::strand::{Pick, Rank, Strand};

/// One step, taken from each node of a run.
#[derive(Clone, Copy)]
pub(super) struct Tap {
    /// Where the run's first node goes.
    pub target: usize,
    pub chance: f64,
    /// Whether each node goes one further than the last, or all go to the same place.
    pub slides: bool,
}

/// One pick, made at each of some neighbouring nodes.
pub(super) struct Run {
    pub nodes: Range<usize>,
    pub rank: Rank,
    pub knockout: f64,
    pub taps: Vec<Tap>,
}

/// Some nodes that lead only to each other and to earlier blocks.
pub(super) struct Block {
    pub nodes: Range<usize>,
    /// In file order of their attacks. A tap is inside the block for all of its run, or for none.
    pub runs: Vec<Run>,
}

/// Cuts a strand wherever the foe's HP changes, once a block has `least` nodes.
pub(super) fn blocks(strand: &Strand, least: usize) -> Vec<Block> {
    let (mut blocks, mut start) = (Vec::new(), 0);
    for end in 1..=strand.len() {
        let is_last = end == strand.len();
        if is_last || (end - start >= least && strand.foe_hp[end] != strand.foe_hp[end - 1]) {
            blocks.push(Block::new(strand, start..end));
            start = end;
        }
    }
    blocks
}

impl Block {
    fn new(strand: &Strand, nodes: Range<usize>) -> Self {
        let mut picks: Vec<_> = (nodes.clone())
            .flat_map(|node| strand.picks(node).iter().map(move |pick| (node, pick)))
            .collect();
        picks.sort_by_key(|(_, pick)| pick.rank.id);
        let mut runs = Vec::<Run>::new();
        for (node, pick) in picks {
            if !runs.last_mut().is_some_and(|run| run.extend(strand, node, pick, nodes.start)) {
                let taps = (strand.steps(pick).iter()).map(|step| Tap {
                    target: step.target,
                    chance: step.chance,
                    slides: false,
                });
                let Pick { rank, knockout, .. } = *pick;
                runs.push(Run { nodes: node..node + 1, rank, knockout, taps: taps.collect() });
            }
        }
        Self { nodes, runs }
    }
}

impl Run {
    /// Takes in the next node, if its pick carries the pattern on.
    fn extend(&mut self, strand: &Strand, node: usize, pick: &Pick, block_start: usize) -> bool {
        let (steps, offset) = (strand.steps(pick), self.nodes.len());
        let fits = (self.nodes.end, self.rank, self.knockout) == (node, pick.rank, pick.knockout)
            && steps.len() == self.taps.len()
            && self.taps.iter().zip(steps).all(|(tap, step)| {
                let slid = step.target == tap.target + offset && (tap.slides || offset == 1);
                (slid || (step.target == tap.target && !tap.slides))
                    && tap.chance == step.chance
                    && (tap.target < block_start) == (step.target < block_start)
            });
        if fits {
            self.nodes.end += 1;
            for (tap, step) in self.taps.iter_mut().zip(steps) {
                tap.slides = step.target != tap.target;
            }
        }
        fits
    }
}
