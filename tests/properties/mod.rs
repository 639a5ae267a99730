//! Each fast path against the naive one, on seeded random battles.

mod balance;
mod best_play;
mod best_play_cases;
mod books;
mod cliffs;
mod deadline;
mod design;
mod healer;
mod large;
mod odds;
mod optimal;
mod page;
mod page_figures;
mod parties;
mod prism;
mod runs;
mod saving;
mod simulation;
mod smart;
mod strategy;
mod survey;
mod tree;
mod tune;
