//! Compiles the rows of one fight into a program. Whatever nothing can change becomes a constant.

pub mod cast;
mod grids;
pub mod mid_fight;
mod moves;
mod natural;
pub mod opening;
mod scope;
mod statements;

use battle_formula::{Node, Number, Scope, Site, Value, lower_number, text_key};
use rustc_hash::FxHashSet;

use self::cast::Cast;
use self::mid_fight::{Given, MidFight};
use self::moves::Counters;
use self::scope::{Compiler, Slots};
use super::findings::Findings;
use super::parsed::fighters::LARGEST_BOUND;
use super::parsed::moves::Role;
use super::parsed::names::Held;
use super::parsed::rules::First;
use crate::encounter::program::{
    Combatant, Formula, Group, Lead, Moment, Pp, Program, ROLL, Register, Team, register,
};
use crate::{Error, Refill};

/// Who goes first: the fighter or side with this name, or for `random`, either side. With no
/// name, Rules decides.
pub fn lead(cast: &Cast<'_>, first: Option<&str>) -> Result<Lead, Error> {
    let name = match (first, &cast.parsed.defaults.first) {
        (Some(name), _) => name,
        // The rule may name someone in a roster who is not in this fight.
        (None, Some(First::Named(name))) => {
            return Ok(Lead::These(cast.find(name, true).unwrap_or_default()));
        }
        (None, Some(First::Toss)) => "random",
        (None, None) => return Ok(Lead::These(Group::default())),
    };
    cast.find(name, true).map(Lead::These).or_else(|unknown| {
        let half = Number::fraction(1, 2).filter(|_| text_key(name) == "random").ok_or(unknown)?;
        let coin = Node::Chance(Node::Constant(Value::Number(half)).into(), Site::default());
        Ok(Lead::Toss(Formula::new(coin, Site::default())))
    })
}

/// The program for a cast. It means nothing if `findings` has errors.
pub fn compile(
    cast: &Cast<'_>,
    start: &MidFight,
    lead: Lead,
    refill: Refill,
    findings: &mut Findings,
) -> Program {
    let mut layout = Layout { compiler: Compiler::new(cast, findings), registers: Vec::new() };
    let (ranges, counters) = layout.allot(start);
    (0..cast.members.len()).for_each(|fighter| layout.start_stats(fighter));
    layout.apply(start, &counters);
    let Layout { mut compiler, registers } = layout;

    let mut fighters: Vec<_> = (ranges.into_iter().zip(&counters).enumerate())
        .map(|(user, (registers, counters))| combatant(&mut compiler, user, registers, counters))
        .collect();
    let hit_triggers = fighters.iter().flat_map(|fighter| &fighter.triggers[Moment::Hit as usize]);
    let mut formulas =
        hit_triggers.flat_map(|t| t.script.iter().map(|i| &i.formula).chain([&t.when]));
    let read_roll = formulas.any(|formula| formula.reads(|node| *node == Node::Local(ROLL)));
    drop(formulas);
    fighters
        .iter_mut()
        .flat_map(|f| &mut f.moves)
        .for_each(|one| one.keeps = moves::keeps(one, read_roll));

    let mut rules = cast.parsed.rules;
    rules.rolls_each_round &= cast.parsed.has_initiative;
    Program {
        needs_foe: true,
        resumes_with: start.turn.unwrap_or(Group(u64::MAX)),
        late_level: fighters
            .iter()
            .flat_map(|f| &f.moves)
            .map(|one| one.first_usage)
            .max()
            .unwrap_or(0),
        fighters,
        sides: cast.sides.clone().map(|(name, members)| Team { name, members }),
        rows: cast.copies.clone(),
        rules,
        refill,
        lead,
        registers,
        sources: compiler.sources.into_values().collect(),
        texts: compiler.texts.into_values().collect(),
        lookups: compiler.lookups,
    }
}

fn combatant(
    compiler: &mut Compiler<'_, '_>,
    user: usize,
    registers: std::ops::Range<usize>,
    counters: &[Counters],
) -> Combatant {
    let (cast, member) = (compiler.cast, &compiler.cast.members[user]);
    compiler.enter(user, None);
    let initiative = (cast.parsed.has_initiative).then(|| {
        compiler
            .formula(member.row.initiative.as_ref(), 0, |this, expr| lower_number(expr, this).node)
    });
    let (mut moves, mut triggers, mut seen) =
        (Vec::new(), <[Vec<_>; 3]>::default(), FxHashSet::default());
    for (&row, &counters) in member.rows.iter().zip(counters) {
        if !row.name.is_empty() && !seen.insert(text_key(&row.name)) {
            let problem = format!("{} has two moves with this name", member.row.billing.own_name);
            compiler.findings.error(&row.entry, row.entry.mistake(problem, "rename or remove one"));
        }
        match row.role {
            Role::Trigger(moment) => {
                triggers[moment as usize].push(compiler.compile_trigger(user, row, counters))
            }
            _ => moves.push(compiler.compile_move(user, row, counters)),
        }
    }
    compiler.check_stats(user);
    let Slots { stats, last_move, choice } = &compiler.slots[user];
    Combatant {
        name: member.name.clone(),
        side: member.side,
        initiative,
        moves,
        triggers,
        registers,
        pp: stats.get("pp").map_or(Pp::Fixed(member.row.pp), |&index| Pp::In(index)),
        last_move: *last_move,
        choice: *choice,
    }
}

/// Gives a register to everything that can change.
struct Layout<'a, 'p> {
    compiler: Compiler<'a, 'p>,
    registers: Vec<Register>,
}

impl Layout<'_, '_> {
    fn add(&mut self, start: i64, label: Option<String>) -> usize {
        self.registers.push(Register { start, min: 0, max: None, label });
        self.registers.len() - 1
    }

    /// Returns each fighter's registers other than HP, and the counters of each of its rows.
    fn allot(&mut self, start: &MidFight) -> (Vec<std::ops::Range<usize>>, Vec<Vec<Counters>>) {
        let (cast, parsed) = (self.compiler.cast, self.compiler.cast.parsed);
        (0..register::hp(0)).for_each(|_| _ = self.add(0, None));
        self.registers[register::ROUND].start = start.round.unwrap_or(1);
        for row in cast.members.iter().map(|member| member.row) {
            self.registers.push(Register {
                start: row.hp,
                min: row.min("hp"),
                max: row.max("hp"),
                label: Some("HP".into()),
            });
        }
        let mut changing = cast.changing();
        for (fighter, given) in &start.given {
            changing[*fighter].extend(if let Given::Stat(key, _) = given {
                Some(key.as_str())
            } else {
                None
            });
        }
        let each =
            cast.members.iter().zip(changing).enumerate().map(|(fighter, (member, changing))| {
                let (first, mut slots) = (self.registers.len(), Slots::default());
                slots.stats.insert("hp".into(), register::hp(fighter));
                let mut stats: Vec<_> =
                    changing.iter().filter_map(|&key| parsed.names.stats.get_full(key)).collect();
                stats.sort_by_key(|&(place, ..)| place);
                for (_, key, stat) in stats.into_iter().filter(|(_, key, _)| *key != "hp") {
                    let index = self
                        .add(if key == "pp" { member.row.pp } else { 0 }, Some(stat.label.clone()));
                    if stat.is_assigned {
                        (self.registers[index].min, self.registers[index].max) =
                            (member.row.min(key), member.row.max(key));
                    }
                    slots.stats.insert(key.clone(), index);
                }
                slots.last_move = parsed.is_read("lastmove").then(|| self.add(0, None));
                slots.choice = parsed.is_read("choice").then(|| self.add(0, None));
                self.compiler.slots.push(slots);
                let counters = member.rows.iter().map(|row| {
                    let uses =
                        row.uses.map(|uses| self.add(uses, Some(format!("{} uses", row.name))));
                    [
                        uses,
                        (row.cooldown > 0)
                            .then(|| self.add(0, Some(format!("{} cooldown", row.name)))),
                    ]
                });
                let counters = counters.collect();
                (first..self.registers.len(), counters)
            });
        each.unzip()
    }

    /// Works out the start of each stat that some statement assigns, and checks it.
    fn start_stats(&mut self, fighter: usize) {
        let Self { compiler, registers } = self;
        let (row, stats) = (compiler.cast.members[fighter].row, &compiler.cast.parsed.names.stats);
        compiler.enter(fighter, None);
        for (key, stat) in stats.iter().skip(2).filter(|(_, stat)| stat.is_assigned) {
            let held = row.stats.get(key);
            let entry = match held {
                Some(held) => held.entry(),
                None => &row.entry,
            };
            let node = match held {
                Some(Held::Text(..)) => scope::text(0).node,
                held => compiler.held(held, fighter, &(0..0)).node,
            };
            let value = node.number().filter(|number| number.is_whole()).and_then(Number::to_i64);
            let refusal = match value.filter(|value| value.unsigned_abs() <= LARGEST_BOUND as u64) {
                None if node == Node::Broken => None,
                None => Some((
                    format!(
                        "a statement assigns {}, so it must start as a whole number",
                        stat.label
                    ),
                    "write one, and roll or work out the rest in a start trigger".to_owned(),
                )),
                Some(value) => row.refuse(key, &stat.label, value),
            };
            refusal.inspect(|(problem, cure)| {
                compiler.findings.error(entry, entry.mistake(problem, cure))
            });
            if let Some(&index) = compiler.slots[fighter].stats.get(key) {
                registers[index].start = value.unwrap_or(0);
            }
        }
    }

    fn apply(&mut self, start: &MidFight, counters: &[Vec<Counters>]) {
        for (fighter, given) in &start.given {
            let slots = &self.compiler.slots[*fighter];
            let (index, value) = match given {
                Given::Stat(key, value) => (slots.stats.get(key).copied(), *value),
                Given::Uses(row, value) => (counters[*fighter][*row][0], *value),
                Given::Cooldown(row, value) => (counters[*fighter][*row][1], *value),
                Given::LastMove(name) => (slots.last_move, self.compiler.text(name).into()),
            };
            index.into_iter().for_each(|index| self.registers[index].start = value);
        }
    }
}
