//! From a setup to a fight.

use std::path::PathBuf;

use battle_core::{Book, Encounter, Error, Roster};

use super::{files, pair};
use crate::{Session, Setup};

/// The fighters that a setup describes, of whom there may be more than two sides.
#[derive(Clone, Debug)]
pub enum Source {
    /// Attack files, with no option that only a book can take.
    Files(Roster),
    /// Anything else.
    Book(Box<Book>),
}

/// What `--hp` and `--pp` do to a book.
#[derive(Clone, Copy, PartialEq)]
pub enum Amounts {
    Set,
    /// They give a position in mid-fight, and leave the bounds alone.
    StartAt,
}

impl Source {
    pub(crate) fn new(
        setup: &Setup,
        amounts: Amounts,
        session: &Session<'_>,
    ) -> Result<Self, Error> {
        let book = match setup.origin.read(session)? {
            Self::Book(book) => {
                book.notes().iter().for_each(|note| session.note(note));
                open(*book, setup, amounts, session)?
            }
            Self::Files(roster) => {
                let roster = files::roster(roster, setup, session)?;
                if !setup.needs_a_book() && !files::is_tossed(setup, &roster) {
                    return Ok(Self::Files(roster));
                }
                let set = |book, name: &str, value: &str| set(book, name, value, session);
                let run = |book: Book| {
                    setup.encounters.iter().try_fold(book, |book, names| book.through(None, names))
                };
                with_measures(Book::from(&roster), setup).picked_with(&setup.set, set, run)?
            }
        };
        let book = with_start(book, setup);
        let book = match setup.by.is_some() || !session.wants_measures {
            true => book.going_by(setup.by.as_deref())?,
            false => book,
        };
        Ok(Self::Book(book.into()))
    }

    /// The files that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Files(roster) => roster.files.clone(),
            Self::Book(book) => book.files(),
        }
    }

    /// The fight between the only two sides.
    pub(crate) fn fight(&self, session: &Session<'_>) -> Result<Encounter, Error> {
        let book = match self {
            Self::Files(roster) => return files::fight(roster),
            Self::Book(book) => book,
        };
        if let sides @ [a, b, _, ..] = &book.sides()[..] {
            book.check_layout()?;
            let more = if sides.len() > 20 { ", …" } else { "" };
            let problem =
                format!("the book lists {}{more}", sides[..sides.len().min(20)].join(", "));
            let other = if book.encounters().is_empty() {
                "make teams with a Side column"
            } else {
                "play its encounters with --encounters all"
            };
            let cure = format!("pick two, like --fighters \"{a},{b}\", or {other}");
            return Err(Error::invalid(problem, cure));
        }
        let encounter = book.encounter()?;
        session.warn(encounter.warnings())?;
        encounter.untranslated().iter().for_each(|note| session.note(note));
        Ok(encounter)
    }

    /// The same fighters as a book, which any attack files can be.
    pub fn book(&self) -> Book {
        match self {
            Self::Files(roster) => roster.into(),
            Self::Book(book) => (**book).clone(),
        }
    }
}

/// A book with all the options applied, but for those that say where to find one.
pub fn changed(book: Book, setup: &Setup, session: &Session<'_>) -> Result<Book, Error> {
    Ok(with_start(open(book, setup, Amounts::Set, session)?, setup))
}

fn with_start(mut book: Book, setup: &Setup) -> Book {
    if setup.first.is_some() {
        book = book.with_first(setup.first.as_deref());
    }
    setup.at.iter().fold(book, |book, (name, value)| book.starting_at(name, value))
}

fn with_measures(book: Book, setup: &Setup) -> Book {
    let book =
        setup.measure.iter().fold(book, |book, (name, formula)| book.with_measure(name, formula));
    setup.goal.iter().fold(book, |book, goal| book.with_goal(goal))
}

fn pick(book: Book, setup: &Setup) -> Result<Book, Error> {
    if setup.encounters.is_some() || setup.fighters.is_some() {
        // If a name is not found, a mistake in the sheets may well be why.
        book.check_layout()?;
    }
    match (&setup.fighters, &setup.encounters) {
        (Some(first), Some(_))
            if first.contains(',') && book.clone().between(first, first).is_err() =>
        {
            Err(Error::invalid(
                "with --encounters, --fighters names only the first side",
                "put + between its fighters, like Knight + 2 Squire",
            ))
        }
        (first, Some(names)) => book.through(first.as_deref(), names),
        (Some(picks), None) => {
            let cure =
                "write A,B with two sides or two fighters, or lists like Party, 3 Ogre + 2 Wolf";
            pair::pick(picks, cure, |a, b| book.clone().between(a, b))
        }
        (None, None) => Ok(book),
    }
}

/// Applies to a book the options that attack files take by other means.
fn open(
    mut book: Book,
    setup: &Setup,
    amounts: Amounts,
    session: &Session<'_>,
) -> Result<Book, Error> {
    let set = |book, name: &str, value: &str| set(book, name, value, session);
    book = with_measures(book, setup).picked_with(&setup.set, set, |book| pick(book, setup))?;
    let names: Vec<_> = book.fighters().into_iter().map(str::to_owned).collect();
    let ceilings = setup.max_pp.map(|most| vec![most; names.len()]);
    let each = [("hp", setup.hp.as_ref()), ("pp", setup.pp.as_ref())];
    for (stat, values) in each.into_iter().chain([("max_pp", ceilings.as_ref())]) {
        let Some(values) = values else { continue };
        let fits = files::check_one_each(&format!("--{stat}"), values, book.fighters());
        fits.or_else(|error| book.check().and(Err(error)))?;
        for (name, value) in names.iter().zip(values) {
            let (cell, value) = (format!("{name}.{stat}"), value.to_string());
            let is_start = amounts == Amounts::StartAt && stat != "max_pp";
            book =
                if is_start { book.starting_at(&cell, &value) } else { set(book, &cell, &value)? };
        }
    }
    Ok(setup.refill.into_iter().fold(book, Book::with_refill))
}

fn set(book: Book, name: &str, value: &str, session: &Session<'_>) -> Result<Book, Error> {
    // If there is no such cell, a mistake in the book may well be why.
    let address = book.address(name).or_else(|error| book.check_layout().and(Err(error)))?;
    note_if_shared(&book, &address, session);
    book.with_cell(&address, value)
}

pub fn note_if_shared(book: &Book, address: &battle_core::Address, session: &Session<'_>) {
    if let [first, rest @ ..] = &book.sharers(address)[..] {
        let others =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let message =
            format!("{address} is in a shared row, so it changes for {first}{others} too");
        // The book's names have not been checked yet.
        session.note(battle_table::printable(&message));
    }
}
