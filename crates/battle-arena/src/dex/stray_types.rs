//! Warns of types that only one of the tables has, since a misspelt one would quietly count as 1.

use std::collections::HashSet;

use battle_table::Diagnostic;

use super::field::Field;
use super::names::{closest, key};

/// Looking for misspellings compares every type with every other, so it stops at this many.
const MAX_CHECKED_TYPES: usize = 64;

/// A full chart has many types that no species has, so those that look well spelt share a warning,
/// and the built-in chart, which has no `chart_file`, gets none.
pub(super) fn warnings(
    used: &[Field],
    charted: &[Field],
    chart_file: Option<&str>,
) -> Vec<Diagnostic> {
    let (used, charted) = (distinct(used), distinct(charted));
    let uncharted = missing_from(&used, &charted).map(|(cell, alike)| {
        let cure = match alike {
            Some(known) => format!("did you mean {known}?"),
            None => "list it in a types file to change that".into(),
        };
        cell.error("is not in the type chart, so all its hits and all hits on it count as 1", cure)
    });
    let mut warnings: Vec<_> = uncharted.collect();
    let Some(chart_file) = chart_file else { return warnings };
    let mut unused = Vec::new();
    for (cell, alike) in missing_from(&charted, &used) {
        match alike {
            Some(known) => warnings
                .push(cell.error("is the type of no species", format!("did you mean {known}?"))),
            None => unused.push(cell.text.as_str()),
        }
    }
    if !unused.is_empty() {
        let problem = format!("no species has these types: {}", unused.join(", "));
        let cure = "check the spelling if their rows should have an effect";
        warnings.push(Diagnostic::new(chart_file, problem, cure));
    }
    warnings
}

/// The first cell of each type.
fn distinct(types: &[Field]) -> Vec<&Field> {
    let mut seen = HashSet::new();
    types.iter().filter(|cell| seen.insert(key(&cell.text))).collect()
}

/// Each of `types` that `others` lacks, with the other that it most resembles.
fn missing_from<'a>(
    types: &[&'a Field],
    others: &[&'a Field],
) -> impl Iterator<Item = (&'a Field, Option<&'a str>)> {
    let known: HashSet<_> = others.iter().map(|cell| key(&cell.text)).collect();
    let candidates = || others.iter().take(MAX_CHECKED_TYPES).map(|cell| cell.text.as_str());
    (types.iter().filter(move |cell| !known.contains(&key(&cell.text))))
        .take(MAX_CHECKED_TYPES)
        .map(move |cell| (*cell, closest(&cell.text, candidates())))
}
