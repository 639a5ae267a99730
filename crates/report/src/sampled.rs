//! Simulated figures: each is said to be one, with its interval and no digits beyond it.

use battle_analysis::{Ending, Learnt, Mean, Sample, Summary};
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

/// The decimals that a simulated mean supports.
fn mean_places(mean: Mean) -> usize {
    mean.interval.map_or(12, |[low, high]| decimals((high - low) / 2.0))
}

/// A mean and any interval, for JSON or CSV.
pub(crate) fn mean_data(mean: Mean) -> (Option<f64>, Option<[f64; 2]>) {
    let decimals = mean_places(mean) + 1;
    let rounded = |value: f64| {
        mean.interval.map_or(value, |_| {
            (value * 10_f64.powi(decimals as i32)).round() / 10_f64.powi(decimals as i32)
        })
    };
    (mean.value.map(rounded), mean.interval.map(|interval| outwards(interval, decimals)))
}

/// Adds a mean under a key, and any interval under another.
pub(crate) fn add_mean(object: &mut Value, [key, of_interval]: [&str; 2], mean: Mean) {
    let (value, interval) = mean_data(mean);
    object[key] = json!(value);
    interval.into_iter().for_each(|interval| object[of_interval] = json!(interval));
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

/// The same for JSON or CSV.
pub(crate) fn interval_datum(odds: &Summary, ending: Ending) -> Option<[f64; 2]> {
    interval(odds, ending).map(|ends| outwards(ends, data_decimals(odds)))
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

    /// The mean of a measure or of the goal; if it is simulated, like `47.2 (47.0 to 47.4)`.
    pub(crate) fn mean(&self, mean: Mean) -> String {
        match (mean.value, mean.interval) {
            (None, _) => "not known".into(),
            (Some(value), None) if value.abs() < 0.01 && value != 0.0 => {
                format!("{}{}", if value < 0.0 { "-" } else { "" }, self.float(value.abs()))
            }
            (Some(value), None) => format!("{value:.*}", self.precision),
            (Some(value), Some(interval)) => {
                let decimals = mean_places(mean).min(self.precision);
                let [low, high] = outwards(interval, decimals);
                format!("{value:.decimals$} ({low:.decimals$} to {high:.decimals$})")
            }
        }
    }

    /// The mean of the measure that a result goes by, or else a side's chance to win.
    pub(crate) fn figure(&self, odds: &Summary, side: Side) -> String {
        odds.by.map_or_else(|| self.ending(odds, Ending::Win(side)), |mean| self.mean(mean))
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
        let decimals = simulated
            .map(|odds| odds.by.map_or(decimals(reach(odds)), mean_places))
            .fold(self.precision, usize::min);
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

/// Adds any measure that it goes by, any goal, `method`, and what goes with a simulated one.
pub(crate) fn add_keys(object: &mut Value, odds: &Summary) {
    odds.by.into_iter().for_each(|mean| add_mean(object, ["mean", "mean_interval"], mean));
    odds.goal.into_iter().for_each(|mean| add_mean(object, ["goal", "goal_interval"], mean));
    object["method"] = json!(method(odds));
    add_learnt(object, odds.learnt);
    if let Some(Sample { runs, seed, wins, draw, .. }) = odds.sample {
        let rounded = |interval| outwards(interval, data_decimals(odds));
        object["runs"] = json!(runs);
        object["seed"] = json!(seed);
        object["interval"] = json!(wins.map(rounded));
        object["draw_interval"] = json!(rounded(draw));
    }
}

/// The last columns of a table, which it has only if some row has a mean, a goal or a sample.
#[derive(Clone, Copy)]
pub(crate) struct Columns {
    has_means: [bool; 2],
    are_shown: bool,
}

impl Columns {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Summary>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let any = |test: fn(&Summary) -> bool| rows.iter().any(|odds| test(odds));
        Self {
            has_means: [any(|it| it.by.is_some()), any(|it| it.goal.is_some())],
            are_shown: any(|it| it.sample.is_some()),
        }
    }

    /// Of three for each mean, those that the table has.
    fn of_means<T>(self, all: [[T; 3]; 2]) -> impl Iterator<Item = T> {
        let kept = all.into_iter().zip(self.has_means).filter(|(_, has)| *has);
        kept.flat_map(move |(three, _)| three.into_iter().take(if self.are_shown { 3 } else { 1 }))
    }

    pub fn headings(self, names: Pair<&str>) -> impl Iterator<Item = String> + use<> {
        let [a, b] = names.map(|name| format!("{name}_wins"));
        let ends = [a, b, "draw".into()].map(|of| [format!("{of}_low"), format!("{of}_high")]);
        let all = ["method", "runs", "seed"].map(str::to_owned).into_iter();
        let means =
            ["mean", "goal"].map(|of| ["", "_low", "_high"].map(|end| format!("{of}{end}")));
        self.of_means(means)
            .chain(all.chain(ends.into_iter().flatten()).filter(move |_| self.are_shown))
    }

    pub fn cells(self, odds: &Summary) -> impl Iterator<Item = Cell> + use<> {
        let counts = [odds.sample.map(|sample| sample.runs), odds.sample.map(|sample| sample.seed)];
        let ends = Ending::ALL.map(|ending| {
            let ends = interval_datum(odds, ending);
            [0, 1].map(|end| Cell::float(ends.map(|ends| ends[end])))
        });
        let means = [odds.by, odds.goal].map(|mean| {
            let (value, interval) = mean.map(mean_data).unwrap_or_default();
            [value, interval.map(|it| it[0]), interval.map(|it| it[1])].map(Cell::float)
        });
        let of_sample = ([Cell::text(method(odds))].into_iter())
            .chain(counts.map(|count| count.map_or(Cell::text(""), Cell::number)))
            .chain(ends.into_iter().flatten());
        self.of_means(means).chain(of_sample.filter(move |_| self.are_shown))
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
    note.extend(learning_note(all.iter().filter_map(|odds| odds.learnt)));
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

/// Says how any smart play was found, and what its figures mean.
pub(crate) fn learning_note(all: impl Iterator<Item = Learnt>) -> Option<String> {
    let all: Vec<_> = all.collect();
    let from = match all[..] {
        [] => return None,
        [only] => format!("{} other fights", with_commas(only.fights)),
        _ => "other fights".into(),
    };
    let meaning = match all.iter().all(|learnt| learnt.is_floor) {
        true => "Its figures are a floor: best play does at least as well.",
        false => "With both sides smart, best play may do better or worse.",
    };
    let kept = match all.iter().all(|learnt| learnt.keeps_script) {
        true => "\nNothing better than the script was found; a larger --effort may find it.",
        false => "",
    };
    Some(format!("\nSmart play was learnt from {from}.\n{meaning}{kept}"))
}

/// Adds how smart play was learnt, if it was.
pub(crate) fn add_learnt(object: &mut Value, learnt: Option<Learnt>) {
    if let Some(Learnt { fights, is_floor, keeps_script, .. }) = learnt {
        object["smart"] =
            json!({"learnt_from": fights, "floor": is_floor, "keeps_script": keeps_script});
    }
}

/// The line under a chart's title. `marks` says how the chart shows what is simulated.
pub(crate) fn caption(all: &[&Summary], marks: &str) -> Option<String> {
    let simulated = all.iter().filter(|odds| odds.sample.is_some());
    let errors =
        simulated.flat_map(|odds| Side::BOTH.map(|s| odds.chances.of(Ending::Win(s)).error));
    Some(format!("{}, to {} at 99%. {marks}", origin(all)?, margin(errors.fold(0.0, f64::max))))
}
