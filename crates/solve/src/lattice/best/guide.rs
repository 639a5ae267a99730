//! Best play at any position, for showing it move by move.

use super::following::{Following, Leg};
use super::policy::Policy;
use super::table::{FRONTIER, Spot};
use crate::Meter;
use crate::lattice::backward::odds_from;
use crate::lattice::model::{Contest, Point};
use crate::{Chances, Failure, Options};

impl<L: Contest> Policy<'_, L> {
    /// How often each player picks each of its options. `None` where they follow their scripts.
    pub fn shares(&self, key: &L::Key, point: Point) -> Option<[Vec<f64>; 2]> {
        let place = self.solution.table.place(self.survey.keys.find(key)?)?;
        let cell = place.grid.holds(point).then(|| place.grid.index(point))?;
        Some([0, 1].map(|player| {
            let share = |option| self.solution.marks.share(place, cell, player, option);
            (0..place.options[player] as usize).map(share).collect()
        }))
    }

    /// The odds of the picks from each of some positions that they reach. The picks were settled
    /// only as far as matters at the start, so what they may fall short by is part of `undecided`.
    pub fn odds_from(
        &self,
        positions: &[(L::Key, Point)],
        options: &Options,
    ) -> Result<Vec<Chances<f64>>, Failure<L::Error>> {
        let legs = positions.iter().map(|(key, point)| {
            let is_held =
                |&key: &u32| self.solution.table.place(key).is_some_and(|at| at.grid.holds(*point));
            let held = self.survey.keys.find(key).filter(is_held);
            (held.map_or_else(|| Leg::Beyond(key.clone()), Leg::At), *point)
        });
        let following = Following { survey: &self.survey, solution: &self.solution, opening: None };
        let mut all = odds_from(&following, &legs.collect::<Vec<_>>(), options)?;

        let cells: Vec<_> = positions.iter().map(|(key, point)| self.cell(key, *point)).collect();
        let bounds = self.solution.bounds_at(&self.survey, &cells, &Meter::new(options))?;
        let [first, second] = self.solution.goal.stakes();
        for (chances, [low, high]) in all.iter_mut().zip(bounds.into_iter().flatten()) {
            let got = match self.solution.goal.is_scored {
                true => low,
                false => first * chances.wins[0] + second * chances.wins[1],
            };
            chances.undecided = chances.undecided.max(high - got).max(got - low).min(1.0);
        }
        Ok(all)
    }

    /// Where the table has a position's value.
    fn cell(&self, key: &L::Key, point: Point) -> usize {
        match self.survey.keys.find(key).map(|key| &self.solution.table.spots[key as usize]) {
            Some(Spot::Place(place)) if place.grid.holds(point) => {
                place.first_cell + place.grid.index(point)
            }
            Some(Spot::Exit(exit)) => *exit,
            _ => FRONTIER,
        }
    }
}
