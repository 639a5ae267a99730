//! Finds the text that is compared with something that can never hold it.

use std::sync::Arc;

use battle_formula::{Mistake, did_you_mean, text_key};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Parsed;
use super::equations::{Equations, Term};
use super::names::Held;
use super::own_columns::{Key, OwnColumns};
use super::text_columns::TextColumns;
use crate::book::draft::is_one_slip;
use crate::book::findings::Findings;
use crate::entry::Entry;

/// Texts as they are written, by key, each with its cell if it fills one.
type Words<'a> = IndexMap<String, (String, Option<&'a Arc<Entry>>)>;

pub struct Vocabulary<'a> {
    pub parsed: &'a Parsed,
    pub own: &'a OwnColumns,
    pub texts: &'a TextColumns,
    pub equations: Equations<'a>,
}

impl<'a> Vocabulary<'a> {
    pub fn check(&self, findings: &mut Findings) {
        // All that each name is compared with, anywhere in the book.
        let mut opposites = IndexMap::<Key, (String, Vec<&Term<'_>>)>::new();
        for [left, right] in &self.equations.comparisons {
            for (own, other) in [(left, right), (right, left)] {
                if let [Term::Named(name)] = own[..] {
                    let label = || (name.typed.clone(), Vec::new());
                    opposites.entry(name.into()).or_insert_with(label).1.extend(other);
                }
            }
        }
        for (key, (label, terms)) in opposites.iter().filter(|c| self.texts.keys.contains(c.0)) {
            let Some(held) = self.words(key) else { continue };
            let (mut sought, mut seen) = (Words::new(), FxHashSet::default());
            for term in terms {
                match term {
                    Term::Literal { text, entry, span, .. } => {
                        sought.insert(key_of(text), (text.clone(), None));
                        self.check_literal(text, (entry, span), (label, &held), findings);
                    }
                    Term::Named(name) if seen.insert(Key::from(*name)) => {
                        sought.extend(self.words(&(*name).into()).into_iter().flatten());
                    }
                    _ => {}
                }
            }
            self.check_cells(&held, &sought, findings);
        }
    }

    /// All that a name can hold in any fight of the book, unless that cannot be told.
    fn words(&self, key: &Key) -> Option<Words<'a>> {
        let (mut words, mut keys, mut next) = (Words::new(), vec![key.clone()], 0);
        let mut add =
            |text: &str, entry| _ = words.entry(key_of(text)).or_insert((text.into(), entry));
        while let Some(key) = keys.get(next).cloned() {
            match &key {
                Key::Stat(key) if key == "name" => {
                    for row in &self.parsed.fighters {
                        let (name, copies) = (&row.billing.own_name, 1..=row.count);
                        add(name, None);
                        let copies = copies.filter(|_| row.count > 1);
                        copies.for_each(|copy| add(&format!("{name} {copy}"), None));
                    }
                }
                Key::Stat(key) if key == "lastmove" || key == "choice" => {
                    self.parsed.moves.iter().for_each(|row| add(&row.name, None));
                }
                _ => {}
            }
            for (_, held) in self.own.0.get(&key).into_iter().flatten() {
                if let Held::Text(entry, text, _) = held {
                    add(text, Some(entry));
                }
            }
            let cells = self.equations.cells.iter().filter(|(column, _)| **column == key);
            let assigned = self.equations.assigned.get(&key).into_iter().flatten();
            for term in cells.flat_map(|(_, terms)| terms).chain(assigned) {
                match term {
                    Term::Literal { text, .. } => add(text, None),
                    Term::Named(name) if keys.contains(&(*name).into()) => {}
                    Term::Named(name) => keys.push((*name).into()),
                    Term::LookedUp | Term::Arithmetic => return None,
                }
            }
            next += 1;
        }
        Some(words)
    }

    fn check_literal(
        &self,
        text: &str,
        (entry, span): (&Entry, &battle_formula::Span),
        (label, held): (&str, &Words<'_>),
        findings: &mut Findings,
    ) {
        if text.is_empty() || held.contains_key(&key_of(text)) {
            return;
        }
        // `Rat 3` is no slip for `Rat 2`, since a Count may be varied.
        let letters = |text: &str| key_of(&text.replace(|c: char| c.is_ascii_digit(), ""));
        let is_slip = |word: &&String| {
            let is_respaced = battle_formula::name_key(word) == battle_formula::name_key(text);
            is_respaced || (is_one_slip(word, text) && letters(word) != letters(text))
        };
        let words = || held.values().map(|(word, _)| word);
        let problem = format!("{label} never holds \"{text}\"");
        match words().find(is_slip).filter(|_| !self.texts.labels.contains(&key_of(text))) {
            Some(word) => {
                let cure = format!("write \"{word}\", or correct that where it stands");
                findings.error(entry, Mistake::new(span, problem, cure));
            }
            None => {
                let cure = did_you_mean(text, words().take(200)).unwrap_or("add it".into());
                findings.warn(entry, Mistake::new(span, problem, cure));
            }
        }
    }

    /// A cell that nothing matches may well be a word of its own, as Night is beside Light. But one
    /// with two letters swapped or one doubled is a slip, if the column has that word too.
    fn check_cells(&self, held: &Words<'_>, sought: &Words<'_>, findings: &mut Findings) {
        let letters = |key: &str| {
            let mut letters: Vec<_> = key.chars().collect();
            letters.dedup();
            letters.sort_unstable();
            letters
        };
        let is_word = |key: &str| key.len() > 3 && key.chars().all(|c| !c.is_ascii_digit());
        let matched = sought.iter().filter(|(key, _)| is_word(key) && held.contains_key(*key));
        let matched: FxHashMap<_, _> = matched.map(|(key, word)| (letters(key), &word.0)).collect();
        for (key, (text, entry)) in held {
            let is_known = sought.contains_key(key) || self.texts.spelt_out.contains(key);
            if let Some((entry, word)) = entry.filter(|_| !is_known).zip(matched.get(&letters(key)))
                && is_one_slip(text, word)
            {
                let problem = format!("{text} is one slip from {word}, and matches nothing");
                let cure = format!("write {word}, or put \"{text}\" in quotes if you mean it");
                findings.error(entry, entry.mistake(problem, cure));
            }
        }
    }
}

pub fn key_of(text: &str) -> String {
    text_key(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}
