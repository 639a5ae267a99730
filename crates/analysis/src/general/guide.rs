//! Any fight's picks and odds at its positions.

use std::cell::RefCell;

use battle_core::{Deed, Dense, Encounter, Error, Job, Limits, Node, Pair, Position, Side};
use battle_solve::lattice::Policy;
use rustc_hash::FxHashMap;

use super::best::with_policy;
use super::{may_win, question, question_from_many, starts};
use crate::chances::Chances;
use crate::guide::Guide;
use crate::options::OddsOptions;

type Options = Vec<Vec<Deed>>;

struct PolicyGuide<'a, 'd, 'e> {
    encounter: &'a Encounter,
    dense: &'a Dense<'a>,
    policy: &'a Policy<'d, Dense<'e>>,
    optimal: Pair<bool>,
    /// What the options are at each key that was asked about, for each side.
    options: RefCell<FxHashMap<(Position, Side), Options>>,
}

pub(crate) fn with_guide(
    encounter: &Encounter,
    options: &OddsOptions,
    visit: &dyn Fn(&dyn Guide),
) -> Result<(), Error> {
    let optimal = options.optimal();
    with_policy(encounter, options, (Job::OptimalPlay, &question(options)?), |dense, policy| {
        visit(&PolicyGuide { encounter, dense, policy, optimal, options: RefCell::default() });
        Ok(())
    })
}

impl Guide for PolicyGuide<'_, '_, '_> {
    fn share(&self, position: &Position, deeds: &[Deed]) -> Option<f64> {
        let side = Some(self.encounter.side_of(deeds.first()?.fighter))
            .filter(|&side| self.optimal[side])?;
        let (key, point) = self.dense.split(position.clone());
        let shares = &self.policy.shares(&key, point)?[side];
        let (asked, mut options) = ((key, side), self.options.borrow_mut());
        if !options.contains_key(&asked) {
            options.insert(asked.clone(), self.dense.deeds(&asked.0, side).ok()?);
        }
        let option = options[&asked].iter().position(|option| option == deeds);
        Some(option.map_or(0.0, |option| shares[option]))
    }

    fn odds_from(&self, nodes: &[Node], limits: &Limits) -> Vec<Option<Chances>> {
        let found = self.policy.odds_from(&starts(self.dense, nodes), &question_from_many(limits));
        let may_win = may_win(self.encounter);
        found.iter().flatten().map(|found| Some(Chances::solved(found, may_win))).collect()
    }
}
