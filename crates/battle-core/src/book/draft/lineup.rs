//! Who of a book's fighters takes part, and under what names.

use std::sync::Arc;

use battle_formula::text_key;
use indexmap::IndexMap;

use super::Draft;
use super::columns::{FIGHTER, SIDE};
use super::page::Cells;
use crate::entry::Entry;
use crate::fighter::find_name;
use crate::{Error, Pair};

/// What marks the second of two of a kind in a mirror match.
const MIRROR: &str = " II";

/// The part that a Fighters row plays.
#[derive(Clone, Debug)]
pub struct Billing {
    /// The name as written, by which the Moves sheet and formulas know it.
    pub own_name: String,
    /// The name in results.
    pub name: String,
    pub side: String,
    /// It was not picked.
    pub sits_out: bool,
}

impl Billing {
    pub fn new(row: &Cells) -> Self {
        let name = row.get(FIGHTER.name()).map(|entry| entry.words()).unwrap_or_default();
        let side = row.get(SIDE.name()).map_or_else(|| name.clone(), |entry| entry.words());
        Self { own_name: name.clone(), name, side, sits_out: false }
    }
}

impl Draft {
    /// The rows that take part.
    pub fn playing(&self) -> impl Iterator<Item = (usize, &Billing)> {
        self.billings.iter().enumerate().filter(|(_, billing)| !billing.sits_out)
    }

    /// The name and the rows of each side that takes part, in the order listed.
    pub fn sides(&self) -> Vec<(String, Vec<usize>)> {
        let mut sides = IndexMap::<String, (String, Vec<usize>)>::default();
        for (row, Billing { side, .. }) in self.playing() {
            sides.entry(text_key(side)).or_insert_with(|| (side.clone(), Vec::new())).1.push(row);
        }
        sides.into_values().collect()
    }

    /// The side or else the fighter with this name, as a side.
    pub fn find_side(&self, name: &str) -> Result<(String, Vec<usize>), Error> {
        let mut all = self.sides();
        let keys: rustc_hash::FxHashSet<_> = all.iter().map(|(side, _)| text_key(side)).collect();
        let fighters =
            self.playing().filter(|(_, fighter)| !keys.contains(&text_key(&fighter.name)));
        all.extend(fighters.map(|(row, fighter)| (fighter.name.clone(), vec![row])));
        let found = find_name("side or fighter", name, all.iter().map(|(name, _)| name.as_str()))?;
        Ok(all.swap_remove(found))
    }

    /// Leaves only two sides or fighters in the fight, listed in this order.
    pub fn pick(&mut self, names: Pair<&str>) -> Result<(), Error> {
        let [(first, first_rows), (mut second, second_rows)] =
            [self.find_side(names[0])?, self.find_side(names[1])?];
        if text_key(&first) == text_key(&second) {
            second += MIRROR;
        }
        let cast = |side: &str, row: usize, is_mirrored: bool| {
            let Billing { own_name, name, .. } = self.billings[row].clone();
            let name = if is_mirrored { name + MIRROR } else { name };
            (row, Billing { own_name, name, side: side.to_owned(), sits_out: false })
        };
        let mut rows: Vec<_> = (first_rows.iter().map(|&row| cast(&first, row, false)))
            .chain(second_rows.iter().map(|&row| cast(&second, row, first_rows.contains(&row))))
            .collect();
        // Table order decides who acts when, so it is kept wherever it lists the first side first.
        if first_rows[0] < second_rows[0] {
            rows.sort_by_key(|&(row, _)| row);
        }
        // The others stay in the book, as the Moves sheet still names them.
        let is_picked = |row: &usize| first_rows.contains(row) || second_rows.contains(row);
        let others = (0..self.billings.len()).filter(|row| !is_picked(row));
        rows.extend(
            others.map(|row| (row, Billing { sits_out: true, ..self.billings[row].clone() })),
        );
        self.fighters.rows = rows.iter().map(|&(row, _)| self.fighters.rows[row].clone()).collect();
        self.billings = rows.into_iter().map(|(_, billing)| billing).collect();
        Ok(())
    }

    /// Makes the cells say what was [picked](Self::pick): whoever sits out is removed, with the
    /// moves that nobody else has.
    pub fn write_down_pick(&mut self) -> Result<(), Error> {
        if self.billings.iter().any(|billing| billing.name != billing.own_name) {
            let cure = "write the book without it, and pick the fighter twice when you use it";
            return Err(Error::invalid("a book cannot hold a mirror match", cure));
        }
        let all: IndexMap<_, _> =
            self.billings.iter().map(|one| (text_key(&one.own_name), one.sits_out)).collect();
        let is_out = |key: &String| all.get(key) == Some(&true);
        let moves = self.moves.rows.iter().filter_map(|row| {
            let mut row = row.clone();
            let owners = self.owners(&row, |key| all.contains_key(key));
            if let Some(owners) = owners.filter(|owners| owners.iter().any(is_out)) {
                owners.iter().find(|owner| !is_out(owner))?;
                let cell = Arc::make_mut(row.get_mut(FIGHTER.name())?);
                let kept = cell.text.split(',').filter(|name| !is_out(&text_key(name)));
                cell.text = kept.map(str::trim).collect::<Vec<_>>().join(", ");
            }
            Some(row)
        });
        self.moves.rows = moves.collect();
        // Those who sit out are listed last.
        self.billings.retain(|billing| !billing.sits_out);
        self.fighters.rows.truncate(self.billings.len());
        for (row, Billing { side, .. }) in self.billings.iter().enumerate() {
            if text_key(&Billing::new(&self.fighters.rows[row]).side) != text_key(side) {
                self.fighters.set(row, SIDE.name(), Entry::given("the pick", SIDE.name(), side));
            }
        }
        Ok(())
    }
}
