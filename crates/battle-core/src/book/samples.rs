//! The books that are built in, to start from.

use std::path::Path;

use battle_table::Workbook;

use super::Book;
use crate::Error;
use crate::fighter::find_name;

/// A book that is built in. [`Book::sample`] opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    name: &'static str,
    shows: &'static str,
    sheets: &'static [(&'static str, &'static str)],
}

/// A folder of `data/books`, with the sheets that it has besides Fighters and Moves.
macro_rules! sample {
    (@sheet $name:literal, $sheet:literal) => {
        ($sheet, include_str!(concat!("../../data/books/", $name, "/", $sheet, ".csv")))
    };
    ($name:literal, $shows:literal $(, $sheet:literal)*) => {
        Sample {
            name: $name,
            shows: $shows,
            sheets: &[
                sample!(@sheet $name, "fighters"),
                sample!(@sheet $name, "moves"),
                $(sample!(@sheet $name, $sheet)),*
            ],
        }
    };
}

/// The one book that a sample includes.
const BESTIARY: Sample = sample!("dungeon/bestiary", "");

impl Sample {
    /// All of them. The first is the one to learn from.
    pub const ALL: &[Self] = &[
        sample!(
            "starter",
            "Two fighters with stats, dice, a potion and two checks",
            "checks",
            "rules"
        ),
        sample!("course", "Pikachu against Blastoise, with PP capped"),
        sample!("strikes", "Several hits, recoil"),
        sample!("skirmish", "Drain, a status, a round limit", "rules"),
        sample!("ogre", "d20 rules, crits, free actions, potions", "checks"),
        sample!("cultist", "Several plays a turn, block, a growing buff"),
        sample!("troll", "Regeneration, a cooldown, a routine"),
        sample!("boss", "Healing on both sides, phases"),
        sample!("goblins", "One against three, an area attack", "checks"),
        sample!("party", "Two against one, a healer"),
        sample!("rivals", "Simultaneous turns, speed, a type chart", "rules", "types"),
        sample!("ambush", "A guessing game", "rules"),
        sample!("melee", "Four against seven, too large to solve"),
        sample!("armies", "Firing together, an order of loss", "rules", "measures"),
        sample!("volley", "Pools of dice, rerolls, exploding dice", "rules", "measures"),
        sample!("deck", "A deck of cards, an enemy's intents", "measures"),
        sample!("bench", "Reserves, switching on a fall", "rules", "types"),
        sample!("necromancer", "Speed gauges, taunts, counters, summons", "rules"),
        sample!("doubles", "Teams in simultaneous turns, switching", "rules"),
        sample!(
            "dungeon",
            "A party's day: encounters, measures, a bestiary",
            "rules",
            "encounters",
            "measures"
        ),
        sample!("classes", "Six classes to tune until every pair is close", "checks", "knobs"),
    ];

    /// One word.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is an example of.
    pub fn shows(&self) -> &'static str {
        self.shows
    }
}

impl Book {
    /// The [`Sample`] with this name, in any letter case.
    pub fn sample(name: &str) -> Result<Self, Error> {
        let sample = Sample::ALL[find_name("sample", name, Sample::ALL.iter().map(Sample::name))?];
        let workbook = |name: &str, sheets: &[(&str, &str)]| {
            Workbook::from_csv(
                name,
                sheets.iter().map(|&(sheet, text)| (sheet.into(), text.into())),
            )
        };
        let included = &mut |_: &Path| Ok(workbook(BESTIARY.name, BESTIARY.sheets));
        Ok(Self::from_workbook(workbook(sample.name, sample.sheets), included))
    }
}
