//! Finds a crit that is written as a test of the Roll, like `if(roll = 20, 2d8, 1d8)`.

use battle_formula::{Binary, Node};

use crate::encounter::moves::ROLL;

/// Only a Roll above this share of its highest is a crit, and not just a better kind of hit.
const TOP: f64 = 0.85;

/// The test in `damage` that asks for one of the highest rolls, and gives more for it.
pub fn natural_crit<'a>(damage: &'a Node, roll: &Node) -> Option<&'a Node> {
    if let Node::Cases(cases, otherwise) = damage {
        let is_crit = |(test, value): &&(Node, Node)| {
            let gives_more = highest(value).zip(highest(otherwise)).is_none_or(|(a, b)| a > b);
            gives_more && least_roll(test).zip(highest(roll)).is_some_and(|(a, b)| a > TOP * b)
        };
        if let Some((test, _)) = cases.iter().find(is_crit) {
            return Some(test);
        }
    }
    let mut found = None;
    damage.for_each_part(&mut |part| found = found.or_else(|| natural_crit(part, roll)));
    found
}

/// The least whole roll that passes a test like `roll >= 19`.
fn least_roll(test: &Node) -> Option<f64> {
    let Node::Chain(first, rest) = test else { return None };
    let (Node::Local(ROLL), [(operator, bar, _)]) = (&**first, &rest[..]) else { return None };
    let bar = bar.number()?.approximate();
    match operator {
        Binary::Equal | Binary::AtLeast => Some(bar),
        Binary::Greater => Some(bar.floor() + 1.0),
        _ => None,
    }
}

/// The most that a formula can come to, if it reads nothing.
fn highest(node: &Node) -> Option<f64> {
    (!node.contains(&Node::is_read)).then(|| node.bounds(&[], &[]).high)
}
