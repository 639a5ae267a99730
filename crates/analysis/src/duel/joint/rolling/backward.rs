//! Values a grid a row at a time, keeping only the rows that others still lead to.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Side};

use super::band::Band;
use super::grid::Grid;
use super::kernel::{Cell, Chooser, Term, replace, weigh};
use super::stencil::{Block, Run, Tap};
use super::strand::{Pick, Rank, Step};

/// Below this, a round's changes are rounding.
const NOISE: f64 = 1e-15;

/// Lengths that a round moves by less than this are fine enough to tell a tie.
const LENGTH_GAP: f64 = 1e-12;

/// Lengths can flicker between tied picks, so they get only so many rounds that gain nothing.
const MOST_IDLE_ROUNDS: u32 = 60;

/// What one of the first mover's picks leads to.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// A's chance to win minus its chance to lose.
    pub value: f64,
    pub levels: Option<f64>,
}

pub(super) struct Valuation {
    pub openings: Vec<Opening>,
    /// How far a value may be from the grid's true one.
    pub error: f64,
    /// Each optimal side's pick at every square, row by row, if lengths were worked out.
    pub picks: Pair<Vec<u8>>,
}

/// Solves the grid: for values alone if `N` is 1, and with lengths and picks if it is 2. A loop is
/// left once a round moves no value by `gap`.
pub(super) fn solve<const N: usize>(
    grid: &Grid,
    first: Side,
    (tie, gap): (f64, f64),
    budget: &mut Budget,
) -> Result<Valuation, Error> {
    budget.fit(grid.peak_bytes(N))?;
    let (rows, width) = (grid.rows(), grid.columns().len());
    let player = |side: Side| {
        let (is_optimal, sign) = (grid.strands[side].is_optimal, [1.0, -1.0][side]);
        let stride = if is_optimal && N > 1 { width } else { 0 };
        let ids = vec![0; width.max(stride * rows.len())];
        Player { chooser: Chooser::new(sign, is_optimal, tie, width), ids, stride }
    };
    let mut solver = Solver::<N> {
        grid,
        row_player: player(grid.row_side),
        column_player: player(grid.row_side.foe()),
        columns_act: vec![Vec::new(); rows.len()],
        rows_act: Vec::new(),
        exits: Vec::new(),
        fresh: vec![[0.0; N]; width],
    };
    let (mut spare, mut residual, mut openings) = (Vec::new(), 0.0_f64, Vec::new());
    for (group, spent) in rows.groups.iter().zip(&grid.spent_after) {
        let (first_pass, round) = grid.group_work(group, N);
        budget.spend(first_pass)?;
        for &node in group {
            solver.columns_act[node] = spare.pop().unwrap_or_else(|| vec![[0.0; N]; width]);
        }
        solver
            .rows_act
            .resize_with(solver.rows_act.len().max(group.len()), || vec![[0.0; N]; width]);
        if rows.is_loop(group) {
            for block in &grid.narrow_blocks {
                let round = (round as f64 * block.nodes.len() as f64 / width as f64) as u64 + 1;
                residual = residual.max(solver.settle(group, block, gap, || budget.spend(round))?);
            }
        } else if let Some(bands) = &grid.bands {
            solver.fill_band(group[0], &bands[group[0]]);
        } else {
            for block in &grid.wide_blocks {
                solver.move_rows(group[0], block);
                solver.move_columns(group[0], block);
            }
        }
        if let Some(member) = group.iter().position(|&node| node == rows.root) {
            openings = solver.openings(first, member);
        }
        spare.extend(spent.iter().map(|&node| std::mem::take(&mut solver.columns_act[node])));
    }
    let mut picks = [solver.row_player.ids, solver.column_player.ids];
    picks.rotate_left(grid.row_side as usize);
    // Each round of the fight can add what the last round of a loop still moved.
    let error = residual * (grid.most_turns + 1.0) + grid.band_error;
    Ok(Valuation { openings, error, picks })
}

struct Player<const N: usize> {
    chooser: Chooser<N>,
    ids: Vec<u8>,
    /// How far apart the rows of `ids` are; 0 if they are not kept.
    stride: usize,
}

impl<const N: usize> Player<N> {
    #[inline]
    fn offer<'a>(
        &mut self,
        (row, column): (usize, usize),
        best: &mut [Cell<N>],
        rank: Rank,
        (base, terms): (Cell<N>, impl Iterator<Item = Term<'a, N>>),
    ) {
        let ids = &mut self.ids[row * self.stride + column..];
        self.chooser.offer((best, ids), rank, base, terms);
    }
}

struct Solver<'a, const N: usize> {
    grid: &'a Grid,
    row_player: Player<N>,
    column_player: Player<N>,
    /// By row, the squares on which the columns' side acts.
    columns_act: Vec<Vec<Cell<N>>>,
    /// The squares on which the rows' side acts, for each member of the present group only.
    rows_act: Vec<Vec<Cell<N>>>,
    /// What each pick of a loop is worth through the steps that leave it.
    exits: Vec<Cell<N>>,
    fresh: Vec<Cell<N>>,
}

/// The terms of a row's steps.
#[inline]
fn down<'a, const N: usize>(
    table: &'a [Vec<Cell<N>>],
    steps: impl Iterator<Item = &'a Step>,
    columns: &Range<usize>,
) -> impl Iterator<Item = Term<'a, N>> {
    steps.map(|step| (step.chance, &table[step.target][columns.start..]))
}

/// The terms of a run's taps. Those that do not slide are the same for all, so they join the base.
#[inline]
fn along<'a, const N: usize>(
    row: &'a [Cell<N>],
    mut base: Cell<N>,
    taps: impl Iterator<Item = &'a Tap> + Clone,
) -> (Cell<N>, impl Iterator<Item = Term<'a, N>>) {
    for tap in taps.clone().filter(|tap| !tap.slides) {
        base.iter_mut().zip(row[tap.target]).for_each(|(sum, cell)| *sum += tap.chance * cell);
    }
    (base, taps.filter(|tap| tap.slides).map(|tap| (tap.chance, &row[tap.target..])))
}

impl<const N: usize> Solver<'_, N> {
    /// Works out the open part of a row that never leads back to itself.
    fn fill_band(&mut self, node: usize, Band { open, acted, read }: &Band) {
        let (grid, rows_win) = (self.grid, self.row_player.chooser.base(1.0)[0]);
        for (block, at) in grid.wide_blocks[acted.clone()].iter().zip(acted.clone()) {
            self.move_rows(node, block);
            if open.contains(&at) {
                self.move_columns(node, block);
            }
        }
        self.columns_act[node][grid.columns_of(read.start..open.start)].fill([-rows_win; N]);
        self.columns_act[node][grid.columns_of(open.end..read.end)].fill([rows_win; N]);
    }

    /// Works out one block of such a row, with the rows' side to act.
    fn move_rows(&mut self, node: usize, Block { nodes, .. }: &Block) {
        let (rows, acted) = (self.grid.rows(), &mut self.rows_act[0]);
        for pick in rows.picks(node) {
            let terms = down(&self.columns_act, rows.steps(pick).iter(), nodes);
            let worth = (self.row_player.chooser.base(pick.knockout), terms);
            self.row_player.offer((node, nodes.start), &mut acted[nodes.clone()], pick.rank, worth);
        }
    }

    /// The same with the columns' side to act, once that is done.
    fn move_columns(&mut self, node: usize, block: &Block) {
        let (player, best) = (&mut self.column_player, &mut self.columns_act[node]);
        for Run { nodes, rank, knockout, taps } in &block.runs {
            let worth = along(&self.rows_act[0], player.chooser.base(*knockout), taps.iter());
            player.offer((node, nodes.start), &mut best[nodes.clone()], *rank, worth);
        }
    }

    /// Iterates on one block of a looping group, and returns how far the last round moved a value.
    fn settle(
        &mut self,
        group: &[usize],
        block: &Block,
        gap: f64,
        mut charge_round: impl FnMut() -> Result<(), Error>,
    ) -> Result<f64, Error> {
        self.price_exits(group, block);
        for &node in group {
            // Any start would do. The squares with a little less HP are a near one.
            let (done, rest) = self.columns_act[node].split_at_mut(block.nodes.start);
            let near = &done[done.len().saturating_sub(block.nodes.len())..];
            let guesses = near.iter().rev().copied().chain(std::iter::repeat([0.0; N]));
            let cells = rest[..block.nodes.len()].iter_mut().rev();
            cells.zip(guesses).for_each(|(cell, guess)| *cell = guess);
        }
        let (mut idle_rounds, mut least_moved) = (0, f64::INFINITY);
        loop {
            charge_round()?;
            let moved = self.round(group, block);
            if moved[0] <= gap.max(NOISE) {
                idle_rounds += u32::from(moved[N - 1] >= 0.9999 * least_moved);
                least_moved = least_moved.min(moved[N - 1]);
                if N == 1 || moved[N - 1] <= LENGTH_GAP || idle_rounds > MOST_IDLE_ROUNDS {
                    return Ok(moved[0]);
                }
            }
        }
    }

    fn price_exits(&mut self, group: &[usize], Block { nodes, runs }: &Block) {
        let (rows, exits) = (self.grid.rows(), &mut self.exits);
        let leaves = |step: &&Step| rows.group_of[step.target] != rows.group_of[group[0]];
        fn grow<const N: usize>(cells: &mut Vec<Cell<N>>, count: usize) -> &mut [Cell<N>] {
            let start = cells.len();
            cells.resize(start + count, [0.0; N]);
            &mut cells[start..]
        }
        exits.clear();
        for (&node, acted) in group.iter().zip(&self.rows_act) {
            for pick in rows.picks(node) {
                let terms = down(&self.columns_act, rows.steps(pick).iter().filter(leaves), nodes);
                weigh(grow(exits, nodes.len()), self.row_player.chooser.base(pick.knockout), terms);
            }
            for run in runs {
                let taps = run.taps.iter().filter(|tap| tap.target < nodes.start);
                let (base, terms) =
                    along(acted, self.column_player.chooser.base(run.knockout), taps);
                weigh(grow(exits, run.nodes.len()), base, terms);
            }
        }
    }

    /// Plays a turn of each side on every square of a loop, and returns the largest changes.
    fn round(&mut self, group: &[usize], Block { nodes, runs }: &Block) -> Cell<N> {
        let (rows, mut exits, mut moved) = (self.grid.rows(), &self.exits[..], [0.0; N]);
        let stays = |step: &&Step| rows.group_of[step.target] == rows.group_of[group[0]];
        let mut next_exit = |count: usize| (1.0, exits.split_off(..count).unwrap_or_default());
        for (&node, acted) in group.iter().zip(&mut self.rows_act) {
            let best = &mut acted[nodes.clone()];
            for pick in rows.picks(node) {
                let terms = down(&self.columns_act, rows.steps(pick).iter().filter(stays), nodes);
                let terms = std::iter::once(next_exit(nodes.len())).chain(terms);
                self.row_player.offer((node, nodes.start), best, pick.rank, ([0.0; N], terms));
            }
            for run in runs {
                let taps = run.taps.iter().filter(|tap| tap.target >= nodes.start);
                let (base, terms) = along(acted, [0.0; N], taps);
                let terms = std::iter::once(next_exit(run.nodes.len())).chain(terms);
                let best = &mut self.fresh[run.nodes.clone()];
                self.column_player.offer((node, run.nodes.start), best, run.rank, (base, terms));
            }
            let old = &mut self.columns_act[node][nodes.clone()];
            moved = replace(old, &self.fresh[nodes.clone()], moved);
        }
        moved
    }

    /// The worth of each pick at the root, whose row is this member of the present group.
    fn openings(&self, first: Side, member: usize) -> Vec<Opening> {
        let (strand, is_row) = (&self.grid.strands[first], first == self.grid.row_side);
        let player = if is_row { &self.row_player } else { &self.column_player };
        let opening = |pick: &Pick| {
            let terms = strand.steps(pick).iter().map(|step| match is_row {
                true => (step.chance, &self.columns_act[step.target][self.grid.columns().root..]),
                false => (step.chance, &self.rows_act[member][step.target..]),
            });
            let mut worth = [[0.0; N]];
            weigh(&mut worth, player.chooser.base(pick.knockout), terms);
            Opening { value: worth[0][0], levels: worth[0].get(1).copied() }
        };
        strand.picks(strand.root).iter().map(opening).collect()
    }
}
