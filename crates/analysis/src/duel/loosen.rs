//! What a solver falls back on when the tolerance asked for would pass a limit.

use battle_core::{Error, Limit};

/// Finer than anyone can play a fight out, and then about as fine as the printed odds.
const FALLBACKS: [f64; 2] = [1e-6, 1e-3];

/// The tolerance that was asked for, then each looser one to try.
pub(crate) fn tolerances(asked: f64) -> impl Iterator<Item = f64> {
    [asked].into_iter().chain(FALLBACKS.into_iter().filter(move |&looser| looser > asked))
}

/// The limit in the way, if the error is a refusal that a smaller job might escape.
pub(crate) fn limit_of(error: &Error) -> Option<Limit> {
    match *error {
        Error::TooLarge { limit: limit @ (Limit::Work(_) | Limit::Memory(_)), .. } => Some(limit),
        _ => None,
    }
}
