//! All that a script could read, for finding rules to play by.

use std::collections::BTreeSet;
use std::ops::Range;

use battle_formula::{Node, Value};
use indexmap::IndexMap;

use super::{Offer, Turn};
use crate::Side;
use crate::encounter::group::Group;
use crate::encounter::moves::{Among, Move, Ways};
use crate::encounter::op::Op;
use crate::encounter::program::{Combatant, Holds, Program};
use crate::encounter::{Encounter, register};

/// A row of Fighters, whose copies share one script.
#[derive(Clone)]
pub struct Squad {
    /// Its name in results.
    pub name: String,
    /// Its copies.
    pub fighters: Range<usize>,
    /// The names of its moves.
    pub moves: Vec<String>,
    /// For each move, the Target that lets its rules pick whom it is aimed at, if it takes one target
    /// of several.
    pub free_targets: Vec<Option<&'static str>>,
    /// What its rules may test.
    pub readings: Vec<Reading>,
}

/// Something that Weight and Prefer can read, and that can change.
#[derive(Clone)]
pub struct Reading {
    /// As a formula spells it.
    pub name: String,
    /// For a text, what it is compared with, as a formula spells that. The reading is then 1 if they
    /// are equal, and else 0.
    pub text: Option<String>,
    /// The least that it can be.
    pub least: i64,
    whose: Whose,
    /// By fighter.
    registers: Vec<Option<usize>>,
    text_number: Option<i64>,
    /// For what is not in a register, what the target must be for the reading to be 1.
    mark: Option<Mark>,
}

#[derive(Clone, Copy)]
enum Mark {
    Among(Group),
    /// It is in this group, and none of that who stands has less HP.
    Weakest(Group),
}

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    User,
    Foe,
    Target,
}

impl Reading {
    /// What it comes to in the row of one move.
    pub fn value(&self, turn: &Turn<'_>, offer: &Offer) -> i64 {
        let (fighter, position) = (offer.parties[self.whose as usize], &turn.path.position);
        let hp = |fighter| position.registers[register::hp(fighter)];
        match self.mark {
            Some(Mark::Among(group)) => return group.has(fighter).into(),
            Some(Mark::Weakest(group)) => {
                return (group.has(fighter)
                    && position.standing(group).iter().map(hp).min().unwrap_or(0) == hp(fighter))
                .into();
            }
            None => {}
        }
        let register = self.registers[fighter];
        let value = register.map_or(0, |index| turn.registers()[index]);
        self.text_number.map_or(value, |text| (value == text).into())
    }
}

impl Encounter {
    /// The rows of a side that have more than one move or target to choose from.
    pub fn squads(&self, side: Side) -> Vec<Squad> {
        let program = self.program();
        let rows = program.rows.iter().filter_map(|copies| {
            let start = copies.first()?;
            let first = Some(&program.fighters[start]).filter(|first| first.side == side)?;
            let free_targets: Vec<_> = first.moves.iter().map(free_target).collect();
            let choices =
                first.moves.iter().zip(&free_targets).filter(|(one, _)| one.ways.by_choice);
            (choices.map(|(_, free)| 1 + usize::from(free.is_some())).sum::<usize>() > 1).then(
                || Squad {
                    free_targets,
                    name: first.billed_as.clone(),
                    fighters: start..start + copies.len(),
                    moves: first.moves.iter().map(|one| one.name.clone()).collect(),
                    readings: self.readings(*copies, first),
                },
            )
        });
        rows.collect()
    }

    /// The plainest come first.
    fn readings(&self, copies: Group, first: &Combatant) -> Vec<Reading> {
        let program = self.program();
        let [allies, foes] = [first.side, first.side.foe()].map(|it| program.sides[it].members);
        let helps_others = allies.len() > 1
            && first.moves.iter().any(|one| ![Among::Foes, Among::User].contains(&one.aim.among));
        let targets = if helps_others { allies } else { Group::default() };
        let mut found = IndexMap::<(String, Option<u32>), Reading>::new();
        let mut add = |whose, name: String, text: Option<(u32, &String)>, fighter: usize, index| {
            let reading = found.entry((name.clone(), text.map(|text| text.0))).or_insert(Reading {
                name,
                text: text.map(|text| format!("\"{}\"", text.1)),
                least: i64::MAX,
                whose,
                registers: vec![None; program.fighters.len()],
                text_number: text.map(|text| text.0.into()),
                mark: None,
            });
            reading.registers[fighter] = Some(index);
            let least = if index == register::ROUND { 1 } else { program.registers[index].min };
            reading.least = reading.least.min(least);
        };
        let parties = [
            (Whose::User, "", copies),
            (Whose::Foe, "foe.", foes),
            (Whose::Target, "target.", targets),
        ];
        for (whose, prefix, group) in parties {
            for (fighter, index, label) in self.shown().filter(|&(at, ..)| group.has(at)) {
                let name = || format!("{prefix}{}", spelt(label));
                match program.registers[index].holds {
                    Holds::Counter => {}
                    Holds::Text => {
                        let texts = program
                            .texts_of(index)
                            .into_iter()
                            .map(|it| (it, &program.texts[it as usize]));
                        texts.for_each(|text| add(whose, name(), Some(text), fighter, index));
                    }
                    _ => add(whose, name(), None, fighter, index),
                }
            }
            for fighter in group.iter() {
                let Combatant { own, moves, .. } = &program.fighters[fighter];
                let Some(index) = &own.last_move else { continue };
                for one in moves.iter().filter(|one| !one.name.contains('"')) {
                    let text = Some((one.text, &one.name));
                    add(whose, format!("{prefix}last_move"), text, fighter, *index);
                }
            }
        }
        for fighter in copies.iter() {
            for (name, side) in [("foes", first.side.foe()), ("allies", first.side)] {
                if program.sides[side].members.len() > 1 {
                    add(Whose::User, name.into(), None, fighter, register::standing(side));
                }
            }
            add(Whose::User, "round".into(), None, fighter, register::ROUND);
        }
        let mut readings: Vec<_> = found.into_values().collect();
        for (whose, prefix, group, side) in
            [(Whose::Foe, "foe", foes, "foes"), (Whose::Target, "target", targets, "allies")]
        {
            let marked = |stat: &str, text, mark| Reading {
                name: format!("{prefix}.{stat}"),
                text: Some(text),
                least: 0,
                whose,
                registers: Vec::new(),
                text_number: None,
                mark: Some(mark),
            };
            let rows =
                program.rows.iter().filter(|&&row| row != group && !(row & group).is_empty());
            let named = rows
                .filter_map(|&row| Some((row, &program.fighters[row.first()?].row_name)))
                .filter(|(_, name)| !name.contains('"'));
            readings.extend(
                named.map(|(row, name)| marked("name", format!("\"{name}\""), Mark::Among(row))),
            );
            readings.extend(
                (group.len() > 1)
                    .then(|| marked("hp", format!("lowest({side}, it.hp)"), Mark::Weakest(group))),
            );
        }
        readings
    }
}

impl Program {
    /// The texts that are written out in the assignments to a register.
    fn texts_of(&self, index: usize) -> BTreeSet<u32> {
        let mut texts = BTreeSet::new();
        for op in &self.code.ops {
            if let Op::Assign(one) = op
                && one.slot.registers.contains(&index)
            {
                one.formula.node.visit(&mut |node| {
                    if let Node::Constant(Value::Text(text)) = *node
                        && (text as usize) < self.texts.len()
                    {
                        texts.insert(text);
                    }
                });
            }
        }
        texts
    }
}

fn free_target(one: &Move) -> Option<&'static str> {
    let is_single = one.aim.count == 1 && !one.aim.is_per_hit && one.reach.len() > 1;
    (is_single && one.ways == Ways { by_choice: true, ..Ways::default() }).then_some(())?;
    match one.aim.among {
        Among::Foes => Some("preferred foe"),
        Among::Allies => Some("preferred ally"),
        Among::Reserves => Some("preferred reserve"),
        Among::Fallen => Some("preferred fallen ally"),
        Among::Team => Some("preferred teammate"),
        Among::User => None,
    }
}

fn spelt(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}
