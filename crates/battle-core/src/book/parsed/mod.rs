//! A book whose cells have been parsed, before it is compiled for one fight.

mod duel;
pub mod fighters;
pub mod moves;
pub mod names;
pub mod rules;
pub mod spelling;

use std::sync::Arc;

use battle_formula::{Action, Name, did_you_mean, text_key};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::fighters::FighterRow;
use self::moves::MoveRow;
use self::names::{Held, Names, Stat, is_built_in};
use super::draft::columns::{INITIATIVE, OF_FIGHTERS, OF_MOVES};
use super::draft::page::{Page, bare, is_known};
use super::draft::{Draft, Grids, is_one_slip};
use super::findings::Findings;
use crate::encounter::program::FightRules;
use crate::entry::Entry;

pub struct Parsed {
    pub fighters: Vec<FighterRow>,
    pub moves: Vec<MoveRow>,
    pub rules: FightRules,
    pub defaults: rules::Defaults,
    /// Whether there is an Initiative column.
    pub has_initiative: bool,
    pub names: Names,
    /// The key of each name that some formula reads, with whether it is after `move.`.
    pub reads: FxHashSet<(bool, String)>,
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
        let assignments = assignments(&moves);
        let names = names(draft, &assignments);
        let mut rows_by_owner = FxHashMap::<_, Vec<_>>::default();
        for (index, (found, row)) in moves.iter_mut().zip(&draft.moves.rows).enumerate() {
            for (key, entry) in row.iter().filter(|(key, _)| !is_known(key)) {
                let held = findings.take(entry, names.held(entry, &draft.grids));
                found.values.insert(key.clone(), held.unwrap_or(Held::Broken));
            }
            let owners =
                found.owners.clone().map_or(vec![None], |o| o.into_iter().map(Some).collect());
            owners
                .into_iter()
                .for_each(|owner| rows_by_owner.entry(owner).or_default().push(index));
        }
        let fighters = fighters::read(draft, &names, findings);
        let parsed = Self {
            reads: reads(&fighters, &moves),
            fighters,
            moves,
            rules,
            defaults,
            has_initiative: draft.fighters.headings.contains_key(INITIATIVE.name()),
            names,
            grids: draft.grids.clone(),
            rows_by_owner,
        };
        parsed.check_unread(draft, &assignments, findings);
        parsed
    }

    /// A fighter's moves and triggers, in table order.
    pub fn moves_of(&self, fighter: &FighterRow) -> Vec<&MoveRow> {
        let owners = [None, Some(text_key(&fighter.billing.own_name))];
        let rows = owners.iter().filter_map(|owner| self.rows_by_owner.get(owner));
        let mut rows: Vec<_> = rows.flatten().copied().collect();
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().map(|row| &self.moves[row]).collect()
    }

    /// Whether some formula reads this name, of any fighter.
    pub fn is_read(&self, key: &str) -> bool {
        self.reads.contains(&(false, key.to_owned()))
    }

    /// Reports the headings and the assignments that nothing reads, which are likely slips.
    fn check_unread(&self, draft: &Draft, assignments: &Assignments, findings: &mut Findings) {
        let meant = |page: &Page, known: &[battle_table::Column], heading: &Entry, shortest| {
            let names = known.iter().map(|column| column.name());
            let mut missing =
                names.filter(|n| n.len() >= shortest && !page.headings.contains_key(*n));
            missing.find(|name| is_one_slip(name, bare(&heading.text)))
        };
        let slip = |heading: &Entry, known: &str| {
            let problem = format!("this heading is one slip from {known}, and no formula reads it");
            heading.mistake(problem, format!("write {known}"))
        };
        for (key, heading) in draft.moves.headings.iter().filter(|(key, _)| !is_known(key)) {
            if self.reads.contains(&(true, key.clone())) {
                continue;
            } else if let Some(known) = meant(&draft.moves, OF_MOVES, heading, 0) {
                findings.error(heading, slip(heading, known));
            } else {
                let name = bare(&heading.text).to_lowercase().replace(' ', "_");
                let cure = format!("read it as move.{name}, or remove it");
                findings.warn(heading, heading.mistake("nothing reads this column", cure));
            }
        }
        for (key, heading) in draft.fighters.headings.iter().filter(|(key, _)| !is_known(key)) {
            if is_built_in(key) && self.is_read(key) {
                let problem = "in a formula this name means something else";
                findings.error(heading, heading.mistake(problem, "rename the column"));
            } else if self.is_read(key)
                || assignments.contains_key(key)
                || self.names.bound(key).is_some()
            {
                continue;
            // MP and XP are one slip from HP, and Size from Side, and all are ordinary stats.
            } else if let Some(known) = meant(&draft.fighters, OF_FIGHTERS, heading, 5) {
                findings.error(heading, slip(heading, known));
            } else if let Some(known) = self.bound_meant(key) {
                findings.error(heading, slip(heading, &known));
            }
        }
        for (key, (entry, name)) in assignments {
            let is_idle = !self.is_read(key) && !draft.fighters.headings.contains_key(key);
            if is_idle && self.names.stats.get_index_of(key).is_some_and(|index| index >= 2) {
                let others = self.names.stats.iter().filter(|(other, _)| *other != key).take(200);
                let nearest =
                    did_you_mean(&name.typed, others.map(|(_, stat)| stat.label.to_lowercase()));
                let problem = format!("{} is assigned, but nothing reads it", name.typed);
                let cure = format!("{} Or use it in a formula", nearest.unwrap_or_default());
                findings.warn(entry, battle_formula::Mistake::new(&name.span, problem, cure));
            }
        }
    }

    /// The bound on a changing stat that a heading is one slip from, such as `Max Sheild`.
    fn bound_meant(&self, key: &str) -> Option<String> {
        let changing = self.names.stats.values().filter(|stat| stat.is_assigned).take(200);
        let bounds =
            changing.flat_map(|stat| ["Max", "Min"].map(|bound| format!("{bound} {}", stat.label)));
        let is_other_stat = key.len() <= "maxhp".len() && key.ends_with('p');
        bounds.filter(|_| !is_other_stat).find(|bound| is_one_slip(bound, key))
    }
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
                        Some(owner) => ["foe", "target"].contains(&owner),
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
        let headings = page.headings.iter().filter(|(key, _)| !is_known(key));
        let shown = |heading: &Entry| battle_table::printable(bare(&heading.words())).into_owned();
        headings.map(|(key, heading)| (key.clone(), shown(heading))).collect()
    };
    let mut names = Names { values: own(&draft.moves).into_iter().collect(), ..Names::default() };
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

fn reads(fighters: &[FighterRow], moves: &[MoveRow]) -> FxHashSet<(bool, String)> {
    let held = fighters.iter().map(|f| &f.stats).chain(moves.iter().map(|m| &m.values)).flatten();
    let held =
        held.filter_map(|(_, held)| if let Held::Formula(cell) = held { Some(cell) } else { None });
    let initiatives = fighters.iter().filter_map(|fighter| fighter.initiative.as_ref());
    let formulas = held
        .chain(initiatives)
        .map(|cell| &cell.expr)
        .chain(moves.iter().flat_map(MoveRow::formulas));
    let names = formulas.flat_map(|formula| formula.names());
    names.map(|name| (name.owner.as_deref() == Some("move"), name.key.clone())).collect()
}
