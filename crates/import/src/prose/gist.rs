//! A few words for the part of an action's text that was not translated.

use super::has_damage;

/// Words of the text, and what to call them.
const EFFECTS: [(&str, &str); 23] = [
    ("blinded", "blinded"),
    ("charmed", "charmed"),
    ("cursed", "cursed"),
    ("deafened", "deafened"),
    ("disease", "diseased"),
    ("frightened", "frightened"),
    ("grapple", "grappled"),
    ("paralyzed", "paralyzed"),
    ("petrified", "petrified"),
    ("poisoned", "poisoned"),
    ("prone", "prone"),
    ("pulled", "pulled"),
    ("pushed", "pushed"),
    ("restrained", "restrained"),
    ("stunned", "stunned"),
    ("swallowed", "swallowed"),
    ("unconscious", "unconscious"),
    ("or die", "slain"),
    ("hit point maximum", "lower Max HP"),
    ("score is reduced", "lower ability score"),
    ("penalty to the ac", "lower AC"),
    ("regains hit points", "healing"),
    ("critical hit", "critical hits"),
];

/// For the `rest` of a text that was not read, and for a choice that reading passed over.
pub fn of(whole: &str, rest: &str) -> Vec<String> {
    let read = whole.strip_suffix(rest).unwrap_or(whole);
    let has_choice = pattern!(r"\d\)? [a-z]+ or [a-z]+ damage").is_match(read);
    let choice = has_choice.then(|| "choice of damage type".to_owned());
    let unread = rest.contains(char::is_alphanumeric).then(|| effects(rest));
    choice.into_iter().chain(unread).collect()
}

fn effects(rest: &str) -> String {
    let mut found: Vec<_> =
        EFFECTS.iter().filter_map(|(words, name)| Some((rest.find(words)?, *name))).collect();
    found.sort_unstable();
    let names = found.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
    let when = if pattern!(r"^[,.]?[^.]*saving throw").is_match(rest) {
        " on a failed save"
    } else if pattern!(r"^[,.]?[^.]*to 0 hit points").is_match(rest) {
        " at 0 HP"
    } else {
        ""
    };
    match (names.is_empty(), has_damage(rest)) {
        (true, true) => "further damage".into(),
        (true, false) => format!("further effects{when}"),
        (false, true) => format!("{names}{when}, further damage"),
        (false, false) => format!("{names}{when}"),
    }
}
