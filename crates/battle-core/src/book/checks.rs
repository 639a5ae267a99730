//! The Checks sheet: what a designer expects of the book's fights.

use battle_formula::{Mistake, name_key};
use battle_table::{Column, Decimal, Diagnostic};
use rustc_hash::FxHashMap;

use super::Book;
use super::draft::columns::{MAX, MEASURE, MIN, OF_STATEMENTS, is_one_of};

use super::draft::page::{Cells, Page};
use super::findings::Findings;
use super::parsed::spelling;
use crate::entry::Entry;
use crate::{Encounter, Error, Pair, Side};

pub(super) const CHECK: Column = Column::required("Check").aliases(&["Name"]);
const FIGHTERS: Column = Column::optional("Fighters");
const PLAY: Column = Column::optional("Play");
const SET: Column = Column::optional("Set").aliases(&["Sets"]);
const ENCOUNTERS: Column = Column::optional("Encounters");
const OF_CHECKS: &[Column] = &[CHECK, FIGHTERS, ENCOUNTERS, PLAY, SET, MEASURE, MIN, MAX];

/// The most pairs that one `*` may stand for.
const MAX_PAIRS: usize = 5_000;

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
    /// Which of those may play smart instead, where best play is too large.
    pub smart: Pair<bool>,
    /// The figure.
    pub measure: Measure,
    /// The least that passes.
    pub min: Option<f64>,
    /// The most that passes.
    pub max: Option<f64>,
    /// Rows with the same number have the same fight. It is 0 for the book as it stands.
    pub fight: usize,
    /// Its Fighters, Encounters and Set, and any measure of the book's own.
    recipe: Recipe,
}

type Recipe = (Fighters, [String; 3]);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Fighters {
    Typed(String),
    /// One of the pairs that a `*` stands for.
    Pair(Pair<String>),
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
    /// The mean of the fight's one [measure](Encounter::measures).
    Own,
}

impl Book {
    /// Reads the Checks sheet, if there is one. Every mistake in it is reported at once.
    pub fn checks(&self) -> Result<Checks, Error> {
        self.check()?;
        let mut findings = Findings::default();
        let page = self.checks_page(&mut findings);
        for heading in page.refuse_slips(OF_CHECKS, &mut findings) {
            let cure = "keep to Check, Fighters, Encounters, Play, Set, Measure, Min and Max";
            findings.warn(heading, heading.mistake("this column is skipped", cure));
        }
        let mut reader =
            Reader { book: self, page: &page, findings: &mut findings, fights: Default::default() };
        let rows = page.rows.iter().flat_map(|row| reader.checks(row)).collect();
        Ok(Checks { rows, warnings: findings.finish()? })
    }

    pub(super) fn checks_page(&self, findings: &mut Findings) -> Page {
        self.draft.page("Checks", OF_CHECKS, &[CHECK, MEASURE], findings)
    }
}

struct Reader<'a> {
    book: &'a Book,
    page: &'a Page,
    findings: &'a mut Findings,
    /// The fights so far with their numbers, by what they are made from.
    fights: FxHashMap<Recipe, (usize, Encounter)>,
}

impl Reader<'_> {
    /// The row's check, or with a `*` in Fighters, one for each pair of sides.
    fn checks(&mut self, row: &Cells) -> Vec<Check> {
        let book = self.book;
        let all = self.cell(row, &FIGHTERS, |entry| {
            pairs(book, &entry.text).map_err(|error| entry.blamed_for(&error))
        });
        all.into_iter().flatten().map_while(|fighters| self.check(row, fighters)).collect()
    }

    fn check(&mut self, row: &Cells, fighters: Fighters) -> Option<Check> {
        let name = self.cell(row, &CHECK, spelling::name).map(|name| match &fighters {
            Fighters::Pair([first, second]) => format!("{name}: {first} against {second}"),
            Fighters::Typed(_) => name,
        });
        let optimal = self.cell(row, &PLAY, play);
        let typed = self.page.cell_or_blank(row, &MEASURE).words();
        let own = self.book.measures().into_iter().find(|name| name_key(name) == name_key(&typed));
        let [run, sets] =
            [ENCOUNTERS, SET].map(|of| self.cell(row, &of, |entry| Ok(entry.text.clone())));
        let recipe = (fighters, [run?, sets?, own.clone().unwrap_or_default()]);
        let fight = self.fight(row, &recipe);
        let measure = self.cell(row, &MEASURE, |entry| match own {
            Some(_) => Ok(Measure::Own),
            None => measure(entry, fight.as_ref().map(|f| &f.1)),
        });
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
        Some(Check {
            name: name?,
            encounter,
            optimal: optimal?.map(|both| both.map(|(is_free, _)| is_free)),
            smart: optimal?.unwrap_or_default().map(|(_, is_smart)| is_smart),
            measure,
            min,
            max,
            fight,
            recipe,
        })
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

    fn fight(&mut self, row: &Cells, recipe: &Recipe) -> Option<(usize, Encounter)> {
        if let Some(known) = self.fights.get(recipe) {
            return Some(known.clone());
        }
        let (book, (fighters, [run, sets, own])) = (self.book, recipe);
        // Without the Sets first, so that a mistake is laid at the right cell.
        let plain =
            self.cell(row, if run.is_empty() { &FIGHTERS } else { &ENCOUNTERS }, |entry| {
                let unset = (fighters.clone(), [run.clone(), String::new(), own.clone()]);
                made(book, &unset)
                    .and_then(|book| book.encounter())
                    .map_err(|error| entry.blamed_for(&error))
            })?;
        let encounter = self.cell(row, &SET, |entry| match sets.is_empty() {
            true => Ok(plain),
            false => made(book, recipe)
                .and_then(|book| book.encounter())
                .map_err(|error| entry.blamed_for(&error)),
        })?;
        let is_plain = *recipe == (Fighters::Typed(String::new()), Default::default());
        let number = if is_plain { 0 } else { self.fights.len() + 1 };
        Some(self.fights.entry(recipe.clone()).or_insert((number, encounter)).clone())
    }
}

impl Check {
    /// The book of its fight, made from another copy of the whole book.
    pub fn made_from(&self, book: &Book) -> Result<Book, Error> {
        made(book, &self.recipe)
    }
}

/// What a Fighters cell stands for: `*` is every pair of sides, and `NAME,*` every pair with that one.
fn pairs(book: &Book, typed: &str) -> Result<Vec<Fighters>, Error> {
    let (sides, is_any) = (book.sides(), |text: &str| text.trim() == "*");
    let first = typed.rsplit_once(',').filter(|(_, second)| is_any(second)).map(|it| it.0);
    let second = typed.split_once(',').filter(|(first, _)| is_any(first)).map(|it| it.1);
    let pairs: Vec<_> =
        match first.or(second) {
            None if !is_any(typed) => return Ok(vec![Fighters::Typed(typed.into())]),
            Some(name) if !is_any(name) => {
                let own = book.draft.list(name)?;
                let name = if own.is_plain { own.name } else { name.trim().into() };
                let others = sides.into_iter().filter(|other| *other != name);
                others
                    .map(|other| {
                        if first.is_some() { [name.clone(), other] } else { [other, name.clone()] }
                    })
                    .collect()
            }
            _ => (0..sides.len())
                .flat_map(|a| (a + 1..sides.len()).map(move |b| [a, b]))
                .take(MAX_PAIRS + 1)
                .map(|pair| pair.map(|at| sides[at].clone()))
                .collect(),
        };
    if pairs.len() > MAX_PAIRS {
        return Err(Error::invalid(
            format!("this is past the limit of {MAX_PAIRS} pairs in a check"),
            "write NAME,* for those that matter",
        ));
    }
    Ok(pairs.into_iter().map(Fighters::Pair).collect())
}

/// The fight between the two that a Fighters cell names, or the run of an Encounters cell. Names may
/// hold commas of their own.
fn picked(book: Book, fighters: &Fighters, run: &str) -> Result<Book, Error> {
    let fighters = match fighters {
        Fighters::Pair(_) if !run.is_empty() => {
            return Err(Error::invalid(
                "a run has its own foes",
                "name only its first side in Fighters",
            ));
        }
        Fighters::Pair([first, second]) => return book.match_up(first, second),
        Fighters::Typed(typed) => typed.as_str(),
    };
    if !run.is_empty() {
        return book.through(Some(fighters).filter(|it| !it.is_empty()), run);
    } else if fighters.is_empty() && book.sides().len() <= 2 {
        return Ok(book);
    }
    let cure = "write A,B with two sides or two fighters, in quotes if this is a CSV file, or * for every pair";
    let mut result = Err(Error::invalid("this check needs two names in Fighters", cure));
    for (comma, _) in fighters.match_indices(',') {
        result = result.or_else(|_| book.match_up(&fighters[..comma], &fighters[comma + 1..]));
    }
    result
}

/// The same with the values of a Set cell typed in.
fn made(book: &Book, (fighters, [run, sets, own]): &Recipe) -> Result<Book, Error> {
    let book = book.clone().going_by(Some(own.as_str()).filter(|own| !own.is_empty()))?;
    let pick = |book| picked(book, fighters, run);
    if sets.is_empty() {
        return pick(book);
    }
    let sets = settings(&[&book, &pick(book.clone())?], sets)?;
    book.picked_with(&sets, Book::with, pick)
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

/// For each side, whether it is free of its script, and whether it is only smart.
fn play(entry: &Entry) -> Result<Option<Pair<(bool, bool)>>, Mistake> {
    let is_optimal = |word: &str| match name_key(word).as_str() {
        "optimal" => Some((true, false)),
        "smart" => Some((true, true)),
        "scripted" | "random" => Some((false, false)),
        _ => None,
    };
    let both = entry.text.split_once(',').and_then(|(a, b)| Some([is_optimal(a)?, is_optimal(b)?]));
    if both.is_none() && !entry.text.is_empty() {
        let cure = "give scripted, optimal or smart for each side, like optimal,scripted, in \
                    quotes if this is a CSV file";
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
            fight.find_side(name).map(Measure::Wins).map_err(|error| entry.blamed_for(&error))
        }
        ("draw" | "draws", "", _) => Ok(Measure::Draw),
        ("rounds", "", _) => Ok(Measure::Rounds),
        _ => Err(entry.mistake(
            "this is not a measure",
            "write wins, wins NAME, draw, rounds, or a name from Measures",
        )),
    }
}

fn limit(entry: &Entry, measure: Measure) -> Result<Option<f64>, Mistake> {
    let refuse = |problem: &str, cure: &str| Err(entry.mistake(problem, cure));
    let (is_chance, is_own) =
        (!matches!(measure, Measure::Rounds | Measure::Own), measure == Measure::Own);
    let example = if is_chance { "write it like 40% or 0.4" } else { "write it like 6 or 4.5" };
    let value = match Decimal::parse(&entry.text) {
        _ if entry.text.is_empty() => return Ok(None),
        Some(number) if number.is_percent() && measure == Measure::Rounds => {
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
            Ok(Some(fraction)) if is_chance || is_own => fraction.to_f64(),
            _ => return refuse("this is not a number", example),
        },
    };
    match value {
        ..0.0 if !is_own => refuse("a limit cannot be below 0", example),
        _ if is_chance && value > 1.0 => refuse("a chance is at most 1, or 100%", example),
        _ => Ok(Some(value)),
    }
}
