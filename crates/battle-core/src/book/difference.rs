//! The cells in which two books differ.

use battle_formula::{name_key, text_key};
use battle_table::{Decimal, Sheet as Grid, printable};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Book;
use super::checks::CHECK;
use super::draft::Draft;
use super::draft::columns::*;
use super::draft::page::{Cells, Page, bare, is_known};
use super::draft::setting::{Sheet, turn_sign};
use super::findings::Findings;
use crate::Error;
use crate::damage::plain_range;

/// A cell that two books fill differently, or a row that only one of them has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// A cell by its [name](Book::address), or the likes of `checks.Fair.min` and
    /// `order of fighters`. For a row it is the likes of `Hero` and `Hero.Potion`.
    pub name: String,
    /// What the old book has there, unless that is blank or missing.
    pub before: Option<String>,
    /// What the new book has.
    pub after: Option<String>,
    /// It is a row that was added or removed. Its cells follow.
    pub is_row: bool,
}

/// All in which two books differ, and whose fights that bears on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// The cells and rows.
    pub differences: Vec<Difference>,
    /// The sides of either book that have a fighter whose own cells or moves differ.
    pub changed_sides: Vec<String>,
    /// Something differs that is everyone's: a rule, a grid, a move, or the order of fighters.
    pub is_general: bool,
}

/// A row of any sheet, with its cells by the keys of their columns.
struct Row {
    name: String,
    /// The list that it has a place in, if that place matters.
    list: Option<String>,
    /// For a row that is itself news when it comes or goes, its own name.
    title: Option<String>,
    cells: IndexMap<String, Cell>,
}

struct Cell {
    name: String,
    text: String,
    /// The same for every spelling of one value.
    meaning: String,
    /// A blank cell would mean the same.
    is_default: bool,
}

/// Rows by their sheet and the keys of their names, so that moving one changes no cell.
type Rows = IndexMap<[String; 3], Row>;

/// Whose fights a row takes part in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner<'k> {
    Fighter(&'k str),
    Everyone,
    Nobody,
}

impl<'k> Owner<'k> {
    fn of([sheet, name, _]: &'k [String; 3]) -> Self {
        match sheet.as_str() {
            "fighters" | "moves" if name != "everyone" => Self::Fighter(name),
            "checks" | "measures" => Self::Nobody,
            _ => Self::Everyone,
        }
    }
}

impl Book {
    /// What changed from this book to a `new` one. Rows and columns are matched by name, and a value
    /// that is only spelt another way (`70` and `70%`, `9-18` and `9..18`) is no change.
    pub fn differences(&self, new: &Book) -> Result<Vec<Difference>, Error> {
        Ok(self.compare(new)?.differences)
    }

    /// The [differences](Self::differences), with the sides that they belong to.
    pub fn compare(&self, new: &Book) -> Result<Comparison, Error> {
        let books = [new, self];
        let has = |book: &Book, key: &str| book.draft.moves.headings.contains_key(key);
        let columns = [self, new].map(|book| [PP, COST].map(|column| has(book, column.name())));
        let is_turned =
            matches!(columns, [[true, false], [false, true]] | [[false, true], [true, false]]);
        let (old, new) = (self.all_rows(is_turned)?, new.all_rows(false)?);
        let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(*key)));
        let of_rows = keys.flat_map(|key| {
            let owner = Owner::of(key);
            compare([old.get(key), new.get(key)]).into_iter().map(move |found| (owner, found))
        });
        let of_lists = reorderings([&old, &new]).into_iter().map(|(key, found)| {
            (if key[0] == "fighters" { Owner::Everyone } else { Owner::of(key) }, found)
        });
        let (owners, mut differences): (FxHashSet<_>, Vec<_>) = of_rows.chain(of_lists).unzip();
        for Difference { name, before, after, .. } in &mut differences {
            for text in [name].into_iter().chain(before).chain(after) {
                *text = printable(&text.replace('\n', "; ")).into_owned();
            }
        }
        // With this column, even those who leave it blank no longer act in table order.
        let rolls = books.map(|book| book.draft.fighters.headings.contains_key(INITIATIVE.name()));
        let is_general = rolls[0] != rolls[1] || owners.contains(&Owner::Everyone);
        let all = books.iter().flat_map(|book| book.draft.playing()).map(|(_, one)| one);
        let changed = all.filter(|one| owners.contains(&Owner::Fighter(&text_key(&one.name))));
        let sides: IndexMap<_, _> = changed.map(|one| (text_key(&one.side), &one.side)).collect();
        let changed_sides = sides.into_values().cloned().collect();
        Ok(Comparison { differences, changed_sides, is_general })
    }

    /// With `is_turned`, PP is given as Cost and Cost as PP.
    fn all_rows(&self, is_turned: bool) -> Result<Rows, Error> {
        // This also reads the grids that formulas name.
        self.check()?;
        let (draft, mut rows) = (&self.draft, Rows::default());
        for (at, billing) in draft.playing() {
            let (page, name) = (&draft.fighters, &billing.name);
            let row = Row::of_page(name, page, &page.rows[at], Sheet::Fighters(at), false);
            let key = ["fighters".into(), text_key(name), String::new()];
            rows.insert(key, Row { list: Some("order of fighters".into()), ..row.titled(name) });
        }
        add_moves(draft, is_turned, &mut rows);
        rows.insert(["rules".into(), String::new(), String::new()], self.rules_row());
        draft.grids.named().iter().for_each(|grid| add_grid(grid, &mut rows));
        // Mistakes in it are for `check` to report.
        let checks = self.checks_page(&mut Findings::default());
        let sheets = [
            ("checks", &checks, CHECK),
            ("encounters", &draft.encounters, ENCOUNTER),
            ("measures", &draft.measures, MEASURE),
        ];
        for (sheet, page, column) in sheets {
            for cells in &page.rows {
                let name = cells.get(column.name()).map(|entry| entry.words()).unwrap_or_default();
                let mut row =
                    Row::of_page(&format!("{sheet}.{name}"), page, cells, Sheet::Rules, false);
                row.cells.shift_remove(column.name());
                row.list = (sheet == "encounters").then(|| "order of encounters".into());
                let keys = (0..).map(|n: usize| [sheet.into(), text_key(&name), n.to_string()]);
                let key = keys.into_iter().find(|key| !rows.contains_key(key)).unwrap_or_default();
                rows.insert(key, row.titled(&name));
            }
        }
        Ok(rows)
    }

    /// The Rules sheet, under what a battle file or a caller overrides it with.
    fn rules_row(&self) -> Row {
        let sheet = self.draft.rules.rows.iter().filter_map(|row| {
            let rule = name_key(&row.get(RULE.name())?.text);
            Some((format!("rules.{rule}"), row.get(VALUE.name())?.text.clone()))
        });
        let first = self.first.clone().map(|name| ("rules.first".to_owned(), name));
        let refill = self.refill.map(|refill| ("rules.refill".to_owned(), refill.to_string()));
        let all = sheet.chain(first).chain(refill);
        let cells = all.map(|(name, text)| {
            let is_default =
                ["alternate", "once", "always", "atonce"].contains(&name_key(&text).as_str());
            (name.clone(), Cell { name, meaning: meaning(&text, false), text, is_default })
        });
        Row { name: "rules".into(), list: None, title: None, cells: cells.collect() }
    }
}

/// A row that several fighters share by name counts once for each.
fn add_moves(draft: &Draft, is_turned: bool, rows: &mut Rows) {
    let names: IndexMap<_, _> =
        draft.playing().map(|(_, one)| (text_key(&one.own_name), one.own_name.as_str())).collect();
    for (at, cells) in draft.moves.rows.iter().enumerate() {
        let title = cells.get(MOVE.name()).map(|entry| entry.words()).unwrap_or_default();
        let owners = match draft.owners(cells, |key| names.contains_key(key)) {
            Some(keys) => keys.iter().filter_map(|key| names.get(key).copied()).collect(),
            None => vec!["Everyone"],
        };
        for owner in owners {
            let name = format!("{owner}.{title}");
            let row = Row::of_page(&name, &draft.moves, cells, Sheet::Moves(at), is_turned);
            let list = Some(format!("order of {owner}'s moves"));
            let key = ["moves".into(), text_key(owner), text_key(&title)];
            rows.insert(key, Row { list, ..row.titled(&title) });
        }
    }
}

fn add_grid(grid: &Grid, rows: &mut Rows) {
    for row in &grid.rows {
        let mut filled = row.cells.iter().zip(0..).filter(|(cell, _)| !cell.text.is_empty());
        let Some((label, _)) = filled.next() else { continue };
        let cells = filled.filter_map(|(cell, column)| {
            let heading = &grid.header.cells.get::<usize>(column)?.text;
            let name = format!("{}.{}.{heading}", grid.name, label.text);
            let (text, meaning) = (cell.text.clone(), meaning(&cell.text, false));
            Some((text_key(heading), Cell { name, text, meaning, is_default: false }))
        });
        let row = Row { name: grid.name.clone(), list: None, title: None, cells: cells.collect() };
        rows.insert(["grid".into(), name_key(&grid.name), text_key(&label.text)], row);
    }
}

impl Row {
    fn of_page(name: &str, page: &Page, cells: &Cells, sheet: Sheet, is_turned: bool) -> Self {
        // A row of an included book has a cell that is under no heading.
        let own = cells.iter().filter(|(key, _)| {
            !is_one_of(key, &[FIGHTER, MOVE, CHECK])
                && (is_known(key) || page.headings.contains_key(*key))
        });
        let cells = own.map(|(key, entry)| {
            let is_turned = is_turned && is_one_of(key, &[PP, COST]);
            let key = match key.as_str() {
                key if is_turned => if key == PP.name() { COST } else { PP }.name(),
                key => key,
            };
            let heading = if is_known(key) { key } else { bare(&page.headings[key].text) };
            let text = turn_sign(&entry.text, is_turned);
            let meaning = meaning(&text, is_one_of(key, &[ACCURACY, CRIT_CHANCE]));
            let blank = match key {
                _ if is_one_of(key, &[TARGET]) => Some("foe".to_owned()),
                _ if is_one_of(key, &[WHEN]) => Some("1".to_owned()),
                _ if is_one_of(key, &[INITIATIVE]) => None,
                _ => sheet.default_number(key).map(|number| number.to_string()),
            };
            let name = format!("{name}.{}", heading.to_lowercase().replace(' ', "_"));
            (
                key.to_owned(),
                Cell { name, text, is_default: blank.as_ref() == Some(&meaning), meaning },
            )
        });
        Self { name: name.to_owned(), list: None, title: None, cells: cells.collect() }
    }

    fn titled(self, title: &str) -> Self {
        Self { title: Some(title.to_owned()), ..self }
    }
}

fn meaning(text: &str, is_in_percent: bool) -> String {
    if let Some(number) = Decimal::parse(text) {
        let unit = if number.is_percent() && !is_in_percent { "%" } else { "" };
        format!("{}{unit}", number.to_f64())
    } else if let Some((low, high)) = plain_range(text) {
        format!("{low}..{high}")
    } else {
        text_key(text.trim_start_matches('\'')).replace('\n', ";").split_whitespace().collect()
    }
}

/// How the old and the new row of one name differ.
fn compare(rows: [Option<&Row>; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    if let [Some(only), None] | [None, Some(only)] = rows
        && only.title.is_some()
    {
        let [before, after] = rows.map(|row| row?.title.clone());
        found.push(Difference { name: only.name.clone(), before, after, is_row: true });
    }
    let columns: IndexMap<_, _> = rows.iter().flatten().flat_map(|row| &row.cells).collect();
    for (key, latest) in columns {
        let cells = rows.map(|row| row?.cells.get(key));
        let [old, new] = cells.map(|cell| Some(&cell.filter(|cell| !cell.is_default)?.meaning));
        if old != new {
            let [before, after] = cells.map(|cell| Some(cell?.text.clone()));
            found.push(Difference { name: latest.name.clone(), before, after, is_row: false });
        }
    }
    found
}

/// Table order decides who acts and which trigger runs first, so a change in it is news. Each comes
/// with the key of a row in its list.
fn reorderings(books: [&Rows; 2]) -> Vec<(&[String; 3], Difference)> {
    let mut lists = IndexMap::<_, (&str, [Vec<&[String; 3]>; 2])>::default();
    for (which, rows) in books.iter().enumerate() {
        for (key, row) in rows.iter().filter(|(key, _)| books[1 - which].contains_key(*key)) {
            if let Some(list) = &row.list {
                lists.entry(text_key(list)).or_insert((list, Default::default())).1[which]
                    .push(key);
            }
        }
    }
    let changed = lists.into_values().filter(|(_, [old, new])| old != new);
    let each = changed.map(|(name, keys)| {
        let [before, after] = [0, 1].map(|which| {
            let titles = keys[which].iter().filter_map(|key| books[which][*key].title.as_deref());
            Some(titles.collect::<Vec<_>>().join(", "))
        });
        (keys[0][0], Difference { name: name.to_owned(), before, after, is_row: false })
    });
    each.collect()
}
