//! Every fighter of a roster against every other.

use battle_analysis::{Ending, OddsOptions, Pairing, Summary};
use battle_core::{Error, Rules, Side};
use serde_json::{Value, json};

use super::summary;
use crate::columns::columns;
use crate::sampled::Columns;
use crate::sheet::{Cell, Sheet};
use crate::subject::Terms;
use crate::words::{level_limit, rules};
use crate::{Format, Style, chart};

/// Fewer draws than this do not show in four decimals.
const SHOWN_DRAWS: f64 = 0.000_05;

/// The pairings of some sides as a table, or in SVG as a heat map. Those from attack files come
/// with the rules that they share. `by` is any measure that stands in for the chance to win.
pub fn matrix(
    (sides, shared): (&[String], Option<Rules>),
    by: Option<&str>,
    options: &OddsOptions,
    pairings: &[Pairing],
    style: &Style,
) -> Result<String, Error> {
    let (terms, first, rest) = match shared {
        Some(shared) => (Terms::Duel, "moving", format!("\n{}", rules(shared, options))),
        None => (Terms::Book, "listed", level_limit(options)),
    };
    let ([row, column], is_book) = (options.play.map(|play| terms.play(play)), terms.is_book());
    let title = match by {
        None => format!(
            "The chance that the row ({row}, {first} first) beats the column ({column}){rest}"
        ),
        Some(by) => format!(
            "The mean of {by}, with the row ({row}, {first} first) against the column ({column}){rest}"
        ),
    };
    let names = &sides.iter().map(String::as_str).collect::<Vec<_>>();
    let mut grid = vec![vec![None; names.len()]; names.len()];
    for Pairing { fighters: [row, column], odds, .. } in pairings {
        grid[*row][*column] = Some(odds);
    }
    if style.format == Format::Svg {
        return Ok(chart::matrix(names, &grid, is_book, by));
    }
    let fighters = |pairing: &Pairing| pairing.fighters.map(|index| names[index]);
    style.render(
        || {
            let figures = table(names, &grid, |odds| style.figure(odds, Side::A));
            format!("{title}\n\n{figures}{}", draws(names, &grid, style))
                + &summary::closing_note(pairings.iter().map(|pairing| &pairing.odds))
        },
        || {
            let pairings =
                pairings.iter().map(|p| summary::json(json!({"fighters": fighters(p)}), &p.odds));
            summary::with_by(
                json!({"fighters": names, "pairings": pairings.collect::<Value>()}),
                by,
            )
        },
        || {
            let places = ["first", "second"];
            let headings =
                places.map(str::to_owned).into_iter().chain(summary::csv_headings(places, is_book));
            let last = Columns::of(pairings.iter().map(|pairing| &pairing.odds));
            let rows = pairings.iter().map(|p| {
                let figures = summary::csv_cells(&p.odds, is_book).chain(last.cells(&p.odds));
                fighters(p).map(Cell::text).into_iter().chain(figures)
            });
            Sheet::new(headings.chain(last.headings(places))).with_rows(rows)
        },
    )
}

/// Without it, a row's low chance would pass for its column's high one.
fn draws(names: &[&str], grid: &[Vec<Option<&Summary>>], style: &Style) -> String {
    if grid.iter().flatten().flatten().all(|odds| odds.chances.draw < SHOWN_DRAWS) {
        return String::new();
    }
    let chances = table(names, grid, |odds| style.ending(odds, Ending::Draw));
    format!("\nThe chance that neither wins\n\n{chances}")
}

fn table(
    names: &[&str],
    grid: &[Vec<Option<&Summary>>],
    figure: impl Fn(&Summary) -> String,
) -> String {
    let head = [""].iter().chain(names).map(|&name| name.to_owned()).collect();
    let chance = |cell: &Option<&Summary>| cell.map_or("-".into(), &figure);
    let rows = names.iter().zip(grid).map(|(&name, cells)| {
        [name.to_owned()].into_iter().chain(cells.iter().map(chance)).collect()
    });
    columns([head].into_iter().chain(rows), 1)
}
