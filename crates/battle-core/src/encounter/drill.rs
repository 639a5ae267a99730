//! What a coach sees of a simulated fight: the moves on offer, and all that a script could read.

use std::ops::Range;

use battle_solve::Meter;
use battle_solve::sampling::{CutOff, Luck, Run};
use indexmap::IndexMap;

use super::path::{Interrupt, Path};
use super::playthrough::Playthrough;
use super::position::{Pick, Position};
use super::program::{Among, Combatant, Group, Program, register};
use super::script::{Favourites, narrowed};
use super::{Deed, Encounter};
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
        deed.index == Some(self.pick.index) && deed.targets.0 & !self.pick.targets.0 == 0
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
            let first = program.fighters.get(copies.start).filter(|first| first.side == side)?;
            (first.moves.iter().filter(|one| !one.is_sequel).count() > 1).then(|| Squad {
                row,
                fighters: copies.clone(),
                moves: first.moves.iter().map(|one| one.name.clone()).collect(),
                readings: self.readings(copies.clone().collect(), first),
            })
        });
        rows.collect()
    }

    /// The plainest come first.
    fn readings(&self, copies: Group, first: &Combatant) -> Vec<Reading> {
        let program = self.program();
        let [allies, foes] = [first.side, first.side.foe()].map(|it| program.sides[it].members);
        let helps_others =
            allies.len() > 1 && first.moves.iter().any(|one| one.aim.among == Among::Allies);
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
                if !is_counter(&program.fighters[fighter], index) {
                    add(whose, format!("{prefix}{}", spelt(label)), None, fighter, index);
                }
            }
            for fighter in group.iter() {
                let Combatant { last_move: Some(index), moves, .. } = &program.fighters[fighter]
                else {
                    continue;
                };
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

/// Whether a register holds uses or a cooldown, for which formulas have no name.
fn is_counter(fighter: &Combatant, index: usize) -> bool {
    let of_moves = fighter.moves.iter().flat_map(|one| [one.uses, one.cooldown.map(|it| it.0)]);
    let of_triggers = fighter.triggers.iter().flatten().map(|trigger| trigger.uses);
    of_moves.chain(of_triggers).any(|counter| counter == Some(index))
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
        let mut amend = |path: &mut Path, user: usize, meter: &Meter, best: &mut Favourites| {
            if program.fighters[user].side != side {
                return Ok(());
            }
            let mut offers = offers(program, path, user, meter, best)?;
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
    user: usize,
    meter: &Meter,
    favourites: &Favourites,
) -> Result<Vec<Offer>, Interrupt> {
    let (fighter, usable) = (&program.fighters[user], program.usable(path, user, meter)?);
    (path.position.registers[register::TARGET], path.position.registers[register::FOE]) = (0, 0);
    let first_foe = path.position.standing(program.sides[fighter.side.foe()].members).first();
    let offer = |Pick { index, targets }| {
        let aim = fighter.moves[index as usize].aim;
        let pick = Pick { index, targets: narrowed(path, aim.select, targets)? };
        let target = pick.targets.first().unwrap_or(user);
        let foe = first_foe.filter(|_| aim.among != Among::Foes).unwrap_or(target);
        let favourite = favourites.iter().find(|(pick, _)| pick.index == index);
        let weight = favourite.map_or(0.0, |(_, weight)| weight.approximate());
        Ok(Offer { index: index as usize, weight, pick, parties: [user, foe, target] })
    };
    usable.into_iter().map(offer).collect()
}
