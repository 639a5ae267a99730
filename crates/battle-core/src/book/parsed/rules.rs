//! The Rules sheet.

use battle_formula::{Mistake, did_you_mean, name_key, text_key};

use super::spelling;
use crate::book::draft::columns::RULES;
use crate::book::draft::columns::{FIGHTER, INITIATIVE, RULE, SIDE, VALUE};
use crate::book::draft::{Draft, page};
use crate::book::findings::Findings;
use crate::encounter::program::FightRules;
use crate::entry::Entry;
use crate::fighter::find_name;
use crate::{MAX_LEVEL, Refill};

/// The rules that a caller may override.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    pub first: Option<First>,
    pub refill: Refill,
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
            let cure =
                format!("{nearest} The rules are Turns, Initiative, Rounds, First and Refill");
            findings.error(&name, name.mistake("this is not a rule", cure));
            continue;
        };
        if seen.contains(&rule) {
            findings.error(&name, name.mistake("this rule is given twice", "remove one"));
        }
        seen.push(rule);
        if !row.contains_key(VALUE.name()) {
            continue;
        }
        let mut is_second = |words: [&str; 2]| {
            let found = words.iter().position(|word| name_key(word) == name_key(&value.text));
            let cure = format!("write {}", words.join(" or "));
            findings.take(
                &value,
                found.ok_or_else(|| value.mistake(format!("{rule} cannot be this"), cure)),
            ) == Some(1)
        };
        match rule {
            "Turns" => rules.is_simultaneous = is_second(["alternate", "simultaneous"]),
            "Initiative" => rules.rolls_each_round = is_second(["once", "each round"]),
            "First" => defaults.first = findings.take(&value, first(draft, &value)),
            "Refill" if is_second(["always", "when-forced"]) => {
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
    (rules, defaults)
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
