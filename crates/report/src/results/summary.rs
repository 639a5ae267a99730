//! The headline odds of one battle, as every result that lists battles shows them.

use battle_analysis::{Draws, Ending, Sample, Stop, Summary};
use battle_core::{Pair, Side};
use serde_json::{Value, json};

use crate::Style;
use crate::number::error_bound;
use crate::sampled::{self, chance_datum, mean_datum};
use crate::sheet::Cell;

/// `own` keys first, then the summary's.
pub(super) fn json(mut own: Value, summary: &Summary) -> Value {
    let Summary { chances, mean_levels, mean_rounds, stop, .. } = summary;
    let Draws { endless, both_fall, time_up, .. } = chances.draws();
    let chance = |chance| chance_datum(summary, chance);
    let [endless, both_fall, time_up] = [endless, both_fall, time_up].map(chance);
    own["wins"] = json!(chances.wins.map(chance));
    own["draw"] = json!(chance(chances.draw));
    own["undecided"] = json!(chance(chances.undecided));
    own["mean_levels"] = json!(mean_datum(summary, *mean_levels));
    own["settled"] = json!(*stop == Stop::Settled);
    own["draws"] = json!({"endless": endless, "both_fall": both_fall, "time_up": time_up});
    own["mean_rounds"] = json!(mean_datum(summary, *mean_rounds));
    if let Some(gain) = summary.exploitability {
        own["exploitability"] = gain.into();
    }
    sampled::add_keys(&mut own, summary);
    own
}

/// Names the measure whose `mean` each summary has.
pub(super) fn with_by(mut json: Value, by: Option<&str>) -> Value {
    by.into_iter().for_each(|by| json["by"] = by.into());
    json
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
    let chance = |chance| Some(chance_datum(summary, chance));
    let [mean_levels, mean_rounds] = [*mean_levels, *mean_rounds].map(|m| mean_datum(summary, m));
    let more = [mean_rounds, chance(draws.endless), chance(draws.both_fall), chance(draws.time_up)];
    let [a, b] = chances.wins;
    let shared =
        [a, b, chances.draw, chances.undecided].map(chance).into_iter().chain([mean_levels]);
    shared.chain(more.into_iter().filter(move |_| is_book)).map(Cell::float)
}

pub(super) fn win_text(summary: &Summary, side: Side, style: &Style) -> String {
    style.ending(summary, Ending::Win(side))
}

pub(super) fn mean_text(mean: Option<f64>, sample: Option<Sample>) -> String {
    mean.map_or("-".into(), |mean| format!("{mean:.*}", sampled::mean_decimals(sample)))
}

/// The chance that the fight goes on past the level limit.
pub(super) fn past_limit_text(summary: &Summary, style: &Style) -> String {
    let estimate = summary.chances.past_limit();
    summary.sample.map_or_else(|| style.estimate(estimate), |s| style.share_of(s, estimate.value))
}

/// Says if any of these battles was simulated, or met a limit before it settled.
pub(super) fn closing_note<'a>(summaries: impl Iterator<Item = &'a Summary>) -> String {
    let all: Vec<_> = summaries.collect();
    let limit = all.iter().filter(|odds| odds.sample.is_none()).find_map(|odds| odds.stop.limit());
    let mixed =
        exploitability_note(all.iter().filter_map(|odds| odds.exploitability).reduce(f64::max));
    let unsettled = limit.map_or(String::new(), |limit| {
        format!("\nToo slow to settle within {limit}.\nThe bounds shown hold.\n")
    });
    sampled::note(&all).map_or(String::new(), |note| format!("\n{note}\n")) + &mixed + &unsettled
}

/// Says how near to the best a mix of moves is, if there is one.
pub(super) fn exploitability_note(gain: Option<f64>) -> String {
    gain.map_or(String::new(), |gain| {
        // Below this the figure says less than rounding does.
        let gain = error_bound(gain.max(1e-15));
        format!("\nExploitability: a best reply to this play would gain at most {gain}.\n")
    })
}
