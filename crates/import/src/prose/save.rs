//! `… must make a DC 13 Dexterity saving throw, taking …`, on a hit or by itself.

use super::cursor::Cursor;
use super::{Reading, gist, has_damage, is_area, needed_state, number};
use crate::strike::{MAX_DAMAGE_PARTS, Save, Strike, ability};

/// A save that follows an attack's own damage, and that every creature must make.
pub fn read_rider(text: &mut Cursor) -> Option<Save> {
    text.take(pattern!(
        r"^[,.]? ?(?:and )?(?:if the target is a creature, )?",
        r"(?:the target|the creature|it) must (?:make|succeed)(?: on)? an? ",
    ))?;
    save(text)
}

/// An action with no attack roll, whose first save is against damage.
pub fn read_action(whole: &str) -> Option<Reading> {
    let (opening, rest) = whole.split_at(pattern!(r"\bdc \d").find(whole)?.start());
    if needed_state(opening).is_some() || pattern!(r"\bif\b").is_match(opening) {
        return None;
    }
    let mut text = Cursor { rest };
    let save = save(&mut text)?;
    let mut left_out = gist::of(whole, text.rest);
    // One sentence sets the scene and the next calls for the save. More than that does something.
    let sentences = opening.replace("ft.", "ft").matches(". ").count() + 1;
    if sentences > 2 || has_damage(opening) {
        left_out.insert(0, "what comes before the save".into());
    }
    let bolts = pattern!(r"(\w+) \w+(?: of \w+)?, each of which can strike").captures(opening);
    let strike = match bolts {
        Some(bolts) => Strike::Bolts(number(&bolts[1])?, save),
        None if is_area(opening) => Strike::Area(save),
        None => {
            if pattern!(r"\b(creatures|targets) (must|that|it|within)\b").is_match(opening) {
                left_out.push("targets after the first".into());
            }
            Strike::Bolts(1, save)
        }
    };
    Some(Reading { strike, needs: None, left_out })
}

fn save(text: &mut Cursor) -> Option<Save> {
    let head = text.take(pattern!(
        r"^dc (\d\d?) (\w+) saving throw(?: against [\w ]+?)??",
        r"(?:,? (?:taking|or takes?)|\. on a (?:failure|failed save), (?:it|\w+ \w+) takes) "
    ))?;
    let mut damage = vec![text.sure_damage()?];
    damage.extend(std::iter::from_fn(|| text.extra_damage()).take(MAX_DAMAGE_PARTS - 1));
    text.take(pattern!(r"^ on a (?:failed save|failure)"));
    // The half may also be granted some sentences on, after other effects.
    let halves = pattern!(r"half as much|takes? (only )?half").is_match(text.rest);
    text.take(pattern!(
        r"^,? (?:or|and) half as much(?: damage)? on a success(?:ful (?:one|save))?|",
        r"^\. on a success(?:ful save)?, (?:it|\w+ \w+) ",
        r"takes (?:only )?half (?:as much|the) damage",
    ));
    Some(Save { ability: ability(&head[2])?, dc: head[1].parse().ok()?, halves, damage })
}
