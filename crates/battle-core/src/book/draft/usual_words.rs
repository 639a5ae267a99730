//! Other words that people head our columns with. They count only where no formula reads the column,
//! and the sheet lacks ours.

use battle_formula::text_key;
use battle_table::Column;
use rustc_hash::FxHashSet;

use super::columns::*;
use super::page::Page;
use super::{Billing, Draft};

/// The usual words for one column, by key.
pub struct Usual {
    pub column: Column,
    /// These can mean nothing else, and are read as the column.
    sure: &'static [&'static str],
    /// These might be notes, or be on another scale, and are refused.
    likely: &'static str,
    /// What else to do, after changing the heading.
    pub cure: &'static str,
}

const fn usual(column: Column, likely: &'static str) -> Usual {
    Usual { column, sure: &[], likely, cure: "" }
}

pub const OF_FIGHTERS: &[Usual] = &[
    Usual { sure: &["team"], ..usual(SIDE, "party faction group army camp squad alliance teams") },
    Usual {
        sure: &["qty", "quantity", "copies"],
        ..usual(COUNT, "number num amount howmany numberappearing")
    },
    Usual {
        sure: &["init", "ini"],
        cure: " with the whole roll, like d20 + 2, where the highest acts first",
        ..usual(
            INITIATIVE,
            "order turnorder initbonus initmod initroll initiativebonus initiativemod \
             initiativemodifier initiativeroll",
        )
    },
];

pub const OF_MOVES: &[Usual] = &[
    Usual {
        cure: " with a percentage or a condition, like d20 + 5 >= foe.ac",
        ..usual(ACCURACY, "hit tohit chance chancetohit hitrate hitbonus attackbonus successrate")
    },
    usual(DAMAGE, "power basepower basedamage damagedice dice dam"),
    usual(HEAL, "healing healamount"),
    usual(COOLDOWN, "cd recharge cooldownturns"),
    usual(USES, "charges ammo limit maxuses usesperfight usesperday perday"),
    usual(WHEN, "condition if requires requirement"),
    usual(TARGET, "aim aoe targeting"),
    usual(CRIT_CHANCE, "crit critrate critical criticalrate"),
    usual(CRIT_MULTIPLIER, "critdamage critdmg criticaldamage critx"),
    usual(HITS, "strikes attacks numberofhits hitcount"),
    usual(WEIGHT, "frequency probability"),
    usual(
        COST,
        "mp mpcost mana manacost energy energycost stamina staminacost ap apcost sp spcost",
    ),
    usual(FIRST_USAGE, "firstturn firstround availablefrom"),
];

/// What games call the pool that moves are paid from.
pub const POOLS: &[&str] =
    &["mp", "mana", "energy", "stamina", "sp", "ap", "magicpoints", "actionpoints", "spellpoints"];

/// These may decide who acts first, and may as well say how far someone walks.
pub const SPEED: &[&str] = &["speed", "spd", "spe"];

/// The column that a heading is a usual word for, if the page lacks it and it would matter.
pub fn missing(page: &Page, all: &'static [Usual], key: &str) -> Option<&'static Usual> {
    let is_for =
        |usual: &&Usual| usual.sure.contains(&key) || usual.likely.split(' ').any(|w| w == key);
    let usual = all.iter().find(is_for)?;
    let has = |column: Column| page.headings.contains_key(column.name());
    let mut cells = page.rows.iter().filter_map(|row| Some(text_key(&row.get(key)?.text)));
    let mut seen = FxHashSet::default();
    let matters = match usual.column {
        // Teams of one are what there is with no such column.
        SIDE if !usual.sure.contains(&key) => cells.any(|side| !seen.insert(side)),
        COUNT => cells.any(|count| count != "1"),
        COST => !has(PP) && cells.next().is_some(),
        _ => cells.next().is_some(),
    };
    (matters && !has(usual.column)).then_some(usual)
}

impl Draft {
    /// The keys of the columns of Fighters that are ours under another name, unless they are read.
    pub fn synonyms(&self) -> Vec<(String, Column)> {
        let each = self.fighters.headings.keys().filter_map(|key| {
            let usual = missing(&self.fighters, OF_FIGHTERS, key)?;
            usual.sure.contains(&key.as_str()).then(|| (key.clone(), usual.column))
        });
        each.collect()
    }

    /// Reads a column of Fighters as one of ours, unless another already is.
    pub fn adopt(&mut self, key: &str, column: Column) {
        let Page { headings, rows, .. } = &mut self.fighters;
        if headings.contains_key(column.name()) {
            return;
        }
        for cells in rows.iter_mut().chain([headings]) {
            if let Some(index) = cells.get_index_of(key) {
                cells.replace_index(index, column.name().to_owned()).ok();
            }
        }
        self.billings = Billing::of_all(&self.fighters.rows);
        self.relist_sides();
    }
}
