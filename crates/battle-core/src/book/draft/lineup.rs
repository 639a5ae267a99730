//! Who of a book's fighters takes part, and under what names.

use std::sync::Arc;

use battle_formula::{name_key, text_key};
use battle_table::printable;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Draft;
use super::columns::{BEFORE, COUNT, FIGHTER, FOES, SIDE, UNTRANSLATED, VALUE};
use super::lists::List;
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
    /// Its place in the book, whatever the order of a fight.
    pub place: usize,
}

impl Billing {
    pub fn new(row: &Cells) -> Self {
        let name = row.get(FIGHTER.name()).map(|entry| entry.words()).unwrap_or_default();
        let side = row.get(SIDE.name()).map_or_else(|| name.clone(), |entry| entry.words());
        Self { own_name: name.clone(), name, side, sits_out: false, place: 0 }
    }

    pub fn of_all(rows: &[Cells]) -> Vec<Self> {
        rows.iter().enumerate().map(|(place, row)| Self { place, ..Self::new(row) }).collect()
    }
}

/// The keys of each side's fighters, by the side's key. A name that a fighter has is no side's.
#[derive(Default)]
pub struct ListedSides(IndexMap<String, Vec<String>>);

impl ListedSides {
    pub fn new(rows: &[Cells]) -> Self {
        let (mut sides, mut taken) =
            (IndexMap::<_, Vec<_>>::new(), FxHashSet::from_iter(["everyone".to_owned()]));
        for Billing { own_name, side, .. } in rows.iter().map(Billing::new) {
            taken.insert(text_key(&own_name));
            sides.entry(text_key(&side)).or_default().push(text_key(&own_name));
        }
        sides.retain(|key, _| !taken.contains(key));
        Self(sides)
    }

    pub fn members(&self, side: &str) -> Option<&[String]> {
        self.0.get(side).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &Vec<String>)> {
        self.0.iter()
    }
}

impl Draft {
    /// Reads again which side each row is on.
    pub fn relist_sides(&mut self) {
        let is_own = |(_, billing): &(_, &Billing)| billing.name == billing.own_name;
        let rows = self.fighters.rows.iter().zip(&self.billings).filter(is_own);
        self.listed_sides =
            ListedSides::new(&rows.map(|(row, _)| row.clone()).collect::<Vec<_>>()).into();
    }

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
        let keys: FxHashSet<_> = all.iter().map(|(side, _)| text_key(side)).collect();
        let fighters =
            self.playing().filter(|(_, fighter)| !keys.contains(&text_key(&fighter.name)));
        all.extend(fighters.map(|(row, fighter)| (fighter.name.clone(), vec![row])));
        let found = find_name("side or fighter", name, all.iter().map(|(name, _)| name.as_str()))?;
        Ok(all.swap_remove(found))
    }

    /// Leaves only two lists of fighters in the fight, in this order.
    pub fn pick(&mut self, names: Pair<&str>) -> Result<(), Error> {
        if !self.run.is_empty() {
            return Err(Error::invalid(
                "the encounters say who fights",
                "name only the first side",
            ));
        }
        self.pick_lists([self.list(names[0])?, self.list(names[1])?]);
        Ok(())
    }

    pub(super) fn pick_lists(&mut self, [first, mut second]: Pair<List>) {
        if text_key(&first.name) == text_key(&second.name) {
            second.name += MIRROR;
        }
        let is_in = |list: &List, row: usize| list.rows.iter().any(|&(other, _)| other == row);
        let cast = |side: &List, (row, count): (usize, Option<u32>), is_mirrored: bool| {
            let mut billing = Billing { side: side.name.clone(), ..self.billings[row].clone() };
            billing.name += if is_mirrored { MIRROR } else { "" };
            (row, billing, count)
        };
        let mut rows: Vec<_> = (first.rows.iter().map(|&row| cast(&first, row, false)))
            .chain(second.rows.iter().map(|&row| cast(&second, row, is_in(&first, row.0))))
            .collect();
        // Table order decides who acts when, so it is kept wherever it lists the first side first.
        if first.is_plain && second.is_plain && first.rows[0] < second.rows[0] {
            rows.sort_by_key(|&(row, ..)| row);
        }
        // The others stay in the book, as the Moves sheet still names them.
        let others =
            (0..self.billings.len()).filter(|&row| !is_in(&first, row) && !is_in(&second, row));
        rows.extend(
            others.map(|row| (row, Billing { sits_out: true, ..self.billings[row].clone() }, None)),
        );
        self.fighters.rows =
            rows.iter().map(|&(row, ..)| self.fighters.rows[row].clone()).collect();
        for (at, count) in rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.2?))) {
            self.fighters.set(
                at,
                COUNT.name(),
                Entry::given("the list of fighters", COUNT.name(), &count.to_string()),
            );
        }
        self.billings = rows.into_iter().map(|(_, billing, _)| billing).collect();
    }

    /// What each fighter who takes part has that the book does not play.
    pub fn untranslated(&self) -> Vec<String> {
        let each = self
            .playing()
            .filter(|(_, billing)| billing.name == billing.own_name)
            .filter_map(|(row, billing)| {
                let what = self.fighters.rows[row].get(UNTRANSLATED)?.words();
                Some(printable(&format!("{} is played without: {what}", billing.name)).into_owned())
            });
        each.collect()
    }

    /// Makes the cells say what was [picked](Self::pick): whoever sits out is removed, with the
    /// moves that nobody else has, and the encounters and measures that name them. A run is not written.
    pub fn write_down_pick(&mut self) -> Result<(), Error> {
        if !self.run.is_empty() {
            self.forget_run();
        } else if self.billings.iter().any(|billing| billing.name != billing.own_name) {
            let cure = "write the book without it, and pick the fighter twice when you use it";
            return Err(Error::invalid("a book cannot hold a mirror match", cure));
        }
        let rows = self.billings.iter().zip(&self.fighters.rows);
        let all: IndexMap<_, _> =
            rows.map(|(one, row)| (text_key(&one.own_name), (one, row))).collect();
        let is_out = |key: &String| all.get(key).is_some_and(|(one, _)| one.sits_out);
        let has_moved = |key: &String| {
            all.get(key).is_some_and(|(one, row)| one.side != Billing::new(row).side)
        };
        let moves = self.moves.rows.iter().filter_map(|row| {
            let mut row = row.clone();
            let owners = self.owners(&row, |key| all.contains_key(key));
            if let Some(owners) =
                owners.filter(|owners| owners.iter().any(|key| is_out(key) || has_moved(key)))
            {
                owners.iter().find(|owner| !is_out(owner))?;
                let name = |key: &String| {
                    all.get(key).map_or(key.clone(), |(one, _)| one.own_name.clone())
                };
                let kept: Vec<_> = owners.iter().filter(|key| !is_out(key)).map(name).collect();
                Arc::make_mut(row.get_mut(FIGHTER.name())?).text = kept.join(", ");
            }
            Some(row)
        });
        self.moves.rows = moves.collect();
        let gone =
            self.billings.iter().filter(|it| it.sits_out).flat_map(|it| [&it.own_name, &it.side]);
        let gone: Vec<_> = gone
            .map(|name| name_key(name))
            .filter(|key| self.playing().all(|(_, it)| name_key(&it.side) != *key))
            .collect();
        let names_the_gone = |row: &Cells, column: &str| {
            let text = row.get(column).map(|entry| name_key(&entry.text)).unwrap_or_default();
            gone.iter().any(|key| text.contains(key))
        };
        self.encounters
            .rows
            .retain(|row| !names_the_gone(row, FOES.name()) && !names_the_gone(row, BEFORE.name()));
        self.measures.rows.retain(|row| !names_the_gone(row, VALUE.name()));
        // Those who sit out are listed last.
        self.billings.retain(|billing| !billing.sits_out);
        self.fighters.rows.truncate(self.billings.len());
        for (row, Billing { side, .. }) in self.billings.iter().enumerate() {
            if text_key(&Billing::new(&self.fighters.rows[row]).side) != text_key(side) {
                self.fighters.set(row, SIDE.name(), Entry::given("the pick", SIDE.name(), side));
            }
        }
        self.relist_sides();
        Ok(())
    }
}
