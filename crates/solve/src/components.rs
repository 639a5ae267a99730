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
        Self::search(count, roots, successors, false)
    }

    /// The same with each component's nodes in postorder, which suits a sweep, and not with the last
    /// that was entered first.
    pub(crate) fn find_in_postorder<I: Iterator<Item = u32>>(
        count: usize,
        roots: impl Iterator<Item = u32>,
        successors: impl Fn(usize) -> I,
    ) -> Self {
        Self::search(count, roots, successors, true)
    }

    fn search<I: Iterator<Item = u32>>(
        count: usize,
        roots: impl Iterator<Item = u32>,
        successors: impl Fn(usize) -> I,
        is_postorder: bool,
    ) -> Self {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        let mut found = Self::default();
        // For an open node, the earliest time of entry, counted from 1, that it is known to reach.
        let (mut low, mut time) = (vec![UNSEEN; count], 0);
        let (mut open, mut path) = (Vec::new(), Vec::<(u32, u32, usize, I)>::new());
        for root in roots {
            let mut next = Some(root as usize).filter(|&root| low[root] == UNSEEN);
            loop {
                if let Some(node) = next.take() {
                    time += 1;
                    low[node] = time;
                    path.push((node as u32, time, open.len(), successors(node)));
                    open.extend((!is_postorder).then_some(node as u32));
                }
                let Some((node, entered, height, rest)) = path.last_mut() else { break };
                let (node, entered, height) = (*node as usize, *entered, *height);
                match rest.map(|child| child as usize).find(|&child| child < count) {
                    Some(child) if low[child] == UNSEEN => next = Some(child),
                    Some(child) => low[node] = low[node].min(low[child]),
                    None => {
                        path.pop();
                        open.extend(is_postorder.then_some(node as u32));
                        if low[node] == entered {
                            open[height..].iter().for_each(|&member| low[member as usize] = DONE);
                            if !is_postorder {
                                open[height..].reverse();
                            }
                            found.nodes.extend(open.drain(height..));
                            found.ends.push(found.nodes.len() as u32);
                        } else if let Some(&(parent, ..)) = path.last() {
                            low[parent as usize] = low[parent as usize].min(low[node]);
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
