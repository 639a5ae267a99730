//! The odds over one or two parameters.

use battle_analysis::{Axis, OddsOptions, Sweep};
use battle_core::{Battle, Error, Side};
use serde_json::{Value, json};

use super::summary;
use crate::columns::columns;
use crate::sheet::{Cell, Sheet};
use crate::words::{names, setting};
use crate::{Format, Style, chart};

/// A sweep as a table, or in SVG as a line chart (one axis) or a heat map (two).
pub fn sweep(
    battle: &Battle,
    options: &OddsOptions,
    sweep: &Sweep,
    style: &Style,
) -> Result<String, Error> {
    if style.format == Format::Svg {
        return Ok(chart::sweep(battle, sweep));
    }
    let parameters = || sweep.axes.iter().map(|axis| axis.parameter().to_string());
    style.render(
        || {
            let table = match &sweep.axes[..] {
                [down, across] => grid(sweep, down, across, battle, style),
                _ => list(sweep, battle, options, style),
            };
            let note = summary::unsettled_note(sweep.cells.iter().map(|(_, odds)| odds));
            format!("{}\n{table}{note}", setting(battle, options, 0))
        },
        || {
            let cells = sweep
                .cells
                .iter()
                .map(|(values, odds)| summary::json(json!({"values": values}), odds));
            json!({
                "fighters": names(battle),
                "parameters": parameters().collect::<Value>(),
                "cells": cells.collect::<Value>(),
            })
        },
        || {
            let rows = sweep.cells.iter().map(|(values, odds)| {
                values.iter().map(Cell::number).chain(summary::csv_cells(odds))
            });
            Sheet::new(parameters().chain(summary::csv_headings(names(battle)))).with_rows(rows)
        },
    )
}

fn list(sweep: &Sweep, battle: &Battle, options: &OddsOptions, style: &Style) -> String {
    let rest = if options.within.is_some() { "Undecided" } else { "Never ends" };
    let head = (sweep.axes.iter().map(|axis| axis.parameter().to_string()))
        .chain(names(battle).map(|name| format!("{name} wins")))
        .chain([rest.into(), "Mean levels".into()]);
    let rows = sweep.cells.iter().map(|(values, odds)| {
        let rest = match options.within {
            Some(_) => odds.chances.past_limit(),
            None => odds.chances.of(battle_analysis::Ending::Draw),
        };
        (values.iter().map(i64::to_string))
            .chain(Side::BOTH.map(|side| summary::win_text(odds, side, style)))
            .chain([style.estimate(rest), summary::mean_text(odds.mean_levels)])
            .collect()
    });
    columns([head.collect()].into_iter().chain(rows), 0)
}

fn grid(sweep: &Sweep, down: &Axis, across: &Axis, battle: &Battle, style: &Style) -> String {
    let values = across.values();
    let head = [String::new()].into_iter().chain(values.iter().map(i64::to_string)).collect();
    let rows =
        down.values().into_iter().zip(sweep.cells.chunks(values.len())).map(|(value, cells)| {
            let chances = cells.iter().map(|(_, odds)| summary::win_text(odds, Side::A, style));
            [value.to_string()].into_iter().chain(chances).collect()
        });
    let (name, down, across) = (names(battle)[0], down.parameter(), across.parameter());
    format!(
        "{name}'s chance to win: {down} down, {across} across\n{}",
        columns([head].into_iter().chain(rows), 0)
    )
}
