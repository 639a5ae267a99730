//! The tree of a book's fight.
//!
//! These follow [`Encounter::children`](battle_core::Encounter::children). For a book that
//! [is a plain duel](battle_core::Encounter::as_duel), the rest of the crate is far faster, and
//! gives the duel's own tree.
//!
//! ```
//! use battle_core::{Book, Limits, Side};
//! use battle_search::{Tie, book};
//!
//! let fighters = "Fighter,HP\nMonk,4\nBandit,4";
//! let moves = "Fighter,Move,Hits,Accuracy,Damage\nMonk,Flurry,2,50,2\nBandit,Stab,,,4";
//! let fight = Book::from_csv("inn", [("Fighters", fighters), ("Moves", moves)]).encounter()?;
//! let win = book::easiest_win(&fight, Side::A, Tie::MostProbable, &Limits::default())?;
//! let told = fight.describe(&win.root.position, &win.steps[0]);
//! assert_eq!(told, "Monk used Flurry on Bandit: -4 HP, out.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod easiest;
mod graph;
mod layer;
mod wins;

pub use self::easiest::{Win, easiest_win};
pub use self::graph::Graph;
pub use self::layer::{LayerNode, layer, merged_layer};
