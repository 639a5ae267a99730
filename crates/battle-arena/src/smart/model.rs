//! What the other trainer is likely to do, judged from what they have done.
//!
//! The model is a blend of three styles of play. Each move seen shifts belief, by Bayes' rule,
//! towards the styles that expected it.

use arrayvec::ArrayVec;

use super::evaluation::trade;
use crate::rules::{MAX_ACTIONS, Position, Rules};
use crate::{Action, Battle, Side};

/// The chance that a trainer changes style between two moves, so that no belief is ever final.
const DRIFT: f64 = 0.01;

/// Actions less likely than this are left out of a forecast, and their nodes spent on depth.
const UNLIKELY: f64 = 0.05;

/// The belief in each of [`STYLES`] before any move is seen.
const FIRST_BELIEF: [f64; STYLES.len()] = [0.5, 0.25, 0.25];

/// Imagined fights, heals, swaps and replacements to start counting from: people mostly fight.
const FIRST_HABITS: [f64; 4] = [2.0, 0.5, 0.5, 1.0];

#[derive(Clone, Copy)]
enum Style {
    /// Fights, and replaces with the first living member.
    Headlong,
    /// Leaves everything to chance.
    Erratic,
    /// Fights, heals and swaps as often as so far, and picks the target with some sense.
    Deliberate,
}

const STYLES: [Style; 3] = [Style::Headlong, Style::Erratic, Style::Deliberate];

pub(super) type Forecast = ArrayVec<(Action, f64), MAX_ACTIONS>;

pub(super) struct Model<'a> {
    rules: &'a Rules,
    side: Side,
    /// The probability of each of [`STYLES`].
    belief: [f64; STYLES.len()],
    /// How often each kind of action was chosen.
    habits: [f64; 4],
}

impl<'a> Model<'a> {
    /// The model of `side`, from its moves so far.
    pub fn new(battle: &'a Battle, side: Side) -> Self {
        let mut model =
            Self { rules: &battle.rules, side, belief: FIRST_BELIEF, habits: FIRST_HABITS };
        for event in battle.log().iter().filter(|event| event.side == side) {
            let actions = model.rules.actions(&event.before, side);
            let Some(chosen) = actions.iter().position(|&a| a == event.action) else { continue };
            let odds = model.odds(&event.before, &actions)[chosen];
            let total = model.blend(odds);
            for ((belief, odds), prior) in model.belief.iter_mut().zip(odds).zip(FIRST_BELIEF) {
                *belief = (1.0 - DRIFT) * *belief * odds / total + DRIFT * prior;
            }
            model.habits[kind(event.action)] += 1.0;
        }
        model
    }

    /// The likely actions in a position where the modelled side moves, with chances that sum to 1.
    pub fn forecast(&self, position: &Position) -> Forecast {
        let actions = self.rules.actions(position, self.side);
        let chances = self.odds(position, &actions).into_iter().map(|odds| self.blend(odds));
        let mut forecast: Forecast =
            actions.into_iter().zip(chances).filter(|(_, chance)| *chance >= UNLIKELY).collect();
        let total: f64 = forecast.iter().map(|(_, chance)| chance).sum();
        forecast.iter_mut().for_each(|(_, chance)| *chance /= total);
        forecast
    }

    fn blend(&self, odds: [f64; STYLES.len()]) -> f64 {
        self.belief.iter().zip(odds).map(|(belief, odds)| belief * odds).sum()
    }

    /// For each of `actions`, its probability under each style.
    fn odds(&self, position: &Position, actions: &[Action]) -> ArrayVec<[f64; 3], MAX_ACTIONS> {
        let kinds: ArrayVec<_, 3> = actions.chunk_by(|a, b| a.same_kind(*b)).collect();
        let all_habits: f64 = kinds.iter().map(|targets| self.habits[kind(targets[0])]).sum();
        let mut odds = ArrayVec::new();
        for &targets in &kinds {
            let habit = self.habits[kind(targets[0])] / all_habits;
            let all_appeal: f64 = targets.iter().map(|&a| self.appeal(position, a)).sum();
            for &action in targets {
                odds.push(STYLES.map(|style| match style {
                    Style::Headlong => f64::from(action == actions[0]),
                    Style::Erratic => 1.0 / (kinds.len() * targets.len()) as f64,
                    Style::Deliberate => habit * self.appeal(position, action) / all_appeal,
                }));
            }
        }
        odds
    }

    /// How good a target looks beside the others of its kind.
    fn appeal(&self, position: &Position, action: Action) -> f64 {
        match action {
            Action::Fight => 1.0,
            Action::Heal(slot) => self.rules.healing(position, self.side, slot).into(),
            Action::Swap(slot) | Action::Replace(slot) => {
                let trade = trade(self.rules, self.side, slot, position.front(self.side.other()));
                trade * trade
            }
        }
    }
}

fn kind(action: Action) -> usize {
    match action {
        Action::Fight => 0,
        Action::Heal(_) => 1,
        Action::Swap(_) => 2,
        Action::Replace(_) => 3,
    }
}
