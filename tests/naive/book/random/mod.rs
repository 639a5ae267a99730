//! Seeded random books: valid, small, and rich in corner cases.

mod fighters;
mod formulas;
mod moves;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Sheets;

/// `count` books. `CASES=10` in the environment runs ten times as many.
pub fn books(seed: u64, count: usize) -> impl Iterator<Item = Sheets> {
    let factor: usize = std::env::var("CASES").map_or(1, |cases| cases.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Author::new(&mut rng).book()).take(count * factor)
}

/// Declares the enum and the list of its variants at once, so that none is left out of the draw.
macro_rules! features {
    ($($feature:ident),* $(,)?) => {
        /// Something that a book may use. Each book draws its own few.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum Feature { $($feature),* }
        const FEATURES: &[Feature] = &[$(Feature::$feature),*];
    };
}

features! {
    Initiative, EachRound, RoundLimit,
    Uses, Cooldown, Pp, CostColumn, FirstUsage, Targets, When, Weight, Prefer,
    Hits, Roll, Crits, Heal, Conditions, Formulas, Statements, Recoil,
    StartTriggers, EndTriggers, HitTriggers, Again, Then, Skip,
    Status, Guard, Rage, HpBounds, Armour, FormulaStats, Elements, MoveValues,
    ReadsRound, ReadsLastMove, ReadsNames,
}

/// The cells of a row by heading. Those left out are blank.
type Row = BTreeMap<&'static str, String>;

/// Writes one book.
struct Author<'a> {
    rng: &'a mut ChaCha8Rng,
    features: BTreeSet<Feature>,
    simultaneous: bool,
    /// How many fighters each side has.
    sizes: [i64; 2],
    /// One for each fighter, copies included.
    fighter_names: Vec<String>,
}

impl<'a> Author<'a> {
    fn new(rng: &'a mut ChaCha8Rng) -> Self {
        let simultaneous = rng.random_bool(0.22);
        let teams =
            [[1, 2], [2, 1], [1, 2], [2, 1], [2, 2], [1, 3], [3, 1], [2, 3], [3, 3], [1, 4]];
        let is_duel = simultaneous || rng.random_bool(0.4);
        let sizes = if is_duel { [1, 1] } else { *teams.choose(rng).unwrap() };
        // Features multiply the positions, and so do fighters.
        let richness = [0.05, 0.15, 0.25, 0.35, 0.45, 0.6].choose(rng).unwrap();
        let richness = if sizes[0] + sizes[1] > 4 { richness * 0.6 } else { *richness };
        let mut features: BTreeSet<_> =
            FEATURES.iter().copied().filter(|_| rng.random_bool(richness)).collect();
        for common in [Feature::Initiative, Feature::EachRound, Feature::Targets] {
            if rng.random_bool(0.25) {
                features.insert(common);
            }
        }
        if simultaneous {
            features.retain(|feature| ![Feature::Again, Feature::Then].contains(feature));
        }
        Self { rng, features, simultaneous, sizes, fighter_names: Vec::new() }
    }

    fn book(mut self) -> Sheets {
        let fighters = self.fighters();
        let moves = self.moves(&fighters);
        let mut sheets = vec![("Fighters", table(&fighters)), ("Moves", table(&moves))];
        let rules = self.rules();
        if !rules.is_empty() {
            sheets.push(("Rules", format!("Rule,Value\n{rules}")));
        }
        if self.has(Feature::Elements) {
            sheets.push(("Chart", self.grid("Element", &formulas::ELEMENTS)));
        }
        if self.has(Feature::Armour) {
            sheets.push(("Steps", self.grid("Step", &["0", "1", "2"])));
        }
        sheets.into_iter().map(|(name, text)| (name.to_owned(), text)).collect()
    }

    fn rules(&mut self) -> String {
        let mut rules = String::new();
        if self.simultaneous {
            rules += "Turns,simultaneous\n";
        } else if self.chance(0.1) {
            rules += "Turns,alternate\n";
        }
        if self.has(Feature::EachRound) {
            rules += "Initiative,each round\n";
        } else if self.chance(0.1) {
            rules += "Initiative,once\n";
        }
        if self.has(Feature::RoundLimit) {
            rules += &format!("Rounds,{}\n", self.between(1..=5));
        }
        rules
    }

    fn grid(&mut self, corner: &str, labels: &[&str]) -> String {
        let mut text = format!("{corner},{}\n", labels.join(","));
        for label in labels {
            let cells: Vec<_> =
                labels.iter().map(|_| self.one_of(&["0", "0.5", "1", "1", "1.5", "2"])).collect();
            text += &format!("{label},{}\n", cells.join(","));
        }
        text
    }

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn chance(&mut self, share: f64) -> bool {
        self.rng.random_bool(share)
    }

    /// Whether to use a feature here: never if the book does not have it.
    fn uses(&mut self, feature: Feature, share: f64) -> bool {
        self.has(feature) && self.chance(share)
    }

    fn between(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.rng.random_range(range)
    }

    fn one_of(&mut self, choices: &[impl ToString]) -> String {
        choices.choose(self.rng).unwrap().to_string()
    }
}

/// CSV text with a column for each heading that some row has.
fn table(rows: &[Row]) -> String {
    let headings: BTreeSet<_> = rows.iter().flat_map(Row::keys).copied().collect();
    let mut headings = Vec::from_iter(headings);
    headings.sort_by_key(|&heading| (heading != "Fighter", heading != "Move"));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&headings).unwrap();
    for row in rows {
        let cells = headings.iter().map(|heading| row.get(heading).map_or("", String::as_str));
        writer.write_record(cells).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}
