//! The words on a picture, which every format shares.

use battle_core::Probability;

use super::picture::{Node, Picture, Shape};
use crate::Style;
use crate::words::counted;

pub(super) struct Labels<'a> {
    pub tree: &'a Picture<'a>,
    pub style: &'a Style,
}

impl Labels<'_> {
    pub fn title(&self) -> String {
        let ([a, b], last) = (self.tree.sides, &self.tree.nodes[self.tree.nodes.len() - 1]);
        match (self.tree.shape, last.winner) {
            (Shape::Path, Some(winner)) => {
                format!("{a} vs {b}: the easiest win for {}", [a, b][winner])
            }
            (Shape::Merged, _) => format!("{a} vs {b}: the state graph to level {}", last.level),
            _ => format!("{a} vs {b}: the tree to level {}", last.level),
        }
    }

    fn chance(&self, chance: &Probability) -> String {
        format!("p = {}", self.style.chance(chance))
    }

    /// Each side, the chance, and the level with whose turn it is and whether the node is a leaf.
    pub fn lines(&self, node: &Node) -> [String; 4] {
        let ([a, b], leaf) =
            (node.sides.clone(), if node.edges.is_empty() { ", leaf" } else { "" });
        [a, b, self.chance(&node.chance), format!("level {}, {}{leaf}", node.level, node.status)]
    }

    pub fn collapsed(&self, node: &Node) -> Option<String> {
        let (count, chance) = node.collapsed.as_ref()?;
        Some(format!(
            "{}, {}",
            counted(*count, "other branch", "other branches"),
            self.chance(chance)
        ))
    }
}
