//! The same results for a book's fight. JSON keeps the duel's keys, and adds to them.

mod advice;
mod diff;
mod layer;
mod match_ups;
mod review;
mod sensitivity;
mod strategy;
mod win;

use battle_analysis::book::Pairing;
use battle_analysis::{ExactOdds, Odds, OddsOptions};
use battle_core::{Book, Encounter, Error};

pub use self::advice::advice;
pub use self::diff::diff;
pub use self::layer::LayerWriter;
pub use self::review::review;
pub use self::sensitivity::sensitivity;
pub use self::strategy::strategy;
pub use self::win::win;
use crate::Style;
use crate::subject::{Subject, book_play_name};
use crate::words::level_limit;

/// The odds of a whole fight; where `exact` is given, its fractions take the place of the floats.
pub fn odds(
    encounter: &Encounter,
    options: &OddsOptions,
    odds: &Odds,
    exact: Option<&ExactOdds>,
    style: &Style,
) -> Result<String, Error> {
    super::odds::render(&Subject::book(encounter, options), options, odds, exact, style)
}

/// The pairings of a book's sides as a table, or in SVG as a heat map.
pub fn matrix(
    book: &Book,
    options: &OddsOptions,
    pairings: &[Pairing],
    style: &Style,
) -> Result<String, Error> {
    let (sides, [row, column]) = (book.sides(), options.play.map(book_play_name));
    let title = format!(
        "The chance that the row ({row}, listed first) beats the column ({column}){}",
        level_limit(options)
    );
    let names: Vec<_> = sides.iter().map(String::as_str).collect();
    super::matrix::render(&names, &title, true, pairings, style)
}
