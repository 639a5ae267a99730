//! What comes of best play.

use std::sync::OnceLock;

use dashu_ratio::RBig;

use super::chances::Backwards;
use super::following::Following;
use super::solution::{Goal, Solution};
use super::survey::Survey;
use crate::Meter;
use crate::lattice::exact::exact_odds;
use crate::lattice::forward::{Solved, odds};
use crate::lattice::model::Contest;
use crate::{Chances, Exceeded, Failure, Odds, Options, Player};

/// If more than this is left of a propagation that met a limit, its lengths and endings would
/// mislead.
const UNFINISHED: f64 = 1e-4;

/// The picks of the free players, wherever they matter.
pub struct Policy<'g, L: Contest> {
    pub(super) survey: Survey<'g, L>,
    pub(super) solution: Solution,
    /// The question, with the work that is left.
    pub(super) options: Options,
    pub(super) limit: Option<Exceeded>,
    pub(super) work: u64,
    /// Worked out once a propagation has been left unfinished, and kept with the odds of that
    /// propagation.
    pub(super) backwards: OnceLock<Option<(Backwards, Odds)>>,
}

/// One option at the start, and what follows from it.
pub struct Opening {
    /// Its index among its player's.
    pub option: usize,
    /// How often best play picks it.
    pub share: f64,
    /// What it is worth to its player.
    pub worth: f64,
    /// The odds after it, with best play from then on.
    pub odds: Odds,
}

impl<'g, L: Contest> Policy<'g, L> {
    /// The odds of the picks. What they may fall short of best play by is part of `undecided`.
    pub fn odds(&self) -> Result<Solved<L::Key>, Failure<L::Error>> {
        let solved = self.follow(None, self.solution.value)?;
        Ok(Solved { work: solved.work + self.work, ..solved })
    }

    /// The exact odds of the picks, which must not be mixes.
    pub fn exact_odds(&self) -> Result<Chances<RBig>, Failure<L::Error>> {
        exact_odds(&self.following(None), &self.options)
    }

    /// Each option that `player` has at the start, which must be a choice.
    pub fn openings(&self, player: Player) -> Result<Vec<Opening>, Failure<L::Error>> {
        let Solution { table, marks, openings, .. } = &self.solution;
        let Some(place) = table.place(0) else { return Ok(Vec::new()) };
        let (own, columns) = (player as usize, place.options[1] as usize);
        let share =
            |who, option| marks.share(place, place.grid.index(self.survey.start), who, option);
        let mut found = Vec::new();
        for option in 0..place.options[own] as usize {
            let shares = openings.iter().enumerate().map(|(pair, bounds)| {
                let picks = [pair / columns, pair % columns];
                f64::from(picks[own] == option && bounds.is_some()) * share(1 - own, picks[1 - own])
            });
            let shares: Vec<_> = shares.collect();
            if shares.iter().all(|&share| share == 0.0) {
                continue;
            }
            let bounds = [0, 1].map(|end| {
                shares
                    .iter()
                    .zip(openings)
                    .map(|(p, bounds)| p * bounds.map_or(0.0, |b| b[end]))
                    .sum()
            });
            let odds = self.follow(Some(shares), bounds)?.odds;
            let worth = [bounds[0], -bounds[1]][own];
            found.push(Opening { option, share: share(own, option), worth, odds });
        }
        Ok(found)
    }

    /// The most that the free players could gain, between them, by each replying best to the other.
    /// `odds` are those of the picks.
    pub fn exploitability(&self, odds: &Odds) -> f64 {
        let [low, high] = match self.solution.table.is_mixed {
            true => (self.solution.guarantees(&self.survey, &Meter::new(&self.options)))
                .unwrap_or([-1.0, 1.0]),
            // Against a script the values are those of a best reply, and the propagation is the
            // check.
            false => {
                let [low, high] = self.solution.value;
                let got = self.worth(odds).unwrap_or(low);
                [low.min(got), high.max(got)]
            }
        };
        (high - low).max(0.0)
    }

    fn following(&self, opening: Option<Vec<f64>>) -> Following<'_, 'g, L> {
        Following { survey: &self.survey, solution: &self.solution, opening }
    }

    /// What some odds are worth to the first player, unless they stop before all that counts.
    fn worth(&self, odds: &Odds) -> Option<f64> {
        let ([a, b], [first, second]) = (self.solution.goal.stakes(), odds.chances.wins);
        let Goal { wins_only, is_scored, .. } = self.solution.goal;
        (!is_scored && (self.options.within.is_none() || wins_only))
            .then_some(a * first + b * second)
    }

    /// The odds of the picks, or if they cannot be followed to the end, their chances alone.
    fn follow(
        &self,
        opening: Option<Vec<f64>>,
        [low, high]: [f64; 2],
    ) -> Result<Solved<L::Key>, Failure<L::Error>> {
        let alone = || self.chances_alone(opening.as_deref());
        let mut solved = alone().map_or_else(|| self.propagate(opening.clone()), Ok)?;
        if solved.odds.limit.is_some()
            && solved.odds.chances.undecided > UNFINISHED
            && self.options.within.is_none()
            && !self.solution.table.is_mixed
            && !self.solution.goal.is_scored
        {
            self.backwards.get_or_init(|| {
                // It takes no more than finding the picks did, so it is always worth that much.
                let max_work = self.options.max_work.max(self.work);
                let meter = &Meter::new(&Options { max_work, ..self.options });
                let found = Backwards::new((&self.survey, &self.solution), meter).ok()?;
                Some((found, solved.odds.clone()))
            });
            solved = alone().unwrap_or(solved);
        }
        let doubt = self.worth(&solved.odds).map_or(high - low, |got| (high - got).max(got - low));
        let Odds { chances, limit, .. } = &mut solved.odds;
        let is_short = doubt > self.options.tolerance.max(1e-11);
        if is_short || self.options.within.is_none() {
            chances.undecided = chances.undecided.max(doubt).min(1.0);
        }
        *limit = limit.or(self.limit).or(is_short.then_some(Exceeded::Work));
        Ok(solved)
    }

    /// `None` unless they have been worked out, and leave out far less than the propagation did.
    fn chances_alone(&self, opening: Option<&[f64]>) -> Option<Solved<L::Key>> {
        let (backwards, forwards) = self.backwards.get()?.as_ref()?;
        let chances = backwards.chances(opening);
        (chances.undecided <= forwards.chances.undecided / 10.0).then_some(())?;
        let (wins_by_level, draws_by_level) = (vec![[0.0; 2]], vec![0.0]);
        let odds = Odds { chances, wins_by_level, draws_by_level, ..*forwards };
        Some(Solved {
            odds,
            mean_laps: None,
            endings: Vec::new(),
            sums: Vec::new(),
            work: self.options.max_work,
            has_lost_track: false,
        })
    }

    fn propagate(&self, opening: Option<Vec<f64>>) -> Result<Solved<L::Key>, Failure<L::Error>> {
        let options = self.options.for_following();
        let lattice = self.following(opening);
        let Solved { odds, mean_laps, endings, sums, work, has_lost_track } =
            odds(&lattice, &options)?;
        let endings = endings.into_iter().map(|one| one.map(|leg| lattice.key(leg).clone()));
        Ok(Solved { odds, mean_laps, endings: endings.collect(), sums, work, has_lost_track })
    }
}
