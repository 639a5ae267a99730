//! Each fast path against the naive one, on seeded random battles.

mod balance;
mod books;
mod deadline;
mod large;
mod odds;
mod optimal;
mod simulation;
mod tree;
