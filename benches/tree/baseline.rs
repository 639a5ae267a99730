//! The baseline: a plain tree with one heap allocation a node, built and then traversed.

use std::collections::VecDeque;
use std::hint::black_box;
use std::io::{self, BufWriter, Write};

use battle_core::{Battle, State};
use battle_search::Order;

pub struct Node {
    state: State,
    probability: f64,
    level: u32,
    // A pointer for each node is the layout being measured.
    #[expect(clippy::vec_box)]
    children: Vec<Box<Node>>,
}

pub fn build(battle: &Battle, max_level: u32) -> Box<Node> {
    fn grow(
        battle: &Battle,
        max_level: u32,
        state: State,
        probability: f64,
        level: u32,
    ) -> Box<Node> {
        let mut children = Vec::new();
        if level < max_level {
            for (branch, child) in battle.children(state, level) {
                children.push(grow(
                    battle,
                    max_level,
                    child,
                    probability * branch.chance_f64(),
                    level + 1,
                ));
            }
        }
        Box::new(Node { state, probability, level, children })
    }
    grow(battle, max_level, battle.start(), 1.0, 0)
}

/// Hands each node to `visitor`, and returns how many there were.
fn traverse<'a>(root: &'a Node, order: Order, mut visitor: impl FnMut(&'a Node)) -> u64 {
    let (mut pending, mut visited) = (VecDeque::from([root]), 0);
    while let Some(node) =
        if order == Order::BreadthFirst { pending.pop_front() } else { pending.pop_back() }
    {
        visitor(node);
        visited += 1;
        let children = node.children.iter().map(|child| &**child);
        if order == Order::BreadthFirst {
            pending.extend(children)
        } else {
            pending.extend(children.rev())
        }
    }
    visited
}

pub fn count(root: &Node, order: Order) -> u64 {
    traverse(root, order, |node| _ = black_box(node))
}

/// Prints the last layer as `part1` does, though from floats.
pub fn print_layer(root: &Node, level: u32, out: impl Write) -> io::Result<()> {
    let (mut out, mut result) = (BufWriter::new(out), Ok(()));
    traverse(root, Order::DepthFirst, |node| {
        let (State { hp: [p_hp, b_hp], pp: [p_pp, b_pp], .. }, chance) =
            (node.state, node.probability);
        if node.level == level && result.is_ok() {
            result =
                writeln!(out, "P_HP:{p_hp} P_PP:{p_pp} B_HP:{b_hp} B_PP:{b_pp} PROB:{chance:.3e}");
        }
    });
    result.and_then(|()| out.flush())
}
