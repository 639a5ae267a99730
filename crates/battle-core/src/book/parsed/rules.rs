//! The Rules sheet.

use std::sync::Arc;

use battle_formula::{Mistake, did_you_mean, name_key, text_key};

use super::spelling::{self, Written};
use crate::book::draft::columns::RULES;
use crate::book::draft::columns::{FIGHTER, INCLUDE, INITIATIVE, RULE, SIDE, VALUE};
use crate::book::draft::{Draft, page};
use crate::book::findings::Findings;
use crate::encounter::program::FightRules;
use crate::entry::Entry;
use crate::fighter::find_name;
use crate::{MAX_LEVEL, Refill};

/// The rules that are settled for each fight.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub first: Option<First>,
    pub refill: Refill,
    /// The ticks between a fighter's timed turns.
    pub delay: Option<Written>,
}

/// Who goes first, whatever Initiative says.
#[derive(Clone, Debug)]
pub enum First {
    /// This fighter or side, in any fight that it is in.
    Named(String),
    Toss,
}

pub fn read(draft: &Draft, findings: &mut Findings) -> (FightRules, Defaults) {
    let (mut rules, mut defaults, mut seen) =
        (FightRules::default(), Defaults::default(), Vec::new());
    for (_, heading) in draft.rules.headings.iter().filter(|(key, _)| !page::is_known(key)) {
        findings.warn(heading, heading.mistake("this column is skipped", "keep to Rule and Value"));
    }
    for row in &draft.rules.rows {
        let [name, value] = [RULE, VALUE].map(|column| draft.rules.cell_or_blank(row, &column));
        let Some(rule) = RULES.into_iter().find(|rule| name_key(rule) == name_key(&name.text))
        else {
            let nearest = did_you_mean(&name.text, RULES).unwrap_or_default();
            let cure = format!("{nearest} The rules are {}", RULES.join(", "));
            findings.error(&name, name.mistake("this is not a rule", cure));
            continue;
        };
        if rule == INCLUDE {
            // It has been followed already.
            continue;
        } else if seen.iter().any(|(other, _)| *other == rule) {
            findings.error(&name, name.mistake("this rule is given twice", "remove one"));
        }
        seen.push((rule, value.clone()));
        if !row.contains_key(VALUE.name()) {
            continue;
        }
        let mut which = |words: &[&str]| {
            let found = words.iter().position(|word| name_key(word) == name_key(&value.text));
            let cure = format!("write {}", words.join(" or "));
            findings.take(
                &value,
                found.ok_or_else(|| value.mistake(format!("{rule} cannot be this"), cure)),
            )
        };
        match rule {
            "Turns" => {
                let turns = which(&["alternate", "simultaneous", "timed"]);
                (rules.is_simultaneous, rules.is_timed) = (turns == Some(1), turns == Some(2));
            }
            "Initiative" => rules.rolls_each_round = which(&["once", "each round"]) == Some(1),
            "Casualties" => {
                rules.defers_casualties = which(&["at once", "end of round"]) == Some(1)
            }
            "Delay" => {
                let expr = findings.take(&value, spelling::formula(&value));
                defaults.delay = expr.map(|expr| Written { expr, entry: value.clone() });
            }
            "First" => defaults.first = findings.take(&value, first(draft, &value)),
            "Refill" if which(&["always", "when-forced"]) == Some(1) => {
                defaults.refill = Refill::WhenForced
            }
            "Refill" => {}
            _ => {
                rules.rounds = findings.take(&value, spelling::whole(&value, 1..=MAX_LEVEL.into()))
            }
        }
        if rule == "Initiative"
            && rules.rolls_each_round
            && !draft.fighters.headings.contains_key(INITIATIVE.name())
        {
            let problem = "this does nothing, as fighters act in table order";
            findings.warn(&value, value.mistake(problem, "add an Initiative column to Fighters"));
        }
    }
    check_timing(draft, (rules, &defaults), &seen, findings);
    (rules, defaults)
}

/// Timed turns need a Delay, and have no order. `given` is each rule with its value.
fn check_timing(
    draft: &Draft,
    (rules, defaults): (FightRules, &Defaults),
    given: &[(&str, Arc<Entry>)],
    findings: &mut Findings,
) {
    let value =
        |rule: &str| given.iter().find(|it| it.0 == rule && !it.1.text.is_empty()).map(|it| &it.1);
    let mut refuse = |entry: Option<&Arc<Entry>>, problem: &str, cure: &str| {
        entry.inspect(|entry| findings.error(entry, entry.mistake(problem, cure)));
    };
    if !rules.is_timed {
        return refuse(
            value("Delay"),
            "Delay is only for timed turns",
            "set Turns to timed, or remove it",
        );
    }
    let cure = "add the rule Delay, with a formula like 4000 / speed";
    refuse(value("Turns").filter(|_| value("Delay").is_none()), "timed turns need a Delay", cure);
    let cure = "remove it, and let Delay decide, or set wait in a fight start trigger";
    let each_round = value("Initiative").filter(|_| rules.rolls_each_round);
    refuse(
        draft.fighters.headings.get(INITIATIVE.name()).or(each_round),
        "timed turns have no Initiative",
        cure,
    );
    refuse(
        value("First").filter(|_| defaults.first.is_some()),
        "in timed turns nobody is put First",
        cure,
    );
    let deferred = value("Casualties").filter(|_| rules.defers_casualties);
    refuse(deferred, "in timed turns casualties are taken at once", "remove this rule");
}

/// Whether the rule First names one of the book's fighters or sides.
pub fn names_a_leader(draft: &Draft) -> bool {
    matches!(read(draft, &mut Findings::default()).1.first, Some(First::Named(_)))
}

fn first(draft: &Draft, value: &Entry) -> Result<First, Mistake> {
    let typed = spelling::name(value)?;
    let cells = |column: battle_table::Column| {
        draft.fighters.rows.iter().filter_map(move |row| Some(row.get(column.name())?.words()))
    };
    let mut names: Vec<_> = cells(FIGHTER).chain(cells(SIDE)).collect();
    names.sort_by_cached_key(|name| text_key(name));
    names.dedup_by_key(|name| text_key(name));
    match find_name("fighter", &typed, names.iter().map(String::as_str)) {
        Ok(found) => Ok(First::Named(names.swap_remove(found))),
        Err(_) if text_key(&typed) == "random" => Ok(First::Toss),
        Err(_) => {
            let nearest = did_you_mean(&typed, names.iter().take(200)).unwrap_or_default();
            let cure = format!("{nearest} Name a row or a side of Fighters, or write random");
            Err(value.mistake("there is no such fighter or side", cure))
        }
    }
}
