//! What kind of value a formula comes to.

use crate::Binary;

/// The type of a formula. A choice among several has the last of their types, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    /// It held a mistake, or only play can tell. It fits anywhere, so no second error follows.
    #[default]
    Unknown,
    /// A yes or a no.
    Condition,
    /// A condition like `5d6 >= 4`, which a dice roller would read as a count of successes.
    SumOfDiceTest,
    /// A number that nothing in its formula could make a fraction.
    Whole,
    /// Any number.
    Number,
    /// It adds up or picks among percentages that a stat or a grid holds.
    HeldShare,
    /// It adds up or picks among percentages that are written in it.
    Share,
    /// A word or a phrase.
    Text,
}

impl Type {
    /// Whether it can stand for a yes or a no, and for nothing else.
    pub fn is_condition(self) -> bool {
        self < Self::Whole
    }

    /// Whether it is a percentage of something that it does not name.
    pub fn is_share(self) -> bool {
        matches!(self, Self::HeldShare | Self::Share)
    }

    /// The type of a name that stands for a formula of this type.
    #[must_use]
    pub fn held(self) -> Self {
        if self == Self::Share { Self::HeldShare } else { self }
    }

    /// The type of arithmetic on two numbers.
    pub(crate) fn after(self, operator: Binary, right: Self) -> Self {
        let either = self.max(right).max(Self::Whole);
        match operator {
            Binary::Divide | Binary::Power => Self::Number,
            Binary::Multiply | Binary::Mod => either.min(Self::Number),
            _ => either,
        }
    }
}
