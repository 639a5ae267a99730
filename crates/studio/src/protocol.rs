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
    /// The parts of `--fighters`. With neither this nor `encounters`, the fight is the one that the
    /// studio was started with, or else a roster's encounters or its first two sides.
    pub fighters: Option<Vec<String>>,
    pub encounters: Option<String>,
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
    /// The command's options for the fight.
    Options,
    /// The name under which the outline has a cell.
    Name {
        cell: String,
    },
    Odds {
        play: Pair<Play>,
        effort: Option<u64>,
    },
    Balance {
        cell: String,
        range: Option<String>,
        side: String,
        target: f64,
        play: Pair<Play>,
        effort: Option<u64>,
    },
    Sensitivity,
    Strategy {
        side: String,
        effort: Option<u64>,
    },
    Checks,
    Tune,
    Matrix,
    Node {
        path: Vec<usize>,
    },
    Outlook {
        path: Vec<usize>,
        play: Pair<Play>,
    },
    /// With no path, those of the first pick.
    Mixes {
        path: Option<Vec<usize>>,
    },
}
