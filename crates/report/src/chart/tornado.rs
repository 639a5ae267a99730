//! How far each parameter moves the first side's chance, the widest on top.

use battle_analysis::{Influence, Sensitivity, Setting};
use battle_core::Side;

use super::axis::Axis;
use super::{CAPTION_Y, LABEL, MARGIN, TICK, TITLE};
use crate::markup::{INK, MUTED, SIDE_COLOURS, Svg};
use crate::subject::Subject;
use crate::words::{counted, cut_short, move_of, shared_with};
use crate::{Style, sampled};

/// More bars than this would not fit a slide, and the last are slivers.
const MOST_ROWS: usize = 20;
const WIDTH: f64 = 560.0;
const TOP: f64 = 124.0;
const ROW: f64 = 34.0;
const BAR: f64 = 13.0;

/// Each kind of bar with its colour. Within a row, the lower is also always above the higher.
const KINDS: [(&str, &str); 3] =
    [("Lower", SIDE_COLOURS[1]), ("Higher", SIDE_COLOURS[0]), ("Move taken away", MUTED)];

pub(crate) fn tornado(subject: &Subject<'_>, found: &Sensitivity, style: &Style) -> String {
    let ([first, second], mut svg) = (subject.sides, Svg::default());
    let rows = &found.parameters[..found.parameters.len().min(MOST_ROWS)];
    let (names, ends) = (rows.iter().map(name), || rows.iter().flat_map(|row| &row.ends));
    let present = found.odds.figure(Side::A);
    let axis = Axis::round(ends().map(chance).chain([present]), subject.by.is_none());
    // The longest bars have their values beyond both ends of the axis.
    let beside = TICK.widest(rows.iter().flat_map(bars).map(|(_, _, value)| value)) + 12.0;
    let names_end = MARGIN + LABEL.widest(names.clone());
    let (left, bottom) = (names_end + beside, TOP + ROW * rows.len() as f64);
    let x = |chance: f64| left + WIDTH * axis.share(chance);

    let title = subject.by.map_or(format!("What moves {first}'s chance to beat {second}"), |by| {
        format!("What moves {by}, with {first} against {second}")
    });
    svg.text((MARGIN, 40.0), TITLE, &title);
    let all: Vec<_> = ends().map(|end| &end.odds).chain([&found.odds]).collect();
    let caption = sampled::caption(&all, "Shorter bars may be luck.");
    caption.iter().for_each(|caption| svg.text((MARGIN, CAPTION_Y), TICK, caption));
    let mut key_x = MARGIN;
    for (kind, colour) in KINDS {
        svg.rect((key_x, 72.0), (22.0, BAR), &format!(r#"fill="{colour}""#));
        svg.text((key_x + 28.0, 83.5), LABEL, kind);
        key_x += 52.0 + LABEL.width(kind);
    }

    for index in (0..rows.len()).step_by(2) {
        let size = (left + WIDTH + beside - MARGIN + 8.0, ROW);
        svg.rect((MARGIN - 8.0, TOP + ROW * index as f64), size, r##"fill="#f4f6f9""##);
    }
    for tick in axis.ticks() {
        svg.path(&format!("M{:.1} {TOP}V{}", x(tick), bottom + 6.0), r##"stroke="#dde2e9""##);
        svg.text((x(tick), bottom + 22.0), TICK.centred(), &axis.label(tick));
    }
    for ((row, name), index) in rows.iter().zip(names).zip(0..) {
        let middle = TOP + ROW * (f64::from(index) + 0.5);
        svg.text((names_end, middle + 5.0), LABEL.flush_right(), &name);
        for (kind, end, value) in bars(row) {
            let top = middle - [BAR + 0.5, -0.5, BAR / 2.0][kind];
            let (from, to) = (x(present), x(chance(end)));
            let fill = format!(r#"fill="{}""#, KINDS[kind].1);
            svg.rect((from.min(to), top), ((to - from).abs(), BAR), &fill);
            match to < from {
                true => svg.text((to - 5.0, top + BAR - 2.0), TICK.flush_right(), &value),
                false => svg.text((to + 5.0, top + BAR - 2.0), TICK, &value),
            }
        }
    }
    svg.path(&format!("M{:.1} {}V{bottom}", x(present), TOP - 8.0), &format!(r#"stroke="{INK}""#));
    let now = format!("Now {}", style.figure(&found.odds, Side::A));
    svg.text((x(present), TOP - 13.0), LABEL.centred(), &now);

    let mut foot = subject.figure(Side::A);
    if found.parameters.len() > rows.len() {
        let more = counted(
            found.parameters.len() - rows.len(),
            "smaller change is",
            "smaller changes are",
        );
        foot += &format!(" ({more} left out)");
    }
    svg.text((left + WIDTH / 2.0, bottom + 48.0), LABEL.centred(), &foot);
    let right = (left + WIDTH + beside)
        .max(x(present) + LABEL.width(&now) / 2.0)
        .max(left + (WIDTH + LABEL.width(&foot)) / 2.0)
        .max(MARGIN + caption.map_or(0.0, |caption| TICK.width(&caption)))
        .max(MARGIN + TITLE.width(&title));
    svg.finish(&title, (right + MARGIN, bottom + 48.0 + MARGIN))
}

fn chance(end: &Setting) -> f64 {
    end.odds.figure(Side::A)
}

fn name(row: &Influence) -> String {
    let name = match row.is_move {
        true => move_of(&row.address),
        false => format!("{} ({})", row.address, cut_short(&row.present.part)),
    };
    name + &shared_with(&row.sharers)
}

/// The ends that moved, each with its index in [`KINDS`] and its label.
fn bars(row: &Influence) -> impl Iterator<Item = (usize, &Setting, String)> {
    let moved = row.ends.iter().enumerate().filter(|(_, end)| end.value != row.present.value);
    moved.map(|(kind, end)| match row.is_move {
        true => (2, end, "without".to_owned()),
        false => (kind, end, cut_short(&end.part)),
    })
}
