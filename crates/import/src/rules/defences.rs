//! Resistances, immunities and vulnerabilities.

use std::collections::BTreeSet;

use crate::source::Monster;
use crate::strike::DamageType;
use crate::{name, prose};

/// Types of damage, each with whether it comes from an ordinary weapon.
type Covered = BTreeSet<(DamageType, bool)>;

pub struct Defences {
    vulnerable: Covered,
    resistant: Covered,
    immune: Covered,
}

impl Defences {
    pub(super) fn of(monster: &Monster, untranslated: &mut Vec<String>) -> Self {
        let defences = Self {
            vulnerable: covered("Vulnerability", &monster.vulnerabilities, untranslated),
            resistant: covered("Resistance", &monster.resistances, untranslated),
            immune: covered("Immunity", &monster.immunities, untranslated),
        };
        let conditions: BTreeSet<_> =
            monster.condition_immunities.iter().map(|it| name::label(&it.to_lowercase())).collect();
        if !conditions.is_empty() {
            let conditions = Vec::from_iter(conditions).join(", ");
            untranslated.push(format!("Immunity to conditions: {conditions}"));
        }
        untranslated
            .extend(monster.armor.other_classes.iter().map(|ac| format!("AC {ac} at times")));
        defences
    }

    /// The percentage of such damage that the monster does not take.
    pub fn percent(&self, kind: DamageType, is_ordinary_weapon: bool) -> i32 {
        let has = |covered: &Covered| covered.contains(&(kind, is_ordinary_weapon));
        match (has(&self.immune), has(&self.resistant), has(&self.vulnerable)) {
            (true, _, _) => 100,
            (_, true, false) => 50,
            (_, false, true) => -100,
            _ => 0,
        }
    }
}

fn covered(title: &str, entries: &[String], untranslated: &mut Vec<String>) -> Covered {
    let nonmagical = pattern!(
        r"^nonmagical (?:weapons|attacks)",
        r"(?: (?:that aren't|not made with) (silvered|adamantine)(?: weapons)?)?$",
    );
    let mut covered = Covered::new();
    for entry in entries {
        let text = prose::plain(entry);
        let (types, source) = text.split_once(" from ").unwrap_or((&text, ""));
        let words = types.split([' ', ',']).filter(|word| !["", "and", "damage"].contains(word));
        let kinds: Option<Vec<_>> = words.map(DamageType::parse).collect();
        match (kinds.filter(|kinds| !kinds.is_empty()), nonmagical.captures(source)) {
            (Some(kinds), _) if source.is_empty() => {
                covered.extend(kinds.iter().flat_map(|&kind| [(kind, true), (kind, false)]));
            }
            (Some(kinds), Some(found)) if kinds.iter().all(|kind| kind.is_physical()) => {
                covered.extend(kinds.iter().map(|&kind| (kind, true)));
                let metal = found.get(1).map(|metal| metal.as_str());
                untranslated.extend(metal.map(|it| format!("{title}: {it} weapons get past it")));
            }
            _ => untranslated.push(format!("{title} to {}", name::label(&text))),
        }
    }
    covered
}
