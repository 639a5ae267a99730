//! Numbered positions, and the chance that flows between them.

use std::collections::{BTreeMap, HashMap};

use super::ledger::Sums;
use super::position::Position;
use super::sheets::Book;

/// One way in which a fight can go on.
pub struct Arrival {
    pub position: Position,
    pub flow: Flow,
}

/// All the ways, and what is done along them on average.
#[derive(Default)]
pub struct Sequel {
    pub arrivals: Vec<Arrival>,
    pub sums: Sums,
}

pub struct Edge {
    pub to: usize,
    pub chance: f64,
    /// As in [`Flow`].
    rounds: f64,
}

/// The positions met so far, by number.
#[derive(Default)]
pub struct Graph {
    numbers: HashMap<Position, usize>,
    pub positions: Vec<Position>,
    /// The edges of the first so many positions.
    pub edges: Vec<Vec<Edge>>,
    /// For the same positions, what is done along their edges on average.
    pub sums: Vec<Sums>,
}

impl Graph {
    pub fn add(&mut self, arrivals: Vec<Arrival>) -> Vec<Edge> {
        let mut flows = BTreeMap::<usize, Flow>::new();
        for Arrival { position, flow } in arrivals {
            let to = *self.numbers.entry(position).or_insert_with_key(|new| {
                self.positions.push(new.clone());
                self.positions.len() - 1
            });
            let sum = flows.entry(to).or_default();
            sum.chance += flow.chance;
            sum.rounds += flow.rounds;
        }
        flows.into_iter().map(|(to, Flow { chance, rounds })| Edge { to, chance, rounds }).collect()
    }

    /// Finds the edges of every position met so far, unless that meets too many more, or `follow`
    /// gives up.
    pub fn grow(
        &mut self,
        max_nodes: usize,
        mut follow: impl FnMut(&Position) -> Option<Sequel>,
    ) -> Option<()> {
        for number in self.edges.len()..self.positions.len() {
            let Sequel { arrivals, sums } = follow(&self.positions[number])?;
            let edges = self.add(arrivals);
            self.sums.push(sums);
            self.edges.push(edges);
            if self.positions.len() > max_nodes {
                return None;
            }
        }
        Some(())
    }

    /// Whether each position can reach a goal or a later fight, once the whole graph is known.
    pub fn can_reach(&self, is_goal: impl Fn(&Position) -> bool) -> Option<Vec<bool>> {
        if self.edges.len() < self.positions.len() {
            return None;
        }
        let mut can_reach: Vec<_> = self.positions.iter().map(is_goal).collect();
        loop {
            let before = can_reach.clone();
            for (number, edges) in self.edges.iter().enumerate().rev() {
                let is_later = |to: usize| self.positions[to].fight > self.positions[number].fight;
                can_reach[number] |= edges.iter().any(|it| can_reach[it.to] || is_later(it.to));
            }
            if can_reach == before {
                return Some(can_reach);
            }
        }
    }
}

/// The fights that are in one position at one time.
#[derive(Clone, Copy, Default)]
pub struct Flow {
    pub chance: f64,
    /// The sum of chance times rounds begun, since the position may have forgotten its round.
    pub rounds: f64,
}

impl Flow {
    pub const ALL: Self = Self { chance: 1.0, rounds: 0.0 };

    pub fn spread(self, edges: &[Edge], into: &mut BTreeMap<usize, Flow>) {
        for edge in edges {
            let flow = into.entry(edge.to).or_default();
            flow.chance += edge.chance * self.chance;
            flow.rounds += edge.chance * self.rounds + self.chance * edge.rounds;
        }
    }
}

impl Book {
    /// Forgets what nothing reads, so that a fight which goes in circles has a finite graph.
    pub(super) fn essentials(&self, mut position: Position) -> Position {
        let is_read = |name| self.names_read.contains(name);
        position.earlier_rounds = 0;
        position.ledger.clear();
        let last_first_usage = self.moves.iter().map(|a_move| a_move.first_usage).max();
        position.level = position.level.min(last_first_usage.unwrap_or(0));
        if position.ending.is_some() {
            (position.level, position.round) = (0, 0);
        } else if self.round_limit.is_none() && !is_read("round") {
            position.round = 1;
        }
        if !is_read("last_move") {
            position.fighters.iter_mut().for_each(|fighter| fighter.last_move = None);
        }
        if !is_read("choice") {
            position.fighters.iter_mut().for_each(|fighter| fighter.choice = None);
        }
        if !is_read("times_fallen") {
            position.fighters.iter_mut().for_each(|fighter| fighter.times_fallen = 0);
        }
        position
    }
}
