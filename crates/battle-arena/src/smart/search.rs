//! Expectimax, one round deeper at a time until the nodes run out.
//!
//! Time and memory are linear in the node budget, whatever the species.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::evaluation::Evaluation;
use super::model::Model;
use crate::damage::Hit;
use crate::dice::{HIGHEST_ROLL, LOWEST_ROLL};
use crate::rules::{Position, Rules};
use crate::{Action, Battle, Side};

/// Ends the deepening where the tree is so narrow that the nodes would last much longer.
const MAX_ROUNDS: u8 = 32;

/// What is left of a result after one more round, so that a quick win beats a slow one.
pub(super) const DISCOUNT: f64 = 0.99;

/// The most cases into which rolls that cause no faint are split. More cost depth, and won no
/// more games.
const BANDS: usize = 2;

/// The value of each position already searched, by the rounds that were left.
pub(super) type Table = FxHashMap<(Position, u8), f64>;

pub(super) struct Search<'a> {
    rules: &'a Rules,
    root: Position,
    me: Side,
    model: Model<'a>,
    evaluation: Evaluation,
    table: &'a mut Table,
    nodes_left: u32,
}

impl<'a> Search<'a> {
    /// A search for `me`, whose move it is, that visits at most `budget` nodes.
    pub fn new(battle: &'a Battle, me: Side, table: &'a mut Table, budget: u32) -> Self {
        // Old values rest on an old model.
        table.clear();
        let (rules, root) = (&battle.rules, battle.position);
        let (model, evaluation) = (Model::new(battle, me.other()), Evaluation::new(rules, me));
        Self { rules, root, me, model, evaluation, table, nodes_left: budget }
    }

    /// The value of each action, from the deepest search that the budget let finish.
    pub fn deepest_values(&mut self) -> Vec<f64> {
        (1..=MAX_ROUNDS).map_while(|rounds| self.values(rounds)).last().unwrap_or_default()
    }

    /// The value of each action when looking `rounds` ahead, the one in play included.
    pub fn values(&mut self, rounds: u8) -> Option<Vec<f64>> {
        let (root, me) = (self.root, self.me);
        let actions = self.rules.actions(&root, me);
        actions.into_iter().map(|action| self.action_value(&root, me, action, rounds)).collect()
    }

    /// My expected result from 0 to 1, or `None` if the nodes ran out.
    fn value(&mut self, position: Position, rounds: u8) -> Option<f64> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let Some(side) = position.to_move() else {
            return Some(f64::from(position.winner() == Some(self.me)));
        };
        if rounds == 0 {
            return Some(self.evaluation.guess(&position));
        }
        if let Some(&value) = self.table.get(&(position, rounds)) {
            return Some(value);
        }
        let mut value = 0.0_f64;
        if side == self.me {
            for action in self.rules.actions(&position, side) {
                value = value.max(self.action_value(&position, side, action, rounds)?);
            }
        } else {
            for (action, chance) in self.model.forecast(&position) {
                value += chance * self.action_value(&position, side, action, rounds)?;
            }
        }
        self.table.insert((position, rounds), value);
        Some(value)
    }

    fn action_value(
        &mut self,
        from: &Position,
        side: Side,
        action: Action,
        rounds: u8,
    ) -> Option<f64> {
        let rules = self.rules;
        let mut value_after = |damage| {
            let next = rules.after(from, side, action, damage);
            match next.opens_round() {
                true => Some(DISCOUNT * self.value(next, rounds - 1)?),
                false => self.value(next, rounds),
            }
        };
        if action != Action::Fight {
            return value_after(0);
        }
        let outcomes = outcomes(rules.front_hit(from, side), from.front_hp(side.other()));
        outcomes.into_iter().map(|(damage, chance)| Some(chance * value_after(damage)?)).sum()
    }
}

/// The damage of a fight against a defender with `hp`, as a few cases and their chances. The
/// chance of a faint is exact; each band of weaker rolls is stood for by its middle.
pub(super) fn outcomes(hit: Hit, hp: u16) -> ArrayVec<(u32, f64), { BANDS + 1 }> {
    let knockout = hit.knockout_roll(hp);
    let survival = (knockout - LOWEST_ROLL) / (HIGHEST_ROLL - LOWEST_ROLL);
    let bands = (survival * BANDS as f64).ceil();
    let mut outcomes = ArrayVec::new();
    for band in 0..bands as u32 {
        let roll = LOWEST_ROLL + (knockout - LOWEST_ROLL) * (f64::from(band) + 0.5) / bands;
        outcomes.push((hit.damage(roll), survival / bands));
    }
    if survival < 1.0 {
        outcomes.push((hp.into(), 1.0 - survival));
    }
    outcomes
}
