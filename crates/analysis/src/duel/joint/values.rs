//! The value of every square: A's chance to win minus its chance to lose, under best play.
//!
//! HP never rises, and a loop needs both fighters to be able to come back to where they were. So
//! almost every square is worked out once, from those after it, and only true loops iterate.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Side};
use battle_solve::cost;

use super::board::{Board, Square};
use super::loops::{Chooser, Loop};
use super::track::{Edge, Group, KNOCKOUT};
use crate::options::Play;

/// The values of one level, with a row for each of A's nodes.
#[derive(Default)]
struct Table {
    /// How far apart neighbouring nodes of each side are.
    strides: Pair<usize>,
    values: Vec<f64>,
}

impl Table {
    #[inline]
    fn index(&self, nodes: Pair<usize>) -> usize {
        nodes[0] * self.strides[0] + nodes[1] * self.strides[1]
    }
}

pub(crate) struct Values {
    /// One for each level from the board's start.
    tables: Vec<Table>,
    /// How far a value may be from the board's true one.
    pub error: f64,
}

/// A knock-out by `side`, as a value.
fn sign(side: Side) -> f64 {
    if side == Side::A { 1.0 } else { -1.0 }
}

/// The mean of `value_at` over some edges, a knock-out being worth `win`.
#[inline]
fn expect(edges: &[Edge<'_>], win: f64, value_at: impl Fn(usize) -> f64) -> f64 {
    let worth = |edge: &Edge<'_>| {
        if edge.target == KNOCKOUT { win } else { value_at(edge.target as usize) }
    };
    edges.iter().map(|edge| edge.chance * worth(edge)).sum()
}

impl Values {
    /// Solves each loop until its bounds are within `gap` of each other.
    pub fn solve(board: &Board<'_>, gap: f64, budget: &mut Budget) -> Result<Self, Error> {
        let levels = board.start..=board.late + 1;
        let sizes = |level| Side::BOTH.map(|side| board.turn(level, side).nodes.len());
        let (mut squares, mut edges) = (0_u64, 0_u64);
        for level in levels.clone() {
            let side = board.battle.actor(level);
            let (acting, waiting) = (board.turn(level, side), sizes(level)[side.foe()] as u64);
            squares = squares.saturating_add(acting.nodes.len() as u64 * waiting);
            edges = edges.saturating_add(acting.edge_count() as u64 * waiting);
        }
        budget.fit(squares.saturating_mul(cost::WORD_BYTES).saturating_add(board.bytes()))?;
        // Rows are read in order, so an edge is only arithmetic. A square finds two tables' cells.
        let work = edges.saturating_mul(cost::ARITHMETIC);
        let work = work.saturating_add(squares.saturating_mul(2 * cost::EDGE));
        // A board that is refused outright leaves the budget for a smaller one.
        budget.afford(work)?;
        budget.spend(work)?;

        let tables =
            levels.map(sizes).map(|[a, b]| Table { strides: [b, 1], values: vec![0.0; a * b] });
        let mut values = Self { tables: tables.collect(), error: 0.0 };
        values.solve_late_levels(board, gap, budget)?;
        for level in (board.start..board.late).rev() {
            values.fill(board, level, &sizes(level).map(|size| 0..size));
        }
        Ok(values)
    }

    fn solve_late_levels(
        &mut self,
        board: &Board<'_>,
        gap: f64,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let level_of = |side| board.late + u32::from(board.battle.actor(board.late) != side);
        let (mut scratch, mut widest_gap) = (Loop::default(), 0.0_f64);
        for a in &board.tracks[Side::A].groups {
            if !a.is_loop {
                // A's moves all lead to rows that are done, so its whole row can go first.
                let row = 0..board.turn(board.late, Side::B).nodes.len();
                let patch = [a.nodes.clone(), row];
                self.fill(board, level_of(Side::A), &patch);
                self.fill(board, level_of(Side::B), &patch);
                continue;
            }
            for b in &board.tracks[Side::B].groups {
                let patch = [a.nodes.clone(), b.nodes.clone()];
                if b.is_loop {
                    let levels = Side::BOTH.map(level_of);
                    let gap = self.solve_loop(board, levels, [a, b], &mut scratch, gap, budget)?;
                    widest_gap = widest_gap.max(gap);
                } else {
                    self.fill(board, level_of(Side::B), &patch);
                    self.fill(board, level_of(Side::A), &patch);
                }
            }
        }
        self.error = widest_gap / 2.0 * board.loop_depth();
        Ok(())
    }

    /// Works out a patch of squares on one level, all of whose successors are known.
    fn fill(&mut self, board: &Board<'_>, level: u32, patch: &Pair<Range<usize>>) {
        let side = board.battle.actor(level);
        let indices = [level, board.next_level(level)].map(|level| (level - board.start) as usize);
        let Ok([table, next]) = self.tables.get_disjoint_mut(indices) else {
            unreachable!("a level never follows itself");
        };
        let (turn, win) = (board.turn(level, side), sign(side));
        for node in patch[side].clone() {
            let moves = turn.moves(node);
            for other in patch[side.foe()].clone() {
                let base = other * next.strides[side.foe()];
                let value_at = |target| next.values[base + target * next.strides[side]];
                let value = if board.play[side] == Play::Random {
                    expect(turn.edges(moves), win, value_at) / moves.len() as f64
                } else {
                    let values =
                        moves.chunks(1).map(|one| win * expect(turn.edges(one), win, value_at));
                    win * values.fold(-1.0, |best, value| if value > best { value } else { best })
                };
                table.values[node * table.strides[side] + other * table.strides[side.foe()]] =
                    value;
            }
        }
    }

    /// Solves the squares of two looping groups together, and returns the gap that is left.
    fn solve_loop(
        &mut self,
        board: &Board<'_>,
        levels: Pair<u32>,
        groups: Pair<&Group>,
        scratch: &mut Loop,
        gap: f64,
        budget: &mut Budget,
    ) -> Result<f64, Error> {
        let [a, b] = groups.map(|group| group.nodes.clone());
        let cells = || a.clone().flat_map(|a| b.clone().map(move |b| [a, b]));
        let slot = |[na, nb]: Pair<usize>, side: Side| {
            2 * ((na - a.start) * b.len() + nb - b.start) + side as usize
        };
        let turns = Side::BOTH.map(|side| board.turn(levels[side], side));
        let moves: usize =
            Side::BOTH.iter().map(|&side| board.battle.fighter(side).attacks().len()).sum();
        budget.fit(self.bytes() + board.bytes() + Loop::bytes(a.len() * b.len(), moves))?;

        scratch.clear();
        for nodes in cells() {
            for side in Side::BOTH {
                let (turn, next) = (turns[side], self.table(board, levels[side.foe()]));
                let moved_to =
                    |target| if side == Side::A { [target, nodes[1]] } else { [nodes[0], target] };
                for one in turn.moves(nodes[side]).chunks(1) {
                    // The loop's own values are still 0, so this is the worth of leaving it.
                    let edges = turn.edges(one);
                    let exit =
                        expect(edges, sign(side), |to| next.values[next.index(moved_to(to))]);
                    // Only outcomes with no damage stay, and they all lead to one node.
                    let stays =
                        |edge: &&Edge<'_>| groups[side].nodes.contains(&(edge.target as usize));
                    let chance = edges.iter().filter(stays).map(|edge| edge.chance).sum();
                    let to = edges
                        .iter()
                        .find(stays)
                        .map(|e| slot(moved_to(e.target as usize), side.foe()));
                    scratch.add_move(
                        exit,
                        chance,
                        to.unwrap_or(0),
                        edges.iter().all(|e| stays(&e)),
                    );
                }
                scratch.add_square(match board.play[side] {
                    Play::Random if !turn.nodes[nodes[side]].is_harmless => Chooser::Chance,
                    _ => Chooser::Player(sign(side)),
                });
            }
        }
        let gap = scratch.solve(gap, budget)?;
        for nodes in cells() {
            for side in Side::BOTH {
                let table = &mut self.tables[(levels[side] - board.start) as usize];
                let index = table.index(nodes);
                table.values[index] = scratch.value(slot(nodes, side));
            }
        }
        Ok(gap)
    }

    fn table(&self, board: &Board<'_>, level: u32) -> &Table {
        &self.tables[(level - board.start) as usize]
    }

    /// A square's value to A.
    #[inline]
    pub fn at(&self, board: &Board<'_>, square: Square) -> f64 {
        let table = self.table(board, square.level);
        table.values[table.index(square.nodes.map(|node| node as usize))]
    }

    /// The value of one of a square's moves to whoever makes it.
    #[inline]
    pub fn of_move(&self, board: &Board<'_>, square: Square, index: usize) -> f64 {
        let sign = sign(board.actor(square));
        let edges = board.edges(square, &board.moves(square)[index..=index]);
        let worth =
            |edge| board.follow(square, edge).map_or(1.0, |next| sign * self.at(board, next));
        edges.iter().map(|edge| edge.chance * worth(edge)).sum()
    }

    /// The indices of the moves that are within `tie` of the best.
    pub fn best_moves(&self, board: &Board<'_>, square: Square, tie: f64) -> Vec<usize> {
        let moves = 0..board.moves(square).len();
        let values: Vec<_> =
            moves.clone().map(|index| self.of_move(board, square, index)).collect();
        let best = values.iter().copied().fold(f64::MIN, f64::max);
        moves.filter(|&index| values[index] >= best - tie).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| cost::WORD_BYTES * table.values.len() as u64).sum()
    }
}
