//! A book whose cells have been parsed, before it is compiled for one fight.

mod aim;
mod duel;
mod encounters;
mod equations;
pub mod fighters;
pub mod moves;
pub mod names;
pub mod own_columns;
mod placed;
pub mod rules;
pub mod scores;
pub mod spelling;
mod text_columns;
mod totals;
mod unread;
pub mod vocabulary;
pub mod worked;

use std::collections::BTreeMap;
use std::sync::Arc;

use battle_formula::{Action, Name, name_key, text_key};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::equations::Equations;
use self::fighters::FighterRow;
use self::moves::MoveRow;
use self::names::{IN_RESERVE, Names, Party, Stat, WAIT, is_built_in};
use self::own_columns::{Key, OwnColumns};
use self::placed::Placed;
use self::scores::{Measured, Scores};
use self::spelling::Written;
use self::text_columns::TextColumns;
use self::unread::Unread;
use self::vocabulary::Vocabulary;
use super::draft::columns::{CARDS, FIGHTER, INITIATIVE};
use super::draft::page::{Page, bare, is_known};
use super::draft::{Billing, Draft, Grids};
use super::findings::Findings;
use crate::encounter::program::FightRules;
use crate::entry::Entry;

pub struct Parsed {
    pub fighters: Vec<FighterRow>,
    /// After the rows of Moves comes each Before.
    pub moves: Vec<MoveRow>,
    pub scores: Scores,
    pub rules: FightRules,
    pub defaults: rules::Defaults,
    /// Whether there is an Initiative column.
    pub has_initiative: bool,
    pub names: Names,
    /// The names that some formula reads, and those of them that hold text.
    reads: FxHashSet<Key>,
    pub texts: Arc<TextColumns>,
    pub grids: Arc<Grids>,
    /// The rows of each fighter's own moves, by its key, and under `None`, those of everyone.
    rows_by_owner: FxHashMap<Option<String>, Vec<usize>>,
}

/// Where each name is first assigned, by its key.
type Assignments = IndexMap<String, (Arc<Entry>, Name)>;

impl Parsed {
    pub fn new(draft: &Draft, findings: &mut Findings) -> Self {
        let (rules, defaults) = rules::read(draft, findings);
        let mut moves = moves::read(draft, rules.is_simultaneous, findings);
        let befores = encounters::befores(draft, 0..draft.encounters.rows.len(), findings);
        encounters::check(draft, &moves, &befores, findings);
        moves.extend(befores);
        let scores = Scores::read(draft, findings);
        let initiatives = fighters::initiatives(&draft.fighters.rows, findings);
        let assignments = assignments(&moves);
        let mut names = names(draft, &assignments);
        let mut others = fighters::worked_cells(&draft.fighters.rows, &names);
        others.extend(
            defaults.delay.clone().into_iter().chain(initiatives.iter().flatten().cloned()),
        );
        others.extend(scores.formulas().cloned());
        let known = formulas(&moves, &others);
        let mut named: FxHashSet<_> =
            known.iter().flat_map(|one| one.names()).map(Key::from).collect();
        let swaps = moves.iter().flat_map(MoveRow::actions).any(|action| *action == Action::Swap);
        let has_reserves = swaps
            || names.stats.contains_key(IN_RESERVE)
            || named.contains(&Key::Stat(IN_RESERVE.into()));
        for (key, label, _) in
            [(IN_RESERVE, "In Reserve", has_reserves), (WAIT, "wait", rules.is_timed)]
                .into_iter()
                .filter(|it| it.2)
        {
            names
                .stats
                .entry(key.into())
                .or_insert(Stat { label: label.into(), is_assigned: true })
                .is_assigned = true;
            named.insert(Key::Stat(key.into()));
        }
        let changed = names.stats.iter().filter(|(_, stat)| stat.is_assigned).skip(2);
        let changed: Vec<_> =
            changed.map(|(key, _)| key.clone()).chain(assignments.keys().cloned()).collect();
        let assigned = || changed.iter().cloned().map(Key::Stat);
        let mut own = OwnColumns::read(draft, &names, assigned().chain(named.clone()).collect());
        let texts = TextColumns::infer((&known, &moves), &own, &names, &draft.grids);
        for (key, cells) in &mut own.0 {
            cells.iter_mut().for_each(|(_, held)| texts.apply(key, held));
        }
        let starts = assigned().flat_map(|key| own_columns::named_in(&own.0[&key]));

        let mut parsed = Self {
            reads: own.reads(starts.chain(named).collect()),
            texts: texts.into(),
            fighters: Vec::new(),
            rows_by_owner: rows_by_owner(&moves),
            moves,
            scores,
            rules,
            defaults,
            has_initiative: draft.fighters.headings.contains_key(INITIATIVE.name()),
            names,
            grids: draft.grids.clone(),
        };
        parsed.fighters = fighters::read(draft, initiatives.len(), &parsed, findings);
        parsed.read_cards(draft, findings);
        totals::check(&draft.fighters, &FIGHTER, None, findings);
        own.0.retain(|key, _| parsed.reads.contains(key) || assigned().any(|other| other == *key));
        let equations = Equations::new(&formulas(&parsed.moves, &others), &parsed.moves, &own);
        Vocabulary { parsed: &parsed, own: &own, texts: &parsed.texts, equations }.check(findings);
        Unread { parsed: &parsed, draft, assignments: &assignments, findings }.check();
        parsed.fill_in(own, initiatives);
        parsed
    }

    /// The rows of a draft that take part. It must differ from the one that this was parsed from
    /// in nothing but who is picked, and in plain numbers.
    pub fn of_fight(&self, draft: &Draft, measured: Measured, findings: &mut Findings) -> Self {
        // Those who sit out are listed last.
        let count = draft.billings.partition_point(|billing| !billing.sits_out);
        let own = draft.billings[..count].iter().flat_map(|billing| self.moves_of(billing));
        let own: BTreeMap<_, _> = own.map(|found| (found.row, &found.owners)).collect();
        let is_simultaneous = self.rules.is_simultaneous;
        let moves = own.into_iter().map(|(row, owners)| {
            moves::read_row(draft, row, owners.clone(), is_simultaneous, findings)
        });
        let mut moves: Vec<_> = moves.collect();
        let used = self.names.stats.keys().filter(|key| self.uses(key)).cloned().map(Key::Stat);
        let values = self.reads.iter().filter(|key| matches!(key, Key::Value(_))).cloned();
        let columns = used.chain(values).map(|column| {
            let (rows, key): (Vec<_>, _) = match &column {
                Key::Stat(key) => (draft.fighters.rows[..count].iter().collect(), key),
                Key::Value(key) => (moves.iter().map(|m| &draft.moves.rows[m.row]).collect(), key),
            };
            let cells = rows.into_iter().enumerate().filter_map(|(at, row)| {
                let mut held = self.names.held(row.get(key)?, &draft.grids);
                self.texts.apply(&column, &mut held);
                Some((at, held))
            });
            let cells = cells.collect();
            (column, cells)
        });
        let own = OwnColumns(columns.collect());
        moves.extend(encounters::befores(draft, draft.run.iter().map(|leg| leg.row), findings));
        let mut parsed = Self {
            fighters: fighters::read(draft, count, self, findings),
            rows_by_owner: rows_by_owner(&moves),
            moves,
            defaults: self.defaults.clone(),
            scores: self.scores.cut_to(measured),
            names: self.names.clone(),
            reads: self.reads.clone(),
            texts: self.texts.clone(),
            grids: draft.grids.clone(),
            ..*self
        };
        parsed.read_cards(draft, findings);
        parsed.fill_in(own, fighters::initiatives(&draft.fighters.rows[..count], findings));
        parsed
    }

    fn read_cards(&mut self, draft: &Draft, findings: &mut Findings) {
        if !self.reads.contains(&Key::Value(CARDS.into())) {
            self.moves.iter_mut().for_each(|row| row.read_cards(draft, findings));
        }
    }

    fn fill_in(&mut self, own: OwnColumns, initiatives: Vec<Option<Written>>) {
        self.fighters.iter_mut().zip(initiatives).for_each(|(row, cell)| row.initiative = cell);
        for (key, cells) in own.0 {
            for (row, held) in cells {
                match &key {
                    Key::Stat(key) => self.fighters[row].stats.insert(key.clone(), held),
                    Key::Value(key) => self.moves[row].values.insert(key.clone(), held),
                };
            }
        }
    }

    /// A fighter's moves and triggers, in table order.
    pub fn moves_of(&self, fighter: &Billing) -> Vec<&MoveRow> {
        let owners = [None, Some(text_key(&fighter.own_name))];
        let rows = owners.iter().filter_map(|owner| self.rows_by_owner.get(owner));
        let mut rows: Vec<_> = rows.flatten().copied().collect();
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().map(|row| &self.moves[row]).collect()
    }

    /// Whether some formula reads this name, of any fighter.
    pub fn is_read(&self, key: &str) -> bool {
        self.reads.contains(&Key::Stat(key.to_owned()))
    }

    /// Whether this is a bound that a fight may need.
    fn needs_bound(&self, key: &str) -> bool {
        self.names.bound(key).is_some_and(|(_, stat)| {
            self.names.stats[stat].is_assigned || self.is_read(stat) || self.is_read(key)
        })
    }

    /// Whether a formula reads or assigns this name.
    pub fn uses(&self, key: &str) -> bool {
        self.is_read(key) || self.names.stats.get(key).is_some_and(|stat| stat.is_assigned)
    }
}

fn rows_by_owner(moves: &[MoveRow]) -> FxHashMap<Option<String>, Vec<usize>> {
    let mut rows = FxHashMap::<_, Vec<_>>::default();
    for (index, row) in moves.iter().enumerate() {
        let owners = row.owners.clone().map_or(vec![None], |o| o.into_iter().map(Some).collect());
        owners.into_iter().for_each(|owner| rows.entry(owner).or_default().push(index));
    }
    rows
}

/// Every formula in a known column, given those that are not of Moves.
fn formulas<'a>(moves: &'a [MoveRow], others: &'a [Written]) -> Vec<Placed<'a>> {
    moves.iter().flat_map(MoveRow::formulas).chain(others.iter().map(Written::placed)).collect()
}

fn assignments(moves: &[MoveRow]) -> Assignments {
    let mut all = Assignments::default();
    for script in moves.iter().flat_map(MoveRow::scripts) {
        let mut locals = Vec::new();
        for statement in &script.statements {
            match &statement.action {
                Action::Let(name, _) => locals.push(&name.key),
                Action::Assign(name, ..) => {
                    let is_stat = match name.owner.as_deref() {
                        None => !locals.contains(&&name.key),
                        Some(owner) => owner != "move",
                    };
                    if is_stat && !is_built_in(&name.key) {
                        all.entry(name.key.clone())
                            .or_insert_with(|| (script.entry.clone(), name.clone()));
                    }
                }
                _ => {}
            }
        }
    }
    all
}

fn names(draft: &Draft, assignments: &Assignments) -> Names {
    let own = |page: &Page| -> Vec<_> {
        let headings = page.headings.iter().filter(|(key, _)| !is_known(key) && !key.contains('#'));
        let shown = |heading: &Entry| battle_table::printable(bare(&heading.words())).into_owned();
        headings.map(|(key, heading)| (key.clone(), shown(heading))).collect()
    };
    let mut names = Names {
        values: own(&draft.moves).into_iter().collect(),
        parties: parties(draft).into(),
        has_cards: draft.moves.headings.contains_key(CARDS),
        ..Names::default()
    };
    let assigned = assignments.iter().map(|(key, (_, name))| (key.clone(), name.typed.clone()));
    let basic = [("hp", "HP"), ("pp", "PP")].map(|(key, label)| (key.to_owned(), label.to_owned()));
    for (key, label) in basic.into_iter().chain(own(&draft.fighters)).chain(assigned) {
        let is_assigned = names.stats.len() < 2 || assignments.contains_key(&key);
        names.stats.entry(key).or_insert(Stat { label, is_assigned });
    }
    let bounds: FxHashSet<_> =
        names.stats.keys().filter(|key| names.bound(key).is_some()).cloned().collect();
    names.stats.retain(|key, _| !bounds.contains(key) && !is_built_in(key));
    names
}

/// A fighter's name wins over a side's.
fn parties(draft: &Draft) -> IndexMap<String, Party> {
    let sides = draft.listed_sides.iter().map(|(key, rows)| Party {
        label: key.clone(),
        rows: rows.clone(),
        is_side: true,
    });
    let fighters = draft.billings.iter().map(|billing| &billing.own_name);
    let fighters = fighters.map(|name| Party {
        label: name.clone(),
        rows: vec![text_key(name)],
        is_side: false,
    });
    sides.chain(fighters).map(|party| (name_key(&party.label), party)).collect()
}
