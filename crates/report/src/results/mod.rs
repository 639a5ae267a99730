//! Each result as text, JSON or CSV; sweeps and matrices as SVG too.
//!
//! Every function takes the result with what it was computed from, and fails only for a format
//! that the result does not have.

mod advice;
mod balance;
mod count;
mod diff;
mod figures;
mod layer;
mod marks;
mod match_ups;
mod matrix;
mod odds;
mod review;
mod saved;
mod sensitivity;
mod strategy;
mod summary;
mod sweep;
mod tuned;
mod walk;
mod win;

pub use advice::advice;
pub use balance::balance;
pub use count::count;
pub use diff::diff;
pub use layer::LayerWriter;
pub use marks::marks;
pub use matrix::matrix;
pub use odds::odds;
pub use review::review;
pub use saved::saved;
pub use sensitivity::sensitivity;
pub use strategy::strategy;
pub use sweep::sweep;
pub use tuned::tuned;
pub use walk::{WalkTimes, walk};
pub use win::win;
