//! The Measures sheet, and the goal.

use battle_formula::{did_you_mean, name_key, parse};
use rustc_hash::FxHashSet;

use super::spelling::{self, Written};
use crate::book::draft::Draft;
use crate::book::draft::columns::{MEASURE, VALUE};
use crate::book::findings::Findings;
use crate::entry::Entry;

/// Which of a book's measures a fight works out. Each may add to what a solver must keep track of.
#[derive(Clone, Copy, Debug, Default)]
pub enum Measured {
    #[default]
    All,
    /// The one in this row, if any.
    Only(Option<usize>),
}

impl Measured {
    pub fn has(self, row: usize) -> bool {
        !matches!(self, Self::Only(only) if only != Some(row))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Scores {
    /// Each with its row and its name.
    pub measures: Vec<(usize, String, Written)>,
    pub goal: Option<(String, Written)>,
    /// The row of the measure that the goal names.
    pub goal_row: Option<usize>,
    pub is_by_measure: bool,
}

impl Scores {
    pub fn read(draft: &Draft, findings: &mut Findings) -> Self {
        let (page, mut seen, mut scores) = (&draft.measures, FxHashSet::default(), Self::default());
        for (at, row) in page.rows.iter().enumerate() {
            let [name, value] = [MEASURE, VALUE].map(|column| page.cell_or_blank(row, &column));
            let own = findings.take(&name, spelling::name(&name)).unwrap_or_default();
            if !seen.insert(name_key(&own)) && !own.is_empty() {
                findings.error(
                    &name,
                    name.mistake("two measures have this name", "rename or remove one"),
                );
            }
            let expr = match value.text.is_empty() {
                true => Err(value
                    .mistake("this measure has no formula", "write one, like sum(team, it.hp)")),
                false => spelling::formula(&value),
            };
            scores.measures.extend(
                findings
                    .take(&value, expr)
                    .map(|expr| (at, own, Written { expr, entry: value.clone() })),
            );
        }
        if let Some(goal) = &draft.goal {
            let (is_negated, name) =
                goal.text.strip_prefix('-').map_or((false, &*goal.text), |name| (true, name));
            // Names go by their letters and digits, which a formula may share with one.
            let is_it = |own: &String| {
                name_key(own) == name_key(name)
                    && !name.contains(|c| "+-*/().<>=".contains(c) && !own.contains(c))
            };
            scores.goal_row = page.names(&MEASURE).iter().position(is_it);
            let named = scores.measures.iter().find(|measure| Some(measure.0) == scores.goal_row);
            scores.goal = match named {
                Some((_, name, written)) if !is_negated => Some((name.clone(), written.clone())),
                Some((_, name, Written { entry, .. })) => {
                    let entry = Entry {
                        text: format!("-({})", entry.text.trim_start_matches(['=', '\''])),
                        ..Entry::clone(goal)
                    };
                    let expr = findings.take(&entry, parse(&entry.text));
                    expr.map(|expr| (format!("-{name}"), Written { expr, entry: entry.into() }))
                }
                None if scores.goal_row.is_some() => None,
                None => {
                    let names = scores.measures.iter().map(|measure| &*measure.1);
                    let is_words = name.chars().all(|c| c.is_alphabetic() || c == ' ')
                        && !["won", "lost", "round"]
                            .iter()
                            .any(|own| name.split(' ').any(|word| word.eq_ignore_ascii_case(own)));
                    let expr = findings.take(
                        goal,
                        match names.clone().next().filter(|_| is_words) {
                            Some(first) => Err(goal.mistake(
                                format!("there is no measure called \"{name}\""),
                                did_you_mean(name, names)
                                    .unwrap_or(format!("write one, like {first}, or a formula")),
                            )),
                            None => spelling::formula(goal),
                        },
                    );
                    expr.map(|expr| (goal.words(), Written { expr, entry: goal.clone() }))
                }
            };
        }
        scores
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Written> {
        self.measures.iter().map(|measure| &measure.2).chain(self.goal.iter().map(|goal| &goal.1))
    }

    pub fn cut_to(&self, measured: Measured) -> Self {
        let mut scores =
            Self { is_by_measure: matches!(measured, Measured::Only(Some(_))), ..self.clone() };
        scores.measures.retain(|measure| measured.has(measure.0));
        scores
    }
}
