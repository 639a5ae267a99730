//! Walks and counts the tree of a fight, and finds its easiest win.
//!
//! ```
//! use battle_core::{Battle, Graph};
//! use battle_search::{Tie, bfs, dfs, easiest_win};
//!
//! let battle = Battle::builtin(); // or Roster::from_file("duel.toml")?.battle()?
//! let graph = Graph::build(&battle, 8)?;
//! assert_eq!(bfs(&graph)?.count(), 225_396);
//! let hurt = dfs(&graph).find(|node| graph.state(node.vertex).hp[0] < 100);
//! assert_eq!(hurt.map(|node| node.level), Some(8));
//!
//! let win = easiest_win(&battle, battle.find_fighter("pikachu")?, Tie::MostProbable)?;
//! assert_eq!((win.level(), win.probability.to_string()), (15, "1/16200000".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chance;
mod count;
mod duel;
mod general;
mod layer;
mod walk;
mod win;

pub use chance::SharedChance;
pub use count::{LevelCount, count};
pub use layer::{Layer, LayerNode, Leaves, layer, merged_layer};
pub use walk::{Order, Visit, Walk, bfs, dfs, graph_for_walk};
pub use win::{Details, NoWin, ShortestWins, Tie, Win, WinError, easiest_win, find_win};

/// Runs the example in the repository's README as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
