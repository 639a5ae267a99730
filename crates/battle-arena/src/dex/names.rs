//! Compares the names of species and of types.

use unicode_normalization::UnicodeNormalization;

/// What names are compared by: case, spacing and the way a letter is encoded do not matter.
pub(super) fn key(name: &str) -> String {
    // Turkish casing turns I and i into ı and İ.
    let dotted = |c| if matches!(c, 'İ' | 'ı') { 'i' } else { c };
    name.nfkc().filter(|c| !c.is_whitespace()).map(dotted).flat_map(char::to_lowercase).collect()
}

/// The one of `known` of which `name` is most likely a misspelling, if any is near enough.
pub(super) fn closest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted: String = key(name).chars().take(battle_table::MAX_NAME_CHARS).collect();
    known
        .map(|known| (strsim::normalized_damerau_levenshtein(&wanted, &key(known)), known))
        .filter(|(likeness, _)| *likeness >= 0.7)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}
