//! What the page sends. `assets/types.js` has the other direction.
//!
//! No message can name a path, so none can read or write a file.

use battle_analysis::Play;
use battle_core::Pair;
use serde::{Deserialize, Serialize};

/// Cancels whatever is running in a lane, and starts any `job` there.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub lane: String,
    /// Comes back with each reply.
    pub id: u64,
    pub job: Option<Job>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Job {
    pub fight: Fight,
    pub question: Question,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fight {
    pub book: Which,
    /// Two sides of a roster; by default its first two.
    pub fighters: Option<Pair<String>>,
    /// Cells by name, and what is tried in them.
    pub trials: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Which {
    /// The last good version of the book on disk.
    Saved,
    /// The one before the last change.
    Before,
    Sample(String),
}

#[derive(Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Question {
    Outline,
    Odds { play: Pair<Play> },
    Balance { cell: String, range: Option<String>, side: String, target: f64, play: Pair<Play> },
    Sensitivity,
    Strategy { side: String },
    Checks,
    Tune,
    Matrix,
    Node { path: Vec<usize> },
    Outlook { path: Vec<usize>, play: Pair<Play> },
}
