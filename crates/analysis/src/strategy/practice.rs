//! Plays fights by a list of rules, and measures each pick against best play's.
//!
//! The regrets of a fight's picks add up, on average, to just what the rules fall short of best play
//! by. That sum is far less noisy than who won, so a few hundred fights tell two lists apart.

use std::sync::OnceLock;

use battle_core::{
    Deed, Dense, Encounter, End, Error, Job, Limit, Limits, Offer, Position, Side, Squad,
};
use battle_solve::lattice::Policy;
use battle_solve::sampling::{CutOff, Finish, Luck};
use rayon::prelude::*;

use super::rules::{Choice, Decision, Rule};

/// About how many levels one practice plays, and the fewest and the most fights.
const LEVELS: u64 = 60_000;
const FIGHTS: [u64; 2] = [64, 8_192];

/// Rules that drag fights out get fewer of them, so that a practice has at most about these levels.
const LEVELS_OF_SLOW_RULES: u64 = 2 * LEVELS;

/// Fights go to the threads in so many batches, whatever their number.
const BATCHES: u64 = 8;

/// Rules that take this many times as long as best play are taken to stall.
const PATIENCE: f64 = 10.0;

/// A fight that may well be longer than this is judged by its picks so far, which bounds the work.
const MOST_LEVELS: u32 = 4_000;

/// What it costs to make a move that is as good as best play's, but may never get on with it.
const TIE_BREAK: f64 = 1e-9;

/// Who picks for the side.
#[derive(Clone, Copy)]
pub(super) enum Player<'r> {
    Best,
    /// A squad with no rule keeps its script.
    Rules(&'r [Rule]),
}

pub(super) struct Practice<'a, 'g> {
    encounter: &'a Encounter,
    dense: &'a Dense<'g>,
    policy: &'a Policy<'a, Dense<'g>>,
    side: Side,
    pub squads: &'a [Squad],
    /// By key, what each option is.
    deeds: Vec<OnceLock<Vec<Vec<Deed>>>>,
    fights: u64,
    cut_off: CutOff,
    pub limits: Limits,
}

/// What some fights showed.
#[derive(Default)]
pub(super) struct Record {
    /// How much less the picks are worth than best play's.
    pub loss: f64,
    pub decisions: Vec<Decision>,
}

impl<'a, 'g> Practice<'a, 'g> {
    /// `mean_levels` are those of best play.
    pub fn new(
        (encounter, dense, policy): (&'a Encounter, &'a Dense<'g>, &'a Policy<'a, Dense<'g>>),
        (side, squads): (Side, &'a [Squad]),
        mean_levels: f64,
        limits: Limits,
    ) -> Self {
        let fights = ((LEVELS as f64 / mean_levels) as u64).clamp(FIGHTS[0], FIGHTS[1]);
        let levels = MOST_LEVELS.min((PATIENCE * (mean_levels + 10.0)) as u32);
        Self {
            encounter,
            dense,
            policy,
            side,
            squads,
            deeds: vec![OnceLock::new(); policy.key_count()],
            fights: fights.next_multiple_of(BATCHES),
            cut_off: CutOff { levels, work: u64::MAX },
            limits,
        }
    }

    /// How much less some rules are worth than best play, on the dice of one seed.
    pub fn loss(&self, rules: &[Rule], seed: u64) -> Result<f64, Error> {
        Ok(self.play(Player::Rules(rules), seed, false)?.loss)
    }

    pub fn play(&self, player: Player<'_>, seed: u64, takes_notes: bool) -> Result<Record, Error> {
        let batch = |batch: u64| {
            let (mut playthrough, mut record) = (self.encounter.playthrough(), Record::default());
            let (mut played, mut levels) = (0, 0);
            for fight in (batch..self.fights).step_by(BATCHES as usize) {
                if fight >= FIGHTS[0] && levels > LEVELS_OF_SLOW_RULES / BATCHES {
                    break;
                }
                // Practice is not charged for, so it must look for itself.
                if self.limits.cancel.is_cancelled() {
                    let limit = Limit::Work(self.limits.max_work);
                    return Err(Error::refused(Job::OptimalPlay, limit));
                }
                // What the last pick that could be judged was worth, and whether all could be.
                let (mut worth, mut is_judged, earlier) = (None, true, record.decisions.len());
                let coach = |position: &Position, user: usize, offers: &mut [Offer]| {
                    let judged = self.judge(position, offers).filter(|_| is_judged);
                    let regrets = judged.as_ref().map(|(_, regrets)| &regrets[..]);
                    let decision = self.decision(position, user, offers, regrets);
                    let overrules = decision.as_ref().is_some_and(|it| pick(player, it, offers));
                    let all: f64 = offers.iter().map(|offer| offer.weight).sum();
                    is_judged = judged.is_some() && (all > 0.0 || offers.is_empty());
                    if let Some((best, regrets)) = judged.filter(|_| is_judged) {
                        let shares = offers.iter().map(|offer| offer.weight / all);
                        let regret: f64 = shares.zip(regrets).map(|(share, r)| share * r).sum();
                        (worth, record.loss) = (Some(best - regret), record.loss + regret);
                        record
                            .decisions
                            .extend(decision.filter(|it| takes_notes && it.stake() > 0.0));
                    }
                    overrules
                };
                let dice = (Luck::new(seed, fight), self.cut_off);
                let run = playthrough.coached(dice, self.side, coach)?;
                (played, levels) = (played + 1, levels + u64::from(run.levels));
                let result = match run.finish {
                    Finish::End(_) if is_judged => continue,
                    _ if is_judged && self.cut_off.levels == MOST_LEVELS => continue,
                    Finish::End(End::Win(winner)) if winner == self.side.into() => 1.0,
                    Finish::End(End::Win(_)) => -1.0,
                    _ => 0.0,
                };
                let shortfall = worth.unwrap_or(1.0) - result;
                record.loss += shortfall;
                if is_judged {
                    blame_for_stalling(&mut record.decisions[earlier..], shortfall);
                }
            }
            let weight = 1.0 / (played * BATCHES) as f64;
            record.decisions.iter_mut().for_each(|decision| decision.weight = weight);
            Ok(Record { loss: record.loss * weight, ..record })
        };
        let batches: Vec<_> =
            (0..BATCHES).into_par_iter().map(batch).collect::<Result<_, Error>>()?;
        Ok(Record {
            loss: batches.iter().map(|record| record.loss).sum(),
            decisions: batches.into_iter().flat_map(|record| record.decisions).collect(),
        })
    }

    /// What best play is worth to the side, and how much less each offer is, if that is known.
    fn judge(&self, position: &Position, offers: &[Offer]) -> Option<(f64, Vec<f64>)> {
        let (key, point) = self.dense.split(position.clone());
        let found = self.policy.worths(&key, point)?;
        let deeds = self.deeds[found.key]
            .get_or_init(|| self.dense.deeds(&key, self.side).unwrap_or_default());
        let options = found.pairs.iter().zip(deeds).filter_map(|(pair, deed)| {
            let (worth, share) = (*pair)?;
            Some(([worth, -worth][self.side] - TIE_BREAK * (1.0 - share), deed))
        });
        let best = options.clone().map(|(worth, _)| worth).reduce(f64::max)?;
        let regret = |offer: &Offer| {
            let ways =
                options.clone().filter(|(_, deeds)| deeds.iter().any(|deed| offer.covers(deed)));
            let (sum, count) = ways.fold((0.0, 0.0), |(sum, n), (worth, _)| (sum + worth, n + 1.0));
            (count > 0.0).then(|| best - sum / count)
        };
        Some((best, offers.iter().map(regret).collect::<Option<_>>()?))
    }

    /// `None` unless the user is of a squad, and has a choice or a script that would pass.
    fn decision(
        &self,
        position: &Position,
        user: usize,
        offers: &[Offer],
        regrets: Option<&[f64]>,
    ) -> Option<Decision> {
        let squad = self.squads.iter().position(|squad| squad.fighters.contains(&user))?;
        let choices = offers.iter().enumerate().map(|(at, offer)| Choice {
            index: offer.index,
            regret: regrets.map_or(0.0, |regrets| regrets[at]),
            readings: self.squads[squad]
                .readings
                .iter()
                .map(|it| it.value(position, offer))
                .collect(),
        });
        Some(Decision { squad, weight: 1.0, choices: choices.collect() })
    }
}

/// No one pick loses anything by putting off a sure win, so those that did share what a stall lost.
fn blame_for_stalling(decisions: &mut [Decision], shortfall: f64) {
    let share = shortfall.max(0.0) / decisions.len() as f64;
    let choices = decisions.iter_mut().flat_map(|decision| &mut decision.choices);
    choices.filter(|choice| choice.regret > 0.0).for_each(|choice| choice.regret += share);
}

/// Weights the offers as `player` would, and says whether that overrules the script.
fn pick(player: Player<'_>, decision: &Decision, offers: &mut [Offer]) -> bool {
    let chosen = match player {
        Player::Best => {
            let regret = |at: &usize| decision.choices[*at].regret;
            (0..offers.len()).min_by(|a, b| regret(a).total_cmp(&regret(b)))
        }
        Player::Rules(rules) if rules.iter().all(|rule| rule.squad != decision.squad) => {
            return false;
        }
        Player::Rules(rules) => decision.follow(rules).map(|(_, at)| at),
    };
    for (at, offer) in offers.iter_mut().enumerate() {
        offer.weight = f64::from(chosen.is_none_or(|chosen| chosen == at));
    }
    true
}
