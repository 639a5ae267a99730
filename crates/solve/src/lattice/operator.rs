//! Gathers the flows that differ along one axis only, so that they are applied in one pass.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::model::{AXES, Change, Flow, Point, Region};
use crate::cost;

/// What the flows of an [`Operator`] share. Along `axis`, its region and its change say nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Frame {
    pub axis: usize,
    pub region: Region,
    pub changes: [Change; AXES],
    pub to: u32,
    pub laps: u32,
}

/// One flow, along the operator's axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub low: u32,
    pub high: u32,
    pub change: Change,
    pub chance: f64,
}

pub(super) struct Operator {
    pub frame: Frame,
    pub pieces: Box<[Piece]>,
    /// It holds nowhere outside this.
    pub bounds: Region,
}

impl Frame {
    fn new(flow: &Flow<u32, f64>, axis: usize) -> Self {
        let Flow { mut region, mut changes, to, laps, .. } = *flow;
        (region.low[axis], region.high[axis], changes[axis]) = (0, u32::MAX, Change::By(0));
        Self { axis, region, changes, to, laps }
    }
}

impl Operator {
    /// Puts each flow with as many others as it can.
    pub fn group(flows: &[Flow<u32, f64>]) -> Vec<Self> {
        let is_used = |axis: &usize| flows.iter().any(|flow| flow.changes[*axis] != Change::By(0));
        let axes: Vec<_> = (0..AXES).filter(is_used).collect();
        let frames = |flow| axes.iter().map(move |&axis| Frame::new(flow, axis));
        let mut sizes = FxHashMap::<Frame, usize>::default();
        if axes.len() > 1 {
            flows.iter().flat_map(frames).for_each(|frame| *sizes.entry(frame).or_default() += 1);
        }
        let mut groups = IndexMap::<Frame, Vec<Piece>, FxBuildHasher>::default();
        for flow in flows {
            // Of equals, an axis that the flow sets wins, since only there are cells summed at once.
            let sets = |frame: &Frame| matches!(flow.changes[frame.axis], Change::To(_));
            let best = frames(flow).max_by_key(|frame| (sizes.get(frame), sets(frame)));
            let frame @ Frame { axis, .. } = best.unwrap_or_else(|| Frame::new(flow, 0));
            let (low, high) = (flow.region.low[axis], flow.region.high[axis]);
            let piece = Piece { low, high, change: flow.changes[axis], chance: flow.chance };
            groups.entry(frame).or_default().push(piece);
        }
        groups.into_iter().map(|(frame, pieces)| Self::new(frame, pieces)).collect()
    }

    fn new(frame: Frame, pieces: Vec<Piece>) -> Self {
        let mut bounds = frame.region;
        (bounds.low[frame.axis], bounds.high[frame.axis]) = pieces
            .iter()
            .fold((u32::MAX, 0), |(low, high), piece| (low.min(piece.low), high.max(piece.high)));
        Self { frame, pieces: unnest(pieces), bounds }
    }

    /// What it does along an axis. Along any but its own, that is one sure piece.
    #[inline]
    pub fn along(&self, axis: usize) -> impl Iterator<Item = Piece> {
        let Frame { region: Region { low, high }, changes, .. } = &self.frame;
        let only = Piece { low: low[axis], high: high[axis], change: changes[axis], chance: 1.0 };
        let is_own = axis == self.frame.axis;
        let count = if is_own { self.pieces.len() } else { 1 };
        (0..count).map(move |at| if is_own { self.pieces[at] } else { only })
    }

    /// The points that `point` leads to, with their chances.
    pub fn successors(&self, point: Point) -> impl Iterator<Item = (Point, f64)> {
        let Frame { axis, region, changes, .. } = self.frame;
        let pieces = if region.contains(point) { &self.pieces[..] } else { &[] };
        pieces.iter().filter(move |piece| (piece.low..=piece.high).contains(&point[axis])).map(
            move |piece| {
                let mut next = Change::apply_all(&changes, point);
                next[axis] = piece.change.apply(point[axis]);
                (next, piece.chance)
            },
        )
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&*self.pieces)) as u64 + cost::WORD_BYTES
    }
}

/// Shifts that run into a floor leave ranges with one start and one target, each inside the next.
/// Cutting those apart has each value looked at once.
fn unnest(mut pieces: Vec<Piece>) -> Box<[Piece]> {
    pieces.sort_by_key(|piece| (piece.change, piece.low, std::cmp::Reverse(piece.high)));
    for at in 1..pieces.len() {
        let (outer, inner) = (pieces[at - 1], pieces[at]);
        if (outer.change, outer.low) == (inner.change, inner.low) {
            pieces[at].chance += outer.chance;
            pieces[at - 1].low = inner.high + 1;
        }
    }
    pieces.retain(|piece| piece.low <= piece.high);
    pieces.into()
}
