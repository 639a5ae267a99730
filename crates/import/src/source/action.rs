//! An action's fields. A value of the wrong JSON type is an error, but an unforeseen one is not.

use super::routine::{self, Routine};
use super::{Feature, Field};
use crate::dice::Dice;
use crate::strike::{Damage, DamageType, MAX_DAMAGE_PARTS, Save, Strike, ability};
use crate::{Error, name};

const KNOWN_FIELDS: &str = "name desc attack_bonus damage dc usage options attacks \
    multiattack_type actions action_options";

pub struct Action {
    pub name: String,
    pub text: String,
    /// `None` if it has one that is not understood.
    pub limit: Option<Limit>,
    /// What its fields say that it does. They often leave things out, so the text comes first.
    pub listed: Option<Strike>,
    /// For a Multiattack, those to choose from.
    pub routines: Vec<Routine>,
    /// Fields that are not understood.
    pub odd_fields: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    AtWill,
    Uses(i32),
    Recharge { die: Dice, at_least: i32 },
}

impl Action {
    pub(super) fn read(action: &Field) -> Result<Self, Error> {
        let Feature { name, text } = Feature::read(action)?;
        let is_odd = |key: &&str| !KNOWN_FIELDS.split(' ').any(|known| known == *key);
        let mut odd_fields: Vec<_> = action.keys().filter(is_odd).map(name::label).collect();
        let parts = action.get("damage").each(part)?;
        if parts.iter().any(Option::is_none) {
            odd_fields.push("damage".into());
        }
        let limit = match action.get("usage").optional(Field::object)? {
            Some(usage) => limit(&usage)?,
            None => limit_in_name(&name),
        };
        let listed = listed(action, parts.into_iter().flatten().take(MAX_DAMAGE_PARTS))?;
        Ok(Self { name, text, limit, listed, routines: routine::read(action)?, odd_fields })
    }
}

fn limit(usage: &Field) -> Result<Option<Limit>, Error> {
    let number = |key| usage.get(key).optional(|number| number.whole(1..=1000));
    Ok(match usage.get("type").text_or_blank()? {
        "at will" => Some(Limit::AtWill),
        "per day" => number("times")?.map(Limit::Uses),
        "recharge after rest" => Some(Limit::Uses(1)),
        "recharge on roll" => (Dice::parse(usage.get("dice").text_or_blank()?))
            .filter(|die| die.count > 0)
            .zip(number("min_value")?)
            .map(|(die, at_least)| Limit::Recharge { die, at_least }),
        _ => None,
    })
}

/// As a printed stat block has it: `Spit (Recharge 5-6)`.
fn limit_in_name(name: &str) -> Option<Limit> {
    if let Some(found) = pattern!(r"(?i)\(recharge ([1-6])\b").captures(name) {
        Some(Limit::Recharge { die: Dice::parse("1d6")?, at_least: found[1].parse().ok()? })
    } else if let Some(found) = pattern!(r"(?i)\(([1-9])/day\)").captures(name) {
        found[1].parse().ok().map(Limit::Uses)
    } else {
        (!pattern!(r"(?i)\(.*(recharge|/)").is_match(name)).then_some(Limit::AtWill)
    }
}

/// An entry of `damage`, with the save that it alone is subject to. Of a choice, the first.
fn part(entry: &Field) -> Result<Option<(Damage, Option<Save>)>, Error> {
    let options = entry.get("from").get("options").list()?;
    let entry = options.first().unwrap_or(entry);
    let dice = match entry.get("damage_dice") {
        flat if flat.value.is_number() => Dice::parse(&flat.value.to_string()),
        dice => Dice::parse(dice.text_or_blank()?),
    };
    let kind = DamageType::parse(entry.get("damage_type").get("name").text_or_blank()?);
    let save = save(&entry.get("dc"))?;
    Ok(dice.zip(kind).map(|(dice, kind)| (Damage { dice, kind, at_half_hp: None }, save)))
}

/// A save against no damage as yet.
fn save(dc: &Field) -> Result<Option<Save>, Error> {
    let Some(dc) = dc.optional(Field::object)? else { return Ok(None) };
    let ability = ability(dc.get("dc_type").get("name").text_or_blank()?);
    let halves = dc.get("success_type").text_or_blank()? == "half";
    let value = dc.get("dc_value").optional(|value| value.whole(0..=100))?;
    Ok(ability.zip(value).map(|(ability, dc)| Save { ability, dc, halves, damage: Vec::new() }))
}

fn listed(
    action: &Field,
    parts: impl Iterator<Item = (Damage, Option<Save>)>,
) -> Result<Option<Strike>, Error> {
    let bonus = action.get("attack_bonus").optional(|bonus| bonus.whole(-100..=100))?;
    let shared_save = save(&action.get("dc"))?.filter(|_| bonus.is_none());
    let (mut damage, mut save) = (Vec::new(), None::<Save>);
    for (part, own_save) in parts {
        match own_save.or_else(|| shared_save.clone()) {
            Some(first) => save.get_or_insert(first).damage.push(part),
            None => damage.push(part),
        }
    }
    let strike = match bonus {
        Some(bonus) => Some(Strike::Attack { bonus, is_weapon: true, damage, save }),
        None => save.map(|save| Strike::Bolts(1, save)),
    };
    Ok(strike.filter(|strike| strike.parts().next().is_some()))
}
