//! The tree of any fight, by following [`Encounter::children`](battle_core::Encounter::children).

pub(crate) mod easiest;
pub(crate) mod layer;
pub(crate) mod level;
mod wins;
