//! The Checks sheet: what a designer expects of the book's fights.

use battle_formula::{Mistake, name_key};
use battle_table::{Column, Decimal, Diagnostic};
use rustc_hash::FxHashMap;

use super::Book;
use super::draft::columns::{OF_STATEMENTS, is_one_of};
use super::draft::is_one_slip;
use super::draft::page::{Cells, Page, bare, is_known};
use super::findings::Findings;
use super::parsed::spelling;
use crate::entry::Entry;
use crate::{Encounter, Error, Pair, Side};

pub(super) const CHECK: Column = Column::required("Check").aliases(&["Name"]);
const FIGHTERS: Column = Column::optional("Fighters");
const PLAY: Column = Column::optional("Play");
const SET: Column = Column::optional("Set").aliases(&["Sets"]);
const MEASURE: Column = Column::required("Measure");
const MIN: Column = Column::optional("Min").aliases(&["Minimum"]);
const MAX: Column = Column::optional("Max").aliases(&["Maximum"]);
const OF_CHECKS: &[Column] = &[CHECK, FIGHTERS, PLAY, SET, MEASURE, MIN, MAX];

/// A book's Checks sheet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checks {
    /// Its rows, in order.
    pub rows: Vec<Check>,
    /// What was read but may not be what the author meant.
    pub warnings: Vec<Diagnostic>,
}

/// A figure of one fight, and the limits that it should keep within.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What the designer calls it.
    pub name: String,
    /// The fight, with the row's Fighters and Set.
    pub encounter: Encounter,
    /// Which sides play optimally, unless Play is blank.
    pub optimal: Option<Pair<bool>>,
    /// The figure.
    pub measure: Measure,
    /// The least that passes.
    pub min: Option<f64>,
    /// The most that passes.
    pub max: Option<f64>,
    /// Rows with the same number have the same fight. It is 0 for the book as it stands.
    pub fight: usize,
}

/// What a [`Check`] looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// A side's chance to win.
    Wins(Side),
    /// The chance that neither side wins.
    Draw,
    /// The mean rounds of the fights that end.
    Rounds,
}

impl Book {
    /// Reads the Checks sheet, if there is one. Every mistake in it is reported at once.
    pub fn checks(&self) -> Result<Checks, Error> {
        self.check()?;
        let mut findings = Findings::default();
        let page = self.checks_page(&mut findings);
        report_unknown_columns(&page, &mut findings);
        let mut reader =
            Reader { book: self, page: &page, findings: &mut findings, fights: Default::default() };
        let rows = page.rows.iter().filter_map(|row| reader.check(row)).collect();
        Ok(Checks { rows, warnings: findings.finish()? })
    }

    pub(super) fn checks_page(&self, findings: &mut Findings) -> Page {
        self.draft.page("Checks", OF_CHECKS, &[CHECK, MEASURE], findings)
    }
}

/// A limit under a misspelt heading would never be held, so that is an error.
fn report_unknown_columns(page: &Page, findings: &mut Findings) {
    for (_, heading) in page.headings.iter().filter(|(key, _)| !is_known(key)) {
        let names = OF_CHECKS.iter().map(Column::name);
        let mut missing = names.filter(|name| !page.headings.contains_key(*name));
        if let Some(meant) = missing.find(|name| is_one_slip(name, bare(&heading.text))) {
            let problem = format!("this heading is one slip from {meant}");
            findings.error(heading, heading.mistake(problem, format!("write {meant}")));
        } else {
            let cure = "keep to Check, Fighters, Play, Set, Measure, Min and Max";
            findings.warn(heading, heading.mistake("this column is skipped", cure));
        }
    }
}

struct Reader<'a> {
    book: &'a Book,
    page: &'a Page,
    findings: &'a mut Findings,
    /// The fights so far with their numbers, by their Fighters and Set cells.
    fights: FxHashMap<Pair<String>, (usize, Encounter)>,
}

impl Reader<'_> {
    fn check(&mut self, row: &Cells) -> Option<Check> {
        let name = self.cell(row, &CHECK, spelling::name);
        let optimal = self.cell(row, &PLAY, play);
        let fight = self.fight(row);
        let measure =
            self.cell(row, &MEASURE, |entry| measure(entry, fight.as_ref().map(|f| &f.1)));
        let measure = measure?;
        let [min, max] = [MIN, MAX].map(|end| self.cell(row, &end, |cell| limit(cell, measure)));
        let (min, max, entry) = (min?, max?, self.page.cell_or_blank(row, &MIN));
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            let mistake = entry.mistake("Min is above Max, so nothing can pass", "swap them");
            self.findings.error(&entry, mistake);
        } else if min.or(max).is_none() {
            let mistake = entry.mistake("this check has no limit", "fill in Min or Max");
            self.findings.warn(&entry, mistake);
        }
        let (fight, encounter) = fight?;
        Some(Check { name: name?, encounter, optimal: optimal?, measure, min, max, fight })
    }

    fn cell<T>(
        &mut self,
        row: &Cells,
        column: &Column,
        read: impl FnOnce(&Entry) -> Result<T, Mistake>,
    ) -> Option<T> {
        let entry = self.page.cell_or_blank(row, column);
        self.findings.take(&entry, spelling::check(&entry).and_then(|()| read(&entry)))
    }

    fn fight(&mut self, row: &Cells) -> Option<(usize, Encounter)> {
        let texts = [FIGHTERS, SET].map(|of| self.cell(row, &of, |entry| Ok(entry.text.clone())));
        let key = [texts[0].clone()?, texts[1].clone()?];
        if let Some(known) = self.fights.get(&key) {
            return Some(known.clone());
        }
        let (book, [fighters, sets]) = (self.book, &key);
        // Without the Sets first, so that a mistake is laid at the right cell.
        let plain = self.cell(row, &FIGHTERS, |entry| {
            let fight = picked(book.clone(), fighters).and_then(|picked| picked.encounter());
            fight.map_err(|error| blame(entry, &error))
        })?;
        let encounter = self.cell(row, &SET, |entry| match sets.is_empty() {
            true => Ok(plain),
            false => changed(book, fighters, sets).map_err(|error| blame(entry, &error)),
        })?;
        let number = if key.iter().all(String::is_empty) { 0 } else { self.fights.len() + 1 };
        Some(self.fights.entry(key).or_insert((number, encounter)).clone())
    }
}

/// An error that a cell led to, as that cell's own.
fn blame(entry: &Entry, error: &Error) -> Mistake {
    let of_file = |cause: &Diagnostic| entry.mistake(cause.problem(), cause.cure());
    match error {
        Error::Invalid { problem, cure } => entry.mistake(problem, cure),
        Error::File(cause) => of_file(cause),
        Error::Book(causes) if !causes.is_empty() => of_file(&causes[0]),
        other => {
            let words = other.to_string();
            let (problem, cure) = words.split_once("; ").unwrap_or((&words, "change this cell"));
            entry.mistake(problem, cure)
        }
    }
}

/// The fight between the two that a Fighters cell names. Names may hold commas of their own.
fn picked(book: Book, fighters: &str) -> Result<Book, Error> {
    if fighters.is_empty() && book.sides().len() <= 2 {
        return Ok(book);
    }
    let cure = "write A,B with two sides or two fighters, in quotes if this is a CSV file";
    let mut result = Err(Error::invalid("this check needs two names in Fighters", cure));
    for (comma, _) in fighters.match_indices(',') {
        result = result.or_else(|_| book.match_up(&fighters[..comma], &fighters[comma + 1..]));
    }
    result
}

/// The same with the values of a Set cell typed in.
fn changed(book: &Book, fighters: &str, sets: &str) -> Result<Encounter, Error> {
    let sets = settings(&[book, &picked(book.clone(), fighters)?], sets)?;
    // The second of two of a kind in a mirror match has its name only once they are picked.
    let (early, late): (Vec<_>, Vec<_>) = sets.iter().partition(|set| book.address(set.0).is_ok());
    let set = |book: Book, (name, value): &(&str, String)| book.with(name, value);
    let book = picked(early.into_iter().try_fold(book.clone(), set)?, fighters)?;
    late.into_iter().try_fold(book, set)?.encounter()
}

/// Each name and value of a Set cell. A `;` also parts the statements in a value, so after a column
/// of statements a piece goes on with it unless it names a cell of one of the `books`.
fn settings<'t>(books: &[&Book], text: &'t str) -> Result<Vec<(&'t str, String)>, Error> {
    let find = |name: &str| books.iter().find_map(|book| book.address(name).ok());
    let (mut settings, mut takes_statements) = (Vec::<(_, String)>::new(), false);
    for piece in text.split([';', '\n']).map(str::trim).filter(|piece| !piece.is_empty()) {
        let parts = piece.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let address = parts.and_then(|(name, _)| find(name));
        match (settings.last_mut(), parts) {
            (Some((_, value)), _) if takes_statements && address.is_none() => {
                value.extend(["; ", piece]);
            }
            (_, Some((name, value))) => {
                takes_statements = address.is_some_and(|cell| is_one_of(&cell.key, OF_STATEMENTS));
                settings.push((name, value.to_owned()));
            }
            (_, None) => {
                let cure = "write it like knight.hp=30, with ; between several";
                return Err(Error::invalid(format!("\"{piece}\" has no value"), cure));
            }
        }
    }
    Ok(settings)
}

fn play(entry: &Entry) -> Result<Option<Pair<bool>>, Mistake> {
    let is_optimal = |word: &str| match name_key(word).as_str() {
        "optimal" => Some(true),
        "scripted" | "random" => Some(false),
        _ => None,
    };
    let both = entry.text.split_once(',').and_then(|(a, b)| Some([is_optimal(a)?, is_optimal(b)?]));
    if both.is_none() && !entry.text.is_empty() {
        let cure = "give scripted or optimal for each side, like optimal,scripted, in quotes if \
                    this is a CSV file";
        return Err(entry.mistake("this does not say how both sides play", cure));
    }
    Ok(both)
}

/// With no `fight`, which is an error of its own, any name passes.
fn measure(entry: &Entry, fight: Option<&Encounter>) -> Result<Measure, Mistake> {
    let words = entry.words();
    let (word, name) = words.split_once(' ').unwrap_or((&words, ""));
    match (name_key(word).as_str(), name, fight) {
        ("wins" | "win", "", _) | ("wins" | "win", _, None) => Ok(Measure::Wins(Side::A)),
        ("wins" | "win", _, Some(fight)) => {
            fight.find_side(name).map(Measure::Wins).map_err(|error| blame(entry, &error))
        }
        ("draw" | "draws", "", _) => Ok(Measure::Draw),
        ("rounds", "", _) => Ok(Measure::Rounds),
        _ => Err(entry.mistake("this is not a measure", "write wins, wins NAME, draw or rounds")),
    }
}

fn limit(entry: &Entry, measure: Measure) -> Result<Option<f64>, Mistake> {
    let refuse = |problem: &str, cure: &str| Err(entry.mistake(problem, cure));
    let is_chance = measure != Measure::Rounds;
    let example = if is_chance { "write it like 40% or 0.4" } else { "write it like 6 or 4.5" };
    let value = match Decimal::parse(&entry.text) {
        _ if entry.text.is_empty() => return Ok(None),
        Some(number) if number.is_percent() && !is_chance => {
            return refuse("rounds are not a percentage", example);
        }
        Some(number) if number.is_percent() => {
            number.numerator() as f64 / (number.denominator() as f64 * 100.0)
        }
        Some(number) if number.may_be_thousands() && !is_chance && !entry.is_number => {
            // This refuses the spellings that are in doubt.
            spelling::whole_cell(entry).map(|_| number.to_f64())?
        }
        Some(number) => number.to_f64(),
        None => match spelling::share(entry) {
            Ok(Some(fraction)) if is_chance => fraction.to_f64(),
            _ => return refuse("this is not a number", example),
        },
    };
    match value {
        ..0.0 => refuse("a limit cannot be below 0", example),
        _ if is_chance && value > 1.0 => refuse("a chance is at most 1, or 100%", example),
        _ => Ok(Some(value)),
    }
}
