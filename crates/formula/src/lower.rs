//! Checks a formula as written, and compiles it.

use std::sync::Arc;

use crate::dice::Dice;
use crate::eval::{range_length, whole_numbers};
use crate::{
    Binary, Expr, FaultKind, Grid, Kind, Mistake, Name, Node, Number, Site, Span, Unary, Value,
};

/// What the names in a formula mean, and where its mistakes go.
pub trait Scope {
    /// The meaning of a name. An unknown one is reported, and means [`Node::Broken`].
    fn name(&mut self, name: &Name) -> Meaning;
    /// Whether the name is a stat, of which a bare percentage is a share.
    fn is_stat(&self, name: &Name) -> bool;
    /// What 100% of a stat is, if it has a maximum.
    fn maximum(&mut self, name: &Name) -> Option<Node>;
    /// The grid with this name. If there is none, that is reported; `functions` are the other names
    /// that might have been meant.
    fn grid(&mut self, name: &Name, functions: &[&str]) -> Option<Arc<Grid>>;
    /// Hears that a grid may be read at the indices of a row and a column. `None` is any.
    fn looks_up(&mut self, _grid: &Name, _indices: [Option<usize>; 2]) {}
    /// The number of a text. Equal texts have one number.
    fn text(&mut self, text: &str) -> u32;
    /// A place in the formula being compiled.
    fn site(&self, span: &Span) -> Site;
    /// Reports a mistake in what was typed.
    fn mistake(&mut self, mistake: Mistake);
    /// Reports a fault that is sure to be met if this part of the formula is reached.
    fn fault(&mut self, span: &Span, fault: FaultKind);
    /// Compiles a part that, if `is_dead`, is never reached, so that its faults do not count.
    fn branch<T>(&mut self, is_dead: bool, compile: impl FnOnce(&mut Self) -> T) -> T;
    /// Counts a part of a formula that is about to be compiled, and runs `compile` unless the
    /// formula has grown too large or too deep, which is reported.
    fn part(&mut self, compile: impl FnOnce(&mut Self) -> Meaning) -> Meaning;
}

/// A compiled formula, with what its spelling says about it.
#[derive(Clone, Debug)]
pub struct Meaning {
    /// The formula.
    pub node: Node,
    /// Whether it is a yes or a no, rather than an amount.
    pub is_condition: bool,
    /// Whether it adds up or picks among percentages.
    pub percent: Percent,
}

/// Where the percentages that a formula comes to are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Percent {
    /// It has none, or multiplies them by something.
    None,
    /// In a stat that it reads.
    Held,
    /// In the formula itself.
    Written,
}

impl Meaning {
    /// A part that held a mistake. It passes for a condition, so that no second error follows.
    pub const BROKEN: Self =
        Self { node: Node::Broken, is_condition: true, percent: Percent::None };

    fn condition(node: Node) -> Self {
        Self { is_condition: true, ..node.into() }
    }
}

impl From<Node> for Meaning {
    fn from(node: Node) -> Self {
        Self { node, is_condition: false, percent: Percent::None }
    }
}

/// Each function, with the fewest and the most arguments that it takes, and an example.
const FUNCTIONS: &[(&str, usize, usize, &str)] = &[
    ("if", 3, 3, "if(test, a, b)"),
    ("min", 1, usize::MAX, "min(a, b)"),
    ("max", 1, usize::MAX, "max(a, b)"),
    ("floor", 1, 1, "floor(x)"),
    ("ceil", 1, 1, "ceil(x)"),
    ("round", 1, 1, "round(x)"),
    ("abs", 1, 1, "abs(x)"),
    ("mod", 2, 2, "mod(a, b)"),
    ("dice", 2, 2, "dice(count, sides)"),
    ("pick", 1, usize::MAX, "pick(a, b, c)"),
    ("chance", 1, 1, "chance(30%)"),
];

/// Whether a name that is called is a function, rather than a grid.
pub fn is_function(name: &Name) -> bool {
    name.owner.is_none() && FUNCTIONS.iter().any(|known| known.0 == name.key)
}

/// Compiles a formula that may come to a number or to text.
pub fn lower<S: Scope>(expr: &Expr, scope: &mut S) -> Meaning {
    scope.part(|scope| {
        let site = scope.site(&expr.span);
        match &expr.kind {
            Kind::Number(number) => Node::Constant(Value::Number(*number)).into(),
            Kind::Truth(truth) => Meaning::condition(Node::whole((*truth).into())),
            Kind::Text(text) => Node::Constant(Value::Text(scope.text(text))).into(),
            Kind::Name(name) => scope.name(name),
            Kind::Dice { count, sides, keep } => {
                if keep.is_some_and(|keep| !(1..=*count).contains(&keep.abs())) {
                    let cure = "keep from 1 to as many as are rolled, like 2d20kh1";
                    scope.mistake(Mistake::new(&expr.span, "these dice cannot be kept", cure));
                    return Meaning::BROKEN;
                }
                dice([*count, *sides].map(Node::whole), *keep, &expr.span, scope)
            }
            Kind::Unary(operator, inner) => unary(*operator, inner, site, scope),
            Kind::Chain(first, rest) => match &rest[..] {
                [(operator, right)] if operator.is_comparison() => {
                    comparison(*operator, [first, right], site, scope)
                }
                _ => chain(first, rest.iter().map(|(operator, part)| (*operator, part)), scope),
            },
            Kind::Range(ends) => range(ends, &expr.span, scope),
            Kind::All(parts) => logic(parts, false, scope),
            Kind::Any(parts) => logic(parts, true, scope),
            Kind::Call(name, arguments) => call(name, arguments, &expr.span, scope),
        }
    })
}

/// Compiles a formula that must come to a number.
pub fn lower_number<S: Scope>(expr: &Expr, scope: &mut S) -> Meaning {
    let meaning = lower(expr, scope);
    match meaning.node.text() {
        None => return meaning,
        Some(Some(text)) => scope.fault(&expr.span, FaultKind::Text(text)),
        Some(None) => scope.mistake(Mistake::new(
            &expr.span,
            "this is text, where a number belongs",
            "compare it with = or !=, like last_move = \"Stab\"",
        )),
    }
    Meaning::BROKEN
}

/// Compiles an amount of `stat`: a number, or a bare percentage of the stat's maximum.
pub fn lower_amount<S: Scope>(expr: &Expr, stat: &Name, scope: &mut S) -> Node {
    let meaning = lower_number(expr, scope);
    share_of(stat, expr, meaning, scope)
}

fn share_of<S: Scope>(stat: &Name, expr: &Expr, meaning: Meaning, scope: &mut S) -> Node {
    if meaning.percent == Percent::None {
        return meaning.node;
    }
    let (name, owner) = (&stat.typed, stat.owner.as_ref().map(|owner| format!("{owner}.")));
    let (problem, cure) = match (is_bare_percent(expr), scope.maximum(stat)) {
        (true, Some(all)) => {
            return meaning.node.binary(Binary::Multiply, all, scope.site(&expr.span));
        }
        (true, None) => (
            format!("this is a share of the Max of {name}, which has none"),
            format!("add a Max {name} column, or write a plain number"),
        ),
        (false, None) if meaning.percent == Percent::Held => return meaning.node,
        (false, _) => (
            format!("only a bare percentage is a share of the Max of {name}"),
            format!("multiply it out, like 25% * {}max_{name}", owner.unwrap_or_default()),
        ),
    };
    scope.mistake(Mistake::new(&expr.span, problem, cure));
    Node::Broken
}

fn is_bare_percent(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Unary(Unary::Negate, inner) => is_bare_percent(inner),
        kind => matches!(kind, Kind::Unary(Unary::Percent, _)),
    }
}

fn unary<S: Scope>(operator: Unary, inner: &Expr, site: Site, scope: &mut S) -> Meaning {
    let Meaning { node, percent, .. } = lower_number(inner, scope);
    let node = node.unary(operator, site);
    match operator {
        Unary::Not => Meaning::condition(node),
        Unary::Percent => Meaning { percent: Percent::Written, ..node.into() },
        _ => Meaning { percent, ..node.into() },
    }
}

fn comparison<S: Scope>(operator: Binary, sides: [&Expr; 2], site: Site, scope: &mut S) -> Meaning {
    let takes_text = matches!(operator, Binary::Equal | Binary::Unequal);
    let [left, right] = [0, 1].map(|at| {
        let compile = if takes_text { lower } else { lower_number };
        let meaning = compile(sides[at], scope);
        match &sides[1 - at].kind {
            Kind::Name(stat) if scope.is_stat(stat) => share_of(stat, sides[at], meaning, scope),
            _ => meaning.node,
        }
    });
    Meaning::condition(left.binary(operator, right, site))
}

fn chain<'a, S: Scope>(
    first: &Expr,
    rest: impl Iterator<Item = (Binary, &'a Expr)>,
    scope: &mut S,
) -> Meaning {
    let Meaning { node, mut percent, .. } = lower_number(first, scope);
    let rest = rest.map(|(operator, part)| {
        let meaning = lower_number(part, scope);
        percent = match operator {
            Binary::Multiply | Binary::Divide | Binary::Mod => Percent::None,
            _ => percent.max(meaning.percent),
        };
        (operator, meaning.node, scope.site(&(first.span.start..part.span.end)))
    });
    let node = node.chain(rest);
    Meaning { percent, ..node.into() }
}

/// `or` stops at the first part that is true, and `and` at the first that is not.
fn logic<S: Scope>(parts: &[Expr], stops_at: bool, scope: &mut S) -> Meaning {
    let mut has_stopped = false;
    let cases = parts.iter().map(|part| {
        let node = scope.branch(has_stopped, |scope| lower_number(part, scope).node);
        let test = if stops_at { node } else { node.unary(Unary::Not, scope.site(&part.span)) };
        has_stopped |= test.constant().is_some_and(Value::is_true);
        (test, Node::whole(stops_at.into()))
    });
    Meaning::condition(Node::cases(cases.collect::<Vec<_>>(), Node::whole((!stops_at).into())))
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
    Node::Dice(parts.into(), keep, scope.site(span)).remembered().into()
}

fn range<S: Scope>(ends: &[Expr; 2], span: &Span, scope: &mut S) -> Meaning {
    let [from, to] = ends.each_ref().map(|end| lower_number(end, scope));
    let (percent, ends) = (from.percent.max(to.percent), [from.node, to.node]);
    check_constants(&ends, span, scope, |[from, to]| range_length(from, to));
    Meaning { percent, ..Node::Range(ends.into(), scope.site(span)).remembered().into() }
}

fn call<S: Scope>(name: &Name, arguments: &[Expr], span: &Span, scope: &mut S) -> Meaning {
    let function = FUNCTIONS.iter().find(|known| name.owner.is_none() && known.0 == name.key);
    let Some(&(function, fewest, most, example)) = function else {
        return lookup(name, arguments, span, scope);
    };
    if !(fewest..=most).contains(&arguments.len()) {
        let problem = format!("{function} cannot take {} arguments", arguments.len());
        scope.mistake(Mistake::new(span, problem, format!("write it like {example}")));
        return Meaning::BROKEN;
    }
    let (first, site) = (&arguments[0], scope.site(span));
    let fold = |operator, scope| chain(first, arguments[1..].iter().map(|a| (operator, a)), scope);
    match function {
        "if" => choice(arguments, scope),
        "min" => fold(Binary::Min, scope),
        "max" => fold(Binary::Max, scope),
        "mod" => fold(Binary::Mod, scope),
        "floor" => unary(Unary::Floor, first, site, scope),
        "ceil" => unary(Unary::Ceil, first, site, scope),
        "round" => unary(Unary::Round, first, site, scope),
        "abs" => unary(Unary::Abs, first, site, scope),
        "dice" => {
            dice([0, 1].map(|at| lower_number(&arguments[at], scope).node), None, span, scope)
        }
        "chance" => {
            let share = lower_number(first, scope).node;
            Meaning::condition(match share.number() {
                Some(share) if share <= Number::ZERO => Node::whole(0),
                Some(share) if share >= Number::ONE => Node::whole(1),
                _ => Node::Chance(share.into(), site).remembered(),
            })
        }
        _ => {
            let options: Vec<_> = arguments.iter().map(|option| lower(option, scope)).collect();
            let percent = options.iter().map(|option| option.percent).max();
            let node = Node::Pick(options.into_iter().map(|option| option.node).collect());
            Meaning { percent: percent.unwrap_or(Percent::None), ..node.remembered().into() }
        }
    }
}

fn choice<S: Scope>(arguments: &[Expr], scope: &mut S) -> Meaning {
    let test = lower_number(&arguments[0], scope).node;
    let known = test.constant().map(Value::is_true);
    let [yes, no] = [(1, false), (2, true)].map(|(at, dead_if)| {
        scope.branch(known == Some(dead_if), |scope| lower(&arguments[at], scope))
    });
    Meaning {
        is_condition: yes.is_condition && no.is_condition,
        percent: yes.percent.max(no.percent),
        node: Node::cases([(test, yes.node)], no.node),
    }
}

fn lookup<S: Scope>(name: &Name, arguments: &[Expr], span: &Span, scope: &mut S) -> Meaning {
    let grid = scope.grid(name, &FUNCTIONS.iter().map(|known| known.0).collect::<Vec<_>>());
    let labels: Vec<_> = arguments.iter().map(|label| lower(label, scope).node).collect();
    let Some(grid) = grid else { return Meaning::BROKEN };
    let Ok(labels) = <[Node; 2]>::try_from(labels) else {
        let cure = format!("write {}(row, column)", name.typed);
        scope.mistake(Mistake::new(span, "a grid takes two labels", cure));
        return Meaning::BROKEN;
    };
    for (axis, label) in labels.iter().enumerate() {
        if let Some(label) = label.constant().filter(|l| !grid.labels[axis].contains_key(l)) {
            scope.fault(&arguments[axis].span, FaultKind::MissingLabel(axis, label));
            return Meaning::BROKEN;
        }
    }
    let [rows, columns] = [0, 1].map(|axis| grid.indices(axis, &labels[axis]));
    for &row in &rows {
        columns.iter().for_each(|&column| scope.looks_up(name, [row, column]));
    }
    if let [Node::Constant(row), Node::Constant(column)] = labels {
        let cell = grid.cell([row, column]).map_err(|fault| scope.fault(span, fault));
        return cell.map_or(Meaning::BROKEN, |cell| cell.clone().into());
    }
    Node::Lookup(grid, labels.into(), scope.site(span)).into()
}
