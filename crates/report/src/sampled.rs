//! Simulated figures: each is said to be one, with its interval and no digits beyond it.

use battle_analysis::{Ending, Sample, Summary};
use battle_core::digits::with_commas;
use battle_core::{Limit, Pair, Side};
use serde_json::{Value, json};

use crate::Style;
use crate::sheet::Cell;

/// The place of the first digit that an error of `reach` can change.
fn decimals(reach: f64) -> usize {
    (-reach.log10()).ceil().clamp(1.0, 12.0) as usize
}

/// An interval with its ends rounded outwards, so that it stays one.
fn outwards([low, high]: [f64; 2], decimals: usize) -> [f64; 2] {
    let scale = 10_f64.powi(decimals as i32);
    [(low * scale).floor() / scale, (high * scale).ceil() / scale]
}

/// How far the ends of the widest interval are from their estimate.
fn reach(odds: &Summary) -> f64 {
    Ending::ALL.map(|ending| odds.chances.of(ending).error).into_iter().fold(0.0, f64::max)
}

/// `±0.002`, rounded up to one digit.
pub(crate) fn margin(reach: f64) -> String {
    let decimals = decimals(reach);
    format!("±{:.decimals$}", outwards([0.0, reach], decimals)[1])
}

/// The interval of an ending's chance, if that is simulated.
pub(crate) fn interval(odds: &Summary, ending: Ending) -> Option<[f64; 2]> {
    odds.sample.map(|sample| match ending {
        Ending::Win(side) => sample.wins[side],
        Ending::Draw => sample.draw,
    })
}

impl Style {
    /// The chance of an ending; if it is simulated, like `0.893 (0.891 to 0.895)`.
    pub(crate) fn ending(&self, odds: &Summary, ending: Ending) -> String {
        let estimate = odds.chances.of(ending);
        let Some(interval) = interval(odds, ending) else { return self.estimate(estimate) };
        let decimals = decimals(reach(odds)).min(self.precision);
        let [low, high] = outwards(interval, decimals);
        format!("{:.decimals$} ({low:.decimals$} to {high:.decimals$})", estimate.value)
    }

    /// Any other share of a sample's fights, or a difference between two, to the digits that its
    /// size supports.
    pub(crate) fn share_of(&self, sample: Sample, share: f64) -> String {
        // No 99% interval reaches much further than this.
        let reach = 1.3 / (sample.runs as f64).sqrt();
        format!("{share:.*}", decimals(reach).min(self.precision))
    }

    /// A difference between chances from these odds, with its sign and the digits that they support.
    pub(crate) fn change<'a>(&self, change: f64, of: impl Iterator<Item = &'a Summary>) -> String {
        let simulated = of.filter(|odds| odds.sample.is_some());
        let decimals = simulated.map(|odds| decimals(reach(odds))).fold(self.precision, usize::min);
        let size = format!("{:.decimals$}", change.abs());
        let is_zero = size.bytes().all(|digit| matches!(digit, b'0' | b'.'));
        format!(
            "{}{size}",
            if is_zero {
                ""
            } else if change < 0.0 {
                "-"
            } else {
                "+"
            }
        )
    }
}

/// The same for JSON or CSV.
pub(crate) fn change_datum<'a>(change: f64, of: impl Iterator<Item = &'a Summary>) -> f64 {
    of.fold(change, |change, odds| chance_datum(odds, change))
}

/// The decimals of a mean length.
pub(crate) fn mean_decimals(sample: Option<Sample>) -> usize {
    sample.map_or(2, |sample| usize::from(sample.runs >= 10_000))
}

/// For programs, simulated figures stop at the second digit of the margin.
fn data_decimals(odds: &Summary) -> usize {
    decimals(reach(odds)) + 1
}

/// A chance for JSON or CSV. An exact one keeps all its digits.
pub(crate) fn chance_datum(odds: &Summary, chance: f64) -> f64 {
    datum(odds, chance, data_decimals(odds))
}

/// A mean for JSON or CSV.
pub(crate) fn mean_datum(odds: &Summary, mean: Option<f64>) -> Option<f64> {
    mean.map(|mean| datum(odds, mean, mean_decimals(odds.sample) + 1))
}

fn datum(odds: &Summary, figure: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    odds.sample.map_or(figure, |_| (figure * scale).round() / scale)
}

fn method(odds: &Summary) -> &'static str {
    if odds.sample.is_some() { "simulated" } else { "exact" }
}

/// Adds `method`, and what goes with a simulated one.
pub(crate) fn add_keys(object: &mut Value, odds: &Summary) {
    object["method"] = json!(method(odds));
    if let Some(Sample { runs, seed, wins, draw, .. }) = odds.sample {
        let rounded = |interval| outwards(interval, data_decimals(odds));
        object["runs"] = json!(runs);
        object["seed"] = json!(seed);
        object["interval"] = json!(wins.map(rounded));
        object["draw_interval"] = json!(rounded(draw));
    }
}

/// The last columns of a table, which it has only if some row is simulated.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    are_shown: bool,
}

impl Columns {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Summary>) -> Self {
        Self { are_shown: rows.into_iter().any(|odds| odds.sample.is_some()) }
    }

    pub fn headings(self, names: Pair<&str>) -> impl Iterator<Item = String> + use<> {
        let [a, b] = names.map(|name| format!("{name}_wins"));
        let ends = [a, b, "draw".into()].map(|of| [format!("{of}_low"), format!("{of}_high")]);
        let all = ["method", "runs", "seed"].map(str::to_owned).into_iter();
        all.chain(ends.into_iter().flatten()).filter(move |_| self.are_shown)
    }

    pub fn cells(self, odds: &Summary) -> impl Iterator<Item = Cell> + use<> {
        let counts = [odds.sample.map(|sample| sample.runs), odds.sample.map(|sample| sample.seed)];
        let ends = Ending::ALL.map(|ending| {
            let ends = interval(odds, ending).map(|ends| outwards(ends, data_decimals(odds)));
            [0, 1].map(|end| Cell::float(ends.map(|ends| ends[end])))
        });
        ([Cell::text(method(odds))].into_iter())
            .chain(counts.map(|count| count.map_or(Cell::text(""), Cell::number)))
            .chain(ends.into_iter().flatten())
            .filter(move |_| self.are_shown)
    }
}

/// `Simulated from 20,000 fights with seed 0`, if any of these is.
fn origin(all: &[&Summary]) -> Option<String> {
    let samples = || all.iter().filter_map(|odds| odds.sample);
    let runs = || samples().map(|sample| sample.runs);
    let [fewest, most] = [runs().min()?, runs().max()?].map(with_commas);
    let runs = if fewest == most { most } else { format!("{fewest} to {most}") };
    let fights = if runs == "1" { "fight" } else { "fights" };
    let each = if samples().count() > 1 { " each" } else { "" };
    Some(format!("Simulated from {runs} {fights}{each} with seed {}", samples().next()?.seed))
}

/// Sentences that say which of these odds are simulated and how, one a line.
pub(crate) fn note(all: &[&Summary]) -> Option<String> {
    let mut note = origin(all)? + ". Brackets hold 99% intervals.";
    let simulated = || all.iter().filter(|odds| odds.sample.is_some());
    if simulated().count() < all.len() {
        note += "\nThe chances with no brackets are exact.";
    }
    if simulated().any(|odds| odds.chances.undecided > odds.chances.past_limit().value) {
        note += "\nFights that were cut off for length are undecided, and widen the intervals.";
    }
    if simulated().any(|odds| matches!(odds.stop.limit(), Some(Limit::Work(_)))) {
        note += "\nThe limit of work allowed no more fights.";
    }
    Some(note)
}

/// The line under a chart's title. `marks` says how the chart shows what is simulated.
pub(crate) fn caption(all: &[&Summary], marks: &str) -> Option<String> {
    let simulated = all.iter().filter(|odds| odds.sample.is_some());
    let errors =
        simulated.flat_map(|odds| Side::BOTH.map(|s| odds.chances.of(Ending::Win(s)).error));
    Some(format!("{}, to {} at 99%. {marks}", origin(all)?, margin(errors.fold(0.0, f64::max))))
}
