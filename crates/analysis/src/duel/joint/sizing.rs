//! Solves the game in as small a board as the tolerance allows.
//!
//! The table of values is the product of the two tracks, and the PP that is provably ample is far
//! more than fights use. So each side's share is tried small first, and the error is then measured.

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Battle, Error, Pair, Refill, Side};

use super::ample::{Ample, Hoard, Risk};
use super::board::Board;
use super::question::Question;
use super::solution::Solution;
use super::track::{MAX_NODES, Scope, Track};
use crate::options::Play;

/// With room for only one refill, best play usually does save past the limit.
pub(crate) const FIRST_REFILLS: u64 = 2;

/// How far each side's track may be cut down.
pub(super) struct Shortcuts {
    pub risks: Pair<Risk>,
    /// The PP below which a limit on hoarding saves enough to be tried.
    worth_limiting: Pair<u64>,
}

impl Shortcuts {
    pub fn new(
        battle: &Battle,
        question: Question,
        is_thrifty: bool,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let risk = Risk { is_thrifty, ..Risk::chance(question.tolerance / 10.0) };
        let (mut risks, mut worth_limiting) = ([risk; 2], [0; 2]);
        for side in Side::BOTH {
            if question.play[side] == Play::Random {
                risks[side] = boldest_risk(battle, side, question.level, risk, budget)?;
            } else {
                let ample = Ample::new(battle, side, Play::Optimal, risk, budget)?;
                worth_limiting[side] =
                    ample.threshold(battle.fighter(side.foe()).hp()).min(battle.pp_ceiling()) / 2;
            }
        }
        Ok(Self { risks, worth_limiting })
    }

    /// The limit on hoarding that leaves room for some refills, if it is worth having.
    pub fn limit(&self, battle: &Battle, side: Side, refills: u64) -> Option<u64> {
        after_refills(battle, side, refills).filter(|&pp| pp < self.worth_limiting[side])
    }
}

/// Solves the game with a limit on hoarding, doubling the limit until it provably does not matter.
///
/// An optimal fighter seldom gains by saving up much. So savings past the limit are made endless,
/// which can only help it; if best play still never saves that much, nothing has changed. An
/// optimal foe could be playing round a threat that is not real, though. So with two optimal
/// fighters the value must also survive each one's savings past the limit being lost.
pub(crate) fn solve<'a>(
    battle: &'a Battle,
    question: Question,
    budget: &mut Budget,
) -> Result<Solution<'a>, Error> {
    let shortcuts = Shortcuts::new(battle, question, false, budget)?;
    let mut refills = FIRST_REFILLS;
    loop {
        let limits = Side::BOTH.map(|side| shortcuts.limit(battle, side, refills));
        let mut solve_with = |loser: Option<Side>| {
            let risks = Side::BOTH.map(|side| {
                let hoard = limits[side].map(if loser == Some(side) {
                    Hoard::Lost
                } else {
                    Hoard::Endless
                });
                Risk { hoard: hoard.unwrap_or(Hoard::Kept), ..shortcuts.risks[side] }
            });
            let board =
                Board::new(battle, question.play, question.level, risks, MAX_NODES, budget)?;
            let values = question.values(&board, budget)?;
            Ok::<_, Error>((board, values))
        };
        let mut bounds = Vec::new();
        for side in Side::BOTH
            .into_iter()
            .filter(|&side| limits[side].is_some() && question.play == [Play::Optimal; 2])
        {
            let (board, values) = solve_with(Some(side))?;
            bounds.push((question.answers(&board, &values), values.error));
        }
        let (board, mut values) = solve_with(None)?;
        let answers = question.answers(&board, &values);
        let gaps = bounds.iter().flat_map(|(bounds, error)| {
            bounds.iter().zip(&answers).map(move |(bound, answer)| (bound - answer).abs() + error)
        });
        let gap = gaps.fold(0.0, f64::max);
        if gap <= question.tolerance / 4.0 {
            values.error += gap;
            let solution = Solution::from_values(board, values, question, budget)?;
            if limits == [None; 2] || !hoards(&solution, question) {
                return Ok(solution);
            }
        }
        refills *= 2;
    }
}

/// Whether following the policy can take a fighter past its limit.
fn hoards(Solution { board, chain, policy, .. }: &Solution<'_>, question: Question) -> bool {
    let firsts =
        chain.options(0).filter(|&option| question.every_first_move || option == policy.option(0));
    policy.reached_after(chain, firsts).into_iter().any(|at| {
        Side::BOTH.into_iter().any(|side| board.node(chain.square(at as usize), side).is_hoarded)
    })
}

/// The fighter's PP after some of its best gains, if it could always act as if it had less.
pub(crate) fn after_refills(battle: &Battle, side: Side, refills: u64) -> Option<u64> {
    let fighter = battle.fighter(side);
    let gain =
        fighter.attacks().iter().map(|attack| attack.spec().pp).max().filter(|&gain| gain > 0)?;
    let base = Stamina::new(battle, side).max_cost.max(fighter.pp().into());
    (battle.rules().refill == Refill::Always)
        .then(|| base.saturating_add(refills.saturating_mul(gain as u64)))
}

/// A random fighter rarely reaches ample PP at all, so it can take a larger risk when it does.
fn boldest_risk(
    battle: &Battle,
    side: Side,
    level: u32,
    allowed: Risk,
    budget: &mut Budget,
) -> Result<Risk, Error> {
    for power in [0.35, 0.5, 0.65, 0.8] {
        let bold = Risk { chance: allowed.chance.powf(power), ..allowed };
        let scope = Scope::new(battle, level, bold, MAX_NODES);
        if Track::from_start(battle, side, Play::Random, scope, budget)?.risk <= allowed.chance {
            return Ok(bold);
        }
    }
    Ok(allowed)
}
