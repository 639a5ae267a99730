//! Marks what someone's own program printed for a layer, a node count or an easiest win.
//!
//! Spacing, letter case, the order of nodes and stray lines do not count, and a probability may be
//! rounded or cut to the digits shown. A wrong answer gets its first mistake, and the other reading
//! of the rules under which it would be right, if it fits a common one.
//!
//! ```
//! use battle_core::{Battle, Limits};
//! use battle_verify::{Marker, Task, Verdict};
//!
//! let marker = Marker::new(&Battle::builtin().encounter()?, Task::Count(8), &Limits::default())?;
//! assert_eq!(marker.mark("BFS\nnode count = 225,396\ntook 0.4 s").verdict, Verdict::Right);
//! let wrong = marker.mark("Node count: 215796");
//! assert_eq!((wrong.verdict, wrong.reading), (Verdict::Wrong, vec!["--hp 200,200".into()]));
//! # Ok::<(), battle_core::Error>(())
//! ```

mod count;

mod figure;
mod files;
mod layer;
mod listing;
mod mark;
mod marker;
mod nodes;
mod path;
mod readings;
mod steps;
mod tokens;
mod unplayed;

pub use files::{MAX_OUTPUT_BYTES, Output};
pub use mark::{Mark, Verdict};
pub use marker::{MAX_LAYER_NODES, Marker, Task};
