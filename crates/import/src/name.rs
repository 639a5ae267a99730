//! The only ways by which a file's own words reach a book or a terminal. Each keeps a short list of
//! characters, so that no text can become a formula, a statement or a control code.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Leaves room for `Multiattack` and a number within a book's 100 characters.
const MAX_CHARS: usize = 80;

/// A fighter of such a name would hide the word, or be taken for it.
const WORDS_OF_THE_LANGUAGE: &str = "everyone fighter name total average random rules self foe \
    foes ally allies team foeteam target move it roll round hp ac damage and or not if let then \
    true false sum count any all highest lowest floor min max";

/// Text that is safe to show, and to put in a list that `;` parts.
pub fn label(text: &str) -> String {
    keep(text, "'-/(),")
}

/// A name that can stand in a list of fighters, which commas and `+` part. It may be empty.
pub fn fighter(text: &str) -> String {
    let name = keep(text, "'-/()");
    if WORDS_OF_THE_LANGUAGE.split(' ').any(|word| word == key(&name)) {
        format!("{name} Monster")
    } else if name.starts_with(char::is_numeric) {
        // In a list, a number in front is a count.
        format!("The {name}")
    } else {
        name
    }
}

/// A name that can follow `then`, without any remark in brackets.
pub fn of_move(text: &str) -> String {
    let name = keep(&without_remarks(text), "'-");
    let name = pattern!(r"(?i)\bif\b").replace_all(&name, "when");
    if name.starts_with(char::is_alphabetic) {
        name.into_owned()
    } else {
        format!("Action {name}").trim_end().to_owned()
    }
}

/// `Legendary Actions`, from `legendary_actions`.
pub fn title(key: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    label(key).split(' ').map(capitalised).collect::<Vec<_>>().join(" ")
}

/// What is the same in all the spellings of a name that a book takes for one.
pub fn key(name: &str) -> String {
    name.chars().flat_map(char::to_lowercase).filter(|c| c.is_alphanumeric()).collect()
}

/// What `Claw`, `Claws` and `Claws (Beast Form Only)` have in common.
pub fn stem(name: &str) -> String {
    key(&without_remarks(name)).trim_end_matches('s').to_owned()
}

fn without_remarks(name: &str) -> String {
    pattern!(r"\([^)]*\)").replace_all(name, " ").into_owned()
}

fn keep(text: &str, signs: &str) -> String {
    let text: String = text.replace('’', "'").nfc().collect();
    let words =
        text.split(|c: char| !(c.is_alphanumeric() || is_combining_mark(c) || signs.contains(c)));
    let text = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    text.chars().take(MAX_CHARS).collect::<String>().trim_end().to_owned()
}
