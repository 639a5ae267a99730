//! The odds over one or two parameters.

use battle_analysis::{OddsOptions, Sweep};
use battle_core::{Error, Side};
use serde_json::{Value, json};

use super::summary;
use crate::columns::columns;
use crate::sampled::Columns;
use crate::series::{Series, datum};
use crate::sheet::{Cell, Sheet};
use crate::subject::Subject;
use crate::words::shared_with;
use crate::{Format, Style, chart};

/// A sweep as a table, or in SVG as a line chart (one axis) or a heat map (two).
pub fn sweep(
    subject: &Subject<'_>,
    options: &OddsOptions,
    sweep: &Sweep,
    style: &Style,
) -> Result<String, Error> {
    let axes = sweep.axes.iter().map(|axis| {
        // A chart travels without the note that a table has beside it.
        let others = if style.format == Format::Svg { axis.sharers() } else { &[] };
        Ok((
            format!("{}{}", subject.terms.cell(axis.address()), shared_with(others)),
            axis.values()?,
        ))
    });
    let sweep = &Series { axes: axes.collect::<Result<_, Error>>()?, cells: &sweep.cells };
    if style.format == Format::Svg {
        return Ok(chart::sweep(subject, sweep));
    }
    style.render(
        || {
            let table = match &sweep.axes[..] {
                [_, _] => grid(sweep, subject, style),
                _ => list(sweep, subject, options, style),
            };
            let note = summary::closing_note(sweep.cells.iter().map(|(_, odds)| odds));
            format!("{}\n{table}{note}", subject.setting)
        },
        || {
            let cells = sweep.cells.iter().map(|(values, odds)| {
                summary::json(json!({"values": values.iter().map(datum).collect::<Value>()}), odds)
            });
            summary::with_by(
                json!({
                    "fighters": subject.sides,
                    "parameters": sweep.parameters().collect::<Value>(),
                    "cells": cells.collect::<Value>(),
                }),
                subject.by,
            )
        },
        || {
            let last = Columns::of(sweep.cells.iter().map(|(_, odds)| odds));
            let rows = sweep.cells.iter().map(|(values, odds)| {
                let figures =
                    summary::csv_cells(odds, subject.terms.is_book()).chain(last.cells(odds));
                values.iter().map(Cell::number).chain(figures)
            });
            let figures = summary::csv_headings(subject.sides, subject.terms.is_book());
            Sheet::new(sweep.parameters().chain(figures).chain(last.headings(subject.sides)))
                .with_rows(rows)
        },
    )
}

fn list(sweep: &Series<'_>, subject: &Subject<'_>, options: &OddsOptions, style: &Style) -> String {
    let rest = if options.within.is_some() { "Undecided" } else { subject.terms.draw() };
    let head = (sweep.parameters())
        .chain(subject.by.map(str::to_owned))
        .chain(subject.wins.clone())
        .chain([
            rest.into(),
            if subject.terms.is_book() { "Mean rounds" } else { "Mean levels" }.into(),
        ]);
    let rows = sweep.cells.iter().map(|(values, odds)| {
        let rest = match options.within {
            Some(_) => summary::past_limit_text(odds, style),
            None => style.ending(odds, battle_analysis::Ending::Draw),
        };
        let mean = if subject.terms.is_book() { odds.mean_rounds } else { odds.mean_levels };
        (values.iter().map(ToString::to_string))
            .chain(odds.by.map(|mean| style.mean(mean)))
            .chain(Side::BOTH.map(|side| summary::win_text(odds, side, style)))
            .chain([rest, summary::mean_text(mean, odds.sample)])
            .collect()
    });
    columns([head.collect()].into_iter().chain(rows), 0)
}

fn grid(sweep: &Series<'_>, subject: &Subject<'_>, style: &Style) -> String {
    let ((down, downwards), (across, values)) = (&sweep.axes[0], &sweep.axes[1]);
    let head = [String::new()].into_iter().chain(values.iter().map(ToString::to_string)).collect();
    let rows = downwards.iter().zip(sweep.cells.chunks(values.len())).map(|(value, cells)| {
        let chances = cells.iter().map(|(_, odds)| style.figure(odds, Side::A));
        [value.to_string()].into_iter().chain(chances).collect()
    });
    let figure = subject.figure(Side::A);
    format!(
        "{figure}: {down} down, {across} across\n{}",
        columns([head].into_iter().chain(rows), 0)
    )
}
