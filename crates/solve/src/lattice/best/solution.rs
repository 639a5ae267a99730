//! Solves one table: its values from both sides, and then its ties.

use super::marks::Marks;
use super::pass::{Aim, Figure, Found, pass};
use super::survey::Survey;
use super::table::{ENDLESS, EXITS, FRONTIER, Table};
use crate::Meter;
use crate::lattice::model::Contest;
use crate::options::LEVEL_TIE;
use crate::{End, Exceeded, Player};

/// What best play is for.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// The player whose picks assume the worst wherever a value is in doubt.
    pub player: Player,
    /// Whether all that counts is if that player wins. Otherwise it is wins minus losses.
    pub wins_only: bool,
    /// Whether each option at the start needs its own value, or only the best.
    pub every_opening: bool,
    /// Whether the value of every position is kept.
    pub keeps_values: bool,
    /// Whether endings have [worths of their own](Contest::is_scored).
    pub is_scored: bool,
}

impl Goal {
    /// Wins minus losses from the start, and no more.
    pub fn new(player: Player) -> Self {
        Self {
            player,
            wins_only: false,
            every_opening: false,
            keeps_values: false,
            is_scored: false,
        }
    }

    /// What the first player's win and the second's are worth to the first.
    pub(super) fn stakes(&self) -> [f64; 2] {
        match (self.wins_only, self.player) {
            (false, _) => [1.0, -1.0],
            (true, Player::First) => [1.0, 0.0],
            (true, Player::Second) => [0.0, -1.0],
        }
    }

    fn leaning(&self) -> f64 {
        if self.player == Player::First { -1.0 } else { 1.0 }
    }
}

/// The figure that takes a lower bound if `leaning` is -1, and an upper if it is 1.
fn opposed(stakes: [f64; 2], leaning: f64, tie: f64) -> Figure<'static> {
    let mut exits = [0.0; EXITS];
    exits[..2].copy_from_slice(&stakes);
    exits[FRONTIER] = stakes[usize::from(leaning < 0.0)];
    Figure { aim: Aim::Opposed { leaning }, exits, tie, bound: None, ties: None }
}

pub(super) struct Solution {
    pub table: Table,
    pub marks: Marks,
    pub goal: Goal,
    /// The least and the most that the start is worth.
    pub value: [f64; 2],
    /// The same for each pair of options that is open there.
    pub openings: Vec<Option<[f64; 2]>>,
    /// By cell, if the goal keeps them.
    pub values: Vec<f64>,
    pub tie: f64,
    /// Whether a frontier or a slow loop leaves values between two bounds.
    is_open: bool,
    ties: Vec<bool>,
    may_not_end: bool,
}

impl Solution {
    pub fn new<L: Contest>(
        survey: &Survey<'_, L>,
        table: Table,
        (goal, tie): (Goal, f64),
        meter: &Meter,
    ) -> Result<Self, Exceeded> {
        let leaning = goal.leaning();
        let solve = |leaning: f64, marks: &mut Marks, keeps_values: bool| {
            let figure = opposed(goal.stakes(), leaning, tie);
            let found = pass((survey, &table), figure, marks, meter)?;
            Ok::<_, Exceeded>(if keeps_values {
                found
            } else {
                Found { values: Vec::new(), ..found }
            })
        };
        let mut marks = Marks::new(&table);
        let own = solve(leaning, &mut marks, goal.keeps_values)?;
        let is_open = own.is_loose || table.has_exit[FRONTIER];
        let other = match is_open {
            true => &solve(-leaning, &mut Marks::new(&table), false)?,
            false => &own,
        };
        let [low, high] = if leaning < 0.0 { [&own, other] } else { [other, &own] };
        let bounds = |least: f64, most: f64| [least - low.error, most + high.error];
        let openings = low.openings.iter().zip(&high.openings);
        Ok(Self {
            value: bounds(low.start, high.start),
            openings: openings.map(|(&least, &most)| Some(bounds(least?, most?))).collect(),
            is_open,
            ties: own.ties.clone(),
            may_not_end: own.has_loops || table.has_exit[FRONTIER] || table.has_exit[ENDLESS],
            values: own.values,
            table,
            marks,
            goal,
            tie,
        })
    }

    /// The widest of the bounds that the goal needs.
    pub fn gap(&self) -> f64 {
        let openings = self.openings.iter().flatten().filter(|_| self.goal.every_opening);
        openings.chain([&self.value]).map(|[low, high]| high - low).fold(0.0, f64::max)
    }

    /// Leaves one option at each position. If it fails, that is one of the best all the same.
    pub fn break_ties<L: Contest>(
        &mut self,
        survey: &Survey<'_, L>,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        let result = self.narrow(survey, meter);
        self.marks.break_ties(&self.table);
        result
    }

    /// Among options of one value a higher chance to win is a higher chance that someone wins, so
    /// both players want the same: a winner, or else an ending, and then a quick one. That is what
    /// stops a sure winner from stalling. Figures that are 1 everywhere are not worked out.
    fn narrow<L: Contest>(
        &mut self,
        survey: &Survey<'_, L>,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        let Self { table, marks, goal, ties, may_not_end, tie, .. } = self;
        let mut narrow = |figure: Figure<'_>| -> Result<Vec<f64>, Exceeded> {
            if !ties.contains(&true) {
                return Ok(Vec::new());
            }
            let found = pass((survey, table), Figure { ties: Some(ties), ..figure }, marks, meter)?;
            *ties = found.ties;
            Ok(found.values)
        };
        let chance_of = |ends: usize| {
            let exits = std::array::from_fn(|exit| f64::from(exit < ends));
            Figure { aim: Aim::Most, exits, tie: *tie, bound: None, ties: None }
        };
        let may_draw = table.has_exit[End::Tie.index()] || table.has_exit[End::TimeUp.index()];
        if goal.wins_only {
            narrow(opposed([1.0, -1.0], goal.leaning(), *tie))?;
        } else if may_draw {
            narrow(chance_of(2))?;
        }
        // A level counts only in games that end.
        let ends = may_not_end.then(|| narrow(chance_of(End::COUNT))).transpose()?;
        let aim = Aim::Least(ends.as_deref());
        narrow(Figure { aim, exits: [0.0; EXITS], tie: LEVEL_TIE, bound: None, ties: None })
            .map(|_| ())
    }

    /// The least and the most that each of some cells is worth. `None` if every position of the
    /// table was solved as closely as the start.
    pub fn bounds_at<L: Contest>(
        &self,
        survey: &Survey<'_, L>,
        cells: &[usize],
        meter: &Meter,
    ) -> Result<Option<Vec<[f64; 2]>>, Exceeded> {
        if !self.is_open {
            return Ok(None);
        }
        let mut bounds = vec![[0.0; 2]; cells.len()];
        for (end, leaning) in [-1.0, 1.0].into_iter().enumerate() {
            let figure = opposed(self.goal.stakes(), leaning, self.tie);
            let found = pass((survey, &self.table), figure, &mut Marks::new(&self.table), meter)?;
            for (bounds, &cell) in bounds.iter_mut().zip(cells) {
                bounds[end] = found.values[cell] + leaning * found.error;
            }
        }
        Ok(Some(bounds))
    }

    /// What the first player's mixes are sure of, and the most that the second's give away. Each is
    /// the value of a best reply, found from the mixes alone.
    pub fn guarantees<L: Contest>(
        &self,
        survey: &Survey<'_, L>,
        meter: &Meter,
    ) -> Result<[f64; 2], Exceeded> {
        let against = |player: usize, leaning: f64| {
            let bound = Some((player, &self.marks.mixes[..]));
            let figure = Figure { bound, ..opposed(self.goal.stakes(), leaning, self.tie) };
            let found = pass((survey, &self.table), figure, &mut Marks::new(&self.table), meter)?;
            Ok::<_, Exceeded>(found.start + leaning * found.error)
        };
        Ok([against(0, -1.0)?, against(1, 1.0)?])
    }
}
