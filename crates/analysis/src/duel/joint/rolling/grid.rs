//! The product of two strands, with a row for each node of one, and what solving it will take.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Side};
use battle_solve::cost;

use super::band::{Band, bands};
use super::patience::most_turns;
use super::stencil::{Block, blocks};
use super::strand::{Rank, Strand};

/// Enough nodes to spread the cost of starting a pass, and few enough to stay in the cache.
const WIDE_BLOCK: usize = 512;

/// About how many rounds a loop takes to settle.
const LIKELY_ROUNDS: u64 = 10;

/// The work of one pass over some squares.
#[derive(Clone, Copy, Default)]
struct Pass {
    calls: u64,
    products: u64,
    choices: u64,
}

impl Pass {
    fn add(&mut self, rank: Rank, calls: usize, cells: usize, terms: usize) {
        self.calls += (calls * (1 + terms.div_ceil(4))) as u64;
        self.products += (cells * terms.max(1)) as u64;
        self.choices += if rank.is_first { 0 } else { cells as u64 };
    }

    fn work(&self, lanes: usize) -> u64 {
        let choosing = match lanes {
            1 => cost::fused(self.choices),
            _ => cost::ARITHMETIC * self.choices,
        };
        cost::COMPARISON * self.calls + cost::fused(self.products * lanes as u64) + choosing
    }
}

pub(super) struct Grid {
    pub strands: Pair<Strand>,
    /// The side with a row for each node. Only its loops iterate, so it has the fewer.
    pub row_side: Side,
    /// The columns in large blocks, and in a block for each HP, as rows that loop need them.
    pub wide_blocks: Vec<Block>,
    pub narrow_blocks: Vec<Block>,
    /// For each group of rows, the rows that no later group leads to.
    pub spent_after: Vec<Vec<usize>>,
    /// A bound on the mean turns that each fighter has left, however the two play.
    pub most_turns: f64,
    /// For each row, what is worked out, if that is not all. Then only values can be found.
    pub bands: Option<Vec<Band>>,
    /// How far a value outside the bands may be from a sure win.
    pub band_error: f64,
    /// The columns' part in one row: by wide blocks, by narrow ones, and in one round of a loop.
    column_passes: [Pass; 3],
}

impl Grid {
    /// `None` if both fighters can stall for ever, so that the fight need not end.
    pub fn new(strands: Pair<Strand>, budget: &mut Budget) -> Result<Option<Self>, Error> {
        let turns = [most_turns(&strands[0], budget)?, most_turns(&strands[1], budget)?];
        let Some(most_turns) = turns.into_iter().flatten().reduce(f64::min) else {
            return Ok(None);
        };
        let looping_share = |strand: &Strand| {
            let loops = strand.groups.iter().filter(|group| strand.is_loop(group));
            loops.map(Vec::len).sum::<usize>() as f64 / strand.len() as f64
        };
        // Among near equals, the longer strand makes the longer runs.
        let [a, b] = strands.each_ref().map(|s| (10.0 * looping_share(s)).round() as u8);
        let row_side =
            if (a, strands[0].len()) < (b, strands[1].len()) { Side::A } else { Side::B };
        let (rows, columns) = (&strands[row_side], &strands[row_side.foe()]);
        budget.spend(2 * cost::COMPARISON * (rows.step_count() + columns.step_count()) as u64)?;

        let mut last_use = rows.group_of.clone();
        for node in 0..rows.len() {
            for step in rows.all_steps(node) {
                last_use[step.target] = last_use[step.target].max(rows.group_of[node]);
            }
        }
        let mut spent_after = vec![Vec::new(); rows.groups.len()];
        last_use.into_iter().enumerate().for_each(|(node, group)| spent_after[group].push(node));

        let (wide_blocks, narrow_blocks) = (blocks(columns, WIDE_BLOCK), blocks(columns, 1));
        let pass = |blocks: &[Block], is_round: bool| {
            let mut pass = Pass::default();
            for (block, run) in blocks.iter().flat_map(|b| b.runs.iter().map(move |run| (b, run))) {
                let taps = run.taps.iter().filter(|t| !is_round || t.target >= block.nodes.start);
                pass.add(run.rank, 1, run.nodes.len(), taps.count() + usize::from(is_round));
            }
            pass
        };
        let column_passes =
            [pass(&wide_blocks, false), pass(&narrow_blocks, false), pass(&narrow_blocks, true)];
        Ok(Some(Self {
            strands,
            row_side,
            wide_blocks,
            narrow_blocks,
            spent_after,
            most_turns,
            bands: None,
            band_error: 0.0,
            column_passes,
        }))
    }

    /// Leaves out the squares that are within `error` of a sure win.
    pub fn narrow(&mut self, error: f64, budget: &mut Budget) -> Result<(), Error> {
        let work = self.likely_work(1).min(budget.left()) / 16;
        let parts = (self.rows(), self.columns(), &self.wide_blocks[..]);
        self.bands = bands(parts, error / 4.0, work, budget)?;
        self.band_error = if self.bands.is_some() { error } else { 0.0 };
        Ok(())
    }

    /// The columns of some wide blocks.
    pub fn columns_of(&self, blocks: Range<usize>) -> Range<usize> {
        let start =
            |at| self.wide_blocks.get(at).map_or(self.columns().len(), |b: &Block| b.nodes.start);
        start(blocks.start)..start(blocks.end)
    }

    pub fn rows(&self) -> &Strand {
        &self.strands[self.row_side]
    }

    pub fn columns(&self) -> &Strand {
        &self.strands[self.row_side.foe()]
    }

    /// The work of a group's first pass, and of each round over all its columns if it loops.
    pub fn group_work(&self, group: &[usize], lanes: usize) -> (u64, u64) {
        let (rows, width) = (self.rows(), self.columns().len());
        let is_loop = rows.is_loop(group);
        let blocks = if is_loop { &self.narrow_blocks } else { &self.wide_blocks }.len();
        let (mut first, mut round) = (Pass::default(), Pass::default());
        for pick in group.iter().flat_map(|&node| rows.picks(node)) {
            let steps = rows.steps(pick);
            let inside =
                steps.iter().filter(|s| rows.group_of[s.target] == rows.group_of[group[0]]);
            first.add(pick.rank, blocks, width, steps.len());
            round.add(pick.rank, blocks, width, inside.count() + 1);
        }
        let count = group.len() as u64;
        let columns = |pass: usize| count * self.column_passes[pass].work(lanes);
        // Rows are written to main memory and read back, and a round measures how far they moved.
        let touch = count * cost::ARITHMETIC * (width * lanes) as u64;
        let round = if is_loop { round.work(lanes) + columns(2) + touch } else { 0 };
        let all = first.work(lanes) + columns(usize::from(is_loop)) + touch;
        let band = self.bands.as_ref().map(|bands| bands[group[0]].acted.clone());
        let worked_out = band.map_or(width, |blocks| self.columns_of(blocks).len());
        ((all as f64 * worked_out as f64 / width as f64) as u64 + cost::SETUP, round)
    }

    /// About the work of solving the grid with this many figures a square.
    pub fn likely_work(&self, lanes: usize) -> u64 {
        let works = self.rows().groups.iter().map(|group| self.group_work(group, lanes));
        works.fold(0, |sum, (first, round)| sum.saturating_add(first + LIKELY_ROUNDS * round))
    }

    /// The grid's own memory.
    pub fn bytes(&self) -> u64 {
        // At worst each of the two sets of blocks has a tap for each step.
        self.rows().bytes() + 4 * self.columns().bytes()
    }

    /// The memory for solving it. With lengths, every optimal pick is kept too.
    pub fn peak_bytes(&self, lanes: usize) -> u64 {
        let (rows, width) = (self.rows(), self.columns().len() as u64);
        let (mut held, mut most_held, mut largest) = (0, 0, 0);
        for (group, spent) in rows.groups.iter().zip(&self.spent_after) {
            most_held = most_held.max(held + group.len());
            (held, largest) = (held + group.len() - spent.len(), largest.max(group.len()));
        }
        let widest = self.narrow_blocks.iter().map(|block| block.nodes.len()).max().unwrap_or(0);
        let most_picks = |s: &Strand| (0..s.len()).map(|n| s.picks(n).len()).max().unwrap_or(0);
        let exits = largest * widest * self.strands.iter().map(most_picks).sum::<usize>();
        let cells = (most_held + largest + 3) as u64 * width + exits as u64;
        let optimal = self.strands.iter().filter(|strand| strand.is_optimal).count() as u64;
        let picks = if lanes > 1 { optimal * rows.len() as u64 * width } else { 0 };
        self.bytes() + cost::WORD_BYTES * lanes as u64 * cells + picks
    }
}
