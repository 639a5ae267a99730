//! Compiles a comparison, whose two sides must be of a kind.

use super::meaning::share_of;
use super::{Scope, lower};
use crate::{Binary, Expr, Kind, Meaning, Node, Number, Span, Type, Value};

pub(crate) fn comparison<S: Scope>(
    operator: Binary,
    sides: [&Expr; 2],
    span: &Span,
    scope: &mut S,
) -> Meaning {
    let takes_text = matches!(operator, Binary::Equal | Binary::Unequal);
    let meanings = sides.map(|side| match lower(side, scope) {
        meaning if takes_text => meaning,
        meaning => meaning.into_number(&side.span, scope),
    });
    let [left, right] = [0, 1].map(|at| {
        let (own, other) = ((sides[at], meanings[at].clone()), (sides[1 - at], &meanings[1 - at]));
        match (own.1.kind, other.1.kind) {
            (Type::Unknown | Type::Text, _) => own.1,
            (_, Type::Text) => opposite_text(own.0, scope),
            (kind, _) if kind.is_share() => share_opposite(own, other, scope),
            _ => own.1,
        }
    });
    let may_count = sides_of_several_dice(sides[0]).is_some_and(|faces| {
        !right.node.rolls() && right.node.bounds(&[], &[]).low <= faces as f64
    });
    let node = left.node.binary(operator, right.node, scope.site(span));
    if !may_count {
        return Meaning { node, kind: Type::Condition };
    }
    // Nobody writes out a test of a sum that can go only one way.
    let outcomes = node.bounds(&[], &[]);
    let is_written_out = sides.iter().all(|side| side.names().is_empty());
    match is_written_out && outcomes.low == outcomes.high {
        true => Meaning::sum_or_count(span, scope),
        false => Meaning { node, kind: Type::SumOfDiceTest },
    }
}

/// A column of text may have a number among its words, which is then text too.
fn opposite_text(expr: &Expr, scope: &mut impl Scope) -> Meaning {
    let Kind::Number(number) = expr.kind else {
        let problem = "this is a number, and is compared with text";
        return Meaning::refused(scope, &expr.span, problem, "compare like with like");
    };
    Meaning { node: Node::Constant(Value::Text(scope.text(&number.as_text()))), kind: Type::Text }
}

fn share_opposite(
    (expr, mut share): (&Expr, Meaning),
    (other, amount): (&Expr, &Meaning),
    scope: &mut impl Scope,
) -> Meaning {
    let is_bare_stat = match &other.kind {
        Kind::Name(stat) if scope.is_stat(stat) => {
            if amount.kind != Type::HeldShare {
                share = share_of(stat, expr, share, scope);
            }
            true
        }
        _ => false,
    };
    if !share.kind.is_share() || !scope.is_reached() {
        return share;
    }
    let mut stats = other.names();
    stats.retain(|name| !is_bare_stat && scope.is_stat(name) && scope.maximum(name).is_some());
    let is_amount = match amount.kind {
        // Nothing, and all of it, are shares too.
        Type::Whole => amount.node.bounds(&[], &[]).high > 1.0,
        _ => !stats.is_empty() && !is_ratio(other),
    };
    if !is_amount {
        return share;
    }
    let typed = scope.typed(&expr.span);
    let whole = stats.first().map_or("max_hp".to_owned(), |stat| stat.maximum());
    let problem = format!("{typed} is a share of nothing here, and is compared with an amount");
    let cure =
        format!("say of what, like {typed} * {whole}, or for a chance write chance({typed})");
    Meaning::refused(scope, &expr.span, &problem, &cure)
}

/// Whether it divides one amount by another, or by a hundred.
fn is_ratio(expr: &Expr) -> bool {
    expr.has(|part| {
        let Kind::Chain(_, rest) = &part.kind else { return false };
        let mut divisors = rest.iter().filter(|(operator, _)| *operator == Binary::Divide);
        divisors
            .any(|(_, by)| by.kind == Kind::Number(Number::whole(100)) || !by.names().is_empty())
    })
}

fn sides_of_several_dice(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        Kind::Dice { count: 2.., sides, keep: None, .. } => Some(*sides),
        Kind::Call(name, parts) if name.key == "dice" => {
            match (&parts.first()?.kind, &parts[1..]) {
                (Kind::Number(count), _) if *count < Number::whole(2) => None,
                (_, [Expr { kind: Kind::Number(sides), .. }]) => sides.to_i64(),
                _ => None,
            }
        }
        _ => None,
    }
}
