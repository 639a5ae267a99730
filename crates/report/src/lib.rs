//! Views of what the other battle crates compute: text, JSON and CSV for every result, pictures of
//! the tree, charts, a report page, and a model for the PRISM and Storm checkers.
//!
//! Names from users' files are escaped for each format. Nothing here prints.
//!
//! ```
//! use battle_core::{Battle, Limits};
//! use battle_report::{Format, Style, Tree};
//!
//! let fight = Battle::builtin().encounter()?;
//! let svg = Tree::full(&fight, 2, &Limits::default())?.render(&Style::new(Format::Svg))?;
//! assert!(svg.starts_with("<svg") && svg.contains("Pikachu used Slam."));
//! # Ok::<(), battle_core::Error>(())
//! ```

mod chart;
mod columns;
mod distribution;
mod fates;
mod histogram;
mod markup;
mod number;
mod page;
mod pieces;
mod prism;
pub mod results;
mod sampled;
mod scene;
mod series;
mod sheet;
mod style;
mod subject;
mod tree;
mod words;

pub use page::views;
pub use page::{DEFAULT_DEPTH, PageOptions, page};
pub use prism::prism;
pub use style::{Format, Style, with_warnings};
pub use subject::{Subject, Terms};
pub use tree::{MAX_PICTURE_NODES, Tree};
