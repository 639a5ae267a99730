//! The headline odds of one battle, as every result that lists battles shows them.

use battle_analysis::{Ending, Stop, Summary};
use battle_core::{Pair, Side};
use serde_json::{Value, json};

use crate::Style;
use crate::sheet::Cell;

/// `own` keys first, then the summary's.
pub(super) fn json(mut own: Value, summary: &Summary) -> Value {
    let Summary { chances, mean_levels, stop, .. } = summary;
    own["wins"] = json!(chances.wins);
    own["draw"] = json!(chances.draw);
    own["undecided"] = json!(chances.undecided);
    own["mean_levels"] = json!(mean_levels);
    own["settled"] = json!(*stop == Stop::Settled);
    own
}

pub(super) fn csv_headings(names: Pair<&str>) -> impl Iterator<Item = String> + use<> {
    let wins = names.map(|name| format!("{name}_wins"));
    wins.into_iter().chain(["draw", "undecided", "mean_levels"].map(str::to_owned))
}

pub(super) fn csv_cells(
    Summary { chances, mean_levels, .. }: &Summary,
) -> impl Iterator<Item = Cell> + use<> {
    let [a, b] = chances.wins;
    [a, b, chances.draw, chances.undecided]
        .map(Cell::float)
        .into_iter()
        .chain([Cell::float(*mean_levels)])
}

pub(super) fn win_text(summary: &Summary, side: Side, style: &Style) -> String {
    style.estimate(summary.chances.of(Ending::Win(side)))
}

pub(super) fn mean_text(mean_levels: Option<f64>) -> String {
    mean_levels.map_or("-".into(), |mean| format!("{mean:.2}"))
}

/// A closing note if any of these battles met a limit before it settled.
pub(super) fn unsettled_note<'a>(mut summaries: impl Iterator<Item = &'a Summary>) -> String {
    let limit = summaries.find_map(|summary| summary.stop.limit());
    limit.map_or(String::new(), |limit| {
        format!(
            "\nToo slow to settle within {limit}.\n\
             The bounds shown hold; lengths cover only the fights that had ended.\n"
        )
    })
}
