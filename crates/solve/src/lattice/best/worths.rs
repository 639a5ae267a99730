//! What each option is worth at any position that best play has valued.

use smallvec::SmallVec;

use super::policy::Policy;
use super::table::{FRONTIER, Spot};
use crate::Player;
use crate::lattice::model::{Change, Contest, Point};

/// The options at one position.
pub struct Worths {
    /// The number of the position's key, which is below [`Policy::key_count`].
    pub key: usize,
    /// For each of a player's options that is open, its worth to that player against the other's
    /// picks, and how often it is picked.
    pub options: SmallVec<[Option<(f64, f64)>; 8]>,
}

impl<L: Contest> Policy<'_, L> {
    /// How many keys have been met.
    pub fn key_count(&self) -> usize {
        self.survey.keys.len()
    }

    /// `None` at the frontier, next to it, or unless the [`Goal`](super::Goal) keeps values.
    pub fn worths(&self, key: &L::Key, point: Point, player: Player) -> Option<Worths> {
        let (key, solution) = (self.survey.keys.find(key)?, &self.solution);
        let place = solution.table.place(key).filter(|place| place.grid.holds(point))?;
        let (cell, columns) = (place.grid.index(point), place.options[1] as usize);
        let (own, share) =
            (player as usize, |who, option| solution.marks.share(place, cell, who, option));
        let mut options =
            SmallVec::<[Option<(f64, f64)>; 8]>::from_elem(None, place.options[own] as usize);
        let flows = &self.survey.menu(key).layer.flows;
        for flow in flows.iter().filter(|flow| flow.region.contains(point)) {
            let cell = match &solution.table.spots[flow.to as usize] {
                Spot::Exit(FRONTIER) => return None,
                Spot::Exit(exit) => *exit,
                Spot::Place(to) => {
                    to.first_cell + to.grid.index(Change::apply_all(&flow.changes, point))
                }
            };
            let picks = [flow.option as usize / columns, flow.option as usize % columns];
            let reply =
                if place.options[1 - own] > 1 { share(1 - own, picks[1 - own]) } else { 1.0 };
            let (worth, _) =
                options[picks[own]].get_or_insert_with(|| (0.0, share(own, picks[own])));
            *worth += [1.0, -1.0][own] * reply * flow.chance * solution.values.get(cell)?;
        }
        Some(Worths { key: key as usize, options })
    }
}
