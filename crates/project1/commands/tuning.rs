//! The commands that solve many fights.

use std::path::Path;

use battle_analysis::{self as analysis, Axis, Field, OddsOptions, Parameter, book};
use battle_core::{Address, Battle, Book, Error, Side};
use battle_report::{Format, Style, results};

use super::{Context, Done};
use crate::args::OddsArgs;
use crate::failure::Failure;
use crate::progress::{with_bar, with_spinner};
use crate::setup::{self, Fight, Source};

/// What is to be varied, read as a duel's parameters or as a book's cells.
enum Varied<D, B> {
    Duel(Battle, D),
    Book(Box<Book>, B),
}

/// Whether `PARAMETER[=RANGE]` ends in one of a duel's own fields. If not, what is wrong with it
/// is for the book to say, which knows costs and critical hits too.
fn is_for_duel(battle: &Battle, text: &str) -> bool {
    let name = text.rsplit_once('=').map_or(text, |(name, _)| name);
    !matches!(Parameter::parse(battle, name), Err(Error::Invalid { .. }))
}

impl Context<'_> {
    /// Attack files have parameters of their own, and are read as a book for any other cell.
    fn varied<D, B>(
        &self,
        vary: &[impl AsRef<str>],
        of_duel: impl FnOnce(&Battle) -> Result<D, Error>,
        of_book: impl FnOnce(&Book) -> Result<B, Error>,
    ) -> Result<Varied<D, B>, Error> {
        let source = self.source()?;
        let duel_error = match self.fight_of(&source)? {
            Fight::Duel(battle) if !self.cli.battle.names_a_book() => match of_duel(&battle) {
                Ok(varied) => return Ok(Varied::Duel(battle, varied)),
                Err(error) => {
                    vary.iter().all(|text| is_for_duel(&battle, text.as_ref())).then_some(error)
                }
            },
            _ => None,
        };
        let book = source.book();
        let varied = of_book(&book).map_err(|error| duel_error.unwrap_or(error))?;
        Ok(Varied::Book(book.into(), varied))
    }

    pub(super) fn sweep(&self, vary: &[String], args: &OddsArgs, file: Option<&Path>) -> Done {
        let options = &args.options(&self.cli.battle, self.limits);
        let cells = |counts: &mut dyn Iterator<Item = usize>| {
            Some(counts.fold(1, |all: u64, n| all.saturating_mul(n as u64)))
        };
        match self.varied(
            vary,
            |battle| {
                vary.iter().map(|text| Axis::parse(battle, text)).collect::<Result<Vec<_>, _>>()
            },
            |book| {
                vary.iter().map(|text| book::Axis::parse(book, text)).collect::<Result<Vec<_>, _>>()
            },
        )? {
            Varied::Duel(battle, axes) => {
                axes.iter().for_each(|axis| self.note_if_rolled(&battle, axis.parameter()));
                let sweep = with_bar(
                    "Sweeping",
                    cells(&mut axes.iter().map(|axis| axis.values().len())),
                    |bar| analysis::sweep(&battle, &axes, options, || bar.inc(1)),
                )?;
                self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
                self.table_or_chart(file, |style| results::sweep(&battle, options, &sweep, style))
            }
            Varied::Book(book, axes) => {
                axes.iter().for_each(|axis| self.note_on_cell(&book, axis.address()));
                let counts =
                    &mut axes.iter().map(|axis| axis.values().map_or(0, |values| values.len()));
                let sweep = with_bar("Sweeping", cells(counts), |bar| {
                    book::sweep(&book, &axes, options, || bar.inc(1))
                })?;
                self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
                let encounter = book.encounter()?;
                self.table_or_chart(file, |style| {
                    results::book::sweep(&encounter, options, &sweep, style)
                })
            }
        }
    }

    pub(super) fn balance(
        &self,
        vary: &str,
        target: f64,
        side: Option<&str>,
        args: &OddsArgs,
    ) -> Done {
        let options = &args.options(&self.cli.battle, self.limits);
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
        let crosses = match self.varied(&[vary], of_duel, of_book)? {
            Varied::Duel(battle, (parameter, range)) => {
                self.note_if_rolled(&battle, &parameter);
                let side = side.map_or(Ok(parameter.side()), |name| battle.find_fighter(name))?;
                let found = with_spinner("Balancing", || {
                    analysis::balance_for(&battle, &parameter, side, range, target, options, || ())
                })?;
                self.print(results::balance(
                    &battle,
                    options,
                    &parameter,
                    target,
                    &found,
                    &self.style,
                )?)?;
                !found.crossings.is_empty()
            }
            Varied::Book(book, (address, range)) => {
                self.balance_book(&book, &address, range.as_ref(), side, target, options)?
            }
        };
        let cure = "try another parameter, or other values with --vary PARAMETER=FROM..TO";
        crosses
            .then_some(())
            .ok_or_else(|| Failure::NoAnswer(format!("No value crosses the target; {cure}.")))
    }

    /// Returns whether any value crosses the target.
    fn balance_book(
        &self,
        book: &Book,
        address: &Address,
        range: Option<&book::Axis>,
        side: Option<&str>,
        target: f64,
        options: &OddsOptions,
    ) -> Result<bool, Failure> {
        let encounter = book.encounter()?;
        self.note_on_cell(book, address);
        let owner = book.side_of(address).unwrap_or(Side::A);
        let side = side.map_or(Ok(owner), |name| encounter.find_side(name))?;
        let found = with_bar("Balancing", None, |bar| {
            book::balance(book, address, range, side, target, options, || bar.inc(1))
        })?;
        self.print(results::book::balance(
            &encounter,
            options,
            address,
            target,
            &found,
            &self.style,
        )?)?;
        Ok(!found.crossings.is_empty())
    }

    pub(super) fn matrix(&self, args: &OddsArgs, file: Option<&Path>) -> Done {
        let (source, options) = (self.source()?, &args.options(&self.cli.battle, self.limits));
        let pairs = |count: usize| Some((count * count.saturating_sub(1)) as u64);
        let first = self.cli.battle.first.as_deref();
        let toss = first.filter(|name| name.trim().eq_ignore_ascii_case("random"));
        if first != toss {
            self.notes.note("--first changes nothing here, as each fighter moves first in turn");
        }
        match source {
            Source::Files(roster) => {
                let pairings = with_bar("Pairing", pairs(roster.fighters.len()), |bar| {
                    analysis::matrix(&roster, options, || bar.inc(1))
                })?;
                self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
                self.table_or_chart(file, |style| {
                    results::matrix(&roster, options, &pairings, style)
                })
            }
            Source::Book(book) => {
                let book = book.with_first(toss).without_leader();
                self.notes.warn(book.check()?)?;
                if book.sides().len() < 2 {
                    book.encounter()?;
                }
                let pairings = with_bar("Pairing", pairs(book.sides().len()), |bar| {
                    book::matrix(&book, options, || bar.inc(1))
                })?;
                self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
                self.table_or_chart(file, |style| {
                    results::book::matrix(&book, options, &pairings, style)
                })
            }
        }
    }

    /// A chart holds no exact figures, so the table is printed beside it.
    pub(super) fn table_or_chart(
        &self,
        file: Option<&Path>,
        view: impl Fn(&Style) -> Result<String, Error>,
    ) -> Done {
        if let Some(file) = file {
            let style = self.style_for(file)?;
            self.deliver(view(&style)?, &style, Some(file))?;
            if style.format != Format::Svg || self.style.format == Format::Svg {
                return Ok(());
            }
        }
        self.print(view(&self.style)?)
    }

    fn note_if_rolled(&self, battle: &Battle, parameter: &Parameter) {
        if let Field::Damage(index) = parameter.field() {
            let damage = &battle.fighter(parameter.side()).attacks()[index].spec().damage;
            if damage.least() != damage.most() {
                self.notes.note(format_args!(
                    "{parameter} is {damage}; each value tried replaces it with fixed damage"
                ));
            }
        }
    }

    fn note_on_cell(&self, book: &Book, address: &Address) {
        setup::note_if_shared(book, address, &self.notes);
        if let Some(text) = book.cell(address).filter(|_| book.number_at(address).is_none()) {
            let text = battle_table::printable(&text);
            self.notes.note(format_args!("{address} is {text}; each value tried replaces it"));
        }
    }
}
