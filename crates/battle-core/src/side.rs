//! The two sides of a battle, and a value for each.

use std::ops::{Index, IndexMut};

/// A fighter's place in the listed order, which is not always the order of play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The fighter listed first.
    A,
    /// The fighter listed second.
    B,
}

impl Side {
    /// Both sides, in listed order.
    pub const BOTH: [Side; 2] = [Side::A, Side::B];

    /// The other side.
    #[inline]
    pub fn foe(self) -> Side {
        match self {
            Side::A => Side::B,
            Side::B => Side::A,
        }
    }
}

impl From<Side> for battle_solve::Player {
    fn from(side: Side) -> Self {
        match side {
            Side::A => Self::First,
            Side::B => Self::Second,
        }
    }
}

/// One value for each fighter, in listed order, indexed by [`Side`].
pub type Pair<T> = [T; 2];

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
