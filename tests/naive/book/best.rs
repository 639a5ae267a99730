//! Best play, by looking ahead one more level at a time over every position.

use std::collections::HashMap;

use super::chances::Chances;
use super::mixes;
use super::moves::Pick;
use super::position::{Ending, Position};
use super::sheets::Book;

type Edges = Vec<(usize, f64)>;

/// The positions that any play can reach, the nearest first.
pub struct Contest {
    roots: Edges,
    endings: Vec<Option<Ending>>,
    /// For each position, what follows each option of the first side and each of the second.
    matrices: Vec<Vec<Vec<Edges>>>,
}

impl Book {
    /// It stops after about `max_nodes` positions, and those not yet played stay unfinished.
    pub fn contest(&self, optimal: [bool; 2], max_nodes: usize) -> Contest {
        let (mut numbers, mut positions) = (HashMap::new(), Vec::new());
        let mut number = |outcomes: Chances<Position>, positions: &mut Vec<Position>| -> Edges {
            let edges = outcomes.into_iter().map(|(position, chance)| {
                let to = numbers.entry(self.essentials(position)).or_insert_with_key(|new| {
                    positions.push(new.clone());
                    positions.len() - 1
                });
                (*to, chance.to_f64().value())
            });
            edges.collect()
        };
        let (roots, mut matrices) = (number(self.openings(), &mut positions), Vec::new());
        while let Some(position) = positions.get(matrices.len()).cloned() {
            let mut matrix = Vec::new();
            if position.ending.is_none() {
                let [rows, columns] = [0, 1].map(|side| self.options(&position, side, optimal));
                for row in rows {
                    let each = columns.iter().map(|column| {
                        let pairs = row.clone().then(|a| column.clone().map(|b| [a.clone(), b]));
                        number(pairs.then(|picks| self.play(&position, &picks)), &mut positions)
                    });
                    matrix.push(each.collect());
                }
            }
            matrices.push(matrix);
            if positions.len() > max_nodes {
                break;
            }
        }
        Contest { roots, endings: positions.iter().map(|at| at.ending).collect(), matrices }
    }

    /// A side's options. To follow its script is one.
    fn options(
        &self,
        at: &Position,
        side: usize,
        optimal: [bool; 2],
    ) -> Vec<Chances<Option<Pick>>> {
        match self.pickers(at)[side] {
            None => vec![Chances::certain(None)],
            Some(user) if optimal[side] => {
                self.free_picks(at, user).into_iter().map(Chances::certain).collect()
            }
            Some(user) => vec![self.picks(at, user)],
        }
    }
}

impl Contest {
    pub fn is_whole(&self) -> bool {
        self.matrices.len() == self.endings.len()
    }

    /// Bounds on the first side's wins minus its losses. They stay apart if a side can stall.
    pub fn bounds(&self, levels: usize) -> [f64; 2] {
        [-1.0, 1.0].map(|unfinished| self.look_ahead(levels, unfinished, 1.0))
    }

    /// A small chance that each level stops the fight as a draw makes the value unique, stalling
    /// or not. It shifts the value smoothly, so a parabola through three shows where that tends.
    pub fn value_as_fatigue_vanishes(&self) -> f64 {
        let [a, b, c] = [1e-5, 2e-5, 3e-5]
            .map(|chance| self.look_ahead((25.0 / chance) as usize, 0.0, 1.0 - chance));
        3.0 * a - 3.0 * b + c
    }

    fn look_ahead(&self, levels: usize, unfinished: f64, kept: f64) -> f64 {
        let worth = |ending| if let Ending::Win(side) = ending { [1.0, -1.0][side] } else { 0.0 };
        let mean =
            |edges: &Edges, values: &[f64]| edges.iter().map(|&(to, p)| p * values[to]).sum();
        let mut values: Vec<f64> =
            self.endings.iter().map(|at| at.map_or(unfinished, worth)).collect();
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
