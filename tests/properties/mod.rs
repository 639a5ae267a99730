//! Each fast path against the naive one, on seeded random battles.

mod balance;
mod odds;
mod optimal;
mod tree;
