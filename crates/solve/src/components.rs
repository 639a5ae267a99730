//! Strongly connected components, without recursion: a graph can be a million nodes deep.

use std::ops::Range;

/// The components of a graph, each after all those that it leads to.
#[derive(Default)]
pub struct Components {
    /// The nodes, component by component.
    pub nodes: Vec<u32>,
    ends: Vec<u32>,
}

impl Components {
    /// Tarjan's algorithm over the nodes below `count` that `roots` lead to. Successors from
    /// `count` up are ignored.
    pub fn find<I: Iterator<Item = u32>>(
        count: usize,
        roots: impl Iterator<Item = u32>,
        successors: impl Fn(usize) -> I,
    ) -> Self {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let mut found = Self::default();
        // For an open node, the lowest stack height, counted from 1, that it is known to reach.
        let mut low = vec![UNSEEN; count];
        let (mut open, mut path) = (Vec::new(), Vec::<(usize, u32, I)>::new());
        for root in roots {
            let mut next = Some(root as usize).filter(|&root| low[root] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    open.push(node as u32);
                    low[node] = open.len() as u32;
                    path.push((node, low[node], successors(node)));
                }
                let Some((node, height, rest)) = path.last_mut() else { break };
                let (node, height) = (*node, *height);
                match rest.map(|child| child as usize).find(|&child| child < count) {
                    Some(child) if low[child] == UNSEEN => next = Some(child),
                    Some(child) => low[node] = low[node].min(low[child]),
                    None => {
                        path.pop();
                        if low[node] == height {
                            for member in open.drain(height as usize - 1..).rev() {
                                low[member as usize] = DONE;
                                found.nodes.push(member);
                            }
                            found.ends.push(found.nodes.len() as u32);
                        } else if let Some((parent, ..)) = path.last() {
                            low[*parent] = low[*parent].min(low[node]);
                        }
                    }
                }
            }
        }
        found
    }

    /// Each component's place in `nodes`.
    pub fn ranges(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let start = |index: usize| index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.iter().enumerate().map(move |(index, &end)| start(index) as usize..end as usize)
    }

    /// Each component's nodes.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.ranges().map(|range| &self.nodes[range])
    }
}
