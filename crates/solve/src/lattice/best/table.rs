//! Lays out the positions of the nearest keys in flat planes, and orders them for solving.

use super::bisimulation::representatives;
use super::grid::Grid;
use super::survey::Survey;
use crate::components::Components;
use crate::lattice::model::{Contest, Kind};
use crate::{End, cost};

/// A plane starts with a cell for each way out of the table: the [`End`]s, and then these two.
pub(super) const FRONTIER: usize = End::COUNT;
pub(super) const ENDLESS: usize = End::COUNT + 1;
pub(super) const EXITS: usize = End::COUNT + 2;

/// How many keys of the frontier the game is asked to prove endless.
const MAX_PROOFS: usize = 1000;

/// Where a key's positions are. Keys that play alike have the same.
#[derive(Clone)]
pub(super) enum Spot {
    /// They are all one cell at the start of the plane.
    Exit(usize),
    Place(Place),
}

#[derive(Clone)]
pub(super) struct Place {
    pub grid: Grid,
    pub options: [u32; 2],
    pub first_cell: usize,
    /// Where the policy's entries for it begin.
    pub first_mark: usize,
    /// Its place among the nodes of [`Table::components`].
    pub rank: usize,
}

impl Place {
    /// How many pairs of options it has.
    pub fn pairs(&self) -> usize {
        self.options[0] as usize * self.options[1] as usize
    }
}

pub(super) struct Table {
    /// By key.
    pub spots: Vec<Spot>,
    pub components: Components,
    pub cells: usize,
    pub marks: usize,
    /// Whether both players have a choice at some key, so that the policy holds mixes. A position
    /// then has a mark for each option of each player, and otherwise one for each pair.
    pub is_mixed: bool,
    /// Whether each exit may be reached.
    pub has_exit: [bool; EXITS],
}

/// How many of the charted keys can be solved with about this much work and memory.
pub(super) fn affordable<L: Contest>(survey: &Survey<'_, L>, work: u64, bytes: u64) -> usize {
    let (mut work, mut bytes, mut all_cells) = (work as f64, bytes as f64, 0.0);
    let fitting = survey.charted.iter().take_while(|&&key| {
        let (menu, Some(grid)) = (survey.menu(key), survey.grid(key)) else { return false };
        let parts = menu.layer.flows.iter().filter_map(|flow| grid.within(&flow.region));
        let products: f64 = parts.map(|part| part.size() as f64).sum();
        let (cells, [rows, columns]) = (grid.size() as f64, menu.options.map(f64::from));
        let is_mixed = rows > 1.0 && columns > 1.0;
        let marks = if is_mixed { (rows + columns) * 8.0 } else { 2.0 * rows * columns };
        work -= products * cost::EDGE as f64 + cells * cost::COMPARISON as f64;
        bytes -= cells * (2.0 * cost::WORD_BYTES as f64 + marks) + 2.0 * size_of::<Spot>() as f64;
        all_cells += cells * rows * columns;
        work >= 0.0 && bytes >= 0.0 && all_cells < f64::from(u32::MAX / 2)
    });
    fitting.count()
}

impl Table {
    /// The table of the `included` keys. Any other at which the game goes on is its frontier.
    pub fn new<L: Contest>(survey: &Survey<'_, L>, included: &[u32]) -> Self {
        let keys = &survey.keys;
        let mut is_included = vec![false; keys.len()];
        included.iter().for_each(|&key| is_included[key as usize] = true);
        let mut is_reached = vec![false; keys.len()];
        let targets = |key: usize| survey.open_flows(key as u32).map(|flow| flow.to);
        let reached = included.iter().flat_map(|&key| targets(key as usize)).chain([0]);
        reached.for_each(|key| is_reached[key as usize] = true);

        let (mut has_exit, mut proofs) = ([false; EXITS], 0..MAX_PROOFS);
        let exits = (0..keys.len() as u32).map(|key| {
            let is_exit = is_reached[key as usize] && !is_included[key as usize];
            let exit = match keys.kind(key) {
                Kind::End(_) if keys.lattice.is_scored(keys.key(key)) => FRONTIER,
                Kind::End(end) => end.index(),
                _ if !is_exit => FRONTIER,
                _ if keys.lattice.is_past_deadline(keys.key(key)) => End::TimeUp.index(),
                _ if proofs.next().is_some() && keys.lattice.is_endless(keys.key(key)) => ENDLESS,
                _ => FRONTIER,
            };
            has_exit[exit] |= is_exit;
            (!is_included[key as usize]).then_some(exit)
        });
        let exits = &Vec::from_iter(exits);
        let mut spots =
            Vec::from_iter(exits.iter().map(|exit| Spot::Exit(exit.unwrap_or(FRONTIER))));

        let alike = &representatives(survey, included, exits);
        let components =
            Components::find(keys.len(), included.iter().map(|&key| alike[key as usize]), |key| {
                targets(key).filter(|&to| exits[to as usize].is_none()).map(|to| alike[to as usize])
            });
        let is_mixed = included.iter().any(|&key| survey.menu(key).options.iter().all(|&n| n > 1));
        let (mut cells, mut marks) = (EXITS, 0);
        for (rank, &key) in components.nodes.iter().enumerate() {
            let (options, Some(&grid)) = (survey.menu(key).options, survey.grid(key)) else {
                unreachable!("a key is charted only once it is reached")
            };
            let place = Place { grid, options, first_cell: cells, first_mark: marks, rank };
            let each = if is_mixed { (options[0] + options[1]) as usize } else { place.pairs() };
            cells += grid.size();
            marks += if place.pairs() > 1 { each * grid.size() } else { 0 };
            spots[key as usize] = Spot::Place(place);
        }
        included
            .iter()
            .for_each(|&key| spots[key as usize] = spots[alike[key as usize] as usize].clone());
        Self { spots, components, cells, marks, is_mixed, has_exit }
    }

    pub fn place(&self, key: u32) -> Option<&Place> {
        match &self.spots[key as usize] {
            Spot::Place(place) => Some(place),
            Spot::Exit(_) => None,
        }
    }

    /// The memory of solving it, tiles aside.
    pub fn bytes(&self) -> u64 {
        let marks = self.marks as u64 * if self.is_mixed { cost::WORD_BYTES } else { 2 };
        size_of_val(&*self.spots) as u64 + 2 * self.cells as u64 * cost::WORD_BYTES + marks
    }
}
