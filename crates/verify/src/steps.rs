//! Finds the steps of a path, and its closing figures, among whatever else a program printed.

use battle_core::Encounter;
use battle_formula::name_key;

use crate::figure::Figure;
use crate::tokens::{Token, push_key, tokens, whole};

const VERBS: [&str; 3] = ["used", "uses", "use"];
const PASSES: [&str; 3] = ["hasnousable", "passed", "passes"];
const DENIALS: [&str; 7] = [
    "noneffective",
    "noteffective",
    "nteffective",
    "ineffective",
    "uneffective",
    "notveryeffective",
    "effectivefalse",
];

/// What a fighter is said to have done.
#[derive(Clone, Copy, PartialEq)]
pub enum Deed<'f> {
    Move(&'f str),
    Pass,
    /// It used something that is not one of its moves.
    Unknown,
}

/// One level of a path, as it was printed.
pub struct Step<'f> {
    /// From 1.
    pub line: usize,
    pub deeds: Vec<(usize, Deed<'f>)>,
    /// All that was said of it, as a [key](name_key).
    pub key: String,
    /// The part of that after the move's name.
    outcome: String,
}

/// A path as it was printed. Each figure has its line.
pub struct Story<'f, 't> {
    pub steps: Vec<Step<'f>>,
    pub level_count: Option<(usize, String)>,
    pub probability: Option<(usize, Figure<'t>)>,
}

impl Step<'_> {
    /// Whether it is said to have hit, if anything is said of that.
    pub fn is_effective(&self) -> Option<bool> {
        effect(&self.outcome)
    }

    /// The number in `(13 damage)`.
    pub fn damage(&self) -> Option<u32> {
        let (before, _) = self.outcome.split_once("damage")?;
        before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
    }

    /// Whether it lists changes of HP, as the steps of a book's fight do.
    pub fn lists_changes(&self) -> bool {
        self.outcome
            .match_indices("hp")
            .any(|(at, _)| self.outcome[..at].ends_with(char::is_numeric))
    }
}

fn effect(outcome: &str) -> Option<bool> {
    let has = |words: &[&str]| words.iter().any(|word| outcome.contains(word));
    let said = [(&DENIALS[..], false), (&["effective"], true), (&["miss", "fail"], false)];
    let found = said.into_iter().find(|(words, _)| has(words)).map(|(_, is_hit)| is_hit);
    found.or(["hit", "ithit"].iter().any(|word| outcome.starts_with(word)).then_some(true))
}

/// The fighters and their moves by key, the longest first so that `Slam` does not hide `Slam Dunk`.
pub struct Names<'f> {
    fighters: Vec<(String, usize)>,
    moves: Vec<Vec<(String, &'f str)>>,
    /// The most deeds in one step.
    deeds_a_step: usize,
}

fn by_key<'n, T>(all: impl Iterator<Item = (&'n str, T)>) -> Vec<(String, T)> {
    let mut keyed: Vec<_> = all.map(|(name, item)| (name_key(name), item)).collect();
    keyed.sort_by_key(|(key, _)| std::cmp::Reverse(key.len()));
    keyed
}

impl<'f> Names<'f> {
    pub fn new(fight: &'f Encounter) -> Self {
        let all = || 0..fight.fighters().len();
        Self {
            fighters: by_key(all().map(|at| (fight.name(at), at))),
            moves: all().map(|at| by_key(fight.move_names(at).map(|name| (name, name)))).collect(),
            deeds_a_step: if fight.is_simultaneous() { fight.fighters().len() } else { 1 },
        }
    }

    pub fn story<'t>(&self, lines: &'t [String]) -> Story<'f, 't> {
        let mut steps = Vec::<Step<'f>>::new();
        for (text, line) in lines.iter().zip(1..) {
            let key = name_key(text);
            let mut found = self.steps_in(&key, line);
            // `It's effective.` may have a line of its own.
            if let Some(last) = steps.last_mut().filter(|last| last.line + 1 == line)
                && found.is_empty()
                && last.is_effective().is_none()
                && key.contains("effective")
            {
                last.outcome += &key;
            }
            steps.append(&mut found);
        }
        with_figures(steps, lines)
    }

    fn steps_in(&self, key: &str, line: usize) -> Vec<Step<'f>> {
        // Where each deed starts and ends.
        let (mut found, mut from) = (Vec::new(), 0);
        for (at, _) in key.char_indices() {
            if let Some((deed, rest)) = (at >= from).then(|| self.deed(&key[at..])).flatten() {
                from = key.len() - rest.len();
                found.push((at, from, deed));
            }
        }
        let size = self.deeds_a_step;
        let ends = found.iter().step_by(size).skip(1).map(|next| next.0).chain([key.len()]);
        let each = found.chunks(size).zip(ends).map(|(deeds, end)| Step {
            line,
            deeds: deeds.iter().map(|deed| deed.2).collect(),
            key: key[deeds[0].0..end].to_owned(),
            outcome: key[deeds[deeds.len() - 1].1..end].to_owned(),
        });
        each.collect()
    }

    /// The deed that a text starts with, and the rest of the text.
    fn deed<'k>(&self, text: &'k str) -> Option<((usize, Deed<'f>), &'k str)> {
        /// An outcome follows within this many bytes.
        const NEAR: usize = 60;
        let says_effect = |rest: &str| {
            let end = (0..=NEAR.min(rest.len())).rfind(|&at| rest.is_char_boundary(at));
            rest[..end.unwrap_or(0)].contains("effective") || ["hit", "miss"].contains(&rest)
        };
        self.fighters.iter().find_map(|(name, fighter)| {
            let rest = text.strip_prefix(name)?;
            if let Some(rest) = PASSES.iter().find_map(|words| rest.strip_prefix(words)) {
                return Some(((*fighter, Deed::Pass), rest));
            }
            let named = |moves: &[(String, &'f str)], text: &'k str| {
                moves.iter().find_map(|(key, name)| Some((*name, text.strip_prefix(key)?)))
            };
            let objects = || VERBS.iter().filter_map(|verb| rest.strip_prefix(verb));
            let own = objects().find_map(|object| named(&self.moves[*fighter], object));
            // With no verb it could be a row of a table of attacks, unless it says how it went.
            let own = own.or(named(&self.moves[*fighter], rest).filter(|one| says_effect(one.1)));
            if let Some((name, rest)) = own {
                return Some(((*fighter, Deed::Move(name)), rest));
            }
            // `Pikachu used 7 attacks` is no step, but `Pikachu used Bite` is a wrong one.
            let object = objects().next()?;
            let is_anothers = self.moves.iter().any(|moves| named(moves, object).is_some());
            (is_anothers || says_effect(object)).then_some(((*fighter, Deed::Unknown), object))
        })
    }
}

/// The steps, with the level count and the probability of the whole path.
fn with_figures<'f, 't>(steps: Vec<Step<'f>>, lines: &'t [String]) -> Story<'f, 't> {
    let last_step = steps.last().map_or(usize::MAX, |step| step.line);
    let (mut level_count, mut plain, mut total) = (None, Vec::new(), None);
    let mut label = Label::default();
    for (text, line) in lines.iter().zip(1..) {
        // A label may have its number on the next line, and on no other.
        if !matches!(tokens(text).next(), Some(Token::Number(_))) || tokens(text).count() > 1 {
            label = Label::default();
        }
        for token in tokens(text) {
            let number = match token {
                Token::Word(word) => {
                    label.add(word);
                    continue;
                }
                Token::Number(number) => number,
            };
            let ends_in = |words: &[&str]| words.iter().any(|word| label.key.ends_with(word));
            if label.names_chance && ends_in(&["level"]) {
                label.key.push_str(number);
                continue;
            } else if label.names_chance && label.key.contains("total") {
                total = Some((line, Figure::new(number)));
            } else if label.names_chance {
                plain.push((line, Figure::new(number)));
            } else if ends_in(&["levelcount", "numberoflevels", "totallevels"])
                || (line > last_step
                    && level_count.is_none()
                    && ["level", "levels"].contains(&&*label.key))
            {
                level_count = Some((line, whole(number).unwrap_or(number.to_owned())));
            }
            label = Label::default();
        }
    }
    // A total is that of all the shortest wins, unless each step has a probability of its own.
    let is_step = |line| steps.binary_search_by_key(&line, |step| step.line).is_ok();
    let own = plain.iter().rfind(|(line, _)| !is_step(*line)).or(plain.last()).copied();
    let probability = if plain.len() > 1 { total.or(own) } else { own.or(total) };
    Story { steps, level_count, probability }
}

/// The words since the last number.
#[derive(Default)]
struct Label {
    key: String,
    names_chance: bool,
}

impl Label {
    fn add(&mut self, word: &str) {
        let start = self.key.len();
        push_key(&mut self.key, word);
        let word = &self.key[start..];
        self.names_chance |= word.ends_with("prob") || word.contains("probab");
    }
}
