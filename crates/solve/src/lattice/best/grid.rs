//! The counter values that a key can be reached with, and a cell for each combination.

use crate::fraction::gcd;
use crate::lattice::model::{AXES, Change, Point, Region};

/// The axis along which cells are next to each other.
pub(super) const LAST: usize = AXES - 1;

/// Evenly spaced values. The step of a lone value is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub low: u32,
    pub step: u32,
    pub count: u32,
}

impl Span {
    fn new(low: u32, step: u32, count: u32) -> Self {
        Self { low, step: if count > 1 { step } else { 0 }, count }
    }

    pub fn high(self) -> u32 {
        self.low + self.step * (self.count - 1)
    }

    /// How many steps make up a distance.
    #[inline]
    pub fn steps_in(self, distance: u32) -> u32 {
        if self.step <= 1 { distance } else { distance / self.step }
    }

    /// How many of its values are below `edge`.
    #[inline]
    pub fn count_below(self, edge: u32) -> u32 {
        edge.checked_sub(self.low + 1).map_or(0, |room| (self.steps_in(room) + 1).min(self.count))
    }

    #[inline]
    fn within(self, low: u32, high: u32) -> Option<Self> {
        let (first, end) = (self.count_below(low), self.count_below(high.saturating_add(1)));
        (first < end).then(|| Self::new(self.low + first * self.step, self.step, end - first))
    }

    #[inline]
    pub fn changed(self, change: Change) -> Self {
        match change {
            Change::By(_) => Self { low: change.apply(self.low), ..self },
            Change::To(value) => Self::new(value, 0, 1),
        }
    }

    fn joined(self, other: Self) -> Self {
        let steps = gcd(self.step.into(), other.step.into());
        let step = gcd(steps, self.low.abs_diff(other.low).into()) as u32;
        let (low, high) = (self.low.min(other.low), self.high().max(other.high()));
        Self::new(low, step, (high - low) / step.max(1) + 1)
    }

    fn values(self) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |at| self.low + at * self.step)
    }
}

/// Every combination of one value from each span. The last changes fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Grid(pub [Span; AXES]);

impl Grid {
    pub fn at(point: Point) -> Self {
        Self(point.map(|value| Span::new(value, 0, 1)))
    }

    pub fn size(&self) -> usize {
        self.0.iter().fold(1, |size, span| size.saturating_mul(span.count as usize))
    }

    #[inline]
    pub fn within(&self, region: &Region) -> Option<Self> {
        let mut spans = self.0;
        for (axis, span) in spans.iter_mut().enumerate() {
            *span = span.within(region.low[axis], region.high[axis])?;
        }
        Some(Self(spans))
    }

    pub fn changed(&self, changes: &[Change; AXES]) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis].changed(changes[axis])))
    }

    /// The least grid that holds both.
    pub fn joined(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|axis| self.0[axis].joined(other.0[axis])))
    }

    /// The cell of a point that is on the grid.
    #[inline]
    pub fn index(&self, point: Point) -> usize {
        self.0.iter().zip(point).fold(0, |index, (span, value)| {
            index * span.count as usize + span.steps_in(value - span.low) as usize
        })
    }

    pub fn holds(&self, point: Point) -> bool {
        self.within(&Region { low: point, high: point }).is_some()
    }

    /// Calls `visit` with the first point of each row, in the order of their cells.
    #[inline]
    pub fn for_each_row(&self, mut visit: impl FnMut(Point)) {
        let [a, b, c, d] = self.0;
        for a in a.values() {
            for b in b.values() {
                c.values().for_each(|c| visit([a, b, c, d.low]));
            }
        }
    }
}
