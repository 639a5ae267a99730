//! Best play, by looking ahead one more level at a time over every position.

use super::chances::Chances;
use super::graph::Graph;
use super::mixes;
use super::pauses::Pauses;
use super::picks::Pick;
use super::position::Position;
use super::sheets::Book;

type Edges = Vec<(usize, f64)>;

/// The positions that any play can reach, the nearest first.
pub struct Contest {
    roots: Edges,
    /// The worth of each position that is an ending.
    endings: Vec<Option<f64>>,
    has_goal: bool,
    /// For each position, what follows each option of the first side and each of the second.
    matrices: Vec<Vec<Vec<Edges>>>,
}

impl Book {
    /// It stops after about `max_nodes` positions, and those not yet played stay unfinished.
    pub fn contest(&self, optimal: [bool; 2], max_nodes: usize) -> Contest {
        let (mut graph, mut pauses) = (Graph::default(), Pauses::new(self, max_nodes));
        let mut edges = |graph: &mut Graph, round: i64, outcomes: Chances<Position>| -> Edges {
            let edges = graph.add(pauses.sequel(round, outcomes).arrivals);
            edges.iter().map(|edge| (edge.to, edge.chance)).collect()
        };
        let (roots, mut matrices) = (edges(&mut graph, 0, self.openings()), Vec::new());
        while let Some(at) = graph.positions.get(matrices.len()).cloned() {
            if at.is_paused() {
                break;
            }
            let mut matrix = Vec::new();
            if at.ending.is_none() {
                let book = self.fight_of(&at);
                let [rows, columns] = [0, 1].map(|side| book.options(&at, side, optimal[side]));
                for row in rows {
                    let each = columns.iter().map(|column| {
                        let both =
                            row.clone().then(|a| column.clone().map(|b| [&a[..], &b].concat()));
                        edges(&mut graph, at.round, both.then(|picks| book.play(&at, &picks)))
                    });
                    matrix.push(each.collect());
                }
            }
            matrices.push(matrix);
            if graph.positions.len() > max_nodes {
                break;
            }
        }
        let endings = graph.positions.iter().map(Position::worth).collect();
        Contest { roots, endings, has_goal: self.goal.is_some(), matrices }
    }

    /// A side's options, each for all its fighters who pick now. To follow its script is one.
    fn options(&self, at: &Position, side: usize, is_optimal: bool) -> Vec<Chances<Vec<Pick>>> {
        let mut pickers = self.pickers(at);
        pickers.retain(|&picker| self.fighters[picker].side == side);
        match is_optimal {
            true => self.free_picks(at, &pickers).into_iter().map(Chances::certain).collect(),
            false => vec![self.scripted_picks(at, &pickers)],
        }
    }
}

impl Contest {
    pub fn is_whole(&self) -> bool {
        self.matrices.len() == self.endings.len()
    }

    /// Bounds on the goal, or on wins minus losses. They stay apart if a side can stall.
    pub fn bounds(&self, levels: usize) -> [f64; 2] {
        assert!(self.is_whole() || !self.has_goal, "an ending not yet met may be worth anything");
        let most = self.endings.iter().flatten().fold(1.0, |most, worth| worth.abs().max(most));
        [-most, most].map(|unfinished| self.look_ahead(levels, unfinished, 1.0))
    }

    /// A small chance that each level stops the fight as a draw makes the value unique, stalling
    /// or not. It shifts the value smoothly, so a parabola through three shows where that tends.
    pub fn value_as_fatigue_vanishes(&self) -> f64 {
        let [a, b, c] = [1e-5, 2e-5, 3e-5]
            .map(|chance| self.look_ahead((25.0 / chance) as usize, 0.0, 1.0 - chance));
        3.0 * a - 3.0 * b + c
    }

    fn look_ahead(&self, levels: usize, unfinished: f64, kept: f64) -> f64 {
        let mean =
            |edges: &Edges, values: &[f64]| edges.iter().map(|&(to, p)| p * values[to]).sum();
        let mut values: Vec<f64> = self.endings.iter().map(|at| at.unwrap_or(unfinished)).collect();
        for _ in 0..levels {
            let mut has_moved = false;
            for (at, matrix) in self.matrices.iter().enumerate().rev().filter(|m| !m.1.is_empty()) {
                let row = |row: &Vec<Edges>| row.iter().map(|edges| mean(edges, &values)).collect();
                let new = kept * mixes::value(&matrix.iter().map(row).collect::<Vec<_>>());
                has_moved |= (new - values[at]).abs() > 1e-14;
                values[at] = new;
            }
            if !has_moved {
                break;
            }
        }
        mean(&self.roots, &values)
    }
}
