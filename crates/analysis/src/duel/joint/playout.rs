//! The odds under optimal play, from playing its policy forwards.

use std::collections::BTreeMap;

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Pair};
use battle_solve::cost;

use super::question::Question;
use super::sizing;
use super::solution::Solution;
use super::track::KNOCKOUT;
use crate::duel::ledger::{Ledger, Remainder, stop_for};
use crate::odds::{Detail, Odds};

/// The odds when at least one side plays optimally: solve the game, then play the policy forwards.
pub(super) fn odds(
    battle: &Battle,
    question: Question,
    within: Option<u32>,
    detail: Detail,
    budget: &mut Budget,
) -> Result<Odds, Error> {
    let tolerance = question.tolerance;
    let solution = sizing::solve(battle, question, budget)?;
    let Solution { board, values, chain, policy } = &solution;
    let open = solution.open_endings(None, budget);

    let mut ledger = Ledger::new();
    let mut masses = vec![0.0; chain.len()];
    // The chance that the fight ends with a blow from each square.
    let mut last_blows = vec![0.0; chain.len()];
    let mut active = vec![(0, 1.0)];
    let mut dropped = 0.0;
    let (live, stop) = loop {
        // Over all levels these allowances sum to less than a thousandth of the tolerance.
        let negligible =
            tolerance / 1000.0 / f64::from(ledger.level() + 2).powi(2) / active.len() as f64;
        dropped += active
            .extract_if(.., |(_, mass)| *mass < negligible)
            .map(|(_, mass)| mass)
            .sum::<f64>();
        let stalled = active.extract_if(.., |(square, _)| policy.is_draw(*square));
        ledger.draw += stalled.map(|(_, mass)| mass).sum::<f64>();
        let live = active.iter().fold(0.0, |live, (_, mass)| live + mass);
        if let Some(stop) = ledger.reason_to_stop(within, live <= tolerance / 1000.0) {
            break (live, stop);
        }
        let side = battle.actor(ledger.level());
        // Two lists a level, and each edge is followed there and back.
        let edges: usize =
            active.iter().map(|&(at, _)| chain.targets(policy.option(at)).len()).sum();
        if let Err(refusal) = budget.spend(2 * cost::ALLOCATION + 2 * cost::EDGE * edges as u64) {
            break (live, stop_for(refusal)?);
        }
        let (mut knockout, mut hp_left, mut reached) = (0.0, 0.0, Vec::new());
        for &(square, mass) in &active {
            for (target, chance) in chain.edges(policy.option(square)) {
                if target == KNOCKOUT {
                    knockout += mass * chance;
                    last_blows[square] += mass * chance;
                    hp_left += mass * chance * f64::from(board.hp(chain.square(square), side));
                } else if mass * chance > 0.0 {
                    if masses[target as usize] == 0.0 {
                        reached.push(target as usize);
                    }
                    masses[target as usize] += mass * chance;
                }
            }
        }
        ledger.record(side, knockout, hp_left);
        active = reached.into_iter().map(|at| (at, std::mem::take(&mut masses[at]))).collect();
    };

    // Moves within a hair of the best count as equal, so measure what that cost the policy.
    let [a, b] = ledger.wins();
    let shortfall = ((a - b - values.at(board, board.root())).abs() - live - dropped).max(0.0);
    let error = solution.error() + dropped + if shortfall > 1e-15 { shortfall } else { 0.0 };
    let final_hp = match detail {
        Detail::Full => final_hp(&solution, &last_blows),
        Detail::Summary => Pair::default(),
    };
    Ok(ledger.close(within, Remainder { live, error, open, stop }, final_hp))
}

/// Gathers the winning blows by who struck them, and on how much HP.
fn final_hp(
    Solution { board, chain, .. }: &Solution<'_>,
    last_blows: &[f64],
) -> Pair<Vec<(u32, f64)>> {
    let mut chances = Pair::<BTreeMap<u32, f64>>::default();
    for (at, chance) in last_blows.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
        let square = chain.square(at);
        let winner = board.actor(square);
        *chances[winner].entry(board.hp(square, winner)).or_default() += chance;
    }
    chances.map(Vec::from_iter)
}
