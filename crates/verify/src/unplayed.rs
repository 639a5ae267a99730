//! A duel's layer from a program that counts a refill among the choices where it does not play it.

use battle_core::budget::Budget;
use battle_core::{Battle, Choice, Error, Job, Limits, Node, Probability, State, UBig};

/// The work of one node, most of which is the product of two fractions.
const NODE_WORK: u64 = 500;

/// Where a refill is counted, and where it is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Miscount {
    /// It is counted wherever it is usable, and never played.
    NeverPlayed,
    /// It is counted on every level, and never played.
    AlwaysCounted,
    /// It is counted on every level, and played wherever it is usable.
    CountedEarly,
}

impl Miscount {
    /// The choices that are played, and how many the chance is shared among.
    fn choices(self, battle: &Battle, state: State, level: u32) -> (Vec<Choice<'_>>, usize) {
        let side = battle.actor(level);
        let attacks = battle.fighter(side).attacks();
        let is_refill = |one: &Choice<'_>| one.attack.is_some_and(|at| attacks[at].is_refill());
        let usable: Vec<_> = battle.choices(level, state.pp[side]).collect();
        let others: Vec<_> = usable.iter().copied().filter(|one| !is_refill(one)).collect();
        let out_of = match self {
            Self::NeverPlayed => usable.len(),
            _ => others.len() + attacks.iter().filter(|attack| attack.is_refill()).count(),
        };
        (if self == Self::CountedEarly { usable } else { others }, out_of)
    }

    /// Shows `visit` each node on the `last` level, for as long as it asks for more. Returns
    /// whether it saw them all.
    pub fn layer(
        self,
        battle: &Battle,
        last: u32,
        limits: &Limits,
        mut visit: impl FnMut(&Node, &Probability) -> bool,
    ) -> Result<bool, Error> {
        let mut budget = Budget::new(Job::Layer, limits);
        let mut stack = vec![(battle.start(), 0, Probability::ONE)];
        while let Some((state, level, chance)) = stack.pop() {
            budget.spend(NODE_WORK)?;
            if level == last && !visit(&Node::Duel(level, state), &chance) {
                return Ok(false);
            } else if level < last && state.winner().is_none() {
                let (played, out_of) = self.choices(battle, state, level);
                let picked = &chance * &Probability::share(UBig::ONE, out_of.into());
                let branches = played.into_iter().flat_map(Choice::branches);
                stack.extend(
                    branches.map(|it| (it.apply(state), level + 1, &picked * &it.outcome.chance)),
                );
            }
        }
        Ok(true)
    }
}
