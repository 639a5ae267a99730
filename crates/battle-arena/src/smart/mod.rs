//! The smart trainer: expectimax over moves and rolls, against a model of the other side.

mod evaluation;
mod model;
mod search;

#[cfg(test)]
mod tests;

use crate::{Action, Battle, Side, Trainer};
use search::{Search, Table};

/// Nodes for one move. Counting nodes rather than time makes a seed repeat on any machine.
const NODE_BUDGET: u32 = 20_000;

/// How many heals and swaps are free between one faint and the next.
const PATIENCE: usize = 4;

/// What each further one adds to the price of the next, as a chance of winning.
const PRICE_OF_DELAY: f64 = 0.02;

/// Keeps its table between moves only to save allocating it again.
#[derive(Default)]
pub(crate) struct Smart(Table);

impl Trainer for Smart {
    fn choose(&mut self, battle: &Battle) -> Action {
        let actions = battle.actions();
        let (Some(side), [_, _, ..]) = (battle.to_move(), &actions[..]) else {
            return actions.first().copied().unwrap_or(Action::Fight);
        };
        let values = Search::new(battle, side, &mut self.0, NODE_BUDGET).deepest_values();
        let reluctance = impatience(battle, side);
        let scored = actions.into_iter().zip(values).map(|(action, value)| match action {
            Action::Heal(_) | Action::Swap(_) => (action, value - reluctance),
            Action::Fight | Action::Replace(_) => (action, value),
        });
        // Of equals the first wins, which is the fight.
        let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map_or(Action::Fight, |(action, _)| action)
    }
}

/// What a heal or a swap must gain over a fight to be chosen. A search with a horizon can always
/// put a loss off by healing, so the price rises for as long as nothing faints.
fn impatience(battle: &Battle, side: Side) -> f64 {
    let since_faint = battle.log().iter().rev().take_while(|event| !event.fainted);
    let is_delay = |action| matches!(action, Action::Heal(_) | Action::Swap(_));
    let delays = since_faint.filter(|event| event.side == side && is_delay(event.action)).count();
    PRICE_OF_DELAY * delays.saturating_sub(PATIENCE) as f64
}
