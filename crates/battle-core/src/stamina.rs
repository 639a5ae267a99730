//! What a fighter's PP means for its future: when it is ample, and when it can do no more harm.

use battle_solve::cost;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Budget;
use crate::{Attack, Battle, Error, Side};

/// Facts about one fighter's use of PP.
#[derive(Clone, Copy, Debug)]
pub struct Stamina {
    /// The highest cost that the fighter could ever pay. With this much PP, all is affordable.
    pub max_cost: u64,
    /// The level from which FirstUsage holds nothing back.
    pub late_level: u32,
    /// 0 if the fighter acts on even levels, else 1.
    parity: u32,
}

impl Stamina {
    /// The facts for one side of a battle.
    pub fn new(battle: &Battle, side: Side) -> Self {
        let attacks = within_reach(battle, side);
        Self {
            max_cost: attacks.clone().map(Attack::cost).max().unwrap_or(0),
            late_level: attacks.map(|attack| attack.spec().first_usage).max().unwrap_or(0),
            parity: u32::from(battle.actor(0) != side),
        }
    }

    /// How many turns the fighter has from level `from` up to, but not including, level `to`.
    pub fn turns(&self, from: u32, to: u32) -> u32 {
        let before = |level: u32| (level + 1 - self.parity) / 2;
        before(to).saturating_sub(before(from))
    }

    /// The first level from `level` on at which the fighter acts.
    pub fn next_turn(&self, level: u32) -> u32 {
        level + (level + self.parity) % 2
    }

    /// PP that cannot run short between two levels. Any more plays exactly the same.
    pub fn ample_pp(&self, from: u32, to: u32) -> u64 {
        self.max_cost * u64::from(self.turns(from, to))
    }
}

/// The attacks that the PP ceiling does not rule out.
fn within_reach(battle: &Battle, side: Side) -> impl Iterator<Item = &Attack> + Clone {
    let ceiling = battle.pp_ceiling();
    battle.fighter(side).attacks().iter().filter(move |attack| attack.cost() <= ceiling)
}

/// Decides whether a fighter can ever deal damage again.
pub struct Harmlessness<'a> {
    battle: &'a Battle,
    stamina: Stamina,
    /// The cost of the cheapest attack that can harm, if there is one.
    cheapest: Option<u64>,
    known: FxHashMap<u64, bool>,
}

impl<'a> Harmlessness<'a> {
    /// The judge for one side of a battle.
    pub fn new(battle: &'a Battle, side: Side) -> Self {
        let cheapest = within_reach(battle, side).filter(|a| a.can_harm()).map(Attack::cost).min();
        Self { battle, stamina: Stamina::new(battle, side), cheapest, known: FxHashMap::default() }
    }

    /// Whether the fighter has no attack that could harm, whatever its PP.
    pub fn is_unarmed(&self) -> bool {
        self.cheapest.is_none()
    }

    /// Whether the fighter, with `pp` at `level`, is sure never to deal damage again. While
    /// FirstUsage still holds attacks back, only an unarmed fighter is known to be harmless.
    pub fn is_harmless(&mut self, level: u32, pp: u64, budget: &mut Budget) -> Result<bool, Error> {
        let Some(cheapest) = self.cheapest else { return Ok(true) };
        if pp >= cheapest || level < self.stamina.late_level {
            return Ok(false);
        } else if let Some(&known) = self.known.get(&pp) {
            return Ok(known);
        }
        // A depth-first search for a way to afford harm. It meets fewer than `cheapest` amounts.
        let level = self.stamina.next_turn(level);
        let mut seen = FxHashSet::from_iter([pp]);
        let mut path = vec![pp];
        while let Some(&here) = path.last() {
            let choices = self.battle.choices(level, here);
            budget.spend(2 * cost::LOOKUP * choices.clone().count() as u64)?;
            let richest = choices
                .map(|choice| choice.pp_after)
                .filter(|next| !seen.contains(next) && self.known.get(next) != Some(&true))
                .max();
            match richest {
                Some(next) if next >= cheapest || self.known.contains_key(&next) => {
                    self.known.extend(path.into_iter().map(|pp| (pp, false)));
                    return Ok(false);
                }
                Some(next) => {
                    seen.insert(next);
                    path.push(next);
                }
                None => drop(path.pop()),
            }
        }
        self.known.extend(seen.into_iter().map(|pp| (pp, true)));
        Ok(true)
    }

    /// Whether no amount of PP leaves the fighter harmless, so that left alone it wins in the end.
    /// False too if the budget runs out before that is shown.
    pub fn never_runs_dry(&mut self, budget: &mut Budget) -> bool {
        let (Some(cheapest), level) = (self.cheapest, self.stamina.late_level) else {
            return false;
        };
        (0..cheapest).all(|pp| self.is_harmless(level, pp, budget) == Ok(false))
    }
}
