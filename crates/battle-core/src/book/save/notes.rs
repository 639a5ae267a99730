//! What a workbook says of each heading.

use battle_table::{Column, NewColumn};

use crate::book::draft::columns::*;
use crate::book::draft::page::bare;

const OF_FIGHTER: &[(Column, &str)] = &[
    (FIGHTER, "The fighter's name."),
    (HP, "Starting HP, a whole number from 1. At 0 the fighter is out."),
    (SIDE, "The team. Blank: a team of one."),
    (COUNT, "How many copies of this fighter there are. Blank: 1."),
    (INITIATIVE, "A number or a roll, like d20 + 2. The higher acts first. Blank: 0."),
    (PP, "What moves are paid from. Blank: 100, or Max PP if that is lower."),
];

const OF_MOVE: &[(Column, &str)] = &[
    (FIGHTER, "Who has the move: a name, several with commas, or Everyone. Blank: as above."),
    (MOVE, "The move's name."),
    (WHEN, "A condition for using it, like hp < 50%. Blank: always."),
    (USES, "How often it can be used in one fight. Blank: no limit."),
    (COOLDOWN, "How many of the user's turns must pass before it can be used again. Blank: 0."),
    (PP, "PP that it adds, so a cost is negative. Blank: 0."),
    (COST, "PP that it takes. Blank: 0."),
    (FIRST_USAGE, "The first level at which it is usable. A level is anyone's move. Blank: 0."),
    (
        TARGET,
        "foe, ally, self, all foes or all allies. weakest, strongest or first may stand before \
         foe or ally. Blank: foe.",
    ),
    (
        WEIGHT,
        "How often scripted play picks it, against moves with the same Prefer. At 0, never. A \
         condition, like hp < 30%, is 1 or 0. Blank: 1.",
    ),
    (PREFER, "Scripted play picks among the usable moves with the highest Prefer. Blank: 0."),
    (PRIORITY, "In simultaneous turns, the higher goes first. Blank: 0."),
    (HITS, "How many times it strikes each target, like 2 or 2..5. Blank: 1."),
    (ROLL, "Rolled once a strike, like d20. Other cells read it as roll."),
    (
        ACCURACY,
        "The chance to hit: 85%, 2/3, or a condition like d20 + 5 >= foe.ac. Blank: it always hits.",
    ),
    (CRIT_CHANCE, "The chance that a hit is critical: 5%, 1/16, or like roll = 20. Blank: 0."),
    (DAMAGE, "HP that the target loses: 40, 9..18, 2d6 + 3, or any formula. Blank: none."),
    (CRIT_MULTIPLIER, "What a critical hit's damage is multiplied by. Blank: 2."),
    (
        HEAL,
        "HP gained, by the target if it is an ally and else by the user: 2d4 + 2, or 50% of Max HP.",
    ),
    (ON_HIT, "Statements to run after each hit, parted by ;. Like foe.burn = 3 if chance(30%)."),
    (ON_MISS, "Statements to run after each miss, parted by ;. Like hp -= 2."),
    (EFFECT, "Statements to run once, after all strikes, parted by ;. Like block += 4; again."),
    (
        TRIGGER,
        "start, end or hit: the row is never picked, and its Effect runs at that moment. then: \
         only a then statement reaches it. Blank: an ordinary move.",
    ),
];

const OF_ENCOUNTER: &[(Column, &str)] = &[
    (ENCOUNTER, "Its name, for --encounters."),
    (FOES, "A list of fighters, like 3 Ogre + 2 Wolf."),
    (
        BEFORE,
        "Statements that run ahead of it for each of the first side, like hp += 2d8; restore.",
    ),
];

const OF_MEASURE: &[(Column, &str)] = &[
    (MEASURE, "Its name, for --by, --goal and Checks."),
    (VALUE, "A formula that is worked out when the fight ends, like sum(team, it.hp)."),
];

const OF_KNOB: &[(Column, &str)] = &[
    (CELL, "A number that tune may change, named as in --set, like Knight.hp."),
    (MIN, "The least that it may be."),
    (MAX, "The most that it may be."),
    (STEP, "It goes from Min in steps of this. Blank: 1."),
];

const OF_RULE: &[(Column, &str)] = &[
    (RULE, "Turns, Initiative, Rounds, First or Refill."),
    (
        VALUE,
        "Turns: alternate or simultaneous. Initiative: once or each round. Rounds: the last one. \
         First: a fighter, a side or random. Refill: always or when-forced.",
    ),
];

const OF_CHECK: &[(Column, &str)] = &[
    (Column::optional("Check"), "A name for something that the check command is to test."),
    (Column::optional("Fighters"), "Two fighters or sides, like A,B. Blank: the book's two sides."),
    (Column::optional("Play"), "How each side plays, like optimal,scripted. Blank: both scripted."),
    (Column::optional("Set"), "Cells to change for this check, parted by ;. Like knight.hp=30."),
    (Column::optional("Measure"), "wins (the first side's), wins NAME, draw or rounds."),
    (Column::optional("Min"), "The least that passes, like 40% or 0.4. Blank: no limit."),
    (Column::optional("Max"), "The most that passes, like 60% or 0.6. Blank: no limit."),
];

/// These are where a range or a fraction gets typed, or a name or a formula that starts with a sign.
/// They are formatted as text. All others are left to take numbers and the spreadsheet's formulas.
const TEXTS: &[Column] = &[
    FIGHTER,
    SIDE,
    MOVE,
    WHEN,
    TARGET,
    HITS,
    ROLL,
    ACCURACY,
    CRIT_CHANCE,
    DAMAGE,
    HEAL,
    ON_HIT,
    ON_MISS,
    EFFECT,
    TRIGGER,
];

/// The column of a sheet that has this key and heading.
pub fn column(sheet: &str, key: &str, heading: &str) -> NewColumn {
    let find = |notes: &[(Column, &str)], is_it: &dyn Fn(&Column) -> bool| {
        notes.iter().find(|(column, _)| is_it(column)).map(|(_, note)| (*note).to_owned())
    };
    let has_key = |column: &Column| column.name() == key;
    let name = bare(heading).to_lowercase().replace(' ', "_");
    let is_bound = sheet == "Fighters" && ["min_", "max_"].iter().any(|end| name.starts_with(end));
    let mut column = NewColumn::new(heading);
    column.holds_numbers =
        !["Checks", "Encounters", "Measures"].contains(&sheet) && !TEXTS.iter().any(has_key);
    column.note = match sheet {
        _ if is_bound => Some(format!("A bound on {}, as a whole number.", &name["max_".len()..])),
        "Fighters" => find(OF_FIGHTER, &has_key).or(Some(format!(
            "A stat: a number, text or a formula. Formulas read it as {name} or foe.{name}. \
             Blank: 0."
        ))),
        "Moves" => find(OF_MOVE, &has_key)
            .or(Some(format!("A value that formulas read as move.{name}. Blank: 0."))),
        "Rules" => find(OF_RULE, &has_key),
        "Encounters" => find(OF_ENCOUNTER, &has_key),
        "Measures" => find(OF_MEASURE, &has_key),
        _ if sheet.eq_ignore_ascii_case("knobs") => {
            find(OF_KNOB, &|column| column.matches(heading))
        }
        "Checks" => find(OF_CHECK, &|column| column.matches(heading)),
        _ => Some(format!(
            "Formulas read this grid as {}(row, column), by the labels down its side and along \
             its top.",
            sheet.replace(' ', "_")
        )),
    };
    column
}
