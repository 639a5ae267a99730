//! The headline odds of one battle, as every result that lists battles shows them.

use battle_analysis::{Draws, Ending, Stop, Summary};
use battle_core::{Pair, Side};
use serde_json::{Value, json};

use crate::Style;
use crate::sheet::Cell;

/// `own` keys first, then the summary's.
pub(super) fn json(mut own: Value, summary: &Summary) -> Value {
    let Summary { chances, mean_levels, mean_rounds, stop, .. } = summary;
    let Draws { endless, both_fall, time_up, .. } = chances.draws();
    own["wins"] = json!(chances.wins);
    own["draw"] = json!(chances.draw);
    own["undecided"] = json!(chances.undecided);
    own["mean_levels"] = json!(mean_levels);
    own["settled"] = json!(*stop == Stop::Settled);
    own["draws"] = json!({"endless": endless, "both_fall": both_fall, "time_up": time_up});
    own["mean_rounds"] = json!(mean_rounds);
    own["method"] = json!("exact");
    own
}

/// A book has more columns after the duel's.
pub(super) fn csv_headings(
    names: Pair<&str>,
    is_book: bool,
) -> impl Iterator<Item = String> + use<> {
    let wins = names.map(|name| format!("{name}_wins"));
    let more =
        ["mean_rounds", "endless", "both_fall", "time_up"].into_iter().filter(move |_| is_book);
    wins.into_iter()
        .chain(["draw", "undecided", "mean_levels"].into_iter().chain(more).map(str::to_owned))
}

pub(super) fn csv_cells(summary: &Summary, is_book: bool) -> impl Iterator<Item = Cell> + use<> {
    let (Summary { chances, mean_levels, mean_rounds, .. }, draws) =
        (summary, summary.chances.draws());
    let more = [*mean_rounds, Some(draws.endless), Some(draws.both_fall), Some(draws.time_up)];
    let [a, b] = chances.wins;
    let shared =
        [a, b, chances.draw, chances.undecided].map(Some).into_iter().chain([*mean_levels]);
    shared.chain(more.into_iter().filter(move |_| is_book)).map(Cell::float)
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
