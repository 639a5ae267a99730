//! Every monster here is invented.

mod damaged;
mod fixture;
mod names;
mod wordings;

use battle_import::{Bestiary, Sheet, import};
use serde_json::{Value, json};

const MONSTERS: &str = include_str!("../monsters.json");

/// A plain monster, with these fields added or replaced.
fn monster(fields: Value) -> Value {
    let mut monster = json!({
        "name": "Gob", "hit_points": 9, "armor_class": [{"value": 10}], "challenge_rating": 1,
        "strength": 10, "dexterity": 10, "constitution": 10,
        "intelligence": 10, "wisdom": 10, "charisma": 10,
    });
    monster.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    monster
}

fn book_of(fields: Value) -> Bestiary {
    import(&json!([monster(fields)]).to_string()).unwrap()
}

fn attack(name: &str, hit: &str) -> Value {
    let desc = format!("Melee Weapon Attack: +3 to hit, reach 5 ft., one target. Hit: {hit}");
    json!({"name": name, "desc": desc})
}

fn column<'a>(sheet: &'a Sheet, heading: &str) -> Vec<&'a str> {
    let at = sheet.headings.iter().position(|it| it == heading).unwrap();
    sheet.rows.iter().map(|row| row[at].as_str()).collect()
}

/// A fighter's rows, each as its filled cells under those headings.
fn rows(sheet: &Sheet, fighter: &str, headings: &str) -> Vec<String> {
    let shown = |row: &Vec<String>| {
        let cells = sheet.headings.iter().zip(row);
        let wanted = cells.filter(|(heading, cell)| {
            !cell.is_empty() && headings.split(", ").any(|start| heading.starts_with(start))
        });
        wanted.map(|(heading, cell)| format!("{heading}: {cell}")).collect::<Vec<_>>().join(" | ")
    };
    sheet.rows.iter().filter(|row| row[0] == fighter).map(shown).collect()
}
