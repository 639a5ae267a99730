//! From the battle options to a fight.

mod files;
mod pair;

use std::path::PathBuf;

use battle_core::{Battle, Book, Encounter, Error, Roster};

use crate::args::BattleArgs;
use crate::notes::Notes;

/// The fighters that the options describe, of whom there may be more than two sides.
pub enum Source {
    /// Attack files, with no option that only a book can take.
    Files(Roster),
    Book(Box<Book>),
}

pub enum Fight {
    Duel(Battle),
    Book(Encounter),
}

/// What `--hp` and `--pp` do to a book.
#[derive(Clone, Copy, PartialEq)]
pub enum Amounts {
    Set,
    /// They give a position in mid-fight, and leave the bounds alone.
    StartAt,
}

impl Source {
    pub fn new(args: &BattleArgs, amounts: Amounts, notes: &Notes) -> Result<Self, Error> {
        let book = match &args.battle {
            Some(_) if args.data.is_some() => {
                let problem = "--data and --battle both name the fighters";
                return Err(Error::invalid(problem, "give one of them"));
            }
            Some(path) if args.names_a_book() => {
                let book = Book::open(path)?;
                book.notes().iter().for_each(|note| notes.note(note));
                open(book, args, amounts, notes)?
            }
            _ => {
                let roster = files::roster(args, notes)?;
                if args.set.is_empty() && args.at.is_empty() && !files::is_tossed(args, &roster) {
                    return Ok(Self::Files(roster));
                }
                args.set
                    .iter()
                    .try_fold(Book::from(&roster), |book, setting| set(book, setting, notes))?
            }
        };
        Ok(Self::Book(with_start(book, args).into()))
    }

    /// The files that it was read from.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Files(roster) => roster.files.clone(),
            Self::Book(book) => book.files(),
        }
    }

    /// The fight between the only two sides. A book that is a plain duel is played as one.
    pub fn fight(&self, notes: &Notes) -> Result<Fight, Error> {
        let book = match self {
            Self::Files(roster) => return files::battle(roster).map(Fight::Duel),
            Self::Book(book) => book,
        };
        if let sides @ [a, b, _, ..] = &book.sides()[..] {
            notes.warn(book.check()?)?;
            let more = if sides.len() > 20 { ", …" } else { "" };
            let problem =
                format!("the book lists {}{more}", sides[..sides.len().min(20)].join(", "));
            let cure =
                format!("pick two, like --fighters \"{a},{b}\", or make teams with a Side column");
            return Err(Error::invalid(problem, cure));
        }
        let encounter = book.encounter()?;
        notes.warn(encounter.warnings())?;
        Ok(encounter.as_duel().cloned().map_or(Fight::Book(encounter), Fight::Duel))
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
pub fn changed(book: Book, args: &BattleArgs, notes: &Notes) -> Result<Book, Error> {
    Ok(with_start(open(book, args, Amounts::Set, notes)?, args))
}

fn with_start(mut book: Book, args: &BattleArgs) -> Book {
    if args.first.is_some() {
        book = book.with_first(args.first.as_deref());
    }
    args.at.iter().fold(book, |book, (name, value)| book.starting_at(name, value))
}

/// Applies to a book the options that attack files take by other means.
fn open(mut book: Book, args: &BattleArgs, amounts: Amounts, notes: &Notes) -> Result<Book, Error> {
    // The second of two of a kind in a mirror match has its name only once they are picked.
    let is_known = |book: &Book, name: &str| args.fighters.is_none() || book.address(name).is_ok();
    let (now, later): (Vec<_>, Vec<_>) =
        args.set.iter().partition(|(name, _)| is_known(&book, name));
    book = now.into_iter().try_fold(book, |book, setting| set(book, setting, notes))?;
    if let Some(picks) = &args.fighters {
        notes.warn(book.check()?)?;
        let cure = "write A,B with two sides or two fighters";
        book = pair::pick(picks, cure, |a, b| book.clone().between(a, b))?;
    }
    book = later.into_iter().try_fold(book, |book, setting| set(book, setting, notes))?;

    let names: Vec<_> = book.fighters().into_iter().map(str::to_owned).collect();
    let ceilings = args.max_pp.map(|most| vec![most; names.len()]);
    let each = [("hp", args.hp.as_ref().map(|hp| &hp.0)), ("pp", args.pp.as_ref().map(|pp| &pp.0))];
    for (stat, values) in each.into_iter().chain([("max_pp", ceilings.as_ref())]) {
        let Some(values) = values else { continue };
        let fits = files::check_one_each(&format!("--{stat}"), values, book.fighters());
        fits.or_else(|error| book.check().and(Err(error)))?;
        for (name, value) in names.iter().zip(values) {
            let (cell, value) = (format!("{name}.{stat}"), value.to_string());
            let is_start = amounts == Amounts::StartAt && stat != "max_pp";
            book = if is_start {
                book.starting_at(&cell, &value)
            } else {
                set(book, &(cell, value), notes)?
            };
        }
    }
    Ok(args.refill.into_iter().fold(book, Book::with_refill))
}

fn set(book: Book, (name, value): &(String, String), notes: &Notes) -> Result<Book, Error> {
    // If there is no such cell, a mistake in the book may well be why.
    let address = book.address(name).or_else(|error| book.check().and(Err(error)))?;
    note_if_shared(&book, &address, notes);
    book.with_cell(&address, value)
}

pub fn note_if_shared(book: &Book, address: &battle_core::Address, notes: &Notes) {
    if let [first, rest @ ..] = &book.sharers(address)[..] {
        let others =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        let message =
            format!("{address} is in a shared row, so it changes for {first}{others} too");
        // The book's names have not been checked yet.
        notes.note(battle_table::printable(&message));
    }
}
