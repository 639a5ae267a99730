//! Bounds on what a formula can come to, given bounds on what it reads.

use crate::{Binary, Node, Unary, Value};

/// Every possible value lies from `low` to `high`, which may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// No value is below this.
    pub low: f64,
    /// No value is above this.
    pub high: f64,
}

/// Floats hold whole numbers up to here exactly, and so their sums and products.
const EXACT_UP_TO: f64 = (1_u64 << 52) as f64;

impl Bounds {
    /// Nothing is known. Text counts as this.
    pub const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    const TRUTH: Self = Self { low: 0.0, high: 1.0 };

    /// One whole number.
    pub fn whole(value: i64) -> Self {
        Self::spanning([value as f64], true)
    }

    /// Bounds round some results of float arithmetic. Unless those are whole numbers from whole
    /// numbers, they may have been rounded, so they are moved outwards.
    fn spanning<const N: usize>(values: [f64; N], from_whole: bool) -> Self {
        let is_exact = |x: f64| from_whole && x.fract() == 0.0 && x.abs() < EXACT_UP_TO;
        let slack = |x: f64| if is_exact(x) || x.is_infinite() { 0.0 } else { x.abs() * 1e-12 };
        let each = values.map(|x| match x.is_nan() {
            true => Self::ANY,
            false => Self { low: x - slack(x), high: x + slack(x) },
        });
        each.into_iter().reduce(Self::or).unwrap_or(Self::ANY)
    }

    fn is_whole(self) -> bool {
        [self.low, self.high].iter().all(|end| end.is_infinite() || end.fract() == 0.0)
    }

    /// Bounds that hold both.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether the value may be other than 0.
    pub fn may_hold(self) -> bool {
        self != Self::whole(0)
    }

    /// Whether the value may be 0.
    pub fn may_fail(self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn truth(may_hold: bool, may_fail: bool) -> Self {
        Self { low: f64::from(!may_fail), high: f64::from(may_hold) }
    }

    /// The bounds after an operator of one number.
    #[must_use]
    pub fn unary(self, operator: Unary) -> Self {
        let Self { low, high } = self;
        match operator {
            Unary::Negate => Self { low: -high, high: -low },
            Unary::Not => Self::truth(self.may_fail(), self.may_hold()),
            Unary::Percent => self.binary(Binary::Divide, Self::whole(100)),
            Unary::Floor => Self { low: low.floor(), high: high.floor() },
            Unary::Ceil => Self { low: low.ceil(), high: high.ceil() },
            Unary::Round => Self { low: low.round(), high: high.round() },
            Unary::Abs => Self { low: low.max(-high).max(0.0), high: high.max(-low) },
        }
    }

    /// The bounds after an operator of two values.
    #[must_use]
    pub fn binary(self, operator: Binary, other: Self) -> Self {
        let (a, b) = (self, other);
        let corners = |apply: fn(f64, f64) -> f64| {
            let pairs = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            Self::spanning(pairs.map(|(x, y)| apply(x, y)), a.is_whole() && b.is_whole())
        };
        match operator {
            Binary::Add => {
                Self::spanning([a.low + b.low, a.high + b.high], a.is_whole() && b.is_whole())
            }
            Binary::Subtract => a.binary(Binary::Add, b.unary(Unary::Negate)),
            // An infinite bound stands for finite values, whose product with 0 is 0.
            Binary::Multiply => corners(|x, y| if x == 0.0 || y == 0.0 { 0.0 } else { x * y }),
            Binary::Divide if b.may_fail() => Self::ANY,
            Binary::Divide => corners(|x, y| x / y),
            Binary::Power if a.low >= 0.0 => Self { low: 0.0, high: f64::INFINITY },
            Binary::Power => Self::ANY,
            Binary::Mod => b.or(Self::whole(0)),
            Binary::Min => Self { low: a.low.min(b.low), high: a.high.min(b.high) },
            Binary::Max => Self { low: a.low.max(b.low), high: a.high.max(b.high) },
            Binary::Equal => {
                Self::truth(a.low <= b.high && b.low <= a.high, a.low < b.high || b.low < a.high)
            }
            Binary::Unequal => a.binary(Binary::Equal, b).unary(Unary::Not),
            Binary::Less => Self::truth(a.low < b.high, a.high >= b.low),
            Binary::AtMost => Self::truth(a.low <= b.high, a.high > b.low),
            Binary::Greater => b.binary(Binary::Less, a),
            Binary::AtLeast => b.binary(Binary::AtMost, a),
        }
    }
}

impl Node {
    /// Whether working it out may divide by zero or miss a label, given bounds on the registers.
    pub fn may_fault(&self, registers: &[Bounds]) -> bool {
        self.contains(&|node| match node {
            Self::Chain(_, rest) => rest.iter().any(|(operator, right, _)| {
                let divides = matches!(operator, Binary::Divide | Binary::Mod);
                *operator == Binary::Power || (divides && right.bounds(registers, &[]).may_fail())
            }),
            node => matches!(node, Self::Lookup(..)),
        })
    }

    /// Bounds on the formula's value, given those of each register and each local that has any.
    pub fn bounds(&self, registers: &[Bounds], locals: &[Bounds]) -> Bounds {
        let of = |node: &Self| node.bounds(registers, locals);
        let any_of = |nodes: &mut dyn Iterator<Item = &Self>| {
            nodes.map(of).reduce(Bounds::or).unwrap_or(Bounds::ANY)
        };
        match self {
            Self::Constant(Value::Number(number)) => {
                Bounds::spanning([number.to_f64()], number.is_whole())
            }
            Self::Constant(Value::Text(_)) | Self::TextRegister(_) | Self::It | Self::Broken => {
                Bounds::ANY
            }
            Self::Reroll(parts) => of(&parts[0]),
            Self::Register(index) => registers.get(*index).copied().unwrap_or(Bounds::ANY),
            Self::Local(index) => locals.get(*index).copied().unwrap_or(Bounds::ANY),
            Self::Switch(_, parts) | Self::Pick(parts) => any_of(&mut parts.iter()),
            Self::Lookup(grid, ..) => any_of(&mut grid.cells.iter().flatten().flatten()),
            Self::Fixed(memo) => of(&memo.node),
            Self::Unary(operator, inner, _) => of(inner).unary(*operator),
            Self::Chain(first, rest) => (rest.iter())
                .fold(of(first), |left, (operator, right, _)| left.binary(*operator, of(right))),
            Self::Cases(cases, otherwise) => {
                let mut values = Vec::new();
                let may_all_fail = cases.iter().all(|(test, value)| {
                    let test = of(test);
                    values.extend(test.may_hold().then_some(value));
                    test.may_fail()
                });
                any_of(&mut values.into_iter().chain(may_all_fail.then_some(&**otherwise)))
            }
            Self::Chance(share, _) => match of(share) {
                Bounds { low: 1.0.., .. } => Bounds::whole(1),
                Bounds { high: ..=0.0, .. } => Bounds::whole(0),
                _ => Bounds::TRUTH,
            },
            Self::Pool(Binary::Add, parts, _) => {
                of(&parts[0]).unary(Unary::Floor).binary(Binary::Multiply, of(&parts[1]))
            }
            Self::Pool(_, parts, _) => of(&parts[1]).or(Bounds::whole(0)),
            Self::Range(ends, _) => any_of(&mut ends.iter()).unary(Unary::Floor),
            Self::Dice(parts, keep, _) => {
                let [count, sides] =
                    [&parts[0], &parts[1]].map(|part| of(part).unary(Unary::Floor));
                let most_kept = keep.map_or(i64::MAX, i64::abs);
                let kept = count.binary(Binary::Min, Bounds::whole(most_kept));
                kept.binary(Binary::Multiply, sides.or(Bounds::whole(1)))
            }
        }
    }
}
