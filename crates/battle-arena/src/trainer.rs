//! The trait that every opponent implements.

use crate::{Action, Battle};

/// Something that chooses moves.
///
/// ```
/// use battle_arena::{Action, Battle, Dex, Simulation, Strategy, Trainer};
///
/// /// Heals whenever it can.
/// struct Nurse;
///
/// impl Trainer for Nurse {
///     fn choose(&mut self, battle: &Battle) -> Action {
///         let actions = battle.actions();
///         *actions.iter().find(|action| matches!(action, Action::Heal(_))).unwrap_or(&actions[0])
///     }
/// }
///
/// let aggressive = |dice| Strategy::Aggressive.trainer(dice);
/// let tally = Simulation::new(200, 1).run(&Dex::builtin(), |_| Box::new(Nurse), aggressive)?;
/// assert!(tally.player_wins < tally.opponent_wins);
/// # Ok::<(), battle_arena::IllegalAction>(())
/// ```
pub trait Trainer {
    /// One of [`Battle::actions`], for the side to move in a battle that is not over.
    fn choose(&mut self, battle: &Battle) -> Action;
}
