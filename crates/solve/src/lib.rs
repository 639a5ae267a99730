//! Solvers for games of chance, which know nothing of any game's rules.

// The battle crates share the hidden modules. They are not supported, which is why those crates
// depend on one exact version of this one.
#[doc(hidden)]
pub mod components;
#[doc(hidden)]
pub mod cost;
#[doc(hidden)]
pub mod fraction;
#[doc(hidden)]
pub mod meter;
#[doc(hidden)]
pub mod visits;
