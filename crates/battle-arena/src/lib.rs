//! battle-arena
