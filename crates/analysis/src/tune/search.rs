//! Gauss–Newton steps in a trust region, from one start after another, and then thrift.

use std::collections::BTreeSet;

use battle_core::Error;
use battle_solve::sampling::Luck;

use super::bench::{Bench, Setting};
use super::model::{Leeway, Model, Window};
use crate::check::{Checked, Verdict, judge};
use crate::odds::Summary;

/// The share of the budget that may go to finding an answer, and the most that may then go to
/// making it a smaller change.
const FINDING: f64 = 0.85;
const THRIFT: f64 = 0.3;

/// The shares of each knob's range that a step may cover, from the boldest down.
const TRUST: [f64; 4] = [0.3, 0.12, 0.05, 0.02];

/// What moving a knob across its whole range costs in a step, beside the squares of the excesses.
const PRICE: f64 = 0.02;

/// What changing a knob at all costs, beside moving it across its whole range.
const FUSS: f64 = 0.5;

/// A descent ends once a step leaves this much of the miss.
const CRAWL: f64 = 0.97;

/// Sets of up to this many knobs are tried alone. Of each size, so many are grown into the next, and
/// so many are followed if they promise to leave only this share of the miss.
const FEW: usize = 3;
const KEPT_SETS: usize = 12;
const TRIED_SETS: usize = 5;
const HOPE: f64 = 0.1;

/// Starts that lead to no new fight, after which there is nothing left to try.
const IDLE_STARTS: usize = 50;

/// A setting, and how it fares.
#[derive(Clone)]
pub(super) struct Point {
    pub setting: Setting,
    figures: Vec<f64>,
    fails: Vec<bool>,
    /// The sum of the squares of the excesses.
    miss: f64,
}

impl Point {
    fn passes(&self) -> bool {
        !self.fails.contains(&true)
    }
}

type Slopes = Vec<Vec<(usize, f64)>>;

pub(super) struct Search<'a> {
    bench: &'a Bench<'a>,
    windows: Vec<Window>,
    pub best: Point,
    /// As they were last measured at or near the best.
    slopes: Slopes,
    /// It stops once it has solved this many fights.
    deadline: usize,
}

impl<'a> Search<'a> {
    pub fn new(bench: &'a Bench<'a>, before: &[Checked]) -> Self {
        let windows = before.iter().map(|row| Window::new(&row.check, row.value)).collect();
        let best =
            Point { setting: bench.start(), figures: Vec::new(), fails: Vec::new(), miss: 0.0 };
        let mut search = Self {
            bench,
            windows,
            best,
            slopes: Vec::new(),
            deadline: (FINDING * bench.budget() as f64) as usize,
        };
        search.best =
            search.point(bench.start(), &before.iter().map(|row| row.odds).collect::<Vec<_>>());
        search
    }

    /// A check with no figure, as when no fight ends, is far from any.
    fn point(&self, setting: Setting, odds: &[Summary]) -> Point {
        let each = || self.bench.checks.iter().zip(odds);
        let figures: Vec<_> = each()
            .zip(&self.windows)
            .map(|((check, odds), window)| window.figure(check, odds).unwrap_or(f64::NAN))
            .collect();
        let misses = figures.iter().zip(&self.windows).map(|(&figure, window)| {
            if figure.is_nan() { 1e6 } else { window.excess(figure).powi(2) }
        });
        let fails = each().map(|(check, odds)| judge(check, odds).1 != Verdict::Passed).collect();
        Point { setting, miss: misses.sum(), figures, fails }
    }

    fn look(&mut self, settings: Vec<Setting>) -> Result<Vec<Option<Point>>, Error> {
        let found = self.bench.look(&settings)?.into_iter().zip(settings);
        let points: Vec<_> =
            found.map(|(odds, setting)| Some(self.point(setting, &odds?))).collect();
        for point in points.iter().flatten() {
            if self.rank(point) < self.rank(&self.best) {
                self.best = point.clone();
            }
        }
        Ok(points)
    }

    /// Any answer comes before any miss, and among answers the smaller change.
    fn rank(&self, point: &Point) -> (bool, f64) {
        let sizes = (0..point.setting.len())
            .filter(|&knob| point.setting[knob].is_some())
            .map(|knob| FUSS + self.away(&point.setting, knob).abs() / self.span(knob));
        if point.passes() {
            (false, sizes.sum())
        } else {
            (true, point.miss + 1e-6 * sizes.sum::<f64>())
        }
    }

    fn span(&self, knob: usize) -> f64 {
        self.bench.knobs[knob].last.max(1) as f64
    }

    /// Where a knob is among its values. A formula is taken to be in the middle.
    fn place(&self, setting: &Setting, knob: usize) -> f64 {
        setting[knob]
            .map(|index| index as f64)
            .or(self.bench.knobs[knob].origin)
            .unwrap_or(self.span(knob) / 2.0)
    }

    fn away(&self, setting: &Setting, knob: usize) -> f64 {
        self.place(setting, knob) - self.place(&self.bench.start(), knob)
    }

    /// The value of a knob that is nearest a place, which may be the book's own.
    fn nearest(&self, knob: usize, place: f64) -> Option<i64> {
        let (own, index) =
            (&self.bench.knobs[knob], place.round().clamp(0.0, self.bench.knobs[knob].last as f64));
        Some(index as i64).filter(|_| {
            own.origin.is_none_or(|origin| (index - place).abs() < (origin - place).abs() - 1e-9)
        })
    }

    fn moved(&self, setting: &Setting, knob: usize, by: f64) -> Setting {
        let mut moved = setting.clone();
        moved[knob] = self.nearest(knob, self.place(setting, knob) + by);
        moved
    }

    fn is_late(&self) -> bool {
        self.bench.solved() >= self.deadline
    }

    pub fn run(&mut self) -> Result<(), Error> {
        let free = vec![true; self.bench.knobs.len()];
        let (mut luck, mut idle, mut start) =
            (Luck::new(self.bench.options.seed, 0), 0, self.bench.start());
        while !self.best.passes() && !self.is_late() && idle < IDLE_STARTS {
            let before = self.bench.solved();
            if let Some(point) = self.look(vec![start])?.remove(0) {
                self.descend(point, &free)?;
            }
            idle += usize::from(self.bench.solved() == before);
            // The next start is the best so far with a few knobs thrown, now near and now far.
            let (throws, reach) = (1 + luck.below(3), [0.15, 0.3, 1.0][luck.below(3) as usize]);
            start = (0..throws).fold(self.best.setting.clone(), |start, _| {
                let knob = luck.below(free.len() as u64) as usize;
                self.moved(
                    &start,
                    knob,
                    (2.0 * luck.share() - 1.0) * (reach * self.span(knob)).max(2.0),
                )
            });
        }
        if !self.best.passes() {
            let best = self.best.clone();
            self.slopes = self.measure(&best, &free, TRUST[2])?;
            return Ok(());
        }
        let budget = self.bench.budget();
        self.deadline =
            (self.bench.solved() + (THRIFT * budget as f64) as usize).min(budget - budget / 20);
        self.try_few_knobs()?;
        self.economise()
    }

    /// Looks for an answer that moves only a few knobs, among the sets that the slopes favour.
    fn try_few_knobs(&mut self) -> Result<(), Error> {
        let all = self.bench.knobs.len();
        let Some(start) = self.look(vec![self.bench.start()])?.remove(0) else { return Ok(()) };
        let only = |set: &[usize]| Vec::from_iter((0..all).map(|knob| set.contains(&knob)));
        let (mut sets, mut knobs) = (vec![Vec::<usize>::new()], Vec::from_iter(0..all));
        for size in 1..=FEW {
            if self.best.setting.iter().flatten().count() <= size {
                break;
            }
            let slopes = self.measure(&start, &vec![true; all], TRUST[0])?;
            let grown = sets.iter().flat_map(|set| {
                let others = knobs.iter().filter(|&knob| !set.contains(knob));
                others.map(|&knob| set.iter().copied().chain([knob]).collect::<BTreeSet<_>>())
            });
            let mut ranked: Vec<_> =
                (grown.collect::<BTreeSet<_>>().into_iter().map(Vec::from_iter))
                    .map(|set| (self.promise(&start, &slopes, &only(&set)), set))
                    .collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked.truncate(KEPT_SETS);
            for (_, set) in ranked.iter().take(TRIED_SETS).filter(|it| it.0 < HOPE * start.miss) {
                self.descend(start.clone(), &only(set))?;
            }
            sets = ranked.into_iter().map(|it| it.1).collect();
            if size == 1 {
                knobs = sets.concat();
            }
        }
        Ok(())
    }

    /// The miss that the slopes foretell after the best step of the knobs that are `free`.
    fn promise(&self, from: &Point, slopes: &Slopes, free: &[bool]) -> f64 {
        let (to, mut figures) = (self.step(from, slopes, free, 1.0), from.figures.clone());
        for (knob, own) in slopes.iter().enumerate() {
            let by = self.place(&to, knob) - self.place(&from.setting, knob);
            own.iter().for_each(|&(check, slope)| figures[check] += slope * by);
        }
        let known = figures.into_iter().zip(&self.windows).filter(|it| !it.0.is_nan());
        known.map(|(figure, window)| window.excess(figure).powi(2)).sum()
    }

    /// The slopes across about half of a share of each free knob's range.
    fn measure(&mut self, at: &Point, free: &[bool], trust: f64) -> Result<Slopes, Error> {
        let stride = |knob: usize| (trust * self.span(knob) / 2.0).round().max(1.0);
        let ends = |knob: usize| {
            [-1.0, 1.0].map(|sign| {
                self.moved(&at.setting, knob, if free[knob] { sign * stride(knob) } else { 0.0 })
            })
        };
        let settings = (0..free.len()).flat_map(|knob| {
            if free[knob] { ends(knob) } else { [(); 2].map(|()| at.setting.clone()) }
        });
        let points = self.look(settings.collect())?;
        let each = points.chunks(2).enumerate().map(|(knob, ends)| {
            let [low, high] = [0, 1].map(|end| ends[end].as_ref().unwrap_or(at));
            let run = self.place(&high.setting, knob) - self.place(&low.setting, knob);
            let touched = (0..at.figures.len()).filter(|&check| self.bench.touches(knob, check));
            touched
                .map(|check| (check, (high.figures[check] - low.figures[check]) / run))
                .filter(|(_, slope)| slope.is_finite())
                .collect()
        });
        Ok(each.collect())
    }

    fn step(&self, from: &Point, slopes: &Slopes, free: &[bool], trust: f64) -> Setting {
        let leeway = |knob: usize| {
            let (place, most) = (
                self.place(&from.setting, knob),
                if free[knob] { (trust * self.span(knob)).max(1.0) } else { 0.0 },
            );
            let reach = [
                (-place).clamp(-most, 0.0),
                (self.bench.knobs[knob].last as f64 - place).clamp(0.0, most),
            ];
            Leeway { reach, home: -self.away(&from.setting, knob), price: PRICE / self.span(knob) }
        };
        let figures: Vec<_> =
            from.figures.iter().map(|figure| if figure.is_nan() { 0.0 } else { *figure }).collect();
        let model = Model { windows: &self.windows, figures: &figures, slopes };
        let after = |knob: usize, by: f64| {
            if by == 0.0 { from.setting.clone() } else { self.moved(&from.setting, knob, by) }
        };
        let round = |knob, by| self.place(&after(knob, by), knob) - self.place(&from.setting, knob);
        let moves = model.best_moves(&(0..free.len()).map(leeway).collect::<Vec<_>>(), round);
        moves.into_iter().enumerate().map(|(knob, by)| after(knob, by)[knob]).collect()
    }

    /// Goes downhill with the knobs that are `free`, until it passes or is stuck. Returns where.
    fn descend(&mut self, mut at: Point, free: &[bool]) -> Result<Point, Error> {
        let (mut level, mut slopes) = (0, None);
        while !at.passes() && level < TRUST.len() && !self.is_late() {
            // Slopes are kept for as long as they lead somewhere.
            let is_fresh = slopes.is_none();
            let known = slopes.take().map_or_else(|| self.measure(&at, free, TRUST[level]), Ok)?;
            let steps =
                TRUST[level..].iter().take(2).map(|&trust| self.step(&at, &known, free, trust));
            let found = self.look(steps.collect())?.into_iter().flatten().min_by(|a, b| {
                (!a.passes(), a.miss)
                    .partial_cmp(&(!b.passes(), b.miss))
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
            match found.filter(|next| next.passes() || next.miss < CRAWL * at.miss) {
                Some(next) => (at, slopes) = (next, Some(known)),
                None => level += usize::from(is_fresh),
            }
        }
        Ok(at)
    }

    /// Takes back each change that the others can make up for, the smallest first, and then brings
    /// each of the rest as near its old value as it can be.
    fn economise(&mut self) -> Result<(), Error> {
        let changed = |search: &Self| {
            let (setting, size) = (&search.best.setting, |knob: usize| {
                search.away(&search.best.setting, knob).abs() / search.span(knob)
            });
            let mut changed: Vec<_> =
                (0..setting.len()).filter(|&knob| setting[knob].is_some()).collect();
            changed.sort_by(|&a, &b| size(a).total_cmp(&size(b)));
            changed
        };
        for knob in changed(self) {
            let mut without = self.best.setting.clone();
            if without[knob].take().is_some()
                && let Some(point) = self.look(vec![without])?.remove(0)
            {
                let free: Vec<_> = point.setting.iter().map(Option::is_some).collect();
                self.descend(point, &free)?;
            }
        }
        for knob in changed(self).into_iter().rev() {
            let mut stride = self.away(&self.best.setting, knob);
            while stride.abs() >= 0.5
                && self.best.setting[knob].is_some()
                && self.bench.solved() < self.bench.budget()
            {
                let (before, nearer) =
                    (self.best.setting.clone(), self.moved(&self.best.setting, knob, -stride));
                self.look(vec![nearer])?;
                let left = self.away(&self.best.setting, knob);
                stride = if self.best.setting == before {
                    (stride / 2.0).trunc()
                } else {
                    stride.signum() * stride.abs().min(left.abs())
                };
            }
        }
        Ok(())
    }

    pub fn conflicts(&self) -> Vec<[usize; 2]> {
        Model { windows: &self.windows, figures: &self.best.figures, slopes: &self.slopes }
            .conflicts(&self.best.fails)
    }
}
