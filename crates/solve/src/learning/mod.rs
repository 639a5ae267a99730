//! A small neural network on sparse inputs, for games whose positions are too many to list.
//!
//! Its arithmetic is in a fixed order, so the same training gives the same digits.

mod adam;
mod network;

pub use self::adam::Adam;
pub use self::network::{Gradient, Network, Trace};

/// The inputs or the tags that are not 0, each by its index.
pub type Inputs = Vec<(u32, f32)>;
