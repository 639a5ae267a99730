//! Plays fights by a list of rules, and measures each pick against best play's.
//!
//! The regrets of a fight's picks add up, on average, to just what the rules fall short of best play
//! by. That sum is far less noisy than who won, so a few hundred fights tell two lists apart.

use battle_core::{Coach, Encounter, Error, Job, Limit, Limits, Offer, Side, Squad, Turn};
use battle_solve::cores;
use battle_solve::sampling::{CutOff, Finish, Luck};

use super::oracle::{Oracle, Rating};
use super::rules::{Choice, Decision, Rule};
use crate::smart::View;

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

/// The Weight of a move that is always picked, where others have their shares of it.
const WHOLE_WEIGHT: f64 = 10_000.0;

/// Who picks for the side.
#[derive(Clone, Copy)]
pub(super) enum Player<'r> {
    Best,
    /// A squad with no rule keeps its script.
    Rules(&'r [Rule]),
}

pub(super) struct Practice<'a> {
    encounter: &'a Encounter,
    pub oracle: &'a dyn Oracle,
    side: Side,
    /// Whether the foe plays as the oracle does, and not by its script.
    has_free_foe: bool,
    pub squads: &'a [Squad],
    /// Whether a squad goes by its script where no rule applies, and not at random.
    pub keeps_script: bool,
    fights: u64,
    pub cut_off: CutOff,
    pub limits: Limits,
}

/// What some fights showed.
#[derive(Default)]
pub(super) struct Record {
    /// How much less the picks are worth than best play's.
    pub loss: f64,
    pub decisions: Vec<Decision>,
}

impl<'a> Practice<'a> {
    /// Practice is not charged for, so it must look for a cancel itself.
    pub fn check_cancel(&self) -> Result<(), Error> {
        match self.limits.cancel.is_cancelled() {
            true => Err(Error::refused(Job::OptimalPlay, Limit::Work(self.limits.max_work))),
            false => Ok(()),
        }
    }

    /// `mean_levels` are those of best play.
    pub fn new(
        (encounter, oracle): (&'a Encounter, &'a dyn Oracle),
        (side, squads, has_free_foe): (Side, &'a [Squad], bool),
        mean_levels: f64,
        limits: Limits,
    ) -> Self {
        let fights = ((LEVELS as f64 / mean_levels) as u64).clamp(FIGHTS[0], FIGHTS[1]);
        let levels = MOST_LEVELS.min((PATIENCE * (mean_levels + 10.0)) as u32);
        Self {
            encounter,
            oracle,
            side,
            has_free_foe,
            squads,
            keeps_script: false,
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
            let (mut played, mut levels, mut notes) = (0, 0, Notes::default());
            for fight in (batch..self.fights).step_by(BATCHES as usize) {
                if fight >= FIGHTS[0] && levels > LEVELS_OF_SLOW_RULES / BATCHES {
                    break;
                }
                self.check_cancel()?;
                let earlier = record.decisions.len();
                let mut pupil = Pupil {
                    practice: self,
                    player,
                    takes_notes,
                    decisions: &mut record.decisions,
                    notes: &mut notes,
                    earlier,
                    worth: None,
                    is_judged: true,
                    loss: 0.0,
                };
                let dice = (Luck::new(seed, fight), self.cut_off);
                let run = playthrough.coached(
                    dice,
                    Side::BOTH.map(|side| side == self.side || self.has_free_foe),
                    &mut pupil,
                )?;
                let Pupil { worth, is_judged, loss, .. } = pupil;
                record.loss += loss;
                (played, levels) = (played + 1, levels + u64::from(run.levels));
                let result = match run.finish {
                    Finish::End(_) if is_judged => continue,
                    _ if is_judged && self.cut_off.levels == MOST_LEVELS => continue,
                    Finish::End(_) => {
                        [1.0, -1.0][self.side] * playthrough.worth(run) / self.oracle.scale()
                    }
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
        let batches = cores::try_map::<_, _, Error>(0..BATCHES, batch)?;
        Ok(Record {
            loss: batches.iter().map(|record| record.loss).sum(),
            decisions: batches.into_iter().flat_map(|record| record.decisions).collect(),
        })
    }
}

/// The lists that each pick fills afresh.
#[derive(Default)]
struct Notes {
    view: View,
    ratings: Vec<Rating>,
    offers: Vec<Offer>,
    decision: Decision,
}

/// Picks for the side in one fight, and keeps count of what its picks lose.
struct Pupil<'p> {
    practice: &'p Practice<'p>,
    notes: &'p mut Notes,
    player: Player<'p>,
    takes_notes: bool,
    decisions: &'p mut Vec<Decision>,
    /// How many of those are from other fights.
    earlier: usize,
    /// What the last pick that could be judged was worth, and whether all could be.
    worth: Option<f64>,
    is_judged: bool,
    loss: f64,
}

impl Coach for Pupil<'_> {
    fn begin(&mut self) {
        self.decisions.truncate(self.earlier);
        (self.worth, self.is_judged, self.loss) = (None, true, 0.0);
    }

    fn pick(&mut self, turn: &Turn<'_>, offers: &mut Vec<Offer>) -> bool {
        let (Practice { encounter, oracle, side, squads, keeps_script, .. }, notes) =
            (self.practice, &mut *self.notes);
        let squad = squads.iter().position(|squad| squad.fighters.contains(&turn.fighter()));
        let is_foe = encounter.side_of(turn.fighter()) != *side;
        let is_free = |offer: &Offer| {
            is_foe && offer.takes_one(turn)
                || squad.is_some_and(|at| squads[at].free_targets[offer.index].is_some())
        };
        notes.offers.clear();
        for offer in offers.iter() {
            if is_free(offer) {
                notes.offers.extend(offer.on_each_target(turn))
            } else {
                notes.offers.push(*offer)
            }
        }
        let best = (self.is_judged || is_foe)
            .then(|| oracle.rate(turn, &notes.offers, &mut notes.view, &mut notes.ratings))
            .flatten();
        if best.is_none() {
            notes.ratings.clear();
            notes.ratings.resize(notes.offers.len(), Rating::default());
        }
        if let Some(squad) = squad {
            notes.decision.fill(
                squad,
                notes.offers.iter().zip(&notes.ratings).map(|(offer, rating)| {
                    let fallback = if *keeps_script { offer.weight } else { 1.0 };
                    let readings = squads[squad].readings.iter().map(|it| it.value(turn, offer));
                    (
                        Choice {
                            index: offer.index,
                            regret: rating.regret,
                            share: rating.share,
                            fallback,
                        },
                        readings,
                    )
                }),
            );
        }
        let follows_oracle = best.is_some() && (is_foe || matches!(self.player, Player::Best));
        if follows_oracle {
            let weights = notes
                .offers
                .iter_mut()
                .zip(&notes.ratings)
                .map(|(offer, rating)| (offer, (rating.share * WHOLE_WEIGHT).round()));
            weights.for_each(|(offer, weight)| offer.weight = weight);
            // Teammates that have strayed from best play leave it no share.
            if notes.offers.iter().all(|offer| offer.weight == 0.0) {
                let least = (0..notes.offers.len())
                    .min_by(|&a, &b| notes.ratings[a].regret.total_cmp(&notes.ratings[b].regret));
                least.into_iter().for_each(|at| notes.offers[at].weight = 1.0);
            }
        }
        let rules = if let Player::Rules(rules) = self.player { rules } else { &[] };
        let rule = squad.and_then(|_| notes.decision.follow(rules)).map(|place| &rules[place]);
        let is_ruled =
            rule.is_some() || (!keeps_script && rules.iter().any(|rule| Some(rule.squad) == squad));
        for (at, offer) in notes.offers.iter_mut().enumerate().filter(|_| is_ruled) {
            offer.weight = rule.map_or(1, |rule| notes.decision.weight_under(rule, at)).into();
        }
        if !is_foe {
            self.judge(best, squad.is_some());
        }
        std::mem::swap(offers, &mut self.notes.offers);
        follows_oracle || is_ruled
    }
}

impl Pupil<'_> {
    /// Counts what the pick in the notes loses, given what the best is worth.
    fn judge(&mut self, best: Option<f64>, is_of_a_squad: bool) {
        let Notes { offers, ratings, decision, .. } = &*self.notes;
        let all: f64 = offers.iter().map(|offer| offer.weight).sum();
        self.is_judged = best.is_some() && (all > 0.0 || offers.is_empty());
        if let Some(best) = best.filter(|_| self.is_judged) {
            let regret: f64 = offers
                .iter()
                .zip(ratings)
                .map(|(offer, rating)| offer.weight / all * rating.regret)
                .sum();
            (self.worth, self.loss) = (Some(best - regret), self.loss + regret);
            if self.takes_notes && is_of_a_squad && decision.choices.len() > 1 {
                self.decisions.push(decision.clone());
            }
        }
    }
}

/// No one pick loses anything by putting off a sure win, so those that did share what a stall lost.
fn blame_for_stalling(decisions: &mut [Decision], shortfall: f64) {
    let share = shortfall.max(0.0) / decisions.len() as f64;
    let choices = decisions.iter_mut().flat_map(|decision| &mut decision.choices);
    choices.filter(|choice| choice.regret > 0.0).for_each(|choice| choice.regret += share);
}
