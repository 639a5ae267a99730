//! The breakdown by move: sums along the way, which no rule reads.

use std::collections::BTreeMap;

use super::evaluate::Scope;
use super::position::Position;
use super::sheets::{Book, HP};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entry {
    /// Of a row of Fighters, with a row of Moves.
    Account { fighter: usize, row: usize, column: Column },
    /// The HP that the first side has lost in this fight of a run.
    Lost(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Column {
    Uses,
    Damage,
    Healing,
}

/// What has been done since the last stop.
pub type Ledger = BTreeMap<Entry, i64>;

/// Ledgers, each times its chance.
#[derive(Clone, Debug, Default)]
pub struct Sums(BTreeMap<Entry, f64>);

impl Sums {
    pub fn add_ledger(&mut self, ledger: &Ledger, chance: f64) {
        for (&entry, &amount) in ledger {
            *self.0.entry(entry).or_default() += chance * amount as f64;
        }
    }

    pub fn add(&mut self, other: &Self, chance: f64) {
        for (&entry, amount) in &other.0 {
            *self.0.entry(entry).or_default() += chance * amount;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Breakdown {
    /// The mean uses, damage and healing by fighter and move, of those that are ever used.
    pub moves: BTreeMap<[String; 2], [f64; 3]>,
    /// For each fight, the mean HP that moves and triggers take off the first side.
    pub hp_lost: Vec<f64>,
}

impl Book {
    pub(super) fn record_use(&self, position: &mut Position, user: usize, row: usize) {
        let fighter = self.fighters[user].row;
        self.record(position, Entry::Account { fighter, row, column: Column::Uses }, 1);
    }

    fn record(&self, position: &mut Position, entry: Entry, amount: i64) {
        if self.keeps_ledger && amount > 0 {
            *position.ledger.entry(entry).or_default() += amount;
        }
    }

    pub(super) fn breakdown(&self, sums: &Sums) -> Breakdown {
        let hp_lost = vec![0.0; self.fights().count()];
        let mut breakdown = Breakdown { hp_lost, ..Breakdown::default() };
        for (&entry, &mean) in &sums.0 {
            match entry {
                Entry::Lost(fight) => breakdown.hp_lost[fight] = mean,
                Entry::Account { fighter, row, column } => {
                    let mut all = self.fights().flat_map(|fight| &fight.fighters);
                    let name = &all.find(|one| one.row == fighter).unwrap().row_name;
                    let names = [name.clone(), self.moves[row].name.clone()];
                    breakdown.moves.entry(names).or_default()[column as usize] += mean;
                }
            }
        }
        breakdown
    }
}

impl Scope<'_> {
    /// Puts the change from `hp_before` down to this row. Before is no row, and has no account.
    pub fn record_hp(self, position: &mut Position, patient: usize, hp_before: i64) {
        let Some(row) = self.row else { return };
        let (book, gain) = (self.book, position.fighters[patient].stats[HP] - hp_before);
        let entry = |column| Entry::Account { fighter: book.fighters[self.user].row, row, column };
        book.record(position, entry(Column::Damage), -gain);
        book.record(position, entry(Column::Healing), gain);
        if book.fighters[patient].side == 0 {
            book.record(position, Entry::Lost(book.place_in_run), -gain);
        }
    }
}
