//! The questions that solve many fights.

use battle_analysis::{Axis, OddsOptions, balance, matrix, sweep};
use battle_core::{Address, Book, Encounter, Error, Side};
use battle_report::Terms;

use super::Found;
use crate::{Finding, Session, Source, Varied, setup};

impl Session<'_> {
    pub(super) fn sweep(&self, vary: &[Varied], options: &OddsOptions) -> Found {
        let (book, fight) = self.book_and_fight()?;
        let axes = vary.iter().map(|axis| match axis {
            Varied::Range(text) => Axis::parse(&book, text),
            Varied::Listed(name, numbers) => Axis::listing(&book, name, numbers),
        });
        let axes = axes.collect::<Result<Vec<_>, _>>()?;
        axes.iter().for_each(|axis| self.note_varying(&book, axis.address()));
        let terms = self.terms(&fight, axes.iter().map(Axis::address));
        let counts = axes.iter().map(|axis| axis.values().map_or(0, |values| values.len() as u64));
        let total = Some(counts.fold(1, u64::saturating_mul));
        let sweep =
            self.watcher.stepping("Sweeping", total, |step| sweep(&book, &axes, options, step))?;
        self.warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds))?;
        Ok(Finding::Sweep { fight, terms, sweep })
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
        self.note_varying(&book, &address);
        let terms = self.terms(&fight, [&address]);
        let owner = book.side_of(&address).unwrap_or(Side::A);
        let side = side.map_or(Ok(owner), |name| fight.find_side(name))?;
        let found = self.watcher.stepping("Balancing", None, |step| {
            balance(&book, &address, range.as_ref(), side, target, options, step)
        })?;
        Ok(Finding::Balance { fight, terms, cell: address, target, found })
    }

    pub(super) fn matrix(&self, keeps_leader: bool, options: &OddsOptions) -> Found {
        let source = self.source()?;
        let first = self.setup.first.as_deref();
        let toss = first.filter(|name| name.trim().eq_ignore_ascii_case("random"));
        if first != toss {
            self.note("--first changes nothing here, as each fighter moves first in turn");
        }
        let (book, rules) = match &source {
            Source::Files(roster) => (source.book().with_first(None), Some(roster.rules)),
            Source::Book(_) if keeps_leader => (source.book(), None),
            Source::Book(_) => (self.leaderless(source.book(), toss), None),
        };
        if rules.is_none() {
            self.warn(book.check()?)?;
        }
        let sides = book.sides().len() as u64;
        if sides < 2 {
            book.encounter()?;
        }
        let total = Some(sides * sides.saturating_sub(1));
        let pairings =
            self.watcher.stepping("Pairing", total, |step| matrix(&book, options, step))?;
        self.warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds))?;
        book.untranslated().iter().for_each(|note| self.note(note));
        Ok(Finding::Matrix { sides: book.sides(), rules, by: book.by(), pairings })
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

    fn book_and_fight(&self) -> Result<(Book, Encounter), Error> {
        let source = self.source()?;
        Ok((source.book(), self.fight_of(&source)?))
    }

    fn note_varying(&self, book: &Book, address: &Address) {
        setup::note_if_shared(book, address, self);
        if let Some(text) = book.cell(address).filter(|_| book.number_at(address).is_none()) {
            let text = battle_table::printable(&text);
            self.note(format_args!("{address} is {text}; each value tried replaces it"));
        }
    }

    /// Attack files are told in their own terms for as long as they could hold every value.
    fn terms<'a>(&self, fight: &Encounter, cells: impl IntoIterator<Item = &'a Address>) -> Terms {
        let fits = !self.setup.origin.is_book() && cells.into_iter().all(|it| it.field().is_some());
        if fits { Terms::of(fight) } else { Terms::Book }
    }
}
