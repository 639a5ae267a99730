//! The odds for each cell of a grid, as colour.

use battle_analysis::{Ending, Summary};
use battle_core::{Pair, Probability, Side};

use super::axis::Axis;
use super::{CAPTION_Y, EVEN_ODDS, EVEN_ODDS_STROKE, LABEL, MARGIN, TICK, TITLE, TOP, has_draws};
use crate::markup::{Font, Svg};
use crate::sampled;

/// The labels along one side of the grid.
pub(super) struct Scale {
    title: String,
    labels: Vec<String>,
    /// Names must all be shown; numbers can be thinned out.
    shows_all: bool,
}

impl Scale {
    pub fn numbers(title: &str, values: impl Iterator<Item = impl ToString>) -> Self {
        let labels = values.map(|value| value.to_string()).collect();
        Self { title: title.into(), labels, shows_all: false }
    }

    pub fn names(title: &str, names: &[&str]) -> Self {
        Self {
            title: title.into(),
            labels: names.iter().map(|&name| name.into()).collect(),
            shows_all: true,
        }
    }

    /// The size of a cell along this side, for a grid about `length` long.
    fn cell(&self, length: f64) -> f64 {
        (length / self.labels.len() as f64).clamp(if self.shows_all { 22.0 } else { 0.0 }, 110.0)
    }

    /// The labels that fit when each needs `room`, with the middles of their cells.
    fn ticks(&self, cell: f64, room: f64) -> impl Iterator<Item = (f64, &String)> {
        let every = if self.shows_all { 1 } else { (room / cell).ceil() as usize };
        self.labels
            .iter()
            .enumerate()
            .step_by(every)
            .map(move |(at, label)| ((at as f64 + 0.5) * cell, label))
    }
}

pub(super) struct Heat<'a> {
    pub title: String,
    pub columns: Scale,
    pub rows: Scale,
    /// Row by row from the top; `None` is left blank.
    pub cells: Vec<Vec<Option<&'a Summary>>>,
    /// What each side's colour stands for.
    pub legend: Pair<String>,
    /// The measure that stands in for the chance to win. Its means are all shades of the first colour.
    pub by: Option<&'a str>,
}

/// Blue for the first side's lead and orange for the second's, which colour-blind readers can tell
/// apart, and grey for the fights that neither wins. Even the ends are light enough for dark figures.
fn fill([first, second]: Pair<f64>) -> String {
    const EVEN: f64 = 247.0;
    const GREY: f64 = 160.0;
    let end = if first < second { [226.0, 118.0, 16.0] } else { [56.0, 146.0, 214.0] };
    let (lead, neither) = ((first - second).abs(), 1.0 - first - second);
    let mix = |full: f64| EVEN + (full - EVEN) * lead + (GREY - EVEN) * neither;
    let [red, green, blue] = end.map(|full| mix(full).round() as u8);
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}" shape-rendering="crispEdges""##)
}

fn shade(share: f64) -> String {
    fill([0.5 + share / 2.0, 0.5 - share / 2.0])
}

/// Whether the first side wins at least as often as the second, rounding aside.
fn leads(odds: &Summary) -> bool {
    odds.chances.wins[0] >= odds.chances.wins[1] - 1e-9
}

/// Two decimals, without claiming a certainty.
fn short(chance: f64) -> String {
    match chance {
        ..0.01 => "<0.01".into(),
        _ if chance > 0.99 => ">0.99".into(),
        _ => format!("{:.2}", Probability::from_f64(chance).unwrap_or_default()),
    }
}

/// Writes the first side's chance about a baseline. A simulated one is marked, and has its margin
/// below if `is_roomy`.
fn write_chance(svg: &mut Svg, (x, y): (f64, f64), odds: &Summary, is_roomy: bool) {
    let (chance, font) = (odds.chances.of(Ending::Win(Side::A)), Font::new(13.0).centred());
    if let Some(mean) = odds.by {
        let text = mean.value.map_or("-".into(), |value| {
            format!(
                "{value:.*}",
                if value.abs() < 10.0 { 2 } else { usize::from(value.abs() < 1000.0) }
            )
        });
        return svg.text(
            (x, y),
            font,
            &format!("{}{text}", if odds.sample.is_some() { "~" } else { "" }),
        );
    } else if odds.sample.is_none() {
        svg.text((x, y), font, &short(chance.value));
        return;
    }
    let text = format!("~{:.*}", if chance.error < 0.1 { 2 } else { 1 }, chance.value);
    svg.text((x, if is_roomy { y - 7.0 } else { y }), font, &text);
    if is_roomy {
        svg.text((x, y + 7.0), Font::new(11.0).centred(), &sampled::margin(chance.error));
    }
}

impl Heat<'_> {
    pub fn render(&self) -> String {
        let mut svg = Svg::default();
        let cell = (self.columns.cell(620.0), self.rows.cell(440.0));
        let (width, height) =
            (cell.0 * self.columns.labels.len() as f64, cell.1 * self.rows.labels.len() as f64);
        // Long titles are centred on the grid, so the grid makes room for them.
        let left = (MARGIN + 36.0 + TICK.widest(&self.rows.labels))
            .max(MARGIN + (LABEL.width(&self.columns.title) - width) / 2.0);
        let top = TOP + ((LABEL.width(&self.rows.title) - height) / 2.0).max(0.0);
        svg.text((MARGIN, 40.0), TITLE, &self.title);
        let all: Vec<_> = self.cells.iter().flatten().flatten().copied().collect();
        let caption = sampled::caption(&all, "A ~ marks each such figure.");
        caption.iter().for_each(|caption| svg.text((MARGIN, CAPTION_Y), TICK, caption));
        self.draw_cells(&mut svg, (left, top), cell);

        for (middle, label) in self.rows.ticks(cell.1, 20.0) {
            svg.text((left - 8.0, top + middle + 4.5), TICK.flush_right(), label);
        }
        let widest = TICK.widest(&self.columns.labels);
        let stands_up = self.columns.shows_all && widest + 6.0 > cell.0;
        for (middle, label) in self.columns.ticks(cell.0, widest + 14.0) {
            if stands_up {
                svg.turned_text(
                    (left + middle + 4.5, top + height + 8.0),
                    -90.0,
                    TICK.flush_right(),
                    label,
                );
            } else {
                svg.text((left + middle, top + height + 20.0), TICK.centred(), label);
            }
        }
        let bottom = top + height + 32.0 + if stands_up { widest } else { 14.0 };
        svg.text((left + width / 2.0, bottom), LABEL.centred(), &self.columns.title);
        svg.turned_text(
            (MARGIN + 10.0, top + height / 2.0),
            -90.0,
            LABEL.centred(),
            &self.rows.title,
        );

        let legend = match self.by {
            Some(by) => self.draw_shades(&mut svg, left + width + 28.0, by),
            None => self.draw_legend(&mut svg, left + width + 28.0, has_draws(&all)),
        };
        let right = legend
            .0
            .max(MARGIN + caption.map_or(0.0, |caption| TICK.width(&caption)))
            .max(MARGIN + TITLE.width(&self.title))
            .max(left + (width + LABEL.width(&self.columns.title)) / 2.0);
        svg.finish(
            &self.title,
            (right + MARGIN, bottom.max(legend.1).max(2.0 * top - TOP + height) + MARGIN),
        )
    }

    fn draw_cells(&self, svg: &mut Svg, (left, top): (f64, f64), (width, height): (f64, f64)) {
        let is_favoured = |row: usize, column: usize| self.cells.get(row)?.get(column)?.map(leads);
        let (mut border, mut numbers, means) = (String::new(), Vec::new(), self.means());
        for (row, cells) in self.cells.iter().enumerate() {
            for (column, odds) in cells.iter().enumerate() {
                let (x, y) = (left + width * column as f64, top + height * row as f64);
                let Some(odds) = *odds else {
                    svg.path(
                        &format!("M{x:.1} {y:.1}l{width:.1} {height:.1}"),
                        r##"stroke="#c5ccd6""##,
                    );
                    continue;
                };
                svg.rect(
                    (x, y),
                    (width, height),
                    &self.by.map_or_else(
                        || fill(odds.chances.wins),
                        |_| shade(means.share(odds.figure(Side::A))),
                    ),
                );
                numbers.push((x + width / 2.0, y + height / 2.0 + 4.5, odds));
                let opposite = Some(!leads(odds));
                if is_favoured(row, column + 1) == opposite {
                    border += &format!("M{:.2} {y:.2}v{height:.2}", x + width);
                }
                if is_favoured(row + 1, column) == opposite {
                    border += &format!("M{x:.2} {:.2}h{width:.2}", y + height);
                }
            }
        }
        if !border.is_empty() && self.by.is_none() {
            svg.path(&border, EVEN_ODDS_STROKE);
        }
        for (x, y, odds) in numbers.into_iter().filter(|_| width >= 44.0 && height >= 20.0) {
            write_chance(svg, (x, y), odds, height >= 36.0);
        }
    }

    fn means(&self) -> Axis {
        Axis::round(self.cells.iter().flatten().flatten().map(|odds| odds.figure(Side::A)), false)
    }

    /// The legend of a measure, and its right and bottom edges.
    fn draw_shades(&self, svg: &mut Svg, left: f64, by: &str) -> (f64, f64) {
        let (means, mut bottom) = (self.means(), TOP + 28.0);
        svg.text((left, TOP + 12.0), LABEL, by);
        let labels: Vec<_> = means.ticks().map(|tick| (tick, means.label(tick))).collect();
        for (tick, label) in labels.iter().rev() {
            svg.rect((left, bottom), (20.0, 24.0), &shade(means.share(*tick)));
            svg.text((left + 32.0, bottom + 16.5), TICK, label);
            bottom += 24.0;
        }
        (left + LABEL.width(by).max(32.0 + TICK.widest(labels.iter().map(|it| &it.1))), bottom)
    }

    /// Returns the right and bottom edges of the legend.
    fn draw_legend(&self, svg: &mut Svg, left: f64, has_draws: bool) -> (f64, f64) {
        const STEPS: u32 = 50;
        const HEIGHT: f64 = 200.0;
        let (top, step) = (TOP + 28.0, HEIGHT / f64::from(STEPS));
        svg.text((left, TOP + 12.0), LABEL, &self.legend[0]);
        for index in (0..STEPS).map(f64::from) {
            let loss = (index + 0.5) / f64::from(STEPS);
            svg.rect((left, top + index * step), (20.0, step), &fill([1.0 - loss, loss]));
        }
        // With draws, one side's chance no longer says who is ahead.
        let labels = match has_draws {
            false => ["1", "0.75", EVEN_ODDS, "0.25", "0"],
            true => ["Always", "Ahead by 0.5", "Even odds", "Ahead by 0.5", "Always"],
        };
        for (label, quarter) in labels.into_iter().zip(0..) {
            svg.text((left + 32.0, top + f64::from(quarter) * HEIGHT / 4.0 + 4.5), TICK, label);
        }
        svg.path(&format!("M{:.1} {}h26", left - 2.0, top + HEIGHT / 2.0), EVEN_ODDS_STROKE);
        let (mut bottom, titles) = (top + HEIGHT, &self.legend[..1 + usize::from(has_draws)]);
        if has_draws {
            svg.text((left, bottom + 26.0), LABEL, &self.legend[1]);
            svg.rect((left, bottom + 46.0), (20.0, 20.0), &fill([0.0; 2]));
            svg.text((left + 32.0, bottom + 60.5), TICK, "Neither wins");
            bottom += 66.0;
        }
        (left + LABEL.widest(titles).max(32.0 + TICK.width(EVEN_ODDS)), bottom)
    }
}
