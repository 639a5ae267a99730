//! The lists, encounters, measures and goal of a random book.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::super::{Lineup, Request, Sheets};
use super::formulas::Place;
use super::moves::IN_A_MOVE;
use super::{Author, Feature, Row, table};

const ENCOUNTERS: [&str; 3] = ["Gate", "Old Mill", "Keep"];
const MEASURES: [&str; 2] = ["Score", "What Is Left"];
const IN_BEFORE: Place = Place { foe: false, target: false, move_values: false, ..IN_A_MOVE };

impl<'a> Author<'a> {
    /// It favours what a run carries over, and what a breakdown counts.
    pub(super) fn of_a_run(rng: &'a mut ChaCha8Rng) -> Self {
        use Feature::*;
        let mut author = Self::of_a_party(rng);
        // These name a fighter, who may not be in the fight.
        author.features.retain(|feature| ![NamedFighters, ReadsNames].contains(feature));
        for (feature, share) in [
            (Uses, 0.5),
            (Heal, 0.3),
            (Recoil, 0.2),
            (RoundLimit, 0.3),
            (FirstUsage, 0.15),
            (ReadsLastMove, 0.1),
            (Status, 0.15),
            (ReadsFalls, if author.has(Loops) { 0.0 } else { 0.2 }),
        ] {
            if author.chance(share) {
                author.features.insert(feature);
            }
        }
        author
    }

    pub(super) fn run(mut self) -> (Sheets, Request) {
        let fighters = self.fighters();
        let moves = self.moves(&fighters);
        let mut sheets = self.sheets(&fighters, &moves);
        let (mut party, mut foes): (Vec<_>, Vec<_>) =
            fighters.iter().partition(|row| row["Side"] == fighters[0]["Side"]);
        let has_own_party = self.chance(0.3);
        let is_split = has_own_party && party.len() > 1 && self.chance(0.3);
        if is_split {
            foes.extend(party.pop());
        }
        let own_party = self.list(&party, !is_split);
        let lineup = match self.between(0..=9) {
            0 => Lineup::WholeTable,
            1 | 2 => Lineup::Lists([own_party, self.list_of_more_than_a_name(&foes)]),
            _ => {
                let (rows, encounters) = self.encounters(&foes, &moves);
                sheets.push(("Encounters".to_owned(), table(&rows)));
                Lineup::Run { party: has_own_party.then_some(own_party), encounters }
            }
        };
        let measures = MEASURES
            .map(|name| Row::from([("Measure", name.to_owned()), ("Value", self.measure())]));
        sheets.push(("Measures".to_owned(), table(&measures)));
        let goal = match self.between(0..=5) {
            0 => None,
            1 | 2 => Some(self.one_of(&MEASURES)),
            3 => Some(format!("-({})", self.measure())),
            _ => Some(format!("{} - ({})", self.measure(), self.measure())),
        };
        (sheets, Request { lineup, goal, wants_breakdown: true })
    }

    /// Some of these rows, in any order. One of them always stands.
    fn list(&mut self, rows: &[&Row], may_name_the_side: bool) -> String {
        if may_name_the_side && self.chance(0.2) {
            return rows[0]["Side"].clone();
        }
        let mut items = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            // Whose stats Initiative reads is not defined once a row's first copy can come back.
            let reads_stats =
                |cell: &String| cell.contains(|it: char| it.is_alphabetic() && it != 'd');
            let most = if row.get("Initiative").is_some_and(reads_stats) { 1 } else { 2 };
            match self.between(0..=5) {
                0..=2 if index > 0 => {}
                0..=3 => items.push(row["Fighter"].clone()),
                _ => items.push(format!("{} {}", self.between(1..=most), row["Fighter"])),
            }
        }
        items.shuffle(self.rng);
        items.join(" + ")
    }

    /// Two bare names are no lists, and may keep the order of the table.
    fn list_of_more_than_a_name(&mut self, rows: &[&Row]) -> String {
        let list = self.list(rows, false);
        if list == rows[0]["Fighter"] { format!("1 {list}") } else { list }
    }

    /// The rows of Encounters, and which of them to play.
    fn encounters(&mut self, foes: &[&Row], moves: &[Row]) -> (Vec<Row>, String) {
        let count = [1, 2, 2, 2, 3, 3][self.between(0..=5) as usize];
        let mut names = ENCOUNTERS[..count].to_vec();
        let rows = names.iter().map(|name| {
            let mut before: Vec<_> = (0..self.between(0..=2)).map(|_| self.rest(moves)).collect();
            if self.chance(0.3) {
                before.push(self.assignments(IN_BEFORE));
            }
            let foes = self.list(foes, true);
            Row::from([
                ("Encounter", name.to_string()),
                ("Foes", foes),
                ("Before", before.join("; ")),
            ])
        });
        let rows = rows.collect();
        if self.chance(0.7) {
            return (rows, "all".to_owned());
        }
        names.shuffle(self.rng);
        names.truncate(2);
        (rows, names.join(","))
    }

    /// A statement for Before.
    fn rest(&mut self, moves: &[Row]) -> String {
        let limited = moves.iter().filter(|row| row.contains_key("Uses"));
        let restores: Vec<_> = limited.map(|row| format!("restore {}", row["Move"])).collect();
        let statement = match self.between(0..=5) {
            0 | 1 if !restores.is_empty() => self.one_of(&restores),
            2 if !restores.is_empty() => "restore".to_owned(),
            3 => return self.one_of(&["hp = 1 if hp = 0", "hp += 1 if hp > 0"]),
            _ => self.one_of(&["hp += d2", "hp += 50%", "hp = max_hp", "team.hp += 1"]),
        };
        self.perhaps_if(&statement, 0.3, IN_BEFORE)
    }

    fn measure(&mut self) -> String {
        let mut patterns = vec![
            "won",
            "lost",
            "won * sum(team, it.hp)",
            "sum(team, it.hp)",
            "sum(allies, it.hp) - sum(foes, it.hp)",
            "sum(&, it.hp) / 2",
            "lowest(&, it.hp)",
            "count(&, it.hp < 100%)",
            "count(&, it.hp = 0)",
            "lost or any(&, it.hp = 1)",
            "if(won, highest(&, it.hp), -#)",
            "not won and not lost",
        ];
        for (feature, more) in [
            (Feature::RoundLimit, &["round", "won / round", "mod(round, 2) + allies"][..]),
            (Feature::ReadsFalls, &["sum(&, it.times_fallen)", "any(team, it.times_fallen > 0)"]),
            (Feature::Pp, &["sum(&, it.pp)"]),
            (Feature::Status, &["sum(&, it.numb)"]),
            (Feature::Guard, &["highest(&, it.guard)"]),
            (Feature::Moods, &["count(&, it.mood = \"Wild\")"]),
            (Feature::Reserves, &["count(&, it.in_reserve > 0)"]),
            (Feature::Cards, &["sum(&, it.hand)"]),
            (Feature::Timed, &["sum(&, it.wait) / 25"]),
        ] {
            if self.has(feature) {
                patterns.extend(more.iter().chain(more));
            }
        }
        self.fill_in(&patterns, Place::default())
    }
}
