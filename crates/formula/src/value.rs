//! Values, and what the operators do to them.

use std::fmt;

use crate::Number;
use crate::power::power;

/// What a formula comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A number. A comparison is 1 or 0.
    Number(Number),
    /// Text, by the number that the [`Scope`](crate::Scope) gave it.
    Text(u32),
}

/// The bits of a text's number from here up say which copy of something it names, if any.
const COPY_SHIFT: u32 = 22;

impl Value {
    /// The number for the name of a copy, from 1. It equals the `original` text and itself, but no
    /// other copy's name.
    pub const fn name_of_copy(original: u32, copy: u32) -> u32 {
        original | copy << COPY_SHIFT
    }

    /// The name of what this is the name of a copy of, and else itself.
    #[inline]
    #[must_use]
    pub fn original(self) -> Self {
        match self {
            Self::Text(text) => Self::Text(text & ((1 << COPY_SHIFT) - 1)),
            number => number,
        }
    }

    /// A whole number.
    #[inline]
    pub const fn whole(value: i64) -> Self {
        Self::Number(Number::whole(value))
    }

    /// The number, unless this is text.
    #[inline]
    pub fn number(self) -> Result<Number, FaultKind> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Text(text) => Err(FaultKind::Text(text)),
        }
    }

    /// Whether two texts are equal, by their numbers.
    #[inline]
    pub(crate) fn is_same_text(a: u32, b: u32) -> bool {
        let original = |text: u32| text & ((1 << COPY_SHIFT) - 1);
        a == b || original(a) == b || a == original(b)
    }

    /// Whether it is anything but 0.
    #[inline]
    pub fn is_true(self) -> bool {
        self != Self::whole(0)
    }
}

/// An operator or function of one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `-x`
    Negate,
    /// `not x`
    Not,
    /// `x%`
    Percent,
    /// `floor(x)`
    Floor,
    /// `ceil(x)`
    Ceil,
    /// `round(x)`
    Round,
    /// `abs(x)`
    Abs,
}

impl Unary {
    #[inline]
    pub(crate) fn apply(self, value: Value) -> Result<Value, FaultKind> {
        let x = value.number()?;
        Ok(Value::Number(match self {
            Self::Negate => x.negated(),
            Self::Not => Number::whole((x == Number::ZERO).into()),
            Self::Percent => x.checked_div(Number::whole(100)).ok_or(FaultKind::Overflow)?,
            Self::Floor => x.floor(),
            Self::Ceil => x.negated().floor().negated(),
            Self::Round => x.round(),
            Self::Abs => x.max(x.negated()),
        }))
    }
}

/// An operator or function of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each name says it all")]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Power,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Binary {
    /// Whether it gives 1 or 0.
    pub fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    /// Works it out.
    #[inline]
    pub fn apply(self, left: Value, right: Value) -> Result<Value, FaultKind> {
        let truth = |holds: bool| Some(Number::whole(holds.into()));
        if matches!(self, Self::Equal | Self::Unequal) {
            let is_same = match (left, right) {
                (Value::Text(a), Value::Text(b)) => Value::is_same_text(a, b),
                _ => left == right,
            };
            return Ok(Value::whole((is_same == (self == Self::Equal)).into()));
        }
        let (a, b) = (left.number()?, right.number()?);
        let result = match self {
            Self::Divide | Self::Mod if b == Number::ZERO => return Err(FaultKind::DivisionByZero),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_add(b.negated()),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            Self::Mod => (a.checked_div(b))
                .and_then(|times| a.checked_add(times.floor().checked_mul(b)?.negated())),
            Self::Power => Some(power(a, b)?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Less => truth(a < b),
            Self::AtMost => truth(a <= b),
            Self::Greater => truth(a > b),
            Self::AtLeast | Self::Equal | Self::Unequal => truth(a >= b),
        };
        result.map(Value::Number).ok_or(FaultKind::Overflow)
    }
}

/// A place in one of many formulas, by the number that the [`Scope`](crate::Scope) gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// Which formula.
    pub source: u32,
    /// The first byte, and one past the last.
    pub bytes: (u16, u16),
}

/// Why a formula has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It divides by zero.
    DivisionByZero,
    /// A number has outgrown exact arithmetic.
    Overflow,
    /// It takes a root of a number below 0.
    NegativeRoot,
    /// This text stands where a number belongs.
    Text(u32),
    /// A range from the first number down to the second.
    ReversedRange(i64, i64),
    /// This many dice, which is below 0 or past the limit.
    DiceCount(i64),
    /// Dice with this many sides, which is below 1.
    DiceSides(i64),
    /// A pool of this many, which is below 0 or past the limit.
    PoolSize(i64),
    /// A roll with more results than can be listed.
    TooManyValues,
    /// A count of hits is past its limit.
    PastLimit,
    /// A grid lacks this label for a row (0) or a column (1).
    MissingLabel(usize, Value),
    /// A grid's cell is blank.
    BlankCell,
    /// The caller's allowance of work has run out.
    OutOfWork,
}

impl FaultKind {
    /// The problem and its cure. `show` writes out a value.
    pub fn explain(self, show: impl Fn(Value) -> String) -> (String, &'static str) {
        let told = |problem: &dyn fmt::Display, cure| (problem.to_string(), cure);
        match self {
            Self::DivisionByZero => {
                told(&"this divides by zero", "guard it with if(…) or max(1, …)")
            }
            Self::Overflow => told(
                &"this overflows: the number is too large to hold exactly",
                "limit it with min(…) or a Max column",
            ),
            Self::NegativeRoot => {
                told(&"this takes a root of a number below 0", "guard it with max(0, …) or abs(…)")
            }
            Self::Text(text) => told(
                &format_args!("{} is text, where a number belongs", show(Value::Text(text))),
                "compare text with = or !=, or look it up in a grid",
            ),
            Self::ReversedRange(from, to) => told(
                &format_args!("the range {from}..{to} runs backwards"),
                "put the lower end first",
            ),
            Self::DiceCount(count) => told(
                &format_args!("this rolls {count} dice"),
                "keep to the limit of 0 to 100 dice in a roll",
            ),
            Self::DiceSides(sides) => {
                told(&format_args!("these dice have {sides} sides"), "give them at least 1")
            }
            Self::PoolSize(size) => {
                told(&format_args!("this is a pool of {size}"), "keep to the limit of 0 to 1,000")
            }
            Self::TooManyValues => {
                told(&"this roll is past the limit of 100,000 values", "use a narrower roll")
            }
            Self::PastLimit => told(&"this is past the limit of 100 Hits", "strike fewer times"),
            Self::MissingLabel(axis, label) => told(
                &format_args!("the grid has no {} {}", ["row", "column"][axis], show(label)),
                "add that label to the grid, or correct it",
            ),
            Self::BlankCell => told(&"the grid's cell for these labels is blank", "fill it in"),
            Self::OutOfWork => told(&"this takes too long to work out", "use a narrower roll"),
        }
    }

    /// The fault at a place.
    #[inline]
    pub fn at(self, site: Site) -> Box<Fault> {
        Box::new(Fault { kind: self, site })
    }
}

/// A [`FaultKind`] and where it arose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What went wrong.
    pub kind: FaultKind,
    /// Where.
    pub site: Site,
}
