//! Each result as text, JSON or CSV; sweeps and matrices as SVG too.
//!
//! Every function takes the result with what it was computed from, and fails only for a format
//! that the result does not have.

mod advice;
mod balance;
pub mod book;
mod count;
mod layer;
mod marks;
mod matrix;
mod odds;
mod ranking;
mod saved;
mod summary;
mod sweep;
mod walk;
mod win;

pub use advice::{advice, advice_within};
pub use balance::balance;
pub use count::count;
pub use layer::LayerWriter;
pub use marks::marks;
pub use matrix::matrix;
pub use odds::odds;
pub use saved::saved;
pub use sweep::sweep;
pub use walk::{WalkTimes, walk};
pub use win::win;
