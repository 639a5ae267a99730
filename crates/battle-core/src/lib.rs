//! Fighters, rules and the state graph of a turn-based battle.
//!
//! Two fighters take turns, one action a level, each picking uniformly among its usable attacks.
//! [`Battle::branches`] says what can happen next; everything else is derived from it. The tree of
//! all fights is the unfolding of a much smaller [`Graph`], in which equal states are one vertex.
//!
//! ```
//! use battle_core::{Battle, Graph};
//!
//! let battle = Battle::builtin().with_hp([200, 200])?;
//! for (branch, state) in battle.children(battle.start(), 0) {
//!     println!("{} {:.4} {state:?}", battle.describe(branch.action()), branch.chance());
//! }
//! let graph = Graph::build(&battle, 8)?;
//! assert_eq!(graph.node_count().to_string(), "215796");
//! # Ok::<(), battle_core::Error>(())
//! ```
//!
//! [`Roster`] loads fighters from attack files, and [`Book`] from a spreadsheet. Either compiles to
//! an [`Encounter`], whose tree is made of [`Node`]s. The `battle-search` crate walks that tree, and
//! `battle-analysis` answers for the whole fight.

mod attack;
mod attack_file;
mod battle;
mod battle_file;
mod book;
mod damage;
mod doubts;
mod encounter;
mod entry;
mod error;
mod fighter;
mod graph;
mod job;
mod limits;
mod node;
mod probability;
mod roster;
mod rules;
mod side;
mod step;

pub mod budget;
pub mod census;
pub mod digits;
pub mod plan;
pub mod range;
pub mod skeleton;
pub mod stamina;
pub mod tally;

pub use attack::{Attack, AttackSpec, Outcome};
pub use attack_file::AttackFile;
pub use battle::{Battle, Refill, Rules, State};
pub use battle_solve::{Cancel, Canceller, End};
pub use battle_table::Diagnostic;
pub use book::{
    Address, Book, Check, Checks, Comparison, Conversion, Difference, Field, Listed, Measure,
    Sample, Saved, SavedSheet,
};
pub use book::{GridRow, Knob, Lever, Notch};
pub use damage::Damage;
pub use dashu_int::UBig;
pub use dashu_ratio::RBig;
pub use encounter::{Account, Breakdown, Coach, Playthrough, Senses, Sequel, Turn};
pub use encounter::{Deed, Duels, Encounter, Forecast, Hindrance, Position, Stat, Transition};
pub use encounter::{
    Dense, Gambit, MAX_OUTCOMES, Offer, Reading, SAMPLED_OUTCOMES, Setup, Squad, Trouble,
};
pub use encounter::{Line, StatKind, Telling, Turnout};
pub use error::{Error, Limit, Multiplier};
pub use fighter::Fighter;
pub use graph::Graph;
pub use job::Job;
pub use limits::{Limits, MAX_ATTACKS, MAX_LEVEL, MAX_VALUE};
pub use node::Node;
pub use probability::Probability;
pub use roster::Roster;
pub use rules::{Action, Branch, Choice};
pub use side::{Pair, Side};
pub use skeleton::VertexId;
pub use step::{Act, Step};
