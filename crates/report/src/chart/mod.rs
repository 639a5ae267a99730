//! SVG charts of sweeps, matrices and sensitivities.

mod axis;
mod heat;
mod line;
mod tornado;

use battle_analysis::Summary;

use self::heat::{Heat, Scale};
pub(crate) use self::tornado::tornado;
use crate::markup::{Font, MUTED};
use crate::series::Series;
use crate::subject::Subject;

const TITLE: Font = Font::new(20.0).bold();
const LABEL: Font = Font::new(14.0);
const TICK: Font = Font::new(13.0).colour(MUTED);
const MARGIN: f64 = 24.0;
const TOP: f64 = 68.0;
/// The baseline of the line under the title that says what is simulated.
const CAPTION_Y: f64 = 59.0;
const EVEN_ODDS: &str = "Even odds (0.5)";
const EVEN_ODDS_STROKE: &str = r##"stroke="#1c2430" stroke-width="2" stroke-linecap="square""##;

/// Whether enough fights are won by neither side to show in a chart.
fn has_draws(all: &[&Summary]) -> bool {
    all.iter().any(|odds| odds.chances.wins.iter().sum::<f64>() < 0.995)
}

pub(crate) fn sweep(subject: &Subject<'_>, sweep: &Series<'_>) -> String {
    let [(across, xs), (up, ys)] = &sweep.axes[..] else { return line::render(subject, sweep) };
    let [a, b] = subject.sides;
    let chance = |x: usize, y: usize| Some(&sweep.cells[x * ys.len() + y].1);
    Heat {
        title: subject.by.map_or(format!("{a}'s chance to beat {b}"), |by| {
            format!("The mean of {by}, with {a} against {b}")
        }),
        by: subject.by,
        columns: Scale::numbers(across, xs.iter()),
        rows: Scale::numbers(up, ys.iter().rev()),
        cells: (0..ys.len()).rev().map(|y| (0..xs.len()).map(|x| chance(x, y)).collect()).collect(),
        legend: subject.wins.clone(),
    }
    .render()
}

pub(crate) fn matrix(
    names: &[&str],
    grid: &[Vec<Option<&Summary>>],
    is_book: bool,
    by: Option<&str>,
) -> String {
    // In a book, Initiative may let the side that is listed second move first.
    let (verb, who) = if is_book { ("Listed", "side") } else { ("Moves", "mover") };
    Heat {
        title: by.map_or(format!("The chance that the first {who} wins"), |by| {
            format!("The mean of {by}")
        }),
        by,
        columns: Scale::names(&format!("{verb} second"), names),
        rows: Scale::names(&format!("{verb} first"), names),
        cells: grid.to_vec(),
        legend: ["First", "Second"].map(|place| format!("{place} {who} wins")),
    }
    .render()
}
