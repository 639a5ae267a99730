//! Compiles what is worked out many times over: for a group's members, or for a pool of dice.

use super::{Scope, check_constants, lower};
use crate::dice::Dice;
use crate::eval::pool_size;
use crate::{
    Binary, Expr, Kind, Meaning, Node, Number, Site, Span, Type, Unary, Value, lower_number,
    lower_test,
};

/// The most dice in the chain that one exploding die starts.
const LONGEST_CHAIN: usize = 21;

/// One who may be in a group.
pub struct Member {
    /// The scope's own number for it.
    pub index: usize,
    /// 1 while it is in the group, and else 0.
    pub is_in: Node,
}

/// What `it` means.
#[derive(Clone, Copy, Debug)]
pub enum It {
    /// The [`Member`] with this index.
    Member(usize),
    /// [`Node::It`], of this type.
    Rolled(Type),
}

/// `count`, `any`, `all`, `sum`, `highest` or `lowest`.
pub(super) fn over<S: Scope>(
    function: &str,
    [many, each]: [&Expr; 2],
    span: &Span,
    scope: &mut S,
) -> Meaning {
    let site = scope.site(span);
    let not = |node: Node| node.unary(Unary::Not, site);
    let (operator, mut kind) = match function {
        "count" | "sum" => (Binary::Add, Type::Whole),
        "highest" => (Binary::Max, Type::Whole),
        "lowest" => (Binary::Min, Type::Whole),
        _ => (Binary::Add, Type::Condition),
    };
    let mut term = |scope: &mut S| match function {
        "count" | "any" => truth(lower_test(each, scope), site),
        "all" => not(lower_test(each, scope)),
        _ => {
            let meaning = lower_number(each, scope);
            kind = kind.max(meaning.kind.held());
            meaning.node
        }
    };
    let group = if let Kind::Name(name) = &many.kind { scope.group(name) } else { None };
    let node = if let Some(members) = group {
        let terms = members
            .into_iter()
            .map(|Member { index, is_in }| (is_in, scope.with_it(It::Member(index), &mut term)));
        of_members(operator, terms.collect(), site)
    } else {
        let size = lower_number(many, scope).node;
        if let Some(Err(fault)) = size.constant().map(pool_size) {
            scope.fault(span, fault);
        }
        Node::Pool(operator, [size, term(scope)].into(), site).remembered()
    };
    let node = match function {
        "any" => truth(node, site),
        "all" => not(node),
        _ => node,
    };
    Meaning { node, kind }
}

/// 1 if a test holds, and else 0.
fn truth(test: Node, site: Site) -> Node {
    match &test {
        Node::Chain(_, rest) if rest[rest.len() - 1].0.is_comparison() => test,
        _ => test.binary(Binary::Unequal, Node::whole(0), site),
    }
}

/// `terms` are whether each is a member, and its value.
fn of_members(operator: Binary, terms: Vec<(Node, Node)>, site: Site) -> Node {
    // One who is no member has a value that any member's outdoes.
    let absent = Node::whole(match operator {
        Binary::Max => i64::MIN,
        Binary::Min => i64::MAX,
        _ => 0,
    });
    let has_any =
        Node::cases(terms.iter().map(|term| (term.0.clone(), Node::whole(1))), Node::whole(0));
    let terms = terms.into_iter().map(|term| (operator, Node::cases([term], absent.clone()), site));
    let total = absent.clone().chain(terms);
    if operator == Binary::Add { total } else { Node::cases([(has_any, total)], Node::whole(0)) }
}

pub(super) fn reroll<S: Scope>(value: &Expr, test: &Expr, scope: &mut S) -> Meaning {
    let Meaning { node, kind } = lower(value, scope);
    let test = scope.with_it(It::Rolled(kind.held()), |scope| lower_test(test, scope));
    Meaning { node: Node::Reroll([node, test].into()).remembered(), kind }
}

/// Dice of which each that shows its highest face is rolled again and added.
pub(super) fn exploding(count: i64, sides: i64, span: &Span, scope: &mut impl Scope) -> Meaning {
    let (site, parts) = (scope.site(span), [count, sides].map(Node::whole));
    check_constants(&parts, span, scope, |[count, sides]| Dice::new(count, sides, None));
    let Some(share) = Number::fraction(1, sides.into()) else { return Meaning::BROKEN };
    let up_to = |top| Node::Range([Node::whole(1), Node::whole(top)].into(), site).remembered();
    let die = (1..LONGEST_CHAIN).fold(up_to(sides), |rest, _| {
        let explodes = Node::Constant(Value::Number(share)).chance(site);
        let total = Node::whole(sides).binary(Binary::Add, rest, site);
        Node::cases([(explodes, total)], up_to(sides - 1))
    });
    let node = Node::Pool(Binary::Add, [Node::whole(count), die].into(), site).remembered();
    Meaning { node, kind: Type::Whole }
}
