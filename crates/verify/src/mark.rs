//! How one output came out.

/// Whether an output is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is.
    Right,
    /// It holds an answer, which is wrong.
    Wrong,
    /// It holds no answer, or cannot be read.
    Nothing,
}

/// The mark of one output. Its texts are safe to show on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Whether it is right.
    pub verdict: Verdict,
    /// The first thing that is wrong, unless it is right.
    pub problem: Option<String>,
    /// The fewest common misreadings that together would make it right; none if it fits none.
    pub reading: Vec<String>,
    /// For a shortest win, whether none is more probable.
    pub is_likeliest: Option<bool>,
    /// What was found, if it is right.
    pub remark: Option<String>,
}

impl Mark {
    pub(crate) fn right(remark: String) -> Self {
        let remark = Some(remark);
        Self {
            verdict: Verdict::Right,
            problem: None,
            reading: Vec::new(),
            is_likeliest: None,
            remark,
        }
    }

    pub(crate) fn wrong(problem: &str, reading: Option<Vec<String>>) -> Self {
        Self {
            verdict: Verdict::Wrong,
            reading: reading.unwrap_or_default(),
            ..Self::nothing(problem)
        }
    }

    pub(crate) fn nothing(problem: &str) -> Self {
        Self {
            verdict: Verdict::Nothing,
            problem: Some(battle_table::printable(problem).into_owned()),
            reading: Vec::new(),
            is_likeliest: None,
            remark: None,
        }
    }
}
