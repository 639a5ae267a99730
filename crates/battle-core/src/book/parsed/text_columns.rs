//! Decides which columns hold text. A column holds text or numbers, never both, so a word in one of
//! these is text even if it names a stat.

use battle_formula::{Kind, Name, text_key};
use rustc_hash::FxHashSet;

use super::equations::{Equations, Term};
use super::moves::MoveRow;
use super::names::{Held, Names, is_built_in_text};
use super::own_columns::{Key, OwnColumns};
use super::placed::Placed;
use crate::book::draft::Grids;
use crate::book::draft::grids::labels;

/// The columns that hold text.
#[derive(Default)]
pub struct TextColumns {
    pub keys: FxHashSet<Key>,
    /// The key of each label of the grids in which a column is looked up.
    pub labels: FxHashSet<String>,
    /// Those, and the key of each text in quotes.
    pub spelt_out: FxHashSet<String>,
}

/// What the cells of a column look like, each taken alone.
#[derive(Clone, Copy, Default)]
struct Looks {
    has_text: bool,
    /// Such as `Poison`, where that is a stat too.
    has_word: bool,
    has_number: bool,
}

struct Inference<'a> {
    columns: &'a OwnColumns,
    looks: Vec<Looks>,
    found: TextColumns,
}

impl TextColumns {
    pub fn infer<'a>(
        (formulas, moves): (&[Placed<'a>], &'a [MoveRow]),
        own: &'a OwnColumns,
        names: &Names,
        grids: &Grids,
    ) -> Self {
        let equations = Equations::new(formulas, moves, own);
        let is_number = |key: &Key| match key {
            Key::Stat(stat) => names
                .stats
                .get(stat)
                .is_none_or(|stat| stat.is_assigned && !equations.assigned.contains_key(key)),
            Key::Value(_) => false,
        };
        let looks = own.0.iter().map(|(key, cells)| looks(cells, is_number(key))).collect();
        let mut inference = Inference { columns: own, looks, found: Self::default() };
        inference.look_at_labels(&equations, grids);

        let compared = equations.comparisons.iter().map(|sides| (None, sides.concat()));
        let held = equations.cells.iter().map(|(key, terms)| (Some(*key), terms.clone()));
        let groups: Vec<_> = compared.chain(held).collect();
        let terms = || groups.iter().flat_map(|(_, terms)| terms);
        inference.found.spelt_out.extend(terms().filter_map(|term| match term {
            Term::Literal { text, .. } => Some(text_key(text)),
            _ => None,
        }));
        inference.found.spelt_out.extend(inference.found.labels.iter().cloned());
        let labels = equations.labels.iter().flat_map(|(_, _, terms)| terms);
        let mut calculated = calculated_with(formulas, own, terms().chain(labels));
        // A stat that is assigned is text only on the evidence of other text.
        calculated.extend(equations.assigned.keys().cloned());
        let assigned = equations.assigned.iter().map(|(key, terms)| (Some(key), terms.clone()));
        let groups: Vec<_> = groups.iter().cloned().chain(assigned).collect();
        let mut count = None;
        while count.replace(inference.found.keys.len()) != Some(inference.found.keys.len()) {
            groups.iter().for_each(|(key, terms)| inference.unite(*key, terms, &calculated));
        }
        inference.found
    }

    /// Makes text of a cell that is a phrase, if it is in one of these columns.
    pub fn apply(&self, column: &Key, held: &mut Held) {
        if !self.keys.contains(column) || !held.could_be_phrase() {
            return;
        }
        let entry = held.entry().clone();
        *held = match held.formula().map(|formula| &formula.expr.kind) {
            Some(Kind::Number(number)) => Held::Text(entry, number.as_text(), None),
            Some(Kind::Name(name)) if self.could_be_alias(name) => {
                let word = &name.typed;
                let problem = format!("this could be the word {word}, or what that stat holds");
                let cure = format!("write \"{word}\" for the word, or ({word}) for the stat");
                Held::Mistaken(entry.clone(), entry.mistake(problem, cure))
            }
            _ => Held::Text(entry.clone(), entry.words(), None),
        };
    }

    fn could_be_alias(&self, name: &Name) -> bool {
        (self.keys.contains(&name.into()) || is_built_in_text(&name.key))
            && !self.spelt_out.contains(&text_key(&name.typed))
    }
}

impl Inference<'_> {
    fn looks(&self, key: &Key) -> Looks {
        self.columns.0.get_index_of(key).map(|at| self.looks[at]).unwrap_or_default()
    }

    /// A column that holds one of a grid's words is text.
    fn look_at_labels(&mut self, equations: &Equations<'_>, grids: &Grids) {
        let mut seen = FxHashSet::default();
        for (grid, axis, terms) in &equations.labels {
            for key in named(terms).filter(|key| seen.insert((&grid.key, *axis, key.clone()))) {
                let Some(Ok(sheet)) = grids.sheet(&grid.key) else { continue };
                let words: FxHashSet<_> =
                    labels(&sheet)[*axis].iter().map(|(_, label)| text_key(label)).collect();
                let mut cells = self.columns.0.get(&key).into_iter().flatten();
                let Looks { has_text, has_number, .. } = self.looks(&key);
                let is_label = |held: &Held| words.contains(&text_key(&held.entry().words()));
                if (has_text && !has_number)
                    || cells.any(|(_, held)| is_wordy(held) && is_label(held))
                {
                    self.found.keys.insert(key);
                }
                self.found.labels.extend(words);
            }
        }
    }

    /// Where one of these is text, so are the others that can be.
    fn unite(&mut self, column: Option<&Key>, terms: &[Term<'_>], calculated: &FxHashSet<Key>) {
        let keys: Vec<_> = named(terms).chain(column.cloned()).collect();
        let is_text = |key: &Key| {
            let Looks { has_text, has_number, .. } = self.looks(key);
            (has_text && !has_number)
                || self.found.keys.contains(key)
                || matches!(key, Key::Stat(key) if is_built_in_text(key))
        };
        let is_all_words = |key: &Key| !self.looks(key).has_number && !calculated.contains(key);
        let is_quoted = |term: &Term<'_>| matches!(term, Term::Literal { is_number: false, .. });
        if terms.iter().any(is_quoted)
            || keys.iter().any(is_text)
            || (column.is_none() && keys.len() == terms.len() && keys.iter().all(is_all_words))
        {
            let can_be_text = |key: &Key| {
                let Looks { has_text, has_word, has_number } = self.looks(key);
                has_text
                    || has_word
                    || !has_number
                    || matches!(key, Key::Stat(key) if is_built_in_text(key))
            };
            let keys: Vec<_> = keys.into_iter().filter(can_be_text).collect();
            self.found.keys.extend(keys);
        }
    }
}

fn named<'a>(terms: &'a [Term<'_>]) -> impl Iterator<Item = Key> + 'a {
    terms
        .iter()
        .filter_map(|term| if let Term::Named(name) = term { Some((*name).into()) } else { None })
}

/// Whether a cell is text, or names with no more than a hyphen or a slash between them.
fn is_wordy(held: &Held) -> bool {
    let is_letters = |text: &str| text.chars().all(|c| c.is_alphabetic() || "-/_".contains(c));
    matches!(held, Held::Text(..)) || (held.could_be_phrase() && is_letters(&held.entry().text))
}

fn looks(cells: &[(usize, Held)], has_number: bool) -> Looks {
    if has_number {
        return Looks { has_number, ..Looks::default() };
    }
    let cells = || cells.iter().map(|(_, held)| held);
    Looks {
        has_text: cells().any(|held| matches!(held, Held::Text(..))),
        has_word: cells().any(is_wordy),
        has_number: cells().any(|held| held.could_be_phrase() && !is_wordy(held)),
    }
}

/// What is named somewhere other than as one of these terms, and so as a number.
fn calculated_with<'a>(
    formulas: &[Placed<'a>],
    own: &'a OwnColumns,
    terms: impl Iterator<Item = &'a Term<'a>>,
) -> FxHashSet<Key> {
    let as_terms = terms.filter_map(|term| match term {
        Term::Named(name) => Some(std::ptr::from_ref(*name)),
        _ => None,
    });
    let as_terms: FxHashSet<_> = as_terms.collect();
    let cells = own.0.values().flatten().filter(|(_, held)| !is_wordy(held));
    let all = formulas.iter().copied().chain(cells.filter_map(|(_, held)| held.formula()));
    let names = all.flat_map(Placed::names);
    names.filter(|name| !as_terms.contains(&std::ptr::from_ref(*name))).map(Key::from).collect()
}
