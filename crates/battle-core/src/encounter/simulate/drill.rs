//! What a coach sees of a simulated fight: the moves on offer, and all that a script could read.

use std::collections::BTreeSet;
use std::ops::Range;

use battle_formula::{Node, Value};
use battle_solve::Meter;
use battle_solve::sampling::{CutOff, Luck, Run};
use indexmap::IndexMap;

use super::Playthrough;
use crate::encounter::group::Group;
use crate::encounter::moves::Among;
use crate::encounter::op::{Op, Seat};
use crate::encounter::path::{Interrupt, Path};
use crate::encounter::position::{Pick, Position};
use crate::encounter::program::{Combatant, Holds, Program};
use crate::encounter::script::Favourites;
use crate::encounter::targets::narrowed;
use crate::encounter::{Deed, Encounter, register};
use crate::{Error, Side};

/// A row of Fighters, whose copies share one script.
pub struct Squad {
    /// Its place among the rows that take part.
    pub row: usize,
    /// Its copies.
    pub fighters: Range<usize>,
    /// The names of its moves.
    pub moves: Vec<String>,
    /// What its rules may test.
    pub readings: Vec<Reading>,
}

/// Something that Weight and Prefer can read, and that can change.
pub struct Reading {
    /// As a formula spells it.
    pub name: String,
    /// For a text, what it is compared with. The reading is then 1 if they are equal, and else 0.
    pub text: Option<String>,
    /// The least that it can be.
    pub least: i64,
    whose: Whose,
    /// By fighter.
    registers: Vec<Option<usize>>,
    text_number: Option<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    User,
    Foe,
    Target,
}

/// A usable move, with the targets that a script may aim it at.
pub struct Offer {
    /// Its index among its fighter's moves.
    pub index: usize,
    /// Its part in the script's pick. A coach who overrules that sets each to 1 or 0.
    pub weight: f64,
    pick: Pick,
    /// The user, the foe and the target, as a formula in its row means them.
    parties: [usize; 3],
}

impl Offer {
    /// Whether this is one way in which a script may make the move.
    pub fn covers(&self, deed: &Deed) -> bool {
        deed.fighter == self.parties[0]
            && deed.index == Some(self.pick.index)
            && (deed.targets - self.pick.targets).is_empty()
    }
}

impl Reading {
    /// What it comes to in the row of one move.
    pub fn value(&self, position: &Position, offer: &Offer) -> i64 {
        let register = self.registers[offer.parties[self.whose as usize]];
        let value = register.map_or(0, |index| position.registers[index]);
        self.text_number.map_or(value, |text| (value == text).into())
    }
}

impl Encounter {
    /// The rows of a side that have more than one move to choose from.
    pub fn squads(&self, side: Side) -> Vec<Squad> {
        let program = self.program();
        let rows = program.rows.iter().enumerate().filter_map(|(row, copies)| {
            let start = copies.first()?;
            let first = Some(&program.fighters[start]).filter(|first| first.side == side)?;
            (first.moves.iter().filter(|one| one.ways.by_choice).count() > 1).then(|| Squad {
                row,
                fighters: start..start + copies.len(),
                moves: first.moves.iter().map(|one| one.name.clone()).collect(),
                readings: self.readings(*copies, first),
            })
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
                text: text.map(|text| text.1.clone()),
                least: i64::MAX,
                whose,
                registers: vec![None; program.fighters.len()],
                text_number: text.map(|text| text.0.into()),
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
        found.into_values().collect()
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

fn spelt(label: &str) -> String {
    let words = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Playthrough<'_> {
    /// Plays one fight, in which `coach` sees each pick of `side`, with who is to make it. It
    /// returns whether it has overruled the script.
    pub fn coached(
        &mut self,
        (luck, cut_off): (Luck, CutOff),
        side: Side,
        mut coach: impl FnMut(&Position, usize, &mut [Offer]) -> bool,
    ) -> Result<Run, Error> {
        let program = self.program;
        let mut amend = |path: &mut Path, seat: &Seat, meter: &Meter, best: &mut Favourites| {
            let user = seat.fighter;
            if program.fighters[user].side != side {
                return Ok(());
            }
            let mut offers = offers(program, path, seat, meter, best)?;
            // The coach may look the position up, so it must be as it was before the menu.
            program.liveness().clear_scratch(path);
            if coach(&path.position, user, &mut offers) {
                let picked = offers.iter().filter(|offer| offer.weight > 0.0);
                *best = picked.map(|offer| (offer.pick, battle_formula::Number::ONE)).collect();
            }
            Ok(())
        };
        self.fight(luck, cut_off, |this| this.pick_by_script(&mut amend))
    }
}

fn offers(
    program: &Program,
    path: &mut Path,
    seat: &Seat,
    meter: &Meter,
    favourites: &Favourites,
) -> Result<Vec<Offer>, Interrupt> {
    let user = seat.fighter;
    let (fighter, usable) = (&program.fighters[user], program.usable(path, seat, meter)?);
    let first_foe = path.position.standing(program.sides[fighter.side.foe()].members).first();
    let offer = |pick @ Pick { index, targets, .. }| {
        let aim = fighter.moves[index as usize].aim;
        let pick = Pick { targets: narrowed(path, aim, targets)?, ..pick };
        let target = pick.targets.first().unwrap_or(user);
        let foe = first_foe.filter(|_| aim.among != Among::Foes).unwrap_or(target);
        let favourite = favourites.iter().find(|(pick, _)| pick.index == index);
        let weight = favourite.map_or(0.0, |(_, weight)| weight.approximate());
        Ok(Offer { index: index as usize, weight, pick, parties: [user, foe, target] })
    };
    usable.into_iter().map(offer).collect()
}
