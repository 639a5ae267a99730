//! The Rules sheet.

use battle_formula::{did_you_mean, name_key};

use super::spelling;
use crate::MAX_LEVEL;
use crate::book::draft::columns::{INITIATIVE, RULE, VALUE};
use crate::book::draft::setting::RULES;
use crate::book::draft::{Draft, page};
use crate::book::findings::Findings;
use crate::encounter::program::FightRules;

pub fn read(draft: &Draft, findings: &mut Findings) -> FightRules {
    let (mut rules, mut seen) = (FightRules::default(), Vec::new());
    for (_, heading) in draft.rules.headings.iter().filter(|(key, _)| !page::is_known(key)) {
        findings.warn(heading, heading.mistake("this column is skipped", "keep to Rule and Value"));
    }
    for row in &draft.rules.rows {
        let [name, value] = [RULE, VALUE].map(|column| draft.rules.cell_or_blank(row, &column));
        let Some(rule) = RULES.into_iter().find(|rule| name_key(rule) == name_key(&name.text))
        else {
            let nearest = did_you_mean(&name.text, RULES).unwrap_or_default();
            let cure = format!("{nearest} The rules are Turns, Initiative and Rounds");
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
    rules
}
