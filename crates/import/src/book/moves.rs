//! The sheet Moves.

use std::collections::{BTreeSet, HashSet};

use super::{Sheet, formula, marking_types};
use crate::dice::Dice;
use crate::name;
use crate::rules::{Attack, Choice, Fighter, Regeneration, Traits};
use crate::source::Limit;
use crate::strike::{DamageType, Strike};

const HEADINGS: &str =
    "Fighter,Move,Trigger,Prefer,When,Uses,Target,Hits,Roll,Accuracy,Damage,On Hit,Effect";

#[derive(Default)]
struct Row {
    name: String,
    trigger: &'static str,
    prefer: String,
    when: String,
    uses: String,
    target: &'static str,
    hits: String,
    roll: &'static str,
    accuracy: String,
    damage: String,
    on_hit: Vec<String>,
    effect: Vec<String>,
}

pub fn moves(fighters: &[Fighter]) -> Sheet {
    let marks = marking_types(fighters);
    let mut rows = Vec::new();
    for Fighter { monster, traits, choices, .. } in fighters {
        let mut writer = Writer { traits, marks: &marks, names: HashSet::new(), rows: Vec::new() };
        choices.iter().for_each(|choice| writer.choice(choice));
        traits.regeneration.iter().for_each(|regeneration| writer.regeneration(regeneration));
        rows.extend(writer.rows.into_iter().map(|row| row.cells(&monster.name)));
    }
    Sheet { name: "Moves", headings: HEADINGS.split(',').map(String::from).collect(), rows }
}

impl Row {
    fn cells(self, fighter: &str) -> Vec<String> {
        vec![
            fighter.into(),
            self.name,
            self.trigger.into(),
            self.prefer,
            self.when,
            self.uses,
            self.target.into(),
            self.hits,
            self.roll.into(),
            self.accuracy,
            self.damage,
            self.on_hit.join("; "),
            self.effect.join("; "),
        ]
    }
}

/// The rows of one fighter.
struct Writer<'a> {
    traits: &'a Traits,
    marks: &'a BTreeSet<DamageType>,
    names: HashSet<String>,
    rows: Vec<Row>,
}

impl Writer<'_> {
    fn choice(&mut self, choice: &Choice) {
        let prefix = if choice.is_multiattack { "Multiattack " } else { "" };
        for (at, (attack, times)) in choice.steps.iter().enumerate() {
            let mut row = self.strike(&attack.strike, *times);
            row.name = self.unique(&format!("{prefix}{}", name::of_move(&attack.name)));
            if let Some(before) = self.rows.last_mut().filter(|_| at > 0) {
                let cell = if choice.needs_hits { &mut before.on_hit } else { &mut before.effect };
                cell.push(format!("then {}", row.name));
                row.trigger = "then";
            } else if choice.prefer > 0 {
                row.prefer = choice.prefer.to_string();
            }
            self.push_with_limit(row, attack);
        }
    }

    fn strike(&self, strike: &Strike, mut times: Dice) -> Row {
        let kinds: BTreeSet<_> = strike.parts().map(|part| part.kind).collect();
        let mark = |&kind| format!("foe.{} = 1", formula::mark_stat(kind));
        let mut row =
            Row { on_hit: kinds.intersection(self.marks).map(mark).collect(), ..Row::default() };
        match strike {
            Strike::Attack { bonus, is_weapon, damage, save } => {
                let Traits { has_pack_tactics, has_magic_weapons, .. } = self.traits;
                row.roll = if *has_pack_tactics { "if(allies > 1, 2d20kh1, d20)" } else { "d20" };
                row.accuracy = formula::hits(*bonus);
                row.damage =
                    formula::attack(damage, save.as_ref(), *is_weapon && !has_magic_weapons);
            }
            Strike::Bolts(count, save) => {
                times = Dice::flat(*count);
                row.damage = formula::saved(save);
                row.on_hit.iter_mut().for_each(|mark| mark.push_str(" if dealt > 0"));
            }
            // Damage would be rolled afresh for each foe.
            Strike::Area(save) => {
                row.target = "all foes";
                row.effect = formula::area(save);
                row.effect.append(&mut row.on_hit);
            }
        }
        if times != Dice::ONE {
            // So that the hits go on when a foe falls.
            row.target = "foe per hit";
            row.hits = times.to_string();
        }
        row
    }

    fn push_with_limit(&mut self, mut row: Row, attack: &Attack) {
        let mut recharge = None;
        match attack.limit {
            Limit::AtWill => {}
            Limit::Uses(uses) => row.uses = uses.to_string(),
            Limit::Recharge { die, at_least } => {
                let spent = self.spent_stat();
                row.when = format!("not {spent}");
                row.effect.push(format!("{spent} = 1"));
                recharge = Some(Row {
                    name: self.unique(&format!("Recharge {}", row.name)),
                    trigger: "start",
                    effect: vec![format!("{spent} = 0 if {die} >= {at_least}")],
                    when: spent,
                    ..Row::default()
                });
            }
        }
        self.rows.push(row);
        self.rows.extend(recharge);
    }

    /// Numbered, since not every move's name would make the name of a stat.
    fn spent_stat(&self) -> String {
        match self.rows.iter().filter(|row| row.trigger == "start").count() {
            0 => "recharging".into(),
            earlier => format!("recharging_{}", earlier + 1),
        }
    }

    fn regeneration(&mut self, Regeneration { hp, stopped_by }: &Regeneration) {
        let marks: Vec<_> = stopped_by.iter().map(|&kind| formula::mark_stat(kind)).collect();
        let unmarked: Vec<_> = marks.iter().map(|mark| format!("not {mark}")).collect();
        let word = if marks.is_empty() { "" } else { " if " };
        let mut effect = vec![format!("hp += {hp}{word}{}", unmarked.join(" and "))];
        effect.extend(marks.iter().map(|mark| format!("{mark} = 0")));
        let name = self.unique("Regeneration");
        self.rows.push(Row { name, trigger: "start", effect, ..Row::default() });
    }

    fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut copy = 1;
        while !self.names.insert(name::key(&name)) {
            copy += 1;
            name = format!("{wanted} {copy}");
        }
        name
    }
}
