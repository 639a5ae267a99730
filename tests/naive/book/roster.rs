//! From the rows of Fighters to the fighters of a fight.

use std::collections::BTreeMap;

use super::evaluate::Scope;
use super::formula::{Formula, Parser};
use super::lists::{Entrant, side_of};
use super::position::Position;
use super::sheets::{Book, FIGHTER_COLUMNS, Fighter, Row, StoredStat, stat};

impl Book {
    pub(super) fn enlist(
        &mut self,
        entrants: &[Entrant],
        rows: &[Row],
        move_rows: &[Row],
        names: &[&str],
        parser: &mut Parser,
    ) {
        let mut fighters = Vec::new();
        for (place, entrant) in entrants.iter().enumerate() {
            let row = &rows[entrant.row];
            let (name, side) = (row.get("fighter").unwrap(), side_of(row));
            let side_is_hidden = rows.iter().any(|row| row.get("fighter") == Some(side));
            // For now it is the only fighter, and all its stats are fixed, so that formulas for
            // its start can be worked out like any other.
            self.fighters = vec![Fighter {
                name: name.to_owned(),
                row: entrant.row,
                row_name: name.to_owned(),
                side: entrant.side,
                initiative: match row.has("initiative") {
                    true => parser.formula(row.get("initiative").unwrap_or("0")),
                    false => Formula::whole(-(place as i64)),
                },
                stored: Vec::new(),
                texts: BTreeMap::new(),
                fixed: self.starting_stats(row, names, parser),
                moves: moves_of(&[name, if side_is_hidden { name } else { side }], move_rows),
                uses: BTreeMap::new(),
            }];
            let fighter = self.with_its_start_worked_out(row);
            let own_count = self.at_the_start(&parser.formula(row.get("count").unwrap_or("1")));
            match entrant.count.unwrap_or(own_count) {
                1 => fighters.push(fighter),
                count => fighters.extend(
                    (1..=count)
                        .map(|copy| Fighter { name: format!("{name} {copy}"), ..fighter.clone() }),
                ),
            }
        }
        self.fighters = fighters;
        self.name_groups(rows);
    }

    /// Every stat as a formula, with the blanks filled in.
    fn starting_stats(
        &self,
        row: &Row,
        names: &[&str],
        parser: &mut Parser,
    ) -> BTreeMap<String, Formula> {
        let mut stats: BTreeMap<_, _> = (row.columns_other_than(FIGHTER_COLUMNS))
            .map(|column| (column.clone(), stat(row.get(column), names, parser)))
            .collect();
        for name in self.stored.iter().flat_map(|it| [it.clone(), min_of(it), max_of(it)]) {
            let blank = match name.as_str() {
                "max_hp" => "hp",
                "pp" if row.get("max_pp").is_some() => "min(max_pp, 100)",
                "pp" => "100",
                _ => "0",
            };
            let start = match stat(row.get(&name).or(Some(blank)), names, parser) {
                text @ Formula::Text(_) => text,
                number => Formula::Call("floor".to_owned(), vec![number]),
            };
            stats.insert(name, start);
        }
        stats
    }

    fn at_the_start(&self, formula: &Formula) -> i64 {
        Scope::alone(self, 0).whole(formula, &Position::default()).only()
    }

    fn with_its_start_worked_out(&self, row: &Row) -> Fighter {
        let (formulas, mut fighter) = (&self.fighters[0].fixed, self.fighters[0].clone());
        for name in &self.stored {
            let start = match fighter.fixed.remove(name).unwrap() {
                Formula::Text(text) => {
                    fighter.texts.insert(name.clone(), text);
                    0
                }
                number => self.at_the_start(&number),
            };
            let [min, max] = [min_of(name), max_of(name)].map(|bound| {
                let value = self.at_the_start(&formulas[&bound]);
                fighter.fixed.insert(bound, Formula::whole(value));
                value
            });
            let max = (name == "hp" || row.get(&max_of(name)).is_some()).then_some(max);
            assert!(min <= start && start <= max.unwrap_or(start), "{name} starts out of bounds");
            fighter.stored.push(StoredStat { start, min, max });
        }
        for &row in &fighter.moves {
            if let Some(uses) = &self.moves[row].uses {
                fighter.uses.insert(row, self.at_the_start(uses));
            }
        }
        fighter
    }

    /// The sides go in first, so that a fighter's name wins.
    fn name_groups(&mut self, rows: &[Row]) {
        let mut groups = Vec::new();
        for side in rows.iter().map(side_of) {
            let members =
                self.everyone().filter(|&one| side_of(&rows[self.fighters[one].row]) == side);
            groups.push((side, members.collect()));
        }
        for (index, row) in rows.iter().enumerate() {
            let copies = (0..self.fighters.len()).filter(|&one| self.fighters[one].row == index);
            groups.push((row.get("fighter").unwrap(), copies.collect()));
        }
        groups.extend(self.fighters.iter().zip(0..).map(|(one, at)| (one.name.as_str(), vec![at])));
        self.groups = groups.into_iter().map(|(name, all)| (name.replace(' ', "_"), all)).collect();
    }
}

fn min_of(stat: &str) -> String {
    format!("min_{stat}")
}

fn max_of(stat: &str) -> String {
    format!("max_{stat}")
}

/// The rows of Moves that are given to any of these names.
fn moves_of(names: &[&str], rows: &[Row]) -> Vec<usize> {
    let mut owners = "";
    (0..rows.len())
        .filter(|&index| {
            owners = rows[index].get("fighter").unwrap_or(owners);
            owners == "everyone" || owners.split(',').any(|owner| names.contains(&owner.trim()))
        })
        .collect()
}
