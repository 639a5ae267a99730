//! Each check as a figure that is nearly linear in the knobs, and the best step under that guess.

use battle_core::{Check, Measure};

use crate::check::judge;
use crate::odds::Summary;

/// The share of a check's range, at each end, that the search steers clear of. Steps are whole and
/// slopes are rough, so aiming at the very edge would miss.
const MARGIN: f64 = 0.2;

/// Chances are cut to this far from 0 and 1.
const RAREST: f64 = 1e-12;

/// How often the step is improved knob by knob.
const SWEEPS: usize = 300;

/// One check's limits, on a scale where they are about 1 apart.
pub(super) struct Window {
    /// It is a chance, and goes by its log odds.
    is_chance: bool,
    unit: f64,
    /// The least and the most that are aimed at.
    aim: [f64; 2],
}

impl Window {
    pub fn new(check: &Check, present: Option<f64>) -> Self {
        let is_chance = matches!(check.measure, Measure::Wins(_) | Measure::Draw);
        let plain = Self { is_chance, unit: 1.0, aim: [0.0; 2] };
        let min = check.min.filter(|&min| !is_chance || min > 0.0).map(|min| plain.scaled(min));
        let max = check.max.filter(|&max| !is_chance || max < 1.0).map(|max| plain.scaled(max));
        let size = [min, max, present].into_iter().flatten().map(f64::abs).fold(1e-9, f64::max);
        let usual = if is_chance { 0.4 } else { 0.1 * size };
        let width = min.zip(max).map(|(min, max)| max - min);
        let unit = width.map_or(usual, |width| width.clamp(usual / 20.0, usual * 2.0));
        let margin = MARGIN * width.map_or(unit, |width| width.min(unit));
        let aim = [
            min.map_or(f64::MIN, |min| (min + margin) / unit),
            max.map_or(f64::MAX, |max| (max - margin) / unit),
        ];
        Self { is_chance, unit, aim }
    }

    fn scaled(&self, value: f64) -> f64 {
        let chance = value.clamp(RAREST, 1.0 - RAREST);
        (if self.is_chance { (chance / (1.0 - chance)).ln() } else { value }) / self.unit
    }

    /// A check's figure, unless it has none.
    pub fn figure(&self, check: &Check, odds: &Summary) -> Option<f64> {
        // What a simulation never saw is as likely as half a fight in all.
        let least =
            odds.sample.filter(|_| self.is_chance).map_or(f64::MIN, |it| 0.5 / it.runs as f64);
        let most = if self.is_chance { 1.0 - least } else { f64::MAX };
        judge(check, odds).0.map(|value| self.scaled(value.clamp(least, most)))
    }

    /// How far a figure is above what is aimed at, or if negative, below.
    pub fn excess(&self, figure: f64) -> f64 {
        figure - figure.clamp(self.aim[0], self.aim[1])
    }
}

/// The figures at one setting, and how they move with each knob.
pub(super) struct Model<'a> {
    pub windows: &'a [Window],
    pub figures: &'a [f64],
    /// By knob: each check that it touches, with the slope.
    pub slopes: &'a [Vec<(usize, f64)>],
}

/// What one knob may do in a step.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    /// The least and the most that it may move.
    pub reach: [f64; 2],
    /// The move that would take it back to where it began, and what each unit from there costs.
    pub home: f64,
    pub price: f64,
}

impl Model<'_> {
    /// The moves that minimise the squares of the excesses and the prices, by coordinate descent.
    /// `round` makes a knob's move one that it can make. The knobs whose steps are coarsest are
    /// rounded first, so that the finer ones can make up for them.
    pub fn best_moves(&self, leeways: &[Leeway], round: impl Fn(usize, f64) -> f64) -> Vec<f64> {
        let (mut leeways, mut figures) = (leeways.to_vec(), self.figures.to_vec());
        let mut moves = vec![0.0; leeways.len()];
        let stiffness: Vec<f64> = self
            .slopes
            .iter()
            .map(|own| own.iter().map(|(_, slope)| slope * slope).sum())
            .collect();
        let mut order: Vec<_> = (0..moves.len()).collect();
        order.sort_by(|&a, &b| stiffness[b].total_cmp(&stiffness[a]));
        for (place, &coarsest) in order.iter().enumerate() {
            for &knob in
                (0..SWEEPS / (1 + place).min(10)).flat_map(|_| &order[place.saturating_sub(1)..])
            {
                let (Leeway { reach: [least, most], home, price }, stiffness) =
                    (leeways[knob], stiffness[knob].max(1e-12));
                let pull: f64 = self.slopes[knob]
                    .iter()
                    .map(|&(check, slope)| slope * self.windows[check].excess(figures[check]))
                    .sum();
                let free = moves[knob] - pull / stiffness - home;
                let new = (home + free.signum() * (free.abs() - price / stiffness).max(0.0))
                    .clamp(least, most);
                self.slopes[knob]
                    .iter()
                    .for_each(|&(check, slope)| figures[check] += slope * (new - moves[knob]));
                moves[knob] = new;
            }
            leeways[coarsest].reach = [round(coarsest, moves[coarsest]); 2];
        }
        leeways.iter().map(|leeway| leeway.reach[0]).collect()
    }

    /// Pairs of checks, the first of which `fails`, that want the knobs moved in opposite ways. The
    /// other is failing too, or is at the edge of what is aimed at. The most opposed come first.
    pub fn conflicts(&self, fails: &[bool]) -> Vec<[usize; 2]> {
        let mut wishes = vec![vec![0.0; self.slopes.len()]; self.figures.len()];
        for (knob, own) in self.slopes.iter().enumerate() {
            let size = own.iter().map(|(_, slope)| slope.abs()).fold(1e-12, f64::max);
            for &(check, slope) in own {
                let excess = self.windows[check].excess(self.figures[check]);
                wishes[check][knob] =
                    if excess == 0.0 { 0.0 } else { -excess.signum() * slope / size };
            }
        }
        let dot =
            |a: usize, b: usize| wishes[a].iter().zip(&wishes[b]).map(|(a, b)| a * b).sum::<f64>();
        let pairs = (0..fails.len()).filter(|&a| fails[a]).flat_map(|a| {
            (0..fails.len()).filter(move |&b| !fails[b] || b > a).map(move |b| [a, b])
        });
        let mut found: Vec<_> = pairs
            .map(|[a, b]| (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt(), [a, b]))
            .filter(|it| it.0 < -0.2)
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|it| it.1).take(10).collect()
    }
}
