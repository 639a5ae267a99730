//! Files that are damaged, or in another format.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

fn error(json: &str) -> String {
    import(json).unwrap_err().to_string()
}

#[test]
fn an_error_names_the_monster_the_field_and_the_cure() {
    assert_eq!(
        error(&json!([monster(json!({"hit_points": "many\u{1b}"}))]).to_string()),
        "Gob, field hit_points: this is the text \"many\"; \
         the format of 5e-database has a whole number from 1 to 1000000 here"
    );
    for (fields, start) in [
        (json!({"name": null}), "monster 1, field name: this is missing"),
        (json!({"name": "?"}), "monster 1, field name: this is the text"),
        (json!({"hit_points": 0}), "Gob, field hit_points: this is 0"),
        (json!({"wisdom": 9.5}), "Gob, field wisdom: this is 9.5"),
        (json!({"armor_class": []}), "Gob, field armor_class: this is an empty list"),
        (json!({"armor_class": [{}]}), "Gob, field armor_class[0].value: this is missing"),
        (json!({"challenge_rating": "1/4"}), "Gob, field challenge_rating: this is the text"),
        (json!({"damage_immunities": "fire"}), "Gob, field damage_immunities: this is the text"),
        (json!({"actions": [7]}), "Gob, field actions[0]: this is 7"),
        (json!({"actions": [{"desc": []}]}), "Gob, field actions[0].desc: this is an empty list"),
        (
            json!({"actions": [{"attack_bonus": true}]}),
            "Gob, field actions[0].attack_bonus: this is true",
        ),
    ] {
        let error = error(&json!([monster(fields)]).to_string());
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn broken_json_is_blamed_on_a_monster_too() {
    let cut = &MONSTERS[..MONSTERS.find("coughs up").unwrap()];
    for (json, start) in [
        (cut, "Kiln Drake, field actions: the file breaks off at line "),
        (r#"[{"name": "Gob", "hit_points": 1x}]"#, "Gob, field hit_points: the JSON is broken"),
        (r#"[{"name": "Gob", "xp": 1, "xp": 2}]"#, "Gob, field xp: this is given twice"),
        ("[1, 2]", "monster 1: this is not an object"),
        ("[]", "the list is empty; import a list of monsters"),
        ("", "this is not a list of monsters"),
        (r#"{"monster": []}"#, "this is not a list of monsters"),
        ("Fighter,HP\nGob,9\n", "this is not one list in JSON"),
    ] {
        assert!(error(json).starts_with(start), "{}", error(json));
    }
}

#[test]
fn two_monsters_cannot_share_a_name() {
    assert_eq!(
        error(&json!([monster(json!({})), monster(json!({"name": "GOB"}))]).to_string()),
        "GOB, field name: monsters 1 and 2 both have this name; rename or remove one"
    );
}

/// Replaces a value somewhere within, or a part of its text.
fn mutate(value: &mut Value, random: &mut ChaCha8Rng) {
    const SCRAPS: [&str; 9] =
        ["", "İß", "\u{1b}", "\n", "99999999999", "0d0", " or ", "(", " plus 1 fire damage"];
    let mut inner: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && random.random_ratio(19, 20) {
        // The last fields of a monster are its lists, which hold the most.
        let at = random.random_range(0..inner.len() * 2).min(inner.len() - 1);
        let at = if inner[at].is_array() { at } else { random.random_range(0..inner.len()) };
        return mutate(inner[at], random);
    }
    *value = match value.as_str().filter(|_| random.random_ratio(4, 5)) {
        Some(text) => {
            let mut chars: Vec<_> = text.chars().collect();
            let start = random.random_range(0..=chars.len());
            let end = chars.len().min(start + random.random_range(0..6));
            chars.splice(start..end, SCRAPS[random.random_range(0..SCRAPS.len())].chars());
            String::from_iter(chars).into()
        }
        None => {
            json!([null, -1, 0, 1e300, "", [], {}, [[]], [{}]])[random.random_range(0..9)].take()
        }
    };
}

#[test]
fn no_mutation_panics_or_lets_a_control_character_through() {
    let monsters: Vec<Value> = serde_json::from_str(MONSTERS).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(5);
    let mut imported = 0;
    for monster in monsters.iter().cycle().take(4000) {
        let mut monster = monster.clone();
        (0..random.random_range(1..4)).for_each(|_| mutate(&mut monster, &mut random));
        let mut json = json!([monster]).to_string();
        if random.random_ratio(1, 10) {
            json = json.chars().take(random.random_range(0..json.len())).collect();
        }
        let shown = match import(&json) {
            Ok(book) => {
                imported += 1;
                [book.fighters.rows.concat(), book.moves.rows.concat()].concat().concat()
            }
            Err(error) => error.to_string(),
        };
        assert!(!shown.contains(char::is_control), "{json}");
    }
    assert!((500..3500).contains(&imported), "{imported}");
}
