//! The formulas for damage, and the names of the stats that they read.

use crate::dice::{Dice, Plus};
use crate::strike::{Damage, DamageType, Save};

pub fn save_stat(ability: &str) -> String {
    format!("{ability}_save")
}

pub fn resist_stat(kind: DamageType, is_ordinary_weapon: bool) -> String {
    let magic = if kind.is_physical() && !is_ordinary_weapon { "magic_" } else { "" };
    format!("resist_{magic}{}", kind.name())
}

pub fn mark_stat(kind: DamageType) -> String {
    format!("took_{}", kind.name())
}

pub fn hits(bonus: i32) -> String {
    format!("roll = 20 or (roll > 1 and roll{} >= foe.ac)", Plus(bonus))
}

/// What a hit deals. A critical one doubles its own dice, but not those behind a save.
pub fn attack(damage: &[Damage], save: Option<&Save>, is_ordinary_weapon: bool) -> String {
    let rolled = |part: &Damage| match part.at_half_hp {
        Some(less) => format!("if(hp <= 50%, {}, {})", critical(less), critical(part.dice)),
        None => critical(part.dice),
    };
    let direct = damage.iter().map(|part| resisted(&rolled(part), part, is_ordinary_weapon));
    direct.chain(save.map(saved)).collect::<Vec<_>>().join(" + ")
}

/// What is left of some damage after a save.
pub fn saved(save: &Save) -> String {
    let amounts: Vec<_> = save.damage.iter().map(|part| at_least_0(part.dice, part.dice)).collect();
    after_save(save, &amounts)
}

/// Statements that roll damage once, and let each foe save against it.
pub fn area(save: &Save) -> Vec<String> {
    let name = |at| if at == 0 { "damage".to_owned() } else { format!("damage_{}", at + 1) };
    let names: Vec<_> = (0..save.damage.len()).map(name).collect();
    let roll =
        |(name, part): (_, &Damage)| format!("let {name} = {}", at_least_0(part.dice, part.dice));
    let rolls = names.iter().zip(&save.damage).map(roll);
    rolls.chain([format!("foe.hp -= {}", after_save(save, &names))]).collect()
}

fn after_save(save: &Save, amounts: &[String]) -> String {
    let succeeds = format!("d20 + foe.{} >= {}", save_stat(save.ability), save.dc);
    let total = |amount: &dyn Fn(&str) -> String| {
        let parts = amounts.iter().zip(&save.damage);
        parts.map(|(it, part)| resisted(&amount(it), part, false)).collect::<Vec<_>>().join(" + ")
    };
    let divided = |by: &str| total(&|amount| format!("floor({} / {by})", bracketed(amount)));
    match (save.halves, amounts.len()) {
        (false, _) => format!("if({succeeds}, 0, {})", total(&str::to_owned)),
        (true, 1) => divided(&format!("if({succeeds}, 2, 1)")),
        // One save serves all the parts, so it may be mentioned only once.
        (true, _) => format!("if({succeeds}, {}, {})", divided("2"), total(&str::to_owned)),
    }
}

fn resisted(amount: &str, part: &Damage, is_ordinary_weapon: bool) -> String {
    let stat = resist_stat(part.kind, is_ordinary_weapon);
    format!("floor({} * (1 - foe.{stat}))", bracketed(amount))
}

fn critical(dice: Dice) -> String {
    let Dice { count, sides, bonus } = dice;
    if count == 0 {
        return dice.to_string();
    }
    at_least_0(
        format!("if(roll = 20, {}d{sides}, {count}d{sides}){}", 2 * count, Plus(bonus)),
        dice,
    )
}

fn at_least_0(amount: impl ToString, dice: Dice) -> String {
    let amount = amount.to_string();
    if dice.lowest() < 0 { format!("max(0, {amount})") } else { amount }
}

/// In brackets if it ends in a bonus, as every sum here does.
fn bracketed(amount: &str) -> String {
    let is_sum = pattern!(r" [+-] \d+$").is_match(amount);
    if is_sum { format!("({amount})") } else { amount.to_owned() }
}
