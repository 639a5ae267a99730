//! Best play: values worked out backwards over a table of positions, and then poured forwards.

mod chances;
mod climb;
mod deadline;
mod deepen;
mod eddy;
mod floors;
mod following;
mod grid;
mod guide;
mod marks;
mod matrix;
mod pass;
mod patience;
mod policy;
mod refuge;
mod slabs;
mod solution;
mod survey;
mod sweep;
mod table;
mod tile;
mod trickle;
mod web;
mod worths;

pub use self::deadline::Deadline;
pub use self::deepen::{Sprawl, best_policy, has_few_keys};
pub use self::policy::{Opening, Policy};
pub use self::solution::Goal;
