//! The Fighters sheet of a random book.

use rand::seq::SliceRandom;

use super::formulas::{ELEMENTS, Place};
use super::{Author, Feature, Row};

const NAMES: [&str; 6] = ["Ada", "Bruno", "Cave Imp", "Dora", "Elk", "Fox"];

impl Author<'_> {
    pub(super) fn fighters(&mut self) -> Vec<Row> {
        let mut sides_and_counts = Vec::new();
        for (side, mut left) in ["Reds", "Blues"].into_iter().zip(self.sizes) {
            while left > 0 {
                // Copies would all start in reserve together.
                let count = if self.uses(Feature::Reserves, 0.8) {
                    1
                } else if self.chance(0.3) {
                    left
                } else {
                    self.between(1..=left)
                };
                sides_and_counts.push((side, count));
                left -= count;
            }
        }
        if self.chance(0.4) {
            sides_and_counts.shuffle(self.rng);
        }
        for (name, &(_, count)) in NAMES.iter().zip(&sides_and_counts) {
            let copies = (1..=count).filter(|_| count > 1).map(|copy| format!("{name} {copy}"));
            self.fighter_names.extend(copies.chain([name.to_string()]));
            self.row_names.push((name.replace(' ', "_"), count));
        }
        let mut rows = Vec::new();
        for (name, (side, count)) in NAMES.iter().zip(sides_and_counts) {
            let mut row = Row::from([("Fighter", name.to_string()), ("Side", side.to_owned())]);
            if count > 1 {
                row.insert("Count", count.to_string());
            }
            self.changing_stats(&mut row);
            self.fixed_stats(&mut row);
            if self.has(Feature::Initiative) {
                row.insert("Initiative", self.initiative(count));
            }
            rows.push(row);
        }
        self.party_stats(&mut rows);
        rows
    }

    fn changing_stats(&mut self, row: &mut Row) {
        // A party's features multiply the positions as much as two more fighters would.
        let hp = match self.sizes[0] + self.sizes[1] + 2 * i64::from(self.is_party) {
            2 => self.between(2..=9),
            3 => self.between(2..=6),
            4 => self.between(2..=4),
            _ => self.between(1..=3),
        };
        row.insert("HP", hp.to_string());
        if self.uses(Feature::HpBounds, 0.5) {
            row.insert("Max HP", (hp + self.between(0..=2)).to_string());
        }
        if self.uses(Feature::HpBounds, 0.1) {
            row.insert("Min HP", "1".to_owned());
        }
        if self.has(Feature::Pp) {
            let (pp, capped) = (self.between(0..=3), self.chance(0.9));
            let blank = capped && self.chance(0.25);
            row.insert("PP", if blank { String::new() } else { pp.to_string() });
            if capped {
                row.insert("Max PP", (pp + self.between(0..=1)).to_string());
            }
        }
        if self.has(Feature::Guard) {
            let guard = self.one_of(&["", "0", "1", "2"]);
            let lowest = if guard == "2" { "1" } else { "-1" };
            row.insert("Guard", guard);
            row.insert("Max Guard", self.one_of(&[2, 2, 3]));
            if self.chance(0.25) {
                row.insert("Min Guard", lowest.to_owned());
            }
        }
    }

    fn fixed_stats(&mut self, row: &mut Row) {
        if self.has(Feature::Armour) {
            row.insert("Armour", self.one_of(&["", "0", "1", "1", "2"]));
        }
        if self.has(Feature::Elements) {
            row.insert("Element", self.one_of(&ELEMENTS));
        }
        if self.has(Feature::FormulaStats) {
            // Each reads only those before it, so there is no circle. Edge rolls no dice.
            let edges = [
                "1",
                "1.5",
                "hp / 2",
                "hp > foe.hp",
                "min(foe.hp, 2)",
                "allies",
                "2 / max(foes, 1)",
            ];
            row.insert("Edge", self.one_of(&edges));
            let weapons =
                ["2", "1-2", "d2", "1d2+1", "edge", "d2 + floor(edge)", "max(1, foe.edge)"];
            row.insert("Weapon", self.one_of(&weapons));
            let aims = ["chance(2/3)", "d4 + edge >= 3", "weapon > 1 or target.hp <= 2"];
            row.insert("Sure Aim", self.one_of(&aims));
        }
    }

    fn initiative(&mut self, copies: i64) -> String {
        let place = Place { dice: true, foe: true, ..Place::default() };
        // Whose stats a row reads is not defined once its first copy can leave and come back.
        match self.between(0..=if self.is_party && copies > 1 { 4 } else { 7 }) {
            0..=2 => self.one_of(&["", "1", "1", "2", "-1", "1.5"]),
            3 | 4 => self.one_of(&["d2", "d3", "d2 + 1", "d4 / 2"]),
            5 => self.one_of(&["hp", "-hp", "hp - foe.hp", "mod(hp, 2)"]),
            6 => self.reading(place),
            _ => format!("if({}, 2, 1)", self.condition(place, 0)),
        }
    }
}
