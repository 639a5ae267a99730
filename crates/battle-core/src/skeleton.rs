//! The vertices and edges of a graph whose unfolding is a tree, whatever the vertices stand for.

use dashu_int::UBig;

/// A vertex of one graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VertexId(u32);

impl VertexId {
    /// The state at level 0, or the first of them.
    pub const ROOT: Self = Self(0);

    /// A number below [`Graph::vertex_count`](crate::Graph::vertex_count), for tables of your own.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Vertices numbered level by level, with their edges in flat arrays.
#[derive(Clone, Debug)]
pub struct Skeleton {
    roots: Vec<VertexId>,
    /// Where each level's vertices start, and one past the last.
    level_starts: Vec<u32>,
    /// Where each vertex's children start in `children`, and one past the last.
    child_starts: Vec<u32>,
    children: Vec<VertexId>,
    /// The number of tree nodes on each level.
    pub widths: Vec<UBig>,
}

impl Skeleton {
    /// Level 0 alone, with room for this many vertices and edges in all.
    pub fn new(roots: u32, vertices: usize, edges: usize) -> Self {
        Self {
            roots: (0..roots).map(VertexId).collect(),
            level_starts: vec![0, roots],
            child_starts: Vec::with_capacity(vertices + 1),
            children: Vec::with_capacity(edges),
            widths: Vec::new(),
        }
    }

    /// Begins the children of the next vertex that has none yet.
    #[inline]
    pub fn begin_children(&mut self) {
        self.child_starts.push(self.children.len() as u32);
    }

    /// Adds a child, by its place on the level that is being made.
    #[inline]
    pub fn add_child(&mut self, place: usize) {
        self.children.push(VertexId((self.vertex_count() + place) as u32));
    }

    /// Ends the level that is being made, which has this many vertices.
    pub fn end_level(&mut self, vertices: usize) {
        self.level_starts.push((self.vertex_count() + vertices) as u32);
    }

    /// Leaves the vertices of the last level with no children.
    pub fn finish(&mut self, widths: Vec<UBig>) {
        self.child_starts.resize(self.vertex_count() + 1, self.children.len() as u32);
        self.widths = widths;
    }

    /// The vertices of level 0.
    pub fn roots(&self) -> &[VertexId] {
        &self.roots
    }

    /// How many vertices there are in all.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.level_starts[self.level_starts.len() - 1] as usize
    }

    /// How many nodes the tree has, those of level 0 included.
    pub fn node_count(&self) -> UBig {
        self.widths.iter().sum()
    }

    /// How many edges there are in all.
    pub fn edge_count(&self) -> usize {
        self.children.len()
    }

    /// The last level.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.widths.len() as u32 - 1
    }

    /// The vertices of one level.
    pub fn vertices(&self, level: u32) -> impl ExactSizeIterator<Item = VertexId> + Clone + use<> {
        let bounds = self.level_starts.get(level as usize..).and_then(<[u32]>::first_chunk);
        bounds.map_or(0..0, |&[start, end]| start..end).map(VertexId)
    }

    /// The level that a vertex is on.
    pub fn level(&self, vertex: VertexId) -> u32 {
        self.level_starts.partition_point(|&start| start <= vertex.0) as u32 - 1
    }

    /// A vertex's children, in tree order.
    #[inline]
    pub fn children(&self, vertex: VertexId) -> &[VertexId] {
        let at = vertex.index();
        &self.children[self.child_starts[at] as usize..self.child_starts[at + 1] as usize]
    }
}
