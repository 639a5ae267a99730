//! Looks for the list of rules that loses least against best play.
//!
//! Rules fitted to the positions that best play meets go on to meet others, where they may be bad.
//! So each list is played, and the next is fitted to all that has been met. What that misses is
//! found by trying small changes in play.

use battle_core::Error;

use super::fit::{Fit, thinned};
use super::practice::{Player, Practice};
use super::rules::{Decision, Rule, size};

/// How many lists are fitted, and how many decisions are kept from playing each.
const FITS: u64 = 10;
const DECISIONS: usize = 2_000;

/// How much a decision counts once another list has been played.
const MEMORY: f64 = 0.6;

/// How many times small changes are tried.
const POLISHES: usize = 3;

/// The dice on which lists are compared, which none is fitted to.
const TRIAL_SEED: u64 = 0;

/// A list with what it loses, and a toll for its size.
struct Trial {
    rules: Vec<Rule>,
    cost: f64,
}

pub(super) struct Search<'p> {
    pub practice: &'p Practice<'p>,
    pub most_rules: usize,
    /// What each rule and each test must save to be worth remembering.
    pub toll: f64,
}

impl Search<'_> {
    pub fn best_rules(&self) -> Result<Vec<Rule>, Error> {
        let mut best = Trial { rules: Vec::new(), cost: f64::INFINITY };
        let (mut decisions, mut rules) = (self.decisions(Player::Best, 1)?, Vec::new());
        for round in 0..FITS {
            // A fresh start now and then gets out of a list whose rules only suit each other.
            rules = self.fit(&decisions).improved(if round % 3 == 0 { Vec::new() } else { rules });
            self.try_out(rules.clone(), &mut best)?;
            // With less than this to gain, not one more rule could pay.
            if best.cost < self.toll * (size(&best.rules) + 1) as f64 {
                break;
            }
            decisions.iter_mut().for_each(|decision| decision.weight *= MEMORY);
            let mut new = self.decisions(Player::Rules(&rules), round + 2)?;
            new.iter_mut().for_each(|decision| decision.weight *= 1.0 - MEMORY);
            decisions = thinned([decisions, new].concat(), 2 * DECISIONS);
        }
        for _ in 0..POLISHES {
            let before = best.cost;
            self.polish(&mut best)?;
            if best.cost > before - self.toll {
                break;
            }
        }
        Ok(best.rules)
    }

    pub fn decisions(&self, player: Player<'_>, seed: u64) -> Result<Vec<Decision>, Error> {
        Ok(thinned(self.practice.play(player, seed, true)?.decisions, DECISIONS))
    }

    pub fn fit<'d>(&'d self, decisions: &'d [Decision]) -> Fit<'d> {
        Fit {
            squads: self.practice.squads,
            decisions,
            most_rules: self.most_rules,
            toll: self.toll,
            cancel: self.practice.limits.cancel,
        }
    }

    /// Makes `rules` the best if they are, and says whether they were.
    fn try_out(&self, rules: Vec<Rule>, best: &mut Trial) -> Result<bool, Error> {
        if rules == best.rules && best.cost.is_finite() {
            return Ok(false);
        }
        let cost = self.practice.loss(&rules, TRIAL_SEED)? + self.toll * size(&rules) as f64;
        let is_better = cost < best.cost;
        if is_better {
            *best = Trial { rules, cost };
        }
        Ok(is_better)
    }

    /// Tries the list without each rule and each test, with each edge moved, and with one more rule.
    fn polish(&self, best: &mut Trial) -> Result<(), Error> {
        for place in (0..best.rules.len()).rev() {
            let mut shorter = best.rules.clone();
            shorter.remove(place);
            if self.try_out(shorter, best)? {
                continue;
            }
            for test in (0..best.rules[place].tests.len()).rev() {
                let mut plainer = best.rules.clone();
                plainer[place].tests.remove(test);
                if !self.try_out(plainer, best)? {
                    self.move_edge(place, test, best)?;
                }
            }
        }
        if best.rules.len() < self.most_rules {
            let decisions = self.decisions(Player::Rules(&best.rules), FITS + 2)?;
            if let Some(longer) = self.fit(&decisions).with_one_more(&best.rules) {
                self.try_out(longer, best)?;
            }
        }
        Ok(())
    }

    /// Moves an edge by about a twentieth, and on in the same direction for as long as that helps.
    fn move_edge(&self, place: usize, test: usize, best: &mut Trial) -> Result<(), Error> {
        let step = (best.rules[place].tests[test].edge.abs() / 20).max(1);
        for step in [step, -step] {
            let mut has_moved = false;
            loop {
                let mut moved = best.rules.clone();
                moved[place].tests[test].edge += step;
                if !self.try_out(moved, best)? {
                    break;
                }
                has_moved = true;
            }
            if has_moved {
                break;
            }
        }
        Ok(())
    }
}
