//! What a random book for parties is to use, and the columns that its fighters gain.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Author, BASIC_FEATURES, Feature, PARTY_FEATURES, Row};

/// Multiples of 25 once rounded down, so that the clock has few states.
pub const DELAYS: [&str; 5] =
    ["100.5 / speed", "100.5 / speed", "50 + 50 * (hp > 1)", "50 * d2", "50 * allies + 25"];

impl<'a> Author<'a> {
    pub(super) fn of_a_party(rng: &'a mut ChaCha8Rng) -> Self {
        use Feature::*;
        let simultaneous = rng.random_bool(0.25);
        let teams = [[1, 1], [1, 2], [2, 1], [1, 2], [2, 1], [2, 2], [2, 2], [1, 3], [3, 1]];
        let sizes = *teams.choose(rng).unwrap();
        // A simultaneous round has an outcome for each way that all its moves can go.
        let is_crowded = simultaneous && sizes[0] + sizes[1] > 3;
        let mut features = BTreeSet::new();
        for (list, shares) in [
            (BASIC_FEATURES, [0.03, 0.08, 0.15]),
            (PARTY_FEATURES, [0.12, 0.2, 0.3]),
            (&[RoundLimit, Reactions, Reserves, Statements, Cooldown, Initiative], [0.25; 3]),
        ] {
            let share = if is_crowded { shares[0] } else { *shares.choose(rng).unwrap() };
            features.extend(list.iter().copied().filter(|_| rng.random_bool(share)));
        }

        // The first of each pair needs the second: to mean anything, or to keep the fight finite.
        for (feature, need) in [(Swap, Reserves), (Rage, RoundLimit), (ReadsRound, RoundLimit)] {
            if features.contains(&feature) {
                features.insert(need);
            }
        }
        if simultaneous {
            features.retain(|feature| ![Again, Then, Timed].contains(feature));
        }
        if features.contains(&Timed) {
            features.retain(|feature| ![Initiative, EachRound, Swap, Casualties].contains(feature));
        }
        if rng.random_bool(0.5) {
            // It would else end, or drag out, more than its share of fights.
            features.remove(&Loops);
        }
        // A loop that counts something for ever has no finite graph.
        if features.contains(&Loops) {
            features.retain(|feature| ![ReadsFalls, Rage].contains(feature));
        }
        let (fighter_names, row_names) = (Vec::new(), Vec::new());
        Self { rng, features, is_party: true, simultaneous, sizes, fighter_names, row_names }
    }

    pub(super) fn party_stats(&mut self, rows: &mut Vec<Row>) {
        let has_moods = self.uses(Feature::Moods, 0.5);
        for index in 0..rows.len() {
            let is_first_of_side = rows[..index].iter().all(|it| it["Side"] != rows[index]["Side"]);
            let row = &mut rows[index];
            if self.has(Feature::Reserves) {
                let starts_in_reserve = !is_first_of_side && self.chance(0.7);
                row.insert("In Reserve", if starts_in_reserve { "1" } else { "" }.to_owned());
            }
            if self.has(Feature::Timed) {
                row.insert("Speed", self.one_of(&["1", "1", "2", "2", "4", "0.8"]));
            }
            if has_moods {
                row.insert("Mood", self.one_of(&["", "Calm", "Wild"]));
            }
            if self.has(Feature::StartFormulas) {
                self.start_formulas(row);
            }
        }
        if self.uses(Feature::StartFormulas, 0.4) {
            let mut absent = rows[0].clone();
            absent.extend([("Fighter", "Yeti".to_owned()), ("Count", "level - level".to_owned())]);
            rows.push(absent);
            self.row_names.push(("Yeti".to_owned(), 0));
        }
    }

    /// Each comes to what the cell held, or to something within the same bounds.
    fn start_formulas(&mut self, row: &mut Row) {
        let level = self.between(2..=3);
        row.insert("Level", level.to_string());
        for column in ["HP", "Count", "Max Guard"] {
            if let Some(cell) = row.get_mut(column) {
                *cell = format!("{cell} * level / {level} + 0.5");
            }
        }
        if self.chance(0.4) {
            row.insert("Max HP", "hp + level / 4".to_owned());
        }
        if self.has(Feature::Guard) {
            row.insert("Guard", "level / 2".to_owned());
        }
    }

    pub(super) fn group(&mut self) -> String {
        match self.chance(0.2) {
            true => self.row_names.choose(self.rng).unwrap().0.clone(),
            false => self.one_of(&["allies", "foes", "foes", "team", "foe_team", "Reds", "Blues"]),
        }
    }

    pub(super) fn has_a_lone_fighter(&self) -> bool {
        self.row_names.iter().any(|&(_, count)| count == 1)
    }

    pub(super) fn lone_fighter(&mut self) -> String {
        let lone = self.row_names.iter().filter(|&&(_, count)| count == 1);
        self.one_of(&lone.map(|(name, _)| name.clone()).collect::<Vec<_>>())
    }
}
