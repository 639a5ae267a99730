//! A book's cells, with what is known from parsing them all.
//!
//! A fight then parses only its own rows, so a large roster costs little more than a small one.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use battle_table::Decimal;

use super::draft::Draft;
use super::draft::setting::Address;
use super::findings::Findings;
use super::parsed::Parsed;
use super::parsed::scores::Measured;
use crate::{Error, Pair};

/// Any change to the cells but through its own methods has them parsed again.
#[derive(Clone)]
pub struct Surveyed {
    draft: Draft,
    survey: Arc<OnceLock<(Parsed, Findings)>>,
}

impl Surveyed {
    pub fn new(draft: Draft) -> Self {
        Self { draft, survey: Arc::default() }
    }

    /// All the rows, though perhaps in another order and with other numbers, and what is wrong.
    pub fn survey(&self) -> &(Parsed, Findings) {
        self.survey.get_or_init(|| {
            let mut findings = self.draft.findings.clone();
            (Parsed::new(&self.draft, &mut findings), findings)
        })
    }

    /// The rows that take part, as they are now. A mistake in any other row does not count.
    pub fn of_fight(&self, measured: Measured) -> (Parsed, Findings) {
        let (whole, findings) = self.survey();
        let (draft, mut findings) = (&self.draft, findings.clone());
        let fighters = draft.playing().map(|(row, _)| &draft.fighters.rows[row]);
        let moves = draft
            .playing()
            .flat_map(|(_, billing)| whole.moves_of(billing))
            .map(|own| &draft.moves.rows[own.row]);
        let legs = draft.run.iter().map(|leg| &draft.encounters.rows[leg.row]);
        let is_goal = |at: &usize| whole.scores.goal_row == Some(*at);
        let measures = (0..draft.measures.rows.len())
            .filter(|at| is_goal(at) || measured.has(*at))
            .map(|at| &draft.measures.rows[at]);
        let all = [&draft.fighters, &draft.moves, &draft.encounters, &draft.measures]
            .into_iter()
            .flat_map(|page| &page.rows);
        findings.forget_rows(all, fighters.chain(moves).chain(legs).chain(measures));
        (whole.of_fight(draft, measured, &mut findings), findings)
    }

    pub fn pick_run(&mut self, first: Option<&str>, names: &str) -> Result<(), Error> {
        self.survey();
        self.draft.pick_run(first, names)
    }

    pub fn pick(&mut self, names: Pair<&str>) -> Result<(), Error> {
        self.survey();
        self.draft.pick(names)
    }

    /// One plain number in place of another changes nothing about the rest of the book.
    pub fn set(&mut self, address: &Address, value: &str, is_number: bool) -> Result<(), Error> {
        let is_plain = |text: &str| {
            let is_in_doubt = |number: Decimal| !number.is_percent() && number.to_f64() <= 1.0;
            Decimal::parse(text).is_some_and(|number| !(address.is_chance() && is_in_doubt(number)))
        };
        let is_harmless = |old: &Arc<crate::entry::Entry>| {
            is_plain(&old.text) && is_plain(value) && self.survey().1.has_nothing_against(old)
        };
        if !self.draft.in_a_row(address).is_some_and(is_harmless) {
            self.survey = Arc::default();
        }
        self.draft.set(address, value, is_number)
    }
}

impl Deref for Surveyed {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.draft
    }
}

impl DerefMut for Surveyed {
    fn deref_mut(&mut self) -> &mut Draft {
        self.survey = Arc::default();
        &mut self.draft
    }
}
