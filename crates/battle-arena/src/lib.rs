//! The rules of Battle Arena, a three-against-three Pokémon battle, and trainers that play it.
//!
//! A [`Dex`] holds the species and the type chart, a [`Battle`] is one game, and a [`Trainer`]
//! chooses its moves. All chance comes from seeded [`Dice`], which a battle does not hold, so no
//! trainer can see a roll before it is made. A [`Simulation`] plays many games on all cores.
//!
//! ```
//! use battle_arena::{Battle, Dex, Dice, Side, Strategy, TurnOrder};
//!
//! let dex = Dex::builtin();
//! let mut dice = Dice::new(7, 0);
//! let teams = [dex.team(&["Pikachu"; 3])?, dex.team(&["Squirtle"; 3])?];
//! let mut battle = Battle::new(&dex, teams, TurnOrder::Speed);
//! let mut player = Strategy::Smart.trainer(Dice::new(7, 1));
//! let mut computer = Strategy::Random.trainer(Dice::new(7, 2));
//! while let Some(side) = battle.to_move() {
//!     let trainer = if side == Side::Player { &mut player } else { &mut computer };
//!     battle.play(trainer.choose(&battle), &mut dice)?;
//! }
//! assert_eq!(battle.winner(), Some(Side::Player));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod battle;
mod damage;
mod dex;
mod dice;
mod rules;
mod simulation;
mod smart;
mod strategy;
mod trainer;

pub use battle::{Battle, Event, IllegalAction};
pub use battle_table::Diagnostic;
pub use dex::{Dex, Species, TEAM_SIZE, Team, TeamError};
pub use dice::Dice;
pub use rules::{Action, Side, TurnOrder};
pub use simulation::{Rate, Simulation, Tally};
pub use strategy::Strategy;
pub use trainer::Trainer;
