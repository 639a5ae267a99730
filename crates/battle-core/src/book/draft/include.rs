//! Adds to a book the fighters, moves and grids of those that its Rules include.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use battle_formula::{name_key, text_key};
use battle_table::{Diagnostic, Workbook};
use rustc_hash::FxHashSet;

use super::columns::{FIGHTER, INCLUDE, RULE, TRIGGER, VALUE};
use super::page::{Cells, Page};
use super::{Billing, Draft};
use crate::entry::Entry;

/// The most books that may include one another in a row.
const MAX_DEPTH: usize = 8;

/// The key of a cell that no sheet has. In a row of Moves it lists the keys of its fighters, a line
/// each, where the row's Fighter cell would mean more of them once books are put together.
pub(super) const OWNERS: &str = "#owners";

/// Opens the book at a path.
pub type Opener<'a> = &'a mut dyn FnMut(&Path) -> Result<Workbook, Diagnostic>;

/// The books that are being read, and what reads one more.
struct Trail<'a> {
    open: Opener<'a>,
    read: fn(Workbook) -> Draft,
    /// Each book that includes the next.
    above: Vec<PathBuf>,
    /// A book that is included twice adds nothing the second time.
    seen: FxHashSet<PathBuf>,
}

/// The columns of one book's Fighters.
#[derive(Clone)]
pub struct Columns {
    headings: Cells,
    /// The keys of those with no blank, where a blank is therefore unlikely to be meant as 0.
    filled: Vec<String>,
}

impl Columns {
    fn of(Page { headings, rows, .. }: &Page) -> Self {
        let filled = headings
            .keys()
            .filter(|key| !rows.is_empty() && rows.iter().all(|row| row.contains_key(*key)));
        Self { headings: headings.clone(), filled: filled.cloned().collect() }
    }
}

/// The same for all the ways to spell a path.
fn identity(workbook: &Workbook) -> PathBuf {
    let path = Path::new(workbook.name());
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Draft {
    /// A book with all that it includes. `read` reads one book alone.
    pub fn assemble(workbook: Workbook, read: fn(Workbook) -> Self, open: Opener<'_>) -> Self {
        Trail { open, read, above: Vec::new(), seen: FxHashSet::default() }.assemble(workbook)
    }

    /// The stats that all the fighters of some other book have, and for which the book of this cell of
    /// Fighters has no column.
    pub fn stats_lacked_by(&self, cell: &Entry) -> Vec<String> {
        let is_own =
            |it: &&Columns| it.headings.values().any(|it| Arc::ptr_eq(&it.origin, &cell.origin));
        let Some(own) = self.joined.iter().find(is_own) else { return Vec::new() };
        let filled = self.joined.iter().flat_map(|other| &other.filled);
        filled.filter(|key| !own.headings.contains_key(*key)).cloned().collect()
    }

    fn includes(&self) -> Vec<Arc<Entry>> {
        let is_include = |row: &&Cells| {
            row.get(RULE.name()).is_some_and(|rule| name_key(&rule.text) == name_key(INCLUDE))
        };
        self.rules
            .rows
            .iter()
            .filter(is_include)
            .filter_map(|row| row.get(VALUE.name()).cloned())
            .collect()
    }

    /// Writes into each row of Moves that `is_wanted` whose it is, less any that are `hidden`. A row
    /// that is then nobody's is dropped.
    fn pin_owners(
        &mut self,
        hidden: &FxHashSet<String>,
        is_wanted: impl Fn(Option<&[String]>) -> bool,
    ) {
        let all: Vec<_> = self.billings.iter().map(|billing| text_key(&billing.own_name)).collect();
        let known: FxHashSet<_> = all.iter().map(String::as_str).collect();
        let rows = std::mem::take(&mut self.moves.rows).into_iter().filter_map(|mut row| {
            let owners = self.owners(&row, |key| known.contains(key));
            if is_wanted(owners.as_deref()) && owners.as_ref().is_none_or(|keys| !keys.is_empty()) {
                let kept =
                    owners.as_ref().unwrap_or(&all).iter().filter(|key| !hidden.contains(*key));
                let kept =
                    Some(kept.cloned().collect::<Vec<_>>()).filter(|kept| !kept.is_empty())?;
                row.insert(OWNERS.into(), Entry::given("", "", &kept.join("\n")).into());
            }
            Some(row)
        });
        self.moves.rows = rows.collect();
    }

    fn add(&mut self, mut other: Self) {
        let own: FxHashSet<_> =
            self.billings.iter().map(|billing| text_key(&billing.own_name)).collect();
        let is_shown = |row: &Cells| !own.contains(&text_key(&Billing::new(row).own_name));
        let hidden = other
            .billings
            .iter()
            .map(|it| text_key(&it.own_name))
            .filter(|key| own.contains(key))
            .collect();
        let (files, notes) = (other.files(), other.notes());
        let before = [other.fighters.rows.clone(), other.moves.rows.clone()].concat();
        other.pin_owners(&hidden, |_| true);
        other.fighters.rows.retain(is_shown);
        other.findings.forget_rows(&before, other.fighters.rows.iter().chain(&other.moves.rows));
        Arc::make_mut(&mut self.joined).extend(other.joined.iter().cloned());
        append(&mut self.fighters, other.fighters);
        append(&mut self.moves, other.moves);
        self.billings = Billing::of_all(&self.fighters.rows);
        self.relist_sides();
        self.findings.add(other.findings);
        Arc::make_mut(&mut self.grids).include(Arc::unwrap_or_clone(other.grids));
        let included = Arc::make_mut(&mut self.included);
        included.0.extend(files);
        included.1.extend(notes);
    }

    /// Gives a fighter a row of its own for each move that it shares with others. A mirror match has
    /// no way to.
    pub fn unshare_moves(&mut self, fighter: &str) {
        let all: Vec<_> = self.billings.iter().map(|billing| text_key(&billing.own_name)).collect();
        let Some(billing) = self.billings.iter().find(|billing| billing.name == fighter) else {
            return;
        };
        let own = text_key(&billing.own_name);
        let rows = std::mem::take(&mut self.moves.rows).into_iter().flat_map(|row| {
            let owners =
                self.owners(&row, |key| all.iter().any(|it| it == key)).unwrap_or(all.clone());
            let (mine, mut others): (Vec<_>, Vec<_>) =
                owners.into_iter().partition(|key| *key == own);
            others.dedup();
            if mine.is_empty() || others.is_empty() || row.contains_key(TRIGGER.name()) {
                return vec![row];
            }
            Vec::from([others, vec![own.clone()]].map(|keys| {
                let mut row = row.clone();
                row.insert(OWNERS.into(), Entry::given("", "", &keys.join("\n")).into());
                row
            }))
        });
        self.moves.rows = rows.collect();
    }

    /// Makes its own cells say all that it includes.
    pub fn write_down_includes(&mut self) {
        let names = self.billings.iter().map(|it| (text_key(&it.own_name), it.own_name.clone()));
        let names: rustc_hash::FxHashMap<_, _> = names.collect();
        for at in 0..self.moves.rows.len() {
            let (row, is_fighter) = (&self.moves.rows[at], |key: &str| names.contains_key(key));
            let (meant, typed) =
                (self.owners(row, is_fighter), self.owners_as_typed(row, is_fighter));
            if let Some(keys) = meant.filter(|meant| typed.as_ref() != Some(meant)) {
                let owners: Vec<_> =
                    keys.iter().map(|key| names.get(key).unwrap_or(key).as_str()).collect();
                self.moves.set(
                    at,
                    FIGHTER.name(),
                    Entry::given("the copy", FIGHTER.name(), &owners.join(", ")),
                );
            }
            self.moves.rows[at].shift_remove(OWNERS);
        }
        let includes = self.includes();
        let is_include =
            |row: &Cells| row.values().any(|cell| includes.iter().any(|it| Arc::ptr_eq(it, cell)));
        self.rules.rows.retain(|row| !is_include(row));
        if self.rules.rows.is_empty() && !includes.is_empty() {
            self.rules = Page::default();
        }
    }
}

fn append(page: &mut Page, other: Page) {
    for (key, heading) in other.headings.iter() {
        page.headings.entry(key.clone()).or_insert_with(|| heading.clone());
    }
    page.rows.extend(other.rows);
}

impl Trail<'_> {
    fn assemble(&mut self, workbook: Workbook) -> Draft {
        let path = Path::new(workbook.name());
        let folder = path.parent().filter(|_| !workbook.is_folder()).unwrap_or(path).to_owned();
        self.above.push(identity(&workbook));
        let mut draft = (self.read)(workbook);
        let includes = draft.includes();
        if self.above.len() > 1 || !includes.is_empty() {
            draft.joined = vec![Columns::of(&draft.fighters)].into();
        }
        if !includes.is_empty() {
            draft.pin_owners(&FxHashSet::default(), |owners| owners.is_none());
        }
        for entry in includes {
            // A path that was typed on Windows means the same elsewhere.
            match self.follow(&folder.join(entry.text.replace('\\', "/"))) {
                Ok(other) => other.into_iter().for_each(|other| draft.add(other)),
                Err([problem, cure]) => draft.findings.error(&entry, entry.mistake(problem, cure)),
            }
        }
        self.above.pop();
        draft
    }

    /// The book at a path, unless it is included already, or else the problem and the cure.
    fn follow(&mut self, path: &Path) -> Result<Option<Draft>, [String; 2]> {
        if self.above.len() > MAX_DEPTH {
            let problem = format!("this is past the limit of Includes {MAX_DEPTH} deep");
            return Err([problem, "include it from a book that is higher up".into()]);
        }
        let workbook = (self.open)(path).map_err(|why| {
            let problem = format!("{} cannot be included: {}", path.display(), why.problem());
            [problem, "give the path of a workbook or a folder of CSV files, from this book".into()]
        })?;
        let identity = identity(&workbook);
        if self.above.contains(&identity) {
            return Err([
                "these books include each other in a circle".into(),
                "remove one Include".into(),
            ]);
        }
        Ok(self.seen.insert(identity).then(|| self.assemble(workbook)))
    }
}
