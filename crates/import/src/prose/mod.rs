//! Reads what an action does from its text. A reader goes from left to right over the wordings that
//! it knows, and whatever it has not passed is reported, so that nothing is lost unseen.

mod attack;
mod cursor;
mod gist;
mod save;

use crate::strike::Strike;

pub struct Reading {
    pub strike: Strike,
    /// A state that the target must be in, such as `prone`, which no book keeps track of.
    pub needs: Option<String>,
    /// A few words for each thing that the text says and the strike does not do.
    pub left_out: Vec<String>,
}

/// `None` if the text is not understood, or deals no damage at once.
pub fn read(text: &str, has_both_hands: bool) -> Option<Reading> {
    let text = plain(text);
    if pattern!(r"\bto hit\b").is_match(text.split('.').next()?) {
        attack::read(&text, has_both_hands)
    } else {
        save::read_action(&text)
    }
}

/// Whether the text states any amount of damage.
pub fn has_damage(text: &str) -> bool {
    pattern!(r"\d\)? \w+(?: or \w+)? damage|\d\) damage").is_match(&plain(text))
}

/// Whether the text speaks of striking everyone in some space.
pub fn is_area(text: &str) -> bool {
    pattern!(r"\b(each|every|all|any) (\S+ ){0,2}(creature|target|enem)|\bcone\b")
        .is_match(&plain(text))
}

/// The name and the text of each alternative, if the action is a choice of several.
pub fn alternatives(text: &str) -> Option<Vec<(&str, &str)>> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.next().filter(|first| first.contains("one of the following"))?;
    let named = lines.map(|line| line.split_once(". ").unwrap_or((line, "")));
    Some(named.collect::<Vec<_>>()).filter(|named| !named.is_empty())
}

/// A count from 1 to 12, in figures or as a word.
pub fn number(word: &str) -> Option<i32> {
    const WORDS: &str = "one two three four five six seven eight nine ten eleven twelve";
    let mut numbers = WORDS.split(' ').zip(1..);
    numbers.find(|(name, number)| *name == word || number.to_string() == word).map(|it| it.1)
}

/// In lower case, with single spaces and the signs of a keyboard.
pub fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace(['−', '–'], "-").replace('’', "'").replace('*', "");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The state that a description of a target asks for.
fn needed_state(target: &str) -> Option<String> {
    let states = pattern!(
        r"\b(not |no creature |isn't )?",
        r"(prone|grappl(?:ed|ing)|restrained|incapacitated|charmed|frightened|unconscious|",
        r"sleeping|swallowed|engulfed|paralyzed|stunned)\b",
    );
    let mut needed = states.captures_iter(target).filter(|found| found.get(1).is_none());
    needed.next().map(|found| found[2].replace("grappling", "grappled"))
}
