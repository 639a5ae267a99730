//! How a game describes itself to the lattice solvers.

use std::hash::Hash;

use super::gains::Gain;
use crate::{Chance, End, Failure};

/// How many counters a position has. One that a game does not need stays at 0.
pub const AXES: usize = 4;

/// The counters of one position. Arithmetic is fastest if the last has the most values.
pub type Point = [u32; AXES];

/// A game whose positions are a key and a [`Point`].
pub trait Lattice: Sync {
    /// All of a position but its counters.
    type Key: Clone + Eq + Hash + Send + Sync;
    /// The game's own error.
    type Error: Send;

    /// The position at level 0.
    fn start(&self) -> (Self::Key, Point);

    /// What happens at the positions with this key.
    fn kind(&self, key: &Self::Key) -> Kind;

    /// The memory that a key takes.
    fn key_bytes(&self) -> u64;

    /// Where each position with this key leads under scripted play.
    fn layer<C: Chance>(
        &self,
        key: &Self::Key,
        max_work: u64,
    ) -> Result<Layer<Self::Key, C>, Failure<Self::Error>>;

    /// The error of a position in one of a layer's [faults](Layer::faults).
    fn fault(&self, key: &Self::Key, point: Point) -> Failure<Self::Error>;

    /// Whether the game can prove that no position with this key ever ends. That settles games
    /// which wander through endlessly many positions, as no search could.
    fn is_endless(&self, _key: &Self::Key) -> bool {
        false
    }

    /// Which part of the game this key is in, where it has several that follow each other. A game
    /// that can never end is still followed into the last part that it gets to.
    fn part(&self, _key: &Self::Key) -> usize {
        0
    }

    /// Whether the game no longer knows what happens at this key. What gets there is undecided.
    fn is_lost(&self, _key: &Self::Key) -> bool {
        false
    }

    /// Whether its layers may have [gains](Layer::gains).
    fn keeps_sums(&self) -> bool {
        false
    }

    /// Whether an [`Ending`](super::Ending) is to list its points, and not only each counter alone.
    fn wants_final_points(&self) -> bool {
        false
    }

    /// Whether only a share of what flows to this key arrives, a share that depends on the point.
    fn is_gate(&self, _key: &Self::Key) -> bool {
        false
    }

    /// At a gate, multiplies the chances of a row of points by their shares. The points differ from
    /// the `first` only in their last counters. For fractions, each share must be 0 or 1.
    fn admit(&self, _key: &Self::Key, _first: Point, _lasts: &[u32], _chances: &mut [f64]) {}
}

/// A lattice in which a player may be free of its script.
pub trait Contest: Lattice {
    /// Where each position with this key leads, by what the free players pick.
    fn menu<C: Chance>(
        &self,
        key: &Self::Key,
        max_work: u64,
    ) -> Result<Menu<Self::Key, C>, Failure<Self::Error>>;

    /// Whether this is an ending with a worth of its own. Its menu is then a lottery between the
    /// players' wins that has that worth. Only best play's values go through it.
    fn is_scored(&self, _key: &Self::Key) -> bool {
        false
    }

    /// Whether the question asked counts nothing that happens from this key on.
    fn is_past_deadline(&self, _key: &Self::Key) -> bool {
        false
    }
}

/// A [`Layer`] for each pair of options. A pair is open wherever one of its flows holds.
pub struct Menu<K, C> {
    /// How many options each player has. One that follows its script, or must wait, has 1.
    pub options: [u32; 2],
    /// The flows of every pair, each marked with its own.
    pub layer: Layer<K, C>,
}

/// The three kinds of [`Step`](crate::Step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The game is over.
    End(End),
    /// It goes on within the level.
    Chance,
    /// It goes on to the next level.
    Choice,
}

/// What happens at all the positions with one key.
pub struct Layer<K, C> {
    /// Outside the faults, the chances of the flows that hold a point sum to 1.
    pub flows: Vec<Flow<K, C>>,
    /// The positions that cannot be played.
    pub faults: Vec<Region>,
    /// What leaving the positions adds to the game's own sums, if it keeps any.
    pub gains: Vec<Gain>,
    /// The steps of work that it took to find this out.
    pub work: u64,
}

impl<K, C> Layer<K, C> {
    /// A layer with no faults and no gains.
    pub fn new(flows: Vec<Flow<K, C>>, work: u64) -> Self {
        Self { flows, faults: Vec::new(), gains: Vec::new(), work }
    }

    /// The same layer, with its flows in other terms.
    pub fn map<J, D>(self, change: impl FnOnce(Vec<Flow<K, C>>) -> Vec<Flow<J, D>>) -> Layer<J, D> {
        let Self { flows, faults, gains, work } = self;
        Layer { flows: change(flows), faults, gains, work }
    }
}

/// One thing that can happen at each position in a region.
#[derive(Clone, Debug)]
pub struct Flow<K, C> {
    /// Where it holds.
    pub region: Region,
    /// What it does to each counter.
    pub changes: [Change; AXES],
    /// Its chance, at each of those positions.
    pub chance: C,
    /// The key that it leads to.
    pub to: K,
    /// How many of the game's own units of time, such as rounds, begin on the way.
    pub laps: u32,
    /// In a [`Menu`], the pair of options that it follows from, the second's changing fastest.
    pub option: u32,
}

impl<K, C> Flow<K, C> {
    /// A flow that leaves the counters alone.
    pub fn new(region: Region, chance: C, to: K) -> Self {
        Self { region, changes: [Change::By(0); AXES], chance, to, laps: 0, option: 0 }
    }

    /// The same flow, with its key and its chance in other terms.
    pub fn map<J, D>(self, to: impl FnOnce(K) -> J, chance: impl FnOnce(C) -> D) -> Flow<J, D> {
        let Self { region, changes, laps, option, .. } = self;
        Flow { region, changes, chance: chance(self.chance), to: to(self.to), laps, option }
    }
}

/// The points from `low` to `high` on every axis, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    /// The least value of each counter.
    pub low: Point,
    /// The most.
    pub high: Point,
}

impl Region {
    /// Every point.
    pub const EVERYWHERE: Self = Self { low: [0; AXES], high: [u32::MAX; AXES] };

    /// Whether the point is in it.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        (0..AXES).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }

    /// Whether they have a point in common.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (0..AXES)
            .all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }
}

/// What a flow does to one counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Change {
    /// Adds this much.
    By(i32),
    /// Sets it to this.
    To(u32),
}

impl Change {
    /// The counter's value afterwards.
    #[inline]
    pub fn apply(self, value: u32) -> u32 {
        match self {
            Self::By(shift) => value.wrapping_add_signed(shift),
            Self::To(value) => value,
        }
    }

    /// Each change applied to its own counter.
    #[inline]
    pub fn apply_all(changes: &[Self; AXES], point: Point) -> Point {
        std::array::from_fn(|axis| changes[axis].apply(point[axis]))
    }
}
