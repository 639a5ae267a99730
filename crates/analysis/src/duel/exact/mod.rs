//! The odds as exact fractions.

mod cascade;
mod sure_end;

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::tally::{Landing, Tally};
use battle_core::{Battle, Error, Job, Pair, Probability, Side, UBig};
use battle_solve::cost::{self, bytes_of};
use battle_solve::fraction::Fraction;

use self::cascade::Cascade;
use self::sure_end::sure_end;
use crate::duel::joint::ample::Risk;
use crate::duel::joint::board::Board;
use crate::duel::joint::chain::Chain;
use crate::duel::joint::question::Question;
use crate::duel::joint::solution::Solution;
use crate::odds::ExactOdds;
use crate::options::OddsOptions;

/// The most states that a fight may have for [`exact_odds`](crate::exact_odds) to solve all of it.
pub const MAX_EXACT_STATES: u32 = 1_000_000;

/// With optimal play, the moves are picked in floating point and the fractions are the exact odds
/// of those moves.
pub(crate) fn exact_odds(battle: &Battle, options: &OddsOptions) -> Result<ExactOdds, Error> {
    let tolerance = options.check()?;
    let budget = &mut Budget::new(Job::ExactOdds, &options.limits);
    // One fighter's PP may grow without end, and the fight still be finite because of the other.
    let wins = match options.within.or_else(|| sure_end(battle)) {
        Some(level) if options.is_uniform() => race(battle, level, budget)?,
        None if options.is_uniform() => {
            let board =
                Board::new(battle, options.play, 0, [Risk::NONE; 2], MAX_EXACT_STATES, budget)?;
            let chain = Chain::explore(&board, |_| Vec::new(), 0, MAX_EXACT_STATES, budget)?;
            Cascade { board: &board, chain: &chain, option: &|at| chain.options(at).start }
                .whole(budget)?
        }
        within => {
            let until = |certain_until| Risk { certain_until, ..Risk::chance(tolerance / 10.0) };
            let risks = [within.map_or(Risk::NONE, until); 2];
            let board = Board::new(battle, options.play, 0, risks, MAX_EXACT_STATES, budget)?;
            let question =
                Question { play: options.play, level: 0, tolerance, every_first_move: false };
            let values = question.values(&board, budget)?;
            let Solution { board, chain, policy, .. } =
                &Solution::from_values(board, values, question, budget)?;
            let cascade = Cascade { board, chain, option: &|at| policy.option(at) };
            match within {
                Some(level) => cascade.within(level, budget)?,
                None => cascade.whole(budget)?,
            }
        }
    };
    budget.spend(wins.iter().map(|chance| 2 * cost::reduction(chance.bytes())).sum())?;
    let wins = wins.map(|chance| Probability::share(chance.numerator, chance.denominator));
    let rest = wins.iter().cloned().sum::<Probability>().complement();
    let (draw, undecided) = match options.within {
        Some(_) => (Probability::ZERO, rest),
        None => (rest, Probability::ZERO),
    };
    Ok(ExactOdds {
        wins,
        draw,
        both_fall: Probability::ZERO,
        time_up: Probability::ZERO,
        undecided,
    })
}

/// Each side's chance to win by `last_level` under random play, from the two fighters' own tallies.
fn race(battle: &Battle, last_level: u32, budget: &mut Budget) -> Result<Pair<Fraction>, Error> {
    let mut tallies = Side::BOTH.map(|side| Tally::new(battle, side, UBig::ONE));
    let (mut wins, mut denominator) = ([UBig::ZERO, UBig::ZERO], UBig::ONE);
    for level in 0..last_level {
        let side = battle.actor(level);
        let foe_stands = tallies[side.foe()].total();
        if foe_stands.is_zero() {
            break;
        }
        let ample = Stamina::new(battle, side).ample_pp(level + 1, last_level);
        let land = |pp: u64| Landing::anywhere(pp.min(ample));
        let scale = tallies[side].advance_exactly(battle, level, budget, land)?;
        // Each fighter's numerators are under half the length of the joint denominator.
        let bytes = bytes_of(&denominator);
        budget.spend(cost::product(bytes, bytes) / 8)?;
        for numerator in wins.iter_mut().chain([&mut denominator]) {
            *numerator *= &scale;
        }
        wins[side] += tallies[side].take_knockouts() * foe_stands;
    }
    Ok(wins.map(|numerator| Fraction { numerator, denominator: denominator.clone() }))
}
