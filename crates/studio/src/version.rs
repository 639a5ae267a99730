//! A book as it was at one save, with the answers already given about it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use battle_core::Book;
use battle_query::Failure;
use serde_json::Value;

/// Enough to drag a slider to and fro, and still have the odds from before the next save.
const ANSWERS_KEPT: usize = 256;

pub struct Version {
    pub book: Book,
    /// By question, with the last used at the back.
    answers: Mutex<VecDeque<(String, Arc<Value>)>>,
}

impl Version {
    pub fn new(book: Book) -> Arc<Self> {
        Arc::new(Self { book, answers: Mutex::default() })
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
