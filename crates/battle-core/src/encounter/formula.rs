//! A compiled cell.

use std::ops::Deref;
use std::sync::Arc;

use battle_formula::{Node, Site};

/// A compiled cell, or part of one. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Compiled>);

#[derive(Debug)]
pub struct Compiled {
    pub node: Node,
    pub site: Site,
    pub rolls: bool,
    /// How many parts are worked out in one evaluation.
    pub size: u64,
}

impl Deref for Formula {
    type Target = Compiled;

    fn deref(&self) -> &Compiled {
        &self.0
    }
}

impl Formula {
    pub fn new(node: Node, site: Site) -> Self {
        let node = node.tabulated();
        Self(Arc::new(Compiled { rolls: node.rolls(), size: size(&node), node, site }))
    }

    pub fn reads(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.node.contains(&test)
    }

    /// Whether it reads a register, or goes by the fighter whose index is there.
    pub fn mentions(&self, index: usize) -> bool {
        self.reads(|node| matches!(node, Node::Register(at) | Node::Switch(at, _) if *at == index))
    }
}

fn size(node: &Node) -> u64 {
    let (mut all, mut largest) = (0, 0);
    node.for_each_part(&mut |part| {
        let size = size(part);
        (all, largest) = (all + size, largest.max(size));
    });
    match node {
        Node::Fixed(_) => 1,
        Node::Switch(..) => 1 + largest,
        _ => 1 + all,
    }
}
