//! What each kind of place accepts: a number, a test, or an amount of a stat.

use super::{Scope, lower};
use crate::{Binary, Expr, FaultKind, Kind, Mistake, Name, Node, Number, Span, Type, Unary};

/// A compiled formula, with its type.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// The formula.
    pub node: Node,
    /// What it comes to.
    pub kind: Type,
}

impl Meaning {
    /// A part that held a mistake.
    pub const BROKEN: Self = Self { node: Node::Broken, kind: Type::Unknown };

    /// Reports a mistake, and stands for the part that held it.
    pub(crate) fn refused(scope: &mut impl Scope, span: &Span, problem: &str, cure: &str) -> Self {
        scope.mistake(Mistake::new(span, problem, cure));
        Self::BROKEN
    }

    /// The same, where a number belongs.
    pub(crate) fn into_number(self, span: &Span, scope: &mut impl Scope) -> Self {
        match (self.node.text(), self.kind) {
            (Some(Some(text)), _) => scope.fault(span, FaultKind::Text(text)),
            (Some(None), _) | (_, Type::Text) => {
                let cure = "compare it with = or !=, like last_move = \"Stab\"";
                Self::refused(scope, span, "this is text, where a number belongs", cure);
            }
            (_, Type::SumOfDiceTest) => return Self::sum_or_count(span, scope),
            _ => return self,
        }
        Self::BROKEN
    }

    pub(crate) fn sum_or_count(span: &Span, scope: &mut impl Scope) -> Self {
        let typed = scope.typed(span);
        let bare = typed.trim_matches(['(', ')']);
        let counted = bare.split_once(['d', 'D']).filter(|(count, _)| count.parse::<u8>().is_ok());
        let (count, test) = counted.unwrap_or(("5", "6 >= 4"));
        let problem = format!("{typed} could test the sum of the dice, or count those that pass");
        let cure =
            format!("write count({count}, d{test}) to count, or if({typed}, 1, 0) for the sum");
        Self::refused(scope, span, &problem, &cure)
    }
}

/// Compiles a formula that must come to a number.
pub fn lower_number<S: Scope>(expr: &Expr, scope: &mut S) -> Meaning {
    lower(expr, scope).into_number(&expr.span, scope)
}

/// Compiles a formula of which all that matters is whether it holds. A bare percentage holds with
/// that chance. Whatever else looks like a chance is refused, as it would always hold.
pub fn lower_test<S: Scope>(expr: &Expr, scope: &mut S) -> Node {
    let meaning = lower(expr, scope);
    if meaning.kind == Type::SumOfDiceTest {
        return meaning.node;
    }
    let Meaning { node, kind } = meaning.into_number(&expr.span, scope);
    if matches!(expr.kind, Kind::Unary(Unary::Percent, _)) {
        return node.chance(scope.site(&expr.span));
    } else if kind.is_condition() || !scope.is_reached() {
        return node;
    }
    let is_percent = |part: &Expr| matches!(part.kind, Kind::Unary(Unary::Percent, _));
    // The entries of a chart may well be tested against 0.
    let is_fraction = !expr.has(|part| matches!(part.kind, Kind::Call(..)))
        && node.constants().iter().any(|&number| Number::ZERO < number && number < Number::ONE);
    let is_never_zero =
        expr.names().is_empty() && node != Node::whole(1) && !node.bounds(&[], &[]).may_fail();
    let typed = scope.typed(&expr.span);
    let cure = if kind.is_share() || is_fraction || (kind == Type::Number && expr.has(is_percent)) {
        format!("write chance({typed}) for a chance, or {typed} > 0")
    } else if is_never_zero {
        "compare it with something, like d6 >= 5, or write a chance, like 30%".to_owned()
    } else {
        return node;
    };
    let problem = format!("{typed} is no condition, and would hold whenever it is not 0");
    Meaning::refused(scope, &expr.span, &problem, &cure).node
}

/// Compiles an amount of `stat`: a number, or a bare percentage of the stat's maximum.
pub fn lower_amount<S: Scope>(expr: &Expr, stat: &Name, scope: &mut S) -> Node {
    let meaning = lower_number(expr, scope);
    share_of(stat, expr, meaning, scope).node
}

/// What a formula means opposite a bare stat.
pub(crate) fn share_of<S: Scope>(stat: &Name, expr: &Expr, of: Meaning, scope: &mut S) -> Meaning {
    if !of.kind.is_share() {
        return of;
    }
    let name = &stat.typed;
    let (problem, cure) = match (is_bare_percent(expr), scope.maximum(stat)) {
        (true, Some(all)) => {
            let node = of.node.binary(Binary::Multiply, all, scope.site(&expr.span));
            return Meaning { node, kind: Type::Number };
        }
        (true, None) => (
            format!("this is a share of the Max of {name}, which has none"),
            format!("add a Max {name} column, or write a plain number"),
        ),
        (false, None) if of.kind == Type::HeldShare => return of,
        (false, _) => (
            format!("only a bare percentage is a share of the Max of {name}"),
            format!("multiply it out, like 25% * {}", stat.maximum()),
        ),
    };
    Meaning::refused(scope, &expr.span, &problem, &cure)
}

fn is_bare_percent(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Unary(Unary::Negate, inner) => is_bare_percent(inner),
        kind => matches!(kind, Kind::Unary(Unary::Percent, _)),
    }
}
