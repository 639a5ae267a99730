//! The sheet Fighters. A blank always means "ordinary", since that is what a party has in every
//! column that it lacks.

use super::{Sheet, formula, marking_types};
use crate::dice::Plus;
use crate::name;
use crate::rules::Fighter;
use crate::strike::{ABILITIES, DamageType};

/// The heading of the column in Fighters that lists, parted by `; `, what was not translated.
pub const UNTRANSLATED: &str = "Untranslated";

/// Keeps the list within a cell's 4,000 characters.
const MAX_LIST_CHARS: usize = 3900;

pub fn fighters(fighters: &[Fighter]) -> Sheet {
    let magic = DamageType::all().filter(|kind| kind.is_physical()).map(|kind| (kind, false));
    let resisted: Vec<_> = DamageType::all().map(|kind| (kind, true)).chain(magic).collect();
    // A mark needs a column, or a fight in which nobody reads it would get a warning.
    let marks = marking_types(fighters);

    let stats = (ABILITIES.iter().map(|ability| formula::save_stat(&ability[..3])))
        .chain(resisted.iter().map(|&(kind, ordinary)| formula::resist_stat(kind, ordinary)))
        .chain(marks.iter().map(|&kind| formula::mark_stat(kind)));
    let headings = (["Fighter", "HP", "AC", "CR", "Initiative"].map(String::from).into_iter())
        .chain(stats.map(|stat| name::title(&stat)))
        .chain([UNTRANSLATED.into()]);
    let row = |Fighter { monster, defences, untranslated, .. }: &Fighter| {
        let mut row = vec![
            monster.name.clone(),
            monster.hp.to_string(),
            monster.armor.class.to_string(),
            monster.challenge.to_string(),
            format!("d20{}", Plus(monster.initiative)),
        ];
        row.extend(monster.saves.map(|save| save.to_string()));
        row.extend(resisted.iter().map(
            |&(kind, ordinary)| match defences.percent(kind, ordinary) {
                0 => String::new(),
                percent => format!("{percent}%"),
            },
        ));
        row.extend(marks.iter().map(|_| String::new()));
        row.push(list(untranslated));
        row
    };
    Sheet {
        name: "Fighters",
        headings: headings.collect(),
        rows: fighters.iter().map(row).collect(),
    }
}

fn list(items: &[String]) -> String {
    let mut length = 0;
    let fits = |item: &&String| {
        length += item.chars().count() + "; ".len();
        length <= MAX_LIST_CHARS
    };
    let mut shown: Vec<_> = items.iter().take_while(fits).cloned().collect();
    if shown.len() < items.len() {
        shown.push(format!("and {} more", items.len() - shown.len()));
    }
    shown.join("; ")
}
