//! Fits a list of rules to some decisions, so that its picks cause the least regret.

use battle_core::{Cancel, Squad};
use battle_solve::cores;

use super::condition::{Case, Condition};
use super::rules::{Decision, Rule, size};

/// How many of the most promising new rules get their tests refined.
const FINALISTS: usize = 4;

/// How often each rule is taken out, to see whether another does better.
const SWEEPS: usize = 2;

pub(super) struct Fit<'a> {
    pub squads: &'a [Squad],
    pub decisions: &'a [Decision],
    pub most_rules: usize,
    /// What each rule and each test must save to be worth remembering.
    pub toll: f64,
    pub cancel: Cancel,
}

impl Fit<'_> {
    /// The best list found by starting from this one.
    pub fn improved(&self, mut rules: Vec<Rule>) -> Vec<Rule> {
        for _ in 0..SWEEPS {
            let before = rules.clone();
            while rules.len() < self.most_rules
                && let Some(longer) = self.with_one_more(&rules)
            {
                rules = longer;
            }
            for old in rules.clone() {
                let rest: Vec<_> = rules.iter().filter(|&rule| *rule != old).cloned().collect();
                let other = self.with_one_more(&rest).unwrap_or(rest);
                if self.cost(&other) < self.cost(&rules) {
                    rules = other;
                }
            }
            if rules == before {
                break;
            }
        }
        rules
    }

    fn cost(&self, rules: &[Rule]) -> f64 {
        let regrets = self.decisions.iter().map(|one| one.weight * one.outcome(rules).1);
        regrets.sum::<f64>() + self.toll * size(rules) as f64
    }

    /// The list with the best new rule in its best place, if that pays.
    pub fn with_one_more(&self, rules: &[Rule]) -> Option<Vec<Rule>> {
        let lists =
            self.longer_lists(rules, FINALISTS).into_iter().map(|list| (self.cost(&list), list));
        let (cost, longer) = lists.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (cost < self.cost(rules)).then_some(longer)
    }

    /// The list with each of so many of the most promising new rules.
    pub fn longer_lists(&self, rules: &[Rule], count: usize) -> Vec<Vec<Rule>> {
        if self.cancel.is_cancelled() {
            return Vec::new();
        }
        let outcomes: Vec<_> = self.decisions.iter().map(|one| one.outcome(rules)).collect();
        let cases = |(place, squad, index): (usize, usize, usize)| -> Vec<Case<'_>> {
            let open = self.decisions.iter().zip(&outcomes);
            let open = open.filter(|(one, (decider, _))| one.squad == squad && *decider >= place);
            // A move's targets share its gain, which is right if the rule lets all of them through.
            let gains = open.flat_map(|(one, (_, regret))| {
                let own = move || {
                    (0..one.choices.len()).filter(move |&at| one.choices[at].index == index)
                };
                let weight = one.weight / own().count() as f64;
                own().map(move |at| (one.readings(at), weight * (regret - one.choices[at].regret)))
            });
            gains.filter(|&(_, gain)| gain != 0.0).collect()
        };
        // Of equal places, the last comes first.
        let places = (0..=rules.len()).rev().flat_map(|place| {
            let squads = self.squads.iter().enumerate();
            squads
                .flat_map(move |(at, squad)| (0..squad.moves.len()).map(move |it| (place, at, it)))
        });
        // A rule is the same just before or after one that cannot contradict it.
        let places = places.filter(|&(place, squad, index)| {
            rules.get(place).is_none_or(|next| {
                next.squad == squad
                    && (next.mix[0].0 != index || self.squads[squad].free_targets[index].is_some())
            })
        });
        let rough = |slot| (slot, Condition::rough(&cases(slot), self.toll));
        let mut found = cores::map(places, rough);
        found.sort_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
        found.truncate(count);
        cores::map(&mut found, |(slot, condition)| condition.refine(&cases(*slot), self.toll));
        let lists = found.into_iter().map(|((place, squad, index), Condition { tests, .. })| {
            let mut longer = rules.to_vec();
            longer.insert(place, Rule { squad, mix: vec![(index, 1)], tests });
            longer
        });
        lists.collect()
    }
}

/// About `most` of the decisions, weighted to stand for them all. High stakes are kept first.
pub(super) fn thinned(decisions: Vec<Decision>, most: usize) -> Vec<Decision> {
    let stride = decisions.iter().map(Decision::stake).sum::<f64>() / most as f64;
    let mut due = 0.5;
    let kept = decisions.into_iter().filter(|decision| decision.stake() > 0.0).filter_map(
        |mut decision| {
            let chance = (decision.stake() / stride).min(1.0);
            due += chance;
            (due >= 1.0).then(|| {
                due -= 1.0;
                decision.weight /= chance;
                decision
            })
        },
    );
    kept.collect()
}
