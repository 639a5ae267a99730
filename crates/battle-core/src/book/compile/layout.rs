//! Gives a register to everything that can change, with its bounds and its start.

use std::ops::Range;

use battle_formula::{Action, Node, Scope, Type, Value, name_key};
use rustc_hash::FxHashSet;

use super::mid_fight::{Given, MidFight};
use super::moves::Counters;
use super::scope::{Compiler, Slots};
use super::starts::is_literal;
use crate::book::parsed::moves::MoveRow;
use crate::book::parsed::names::{Held, IN_RESERVE, Stat, TIMES_FALLEN, WAIT};
use crate::encounter::moves::{Piles, Ways};
use crate::encounter::program::{Holds, Register};
use crate::encounter::register;

pub struct Layout<'a, 'p> {
    pub compiler: Compiler<'a, 'p>,
    pub registers: Vec<Register>,
    /// Each fighter's registers other than HP, and the counters of each of its rows.
    pub ranges: Vec<Range<usize>>,
    pub counters: Vec<Vec<Counters>>,
}

impl<'a, 'p> Layout<'a, 'p> {
    /// `ways` are those of each fighter's moves.
    pub fn new(compiler: Compiler<'a, 'p>, ways: &[Vec<Ways>], start: &MidFight) -> Self {
        let cast = compiler.cast;
        let mut layout =
            Self { compiler, registers: Vec::new(), ranges: Vec::new(), counters: Vec::new() };
        (0..register::hp(0)).for_each(|_| _ = layout.add(0, Holds::Number, None));
        layout.registers[register::ROUND].start = 1;
        let first_usages =
            cast.members.iter().flat_map(|member| &member.rows).map(|row| row.first_usage);
        layout.registers[register::LEVEL].max = Some(first_usages.max().unwrap_or(0).into());
        for (fighter, row) in cast.members.iter().map(|member| member.row).enumerate() {
            let (holds, label) = (Holds::Hp(fighter), Some("HP".into()));
            layout.registers.push(Register {
                start: row.hp,
                fresh: row.hp,
                min: row.min("hp"),
                max: row.max("hp"),
                holds,
                label,
            });
        }
        let mut changing = cast.changing();
        for (fighter, given) in &start.given {
            if let Given::Stat(key, _) | Given::Text(key, _) = given {
                changing[*fighter].insert(key.as_str());
            }
        }
        changing
            .iter()
            .zip(ways)
            .enumerate()
            .for_each(|(at, (stats, ways))| layout.allot(at, stats, ways));
        (0..cast.members.len()).for_each(|fighter| layout.start_stats(fighter));
        layout.registers.iter_mut().for_each(|register| register.fresh = register.start);
        layout.apply(start);
        layout
    }

    fn add(&mut self, start: i64, holds: Holds, label: Option<String>) -> usize {
        self.registers.push(Register { start, fresh: start, min: 0, max: None, holds, label });
        self.registers.len() - 1
    }

    fn allot(&mut self, fighter: usize, changing: &FxHashSet<&str>, ways: &[Ways]) {
        let (member, parsed) = (&self.compiler.cast.members[fighter], self.compiler.cast.parsed);
        let (first, mut slots) = (self.registers.len(), Slots::default());
        slots.stats.insert("hp".into(), register::hp(fighter));
        let mut stats: Vec<_> =
            changing.iter().filter_map(|&key| parsed.names.stats.get_full(key)).collect();
        stats.sort_by_key(|&(place, ..)| place);
        for (_, key, stat) in stats.into_iter().filter(|(_, key, _)| *key != "hp") {
            let holds = match key.as_str() {
                IN_RESERVE => Holds::InReserve(fighter),
                key if self.compiler.holds_text(key) => Holds::Text,
                _ => Holds::Number,
            };
            let index = self.add(
                if key == "pp" { member.row.pp } else { 0 },
                holds,
                Some(stat.label.clone()),
            );
            if stat.is_assigned && holds != Holds::Text && !(key == WAIT && parsed.rules.is_timed) {
                (self.registers[index].min, self.registers[index].max) =
                    (member.row.min(key), member.row.max(key));
            }
            slots.stats.insert(key.clone(), index);
        }

        let is_counted = parsed.is_read(TIMES_FALLEN) && parsed.names.is_counted(TIMES_FALLEN);
        let goes_on = member
            .rows
            .iter()
            .flat_map(|row| row.actions())
            .any(|it| matches!(it, Action::Again | Action::Skip));
        let cools_out_of_turn = |(row, ways): (&MoveRow, &Ways)| {
            row.cooldown > 0 && (ways.as_reaction || parsed.rules.is_simultaneous)
        };
        let own = &mut slots.own;
        own.in_reserve = slots.stats.get(IN_RESERVE).copied();
        own.wait = slots.stats.get(WAIT).copied().filter(|_| parsed.rules.is_timed);
        own.times_fallen =
            is_counted.then(|| self.add(0, Holds::Number, Some("times_fallen".into())));
        let mut hidden = |is_needed: bool, holds| is_needed.then(|| self.add(0, holds, None));
        own.last_move = hidden(parsed.is_read("lastmove"), Holds::Text);
        own.choice = hidden(parsed.is_read("choice"), Holds::Text);
        own.follow = hidden(goes_on || ways.iter().any(|ways| ways.as_sequel), Holds::Counter);
        own.in_turn = hidden(member.moves().zip(ways).any(cools_out_of_turn), Holds::Counter);
        slots.stats.extend(own.times_fallen.map(|index| (TIMES_FALLEN.to_owned(), index)));

        let counters = member.rows.iter().map(|row| {
            let mut counter = |start, what: &str| {
                self.add(start, Holds::Counter, Some(format!("{} {what}", row.name)))
            };
            Counters {
                uses: member.uses(row).map(|uses| counter(uses, "uses")),
                cooldown: (row.cooldown > 0).then(|| counter(0, "cooldown")),
                cards: row.cards.map(|cards| Piles {
                    hand: counter(0, "in hand"),
                    deck: counter(cards, "in deck"),
                    discard: counter(0, "discarded"),
                }),
            }
        });
        let counters: Vec<_> = counters.collect();
        slots.cards = counters.iter().filter_map(|counters| counters.cards).collect();
        let limited = member.rows.iter().zip(&counters).filter_map(|(row, counters)| {
            Some((name_key(&row.name), counters.uses?, member.uses(row)?))
        });
        slots.uses = limited.collect();
        self.compiler.slots.push(slots);
        self.counters.push(counters);
        self.ranges.push(first..self.registers.len());
    }

    /// Works out the start of each stat that some statement assigns, and checks it.
    fn start_stats(&mut self, fighter: usize) {
        let stats = &self.compiler.cast.parsed.names.stats;
        self.compiler.enter(fighter, None);
        self.compiler.is_starting = true;
        for (key, stat) in stats.iter().skip(2).filter(|(_, stat)| stat.is_assigned) {
            let Some(start) = self.start_of(fighter, key, stat) else { continue };
            match self.compiler.slots[fighter].stats.get(key) {
                Some(&index) => self.registers[index].start = start,
                None if self.compiler.holds_text(key) => {}
                None => _ = self.compiler.slots[fighter].settled.insert(key.clone(), start),
            }
        }
        self.compiler.is_starting = false;
    }

    fn start_of(&mut self, fighter: usize, key: &str, stat: &Stat) -> Option<i64> {
        let (compiler, label) = (&mut self.compiler, &stat.label);
        let (row, holds_text) = (compiler.cast.members[fighter].row, compiler.holds_text(key));
        let cell = row.stats.get(key);
        let meaning = match cell {
            Some(Held::Text(..)) if !holds_text => super::scope::text(0),
            cell => compiler.held(cell, fighter, &(0..0)),
        };
        let is_unrounded =
            cell.is_some_and(is_literal) && meaning.node.number().is_none_or(|it| !it.is_whole());
        let refusal = match (cell, &meaning.node) {
            (_, Node::Broken) => return None,
            (None, _) if holds_text => return Some(0),
            (_, &Node::Constant(Value::Text(text))) if holds_text => return Some(text.into()),
            _ if holds_text => (
                format!("a statement assigns {label} text, so it must start as one text"),
                "write one".into(),
            ),
            _ if is_unrounded || meaning.kind == Type::Text => (
                format!("a statement assigns {label}, so it must start as a whole number"),
                "write one, and roll or work out the rest in a start trigger".to_owned(),
            ),
            (cell, node) => {
                let value = cell.map_or(Some(0), |cell| compiler.fixed(node, cell))?;
                let Some(refusal) = row.refuse(key, label, value) else { return Some(value) };
                refusal
            }
        };
        let entry = cell.map_or(&row.entry, Held::entry);
        compiler.findings.error(entry, entry.mistake(refusal.0, refusal.1));
        None
    }

    fn apply(&mut self, start: &MidFight) {
        self.registers[register::ROUND].start = start.round.unwrap_or(1);
        for (fighter, given) in &start.given {
            let (slots, counters) = (&self.compiler.slots[*fighter], &self.counters[*fighter]);
            let (index, value) = match given {
                Given::Stat(key, value) => (slots.stats.get(key).copied(), *value),
                Given::Text(key, text) => {
                    (slots.stats.get(key).copied(), self.compiler.text(text).into())
                }
                Given::Uses(row, value) => (counters[*row].uses, *value),
                Given::Cooldown(row, value) => (counters[*row].cooldown, *value),
                Given::LastMove(name) => (slots.own.last_move, self.compiler.text(name).into()),
                Given::Cards(..) => continue,
            };
            index.into_iter().for_each(|index| self.registers[index].start = value);
        }
        for (fighter, counters) in self.counters.iter().enumerate() {
            for in_hand in [true, false] {
                for piles in start
                    .cards(fighter, in_hand)
                    .unwrap_or_default()
                    .iter()
                    .filter_map(|&row| counters[row].cards)
                {
                    self.registers[piles.deck].start -= 1;
                    self.registers[if in_hand { piles.hand } else { piles.discard }].start += 1;
                }
            }
        }
    }
}
