//! A guess at who is ahead, for positions where the search stops.

use std::array;

use crate::rules::{Position, Rules};
use crate::{Side, TEAM_SIZE};

// These three are in units of the mean full HP of the six members.
/// What being alive is worth beyond the HP left: even at 1 HP a member strikes and absorbs a blow.
const LIFE: f64 = 0.25;
/// What the best possible pairing in the attack position is worth.
const FRONT: f64 = 0.15;
/// The margin at which the guess reaches 85%.
const CLEAR_MARGIN: f64 = 0.75;

/// Weighs each member's HP by how well it trades blows with the enemies that are left.
pub(super) struct Evaluation {
    me: Side,
    /// By side, the set of living enemies as bits, and slot: what one HP of that member is worth.
    worth: [[[f64; TEAM_SIZE]; 1 << TEAM_SIZE]; 2],
    /// By my front slot and the enemy's: how much more I deal than I take.
    lead: [[f64; TEAM_SIZE]; TEAM_SIZE],
    /// The mean HP of all six, so that the guess suits species of any size.
    unit: f64,
}

impl Evaluation {
    pub fn new(rules: &Rules, me: Side) -> Self {
        let sides = [Side::Player, Side::Computer];
        let worth = sides.map(|side| {
            array::from_fn(|living: usize| {
                array::from_fn(|slot| {
                    let enemies = (0..TEAM_SIZE).filter(|enemy| living >> enemy & 1 == 1);
                    let total: f64 = enemies.map(|e| trade(rules, side, slot, e).sqrt()).sum();
                    total / f64::from(living.count_ones().max(1))
                })
            })
        });
        let lead = array::from_fn(|mine| {
            array::from_fn(|theirs| {
                let ratio = trade(rules, me, mine, theirs);
                (ratio - 1.0) / (ratio + 1.0)
            })
        });
        let hp = sides.iter().flat_map(|&side| rules.team(side)).map(|s| f64::from(s.hp()));
        Self { me, worth, lead, unit: hp.sum::<f64>() / (2 * TEAM_SIZE) as f64 }
    }

    /// A stand-in for my chance to win, strictly between 0 and 1.
    pub fn guess(&self, position: &Position) -> f64 {
        let (me, enemy) = (self.me, self.me.other());
        let strength = self.strength(position, me) - self.strength(position, enemy);
        let margin = strength + FRONT * self.lead[position.front(me)][position.front(enemy)];
        // Only arithmetic that is exact to the bit on every machine, so that seeds repeat.
        0.5 + 0.5 * margin / (margin * margin + CLEAR_MARGIN * CLEAR_MARGIN).sqrt()
    }

    fn strength(&self, position: &Position, side: Side) -> f64 {
        let enemies: usize = position.living(side.other()).map(|slot| 1 << slot).sum();
        let worth = &self.worth[side as usize][enemies];
        let health = |slot| f64::from(position.hp(side, slot)) / self.unit + LIFE;
        position.living(side).map(|slot| health(slot) * worth[slot]).sum()
    }
}

/// The HP that a member takes from an enemy for each HP that it loses to it.
pub(super) fn trade(rules: &Rules, side: Side, slot: usize, enemy: usize) -> f64 {
    rules.hit(side, slot, enemy).typical() / rules.hit(side.other(), enemy, slot).typical()
}
