//! Seeded random books: valid, small, and rich in corner cases.

mod fighters;
mod formulas;
mod moves;
mod parties;
mod party_moves;
mod runs;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Request, Sheets};

/// `CASES=10` in the environment runs ten times as many.
fn cases(count: usize) -> usize {
    count * std::env::var("CASES").map_or(1, |cases| cases.parse().unwrap())
}

/// `count` books that use only the basic features.
pub fn books(seed: u64, count: usize) -> impl Iterator<Item = Sheets> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Author::new(&mut rng).book()).take(cases(count))
}

/// `count` books that mix in the features for parties, each made from the seed beside it.
pub fn party_books(first_seed: u64, count: usize) -> impl Iterator<Item = (u64, Sheets)> {
    let book = |seed| Author::of_a_party(&mut ChaCha8Rng::seed_from_u64(seed)).book();
    (first_seed..).map(move |seed| (seed, book(seed))).take(cases(count))
}

/// `count` such books with measures, each with a goal and with lists or a run of encounters to play.
pub fn run_books(first_seed: u64, count: usize) -> impl Iterator<Item = (u64, (Sheets, Request))> {
    let run = |seed| Author::of_a_run(&mut ChaCha8Rng::seed_from_u64(seed)).run();
    (first_seed..).map(move |seed| (seed, run(seed))).take(cases(count))
}

/// Declares the enum and the lists of its variants at once, so that none is left out of the draw.
macro_rules! features {
    ($($list:ident: $($feature:ident),*;)*) => {
        /// Something that a book may use. Each book draws its own few.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        enum Feature { $($($feature,)*)* }
        $(const $list: &[Feature] = &[$(Feature::$feature),*];)*
    };
}

// A feature that a book lacks must cost no random number, or every seed would make other books.
features! {
    BASIC_FEATURES:
    Initiative, EachRound, RoundLimit,
    Uses, Cooldown, Pp, CostColumn, FirstUsage, Targets, When, Weight, Prefer,
    Hits, Roll, Crits, Heal, Conditions, Formulas, Statements, Recoil,
    StartTriggers, EndTriggers, HitTriggers, Again, Then, Skip,
    Status, Guard, Rage, HpBounds, Armour, FormulaStats, Elements, MoveValues,
    ReadsRound, ReadsLastMove, ReadsNames;

    PARTY_FEATURES:
    Powers, Pools, Exploding, Groups, NamedFighters, Moods, StartFormulas, SideKits, ReadsFalls,
    Reserves, Swap, Revival, SeveralTargets, PerHit,
    RoundTriggers, FallTriggers, DownTriggers, Watchers, Reactions, Loops,
    Casualties, Timed, Cards;
}

/// The cells of a row by heading. Those left out are blank.
type Row = BTreeMap<&'static str, String>;

/// Writes one book.
struct Author<'a> {
    rng: &'a mut ChaCha8Rng,
    features: BTreeSet<Feature>,
    is_party: bool,
    simultaneous: bool,
    /// How many fighters each side has.
    sizes: [i64; 2],
    /// One for each fighter, copies included.
    fighter_names: Vec<String>,
    /// The rows of Fighters as formulas spell them, each with its Count.
    row_names: Vec<(String, i64)>,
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
            BASIC_FEATURES.iter().copied().filter(|_| rng.random_bool(richness)).collect();
        for common in [Feature::Initiative, Feature::EachRound, Feature::Targets] {
            if rng.random_bool(0.25) {
                features.insert(common);
            }
        }
        if simultaneous {
            features.retain(|feature| ![Feature::Again, Feature::Then].contains(feature));
        }
        let (fighter_names, row_names) = (Vec::new(), Vec::new());
        Self { rng, features, is_party: false, simultaneous, sizes, fighter_names, row_names }
    }

    fn book(mut self) -> Sheets {
        let fighters = self.fighters();
        let moves = self.moves(&fighters);
        self.sheets(&fighters, &moves)
    }

    fn sheets(&mut self, fighters: &[Row], moves: &[Row]) -> Sheets {
        let mut sheets = vec![("Fighters", table(fighters)), ("Moves", table(moves))];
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
        } else if self.has(Feature::Timed) {
            rules += &format!("Turns,timed\nDelay,{}\n", self.one_of(&parties::DELAYS));
        } else if self.chance(0.1) {
            rules += "Turns,alternate\n";
        }
        if self.has(Feature::EachRound) {
            rules += "Initiative,each round\n";
        } else if !self.has(Feature::Timed) && self.chance(0.1) {
            rules += "Initiative,once\n";
        }
        if self.has(Feature::Casualties) {
            rules += "Casualties,end of round\n";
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
