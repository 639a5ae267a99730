//! A monster's numbers, and its features as the file words them.

use super::{Action, Field};
use crate::strike::{ABILITIES, ability};
use crate::{Error, name};

pub struct Monster {
    /// As the book has it.
    pub name: String,
    pub hp: i32,
    pub armor: Armor,
    pub challenge: f64,
    pub initiative: i32,
    /// In the order of [`ABILITIES`].
    pub saves: [i32; 6],
    pub vulnerabilities: Vec<String>,
    pub resistances: Vec<String>,
    pub immunities: Vec<String>,
    pub condition_immunities: Vec<String>,
    pub traits: Vec<Feature>,
    pub actions: Vec<Action>,
    pub reactions: Vec<Feature>,
    /// The keys of its other lists of actions, such as `legendary_actions`.
    pub other_actions: Vec<String>,
}

pub struct Feature {
    pub name: String,
    pub text: String,
}

pub struct Armor {
    pub class: i32,
    pub has_shield: bool,
    /// What it has at times, as by a spell.
    pub other_classes: Vec<i32>,
}

impl Monster {
    pub(super) fn read(monster: &Field) -> Result<Self, Error> {
        let name = name::fighter(monster.get("name").text()?);
        if name.is_empty() {
            return Err(monster.get("name").expected("a name with a letter in it"));
        }
        let hp = monster.get("hit_points").whole(1..=1_000_000)?;
        let armor = Armor::read(&monster.get("armor_class"))?;
        let mut modifiers = [0; 6];
        for (modifier, ability) in modifiers.iter_mut().zip(ABILITIES) {
            *modifier = monster.get(ability).whole(0..=100)? / 2 - 5;
        }
        let texts = |key| -> Result<_, Error> {
            monster.get(key).list()?.iter().map(|item| item.text().map(str::to_owned)).collect()
        };
        let mut other_actions = Vec::new();
        for key in monster.keys().filter(|key| key.ends_with("_actions")) {
            other_actions.extend((!monster.get(key).list()?.is_empty()).then(|| key.to_owned()));
        }
        Ok(Self {
            name,
            hp,
            armor,
            challenge: challenge(&monster.get("challenge_rating"))?,
            initiative: modifiers[1],
            saves: saves(modifiers, &monster.get("proficiencies"))?,
            vulnerabilities: texts("damage_vulnerabilities")?,
            resistances: texts("damage_resistances")?,
            immunities: texts("damage_immunities")?,
            condition_immunities: (monster.get("condition_immunities"))
                .each(|condition| condition.get("name").text().map(str::to_owned))?,
            traits: monster.get("special_abilities").each(Feature::read)?,
            actions: monster.get("actions").each(Action::read)?,
            reactions: monster.get("reactions").each(Feature::read)?,
            other_actions,
        })
    }
}

impl Feature {
    pub(super) fn read(feature: &Field) -> Result<Self, Error> {
        let name = name::label(feature.get("name").text_or_blank()?);
        let name = if name.is_empty() { "Unnamed".into() } else { name };
        Ok(Self { name, text: feature.get("desc").text_or_blank()?.to_owned() })
    }
}

impl Armor {
    fn read(field: &Field) -> Result<Self, Error> {
        const CLASSES: std::ops::RangeInclusive<i32> = 0..=100;
        // Older copies of the file have a bare number.
        if field.value.is_number() {
            let class = field.whole(CLASSES)?;
            return Ok(Self { class, has_shield: false, other_classes: Vec::new() });
        }
        let entries = field.each(|it| Ok((it.get("value").whole(CLASSES)?, it.value.clone())))?;
        // A shield over natural armour is listed second, but is what the monster fights with.
        let is_worn = |entry: &serde_json::Value| entry["type"] == "armor";
        let worn = entries.iter().filter(|(_, entry)| is_worn(entry)).max_by_key(|it| it.0);
        let (class, entry) = (worn.or(entries.first()))
            .ok_or_else(|| field.expected(r#"a list such as [{"value": 12}]"#))?;
        let is_passing = |entry: &serde_json::Value| worn.is_none() || entry["type"] != "natural";
        let others = entries.iter().filter(|(other, entry)| other != class && is_passing(entry));
        Ok(Self {
            class: *class,
            has_shield: entry.to_string().to_lowercase().contains("shield"),
            other_classes: others.map(|(class, _)| *class).collect(),
        })
    }
}

fn challenge(field: &Field) -> Result<f64, Error> {
    let rating = field.value.as_f64().filter(|rating| (0.0..=100.0).contains(rating));
    rating.ok_or_else(|| field.expected("a number from 0 to 100, such as 0.25"))
}

/// A listed proficiency is the whole bonus, and replaces the modifier.
fn saves(mut saves: [i32; 6], proficiencies: &Field) -> Result<[i32; 6], Error> {
    for entry in proficiencies.list()? {
        let proficiency = entry.object()?.get("proficiency").object()?;
        let index = proficiency.get("index");
        let name = if index.is_missing() { proficiency.get("name") } else { index };
        let key = name::key(name.text()?);
        if let Some(word) = key.strip_prefix("savingthrow") {
            let at = ABILITIES.iter().position(|it| Some(&it[..3]) == ability(word));
            let at = at.ok_or_else(|| name.expected("one of the six saving throws"))?;
            saves[at] = entry.get("value").whole(-100..=100)?;
        }
    }
    Ok(saves)
}
