//! A measure's values, gathered into few enough bars to draw.

use battle_analysis::quantile;

/// A value of a measure, with no more than four decimals.
pub(crate) fn number(value: f64) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

/// About `most` bars at the most, each a label and a chance, for values that ascend. The thin ends
/// get one bar each.
pub(crate) fn bins(values: &[(f64, f64)], most: usize) -> Vec<(String, f64)> {
    if values.len() <= most {
        return values.iter().map(|&(value, chance)| (number(value), chance)).collect();
    }
    let [low, high] = [0.0005, 0.9995]
        .map(|share| quantile(values.iter().copied(), share).unwrap_or(values[0].0));
    let is_whole = values.iter().all(|(value, _)| value.fract() == 0.0);
    let widths = (if is_whole { 0 } else { -4 }..300)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let width =
        widths.into_iter().find(|width| (high - low) / width < most as f64).unwrap_or(f64::MAX);
    let place = |value: f64| (value / width + 1e-9).floor();
    let (first, last) = (place(low), place(high));
    let bar = |value: f64| place(value).clamp(first - 1.0, last + 1.0);
    let each = values.chunk_by(|a, b| bar(a.0) == bar(b.0)).map(|own| {
        let (at, edge) = (bar(own[0].0), |at: f64| number(at * width));
        let label = match at {
            _ if at < first => format!("<{}", edge(first)),
            _ if at > last => format!("{}+", edge(at)),
            _ if is_whole && width == 1.0 => edge(at),
            _ if is_whole => format!("{} to {}", edge(at), number((at + 1.0) * width - 1.0)),
            _ => format!("{} to <{}", edge(at), edge(at + 1.0)),
        };
        (label, own.iter().map(|it| it.1).sum())
    });
    each.collect()
}
