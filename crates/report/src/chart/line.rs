//! Each ending's chance against one parameter.

use battle_analysis::Ending;
use battle_core::Side;

use super::axis::Axis;
use super::{CAPTION_Y, EVEN_ODDS, LABEL, MARGIN, TICK, TITLE, TOP, has_draws};
use crate::markup::{INK, MUTED, SIDE_COLOURS, Svg};
use crate::sampled;
use crate::series::Series;
use crate::subject::Subject;

const LEFT: f64 = 84.0;
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 380.0;

pub(super) fn render(subject: &Subject<'_>, sweep: &Series<'_>) -> String {
    let ([a, b], (parameter, values), mut svg) = (subject.sides, &sweep.axes[0], Svg::default());
    let (from, to) = (values[0].to_f64(), values[values.len() - 1].to_f64());
    let share = |value: f64| if from == to { 0.5 } else { (value - from) / (to - from) };
    let x = |value: f64| LEFT + WIDTH * share(value);
    let is_whole = values.iter().all(|value| value.to_f64().fract() == 0.0);
    let means = sweep.cells.iter().filter_map(|(_, odds)| odds.by?.bounds()).flatten();
    let axis = if subject.by.is_some() { Axis::round(means, false) } else { Axis::CHANCE };
    let (y, bottom) = (|value: f64| TOP + HEIGHT * (1.0 - axis.share(value)), TOP + HEIGHT);
    let title = format!("{a} vs {b}: {} by {parameter}", subject.by.unwrap_or("the odds"));
    svg.text((MARGIN, 40.0), TITLE, &title);
    let all: Vec<_> = sweep.cells.iter().map(|(_, odds)| odds).collect();
    let caption = sampled::caption(&all, "A bar shows each such interval.");
    caption.iter().for_each(|caption| svg.text((MARGIN, CAPTION_Y), TICK, caption));

    for chance in axis.ticks() {
        svg.path(&format!("M{LEFT} {}h{WIDTH}", y(chance)), r##"stroke="#dde2e9""##);
        svg.text((LEFT - 8.0, y(chance) + 4.0), TICK.flush_right(), &axis.label(chance));
    }
    for tick in ticks(from, to, is_whole) {
        svg.path(&format!("M{:.1} {}v6", x(tick), bottom), &format!(r#"stroke="{MUTED}""#));
        svg.text((x(tick), bottom + 22.0), TICK.centred(), &tick.to_string());
    }
    svg.path(&format!("M{LEFT} {TOP}v{HEIGHT}h{WIDTH}"), &format!(r#"stroke="{MUTED}""#));
    svg.text((LEFT + WIDTH / 2.0, bottom + 48.0), LABEL.centred(), parameter);
    svg.turned_text(
        (MARGIN + 10.0, TOP + HEIGHT / 2.0),
        -90.0,
        LABEL.centred(),
        subject.by.map_or("Chance", |_| "Mean"),
    );
    let even = format!(r#"stroke="{INK}" stroke-dasharray="2 4""#);
    if subject.by.is_none() {
        svg.path(&format!("M{LEFT} {}h{WIDTH}", y(0.5)), &even);
    }
    let mut legend = Vec::new();
    // The lines differ in their dashes as well as in colour.
    let series = [
        (subject.by.map_or(subject.wins[0].clone(), str::to_owned), SIDE_COLOURS[0], "none"),
        (subject.wins[1].clone(), SIDE_COLOURS[1], "9 5"),
        (subject.terms.draw().to_owned(), MUTED, "12 4 3 4"),
    ];
    for (ending, (name, colour, dashes)) in
        Ending::ALL.into_iter().zip(series).take(subject.by.map_or(3, |_| 1))
    {
        let chances = || {
            sweep.cells.iter().map(|(values, odds)| {
                (
                    values[0].to_f64(),
                    odds.by.map_or(odds.chances.of(ending).value, |_| odds.figure(Side::A)),
                )
            })
        };
        if ending == Ending::Draw && chances().all(|(_, chance)| chance == 0.0) {
            continue;
        }
        let points: Vec<_> = chances().map(|(value, chance)| (x(value), y(chance))).collect();
        let data: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1} {y:.1}")).collect();
        let stroke = format!(r#"stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}""#);
        svg.path(&format!("M{}", data.join("L")), &stroke);
        for (x, y) in points.iter().filter(|_| points.len() <= 41) {
            svg.raw(&format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{colour}"/>"#));
        }
        for (odds, (x, _)) in all.iter().zip(&points) {
            if let Some([bottom, top]) = odds
                .by
                .map_or(sampled::interval(odds, ending), |mean| mean.interval)
                .map(|ends| ends.map(y))
            {
                let left = x - 6.0;
                let bar = format!("M{left:.1} {top:.1}h12m-6 0V{bottom:.1}m-6 0h12");
                svg.path(&bar, &format!(r#"stroke="{colour}""#));
            }
        }
        legend.push((name, stroke));
    }
    // With draws, the odds are even where the sides' lines cross.
    let half = if has_draws(&all) { "Half of all fights" } else { EVEN_ODDS };
    legend.extend(subject.by.is_none().then(|| (half.to_owned(), even)));

    let left = LEFT + WIDTH + 28.0;
    for ((name, stroke), row) in legend.iter().zip(0..) {
        let y = TOP + 10.0 + 26.0 * f64::from(row);
        svg.path(&format!("M{left} {y}h32"), stroke);
        svg.text((left + 40.0, y + 5.0), LABEL, name);
    }
    let right = (left + 40.0 + LABEL.widest(legend.iter().map(|(name, _)| name)))
        .max(MARGIN + caption.map_or(0.0, |caption| TICK.width(&caption)))
        .max(MARGIN + TITLE.width(&title));
    svg.finish(&title, (right + MARGIN, bottom + 48.0 + MARGIN))
}

/// Round values from `from` to `to`, ten at the most.
fn ticks(from: f64, to: f64, is_whole: bool) -> impl Iterator<Item = f64> {
    // In billionths, the finest that a value has, so that every tick is a short decimal.
    const SCALE: f64 = 1e9;
    let [from, to] = [from, to].map(|end| (end * SCALE).round() as i128);
    let powers = if is_whole { 9 } else { 0 }..27;
    let mut steps = powers.flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    let step = steps.find(|step| (to - from) / step < 10).unwrap_or(to - from);
    let ticks = (from.div_euclid(step)..=to.div_euclid(step)).map(move |index| index * step);
    ticks.filter(move |&tick| tick >= from).map(|tick| tick as f64 / SCALE)
}
