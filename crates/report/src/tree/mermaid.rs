//! The tree as a Mermaid flowchart.

use super::labels::Labels;
use super::picture::Shape;

/// Mermaid reads a label as its own syntax, then as Markdown, then as HTML. So all ASCII
/// punctuation but a harmless few becomes an entity code.
fn escape(text: &str) -> String {
    let mut previous = ' ';
    let escaped = text.char_indices().map(|(at, c)| {
        // After a digit, a full stop could start a numbered list; after a w, a web link.
        let after = std::mem::replace(&mut previous, c);
        let is_harmless = matches!(c, ',' | '\'' | '=' | '/')
            || (c == '.' && after != 'w' && !after.is_ascii_digit());
        // Even in quotes, `direction LR` makes its whole line a statement of direction.
        let follows_keyword = c.is_whitespace() && text[..at].to_lowercase().ends_with("direction");
        // Mermaid marks entity codes with these two while it works.
        let is_marker = matches!(c, '¶' | 'ﬂ');
        if (c.is_ascii_punctuation() && !is_harmless) || follows_keyword || is_marker {
            format!("#{};", c as u32)
        } else {
            c.to_string()
        }
    });
    escaped.collect()
}

pub(super) fn render(labels: &Labels<'_>) -> String {
    let direction = if labels.tree.shape == Shape::Path { "TB" } else { "LR" };
    let mut chart = format!("flowchart {direction}\n");
    for (index, node) in labels.tree.nodes.iter().enumerate() {
        // The chance holds no user's text, and is easier to read unescaped.
        let [a, b, chance, status] = labels.lines(node);
        chart += &format!(
            "  n{index}[\"{}<br>{}<br>{chance}<br>{}\"]\n",
            escape(&a),
            escape(&b),
            escape(&status)
        );
        for edge in &node.edges {
            chart += &format!("  n{index} -->|\"{}\"| n{}\n", escape(&edge.step.text), edge.to);
        }
        if let Some(collapsed) = labels.collapsed(node) {
            chart += &format!("  n{index} -.-> c{index}([\"{collapsed}\"])\n");
        }
    }
    chart
}
