//! Best play at any node of a fight, for showing it move by move.

use battle_core::{Deed, Limits, Node, Position};

use crate::chances::Chances;

/// A fight that has been solved for best play. Ask about a node before you ask about its children.
pub trait Guide {
    /// How often one side picks these deeds. `None` where it follows its script, as it does past
    /// all that was solved.
    fn share(&self, _position: &Position, _deeds: &[Deed]) -> Option<f64> {
        None
    }

    /// The attack that is picked in a plain duel, if whoever acts is optimal and has one that
    /// matters.
    fn pick(&self, _node: &Node) -> Option<usize> {
        None
    }

    /// Whether the fight is sure never to end from a node, if that is known without looking ahead.
    fn is_draw(&self, _node: &Node) -> Option<bool> {
        None
    }

    /// Who wins from each of some nodes that best play reaches. The list may stop short.
    fn odds_from(&self, _nodes: &[Node], _limits: &Limits) -> Vec<Option<Chances>> {
        Vec::new()
    }
}
