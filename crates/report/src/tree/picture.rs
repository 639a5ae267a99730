//! What is in a picture of the tree.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Encounter, Error, Job, Limit, Limits, Node, Probability, Side, Step};
use battle_search::Win;
use rustc_hash::FxHashMap;

/// The most nodes that a picture may show.
pub const MAX_PICTURE_NODES: usize = 2_500;

/// The most edges that a picture of the state graph may show.
const MAX_PICTURE_EDGES: usize = 4 * MAX_PICTURE_NODES;

/// Part of a fight's tree, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    pub(super) fight: &'a Encounter,
    pub(super) shape: Shape,
    /// Level by level.
    pub(super) nodes: Vec<Drawn>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Full,
    Merged,
    Path,
}

#[derive(Clone, Debug)]
pub(super) struct Drawn {
    pub level: u32,
    pub node: Node,
    pub chance: Probability,
    pub edges: Vec<Edge>,
    /// The branches that are not drawn: how many, and the chance of reaching any of them.
    pub collapsed: Option<(usize, Probability)>,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub step: Step,
    /// Who acts, or the first side if both do.
    pub side: Side,
    pub to: usize,
}

impl Drawn {
    fn new(level: u32, node: &Node, chance: Probability) -> Self {
        Self { level, node: node.clone(), chance, edges: Vec::new(), collapsed: None }
    }
}

impl<'a> Tree<'a> {
    /// Every node down to `max_level`.
    pub fn full(fight: &'a Encounter, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        Self::unfold(fight, Shape::Full, max_level, limits)
    }

    /// The state graph down to `max_level`: equal nodes of a level are one.
    pub fn merged(fight: &'a Encounter, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        Self::unfold(fight, Shape::Merged, max_level, limits)
    }

    /// One win of this fight, with the branches not taken collapsed.
    pub fn path(fight: &'a Encounter, win: &Win, limits: &Limits) -> Result<Self, Error> {
        let budget = &mut Budget::new(Job::Picture, limits);
        // Each level has a node and a collapsed one.
        if 2 * win.steps.len() >= MAX_PICTURE_NODES {
            return Err(budget.refuse(Limit::Nodes(MAX_PICTURE_NODES as u64)));
        }
        let mut nodes = vec![Drawn::new(0, &win.root.node, win.root.chance.clone())];
        for (at, step) in win.steps.iter().enumerate() {
            let parent = &mut nodes[at];
            let mut others = parent.node.children(fight, budget)?;
            others.retain(|other| other != step);
            let (count, chance) = (others.len(), others.into_iter().map(|it| it.chance).sum());
            parent.collapsed = (count > 0).then(|| (count, &parent.chance * &chance));
            parent.edges.push(Edge { side: step.side(fight), step: step.clone(), to: at + 1 });
            let child = Drawn::new(parent.level + 1, &step.node, &parent.chance * &step.chance);
            nodes.push(child);
        }
        Ok(Self { fight, shape: Shape::Path, nodes })
    }

    fn unfold(
        fight: &'a Encounter,
        shape: Shape,
        max_level: u32,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let (budget, max_level) = (&mut Budget::new(Job::Picture, limits), check_level(max_level)?);
        let roots = Node::roots(fight, limits)?.into_iter();
        let mut nodes: Vec<_> = roots.map(|root| Drawn::new(0, &root.node, root.chance)).collect();
        let (mut places, mut edges, mut parent) = (FxHashMap::default(), 0, 0);
        while nodes.len() <= MAX_PICTURE_NODES && edges <= MAX_PICTURE_EDGES {
            let Some(above) = nodes.get(parent).filter(|above| above.level < max_level) else {
                return Ok(Self { fight, shape, nodes });
            };
            let (level, reach) = (above.level + 1, above.chance.clone());
            for step in above.node.children(fight, budget)? {
                let to = match shape {
                    Shape::Merged => {
                        *places.entry((level, step.node.clone())).or_insert(nodes.len())
                    }
                    _ => nodes.len(),
                };
                if to == nodes.len() {
                    nodes.push(Drawn::new(level, &step.node, Probability::ZERO));
                }
                let sum = &mut nodes[to].chance;
                *sum = [std::mem::take(sum), &reach * &step.chance].into_iter().sum();
                nodes[parent].edges.push(Edge { side: step.side(fight), step, to });
                edges += 1;
            }
            parent += 1;
        }
        Err(match shape {
            Shape::Merged => budget.refuse(Limit::States(MAX_PICTURE_NODES as u64)),
            _ => Error::refused(Job::Tree, Limit::Nodes(MAX_PICTURE_NODES as u64)),
        })
    }
}
