//! Guesses from a few sampled fights how much the exact solver would need.
//!
//! The solver also follows all that is too unlikely to be sampled, so the guess errs low.

use std::hash::BuildHasher;

use battle_solve::cost;
use battle_solve::lattice::{AXES, Lattice, Point};
use battle_solve::sampling::{CutOff, Finish, Luck};
use rustc_hash::FxBuildHasher;

use super::position::Position;
use super::{Dense, Encounter};
use crate::{Job, Limits};

/// How many fights have been sampled after each look.
const LOOKS: [u64; 4] = [12, 64, 256, 1024];

/// A further look is taken only if the solver seems to need this many times what the look would.
const WORTH_A_LOOK: f64 = 8.0;

/// The solver takes at least this many times the work that the sampled fights show, as it also
/// follows rare fights, for far more levels.
const RARE_FIGHTS: f64 = 4.0;

/// How far a fight is followed. One that goes on past it may be a stalemate, which the solver would
/// soon set aside, so only its first levels count.
const CUT_OFF: CutOff = CutOff { levels: 1_000, work: 2_000_000 };
const STALEMATE_LEVELS: usize = 64;

/// The work of noting one position, and of sorting it among the others.
const SIGHTING_WORK: u64 = 8 * cost::ALLOCATION;

/// The least that the solver spends on a key on one level, and on each position there.
const BLOCK_WORK: f64 = (16 * cost::ALLOCATION) as f64;
const CELL_WORK: f64 = (2 * cost::ARITHMETIC) as f64;

/// The least work of finding where a key leads. A few sampled keys may show it to be more.
const KEY_WORK: u64 = 40 * cost::ALLOCATION;

/// A position that a sampled fight came to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    level: u32,
    key: u64,
    point: Point,
}

impl Encounter {
    /// Whether the exact odds under scripted play, up to a level if one is given, are all but sure
    /// to pass the limits. The answer is the same on every run.
    #[doc(hidden)]
    pub fn is_too_large(&self, within: Option<u32>, limits: &Limits) -> bool {
        let cut_off = CutOff { levels: CUT_OFF.levels.min(within.unwrap_or(u32::MAX)), ..CUT_OFF };
        let look = |dense: &Dense<'_>| Ok(self.seems_too_large(dense, cut_off, limits));
        self.solve_dense(Job::Odds, limits, look).unwrap_or(false)
    }

    fn seems_too_large(&self, dense: &Dense<'_>, cut_off: CutOff, limits: &Limits) -> bool {
        let (mut playthrough, mut sightings) = (self.playthrough(), Vec::new());
        let (mut fights, mut spent, mut key_work, mut some_keys) = (0, 0, KEY_WORK, Vec::new());
        for (look, &wanted) in LOOKS.iter().enumerate() {
            for fight in fights..wanted {
                let first = sightings.len();
                let run = playthrough.watch(Luck::new(0, fight), cut_off, &mut |position| {
                    let (key, point) = dense.split(position.clone());
                    let level = (sightings.len() - first) as u32;
                    sightings.push(Sighting { level, key: FxBuildHasher.hash_one(&key), point });
                    if fight < 4 && u64::from(level) == 3 * fight + 1 {
                        some_keys.push(key);
                    }
                });
                // A fault is for the solver to report.
                let Ok(run) = run else { return false };
                spent += run.work + u64::from(run.levels) * SIGHTING_WORK;
                if run.finish == Finish::OutOfLevels && run.levels == CUT_OFF.levels {
                    sightings.truncate(first + STALEMATE_LEVELS);
                }
            }
            fights = wanted;
            let size = Size::estimate(&mut sightings);
            if size.keys >= 1000.0 && !some_keys.is_empty() {
                key_work = work_of_a_key(dense, &std::mem::take(&mut some_keys));
            }
            let work = RARE_FIGHTS * (size.keys * key_work as f64 + size.pouring_work);
            let bytes =
                size.keys * dense.key_bytes() as f64 + size.most_cells * cost::WORD_BYTES as f64;
            // The first look is too rough to give up on.
            if look > 0 && (work > limits.max_work as f64 || bytes > limits.max_memory as f64) {
                return true;
            }
            let next_look = LOOKS.get(look + 1).map_or(0, |next| spent * next / fights);
            if work < WORTH_A_LOOK * next_look as f64 {
                break;
            }
        }
        false
    }
}

/// The least work among some keys, since those of a fight's opening have the most ways to go.
fn work_of_a_key(dense: &Dense<'_>, keys: &[Position]) -> u64 {
    const MOST: u64 = 1_000_000;
    let works = keys.iter().map(|key| dense.layer::<f64>(key, MOST).map_or(MOST, |one| one.work));
    works.min().unwrap_or(0).max(KEY_WORK)
}

#[derive(Default)]
struct Size {
    keys: f64,
    pouring_work: f64,
    /// The cells of the widest level.
    most_cells: f64,
}

impl Size {
    fn estimate(sightings: &mut [Sighting]) -> Self {
        let mut size = Self::default();
        sightings.sort_unstable();
        for level in sightings.chunk_by(|a, b| a.level == b.level) {
            let blocks = level.chunk_by(|a, b| a.key == b.key);
            let count = kinds(blocks.clone().map(<[_]>::len));
            let cells: f64 = blocks.map(cells).sum();
            size.pouring_work += count * BLOCK_WORK + cells * CELL_WORK;
            size.most_cells = size.most_cells.max(cells);
            size.keys = size.keys.max(count);
        }
        let mut keys: Vec<_> = sightings.iter().map(|sighting| sighting.key).collect();
        keys.sort_unstable();
        size.keys = size.keys.max(kinds(keys.chunk_by(u64::eq).map(<[_]>::len)));
        size
    }
}

/// The solver holds every combination of the values that each counter has at one key.
fn cells(block: &[Sighting]) -> f64 {
    if block.len() == 1 {
        return 1.0;
    }
    let values_on = |axis: usize| {
        let mut values: Vec<_> = block.iter().map(|sighting| sighting.point[axis]).collect();
        values.sort_unstable();
        let span = values[values.len() - 1] - values[0] + 1;
        kinds(values.chunk_by(u32::eq).map(<[_]>::len)).min(span.into())
    };
    (0..AXES).map(values_on).product()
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
