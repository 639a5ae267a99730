//! The columns of an attack file.

use battle_table::Column;

pub const NAME: Column =
    Column::required("Attack").aliases(&["Name", "Move", "AttackName", "MoveName"]);
pub const PP: Column = Column::optional("PP").aliases(&["PowerPoints"]);
pub const ACCURACY: Column = Column::required("Accuracy").aliases(&["Acc", "HitChance"]);
pub const DAMAGE: Column = Column::required("Damage").aliases(&["Dmg"]);
pub const FIRST_USAGE: Column = Column::optional("FirstUsage").aliases(&["FirstUse"]);
pub const COST: Column = Column::extra("Cost").aliases(&["PPCost"]);
pub const CRIT_CHANCE: Column = Column::extra("CritChance").aliases(&["CriticalChance"]);
pub const CRIT_MULTIPLIER: Column =
    Column::extra("CritMultiplier").aliases(&["CriticalMultiplier", "CritMult"]);
pub const ALL: &[Column] =
    &[NAME, PP, ACCURACY, DAMAGE, FIRST_USAGE, COST, CRIT_CHANCE, CRIT_MULTIPLIER];
