//! The questions that solve many fights.

use battle_analysis::OddsOptions;
use battle_analysis::book::{self, Axis};
use battle_core::{Address, Book, Error, Side};

use super::Found;
use crate::{Fight, Finding, Session, Source, Varied, setup};

impl Session<'_> {
    pub(super) fn sweep(&self, vary: &[Varied], options: &OddsOptions) -> Found {
        let (book, fight) = self.book_and_fight()?;
        let axes = vary.iter().map(|axis| match axis {
            Varied::Range(text) => Axis::parse(&book, text),
            Varied::Listed(name, numbers) => Axis::listing(&book, name, numbers),
        });
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        let fight = self.varying(&book, fight, axes.iter().map(Axis::address))?;
        let counts = axes.iter().map(|axis| axis.values().map_or(0, |values| values.len() as u64));
        let total = Some(counts.fold(1, u64::saturating_mul));
        let sweep = self
            .watcher
            .stepping("Sweeping", total, |step| book::sweep(&book, &axes, options, step))?;
        self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
        Ok(Finding::Sweep { fight, sweep })
    }

    pub(super) fn balance(
        &self,
        vary: &str,
        target: f64,
        side: Option<&str>,
        options: &OddsOptions,
    ) -> Found {
        let (book, fight) = self.book_and_fight()?;
        let (address, range) = match book.address(vary) {
            Err(_) if vary.contains('=') => {
                Axis::parse(&book, vary).map(|axis| (axis.address().clone(), Some(axis)))?
            }
            address => (address?, None),
        };
        let fight = self.varying(&book, fight, [&address])?;
        let owner = book.side_of(&address).unwrap_or(Side::A);
        let side = side.map_or(Ok(owner), |name| book.encounter()?.find_side(name))?;
        let balance = self.watcher.stepping("Balancing", None, |step| {
            book::balance(&book, &address, range.as_ref(), side, target, options, step)
        })?;
        Ok(Finding::Balance { fight, address, target, balance })
    }

    pub(super) fn matrix(&self, keeps_leader: bool, options: &OddsOptions) -> Found {
        let source = self.source()?;
        let first = self.setup.first.as_deref();
        let toss = first.filter(|name| name.trim().eq_ignore_ascii_case("random"));
        if first != toss {
            self.note("--first changes nothing here, as each fighter moves first in turn");
        }
        let book = match &source {
            Source::Files(_) => source.book().with_first(None),
            Source::Book(_) if keeps_leader => source.book(),
            Source::Book(_) => self.leaderless(source.book(), toss),
        };
        if matches!(source, Source::Book(_)) {
            self.warn(book.check()?)?;
        }
        let sides = book.sides().len() as u64;
        if sides < 2 {
            book.encounter()?;
        }
        let total = Some(sides * sides.saturating_sub(1));
        let pairings =
            self.watcher.stepping("Pairing", total, |step| book::matrix(&book, options, step))?;
        self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
        Ok(Finding::Matrix { source, pairings })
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

    fn book_and_fight(&self) -> Result<(Book, Fight), Error> {
        let source = self.source()?;
        Ok((source.book(), self.fight_of(&source)?))
    }

    /// Notes what varying these cells entails, and gives the fight in whose terms the result is
    /// told. Those are an attack file's for as long as it could hold every value.
    fn varying<'a>(
        &self,
        book: &Book,
        fight: Fight,
        cells: impl IntoIterator<Item = &'a Address>,
    ) -> Result<Fight, Error> {
        let mut is_plain = !self.setup.origin.is_book();
        for address in cells {
            is_plain &= address.field().is_some();
            setup::note_if_shared(book, address, self);
            if let Some(text) = book.cell(address).filter(|_| book.number_at(address).is_none()) {
                let text = battle_table::printable(&text);
                self.note(format_args!("{address} is {text}; each value tried replaces it"));
            }
        }
        if is_plain { Ok(fight) } else { book.encounter().map(Fight::Book) }
    }
}
