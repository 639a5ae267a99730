//! Improves a list of rules a step at a time, in a fight that is too large to solve.
//!
//! Learnt values are too rough to tell a good list from a bad one. So they only propose changes, and a
//! [`Jury`] decides by real fights.

use battle_core::Error;

use super::jury::Jury;
use super::practice::Player;
use super::rules::{Decision, Rule};
use super::search::Search;

/// How many new rules each set of decisions proposes.
const PROPOSALS: usize = 8;

/// The most races for each rule that is allowed, and the most in a row that may bring nothing.
const RACES_EACH: usize = 2;
const MOST_MISSES: u32 = 2;

pub(super) fn climb(search: &Search<'_>, jury: &Jury<'_>) -> Result<Vec<Rule>, Error> {
    let (taught, mut best, mut misses) = (search.decisions(Player::Best, 1)?, Vec::new(), 0);
    for race in 0..(RACES_EACH * search.most_rules) as u64 {
        let met = search.decisions(Player::Rules(&best), race + 2)?;
        let proposed = [&met, &taught].map(|decisions| proposals(search, decisions, &best));
        let mut lists = Vec::new();
        for list in proposed.into_iter().flatten().chain(neighbours(&best)) {
            if list != best && list.len() <= search.most_rules && !lists.contains(&list) {
                lists.push(list);
            }
        }
        match jury.winner(&best, lists, race)? {
            Some(better) => (best, misses) = (better, 0),
            None if misses + 1 == MOST_MISSES => break,
            None => misses += 1,
        }
    }
    Ok(best)
}

/// The list with one more rule, or with one squad's rules or all of them fitted anew.
fn proposals(search: &Search<'_>, decisions: &[Decision], rules: &[Rule]) -> Vec<Vec<Rule>> {
    let fit = search.fit(decisions);
    let whole = fit.improved(rules.to_vec());
    let spliced = (0..fit.squads.len()).map(|squad| {
        let others = rules.iter().filter(|rule| rule.squad != squad);
        others.chain(whole.iter().filter(|rule| rule.squad == squad)).cloned().collect()
    });
    let longer = fit.longer_lists(rules, PROPOSALS).into_iter();
    longer.chain(spliced).chain([whole.clone()]).collect()
}

/// The list without each rule and each test, and with each edge moved either way.
fn neighbours(rules: &[Rule]) -> Vec<Vec<Rule>> {
    let mut all = Vec::new();
    let mut change = |edit: &dyn Fn(&mut Vec<Rule>)| {
        all.push(rules.to_vec());
        all.last_mut().into_iter().for_each(edit);
    };
    for (place, rule) in rules.iter().enumerate() {
        change(&|list| _ = list.remove(place));
        for (at, test) in rule.tests.iter().enumerate() {
            change(&|list| _ = list[place].tests.remove(at));
            // An edge at 0 may be that of a text, which has no other.
            for way in [-1, 1].into_iter().filter(|_| test.edge != 0) {
                change(&|list| list[place].tests[at].edge += way * (test.edge.abs() / 4).max(1));
            }
        }
    }
    all
}
