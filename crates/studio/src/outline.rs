//! Who is in a fight, and the cells whose numbers can be tried.

use battle_core::{Address, Book, Error, Knob, Side};
use serde_json::{Value, json};

use crate::problem::Problem;

/// More sliders than this would slow the page, and nobody would look through them.
const MOST_GRID_CELLS: usize = 400;

/// `fight` is the `whole` book, or two sides of it.
pub fn outline(whole: &Book, fight: &Book) -> Result<Value, Error> {
    let mut warnings: Vec<_> =
        whole.check()?.iter().chain(&whole.notes()).map(Problem::from).collect();
    // A mistake among the knobs stops no fight.
    warnings.extend(
        whole.knobs().err().iter().flat_map(|error| Problem::all_in(&error.clone().into())),
    );
    let side_of = |name: &str| fight.side_of(&fight.address(&format!("{name}.hp")).ok()?);
    let (rows, fighters) = (fight.rows(), whole.fighters());
    let teams = Side::BOTH.map(|side| {
        let own = rows.iter().filter(|row| side_of(&row.name) == Some(side));
        // The second of a mirror match has a mark after the name that a list knows it by.
        let listed = |name: &str| {
            fighters.iter().filter(|it| name.starts_with(**it)).max_by_key(|it| it.len())
        };
        Value::from_iter(own.map(|row| json!({"name": listed(&row.name), "count": row.copies})))
    });
    let bestiary = fighters.iter().map(|name| {
        let cell = |column: &str| whole.cell(&whole.address(&format!("{name}.{column}")).ok()?);
        json!({"name": name, "hp": cell("hp"), "cr": cell("cr")})
    });
    let run = fight.is_run().then(|| fight.encounter().ok()).flatten();
    let legs = Vec::from_iter(run.iter().flat_map(|run| run.legs()).map(|[name, _]| name));
    Ok(json!({"roster": whole.sides(), "sides": fight.sides(), "teams": teams, "legs": legs,
        "bestiary": Value::from_iter(bestiary), "encounters": whole.encounters(),
        "knobs": knobs(whole), "groups": groups(whole, fight), "warnings": warnings}))
}

/// The name under which the outline has a cell, or would have it.
pub fn name_of(whole: &Book, fight: &Book, typed: &str) -> Result<String, Error> {
    let address = fight.address(typed).or_else(|error| whole.address(typed).or(Err(error)))?;
    let groups = groups(whole, fight);
    let moves = groups.iter().flat_map(|group| group["moves"].as_array()).flatten();
    let cells = groups.iter().chain(moves).flat_map(|owner| owner["cells"].as_array()).flatten();
    let mut names = cells.filter_map(|cell| cell["name"].as_str());
    // A shared row has a name for each of its fighters.
    let is_same = |name: &&str| match [*name, typed].map(|name| fight.address(name)) {
        [Ok(listed), Ok(typed)] => typed.is_one_cell() && listed.is_same_cell(&typed),
        _ => false,
    };
    let own = address.to_string();
    Ok(names
        .clone()
        .find(|name| *name == own)
        .or_else(|| names.find(is_same))
        .unwrap_or(&own)
        .to_owned())
}

/// The cells of the Knobs sheet, each with its range.
fn knobs(whole: &Book) -> Vec<Value> {
    let each = whole.knobs().unwrap_or_default().into_iter().map(|Knob { cell, range, .. }| {
        let (name, number) = (cell.to_string(), whole.number_at(&cell));
        let text = whole.cell(&cell).or(number.clone()).unwrap_or_default();
        json!({"name": name, "heading": name, "text": text, "number": number,
            "isChance": cell.is_chance(), "range": range})
    });
    each.collect()
}

fn groups(whole: &Book, fight: &Book) -> Vec<Value> {
    let cell = |owner: &str, heading: &str| {
        // A heading may have a note in brackets, which is no part of its name.
        let bare = heading.split(['(', '[']).next().unwrap_or(heading).trim();
        let find = |column: &str| fight.address(&format!("{owner}.{}", column.replace('.', "")));
        let address = find(heading).or_else(|_| find(bare)).ok()?;
        let is_name = ["side", "target", "trigger"].contains(&bare.to_lowercase().as_str());
        numeric_cell(fight, &address, heading).filter(|_| !is_name)
    };
    let cells = |owner: &str, all: &[(String, String)]| -> Vec<_> {
        all.iter().filter_map(|(heading, _)| cell(owner, heading)).collect()
    };
    let fighters = fight.rows().into_iter().map(|row| {
        let moves = row.moves.iter().filter_map(|(name, own)| {
            let row_of = |owner: &str| whole.address(&format!("{owner}.{name}.when")).ok();
            let is_shared = row_of(&row.name).is_some_and(|cell| !whole.sharers(&cell).is_empty());
            // Changes and the sensitivity chart call such a row by this name too.
            let owner = if row_of("Everyone").is_some() { "Everyone" } else { &row.name };
            let cells = cells(&format!("{owner}.{name}"), own);
            (!cells.is_empty())
                .then(|| json!({"name": name, "isShared": is_shared, "cells": cells}))
        });
        let side =
            fight.address(&format!("{}.hp", row.name)).ok().and_then(|hp| fight.side_of(&hp));
        json!({"name": row.name, "side": side.map(|side| side as usize),
            "cells": cells(&row.name, &row.cells), "moves": Value::from_iter(moves)})
    });
    let rules = cell("rules", "Rounds")
        .map(|rounds| json!({"name": "Rules", "side": null, "cells": [rounds], "moves": []}));
    fighters.chain(grids(fight)).chain(rules).collect()
}

/// A group for each grid, in which a row folds as a move does.
fn grids(fight: &Book) -> Vec<Value> {
    let (rows, mut room) = (fight.looked_up(), MOST_GRID_CELLS);
    let each = rows.chunk_by(|a, b| a.grid == b.grid).filter_map(|grid| {
        let rows = grid.iter().filter_map(|row| {
            let cells = row.cells.iter().filter_map(|(label, at)| numeric_cell(fight, at, label));
            let cells: Vec<_> = cells.take(room).collect();
            room -= cells.len();
            (!cells.is_empty())
                .then(|| json!({"name": row.label, "isShared": false, "cells": cells}))
        });
        let rows: Vec<_> = rows.collect();
        (!rows.is_empty())
            .then(|| json!({"name": grid[0].grid, "side": null, "cells": [], "moves": rows}))
    });
    each.collect()
}

fn numeric_cell(fight: &Book, address: &Address, heading: &str) -> Option<Value> {
    let text = fight.cell(address)?.replace('\n', "; ");
    text.contains(|c: char| c.is_ascii_digit()).then(|| {
        json!({"name": address.to_string(), "heading": heading, "text": text,
            "number": fight.number_at(address), "isChance": address.is_chance()})
    })
}
