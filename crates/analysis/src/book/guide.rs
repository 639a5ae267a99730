//! A fight's picks and odds at any of its positions, for showing it move by move.

use std::cell::RefCell;

use battle_core::{Deed, Dense, Encounter, Error, Job, Limits, Position, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::Policy;
use rustc_hash::FxHashMap;

use super::best::with_policy;
use super::general::{may_win, question, question_from_many};
use crate::chances::Chances;
use crate::options::OddsOptions;

/// Best play in a fight that has been solved for it.
pub struct Guide<'a, 'd, 'e> {
    encounter: &'a Encounter,
    dense: &'a Dense<'a>,
    policy: &'a Policy<'d, Dense<'e>>,
    /// What the options are at each key that was asked about, for each fighter.
    options: RefCell<FxHashMap<(Position, usize), Vec<Deed>>>,
}

/// Solves a fight in which some side is optimal, and shows `visit` its picks.
pub fn with_guide<T>(
    encounter: &Encounter,
    options: &OddsOptions,
    visit: impl Fn(&Guide<'_, '_, '_>) -> T,
) -> Result<T, Error> {
    with_policy(encounter, options, (Job::OptimalPlay, &question(options)?), |dense, policy| {
        Ok(visit(&Guide { encounter, dense, policy, options: RefCell::default() }))
    })
}

impl Guide<'_, '_, '_> {
    /// How often an optimal fighter picks `deed`. `None` past all that was solved, where it follows
    /// its script.
    pub fn share(&self, position: &Position, deed: &Deed) -> Option<f64> {
        let (key, point) = self.dense.split(position.clone());
        let (_, side) = self.encounter.fighters().nth(deed.fighter)?;
        let shares = &self.policy.shares(&key, point)?[side];
        let (asked, mut options) = ((key, deed.fighter), self.options.borrow_mut());
        if !options.contains_key(&asked) {
            options.insert(asked.clone(), self.dense.deeds(&asked.0, deed.fighter).ok()?);
        }
        let option = options[&asked].iter().position(|option| option == deed);
        Some(option.map_or(0.0, |option| shares[option]))
    }

    /// [`odds_from`](super::odds_from) under best play, for positions that it reaches. `None` if
    /// that is too much for the limits.
    pub fn odds_from(&self, positions: &[Position], limits: &Limits) -> Option<Vec<Chances>> {
        let starts: Vec<_> = positions.iter().map(|one| self.dense.split(one.clone())).collect();
        let found: Result<_, Failure<Trouble>> =
            self.policy.odds_from(&starts, &question_from_many(limits));
        let may_win = may_win(self.encounter);
        Some(found.ok()?.iter().map(|found| Chances::solved(found, may_win)).collect())
    }
}
