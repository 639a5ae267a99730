//! The odds and the advice from a solved grid. Each is `None` if this solver does not apply.

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Pair, Side};

use super::forward::Crowd;
use super::plan::{self, Solved};
use crate::chances::Chances;
use crate::duel::advice::{Weighed, ranked};
use crate::duel::joint::question::Question;
use crate::duel::ledger::{Ledger, Remainder, stop_for};
use crate::duel::preference::Prospect;
use crate::odds::{Odds, Stop};

/// If more than this is left of a play-out, its lengths and HP would mislead beside whole chances.
const UNFINISHED: f64 = 1e-4;

/// Whether it is worth a try: a pick must fit a byte, and someone must be able to strike for ever.
pub(crate) fn may_apply(battle: &Battle, budget: &mut Budget) -> bool {
    Side::BOTH.iter().all(|&side| battle.fighter(side).attacks().len() <= 1 << u8::BITS)
        && Side::BOTH.iter().any(|&side| Harmlessness::new(battle, side).never_runs_dry(budget))
}

pub(crate) fn odds(
    battle: &Battle,
    question: Question,
    within: Option<u32>,
    budget: &mut Budget,
) -> Result<Option<Odds>, Error> {
    let Some(solved) = plan::solve(battle, question, within.is_some(), budget)? else {
        return Ok(None);
    };
    let first = battle.actor(0);
    let best = if first == Side::A { f64::max } else { f64::min };
    let value = solved.openings.iter().map(|opening| opening.value).reduce(best).unwrap_or(0.0);
    let (mut ledger, mut final_hp) = (Ledger::new(), Pair::default());
    let stop = solved.limit.map_or(Stop::Settled, Stop::Limit);
    let mut rest = Remainder { live: 1.0, error: 0.0, open: open_endings(battle), stop };
    let mut is_played_out = false;

    if let Some((grid, picks)) = &solved.played {
        let mut crowd = Crowd::new(grid, picks, first);
        let stop = loop {
            if let Some(stop) =
                ledger.reason_to_stop(within, crowd.live() <= solved.tolerance / 8.0)
            {
                break stop;
            }
            // Over all levels these allowances sum to an eighth of the tolerance.
            let allowance = solved.tolerance * 4.0 / f64::from(ledger.level() + 33).powi(2);
            let side = battle.actor(ledger.level());
            match crowd.advance(side, allowance, budget) {
                Ok((knockout, hp_left)) => ledger.record(side, knockout, hp_left),
                Err(error) => break stop_for(error)?,
            }
        };
        is_played_out = stop == Stop::Settled;
        // Picks within a hair of the best count as equal, so measure what that cost.
        let [a, b] = ledger.wins();
        let shortfall = ((a - b - value).abs() - crowd.live() - crowd.dropped).max(0.0);
        rest.live = crowd.live();
        rest.error = solved.error + crowd.dropped + if shortfall > 1e-15 { shortfall } else { 0.0 };
        rest.stop = if is_played_out { rest.stop } else { stop };
        final_hp = crowd.final_hp.map(Vec::from_iter);
        if !is_played_out && within.is_none() && rest.live > UNFINISHED {
            (ledger, final_hp) = (Ledger::new(), Pair::default());
        }
    }
    let mut odds = ledger.close(within, rest, final_hp);
    if !is_played_out && within.is_none() {
        odds.chances = chances(battle, value, &solved);
    }
    Ok(Some(odds))
}

pub(crate) fn advice(
    battle: &Battle,
    question: Question,
    budget: &mut Budget,
) -> Result<Option<Vec<Weighed>>, Error> {
    let Some(solved) = plan::solve(battle, question, false, budget)? else { return Ok(None) };
    let side = battle.actor(question.level);
    let choices = battle.choices(question.level, battle.start().pp[side]);
    let moves = solved.openings.iter().zip(choices).map(|(opening, choice)| {
        let advice = Weighed {
            attack: choice.attack,
            chances: chances(battle, opening.value, &solved),
            mean_levels: opening.levels,
            stop: solved.limit.map_or(Stop::Settled, Stop::Limit),
        };
        // Where lengths are not known, a move that can harm is taken to be the quicker.
        let is_idle = choice.outcomes.iter().all(|outcome| outcome.damage == 0);
        let levels = opening.levels.unwrap_or(f64::from(is_idle));
        ([opening.value, -opening.value][side], Prospect { ends: 1.0, levels }, advice)
    });
    Ok(Some(ranked(moves.collect(), question.tie())))
}

/// The fight is sure to end, so wins minus losses gives each side's chance.
fn chances(battle: &Battle, value: f64, solved: &Solved) -> Chances {
    let open = open_endings(battle);
    let win = |side: Side, value: f64| if open[side as usize] { value.max(0.0) } else { 0.0 };
    let known = [win(Side::A, (1.0 + value) / 2.0), win(Side::B, (1.0 - value) / 2.0), 0.0];
    // Subtracting leaves a small chance with no more digits than a large one has.
    Chances::new(known, (solved.error / 2.0).max(f64::EPSILON), open)
}

fn open_endings(battle: &Battle) -> [bool; 3] {
    let [a, b] = Side::BOTH.map(|side| !Harmlessness::new(battle, side).is_unarmed());
    [a, b, false]
}
