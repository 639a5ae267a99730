//! The tree for Graphviz.

use super::labels::Labels;
use super::picture::Shape;

/// Graphviz reads both backslash escapes and HTML entities inside a quoted label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub(super) fn render(labels: &Labels<'_>) -> String {
    let direction = if labels.tree.shape == Shape::Path { "TB" } else { "LR" };
    let mut dot = format!(
        "digraph battle {{\n  graph [rankdir={direction}, label=\"{}\", labelloc=t, fontname=Helvetica];\n  \
         node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica, fontsize=11];\n  \
         edge [fontname=Helvetica, fontsize=10];\n",
        escape(&labels.title())
    );
    for (index, node) in labels.tree.nodes.iter().enumerate() {
        let label = labels.lines(node).map(|line| escape(&line)).join("\\n");
        let fill = if node.edges.is_empty() { ", fillcolor=\"#eef1f5\"" } else { "" };
        dot += &format!("  n{index} [label=\"{label}\"{fill}];\n");
        for edge in &node.edges {
            let is_miss = !edge.step.is_pass() && !edge.step.is_hit();
            let dashes = if is_miss { ", style=dashed" } else { "" };
            dot += &format!(
                "  n{index} -> n{} [label=\" {}\"{dashes}];\n",
                edge.to,
                escape(&edge.step.text)
            );
        }
        if let Some(collapsed) = labels.collapsed(node) {
            dot += &format!(
                "  c{index} [label=\"{collapsed}\", style=\"rounded,dotted\"];\n  n{index} -> c{index} [style=dotted];\n"
            );
        }
    }
    dot + "}\n"
}
