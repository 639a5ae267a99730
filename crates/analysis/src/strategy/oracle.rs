//! What says how good each move is: best play's values, or else what smart play has learnt.

use std::sync::OnceLock;

use battle_core::{Deed, Dense, Encounter, Offer, Pair, Side, Turn};
use battle_solve::lattice::Policy;

use crate::smart::{Player, View};

/// What it costs to make a move that is as good as best play's, but may never get on with it.
const TIE_BREAK: f64 = 1e-9;

/// What one offer comes to.
#[derive(Clone, Copy, Default)]
pub(super) struct Rating {
    /// How much less it is worth than the best.
    pub regret: f64,
    /// How often best play picks it.
    pub share: f64,
}

pub(super) trait Oracle: Sync {
    /// What its worths are shares of.
    fn scale(&self) -> f64;

    /// Rates each offer, and returns what the best is worth to the side that picks, if that is known.
    fn rate(
        &self,
        turn: &Turn<'_>,
        offers: &[Offer],
        view: &mut View,
        ratings: &mut Vec<Rating>,
    ) -> Option<f64>;
}

pub(super) struct Solved<'a, 'g> {
    encounter: &'a Encounter,
    dense: &'a Dense<'g>,
    policy: &'a Policy<'a, Dense<'g>>,
    /// By key, what each option of each free side is.
    deeds: Vec<OnceLock<Pair<Vec<Vec<Deed>>>>>,
}

impl<'a, 'g> Solved<'a, 'g> {
    pub fn new(
        encounter: &'a Encounter,
        dense: &'a Dense<'g>,
        policy: &'a Policy<'a, Dense<'g>>,
    ) -> Self {
        Self { encounter, dense, policy, deeds: vec![OnceLock::new(); policy.key_count()] }
    }
}

impl Oracle for Solved<'_, '_> {
    fn scale(&self) -> f64 {
        self.dense.stake()
    }

    fn rate(
        &self,
        turn: &Turn<'_>,
        offers: &[Offer],
        _: &mut View,
        ratings: &mut Vec<Rating>,
    ) -> Option<f64> {
        let ((key, point), side) =
            (self.dense.split(turn.position()), self.encounter.side_of(turn.fighter()));
        let found = self.policy.worths(&key, point, side.into())?;
        let deeds = &self.deeds[found.key].get_or_init(|| {
            Side::BOTH.map(|side| self.dense.deeds(&key, side).unwrap_or_default())
        })[side];
        // Teammates who have picked have done so, and those who are yet to are trusted to pick well.
        let options = found.options.iter().zip(deeds).filter_map(|(option, deeds)| {
            let (worth, share) = option.filter(|_| turn.agrees_with(deeds))?;
            Some((
                worth - TIE_BREAK * (1.0 - share),
                share,
                deeds.iter().find(|deed| deed.fighter == turn.fighter())?,
            ))
        });
        let best = options.clone().map(|(worth, ..)| worth).reduce(f64::max)?;
        ratings.clear();
        for offer in offers {
            let ways = options.clone().filter(|(.., deed)| offer.covers(deed));
            let is_best_of_its_deed = |at: usize, (worth, _, deed): (f64, f64, &Deed)| {
                ways.clone()
                    .enumerate()
                    .all(|(other, it)| it.2 != deed || (it.0, at) <= (worth, other))
            };
            let own = ways.clone().enumerate().filter(|&(at, way)| is_best_of_its_deed(at, way));
            let (sum, count) =
                own.fold((0.0, 0.0), |(sum, count), (_, way)| (sum + way.0, count + 1.0));
            (count > 0.0).then_some(())?;
            ratings.push(Rating {
                regret: best - sum / count,
                share: ways.clone().map(|way| way.1).sum(),
            });
        }
        Some(best)
    }
}

impl Oracle for Player<'_> {
    fn scale(&self) -> f64 {
        self.mind.scale
    }

    fn rate(
        &self,
        turn: &Turn<'_>,
        offers: &[Offer],
        view: &mut View,
        ratings: &mut Vec<Rating>,
    ) -> Option<f64> {
        let mind = &self.mind;
        if mind.weigh(turn, offers, view).is_none() {
            mind.read(turn, view);
            mind.tag(turn, view);
        }
        let (trace, options) = (mind.critic.trace(&view.inputs), 0..view.options.len());
        let gain = |option: usize| f64::from(mind.critic.output(&trace, view.tags(option)));
        let (best, favourite) =
            (options.clone().map(gain).fold(f64::MIN, f64::max), view.favourite());
        let share = |option: usize| {
            if self.mixes(turn) {
                view.shares[option].into()
            } else {
                f64::from(option == favourite)
            }
        };
        ratings.clear();
        ratings.extend(offers.iter().map(|offer| {
            let own = || options.clone().filter(|&option| offer.includes(&view.options[option]));
            let regret =
                own().map(|option| best - gain(option)).sum::<f64>() / own().count().max(1) as f64;
            Rating { regret, share: own().map(share).sum() }
        }));
        Some(f64::from(mind.worth(&trace)) * [1.0, -1.0][self.fight.side_of(turn.fighter())])
    }
}
