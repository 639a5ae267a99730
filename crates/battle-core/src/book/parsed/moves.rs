//! The Moves sheet.

use std::ops::RangeInclusive;
use std::sync::Arc;

use battle_formula::{
    Action, Expr, Kind, Mistake, Number, Statement, did_you_mean, parse_statements, text_key,
};
use battle_table::Column;
use rustc_hash::{FxHashMap, FxHashSet};

pub use super::aim::Role;
use super::aim::{aim, role};
use super::names::Held;
use super::placed::Placed;
use super::spelling::{self, Written};
use super::worked::Whole;
use crate::book::draft::Draft;
use crate::book::draft::columns::*;
use crate::book::draft::page::{Cells, is_known};
use crate::book::findings::Findings;
use crate::doubts::{self, Doubt};
use crate::encounter::moves::{Aim, Cue, Moment};
use crate::entry::Entry;
use crate::{MAX_LEVEL, MAX_VALUE};

/// The most cards in a deck.
pub const MAX_CARDS: i64 = 100;

/// A cell of statements.
#[derive(Clone, Debug)]
pub struct Script {
    pub statements: Vec<Statement>,
    pub entry: Arc<Entry>,
}

/// Accuracy or CritChance.
#[derive(Clone, Debug)]
pub struct Odds {
    pub condition: Written,
    /// What it comes to, if it is a plain percentage or fraction.
    pub share: Option<Number>,
}

#[derive(Clone, Debug)]
pub struct MoveRow {
    /// Its index in the sheet.
    pub row: usize,
    pub name: String,
    /// Its Move cell.
    pub entry: Arc<Entry>,
    /// The keys of its fighters' names, or `None` for everyone.
    pub owners: Option<Vec<String>>,
    pub role: Role,
    pub when: Option<Written>,
    pub uses: Option<Whole>,
    /// Its copies in a deck. It is filled in once every name is known.
    pub cards: Option<i64>,
    pub cooldown: i64,
    pub pp: i64,
    pub first_usage: u32,
    pub aim: Aim,
    pub weight: Option<Written>,
    pub prefer: Option<Written>,
    pub priority: i64,
    pub hits: Option<Written>,
    pub roll: Option<Written>,
    pub accuracy: Option<Odds>,
    pub crit_chance: Option<Odds>,
    pub damage: Option<Written>,
    pub crit_multiplier: Option<Written>,
    pub heal: Option<Written>,
    pub on_hit: Option<Script>,
    pub on_miss: Option<Script>,
    pub effect: Option<Script>,
    /// Filled in once every name is known.
    pub values: FxHashMap<String, Held>,
}

impl MoveRow {
    pub fn is_before(&self) -> bool {
        matches!(self.role, Role::Trigger(Cue { moment: Moment::Before(_), .. }))
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        [&self.on_hit, &self.on_miss, &self.effect].into_iter().flatten()
    }

    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.scripts().flat_map(|script| &script.statements).map(|statement| &statement.action)
    }

    /// Reads its Cards, where that column is not the designer's own.
    pub fn read_cards(&mut self, draft: &Draft, findings: &mut Findings) {
        let Some(entry) = draft.moves.rows.get(self.row).and_then(|row| row.get(CARDS)) else {
            return;
        };
        let cards = match self.role {
            Role::Trigger(_) => Err(entry.mistake("a trigger is no card", "empty this cell")),
            _ => spelling::whole(entry, 0..=MAX_CARDS),
        };
        self.cards = findings.take(entry, cards);
    }

    /// Every formula in the row's known columns.
    pub fn formulas(&self) -> impl Iterator<Item = Placed<'_>> {
        let Self { when, weight, prefer, hits, roll, damage, crit_multiplier, heal, .. } = self;
        let odds = [&self.accuracy, &self.crit_chance].into_iter().flatten();
        let cells = [when, weight, prefer, hits, roll, damage, crit_multiplier, heal];
        let cells = cells.into_iter().flatten().chain(odds.map(|odds| &odds.condition));
        let in_statements = self.scripts().flat_map(|Script { statements, entry }| {
            statements.iter().enumerate().flat_map(move |(at, statement)| {
                statement.formulas().map(move |expr| Placed {
                    expr,
                    entry,
                    before: &statements[..at],
                })
            })
        });
        let uses =
            if let Some(Whole::Worked(uses)) = &self.uses { Some(&uses.written) } else { None };
        cells.chain(uses).map(Written::placed).chain(in_statements)
    }
}

pub fn read(draft: &Draft, is_simultaneous: bool, findings: &mut Findings) -> Vec<MoveRow> {
    let fighters: FxHashSet<_> = draft.billings.iter().map(|b| text_key(&b.own_name)).collect();
    super::totals::check(&draft.moves, &MOVE, Some(&FIGHTER), findings);
    doubt(draft, &ACCURACY, |cells| doubts::about_scale(cells, false), findings);
    doubt(draft, &CRIT_CHANCE, |cells| doubts::about_scale(cells, true), findings);
    doubt(draft, &DAMAGE, doubts::about_dates, findings);
    doubt(draft, &HEAL, doubts::about_dates, findings);
    let rows = draft.moves.rows.iter().enumerate().map(|(at, row)| {
        let owners = draft.owners(row, |key| fighters.contains(key));
        let entry = draft.moves.cell_or_blank(row, &FIGHTER);
        if owners.as_ref().is_some_and(Vec::is_empty) {
            findings.error(
                &entry,
                entry.mistake("no fighter is named here or above", "name one, or Everyone"),
            );
        }
        // With no fighters, which is an error of its own, every name would be unknown.
        for key in
            owners.iter().flatten().filter(|key| !fighters.is_empty() && !fighters.contains(*key))
        {
            findings.error(&entry, unknown_fighter(draft, &entry, key));
        }
        read_row(draft, at, owners, is_simultaneous, findings)
    });
    rows.collect()
}

/// Reads a row, but for its values.
pub fn read_row(
    draft: &Draft,
    at: usize,
    owners: Option<Vec<String>>,
    is_simultaneous: bool,
    findings: &mut Findings,
) -> MoveRow {
    let mut reader = Reader { row: &draft.moves.rows[at], findings };
    let found = reader.read(at, draft.moves.cell_or_blank(reader.row, &MOVE), owners);
    reader.check_idle_cells(&found, is_simultaneous);
    found
}

/// An encounter's Before, as a trigger that is nobody's own and in no row of Moves.
pub fn read_before(entry: &Arc<Entry>, leg: u8, findings: &mut Findings) -> MoveRow {
    let mut cells = Cells::default();
    cells.insert(EFFECT.name().into(), entry.clone());
    let name = Entry { text: BEFORE.name().into(), ..Entry::given("", "", "") };
    let found = Reader { row: &cells, findings }.read(usize::MAX, name.into(), Some(Vec::new()));
    MoveRow { name: String::new(), role: Role::Trigger(Cue::own(Moment::Before(leg))), ..found }
}

fn unknown_fighter(draft: &Draft, entry: &Entry, key: &str) -> Mistake {
    if let Err(mistake) = spelling::check(entry) {
        return mistake;
    }
    let typed = entry.text.split(',').map(str::trim).find(|part| text_key(part) == key);
    let typed = typed.unwrap_or(&entry.text);
    let start = typed.as_ptr().addr() - entry.text.as_ptr().addr();
    let known = draft.billings.iter().take(200).flat_map(|it| [&*it.own_name, &*it.side]);
    let cure = did_you_mean(typed, known.chain(["Everyone"])).unwrap_or_default();
    Mistake::new(
        &(start..start + typed.len()),
        format!("Fighters has nobody called \"{typed}\""),
        cure,
    )
}

fn doubt(
    draft: &Draft,
    column: &Column,
    find: impl FnOnce(&[&str]) -> Vec<Doubt>,
    findings: &mut Findings,
) {
    let entries: Vec<_> =
        draft.moves.rows.iter().filter_map(|row| row.get(column.name())).collect();
    let cells: Vec<_> = entries.iter().map(|entry| entry.text.as_str()).collect();
    for Doubt { cell, problem, cure, is_fatal } in find(&cells) {
        // A value from outside the sheet is as it was meant.
        let is_typed = entries[cell].cell.is_some();
        let report = if is_fatal || is_typed { Findings::error } else { Findings::warn };
        let problem = if is_typed && column != &DAMAGE && column != &HEAL {
            doubts::OF_SCALE
        } else {
            problem
        };
        report(findings, entries[cell], entries[cell].mistake(format!("this {problem}"), cure));
    }
}

struct Reader<'a> {
    row: &'a Cells,
    findings: &'a mut Findings,
}

impl Reader<'_> {
    fn cell<T>(
        &mut self,
        column: &Column,
        read: impl FnOnce(&Arc<Entry>) -> Result<T, Mistake>,
    ) -> Option<T> {
        let entry = self.row.get(column.name())?;
        self.findings.take(entry, spelling::check(entry).and_then(|()| read(entry)))
    }

    fn whole(&mut self, column: &Column, range: RangeInclusive<i64>) -> Option<i64> {
        self.cell(column, |entry| spelling::whole(entry, range))
    }

    fn written(
        &mut self,
        column: &Column,
        read: fn(&Entry) -> Result<Expr, Mistake>,
    ) -> Option<Written> {
        self.cell(column, |entry| Ok(Written { expr: read(entry)?, entry: entry.clone() }))
    }

    fn odds(&mut self, column: &Column) -> Option<Odds> {
        self.cell(column, |entry| {
            let share = spelling::share(entry)?;
            let expr = share
                .map_or_else(|| spelling::formula(entry), |s| Ok(spelling::chance_of(entry, s)))?;
            Ok(Odds { condition: Written { expr, entry: entry.clone() }, share })
        })
    }

    fn script(&mut self, column: &Column) -> Option<Script> {
        let entry = self.cell(column, |entry| Ok(entry.clone()))?;
        let statements = parse_statements(&entry.text).into_iter();
        let statements = statements.filter_map(|read| self.findings.take(&entry, read)).collect();
        Some(Script { statements, entry })
    }

    fn read(&mut self, row: usize, entry: Arc<Entry>, owners: Option<Vec<String>>) -> MoveRow {
        let most = i64::from(MAX_VALUE);
        let [pp, cost] = [PP, COST].map(|column| self.whole(&column, -most..=most));
        if let (Some(_), Some(entry)) = (pp, self.row.get(COST.name())) {
            self.findings
                .error(entry, entry.mistake("the move has both PP and a Cost", "keep one of them"));
        }
        MoveRow {
            row,
            name: self.findings.take(&entry, spelling::name(&entry)).unwrap_or_default(),
            entry,
            owners,
            role: self.cell(&TRIGGER, |entry| role(entry)).unwrap_or(Role::Choice),
            when: self.written(&WHEN, spelling::formula),
            uses: self.cell(&USES, |entry| Whole::read(entry, 0..=most)),
            cards: None,
            cooldown: self.whole(&COOLDOWN, 0..=most).unwrap_or(0),
            pp: pp.unwrap_or(0) - cost.unwrap_or(0),
            first_usage: self.whole(&FIRST_USAGE, 0..=MAX_LEVEL.into()).unwrap_or(0) as u32,
            aim: self.cell(&TARGET, |entry| aim(entry)).unwrap_or_default(),
            weight: self.written(&WEIGHT, spelling::formula),
            prefer: self.written(&PREFER, spelling::formula),
            priority: self.whole(&PRIORITY, -most..=most).unwrap_or(0),
            hits: self.written(&HITS, spelling::amount),
            roll: self.written(&ROLL, spelling::formula),
            accuracy: self.odds(&ACCURACY),
            crit_chance: self.odds(&CRIT_CHANCE),
            damage: self.written(&DAMAGE, spelling::amount),
            crit_multiplier: self.written(&CRIT_MULTIPLIER, spelling::multiplier),
            heal: self.written(&HEAL, spelling::amount),
            on_hit: self.script(&ON_HIT),
            on_miss: self.script(&ON_MISS),
            effect: self.script(&EFFECT),
            values: FxHashMap::default(),
        }
    }

    /// Reports the cells that are filled in but would have no effect.
    fn check_idle_cells(&mut self, found: &MoveRow, is_simultaneous: bool) {
        if let Role::Trigger(_) = found.role {
            let used = [FIGHTER, MOVE, TRIGGER, WHEN, USES, EFFECT].map(|column| column.name());
            for (_, entry) in
                self.row.iter().filter(|(key, _)| is_known(key) && !used.contains(&&***key))
            {
                let cure = "empty this cell, and say it in Effect, like foe.hp -= 3";
                self.findings
                    .error(entry, entry.mistake("a trigger uses only When, Uses and Effect", cure));
            }
            return;
        }
        let has = |column: &Column| self.row.contains_key(column.name());
        let is_negative = |cell: &Option<Written>| {
            cell.as_ref()
                .is_some_and(|cell| matches!(cell.expr.kind, Kind::Number(n) if n < Number::ZERO))
        };
        let crits = found.crit_chance.as_ref().is_some_and(|odds| odds.share != Some(Number::ZERO));
        let is_sequel = found.role == Role::Sequel;
        let idle = [
            (
                PRIORITY,
                found.priority != 0 && !is_simultaneous,
                "in alternating turns",
                "set Turns to simultaneous in Rules",
            ),
            (WEIGHT, is_sequel, "for a move that only then can reach", "use When"),
            (PREFER, is_sequel, "for a move that only then can reach", "use When"),
            (CRIT_CHANCE, crits && !has(&DAMAGE), "with no Damage", "fill in Damage"),
            (DAMAGE, is_negative(&found.damage), "below 0", "drop the minus sign, or use Heal"),
            (
                HEAL,
                is_negative(&found.heal),
                "below 0",
                "drop the minus sign, or use hp -= … in Effect",
            ),
        ];
        for (column, _, why, cure) in idle.into_iter().filter(|(_, is_idle, ..)| *is_idle) {
            if let Some(entry) = self.row.get(column.name()) {
                self.findings.warn(
                    entry,
                    entry.mistake(format!("{} does nothing {why}", column.name()), cure),
                );
            }
        }
    }
}
