//! Checks a formula as written, and compiles it.

mod calls;
mod comparison;
mod meaning;
mod pools;

use std::sync::Arc;

use self::calls::call;
pub use self::calls::is_function;
use self::comparison::comparison;
pub use self::meaning::{Meaning, lower_amount, lower_number, lower_test};
pub use self::pools::{It, Member};
use crate::dice::Dice;
use crate::eval::{range_length, whole_numbers};
use crate::{
    Binary, Expr, FaultKind, Grid, Kind, Mistake, Name, Node, Site, Span, Type, Unary, Value,
};

/// What the names in a formula mean, and where its mistakes go.
pub trait Scope {
    /// The meaning of a name. An unknown one is reported, and means [`Node::Broken`].
    fn name(&mut self, name: &Name) -> Meaning;
    /// Whether the name is a stat, of which a bare percentage is a share.
    fn is_stat(&self, name: &Name) -> bool;
    /// What 100% of a stat is, if it has a maximum.
    fn maximum(&mut self, name: &Name) -> Option<Node>;
    /// Whether there is a grid with this name.
    fn has_grid(&self, name: &Name) -> bool;
    /// The grid with this name. If there is none, that is reported; `functions` are the other names
    /// that might have been meant.
    fn grid(&mut self, name: &Name, functions: &[&str]) -> Option<Arc<Grid>>;
    /// Hears that a grid may be read at the indices of a row and a column. `None` is any.
    fn looks_up(&mut self, _grid: &Name, _indices: [Option<usize>; 2]) {}
    /// The members of the group with this name, if it is one.
    fn group(&mut self, _name: &Name) -> Option<Vec<Member>> {
        None
    }

    /// Compiles a part in which `it` means this.
    fn with_it<T>(&mut self, it: It, compile: impl FnOnce(&mut Self) -> T) -> T;

    /// The number of a text. Equal texts have one number.
    fn text(&mut self, text: &str) -> u32;
    /// A place in the formula being compiled.
    fn site(&self, span: &Span) -> Site;
    /// What is written there.
    fn typed(&self, span: &Span) -> String;
    /// Reports a mistake in what was typed.
    fn mistake(&mut self, mistake: Mistake);
    /// Reports a fault that is sure to be met if this part of the formula is reached.
    fn fault(&mut self, span: &Span, fault: FaultKind);
    /// Compiles a part that, if `is_dead`, is never reached, so that its faults do not count.
    fn branch<T>(&mut self, is_dead: bool, compile: impl FnOnce(&mut Self) -> T) -> T;
    /// Whether this part may be reached, so that the values in it matter.
    fn is_reached(&self) -> bool;
    /// Counts a part of a formula that is about to be compiled, and runs `compile` unless the
    /// formula has grown too large or too deep, which is reported.
    fn part(&mut self, compile: impl FnOnce(&mut Self) -> Meaning) -> Meaning;
}

/// Compiles a formula of any type.
pub fn lower<S: Scope>(expr: &Expr, scope: &mut S) -> Meaning {
    scope.part(|scope| {
        let (site, span) = (scope.site(&expr.span), &expr.span);
        let constant = |value, kind| Meaning { node: Node::Constant(value), kind };
        match &expr.kind {
            Kind::Number(number) if number.is_whole() => {
                constant(Value::Number(*number), Type::Whole)
            }
            Kind::Number(number) => constant(Value::Number(*number), Type::Number),
            Kind::Truth(truth) => constant(Value::whole((*truth).into()), Type::Condition),
            Kind::Text(text) => constant(Value::Text(scope.text(text)), Type::Text),
            Kind::Name(name) => scope.name(name),
            Kind::Dice { keep: Some(_), explodes: true, .. } => {
                let cure =
                    "for the best or the worst of several, write highest(2, d6!) or lowest(2, d6!)";
                Meaning::refused(scope, span, "exploding dice cannot also be kept", cure)
            }
            Kind::Dice { count, sides, explodes: true, .. } => {
                pools::exploding(*count, *sides, span, scope)
            }
            Kind::Dice { count, sides, keep, .. } => {
                if keep.is_some_and(|keep| !(1..=*count).contains(&keep.abs())) {
                    let cure = "keep from 1 to as many as are rolled, like 2d20kh1";
                    return Meaning::refused(scope, span, "these dice cannot be kept", cure);
                }
                dice([*count, *sides].map(Node::whole), *keep, span, scope)
            }
            Kind::Unary(operator, inner) => unary(*operator, inner, site, scope),
            Kind::Chain(first, rest) => match &rest[..] {
                [(operator, right)] if operator.is_comparison() => {
                    comparison(*operator, [first, right], span, scope)
                }
                _ => chain(first, rest.iter().map(|(operator, part)| (*operator, part)), scope),
            },
            Kind::Range(ends) => range(ends, span, scope),
            Kind::All(parts) => logic(parts, false, scope),
            Kind::Any(parts) => logic(parts, true, scope),
            Kind::Call(name, arguments) => call(name, arguments, span, scope),
        }
    })
}

fn unary<S: Scope>(operator: Unary, inner: &Expr, site: Site, scope: &mut S) -> Meaning {
    let Meaning { node, kind } = match operator {
        Unary::Not => Meaning { node: lower_test(inner, scope), kind: Type::Condition },
        _ => lower_number(inner, scope),
    };
    let kind = match operator {
        Unary::Not => kind,
        Unary::Percent => Type::Share,
        Unary::Floor | Unary::Ceil | Unary::Round if kind == Type::Number => Type::Whole,
        _ => kind.max(Type::Whole),
    };
    Meaning { node: node.unary(operator, site), kind }
}

fn chain<'a, S: Scope>(
    first: &Expr,
    rest: impl Iterator<Item = (Binary, &'a Expr)>,
    scope: &mut S,
) -> Meaning {
    // What only play can tell may be a fraction.
    let operand = |part: &Expr, scope: &mut S| match lower_number(part, scope) {
        Meaning { node, kind: Type::Unknown } => Meaning { node, kind: Type::Number },
        meaning => meaning,
    };
    let Meaning { node, mut kind } = operand(first, scope);
    let node = node.chain(rest.map(|(operator, part)| {
        let right = operand(part, scope);
        kind = kind.after(operator, right.kind);
        (operator, right.node, scope.site(&(first.span.start..part.span.end)))
    }));
    Meaning { node, kind }
}

/// `or` stops at the first part that is true, and `and` at the first that is not.
fn logic<S: Scope>(parts: &[Expr], stops_at: bool, scope: &mut S) -> Meaning {
    let mut has_stopped = false;
    let cases = parts.iter().map(|part| {
        let node = scope.branch(has_stopped, |scope| lower_test(part, scope));
        let test = if stops_at { node } else { node.unary(Unary::Not, scope.site(&part.span)) };
        has_stopped |= test.constant().is_some_and(Value::is_true);
        (test, Node::whole(stops_at.into()))
    });
    let node = Node::cases(cases.collect::<Vec<_>>(), Node::whole((!stops_at).into()));
    Meaning { node, kind: Type::Condition }
}

/// Reports what `check` finds wrong with two numbers, if they are known already.
fn check_constants<T>(
    parts: &[Node; 2],
    span: &Span,
    scope: &mut impl Scope,
    check: impl FnOnce([i64; 2]) -> Result<T, FaultKind>,
) {
    if let [Node::Constant(a), Node::Constant(b)] = parts
        && let Err(fault) = whole_numbers([*a, *b]).and_then(check)
    {
        scope.fault(span, fault);
    }
}

fn dice(parts: [Node; 2], keep: Option<i64>, span: &Span, scope: &mut impl Scope) -> Meaning {
    check_constants(&parts, span, scope, |[count, sides]| Dice::new(count, sides, keep));
    let node = Node::Dice(parts.into(), keep, scope.site(span)).remembered();
    Meaning { node, kind: Type::Whole }
}

fn range<S: Scope>(ends: &[Expr; 2], span: &Span, scope: &mut S) -> Meaning {
    let [from, to] = ends.each_ref().map(|end| lower_number(end, scope));
    if from.kind.max(to.kind).is_share() {
        let problem = "the ends of a range are rounded down, so a percentage would be lost";
        return Meaning::refused(scope, span, problem, "write it like (85..100)%");
    }
    let ends = [from.node, to.node];
    check_constants(&ends, span, scope, |[from, to]| range_length(from, to));
    Meaning { node: Node::Range(ends.into(), scope.site(span)).remembered(), kind: Type::Whole }
}
