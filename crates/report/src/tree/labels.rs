//! The words on a picture, which every format shares.

use battle_core::{Probability, Side};

use super::picture::{Drawn, Shape, Tree};
use crate::words::counted;
use crate::{Style, scene};

pub(super) struct Labels<'a> {
    pub tree: &'a Tree<'a>,
    pub style: &'a Style,
}

impl Labels<'_> {
    pub fn title(&self) -> String {
        let ([a, b], last) =
            (self.tree.fight.side_names(), &self.tree.nodes[self.tree.nodes.len() - 1]);
        match (self.tree.shape, last.node.winner()) {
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
    pub fn lines(&self, node: &Drawn) -> [String; 4] {
        let (fight, level) = (self.tree.fight, node.level);
        let amounts = scene::amounts(fight, &node.node);
        let [a, b] = Side::BOTH.map(|side| {
            let own = fight.members(side).map(|at| format!("{} {}", fight.name(at), amounts[at]));
            own.collect::<Vec<_>>().join("; ")
        });
        let (mut status, order) =
            (scene::status(fight, &node.node), scene::order(fight, &node.node));
        // Nodes of level 0 may differ in nothing but who comes after the first.
        if level == 0 && fight.rolls_for_order() && order.len() > 2 {
            status += &format!(", then {}", order[1..].join(", "));
        }
        let leaf = if node.edges.is_empty() { ", leaf" } else { "" };
        [a, b, self.chance(&node.chance), format!("level {level}, {status}{leaf}")]
    }

    pub fn collapsed(&self, node: &Drawn) -> Option<String> {
        let (count, chance) = node.collapsed.as_ref()?;
        Some(format!(
            "{}, {}",
            counted(*count, "other branch", "other branches"),
            self.chance(chance)
        ))
    }
}
