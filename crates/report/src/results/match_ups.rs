//! Which of a roster's match-ups were tried.

use battle_analysis::MatchUps;
use battle_core::digits::with_commas;
use serde_json::{Value, json};

/// How many names or pairs a line of text lists.
const LISTED: usize = 3;

pub(super) fn json(MatchUps { tried, possible, is_sample, .. }: &MatchUps) -> Value {
    json!({"possible": possible, "sample": is_sample, "tried": tried})
}

/// `500 of the 499,500 match-ups`, unless they were all tried.
pub(super) fn share(MatchUps { tried, possible, .. }: &MatchUps) -> Option<String> {
    let [some, all] = [tried.len(), *possible].map(|count| with_commas(count as u64));
    (tried.len() < *possible).then(|| format!("{some} of the {all} match-ups"))
}

/// `A, B, C and 4 more`.
pub(super) fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(LISTED) as u64;
    let first = items.take(LISTED).collect::<Vec<_>>().join(", ");
    if more == 0 { first } else { format!("{first} and {} more", with_commas(more)) }
}
