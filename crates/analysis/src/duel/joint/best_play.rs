//! Chooses between holding a board whole and rolling through it.

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Battle, Error, Job, Limit, Limits, Side};

use super::question::Question;
use super::rolling::answers;
use super::{playout, ranking};
use crate::duel::advice::Weighed;
use crate::duel::loosen::{limit_of, tolerances};
use crate::odds::{Detail, Odds, Stop};
use crate::options::OddsOptions;

/// A whole board is slower, but it can also show that an ending is impossible. So it is tried for
/// as long as nobody would notice.
const WHOLE_BOARD_TRIAL: u64 = 200_000_000;

/// A rolling grid pairs each early turn with every other, which past this many levels of waiting
/// for FirstUsage can be more than the whole board holds.
const FEW_EARLY_LEVELS: u32 = 8;

/// An answer that a limit can leave short of its tolerance.
trait Answer {
    fn is_settled(&self) -> bool;
    fn note(&mut self, limit: Limit);
}

impl Answer for Odds {
    fn is_settled(&self) -> bool {
        self.stop == Stop::Settled
    }

    fn note(&mut self, limit: Limit) {
        self.stop = Stop::Limit(limit);
    }
}

impl Answer for Vec<Weighed> {
    fn is_settled(&self) -> bool {
        true
    }

    fn note(&mut self, limit: Limit) {
        self.iter_mut().for_each(|advice| advice.stop = Stop::Limit(limit));
    }
}

pub(crate) fn odds(
    battle: &Battle,
    options: &OddsOptions,
    tolerance: f64,
    detail: Detail,
) -> Result<Odds, Error> {
    solve(
        battle,
        Question { play: options.play, level: 0, tolerance, every_first_move: false },
        &options.limits,
        |question, budget| playout::odds(battle, question, options.within, detail, budget),
        |question, budget| answers::odds(battle, question, options.within, budget),
    )
}

pub(crate) fn advice(
    battle: &Battle,
    question: Question,
    limits: &Limits,
) -> Result<Vec<Weighed>, Error> {
    solve(
        battle,
        question,
        limits,
        |question, budget| ranking::advice(battle, question, budget),
        |question, budget| answers::advice(battle, question, budget),
    )
}

fn solve<A: Answer>(
    battle: &Battle,
    question: Question,
    limits: &Limits,
    whole: impl Fn(Question, &mut Budget) -> Result<A, Error>,
    rolling: impl Fn(Question, &mut Budget) -> Result<Option<A>, Error>,
) -> Result<A, Error> {
    let budget = &mut Budget::new(Job::OptimalPlay, limits);
    if answers::may_apply(battle, &mut budget.clone()) {
        let trial = WHOLE_BOARD_TRIAL.min(budget.left() / 2);
        let bounds = match budget.with_at_most(trial, |budget| whole(question, budget)) {
            Ok(answer) if answer.is_settled() => return Ok(answer),
            answer => answer.ok(),
        };
        let waits =
            |side| Stamina::new(battle, side).late_level > question.level + FEW_EARLY_LEVELS;
        match rolling(question, budget) {
            Ok(Some(answer)) => return Ok(answer),
            Err(refusal) if !Side::BOTH.into_iter().any(waits) => return bounds.ok_or(refusal),
            Ok(None) | Err(_) => {}
        }
    }

    let mut result = whole(question, budget);
    for tolerance in tolerances(question.tolerance).skip(1) {
        let Some(limit) = result.as_ref().err().and_then(limit_of) else { break };
        // A loop refused for its memory can be refused again, but not at any length.
        let looser = |budget: &mut _| whole(Question { tolerance, ..question }, budget);
        if let Ok(mut answer) = budget.with_at_most(budget.left() / 2, looser) {
            answer.note(limit);
            result = Ok(answer);
        }
    }
    result
}
