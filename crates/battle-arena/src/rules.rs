//! Who may do what, and what comes of it. Real battles and the search both move through here.

use std::array;

use arrayvec::ArrayVec;

use crate::damage::Hit;
use crate::{Dex, TEAM_SIZE, Team};

/// The most HP that one heal restores.
const HEAL: u16 = 15;

/// Fight, heal any member, or swap to any but the front one.
pub(crate) const MAX_ACTIONS: usize = 2 * TEAM_SIZE;

/// One of the two seats in a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The seat that goes first when speed does not decide.
    Player,
    /// The other seat.
    Computer,
}

impl Side {
    /// The side that this one plays against.
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Player => Self::Computer,
            Self::Computer => Self::Player,
        }
    }
}

/// Who acts first in a round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TurnOrder {
    /// The side whose front Pokémon is faster as the round starts; the player on a tie.
    #[default]
    Speed,
    /// Always the player.
    PlayerFirst,
}

/// A trainer's choice. A number is a slot in the trainer's own team, counted from 0; members keep
/// their slots for the whole battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// The front Pokémon attacks the other front Pokémon.
    Fight,
    /// A living, hurt member regains up to 15 HP.
    Heal(usize),
    /// A living member on the bench takes the attack position.
    Swap(usize),
    /// A living member takes the place of one that fainted, which costs no turn.
    Replace(usize),
}

impl Action {
    /// The slot that the action names, if it names one.
    pub fn slot(self) -> Option<usize> {
        match self {
            Self::Fight => None,
            Self::Heal(slot) | Self::Swap(slot) | Self::Replace(slot) => Some(slot),
        }
    }

    /// Whether two actions differ at most in their slot.
    pub(crate) fn same_kind(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

/// How far a round has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Nobody has acted, and this side will be first.
    Opening(Side),
    /// This side has yet to act.
    Closing(Side),
    /// Both have acted. The next round waits for a replacement, whose speed counts.
    Ended,
}

/// All that changes in a battle and bears on what follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    hp: [[u16; TEAM_SIZE]; 2],
    front: [u8; 2],
    phase: Phase,
}

impl Position {
    pub fn hp(&self, side: Side, slot: usize) -> u16 {
        self.hp[side as usize][slot]
    }

    pub fn front(&self, side: Side) -> usize {
        self.front[side as usize].into()
    }

    pub fn front_hp(&self, side: Side) -> u16 {
        self.hp(side, self.front(side))
    }

    pub fn living(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..TEAM_SIZE).filter(move |&slot| self.hp(side, slot) > 0)
    }

    pub fn opens_round(&self) -> bool {
        matches!(self.phase, Phase::Opening(_))
    }

    pub fn winner(&self) -> Option<Side> {
        let is_beaten = |side: &Side| self.hp[*side as usize] == [0; TEAM_SIZE];
        [Side::Player, Side::Computer].into_iter().find(is_beaten).map(Side::other)
    }

    /// The side that has a choice to make, or `None` once the battle is over.
    pub fn to_move(self) -> Option<Side> {
        match (self.fainted(), self.phase) {
            (Some(side), _) => self.living(side).next().map(|_| side),
            (None, Phase::Opening(side) | Phase::Closing(side)) => Some(side),
            (None, Phase::Ended) => None,
        }
    }

    fn fainted(&self) -> Option<Side> {
        [Side::Player, Side::Computer].into_iter().find(|&side| self.front_hp(side) == 0)
    }
}

/// All that stays the same through a battle.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    teams: [Team; 2],
    /// By attacking side, attacker's slot and defender's slot.
    hits: [[[Hit; TEAM_SIZE]; TEAM_SIZE]; 2],
    order: TurnOrder,
}

impl Rules {
    pub fn new(dex: &Dex, teams: [Team; 2], order: TurnOrder) -> Self {
        let hits = array::from_fn(|side| {
            teams[side].each_ref().map(|attacker| {
                teams[1 - side].each_ref().map(|defender| {
                    Hit::new(attacker, defender, dex.effectiveness(attacker, defender))
                })
            })
        });
        Self { teams, hits, order }
    }

    pub fn team(&self, side: Side) -> &Team {
        &self.teams[side as usize]
    }

    pub fn hit(&self, side: Side, attacker: usize, defender: usize) -> Hit {
        self.hits[side as usize][attacker][defender]
    }

    /// What a fight by `side` would do.
    pub fn front_hit(&self, position: &Position, side: Side) -> Hit {
        self.hit(side, position.front(side), position.front(side.other()))
    }

    /// What a heal would restore to a living member.
    pub fn healing(&self, position: &Position, side: Side, slot: usize) -> u16 {
        HEAL.min(self.team(side)[slot].hp() - position.hp(side, slot))
    }

    pub fn start(&self) -> Position {
        let hp = self.teams.each_ref().map(|team| team.each_ref().map(|species| species.hp()));
        self.open_round(Position { hp, front: [0; 2], phase: Phase::Ended })
    }

    /// The choices of `side`, whose move it is: fight, then heals, then swaps, each by slot.
    pub fn actions(&self, position: &Position, side: Side) -> ArrayVec<Action, MAX_ACTIONS> {
        let living = || position.living(side);
        if position.front_hp(side) == 0 {
            return living().map(Action::Replace).collect();
        }
        let mut actions = ArrayVec::new();
        actions.push(Action::Fight);
        actions.extend(living().filter(|&s| self.healing(position, side, s) > 0).map(Action::Heal));
        actions.extend(living().filter(|&slot| slot != position.front(side)).map(Action::Swap));
        actions
    }

    /// The position after `side` takes a legal `action`. Only a fight reads `damage`.
    pub fn after(&self, before: &Position, side: Side, action: Action, damage: u32) -> Position {
        let mut next = *before;
        match action {
            Action::Fight => {
                let hp = &mut next.hp[side.other() as usize][before.front(side.other())];
                *hp = hp.saturating_sub(damage.try_into().unwrap_or(u16::MAX));
            }
            Action::Heal(slot) => next.hp[side as usize][slot] += self.healing(before, side, slot),
            Action::Swap(slot) | Action::Replace(slot) => next.front[side as usize] = slot as u8,
        }
        next.phase = match (action, before.phase) {
            (Action::Replace(_), phase) => phase,
            (_, Phase::Opening(_)) => Phase::Closing(side.other()),
            _ => Phase::Ended,
        };
        if next.phase == Phase::Ended && next.fainted().is_none() {
            return self.open_round(next);
        }
        next
    }

    fn open_round(&self, position: Position) -> Position {
        let speed = |side| self.team(side)[position.front(side)].speed();
        let first = match self.order {
            TurnOrder::Speed if speed(Side::Computer) > speed(Side::Player) => Side::Computer,
            _ => Side::Player,
        };
        Position { phase: Phase::Opening(first), ..position }
    }
}
