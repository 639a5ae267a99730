//! How much of a register's value the formulas can see.

use battle_formula::{Binary, Node, Number, Unary};
use battle_solve::fraction::gcd;

/// A longer cycle than this would fold nothing in a fight of any likely length.
const LONGEST_PERIOD: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    Nothing,
    /// Above `horizon`, only its remainder by `period`.
    UpTo {
        horizon: i64,
        period: i64,
    },
    All,
}

impl Sight {
    pub const TRUTH: Self = Self::UpTo { horizon: 0, period: 1 };

    /// What is seen of a value that stands to the left of `operator` and a constant.
    fn through(operator: Binary, constant: &Node) -> Self {
        let number =
            constant.number().filter(|n| n.to_i64().is_some_and(|n| n.unsigned_abs() < 1 << 60));
        match (number, number.and_then(Number::to_i64)) {
            (_, Some(horizon)) if operator.is_comparison() || operator == Binary::Min => {
                Self::UpTo { horizon, period: 1 }
            }
            (Some(number), Some(period @ 1..LONGEST_PERIOD))
                if operator == Binary::Mod && number.is_whole() =>
            {
                Self::UpTo { horizon: 0, period }
            }
            _ => Self::All,
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, other) | (other, Self::Nothing) => other,
            (Self::UpTo { horizon: a, period: p }, Self::UpTo { horizon: b, period: q }) => {
                match p / gcd(p as u64, q as u64) as i64 * q {
                    period @ ..LONGEST_PERIOD => Self::UpTo { horizon: a.max(b), period },
                    _ => Self::All,
                }
            }
            _ => Self::All,
        }
    }
}

/// Notes what `node` sees of each register, given that `seen` is what is seen of its own value.
pub fn look(node: &Node, seen: Sight, note: &mut dyn FnMut(usize, Sight)) {
    match node {
        Node::Register(index) => note(*index, seen),
        Node::TextRegister(index) => note(*index, Sight::All),
        Node::Switch(_, variants) => variants.iter().for_each(|variant| look(variant, seen, note)),
        Node::Unary(Unary::Not, inner, _) => look(inner, Sight::TRUTH, note),
        Node::Cases(cases, otherwise) => {
            for (test, value) in cases {
                look(test, Sight::TRUTH, note);
                look(value, seen, note);
            }
            look(otherwise, seen, note);
        }
        Node::Chain(first, rest) => {
            let (operator, second, _) = &rest[0];
            look(first, Sight::through(*operator, second), note);
            let mirrored = if *operator == Binary::Mod {
                Sight::All
            } else {
                Sight::through(*operator, first)
            };
            look(second, mirrored, note);
            rest[1..].iter().for_each(|(_, part, _)| look(part, Sight::All, note));
        }
        _ => node.for_each_part(&mut |part| look(part, Sight::All, note)),
    }
}
