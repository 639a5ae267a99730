//! What either solver has found so far, and how that becomes [`Odds`].

use battle_core::{Error, Limit, Pair, Side};

use crate::chances::Chances;
use crate::duel::loosen::limit_of;
use crate::odds::{Odds, Stop};

/// Collects a fight's knock-outs level by level, for either solver.
pub(crate) struct Ledger {
    knockouts: Vec<Pair<f64>>,
    hp_left: Pair<f64>,
    /// The chance of the draws found so far.
    pub draw: f64,
}

/// What a solver knows about the probability that it has not accounted for.
pub(crate) struct Remainder {
    /// The chance that the fight is still going on.
    pub live: f64,
    /// The error of the solver's shortcuts.
    pub error: f64,
    /// For each ending, whether those two might end that way.
    pub open: [bool; 3],
    pub stop: Stop,
}

impl Ledger {
    pub fn new() -> Self {
        Self { knockouts: vec![[0.0; 2]], hp_left: [0.0; 2], draw: 0.0 }
    }

    /// The last level recorded.
    pub fn level(&self) -> u32 {
        self.knockouts.len() as u32 - 1
    }

    /// Records the next level: `winner`'s chance to win on it, and that chance weighted by its HP.
    pub fn record(&mut self, winner: Side, chance: f64, hp_left: f64) {
        let mut level = [0.0; 2];
        level[winner] = chance;
        self.knockouts.push(level);
        self.hp_left[winner] += hp_left;
    }

    pub fn wins(&self) -> Pair<f64> {
        // The small late terms go first, so that they are not rounded away.
        Side::BOTH.map(|side| self.knockouts.iter().rev().map(|level| level[side]).sum())
    }

    /// Why to stop before playing another level, if there is a reason.
    pub fn reason_to_stop(&self, within: Option<u32>, is_settled: bool) -> Option<Stop> {
        if is_settled || within == Some(self.level()) {
            return Some(Stop::Settled);
        }
        let last = battle_core::MAX_LEVEL;
        (self.level() == last).then_some(Stop::Limit(Limit::Levels(last)))
    }

    pub fn close(
        self,
        within: Option<u32>,
        remainder: Remainder,
        final_hp: Pair<Vec<(u32, f64)>>,
    ) -> Odds {
        let Remainder { live, error, open, stop } = remainder;
        let wins = self.wins();
        let chances = match within {
            None => Chances::new([wins[0], wins[1], self.draw], live + error, open),
            Some(last) => {
                let (cut_off, error) =
                    if last == self.level() { (live, error) } else { (0.0, live + error) };
                Chances::within(wins, self.draw + cut_off, error, [open[0], open[1]])
            }
        };
        let remaining_hp = Side::BOTH.map(|s| (wins[s] > 0.0).then(|| self.hp_left[s] / wins[s]));
        let final_hp = Side::BOTH.into_iter().zip(final_hp).map(|(side, as_winner)| {
            let falls = Some((0, wins[side.foe()])).filter(|&(_, chance)| chance > 0.0);
            falls.into_iter().chain(as_winner).collect()
        });
        let by_level = (0_u32..).zip(&self.knockouts);
        let rounds: f64 =
            by_level.map(|(level, [a, b])| f64::from(level.div_ceil(2)) * (a + b)).sum();
        Odds {
            sample: None,
            chances,
            knockouts: self.knockouts,
            remaining_hp,
            final_hp: final_hp.collect(),
            stalemates: Vec::new(),
            mean_rounds: Some(wins[0] + wins[1]).filter(|&ended| ended > 0.0).map(|e| rounds / e),
            exploitability: None,
            stop,
            late: Default::default(),
            may_be_solvable: false,
            learnt: None,
            figures: Default::default(),
        }
        .without_unknown_means()
    }
}

/// Turns running out of work or memory into a reason to stop; any other error stays one.
pub(crate) fn stop_for(error: Error) -> Result<Stop, Error> {
    limit_of(&error).map(Stop::Limit).ok_or(error)
}
