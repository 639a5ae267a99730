//! Decides how many runs to play and how long each may be, and shares them among the cores.
//!
//! Runs go in stages. All that is decided is decided between stages, from whole counts, so the
//! result is the same on any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::runner::{CutOff, Piece, Runner};
use super::tally::Tally;
use crate::sample::{DEVIATIONS, interval};
use crate::{Exceeded, Odds, Options, cores};

/// How far either end of an interval may be from its estimate, unless the runs are given. It
/// is within 0.002 even once rounded outwards to four decimals.
const MARGIN: f64 = 0.0019;

/// The runs from which the number needed is worked out. It is then fixed, since looking again and
/// again for the moment to stop would favour lucky streaks.
const PILOT_RUNS: u64 = 16_384;

/// The first stage is small, as each of its runs may go on to the latest cut-off.
const FIRST_RUNS: u64 = 32;

/// How many times as many runs as all before it a stage may have.
const GROWTH: u64 = 7;

/// A run is cut off at [`PATIENCE`] times the longest that has ended, within these levels.
const CUT_OFF_LEVELS: [u32; 2] = [2_000, 100_000];
const PATIENCE: u32 = 16;

/// The work after which a run is cut off, however few its levels.
const CUT_OFF_WORK: u64 = 50_000_000;

/// Simulation is the last resort and keeps every core busy, so it may take this many times the
/// limit of work. The runs that are cut off tell little, and may take only a part of the limit.
const WORK_FACTOR: u64 = 8;
const WASTE_DIVISOR: u64 = 4;

/// The most work and runs that a thread takes on at once. Runs that are played side by side do better
/// in large pieces, but see a cancel only between them.
const PIECE_WORK: u64 = 1_000_000_000;
const PIECE_RUNS: u64 = 1 << 17;

/// The result of [`play_many`].
pub struct Sampled {
    /// The shares of the runs, with their intervals.
    pub odds: Odds,
    /// The counts behind those.
    pub tally: Tally,
    /// The earliest level at which a run may have been cut off.
    pub cut_off_level: u32,
}

/// Plays the runs that `options` ask for. An error is that of the first run that has one.
pub fn play_many<R: Runner>(
    runner: impl Fn() -> R + Sync,
    options: &Options,
) -> Result<Sampled, R::Error> {
    let mut wanted = options.runs.unwrap_or(PILOT_RUNS).max(1);
    let (mut tally, mut cut_off_level) = (Tally::default(), u32::MAX);
    // Each thread's is made when it first gets a piece, and kept from stage to stage.
    let mut runners: Vec<_> = (0..cores::count()).map(|_| None).collect();
    let limit = loop {
        let size = stage_size(&tally, options).min(wanted - tally.runs);
        if size == 0 {
            break Some(Exceeded::Work);
        }
        let cut_off = cut_off(&tally, options);
        let most = (PIECE_WORK.saturating_mul(tally.runs) / tally.work.max(1)).clamp(1, PIECE_RUNS);
        // Each thread gets as many, so that they finish together.
        let count = size.div_ceil(most).next_multiple_of(runners.len() as u64);
        let pieces = (tally.runs..tally.runs + size, size.div_ceil(count));
        let stage = play((&mut runners, &runner), pieces, cut_off, options)?;
        if stage.undecided > 0 {
            cut_off_level = cut_off_level.min(cut_off.levels);
        }
        tally.merge(stage);
        if options.cancel.is_cancelled() {
            break Some(Exceeded::Work);
        }
        if tally.runs == wanted && options.runs.is_none() {
            wanted = runs_needed(&tally);
        }
        if tally.runs == wanted {
            break (tally.undecided > 0).then_some(Exceeded::Levels);
        }
    };
    Ok(Sampled { odds: tally.odds(options.seed, limit), tally, cut_off_level })
}

/// The most runs that the next stage may have, going by what runs have cost so far.
fn stage_size(tally: &Tally, options: &Options) -> u64 {
    if tally.runs == 0 {
        return FIRST_RUNS;
    }
    let affordable = |spent: u64, allowed: u64| match spent {
        0 => u64::MAX,
        _ => allowed.saturating_sub(spent) / spent.div_ceil(tally.runs),
    };
    // Whoever gives the runs has chosen how long to wait for those that end.
    let allowed = options.runs.map_or(options.max_work.saturating_mul(WORK_FACTOR), |_| u64::MAX);
    (tally.runs.saturating_mul(GROWTH))
        .min(affordable(tally.work, allowed))
        .min(affordable(tally.wasted_work, options.max_work / WASTE_DIVISOR))
}

fn cut_off(tally: &Tally, options: &Options) -> CutOff {
    let [least, most] = CUT_OFF_LEVELS;
    // Until some run has been cut off, patience has cost nothing.
    let patient = match tally.undecided {
        0 => most,
        _ => (tally.by_level.len() as u32).saturating_mul(PATIENCE).clamp(least, most),
    };
    let levels = options.within.map_or(patient, |within| within.min(most));
    CutOff { levels: levels.min(options.max_levels), work: CUT_OFF_WORK }
}

/// How many runs bring the noise in every outcome within [`MARGIN`], at the worst that its interval
/// allows. That is nearly always enough, so the number is seldom raised again.
fn runs_needed(tally: &Tally) -> u64 {
    let needs = tally.outcomes().map(|seen| {
        let (share, [low, high]) = (tally.share(seen), interval(seen, 0, tally.runs));
        if (share - low).max(high - share) <= MARGIN {
            return tally.runs;
        }
        let worst = 0.5_f64.clamp(low, high);
        let normal = worst * (1.0 - worst) * (DEVIATIONS / MARGIN) * (DEVIATIONS / MARGIN);
        // An exact interval is lopsided, and a little wider than a normal one.
        let runs = (normal + (1.0 + 4.0 * (1.0 - 2.0 * worst).abs()) / MARGIN) as u64;
        runs.max(tally.runs + 1).next_multiple_of(1000)
    });
    needs.into_iter().fold(tally.runs, u64::max)
}

/// Plays `runs`, `piece` at a time.
fn play<R: Runner>(
    (runners, new_runner): (&mut [Option<R>], &(impl Fn() -> R + Sync)),
    (runs, piece): (Range<u64>, u64),
    cut_off: CutOff,
    options: &Options,
) -> Result<Tally, R::Error> {
    let (next, last) = (AtomicU64::new(runs.start), runs.end);
    let take_pieces = |runner: &mut Option<R>| {
        let mut tally = Tally::default();
        loop {
            let first = next.fetch_add(piece, Ordering::Relaxed);
            // The first run is always played, as no runs would give no odds.
            if first >= runs.end || (first > 0 && options.cancel.is_cancelled()) {
                return Ok(tally);
            }
            let runs = first..runs.end.min(first + piece);
            let Options { seed, within, cancel, .. } = *options;
            let piece = Piece { seed, runs, cut_off, within, cancel };
            match runner.get_or_insert_with(new_runner).tally(&piece) {
                Ok(more) => tally.merge(more),
                Err(error) => {
                    next.fetch_max(last, Ordering::Relaxed);
                    return Err((first, error));
                }
            }
        }
    };
    let mut shares = cores::map(runners, take_pieces);
    shares.sort_by_key(|share| share.as_ref().err().map(|(first, _)| *first));
    let mut tally = Tally::default();
    for share in shares {
        tally.merge(share.map_err(|(_, error)| error)?);
    }
    Ok(tally)
}
