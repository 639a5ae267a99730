//! The same results for a book's fight. JSON keeps the duel's keys, and adds to them.

mod advice;
mod diff;
mod layer;
mod match_ups;
mod review;
mod sensitivity;
mod strategy;
mod win;

use battle_analysis::book::{Sweep, Value};
use battle_analysis::{Balance, ExactOdds, Odds, OddsOptions, Pairing};
use battle_core::{Address, Book, Encounter, Error};

pub use self::advice::advice;
pub use self::diff::diff;
pub use self::layer::LayerWriter;
pub use self::review::review;
pub use self::sensitivity::sensitivity;
pub use self::strategy::strategy;
pub use self::win::win;
use crate::series::Series;
use crate::subject::{Subject, book_play_name};
use crate::words::{level_limit, shared_with};
use crate::{Format, Style};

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

/// A sweep as a table, or in SVG as a line chart (one axis) or a heat map (two). `encounter` is the
/// fight before any cell is varied.
pub fn sweep(
    encounter: &Encounter,
    options: &OddsOptions,
    sweep: &Sweep,
    style: &Style,
) -> Result<String, Error> {
    let axes = sweep.axes.iter().map(|axis| {
        // A chart travels without the note that a table has beside it.
        let others = if style.format == Format::Svg { axis.sharers() } else { &[] };
        Ok((format!("{}{}", axis.address(), shared_with(others)), axis.values()?))
    });
    let series = Series::new(axes.collect::<Result<Vec<_>, Error>>()?, &sweep.cells);
    super::sweep::render(&Subject::book(encounter, options), options, &series, style)
}

/// The crossings of `target`, or the nearest value if there is none.
pub fn balance(
    encounter: &Encounter,
    options: &OddsOptions,
    address: &Address,
    target: f64,
    balance: &Balance<Value>,
    style: &Style,
) -> Result<String, Error> {
    super::balance::render(
        &Subject::book(encounter, options),
        &address.to_string(),
        target,
        balance,
        style,
    )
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
