//! Node counts by level.

use battle_core::Error;
use battle_search::LevelCount;
use serde_json::json;

use crate::Style;
use crate::columns::{columns, headings};
use crate::sheet::{Cell, Sheet};

/// The nodes on each level, and the running total.
pub fn count(levels: &[LevelCount], style: &Style) -> Result<String, Error> {
    let rows = || {
        levels.iter().map(|l| vec![l.level.to_string(), l.nodes.to_string(), l.total.to_string()])
    };
    style.render(
        || columns([headings(&["Level", "Nodes", "Total"])].into_iter().chain(rows()), 0),
        || {
            let level = |LevelCount { level, nodes, total, .. }: &LevelCount| {
json!({"level": level, "nodes": nodes.to_string(), "total": total.to_string()})
};
            json!({"levels": levels.iter().map(level).collect::<Vec<_>>()})
        },
        || {
            let rows = rows().map(|row| row.into_iter().map(Cell::number));
            Sheet::new(["level", "nodes", "total"]).with_rows(rows)
        },
    )
}
