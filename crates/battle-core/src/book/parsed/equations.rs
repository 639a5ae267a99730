//! Finds what a book's formulas hold equal: the two sides of `=`, a label and its grid, and a cell
//! or an assignment and its column. Those are the only places for text.

use std::sync::Arc;

use battle_formula::{Action, Binary, Expr, Kind, Name, Span, is_function};
use indexmap::IndexMap;

use super::moves::{MoveRow, Script};
use super::names::IN_RESERVE;
use super::own_columns::{Key, OwnColumns};
use super::placed::Placed;
use crate::entry::Entry;

/// One thing that a formula can come to, once its `if`s and `let`s are seen through.
#[derive(Clone)]
pub enum Term<'a> {
    /// Text in quotes, or if `is_number`, a number as a column of text would hold it.
    Literal {
        text: String,
        is_number: bool,
        entry: &'a Arc<Entry>,
        span: &'a Span,
    },
    Named(&'a Name),
    /// What a grid holds.
    LookedUp,
    Arithmetic,
}

#[derive(Default)]
pub struct Equations<'a> {
    pub comparisons: Vec<[Vec<Term<'a>>; 2]>,
    /// A grid, its rows (0) or columns (1), and what is looked up among those.
    pub labels: Vec<(&'a Name, usize, Vec<Term<'a>>)>,
    /// A column, and what one of its cells that is more than a phrase or a number comes to.
    pub cells: Vec<(&'a Key, Vec<Term<'a>>)>,
    /// Each stat that is only ever assigned what could be text, with all of that.
    pub assigned: IndexMap<Key, Vec<Term<'a>>>,
}

impl<'a> Equations<'a> {
    pub fn new(formulas: &[Placed<'a>], moves: &'a [MoveRow], columns: &'a OwnColumns) -> Self {
        let mut found = Self::default();
        for Script { statements, entry } in moves.iter().flat_map(MoveRow::scripts) {
            for (at, statement) in statements.iter().enumerate() {
                let Action::Assign(name, operator, expr) = &statement.action else { continue };
                let value = terms(Placed { expr, entry, before: &statements[..at] });
                let all = found.assigned.entry(name.into()).or_default();
                all.extend(if operator.is_some() { vec![Term::Arithmetic] } else { value });
            }
        }
        let is_number = |term: &Term<'_>| {
            matches!(term, Term::Arithmetic | Term::Literal { is_number: true, .. })
        };
        let is_pool = |key: &Key| matches!(key, Key::Stat(key) if ["hp", "pp", IN_RESERVE].contains(&key.as_str()));
        found.assigned.retain(|key, terms| !is_pool(key) && !terms.iter().any(is_number));
        formulas.iter().for_each(|&formula| found.search(formula));
        for (key, cells) in &columns.0 {
            let formulas = cells.iter().filter(|(_, held)| !held.could_be_phrase());
            for formula in formulas.filter_map(|(_, held)| held.formula()) {
                found.search(formula);
                found.cells.push((key, terms(formula)));
            }
        }
        found
    }

    fn search(&mut self, formula: Placed<'a>) {
        let terms = |expr: &'a Expr| terms(Placed { expr, ..formula });
        formula.expr.visit(&mut |part| match &part.kind {
            Kind::Chain(left, rest) => {
                if let [(Binary::Equal | Binary::Unequal, right)] = &rest[..] {
                    self.comparisons.push([terms(left), terms(right)]);
                }
            }
            Kind::Call(grid, labels) if !is_function(grid) => {
                let labels = labels.iter().take(2).enumerate();
                self.labels.extend(labels.map(|(axis, label)| (grid, axis, terms(label))));
            }
            _ => {}
        });
    }
}

fn terms(formula: Placed<'_>) -> Vec<Term<'_>> {
    let (mut terms, mut open, mut seen) = (Vec::new(), vec![formula], Vec::new());
    while let Some(placed @ Placed { expr, entry, .. }) = open.pop() {
        let literal = |text, is_number| Term::Literal { text, is_number, entry, span: &expr.span };
        match &expr.kind {
            Kind::Text(text) => terms.push(literal(text.clone(), false)),
            Kind::Number(number) => terms.push(literal(number.as_text(), true)),
            Kind::Name(name) => match placed.local(name) {
                None => terms.push(Term::Named(name)),
                // Each `let` is followed once, however many name it.
                Some(local) if seen.contains(&local.before.len()) => {}
                Some(local) => {
                    seen.push(local.before.len());
                    open.push(local);
                }
            },
            Kind::Call(name, _) if !is_function(name) => terms.push(Term::LookedUp),
            Kind::Call(name, parts) if ["if", "pick"].contains(&name.key.as_str()) => {
                let choices = parts.iter().skip(usize::from(name.key == "if"));
                open.extend(choices.map(|expr| Placed { expr, ..placed }));
            }
            _ => terms.push(Term::Arithmetic),
        }
    }
    terms
}
