//! One battle, and the record of its moves.

use std::ops::RangeInclusive;

use crate::rules::{Position, Rules};
use crate::{Action, Dex, Dice, Side, TEAM_SIZE, Team, TurnOrder};

/// A battle as both trainers see it: the teams, their HP and every move so far.
#[derive(Clone, Debug)]
pub struct Battle {
    pub(crate) rules: Rules,
    pub(crate) position: Position,
    round: u32,
    log: Vec<Event>,
}

/// A move that was made, and what came of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The round, counted from 1.
    pub round: u32,
    /// Who moved.
    pub side: Side,
    /// What they chose.
    pub action: Action,
    /// The damage of a fight, which may be more than the HP left, or the HP that a heal restored.
    pub amount: u32,
    /// The effectiveness of a fight; 1 for other actions.
    pub effectiveness: f64,
    /// Whether the defender fainted.
    pub fainted: bool,
    pub(crate) before: Position,
}

impl Event {
    /// The slot that was in the attack position of `side` before the move.
    pub fn front(&self, side: Side) -> usize {
        self.before.front(side)
    }
}

/// An action that is not among [`Battle::actions`]. The battle is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not possible now; choose one of the battle's actions")]
pub struct IllegalAction(Action);

impl Battle {
    /// A battle between the player's team and the computer's, in that order, at full HP and with
    /// the first of each in the attack position. `dex` gives the type chart.
    pub fn new(dex: &Dex, teams: [Team; 2], order: TurnOrder) -> Self {
        let rules = Rules::new(dex, teams, order);
        Self { position: rules.start(), rules, round: 1, log: Vec::new() }
    }

    /// The species of a team, by slot.
    pub fn team(&self, side: Side) -> &Team {
        self.rules.team(side)
    }

    /// The HP of a team, by slot; 0 for a member that has fainted.
    pub fn hp(&self, side: Side) -> [u16; TEAM_SIZE] {
        std::array::from_fn(|slot| self.position.hp(side, slot))
    }

    /// The slot in the attack position.
    pub fn front(&self, side: Side) -> usize {
        self.position.front(side)
    }

    /// The round in play, counted from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Every move so far, oldest first.
    pub fn log(&self) -> &[Event] {
        &self.log
    }

    /// The side that must choose, or `None` once the battle is over.
    pub fn to_move(&self) -> Option<Side> {
        self.position.to_move()
    }

    /// The side that has won, if one has.
    pub fn winner(&self) -> Option<Side> {
        self.position.winner()
    }

    /// What the side to move may do: fight, then heals, then swaps, each in slot order; or, after
    /// a faint, replacements alone. A choice that could do nothing is left out.
    pub fn actions(&self) -> Vec<Action> {
        let actions = |side| self.rules.actions(&self.position, side).to_vec();
        self.to_move().map(actions).unwrap_or_default()
    }

    /// The least and the most damage that a fight by `side` would deal now.
    pub fn damage_range(&self, side: Side) -> RangeInclusive<u32> {
        self.rules.front_hit(&self.position, side).range()
    }

    /// Takes an action for the side to move. Only a fight draws from `dice`.
    pub fn play(&mut self, action: Action, dice: &mut Dice) -> Result<Event, IllegalAction> {
        let (rules, before) = (&self.rules, self.position);
        let is_legal = |&side: &Side| rules.actions(&before, side).contains(&action);
        let side = self.to_move().filter(is_legal).ok_or(IllegalAction(action))?;
        let (amount, effectiveness) = match action {
            Action::Fight => {
                let hit = rules.front_hit(&before, side);
                (hit.damage(dice.roll()), hit.effectiveness)
            }
            Action::Heal(slot) => (rules.healing(&before, side, slot).into(), 1.0),
            Action::Swap(_) | Action::Replace(_) => (0, 1.0),
        };
        self.position = rules.after(&before, side, action, amount);
        let fainted = self.position.front_hp(side.other()) == 0;
        let round = self.round;
        let event = Event { round, side, action, amount, effectiveness, fainted, before };
        self.log.push(event);
        self.round += u32::from(self.position.opens_round());
        Ok(event)
    }
}
