//! Each fast path against the naive one, on seeded random battles.

mod odds;
mod optimal;
mod tree;
