//! Fits lists of weighted mixes to best play's, for a foe who would make use of any sure pick.
//!
//! Every move of a best mix is worth the same, so regrets say nothing here, and shares all.

use super::condition::{Case, Condition};
use super::rules::{Decision, Rule};

/// Weights are out of this, or in the search, where rounding would pass for a pattern, out of more.
const PARTS: f64 = 100.0;
const FINE_PARTS: f64 = 1e6;

/// The share of a fight's picks that a test must put right to be worth remembering.
const TOLL: f64 = 0.0002;

/// How many conditions are tried for each new rule.
const TRIED: usize = 4;

/// How often the weights are corrected for moves that are not always usable.
const SCALINGS: usize = 12;

/// Ever longer lists, none of more than `most_rules`. `moves` is how many each squad has.
pub(super) fn lists(moves: &[usize], decisions: &[Decision], most_rules: usize) -> Vec<Vec<Rule>> {
    let blank = |squad: usize, tests| Rule {
        squad,
        mix: (0..moves[squad]).map(|index| (index, 1)).collect(),
        tests,
    };
    let squads = (0..moves.len()).filter(|&squad| decisions.iter().any(|one| one.squad == squad));
    let mut rules: Vec<_> = squads.take(most_rules).map(|squad| blank(squad, Vec::new())).collect();
    let (toll, mut lists) =
        (TOLL * decisions.iter().map(|one| one.weight).sum::<f64>(), Vec::new());
    loop {
        let fitted = weighted(&rules, decisions, FINE_PARTS);
        let slots = rules
            .iter()
            .filter(|rule| rule.tests.is_empty())
            .flat_map(|rule| (0..moves[rule.squad]).map(|index| (rule.squad, index)));
        let found = slots.flat_map(|slot| {
            [1.0, -1.0].map(|sign| (slot.0, unexplained(&fitted, decisions, slot, sign, toll)))
        });
        let mut found: Vec<_> =
            found.filter(|(_, it)| !it.tests.is_empty() && it.gain > toll).collect();
        found.sort_by(|a, b| b.1.gain.total_cmp(&a.1.gain));
        // A new rule may hide those below it, so it is tried in each place.
        let longer = found.iter().take(TRIED).flat_map(|(squad, Condition { tests, .. })| {
            (0..rules.len()).map(|place| {
                let mut longer = rules.clone();
                longer.insert(place, blank(*squad, tests.clone()));
                (misfit(&weighted(&longer, decisions, FINE_PARTS), decisions), longer)
            })
        });
        let best =
            longer.take_while(|_| rules.len() < most_rules).min_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.filter(|it| it.0 < misfit(&fitted, decisions) - toll);
        lists.push(weighted(&rules, decisions, PARTS));
        match best {
            Some((_, longer)) => rules = longer,
            None => return lists,
        }
    }
}

/// How much of best play's picks some rules get wrong.
fn misfit(rules: &[Rule], decisions: &[Decision]) -> f64 {
    let each = decisions.iter().map(|one| {
        let gaps = shares(rules, one)
            .into_iter()
            .zip(&one.choices)
            .map(|(own, best)| (own - best.share).abs());
        one.weight * gaps.sum::<f64>()
    });
    each.sum()
}

/// The share that some rules give each choice.
fn shares(rules: &[Rule], one: &Decision) -> Vec<f64> {
    let rule = one.follow(rules).map(|place| &rules[place]);
    let weights: Vec<_> = (0..one.choices.len())
        .map(|at| f64::from(rule.map_or(1, |rule| one.weight_under(rule, at))))
        .collect();
    weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect()
}

/// Where best play makes a move more often than the rules do, or with a `sign` of -1, less often.
fn unexplained(
    rules: &[Rule],
    decisions: &[Decision],
    (squad, index): (usize, usize),
    sign: f64,
    toll: f64,
) -> Condition {
    let cases = decisions.iter().filter(|one| one.squad == squad).flat_map(|one| {
        let own = shares(rules, one)
            .into_iter()
            .enumerate()
            .filter(move |&(at, _)| one.choices[at].index == index);
        own.map(move |(at, share)| {
            (one.readings(at), sign * one.weight * (one.choices[at].share - share))
        })
    });
    let cases: Vec<Case<'_>> = cases.collect();
    let mut condition = Condition::rough(&cases, toll);
    condition.refine(&cases, toll);
    condition
}

/// Gives each rule the weights under which each move is made as often as best play makes it there.
fn weighted(blanks: &[Rule], decisions: &[Decision], parts: f64) -> Vec<Rule> {
    let each = blanks.iter().enumerate().filter_map(|(place, blank)| {
        let own: Vec<_> =
            decisions.iter().filter(|one| one.follow(blanks) == Some(place)).collect();
        let mut weights = vec![1.0; blank.mix.len()];
        for _ in 0..SCALINGS {
            let mut sums = vec![[0.0; 2]; weights.len()];
            for one in &own {
                let open = || {
                    (0..one.choices.len())
                        .filter(|&at| one.weight_under(blank, at) > 0)
                        .map(|at| one.choices[at])
                };
                let all =
                    open().map(|choice| weights[choice.index]).sum::<f64>().max(f64::MIN_POSITIVE);
                for choice in open() {
                    let [wanted, given] = &mut sums[choice.index];
                    (*wanted, *given) = (
                        *wanted + one.weight * choice.share,
                        *given + one.weight * weights[choice.index] / all,
                    );
                }
            }
            weights.iter_mut().zip(sums).for_each(|(weight, [wanted, given])| {
                *weight *= wanted / given.max(f64::MIN_POSITIVE)
            });
        }
        let all: f64 = weights.iter().sum();
        let whole = weights.iter().map(|weight| (parts * weight / all).round() as u32).enumerate();
        let mut mix: Vec<_> = whole.filter(|&(_, weight)| weight > 0).collect();
        if let [(_, only)] = &mut mix[..] {
            *only = 1;
        }
        (!mix.is_empty()).then(|| Rule { mix, ..blank.clone() })
    });
    each.collect()
}
