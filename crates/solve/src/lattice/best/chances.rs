//! The chances of the picks, worked out backwards, for fights too long to follow forwards.

use super::pass::{Aim, Figure, pass};
use super::solution::Solution;
use super::survey::Survey;
use super::table::Spot;
use crate::Meter;
use crate::lattice::model::{Change, Contest};
use crate::{Chances, End, Exceeded};

/// A lower bound on the chance of each end.
type Ends = [f64; End::COUNT];

pub(super) struct Backwards {
    start: Ends,
    /// For each pair of options at the start.
    openings: Vec<Ends>,
}

impl Backwards {
    /// The solution must have one option left at each position.
    pub fn new<L: Contest>(
        (survey, solution): (&Survey<'_, L>, &Solution),
        meter: &Meter,
    ) -> Result<Self, Exceeded> {
        let (table, mut marks) = (&solution.table, solution.marks.clone());
        let (mut start, mut openings) =
            (Ends::default(), vec![Ends::default(); solution.openings.len()]);
        for end in (0..End::COUNT).filter(|&end| table.has_exit[end]) {
            let exits = std::array::from_fn(|exit| f64::from(exit == end));
            let figure =
                Figure { aim: Aim::Most, exits, tie: solution.tie, bound: None, ties: None };
            let found = pass((survey, table), figure, &mut marks, meter)?;
            // Sweeps and climbs both rise from 0, so their errors are all on one side.
            start[end] = found.start;
            let flows = table.place(0).into_iter().flat_map(|_| &survey.menu(0).layer.flows);
            for flow in flows.filter(|flow| flow.region.contains(survey.start)) {
                let cell = match &table.spots[flow.to as usize] {
                    Spot::Exit(exit) => *exit,
                    Spot::Place(to) => {
                        to.first_cell
                            + to.grid.index(Change::apply_all(&flow.changes, survey.start))
                    }
                };
                openings[flow.option as usize][end] += flow.chance * found.values[cell];
            }
        }
        Ok(Self { start, openings })
    }

    /// From the start, where `opening` may give the share of each pair of options.
    pub fn chances(&self, opening: Option<&[f64]>) -> Chances<f64> {
        let ends = opening.map_or(self.start, |shares| {
            let weighted =
                |end: usize| shares.iter().zip(&self.openings).map(move |(p, it)| p * it[end]);
            std::array::from_fn(|end| weighted(end).sum())
        });
        Chances::new(ends, 0.0, false, (1.0 - ends.iter().sum::<f64>()).max(0.0))
    }
}
