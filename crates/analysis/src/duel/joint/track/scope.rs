//! What a track is to cover.

use battle_core::stamina::Stamina;
use battle_core::{Battle, Side};

use crate::duel::joint::ample::Risk;

#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The first level, whose nodes keep their real PP and so their real moves.
    pub start: u32,
    /// Levels from this one on are alike. It is past `start` and every FirstUsage.
    pub late: u32,
    pub risk: Risk,
    pub max_nodes: u32,
}

impl Scope {
    pub fn new(battle: &Battle, start: u32, risk: Risk, max_nodes: u32) -> Self {
        let [a, b] = Side::BOTH.map(|side| Stamina::new(battle, side).late_level);
        Self { start, late: a.max(b).max(start + 1), risk, max_nodes }
    }
}
