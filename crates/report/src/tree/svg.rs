//! The tree as a picture that needs no other program.
//!
//! Levels are columns. Each edge gets a lane of its own in front of its target, with its label on
//! it, so no label can touch another or be crossed by a line. A path runs downwards instead.

use super::labels::Labels;
use super::picture::{Drawn, Edge, Shape};
use crate::markup::{Font, MUTED, SIDE_COLOURS, Svg};

const MARGIN: f64 = 24.0;
const TOP: f64 = 68.0;
const NODE_HEIGHT: f64 = 46.0;
const TALL_NODE_HEIGHT: f64 = 84.0;
const NODE_GAP: f64 = 8.0;
const PADDING: f64 = 10.0;
const LANE: f64 = 22.0;
/// The room in which lanes join their node.
const FUNNEL: f64 = 24.0;

const TITLE: Font = Font::new(22.0).bold();
const BODY: Font = Font::new(14.0);
const CHANCE: Font = Font::new(14.0).bold();
const STATUS: Font = Font::new(12.0).colour(MUTED);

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

/// The size of some nodes, and how their four lines of text are arranged.
#[derive(Clone, Copy)]
struct NodeBox {
    width: f64,
    /// One line under another rather than two by two: narrower, where there is the height for it.
    is_tall: bool,
}

impl NodeBox {
    fn fitting(labels: &Labels<'_>, nodes: &[Drawn], is_tall: bool) -> Self {
        let widths = nodes.iter().map(|node| {
            let [a, b, chance, status] = labels.lines(node);
            let [a, b, chance, status] =
                [BODY.width(&a), BODY.width(&b), CHANCE.width(&chance), STATUS.width(&status)];
            if is_tall {
                a.max(b).max(chance).max(status)
            } else {
                (a + chance).max(b + status) + PADDING
            }
        });
        Self { width: widths.fold(0.0, f64::max) + 2.0 * PADDING, is_tall }
    }

    /// Draws a node whose left edge is centred on `(x, y)`.
    fn draw(self, svg: &mut Svg, labels: &Labels<'_>, node: &Drawn, (x, y): (f64, f64)) {
        let (stroke, weight) =
            node.node.winner().map_or((MUTED, 1), |winner| (SIDE_COLOURS[winner], 3));
        let fill = if node.edges.is_empty() { "#f1f4f8" } else { "#fff" };
        let paint = format!(r#"rx="6" fill="{fill}" stroke="{stroke}" stroke-width="{weight}""#);
        let height = if self.is_tall { TALL_NODE_HEIGHT } else { NODE_HEIGHT };
        svg.rect((x, y - height / 2.0), (self.width, height), &paint);

        let fonts = [BODY.colour(SIDE_COLOURS[0]), BODY.colour(SIDE_COLOURS[1]), CHANCE, STATUS];
        for ((text, font), line) in labels.lines(node).iter().zip(fonts).zip(0..) {
            let baseline = |row: i32| y - height / 2.0 + 18.0 + 19.0 * f64::from(row);
            if self.is_tall || line < 2 {
                svg.text((x + PADDING, baseline(line)), font, text);
            } else {
                svg.text((x + self.width - PADDING, baseline(line - 2)), font.flush_right(), text);
            }
        }
    }
}

/// An edge in the colour of whoever acts, dashed unless it is a hit.
fn draw_edge(svg: &mut Svg, edge: &Edge, data: &str) {
    let dashes = if edge.step.is_hit() { "" } else { r#" stroke-dasharray="5 4""# };
    svg.path(data, &format!(r#"stroke="{}" stroke-width="1.5"{dashes}"#, SIDE_COLOURS[edge.side]));
}

/// Returns the right and bottom edges of what it drew.
fn draw_path(svg: &mut Svg, labels: &Labels<'_>) -> (f64, f64) {
    const STEP: f64 = NODE_HEIGHT + 34.0;
    let nodes = &labels.tree.nodes;
    let node_box @ NodeBox { width, .. } = NodeBox::fitting(labels, nodes, false);
    let (spine, mut right) = (MARGIN + 24.0, MARGIN + width);
    for node in nodes {
        let y = TOP + NODE_HEIGHT / 2.0 + f64::from(node.level) * STEP;
        for edge in &node.edges {
            draw_edge(svg, edge, &format!("M{spine} {y}v{STEP}"));
            svg.text((spine + PADDING, y + STEP / 2.0 + 5.0), BODY, &edge.step.text);
            right = right.max(spine + PADDING + BODY.width(&edge.step.text));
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
        node_box.draw(svg, labels, node, (MARGIN, y));
    }
    (right, TOP + NODE_HEIGHT + (nodes.len() - 1) as f64 * STEP)
}

/// Returns the right and bottom edges of what it drew.
fn draw_columns(svg: &mut Svg, labels: &Labels<'_>) -> (f64, f64) {
    let nodes = &labels.tree.nodes;
    let is_merged = labels.tree.shape == Shape::Merged;
    let mut lanes = vec![0_usize; nodes.len()];
    nodes.iter().flat_map(|node| &node.edges).for_each(|edge| lanes[edge.to] += 1);
    let (ys, bottom) = if is_merged { stack_levels(nodes, &lanes) } else { centre_parents(nodes) };

    let (mut x, mut first, mut used) = (MARGIN, 0, vec![0_usize; nodes.len()]);
    for level in nodes.chunk_by(|a, b| a.level == b.level) {
        let rows = &ys[first..first + level.len()];
        let is_tall = rows.windows(2).all(|pair| pair[1] - pair[0] >= TALL_NODE_HEIGHT + NODE_GAP)
            && rows.iter().all(|y| (y - TOP).min(bottom - y) >= TALL_NODE_HEIGHT / 2.0);
        let node_box = NodeBox::fitting(labels, level, is_tall);
        let edges = || {
            (first..)
                .zip(level)
                .flat_map(|(from, node)| node.edges.iter().map(move |edge| (from, edge)))
        };
        let steepest =
            edges().map(|(from, edge)| (ys[from] - ys[edge.to]).abs()).fold(0.0, f64::max);
        let start = x + node_box.width;
        let lane_start = start + (steepest / if is_merged { 2.5 } else { 5.0 }).clamp(40.0, 600.0);
        let lane_end = lane_start + BODY.widest(edges().map(|(_, edge)| &edge.step.text));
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
            svg.text((lane_start + 4.0, lane - 6.0), BODY, &edge.step.text);
        }
        for (index, node) in (first..).zip(level) {
            node_box.draw(svg, labels, node, (x, ys[index]));
        }
        x = if edges().next().is_some() { lane_end + FUNNEL } else { start };
        first += level.len();
    }
    (x, bottom)
}

/// Gives each leaf a row, and puts each parent in the middle of its leaves' rows.
fn centre_parents(nodes: &[Drawn]) -> (Vec<f64>, f64) {
    const ROW: f64 = NODE_HEIGHT + NODE_GAP;
    let mut heights = vec![ROW; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        heights[index] = node.edges.iter().map(|edge| heights[edge.to]).sum::<f64>().max(ROW);
    }
    let (mut tops, mut bottom) = (vec![TOP; nodes.len()], TOP);
    for root in 0..nodes.partition_point(|node| node.level == 0) {
        tops[root] = bottom;
        bottom += heights[root];
    }
    for (index, node) in nodes.iter().enumerate() {
        let mut top = tops[index];
        for edge in &node.edges {
            tops[edge.to] = top;
            top += heights[edge.to];
        }
    }
    (tops.iter().zip(&heights).map(|(top, height)| top + height / 2.0).collect(), bottom)
}

/// Gives each node room for its lanes, and spreads every level over the height of the tallest.
fn stack_levels(nodes: &[Drawn], lanes: &[usize]) -> (Vec<f64>, f64) {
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
