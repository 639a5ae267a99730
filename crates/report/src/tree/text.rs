//! The tree as indented text.

use super::labels::Labels;
use super::picture::{Drawn, Shape};

pub(super) fn render(labels: &Labels<'_>) -> String {
    let (nodes, shape) = (&labels.tree.nodes, labels.tree.shape);
    let describe = |index: usize, node: &Drawn| {
        let [a, b, chance, status] = labels.lines(node);
        let number = if shape == Shape::Merged { format!("#{index} ") } else { String::new() };
        format!("{number}{a} | {b} | {chance} | {status}")
    };
    let mut text = String::new();
    let mut is_shown = vec![false; nodes.len()];
    // Each entry is a node, its next edge, and the indent of its children.
    let roots = 0..nodes.partition_point(|node| node.level == 0);
    let mut stack: Vec<_> = roots.rev().map(|root| (root, 0, String::new())).collect();
    while let Some((parent, next, indent)) = stack.pop() {
        if next == 0 && nodes[parent].level == 0 {
            text += &(describe(parent, &nodes[parent]) + "\n");
        }
        let Some(edge) = nodes[parent].edges.get(next) else { continue };
        if let Some(collapsed) = labels.collapsed(&nodes[parent]) {
            text += &format!("{indent}├─ ({collapsed})\n");
        }
        let (joint, rail) = if next + 1 == nodes[parent].edges.len() {
            ("└─", "  ")
        } else {
            ("├─", "│ ")
        };
        // A path never forks, so indenting it would only push it off the screen.
        let inner = if shape == Shape::Path { String::new() } else { format!("{indent}{rail} ") };
        text += &format!("{indent}{joint} {}\n", edge.step.text);
        stack.push((parent, next + 1, indent));
        if std::mem::replace(&mut is_shown[edge.to], true) {
            text += &format!("{inner}#{}, as above\n", edge.to);
        } else {
            text += &format!("{inner}{}\n", describe(edge.to, &nodes[edge.to]));
            stack.push((edge.to, 0, inner));
        }
    }
    text
}
