//! The questions that solve many fights.

use battle_analysis::{self as analysis, Axis, Field, OddsOptions, Parameter, book};
use battle_core::{Address, Battle, Book, Error, Side};

use super::Found;
use crate::{Fight, Finding, Session, Source, Varied, setup};

/// What is to be varied, read as a duel's parameters or as a book's cells.
enum Subject<D, B> {
    Duel(Battle, D),
    Book(Box<Book>, B),
}

/// Whether `PARAMETER[=RANGE]` ends in one of a duel's own fields. If not, what is wrong with it
/// is for the book to say, which knows costs and critical hits too.
fn is_for_duel(battle: &Battle, text: &str) -> bool {
    let name = text.rsplit_once('=').map_or(text, |(name, _)| name);
    !matches!(Parameter::parse(battle, name), Err(Error::Invalid { .. }))
}

impl Session<'_> {
    /// Attack files have parameters of their own, and are read as a book for any other cell.
    fn varied<D, B>(
        &self,
        vary: &[Varied],
        of_duel: impl FnOnce(&Battle) -> Result<D, Error>,
        of_book: impl FnOnce(&Book) -> Result<B, Error>,
    ) -> Result<Subject<D, B>, Error> {
        let source = self.source()?;
        let duel_error = match self.fight_of(&source)? {
            Fight::Duel(battle) if !self.setup.origin.is_book() => match of_duel(&battle) {
                Ok(varied) => return Ok(Subject::Duel(battle, varied)),
                Err(error) => {
                    let is_own = |axis: &Varied| matches!(axis, Varied::Range(text) if is_for_duel(&battle, text));
                    vary.iter().all(is_own).then_some(error)
                }
            },
            _ => None,
        };
        let book = source.book();
        let varied = of_book(&book).map_err(|error| duel_error.unwrap_or(error))?;
        Ok(Subject::Book(book.into(), varied))
    }

    pub(super) fn sweep(&self, vary: &[Varied], options: &OddsOptions) -> Found {
        let cells = |counts: &mut dyn Iterator<Item = usize>| {
            Some(counts.fold(1, |all: u64, n| all.saturating_mul(n as u64)))
        };
        let of_duel = |battle: &Battle, axis: &Varied| match axis {
            Varied::Range(text) => Axis::parse(battle, text),
            Varied::Listed(..) => {
                Err(Error::invalid("a duel's axis is a range", "read it as a book"))
            }
        };
        let of_book = |book: &Book, axis: &Varied| match axis {
            Varied::Range(text) => book::Axis::parse(book, text),
            Varied::Listed(name, numbers) => book::Axis::listing(book, name, numbers),
        };
        match self.varied(
            vary,
            |battle| vary.iter().map(|axis| of_duel(battle, axis)).collect::<Result<Vec<_>, _>>(),
            |book| vary.iter().map(|axis| of_book(book, axis)).collect::<Result<Vec<_>, _>>(),
        )? {
            Subject::Duel(battle, axes) => {
                axes.iter().for_each(|axis| self.note_if_rolled(&battle, axis.parameter()));
                let total = cells(&mut axes.iter().map(|axis| axis.values().len()));
                let sweep = self.watcher.stepping("Sweeping", total, |step| {
                    analysis::sweep(&battle, &axes, options, step)
                })?;
                self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
                Ok(Finding::DuelSweep { battle, sweep })
            }
            Subject::Book(book, axes) => {
                axes.iter().for_each(|axis| self.note_on_cell(&book, axis.address()));
                let total = cells(
                    &mut axes.iter().map(|axis| axis.values().map_or(0, |values| values.len())),
                );
                let sweep = self
                    .watcher
                    .stepping("Sweeping", total, |step| book::sweep(&book, &axes, options, step))?;
                self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
                Ok(Finding::Sweep { encounter: book.encounter()?, sweep })
            }
        }
    }

    pub(super) fn balance(
        &self,
        vary: &str,
        target: f64,
        side: Option<&str>,
        options: &OddsOptions,
    ) -> Found {
        let of_duel = |battle: &Battle| match Parameter::parse(battle, vary) {
            Err(_) if vary.contains('=') => {
                Axis::parse(battle, vary).map(|axis| (axis.parameter().clone(), Some(axis.ends())))
            }
            parameter => Ok((parameter?, None)),
        };
        let of_book = |book: &Book| match vary.contains('=') {
            true => book::Axis::parse(book, vary).map(|axis| (axis.address().clone(), Some(axis))),
            false => Ok((book.address(vary)?, None)),
        };
        match self.varied(&[Varied::Range(vary.into())], of_duel, of_book)? {
            Subject::Duel(battle, (parameter, range)) => {
                self.note_if_rolled(&battle, &parameter);
                let side = side.map_or(Ok(parameter.side()), |name| battle.find_fighter(name))?;
                let balance = self.watcher.during("Balancing", || {
                    analysis::balance(&battle, &parameter, side, range, target, options, || ())
                })?;
                Ok(Finding::DuelBalance { battle, parameter, target, balance })
            }
            Subject::Book(book, (address, range)) => {
                let encounter = book.encounter()?;
                self.note_on_cell(&book, &address);
                let owner = book.side_of(&address).unwrap_or(Side::A);
                let side = side.map_or(Ok(owner), |name| encounter.find_side(name))?;
                let balance = self.watcher.stepping("Balancing", None, |step| {
                    book::balance(&book, &address, range.as_ref(), side, target, options, step)
                })?;
                Ok(Finding::Balance { encounter, address, target, balance })
            }
        }
    }

    pub(super) fn matrix(&self, keeps_leader: bool, options: &OddsOptions) -> Found {
        let source = self.source()?;
        let pairs = |count: usize| Some((count * count.saturating_sub(1)) as u64);
        let first = self.setup.first.as_deref();
        let toss = first.filter(|name| name.trim().eq_ignore_ascii_case("random"));
        if first != toss {
            self.note("--first changes nothing here, as each fighter moves first in turn");
        }
        match source {
            Source::Files(roster) => {
                let pairings =
                    self.watcher.stepping("Pairing", pairs(roster.fighters.len()), |step| {
                        analysis::matrix(&roster, options, step)
                    })?;
                self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
                Ok(Finding::DuelMatrix { roster, pairings })
            }
            Source::Book(book) => {
                let book = if keeps_leader { *book } else { self.leaderless(*book, toss) };
                self.warn(book.check()?)?;
                if book.sides().len() < 2 {
                    book.encounter()?;
                }
                let pairings =
                    self.watcher.stepping("Pairing", pairs(book.sides().len()), |step| {
                        book::matrix(&book, options, step)
                    })?;
                self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
                Ok(Finding::Matrix { book, pairings })
            }
        }
    }

    /// The book with nobody put first by name, so that each side of a pair is listed first in turn.
    fn leaderless(&self, book: Book, toss: Option<&str>) -> Book {
        let rule = |book: &Book| book.cell(&book.address("rules.first").ok()?);
        let (before, book) = (rule(&book), book.with_first(toss).without_leader());
        if before != rule(&book) {
            self.note("the rule First is left out here; `odds --fighters A,B` follows it");
        }
        book
    }

    fn note_if_rolled(&self, battle: &Battle, parameter: &Parameter) {
        if let Field::Damage(index) = parameter.field() {
            let damage = &battle.fighter(parameter.side()).attacks()[index].spec().damage;
            if damage.least() != damage.most() {
                self.note(format_args!(
                    "{parameter} is {damage}; each value tried replaces it with fixed damage"
                ));
            }
        }
    }

    fn note_on_cell(&self, book: &Book, address: &Address) {
        setup::note_if_shared(book, address, self);
        if let Some(text) = book.cell(address).filter(|_| book.number_at(address).is_none()) {
            let text = battle_table::printable(&text);
            self.note(format_args!("{address} is {text}; each value tried replaces it"));
        }
    }
}
