//! Best play: values worked out backwards over a table of positions, and then propagated forwards.

mod bisimulation;
mod chances;
mod climb;
mod deadline;
mod deepen;
mod end_components;
mod following;
mod gauss_seidel;
mod grid;
mod guide;
mod interval_iteration;
mod marks;
mod matrix;
mod pass;
mod patience;
mod policy;
mod slabs;
mod solution;
mod survey;
mod sweep;
mod table;
mod tile;
mod web;
mod worths;

pub use self::deadline::Deadline;
pub use self::deepen::{Sprawl, best_policy, has_few_keys};
pub use self::policy::{Opening, Policy};
pub use self::solution::Goal;
