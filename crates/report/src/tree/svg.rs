//! The tree as a picture that needs no other program.
//!
//! Levels are columns. Each edge gets a lane of its own in front of its target, with its label on
//! it, so no label can touch another or be crossed by a line. A path runs downwards instead.

use battle_core::Side;

use super::{Edge, Labels, Node, Shape};
use crate::markup::{Font, INK, MUTED, SIDE_COLOURS, Svg};

const MARGIN: f64 = 24.0;
const TOP: f64 = 68.0;
const NODE_HEIGHT: f64 = 46.0;
const NODE_GAP: f64 = 8.0;
const PADDING: f64 = 10.0;
const LANE: f64 = 22.0;
/// The room in which lanes join their node.
const FUNNEL: f64 = 24.0;

const TITLE: Font = Font::new(22.0).bold();
const BODY: Font = Font::new(14.0);
const CHANCE: Font = Font::new(14.0).bold().flush_right();
const STATUS: Font = Font::new(12.0).colour(MUTED).flush_right();

pub(super) fn render(labels: &Labels<'_>) -> String {
    let (mut svg, title) = (Svg::default(), labels.title());
    svg.text((MARGIN, 42.0), TITLE, &title);
    let (width, height) = if labels.tree.shape == Shape::Path {
        draw_path(&mut svg, labels)
    } else {
        draw_columns(&mut svg, labels)
    };
    svg.finish(&title, (width.max(MARGIN + TITLE.width(&title)) + MARGIN, height + MARGIN))
}

fn node_width<'a>(labels: &Labels<'_>, nodes: impl IntoIterator<Item = &'a Node>) -> f64 {
    let widths = nodes.into_iter().map(|node| {
        let [a, b, chance, status] = labels.lines(node);
        (BODY.width(&a) + CHANCE.width(&chance)).max(BODY.width(&b) + STATUS.width(&status))
    });
    widths.fold(0.0, f64::max) + 3.0 * PADDING
}

/// Draws a node whose left edge is centred on `(x, y)`.
fn draw_node(svg: &mut Svg, labels: &Labels<'_>, node: &Node, (x, y): (f64, f64), width: f64) {
    let (stroke, weight) =
        node.state.winner().map_or((MUTED, 1), |winner| (SIDE_COLOURS[winner], 3));
    let fill = if node.edges.is_empty() { "#f1f4f8" } else { "#fff" };
    let paint = format!(r#"rx="6" fill="{fill}" stroke="{stroke}" stroke-width="{weight}""#);
    svg.rect((x, y - NODE_HEIGHT / 2.0), (width, NODE_HEIGHT), &paint);
    let (baselines, fighters) = ([y - 5.0, y + 14.0], labels.fighters(node));
    for side in Side::BOTH {
        svg.text((x + PADDING, baselines[side]), BODY.colour(SIDE_COLOURS[side]), &fighters[side]);
    }
    svg.text((x + width - PADDING, baselines[0]), CHANCE, &labels.chance(&node.chance));
    svg.text((x + width - PADDING, baselines[1]), STATUS, &labels.status(node));
}

/// An edge in the colour of whoever acts, dashed unless it is a hit.
fn draw_edge(svg: &mut Svg, edge: &Edge, data: &str) {
    let dashes = if edge.action.effective { "" } else { r#" stroke-dasharray="5 4""# };
    svg.path(
        data,
        &format!(r#"stroke="{}" stroke-width="1.5"{dashes}"#, SIDE_COLOURS[edge.action.side]),
    );
}

/// Returns the right and bottom edges of what it drew.
fn draw_path(svg: &mut Svg, labels: &Labels<'_>) -> (f64, f64) {
    const STEP: f64 = NODE_HEIGHT + 34.0;
    let nodes = &labels.tree.nodes;
    let width = node_width(labels, nodes);
    let (spine, mut right) = (MARGIN + 24.0, MARGIN + width);
    for node in nodes {
        let y = TOP + NODE_HEIGHT / 2.0 + f64::from(node.level) * STEP;
        for edge in &node.edges {
            draw_edge(svg, edge, &format!("M{spine} {y}v{STEP}"));
            svg.text((spine + PADDING, y + STEP / 2.0 + 5.0), BODY, &labels.action(edge));
            right = right.max(spine + PADDING + BODY.width(&labels.action(edge)));
        }
        if let Some(collapsed) = labels.collapsed(node) {
            let x = MARGIN + width;
            svg.path(
                &format!("M{x:.1} {y}h30"),
                &format!(r#"stroke="{MUTED}" stroke-dasharray="2 3""#),
            );
            svg.text((x + 36.0, y + 5.0), BODY.colour(MUTED), &collapsed);
            right = right.max(x + 36.0 + BODY.width(&collapsed));
        }
        draw_node(svg, labels, node, (MARGIN, y), width);
    }
    (right, TOP + NODE_HEIGHT + (nodes.len() - 1) as f64 * STEP)
}

/// Returns the right and bottom edges of what it drew.
fn draw_columns(svg: &mut Svg, labels: &Labels<'_>) -> (f64, f64) {
    let nodes = &labels.tree.nodes;
    let mut lanes = vec![0_usize; nodes.len()];
    nodes.iter().flat_map(|node| &node.edges).for_each(|edge| lanes[edge.to] += 1);
    let (ys, bottom) = if labels.tree.shape == Shape::Merged {
        stack_levels(nodes, &lanes)
    } else {
        centre_parents(nodes)
    };

    let (mut x, mut first, mut used) = (MARGIN, 0, vec![0_usize; nodes.len()]);
    for level in nodes.chunk_by(|a, b| a.level == b.level) {
        let width = node_width(labels, level);
        let edges = || {
            (first..)
                .zip(level)
                .flat_map(|(from, node)| node.edges.iter().map(move |edge| (from, edge)))
        };
        let steepest =
            edges().map(|(from, edge)| (ys[from] - ys[edge.to]).abs()).fold(0.0, f64::max);
        let start = x + width;
        let lane_start = start + (steepest / 5.0).clamp(40.0, 400.0);
        let lane_end = lane_start + BODY.widest(edges().map(|(_, edge)| labels.action(edge)));
        for (from, edge) in edges() {
            let lane =
                ys[edge.to] + LANE * (used[edge.to] as f64 - (lanes[edge.to] - 1) as f64 / 2.0);
            used[edge.to] += 1;
            let (y, bend) = (ys[from], f64::midpoint(start, lane_start));
            let landing =
                lane.clamp(ys[edge.to] - NODE_HEIGHT / 3.0, ys[edge.to] + NODE_HEIGHT / 3.0);
            let data = format!(
                "M{start:.1} {y:.1}C{bend:.1} {y:.1} {bend:.1} {lane:.1} {lane_start:.1} {lane:.1}H{lane_end:.1}L{:.1} {landing:.1}",
                lane_end + FUNNEL
            );
            draw_edge(svg, edge, &data);
            svg.text((lane_start + 4.0, lane - 6.0), BODY.colour(INK), &labels.action(edge));
        }
        for (index, node) in (first..).zip(level) {
            draw_node(svg, labels, node, (x, ys[index]), width);
        }
        x = if edges().next().is_some() { lane_end + FUNNEL } else { start };
        first += level.len();
    }
    (x, bottom)
}

/// Gives each leaf a row, and puts each parent in the middle of its leaves' rows.
fn centre_parents(nodes: &[Node]) -> (Vec<f64>, f64) {
    const ROW: f64 = NODE_HEIGHT + NODE_GAP;
    let mut heights = vec![ROW; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        heights[index] = node.edges.iter().map(|edge| heights[edge.to]).sum::<f64>().max(ROW);
    }
    let mut tops = vec![TOP; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let mut top = tops[index];
        for edge in &node.edges {
            tops[edge.to] = top;
            top += heights[edge.to];
        }
    }
    (tops.iter().zip(&heights).map(|(top, height)| top + height / 2.0).collect(), TOP + heights[0])
}

/// Gives each node room for its lanes, and spreads every level over the height of the tallest.
fn stack_levels(nodes: &[Node], lanes: &[usize]) -> (Vec<f64>, f64) {
    let indices: Vec<_> = (0..nodes.len()).collect();
    let levels = indices.chunk_by(|&a, &b| nodes[a].level == nodes[b].level);
    let room = |index: usize| (LANE * lanes[index] as f64 + NODE_GAP).max(NODE_HEIGHT) + NODE_GAP;
    let needed = |level: &[usize]| level.iter().map(|&index| room(index)).sum::<f64>();
    let height = levels.clone().map(needed).fold(0.0, f64::max);
    let mut ys = Vec::new();
    for level in levels {
        let (stretch, mut top) = (height / needed(level), TOP);
        for &index in level {
            ys.push(top + stretch * room(index) / 2.0);
            top += stretch * room(index);
        }
    }
    (ys, TOP + height)
}
