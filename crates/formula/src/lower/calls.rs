//! Compiles a call of a function or a grid.

use super::{Scope, chain, dice, lower, pools, unary};
use crate::{
    Binary, Expr, FaultKind, Kind, Meaning, Name, Node, Number, Span, Type, Unary, Value,
    lower_number, lower_test,
};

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
    ("sqrt", 1, 1, "sqrt(x)"),
    ("reroll", 2, 2, "reroll(d6, it <= 2)"),
    ("count", 2, 2, "count(10, d6 >= 4) or count(foes, it.hp < 5)"),
    ("any", 2, 2, "any(foes, it.hp < 5)"),
    ("all", 2, 2, "all(foes, it.hp < 5)"),
    ("sum", 2, 2, "sum(allies, it.hp)"),
    ("highest", 2, 2, "highest(foes, it.hp)"),
    ("lowest", 2, 2, "lowest(foes, it.hp)"),
];

/// A sheet may have the name of any function from this one on, and its own meaning then wins.
const FIRST_TO_YIELD: usize = 11;

/// Whether a name that is called is a function, rather than a grid.
pub fn is_function(name: &Name) -> bool {
    name.owner.is_none() && FUNCTIONS.iter().any(|known| known.0 == name.key)
}

pub(crate) fn call<S: Scope>(
    name: &Name,
    arguments: &[Expr],
    span: &Span,
    scope: &mut S,
) -> Meaning {
    let function = FUNCTIONS.iter().position(|known| name.owner.is_none() && known.0 == name.key);
    let function = function
        .filter(|&at| at < FIRST_TO_YIELD || !scope.has_grid(name))
        .map(|at| &FUNCTIONS[at]);
    let Some(&(function, fewest, most, example)) = function else {
        return lookup(name, arguments, span, scope);
    };
    if !(fewest..=most).contains(&arguments.len()) {
        let problem = format!("{function} cannot take {} arguments", arguments.len());
        let cure = format!("write it like {example}, and any decimals with a point");
        return Meaning::refused(scope, span, &problem, &cure);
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
        "chance" => chance(first, span, scope),
        "sqrt" => {
            let half = Number::fraction(1, 2)
                .map(|half| Expr { kind: Kind::Number(half), span: span.clone() });
            chain(first, half.iter().map(|half| (Binary::Power, half)), scope)
        }
        "reroll" => pools::reroll(first, &arguments[1], scope),
        "count" | "any" | "all" | "sum" | "highest" | "lowest" => {
            pools::over(function, [first, &arguments[1]], span, scope)
        }
        _ => {
            let options = arguments.iter().map(|option| (option, lower(option, scope))).collect();
            let (options, kind) = alternatives(options, scope);
            Meaning { node: Node::Pick(options).remembered(), kind: kind.max(Type::Whole) }
        }
    }
}

fn chance(share: &Expr, span: &Span, scope: &mut impl Scope) -> Meaning {
    let Meaning { node, kind } = lower_number(share, scope);
    let is_bare = matches!(share.kind, Kind::Number(_) | Kind::Name(_));
    let is_past_one = match kind {
        Type::Whole => node.bounds(&[], &[]).high > 1.0,
        Type::Number => is_bare && node.constants().iter().any(|&n| n > Number::ONE),
        _ => false,
    };
    if !is_past_one || !scope.is_reached() {
        return Meaning { node: node.chance(scope.site(span)), kind: Type::Condition };
    }
    let typed = scope.typed(&share.span);
    let cure = match share.kind {
        Kind::Number(_) => format!("write chance({typed}%)"),
        Kind::Name(_) => format!("write chance({typed} / 100)"),
        _ => format!("write chance(({typed}) / 100)"),
    };
    let problem = format!("chance({typed}) would be certain, as it takes a share from 0 to 1");
    Meaning::refused(scope, span, &problem, &cure)
}

fn choice<S: Scope>(arguments: &[Expr], scope: &mut S) -> Meaning {
    let test = lower_test(&arguments[0], scope);
    let known = test.constant().map(Value::is_true);
    let branches = [(&arguments[1], false), (&arguments[2], true)].map(|(expr, dead_if)| {
        (expr, scope.branch(known == Some(dead_if), |scope| lower(expr, scope)))
    });
    let (mut nodes, kind) = alternatives(branches.into(), scope);
    let otherwise = nodes.remove(1);
    Meaning { node: Node::cases([(test, nodes.remove(0))], otherwise), kind }
}

/// The values that a formula chooses among, and their common type.
fn alternatives(options: Vec<(&Expr, Meaning)>, scope: &mut impl Scope) -> (Vec<Node>, Type) {
    let kind = options.iter().map(|(_, option)| option.kind).max().unwrap_or_default();
    let nodes = options.into_iter().map(|(expr, option)| match option.kind {
        Type::SumOfDiceTest if !kind.is_condition() => option.into_number(&expr.span, scope).node,
        Type::Text | Type::Unknown => option.node,
        _ if kind == Type::Text => {
            let problem = "this is a number, where another choice is text";
            let cure = "make them all text, with \"\" for none, or all numbers";
            Meaning::refused(scope, &expr.span, problem, cure).node
        }
        _ => option.node,
    });
    (nodes.collect(), kind)
}

fn lookup<S: Scope>(name: &Name, arguments: &[Expr], span: &Span, scope: &mut S) -> Meaning {
    let grid = scope.grid(name, &FUNCTIONS.iter().map(|known| known.0).collect::<Vec<_>>());
    let labels: Vec<_> = arguments.iter().map(|label| lower(label, scope).node).collect();
    let Some(grid) = grid else { return Meaning::BROKEN };
    let Ok(labels) = <[Node; 2]>::try_from(labels) else {
        let cure = format!("write {}(row, column)", name.typed);
        return Meaning::refused(scope, span, "a grid takes two labels", &cure);
    };
    for (axis, label) in labels.iter().enumerate() {
        if let Some(label) = label.constant().filter(|&l| grid.index(axis, l).is_none()) {
            scope.fault(&arguments[axis].span, FaultKind::MissingLabel(axis, label));
            return Meaning::BROKEN;
        }
    }
    let [rows, columns] = [0, 1].map(|axis| grid.indices(axis, &labels[axis]));
    for &row in &rows {
        columns.iter().for_each(|&column| scope.looks_up(name, [row, column]));
    }
    let kind = grid.kind;
    if let [Node::Constant(row), Node::Constant(column)] = labels {
        let cell = grid.cell([row, column]).map_err(|fault| scope.fault(span, fault));
        return cell.map_or(Meaning::BROKEN, |cell| Meaning { node: cell.clone(), kind });
    }
    Meaning { node: Node::Lookup(grid, labels.into(), scope.site(span)), kind }
}
