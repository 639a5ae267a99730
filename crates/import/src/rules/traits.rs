//! A monster's special abilities.

use crate::source::{Feature, Monster};
use crate::strike::DamageType;
use crate::{name, prose};

/// Traits that tell only how a monster lives, travels, talks or senses.
const HARMLESS: &str = "Amorphous, Amphibious, Beast of Burden, Divine Awareness, Echolocation, \
    Ephemeral, Ethereal Sight, Faultless Tracker, Hellish Rejuvenation, Hold Breath, Ice Walk, \
    Illumination, Iron Scent, Labyrinthine Recall, Limited Amphibiousness, Limited Telepathy, \
    Mimicry, Probing Telepathy, Rejuvenation, Running Leap, Sense Magic, Shark Telepathy, \
    Siege Monster, Speak with Beasts and Plants, Spider Climb, Standing Leap, Telepathic Bond, \
    Treasure Sense, Tunneler, Variable Illumination, Wakeful, Water Breathing, Web Sense, \
    Web Walker";

#[derive(Default)]
pub struct Traits {
    pub has_pack_tactics: bool,
    pub has_magic_weapons: bool,
    pub regeneration: Option<Regeneration>,
}

pub struct Regeneration {
    pub hp: i32,
    /// Damage of these types stops it for a turn.
    pub stopped_by: Vec<DamageType>,
}

impl Traits {
    pub(super) fn of(monster: &Monster, untranslated: &mut Vec<String>) -> Self {
        let mut traits = Self::default();
        for Feature { name, text } in &monster.traits {
            let (stem, text) = (name::stem(name), prose::plain(text));
            let is_magic = text.contains("weapon attacks are magical");
            traits.has_magic_weapons |= is_magic;
            let is_in_attacks = text.contains("(included in the attack")
                || is_magic && text.trim_end_matches('.').ends_with("are magical");
            if stem == name::stem("Pack Tactics") {
                traits.has_pack_tactics = true;
            } else if stem == "regeneration"
                && traits.regeneration.is_none()
                && let Some((regeneration, left_out)) = regeneration(&text)
            {
                traits.regeneration = Some(regeneration);
                untranslated.extend(left_out.map(|words| format!("Regeneration: {words}")));
            } else if !is_in_attacks && !is_harmless(name) {
                untranslated.push(name.clone());
            }
        }
        traits
    }
}

fn is_harmless(name: &str) -> bool {
    pattern!(r"^Keen (Hearing|Sight|Smell|Senses)\b").is_match(name)
        || HARMLESS.split(", ").any(|harmless| harmless == name)
}

/// With a few words for whatever else its text says.
fn regeneration(text: &str) -> Option<(Regeneration, Option<&'static str>)> {
    let gain = pattern!(
        r"^[\w' -]*regains (\d{1,4}) hit points at the start of (?:each of )?its turns?",
        r"(?: if it has at least 1 hit\.? point)?",
    );
    let stop = pattern!(r"if [\w' -]*? takes ([\w ,]*), this trait doesn't function[^.]*");
    let hp = gain.captures(text)?[1].parse().ok()?;
    let causes = stop.captures(text).map(|found| found[1].to_owned()).unwrap_or_default();
    let words = || causes.split([' ', ',']).filter(|it| !["", "or", "damage"].contains(it));
    let is_named = |kind: &DamageType| words().any(|word| word == kind.name());
    let stopped_by: Vec<_> = DamageType::all().filter(is_named).collect();
    let rest = stop.replace(&gain.replace(text, ""), "").into_owned();
    let left_out = if rest.contains("dies only") {
        Some("rising from 0 HP")
    } else {
        let says_more = rest.contains(char::is_alphanumeric) || words().count() > stopped_by.len();
        says_more.then_some("its other conditions")
    };
    Some((Regeneration { hp, stopped_by }, left_out))
}
