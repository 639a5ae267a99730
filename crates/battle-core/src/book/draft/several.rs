//! Names that stand for several cells, such as `Party.level`, and those of a run's encounters.

use battle_formula::name_key;

use super::Draft;
use super::columns::{BEFORE, COUNT, ENCOUNTER, FOES, TRIGGER};
use super::setting::{Address, Sheet, divides};
use crate::Error;
use crate::fighter::find_name;

const ANY: &str = "*";

impl Draft {
    /// The rows that `*`, a fighter's name or a side's stands for, with that as it is spelt.
    fn rows_called(&self, name: &str) -> Option<(String, Vec<usize>)> {
        if name.trim() == ANY {
            return Some((ANY.into(), self.playing().map(|(row, _)| row).collect()));
        }
        let fighter = self.find_row(name).map(|row| (self.billings[row].name.clone(), vec![row]));
        fighter.or_else(|_| self.find_side(name)).ok()
    }

    /// `None` unless the name begins with `*`, a fighter or a side.
    pub(super) fn wide_address(
        &self,
        text: &str,
        is_stat: &dyn Fn(&str) -> bool,
    ) -> Option<Result<Address, Error>> {
        let (owner, column) = text.rsplit_once('.')?;
        let of_moves = || {
            divides(owner).find_map(|[owner, name]| Some((self.rows_called(owner)?, Some(name))))
        };
        let ((owner, rows), name) =
            self.rows_called(owner).map(|it| (it, None)).or_else(of_moves)?;
        let found = match name {
            None => self.stat_address(*rows.first()?, column, is_stat).map(|first| {
                first.widened(&owner, rows.iter().copied().map(Sheet::Fighters).collect())
            }),
            Some(name) => self.moves_address((&owner, &rows), name.trim(), column),
        };
        let side = |row: usize| &self.billings[row].side;
        let has_one_side = rows.iter().all(|&row| side(row) == side(rows[0]));
        Some(found.map(|mut address| {
            address.fighter = address.fighter.filter(|_| has_one_side);
            self.as_in_run(address)
        }))
    }

    /// `*` is every move, and no trigger.
    fn moves_address(
        &self,
        (owner, rows): (&str, &[usize]),
        name: &str,
        column: &str,
    ) -> Result<Address, Error> {
        let all = rows
            .iter()
            .flat_map(|&row| self.moves_of(Some(row)).into_iter().map(move |it| (row, it)));
        let all: Vec<_> = all.collect();
        let is_move = |at: usize| {
            self.moves.rows[at].get(TRIGGER.name()).is_none_or(|it| name_key(&it.text) == "then")
        };
        let is_meant = |(_, (at, own)): &&(usize, (usize, String))| match name {
            ANY => is_move(*at),
            _ => name_key(own) == name_key(name),
        };
        let Some((fighter, (_, first))) = all.iter().find(is_meant) else {
            let known = all.into_iter().map(|(_, (_, name))| name).collect();
            return Err(Error::UnknownName { kind: "move", name: name.into(), known });
        };
        let mut meant: Vec<_> = all.iter().filter(is_meant).map(|(_, (at, _))| *at).collect();
        meant.sort_unstable();
        meant.dedup();
        let owner = format!("{owner}.{}", if name == ANY { ANY } else { first });
        Ok(self
            .move_address(Some(*fighter), first, column)?
            .widened(&owner, meant.into_iter().map(Sheet::Moves).collect()))
    }

    /// In a run, a foe's Count is the numbers that the encounters give it.
    pub(super) fn as_in_run(&self, address: Address) -> Address {
        if address.key != COUNT.name() {
            return address;
        }
        let each = address.sheets().flat_map(|sheet| {
            let items = self.run.iter().enumerate().flat_map(|(leg, own)| {
                own.foes.iter().enumerate().map(move |(item, foe)| ([leg, item], foe))
            });
            let own = items.filter(|(_, foe)| sheet == Sheet::Fighters(foe.0));
            let cells: Vec<_> =
                own.map(|(place, foe)| foe.1.map_or(sheet, |_| Sheet::Foes(place))).collect();
            if cells.is_empty() { vec![sheet] } else { cells }
        });
        let (sheets, name) = (each.collect(), address.to_string());
        address.widened(name.rsplit_once('.').map_or("", |it| it.0), sheets)
    }

    /// `Gate.foes` or `Gate.before`, or once the run is picked, `Gate.Ogre.count`. `None` unless the
    /// name begins with an encounter's.
    pub(super) fn encounter_address(&self, text: &str) -> Option<Result<Address, Error>> {
        let names = self.encounters.names(&ENCOUNTER);
        let find = |name| find_name("encounter", name, names.iter().map(String::as_str)).ok();
        let (row, rest) = divides(text).find_map(|[name, rest]| Some((find(name)?, rest)))?;
        let name = &names[row];
        if let Some(column) =
            [FOES, BEFORE].iter().find(|it| it.matches(rest) && self.run.is_empty())
        {
            let (key, own) = (column.name(), format!("{name}.{}", column.name().to_lowercase()));
            return Some(Ok(Address::new(own, Sheet::Encounters(row), key, key)));
        }
        let foe = rest
            .rsplit_once('.')
            .filter(|(_, column)| COUNT.matches(column))
            .and_then(|(foe, _)| self.find_row(foe).ok());
        let legs = self.run.iter().enumerate().filter(|(_, leg)| leg.row == row);
        let places = legs.filter_map(|(at, leg)| {
            Some(Sheet::Foes([at, leg.foes.iter().position(|it| Some(it.0) == foe)?]))
        });
        Some(match (foe, places.collect::<Vec<_>>()) {
            (Some(foe), places) if !places.is_empty() => {
                let owner = format!("{name}.{}", self.billings[foe].name);
                self.stat_address(foe, COUNT.name(), &|_| false)
                    .map(|count| count.widened(&owner, places))
            }
            _ => Err(Error::invalid(
                format!("\"{text}\" is nothing that the encounter {name} has"),
                format!(
                    "write {name}.foes, {name}.before, or in a run, {name}.FIGHTER.count for one of its foes"
                ),
            )),
        })
    }
}
