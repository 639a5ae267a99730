//! The columns that a book's sheets know. A second name counts only where the first is missing.

use battle_table::Column;

pub const FIGHTER: Column = Column::required("Fighter");
const FIGHTER_OR_NAME: Column = FIGHTER.aliases(&["Name"]);
pub const HP: Column = Column::required("HP");
pub const SIDE: Column = Column::optional("Side");
pub const COUNT: Column = Column::optional("Count");
pub const INITIATIVE: Column = Column::optional("Initiative");
pub const PP: Column = Column::optional("PP").aliases(&["PowerPoints"]);

pub const OF_FIGHTERS: &[Column] = &[FIGHTER_OR_NAME, HP, SIDE, COUNT, INITIATIVE, PP];

pub const MOVE: Column =
    Column::required("Move").aliases(&["Attack", "Name", "AttackName", "MoveName"]);
pub const WHEN: Column = Column::optional("When");
pub const USES: Column = Column::optional("Uses");
pub const COOLDOWN: Column = Column::optional("Cooldown");
pub const COST: Column = Column::optional("Cost").aliases(&["PPCost"]);
pub const FIRST_USAGE: Column = Column::optional("FirstUsage").aliases(&["FirstUse"]);
pub const TARGET: Column = Column::optional("Target");
pub const WEIGHT: Column = Column::optional("Weight");
pub const PREFER: Column = Column::optional("Prefer");
pub const PRIORITY: Column = Column::optional("Priority");
pub const HITS: Column = Column::optional("Hits");
pub const ROLL: Column = Column::optional("Roll");
pub const ACCURACY: Column = Column::optional("Accuracy").aliases(&["Acc", "HitChance"]);
pub const CRIT_CHANCE: Column = Column::optional("CritChance").aliases(&["CriticalChance"]);
pub const DAMAGE: Column = Column::optional("Damage").aliases(&["Dmg"]);
pub const CRIT_MULTIPLIER: Column =
    Column::optional("CritMultiplier").aliases(&["CriticalMultiplier", "CritMult"]);
pub const HEAL: Column = Column::optional("Heal");
pub const ON_HIT: Column = Column::optional("On Hit");
pub const ON_MISS: Column = Column::optional("On Miss");
pub const EFFECT: Column = Column::optional("Effect");
pub const TRIGGER: Column = Column::optional("Trigger");

pub const OF_MOVES: &[Column] = &[
    FIGHTER,
    MOVE,
    WHEN,
    USES,
    COOLDOWN,
    PP,
    COST,
    FIRST_USAGE,
    TARGET,
    WEIGHT,
    PREFER,
    PRIORITY,
    HITS,
    ROLL,
    ACCURACY,
    CRIT_CHANCE,
    DAMAGE,
    CRIT_MULTIPLIER,
    HEAL,
    ON_HIT,
    ON_MISS,
    EFFECT,
    TRIGGER,
];

/// The key of the column Cards, which is the designer's own wherever a formula reads it.
pub const CARDS: &str = "cards";

/// The columns of Moves that hold statements.
pub const OF_STATEMENTS: &[Column] = &[ON_HIT, ON_MISS, EFFECT];

pub const RULE: Column = Column::optional("Rule");
pub const VALUE: Column = Column::optional("Value");

pub const OF_RULES: &[Column] = &[RULE, VALUE];

/// What the Rule column may hold.
pub const RULES: [&str; 8] =
    ["Turns", "Initiative", "Rounds", "Casualties", "Delay", "First", "Refill", INCLUDE];
pub const INCLUDE: &str = "Include";

pub const ENCOUNTER: Column = Column::required("Encounter");
pub const FOES: Column = Column::required("Foes");
pub const BEFORE: Column = Column::optional("Before");
pub const OF_ENCOUNTERS: &[Column] = &[ENCOUNTER, FOES, BEFORE];

pub const MEASURE: Column = Column::required("Measure");
pub const OF_MEASURES: &[Column] = &[MEASURE, VALUE];

pub const CELL: Column = Column::required("Cell");
pub const MIN: Column = Column::optional("Min").aliases(&["Minimum"]);
pub const MAX: Column = Column::optional("Max").aliases(&["Maximum"]);
pub const STEP: Column = Column::optional("Step");
pub const OF_KNOBS: &[Column] = &[CELL, MIN, MAX, STEP];

/// The key of the column of Fighters that says what an imported fighter has that is not played.
pub const UNTRANSLATED: &str = "untranslated";

/// Whether a key is that of one of these columns.
pub fn is_one_of(key: &str, columns: &[Column]) -> bool {
    columns.iter().any(|column| column.name() == key)
}
