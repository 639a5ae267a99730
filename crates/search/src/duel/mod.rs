//! The accelerators for a plain duel's tree. What a fighter does never depends on the foe, so each
//! is searched alone, and a node is four numbers that need no allocation.

mod earliest;
pub(crate) mod easiest;
pub(crate) mod layer;
pub(crate) mod merged;
mod outlook;
