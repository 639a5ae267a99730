//! Guesses from a few sampled fights how much the exact solver would need.
//!
//! On each level the solver holds, for every key, a box with every combination of the values that
//! the counters take. The samples show how many keys and values there are. The solver also follows
//! all that is too unlikely to be sampled, so the guess errs low.

use std::hash::BuildHasher;

use battle_solve::fraction::gcd;
use battle_solve::lattice::{AXES, Lattice, Point};
use battle_solve::sampling::{CutOff, Finish, Luck};
use battle_solve::{cores, cost};
use rustc_hash::FxBuildHasher;

use super::position::Position;
use super::{Dense, Encounter, Playthrough};
use crate::{Job, Limits};

/// How many fights have been sampled after each look, and by what factor later looks may yet raise
/// the guess, if the fights keep meeting the same keys.
const LOOKS: [(u64, f64); 4] = [(12, 32.0), (64, 16.0), (256, 6.0), (1024, 1.0)];

/// How many fights one thread samples at a time. The first look is one lot, so a fight that is small at
/// first sight is solved before other threads would have started.
const LOT: u64 = 13;

/// The solver meets at least this many times the keys that the sampled fights show.
const RARE_KEYS: f64 = 4.0;

/// How far a fight is followed. One that goes on past it may be a stalemate, which the solver would
/// soon set aside, so only its first levels count.
const CUT_OFF: CutOff = CutOff { levels: 10_000, work: 20_000_000 };
const STALEMATE_LEVELS: usize = 64;

/// How far the others are followed, once one has.
const SUSPECT_LEVELS: u32 = 1_000;

/// The least that the solver spends on a key on one level.
const BLOCK_WORK: f64 = (16 * cost::ALLOCATION) as f64;

/// The same where keys have at most so many cells, and are then one sparse vector.
const SPARSE_WORK: f64 = (3 * cost::EDGE) as f64;
const SPARSE_CELLS: f64 = 8.0;

/// The least work of finding where a key leads, and of moving one cell. A few sampled keys may show
/// them to be more.
const LEAST: Prices = Prices { key: 40 * cost::ALLOCATION, cell: 2 * cost::ARITHMETIC };

/// How many times less work a simulated fight counts than one that is watched step by step.
const SPRINT_GAIN: u64 = 5;

/// What the odds under scripted play would take. It is the same on every run.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Forecast {
    /// About the least work of solving the fight.
    pub work: u64,
    /// About the least memory of that.
    pub bytes: u64,
    /// The mean work of simulating it once, or `u64::MAX` if it may hardly ever end.
    pub work_per_fight: u64,
}

/// A position that a sampled fight came to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    level: u32,
    key: u64,
    point: Point,
}

#[derive(Clone, Copy)]
struct Prices {
    key: u64,
    cell: u64,
}

impl Encounter {
    /// The forecast for the odds, up to a level if one is given. It is only rough where the work is
    /// far below `small`, or past the limit.
    pub fn forecast(&self, within: Option<u32>, small: u64, limits: &Limits) -> Forecast {
        let cut_off = CutOff { levels: CUT_OFF.levels.min(within.unwrap_or(u32::MAX)), ..CUT_OFF };
        let sample = |dense: &Dense<'_>| {
            Ok(self.sample(&dense.with_first_ceilings(), cut_off, [small, limits.max_work]))
        };
        // A fault is for the solver to report.
        self.solve_dense(Job::Odds, limits, sample).ok().flatten().unwrap_or_default()
    }

    fn sample(&self, dense: &Dense<'_>, mut cut_off: CutOff, range: [u64; 2]) -> Option<Forecast> {
        let [small, large] = range.map(|work| work as f64);
        let (mut sightings, mut some) = (Vec::new(), Vec::new());
        let (mut fights, mut playing, mut prices, mut forecast) = (0, 0_u64, LEAST, None);
        for (look, (wanted, growth)) in LOOKS.into_iter().enumerate() {
            let watch = |first: u64| {
                let (mut playthrough, lot) = (self.playthrough(), first..wanted.min(first + LOT));
                lot.map(|fight| Watched::new(&mut playthrough, dense, (fight, cut_off)))
                    .collect::<Option<Vec<_>>>()
                    .ok_or(())
            };
            let lots = (std::mem::replace(&mut fights, wanted)..wanted).step_by(LOT as usize);
            for one in cores::try_map(lots, watch).ok()?.into_iter().flatten() {
                sightings.extend(one.sightings);
                some.extend(one.position);
                playing = playing.saturating_add(one.work);
            }
            if playing == u64::MAX {
                cut_off.levels = cut_off.levels.min(SUSPECT_LEVELS);
            }
            let size = Size::estimate(&mut sightings);
            let is_first_look = look == 0;
            if !is_first_look && size.work(size.spans, prices) > small / 100.0 && !some.is_empty() {
                prices = Prices::of(dense, &std::mem::take(&mut some));
            }
            let mut work = size.work(size.cells, prices);
            // Where the next look would be a delay of its own, the guess grows as it last did.
            let watching = playing as f64 + (sightings.len() as u64 * dense.key_bytes()) as f64;
            let is_last = !is_first_look && playing < u64::MAX && 8.0 * watching > small;
            if let Some(Forecast { work: earlier, .. }) = forecast.filter(|_| is_last) {
                let rate = (work / earlier as f64).clamp(1.0, 4.0);
                work *= rate.powi((LOOKS.len() - 1 - look) as i32);
            }
            let bytes =
                size.keys * dense.key_bytes() as f64 + size.widest * cost::WORD_BYTES as f64;
            let work_per_fight =
                if playing == u64::MAX { playing } else { playing / fights / SPRINT_GAIN };
            forecast = Some(Forecast { work: work as u64, bytes: bytes as u64, work_per_fight });
            // The first look is too rough to give up on.
            let is_small = size.work(size.spans, prices) * growth < small * size.coverage.powi(2);
            if is_last || is_small || (!is_first_look && work > large) {
                break;
            }
        }
        forecast
    }
}

/// What one sampled fight shows.
struct Watched {
    sightings: Vec<Sighting>,
    /// Each of the first few gives one.
    position: Option<(Position, Point)>,
    /// `u64::MAX` if it may never end.
    work: u64,
}

impl Watched {
    fn new(
        playthrough: &mut Playthrough<'_>,
        dense: &Dense<'_>,
        (fight, cut_off): (u64, CutOff),
    ) -> Option<Self> {
        let (mut sightings, mut position) = (Vec::new(), None);
        let run = playthrough.watch(Luck::new(0, fight), cut_off, &mut |at| {
            let ((key, point), level) = (dense.split(at.clone()), sightings.len() as u32);
            sightings.push(Sighting { level, key: FxBuildHasher.hash_one(&key), point });
            if fight < 4 && u64::from(level) == 3 * fight + 1 {
                position = Some((key, point));
            }
        });
        let run = run.ok()?;
        let is_stalemate = run.finish == Finish::OutOfLevels
            && [CUT_OFF.levels, SUSPECT_LEVELS].contains(&run.levels);
        sightings.truncate(if is_stalemate { STALEMATE_LEVELS } else { usize::MAX });
        Some(Self { sightings, position, work: if is_stalemate { u64::MAX } else { run.work } })
    }
}

impl Prices {
    /// The least among some positions, since those of a fight's opening have the most ways to go.
    fn of(dense: &Dense<'_>, positions: &[(Position, Point)]) -> Self {
        const MOST: Prices = Prices { key: 1_000_000, cell: 10 * LEAST.cell };
        let each = positions.iter().map(|(key, point)| {
            dense.layer::<f64>(key, MOST.key).map_or(MOST, |layer| {
                let flows = layer.flows.iter().filter(|flow| flow.region.contains(*point)).count();
                Self { key: layer.work, cell: cost::fused(flows as u64) / 2 }
            })
        });
        let least = each.reduce(|a, b| Self { key: a.key.min(b.key), cell: a.cell.min(b.cell) });
        least.map_or(LEAST, |it| Self { key: it.key.max(LEAST.key), cell: it.cell.max(LEAST.cell) })
    }
}

#[derive(Default)]
struct Size {
    keys: f64,
    /// The keys of each level, and their cells, summed over the levels.
    blocks: f64,
    cells: f64,
    /// The cells if the counters took every value between those seen.
    spans: f64,
    /// The cells of the widest level.
    widest: f64,
    /// Good and Turing's estimate of the chance that the next sighting is of a key that has been seen.
    coverage: f64,
}

impl Size {
    fn estimate(sightings: &mut [Sighting]) -> Self {
        let mut size = Self::default();
        sightings.sort_unstable();
        for level in sightings.chunk_by(|a, b| a.level == b.level) {
            let blocks = kinds(level.chunk_by(|a, b| a.key == b.key).map(<[_]>::len));
            let (mut cells, mut spans) = (blocks, blocks);
            for axis in 0..AXES {
                let mut values: Vec<_> = level.iter().map(|seen| seen.point[axis].into()).collect();
                values.sort_unstable();
                let step = values.iter().fold(0, |step, value: &u64| gcd(step, value - values[0]));
                let span = ((values[values.len() - 1] - values[0]) / step.max(1) + 1) as f64;
                cells *= span.min(2.0 * kinds(values.chunk_by(u64::eq).map(<[_]>::len)));
                spans *= span;
            }
            (size.blocks, size.keys) = (size.blocks + blocks, size.keys.max(blocks));
            (size.cells, size.spans) = (size.cells + cells, size.spans + spans);
            size.widest = size.widest.max(cells);
        }
        let mut keys: Vec<_> = sightings.iter().map(|sighting| sighting.key).collect();
        keys.sort_unstable();
        let counts = keys.chunk_by(u64::eq).map(<[_]>::len);
        size.coverage = 1.0
            - counts.clone().filter(|&count| count == 1).count() as f64 / keys.len().max(1) as f64;
        size.keys = size.keys.max(kinds(counts));
        size
    }

    fn work(&self, cells: f64, prices: Prices) -> f64 {
        let each = if cells <= SPARSE_CELLS * self.blocks { SPARSE_WORK } else { BLOCK_WORK };
        RARE_KEYS * (self.keys * prices.key as f64 + self.blocks * each)
            + cells * prices.cell as f64
    }
}

/// Chao's low estimate of how many kinds there are, from how often each was seen: the more that
/// were seen just once, the more were missed.
fn kinds(counts: impl Iterator<Item = usize>) -> f64 {
    let (mut seen, mut once, mut twice) = (0.0, 0.0, 0.0);
    for count in counts {
        (seen, once, twice) =
            (seen + 1.0, once + f64::from(count == 1), twice + f64::from(count == 2));
    }
    seen + once * (once - 1.0) / (2.0 * (twice + 1.0))
}
