//! A formula together with where it is written.

use std::sync::Arc;

use battle_formula::{Action, Expr, Name, Statement};

use crate::entry::Entry;

/// A formula, with its cell and the statements before it there.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub expr: &'a Expr,
    pub entry: &'a Arc<Entry>,
    pub before: &'a [Statement],
}

impl<'a> Placed<'a> {
    /// The formula that a `let` has given this name.
    pub fn local(self, name: &Name) -> Option<Self> {
        let mut statements = self.before.iter().enumerate().rev().filter(|_| name.owner.is_none());
        statements.find_map(|(at, statement)| match &statement.action {
            Action::Let(given, expr) if given.key == name.key => {
                Some(Self { expr, before: &self.before[..at], ..self })
            }
            _ => None,
        })
    }

    /// The names in it, other than those given by `let`.
    pub fn names(self) -> Vec<&'a Name> {
        let mut names = self.expr.names();
        names.retain(|name| self.local(name).is_none());
        names
    }
}
