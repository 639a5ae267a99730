//! Which values may still be read after each step of a program.

use super::group::Group;
use super::op::Set;

/// Where a value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(usize),
    Set(Set),
    Local(usize),
}

#[derive(Debug)]
pub struct Liveness {
    /// The places that are followed, at most as many as a [`Group`] can number.
    pub places: Vec<Place>,
    /// Those of them that are no fighter's stats.
    pub scratch: Group,
    /// By step.
    pub flows: Vec<Flow>,
}

/// What becomes of the followed places from one step to the return from its call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// They may be read before they are overwritten.
    pub read: Group,
    /// They may come through to the return.
    pub kept: Group,
}

impl Flow {
    pub const IDLE: Self = Self { read: Group::NONE, kept: Group::ALL };

    pub fn then(self, later: Self) -> Self {
        Self { read: self.read | (self.kept & later.read), kept: self.kept & later.kept }
    }

    pub fn or(self, other: Self) -> Self {
        Self { read: self.read | other.read, kept: self.kept | other.kept }
    }
}
