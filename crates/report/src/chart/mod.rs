//! SVG charts of sweeps and matrices.

mod heat;
mod line;

use battle_analysis::{Summary, Sweep};
use battle_core::Battle;

use self::heat::{Heat, Scale};
use crate::markup::{Font, MUTED};
use crate::words::names;

const TITLE: Font = Font::new(20.0).bold();
const LABEL: Font = Font::new(14.0);
const TICK: Font = Font::new(13.0).colour(MUTED);
const MARGIN: f64 = 24.0;
const TOP: f64 = 68.0;
const EVEN_ODDS: &str = "Even odds (0.5)";
const EVEN_ODDS_STROKE: &str = r##"stroke="#1c2430" stroke-width="2" stroke-linecap="square""##;

pub(crate) fn sweep(battle: &Battle, sweep: &Sweep) -> String {
    let [across, up] = &sweep.axes[..] else { return line::render(names(battle), sweep) };
    let [a, b] = names(battle);
    let (xs, ys) = (across.values(), up.values());
    let chance = |x: usize, y: usize| Some(sweep.cells[x * ys.len() + y].1.chances.wins[0]);
    Heat {
        title: format!("{a}'s chance to beat {b}"),
        columns: Scale::numbers(across.parameter().to_string(), xs.iter()),
        rows: Scale::numbers(up.parameter().to_string(), ys.iter().rev()),
        cells: (0..ys.len()).rev().map(|y| (0..xs.len()).map(|x| chance(x, y)).collect()).collect(),
        legend: format!("{a} wins"),
    }
    .render()
}

pub(crate) fn matrix(names: &[&str], grid: &[Vec<Option<&Summary>>]) -> String {
    let chances = |row: &Vec<Option<&Summary>>| {
        row.iter().map(|cell| cell.map(|odds| odds.chances.wins[0])).collect()
    };
    Heat {
        title: "The chance that the first mover wins".into(),
        columns: Scale::names("Moves second", names),
        rows: Scale::names("Moves first", names),
        cells: grid.iter().map(chances).collect(),
        legend: "First mover wins".into(),
    }
    .render()
}
