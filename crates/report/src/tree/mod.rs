//! Pictures of the tree: what is in one, and the labels that every format shares.

mod dot;
mod json;
mod mermaid;
mod svg;
mod text;

use battle_core::plan::Plan;
use battle_core::{
    Action, Battle, Error, Graph, Job, Limit, Limits, Pair, Probability, Side, State,
};
use battle_search::{Win, vertex_chances};

use crate::words::{counted, names};
use crate::{Format, Style};

/// The most nodes that a picture may show.
pub const MAX_PICTURE_NODES: usize = 2_500;

/// The most edges that a picture of the state graph may show.
const MAX_PICTURE_EDGES: u64 = 4 * MAX_PICTURE_NODES as u64;

/// Part of a battle's tree, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    battle: &'a Battle,
    shape: Shape,
    /// Level by level, the root first.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Full,
    Merged,
    Path,
}

#[derive(Clone, Debug)]
struct Node {
    level: u32,
    state: State,
    chance: Probability,
    edges: Vec<Edge>,
    /// The branches that are not drawn: how many, and the chance of reaching any of them.
    collapsed: Option<(usize, Probability)>,
}

#[derive(Clone, Debug)]
struct Edge {
    action: Action,
    /// From the parent.
    chance: Probability,
    to: usize,
}

impl Node {
    fn new(level: u32, state: State, chance: Probability) -> Self {
        Self { level, state, chance, edges: Vec::new(), collapsed: None }
    }
}

fn too_many(limit: Limit) -> Error {
    Error::refused(Job::Picture, limit)
}

impl<'a> Tree<'a> {
    /// The formats that a tree has.
    pub const FORMATS: &'static [Format] =
        &[Format::Text, Format::Dot, Format::Mermaid, Format::Svg, Format::Json];

    /// Every node down to `max_level`.
    pub fn full(battle: &'a Battle, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        Plan::new(battle, max_level, limits, Some(MAX_PICTURE_NODES as u64))?;
        Ok(Self::unfold(battle, Shape::Full, max_level, |_, _| true))
    }

    /// The state graph down to `max_level`: equal states of a level are one node.
    pub fn merged(battle: &'a Battle, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        let (most, limit) = (MAX_PICTURE_NODES as u64, Limit::States(MAX_PICTURE_NODES as u64));
        if Plan::deepest_within(battle, max_level, most, MAX_PICTURE_EDGES, limits)? < max_level {
            return Err(too_many(limit));
        }
        let graph = Graph::build_within(battle, max_level, limits)?;
        let nodes =
            vertex_chances(&graph, limits, |_| true)?.into_iter().map(|(vertex, chance)| {
                let edges = graph.edges(vertex).map(|(branch, to)| Edge {
                    action: branch.action(),
                    chance: branch.chance(),
                    to: to.index(),
                });
                Node {
                    edges: edges.collect(),
                    ..Node::new(graph.level(vertex), graph.state(vertex), chance)
                }
            });
        Ok(Self { battle, shape: Shape::Merged, nodes: nodes.collect() })
    }

    /// One win of this battle, with the branches not taken collapsed.
    pub fn path(battle: &'a Battle, win: &Win) -> Result<Self, Error> {
        if 2 * win.steps.len() >= MAX_PICTURE_NODES {
            return Err(too_many(Limit::Nodes(MAX_PICTURE_NODES as u64)));
        }
        Ok(Self::unfold(battle, Shape::Path, win.level(), |level, action| {
            win.steps[level as usize] == action
        }))
    }

    fn unfold(
        battle: &'a Battle,
        shape: Shape,
        max_level: u32,
        is_drawn: impl Fn(u32, Action) -> bool,
    ) -> Self {
        let mut nodes = vec![Node::new(0, battle.start(), Probability::ONE)];
        let mut next = 0;
        while let Some(Node { level, state, chance, .. }) =
            nodes.get(next).filter(|n| n.level < max_level).cloned()
        {
            let mut hidden = Vec::new();
            for (branch, child) in battle.children(state, level) {
                if is_drawn(level, branch.action()) {
                    let to = nodes.len();
                    nodes[next].edges.push(Edge {
                        action: branch.action(),
                        chance: branch.chance(),
                        to,
                    });
                    nodes.push(Node::new(level + 1, child, &chance * &branch.chance()));
                } else {
                    hidden.push(branch.chance());
                }
            }
            nodes[next].collapsed =
                (!hidden.is_empty()).then(|| (hidden.len(), &chance * &hidden.into_iter().sum()));
            next += 1;
        }
        Self { battle, shape, nodes }
    }

    /// The picture in one of [`Tree::FORMATS`].
    pub fn render(&self, style: &Style) -> Result<String, Error> {
        let labels = Labels { tree: self, style };
        match style.format {
            Format::Text => Ok(text::render(&labels)),
            Format::Dot => Ok(dot::render(&labels)),
            Format::Mermaid => Ok(mermaid::render(&labels)),
            Format::Svg => Ok(svg::render(&labels)),
            Format::Json => Ok(json::render(self)),
            other => Err(other.refuse(Self::FORMATS)),
        }
    }
}

/// The words on a picture.
struct Labels<'a> {
    tree: &'a Tree<'a>,
    style: &'a Style,
}

impl Labels<'_> {
    fn title(&self) -> String {
        let ([a, b], last) = (names(self.tree.battle), &self.tree.nodes[self.tree.nodes.len() - 1]);
        match (self.tree.shape, last.state.winner()) {
            (Shape::Path, Some(winner)) => {
                format!("{a} vs {b}: the easiest win for {}", [a, b][winner])
            }
            (Shape::Merged, _) => format!("{a} vs {b}: the state graph to level {}", last.level),
            _ => format!("{a} vs {b}: the tree to level {}", last.level),
        }
    }

    fn fighters(&self, node: &Node) -> Pair<String> {
        let (names, State { hp, pp, .. }) = (names(self.tree.battle), node.state);
        Side::BOTH.map(|side| format!("{} {} HP, {} PP", names[side], hp[side], pp[side]))
    }

    fn chance(&self, chance: &Probability) -> String {
        format!("p = {}", self.style.chance(chance))
    }

    /// The level, whose turn it is, and whether the node is a leaf.
    fn status(&self, node: &Node) -> String {
        let battle = self.tree.battle;
        let turn = match node.state.winner() {
            Some(winner) => format!("{} wins", battle.fighter(winner).name()),
            None => format!("{}'s turn", battle.fighter(battle.actor(node.level)).name()),
        };
        format!("level {}, {turn}{}", node.level, if node.edges.is_empty() { ", leaf" } else { "" })
    }

    fn lines(&self, node: &Node) -> [String; 4] {
        let [a, b] = self.fighters(node);
        [a, b, self.chance(&node.chance), self.status(node)]
    }

    fn action(&self, edge: &Edge) -> String {
        self.tree.battle.describe(edge.action)
    }

    fn collapsed(&self, node: &Node) -> Option<String> {
        let (count, chance) = node.collapsed.as_ref()?;
        Some(format!(
            "{}, {}",
            counted(*count, "other branch", "other branches"),
            self.chance(chance)
        ))
    }
}
