//! A book as it was at one save, with the answers already given about it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use battle_core::Book;
use battle_query::{Failure, Origin, Setup};
use serde_json::Value;

/// Enough to drag a slider to and fro, and still have the odds from before the next save.
const ANSWERS_KEPT: usize = 256;

pub struct Version {
    /// As the files have it.
    pub book: Book,
    /// The options that the studio was started with, on fighters that are in memory.
    pub given: Setup,
    /// By question, with the last used at the back.
    answers: Mutex<VecDeque<(String, Arc<Value>)>>,
}

impl Version {
    /// `started` is what the `given` options make of the `book`.
    pub fn new(book: Book, mut given: Setup, started: &Book) -> Arc<Self> {
        // These go by place, which means something else in another fight.
        for (stat, amounts) in [("hp", given.hp.take()), ("pp", given.pp.take())] {
            let each = started.fighters().into_iter().zip(amounts.unwrap_or_default());
            given
                .set
                .extend(each.map(|(name, amount)| (format!("{name}.{stat}"), amount.to_string())));
        }
        Arc::new(Self { book, given, answers: Mutex::default() })
    }

    pub fn of_sample(book: Book) -> Arc<Self> {
        Self::new(book.clone(), Origin::Book(book.clone().into()).into(), &book)
    }

    /// The answer to `question`, which is worked out unless it was lately.
    pub fn answer(
        &self,
        question: String,
        work_out: impl FnOnce() -> Result<Value, Failure>,
    ) -> Result<Arc<Value>, Failure> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = {
            let mut answers = answers();
            answers
                .iter()
                .position(|(asked, _)| *asked == question)
                .and_then(|at| answers.remove(at))
        };
        let answer = kept.map_or_else(|| work_out().map(Arc::new), |(_, answer)| Ok(answer))?;
        let mut answers = answers();
        if answers.len() == ANSWERS_KEPT {
            answers.pop_front();
        }
        answers.push_back((question, answer.clone()));
        Ok(answer)
    }
}
