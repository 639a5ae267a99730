//! Breadth-first order.

use battle_core::skeleton::Skeleton;
use battle_core::{UBig, VertexId};

use super::Run;

/// Yields the nodes below level 0 as they are discovered, which is the order in which they leave
/// the queue. The last level has no children, so it need not be queued.
///
/// The queue is two vectors: the level that is leaving and the level that is joining.
#[derive(Debug)]
pub(crate) struct Bfs<'g> {
    graph: &'g Skeleton,
    leaving: Vec<VertexId>,
    head: usize,
    joining: Vec<VertexId>,
    /// The level of the nodes being discovered.
    level: u32,
    peak: usize,
}

/// The widest queued level of each parity: what each vector must hold.
fn capacities(widths: &[UBig]) -> [u64; 2] {
    let queued = &widths[..widths.len() - 1];
    [0, 1].map(|parity| {
        let widest = queued.iter().skip(parity).step_by(2).max();
        widest.map_or(1, |width| width.try_into().unwrap_or(u64::MAX))
    })
}

pub(crate) fn queue_bytes(widths: &[UBig]) -> u64 {
    let [even, odd] = capacities(widths);
    even.saturating_add(odd).saturating_mul(size_of::<VertexId>() as u64)
}

impl<'g> Bfs<'g> {
    /// `None` if the system will not give the queue its memory.
    pub fn new(graph: &'g Skeleton) -> Option<Self> {
        let [even, odd] = capacities(&graph.widths).map(|capacity| {
            let mut vector = Vec::new();
            vector.try_reserve_exact(capacity.try_into().ok()?).ok().map(|()| vector)
        });
        let (mut leaving, joining) = (even?, odd?);
        leaving.extend_from_slice(graph.roots());
        Some(Self { graph, leaving, head: 0, joining, level: 1, peak: graph.roots().len() })
    }

    pub fn peak(&self) -> usize {
        self.peak
    }

    #[cold]
    fn next_level(&mut self) -> Option<()> {
        std::mem::swap(&mut self.leaving, &mut self.joining);
        self.joining.clear();
        self.head = 0;
        self.level += u32::from(!self.leaving.is_empty());
        (!self.leaving.is_empty()).then_some(())
    }
}

impl<'g> Iterator for Bfs<'g> {
    type Item = Run<'g>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'g>> {
        if self.head == self.leaving.len() {
            self.next_level()?;
        }
        let vertices = self.graph.children(self.leaving[self.head]);
        self.head += 1;
        if self.level < self.graph.depth() {
            self.joining.extend_from_slice(vertices);
            self.peak = self.peak.max(self.leaving.len() - self.head + self.joining.len());
        }
        Some(Run { vertices, level: self.level })
    }
}
