//! Depth-first order.

use battle_core::VertexId;
use battle_core::skeleton::Skeleton;

use super::Run;

/// Yields the nodes in preorder. A stack entry is the siblings still to be visited
/// on one level; the top entry is kept out of the vector, since nearly all the work is on it.
#[derive(Debug)]
pub(crate) struct Dfs<'g> {
    graph: &'g Skeleton,
    stack: Vec<&'g [VertexId]>,
    top: &'g [VertexId],
    /// The children of the node just yielded, when they are on the last level.
    leaves: &'g [VertexId],
    peak: usize,
}

impl<'g> Dfs<'g> {
    pub fn new(graph: &'g Skeleton) -> Self {
        Self { graph, stack: Vec::new(), top: graph.roots(), leaves: &[], peak: 1 }
    }

    pub fn peak(&self) -> usize {
        self.peak
    }
}

impl<'g> Iterator for Dfs<'g> {
    type Item = Run<'g>;

    #[inline(always)]
    fn next(&mut self) -> Option<Run<'g>> {
        if !self.leaves.is_empty() {
            let vertices = std::mem::take(&mut self.leaves);
            return Some(Run { vertices, level: self.graph.depth() });
        }
        while self.top.is_empty() {
            self.top = self.stack.pop()?;
        }
        let (vertices, siblings) = self.top.split_at(1);
        let level = self.stack.len() as u32;
        let children = self.graph.children(vertices[0]);
        if level + 1 == self.graph.depth() || children.is_empty() {
            (self.top, self.leaves) = (siblings, children);
        } else {
            self.stack.push(siblings);
            self.top = children;
            self.peak = self.peak.max(self.stack.len());
        }
        Some(Run { vertices, level })
    }
}
