//! The odds under scripted play: propagates probability forwards until what is left is negligible.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::block::Block;
use super::direct::Future;
use super::fill::Load;
use super::model::{AXES, Kind, Lattice, Point, Region};
use super::reach::{Reach, Sought};
use super::transient::Propagation;
use crate::{Chances, End, Exceeded, Failure, Late, Odds, Options, cores, cost};

/// The first turn of the loop on which to look for positions that never end. Each later look comes
/// after twice as many turns, so looking costs a small share of the work.
const FIRST_LOOK: u64 = 64;

/// From this turn on a game may well not settle, so laps are followed position by position. Products cannot
/// carry them, so those go on until they prove slow.
const LONG_GAME: u64 = 1024;

/// A game that would take more work than this to settle level by level is solved directly.
const SLOW_WORK: f64 = 5e8;

/// A trial goes on past its work once no more than this is undecided.
const PROMISING: f64 = 1e-3;

/// After this much work a propagation moves to a thread of the pool, which shares work sooner.
const POOL_WORK: u64 = 2_000_000;

/// The lattice's own proof that a key never ends.
const PROOF_WORK: u64 = 200 * cost::SETUP;

/// The result of [`odds`].
pub struct Solved<K> {
    /// The chances and the lengths.
    pub odds: Odds,
    /// The mean laps of the games that end, if any was seen to and that could be worked out.
    pub mean_laps: Option<f64>,
    /// Where the games end.
    pub endings: Vec<Ending<K>>,
    /// The mean of each of the game's own sums, as far as any [gain](super::Gain) was met. What was
    /// not followed to an end has added only a part of its share.
    pub sums: Vec<f64>,
    /// The steps of work that it took.
    pub work: u64,
    /// It was given up, as too much came to keys that are [lost](Lattice::is_lost).
    pub has_lost_track: bool,
}

/// The games that end at one key.
pub struct Ending<K> {
    /// The key at which they end.
    pub key: K,
    /// The chance of them all.
    pub chance: f64,
    /// For each counter, the chance of ending here with each value.
    pub counters: [BTreeMap<u32, f64>; AXES],
    /// The chance of ending at each point, if the game [wants that](Lattice::wants_final_points).
    pub points: IndexMap<Point, f64, FxBuildHasher>,
}

impl<K> Ending<K> {
    /// The same, with its key in other terms.
    pub(super) fn map<J>(self, key: impl FnOnce(&K) -> J) -> Ending<J> {
        let Self { chance, counters, points, .. } = self;
        Ending { key: key(&self.key), chance, counters, points }
    }
}

/// What may be dropped on one turn. Over all turns these sum to half the tolerance.
pub(crate) fn negligible(options: &Options, turn: u64) -> f64 {
    options.tolerance * 32.0 / ((turn + 64) * (turn + 65)) as f64
}

/// The odds of a lattice, as [`crate::odds`] gives those of a game.
pub fn odds<L: Lattice>(
    lattice: &L,
    options: &Options,
) -> Result<Solved<L::Key>, Failure<L::Error>> {
    // Where every game ends, the laps of those that end are simply all laps. Only otherwise must
    // each position carry its own, at twice the cost.
    let load = if options.within.is_some() { Load::ChanceAndLaps } else { Load::Chance };
    let (mut propagation, start) = (Propagation::new(lattice, options, load), [lattice.start()]);
    propagation.meter.set_limit(options.trial_work.unwrap_or(u64::MAX).min(options.max_work));
    propagation.seed(&start)?;
    let mut ledger = Ledger::default();
    let mut halt = ledger.follow(&mut propagation, options, load == Load::Chance)?;
    let has_laps = load == Load::ChanceAndLaps || matches!(halt, Halt::NeedsLaps);
    if matches!(halt, Halt::NeedsLaps) {
        propagation.restart(Load::ChanceAndLaps);
        propagation.seed(&start)?;
        ledger = Ledger::default();
        halt = ledger.follow(&mut propagation, options, false)?;
    }

    let laps = if has_laps {
        Some(ledger.laps)
    } else {
        halt.limit().is_none().then_some(propagation.laps)
    };
    let sums = propagation.take_sums();
    let key = |number| propagation.atlas.keys.key(number).clone();
    Ok(Solved { sums, ..ledger.close((halt, options), laps, propagation.meter.spent(), key) })
}

/// Why a propagation was stopped.
pub(crate) enum Halt {
    Settled,
    AtLevel,
    Limit(Exceeded),
    /// Not every game ends, or not soon.
    NeedsLaps,
    LostTrack,
}

impl Halt {
    fn limit(&self) -> Option<Exceeded> {
        if let Self::Limit(limit) = self { Some(*limit) } else { None }
    }
}

/// How a propagation stood on a turn whose number is a power of two.
#[derive(Clone, Copy)]
struct Look {
    live: f64,
    cells: usize,
    spent: u64,
}

impl Look {
    /// Whether the game goes round the same positions, and at this pace would take long to settle.
    fn is_slow(self, before: Self, turn: u64, options: &Options) -> bool {
        let fall = (before.live / self.live).ln().max(0.0);
        let stretches = (self.live / options.tolerance).ln() / fall;
        let work = stretches * (self.spent - before.spent) as f64;
        let is_past_limits = work > SLOW_WORK.min(options.max_work as f64 / 2.0)
            || stretches * (turn / 2) as f64 > f64::from(options.max_levels) / 2.0;
        options.within.is_none() && self.cells <= before.cells + before.cells / 8 && is_past_limits
    }
}

/// Where a propagation's probability has gone.
#[derive(Default)]
pub(crate) struct Ledger {
    by_level: Vec<[f64; End::COUNT]>,
    late: Late,
    late_ends: [f64; End::COUNT],
    endings: IndexMap<u32, Ending<u32>, FxBuildHasher>,
    laps: f64,
    pub endless: f64,
    pub live: f64,
    pub dropped: f64,
}

impl Ledger {
    /// The result, where `laps` are those of the games that end, weighted by their chances.
    pub fn close<K>(
        self,
        (halt, options): (Halt, &Options),
        laps: Option<f64>,
        work: u64,
        key: impl Fn(u32) -> K,
    ) -> Solved<K> {
        // The small late terms go first, so that they are not rounded away.
        let total = |end: usize| {
            self.by_level.iter().rev().fold(self.late_ends[end], |sum, level| sum + level[end])
        };
        let ends: [f64; End::COUNT] = std::array::from_fn(total);
        let (cut_off, unfinished) =
            if matches!(halt, Halt::AtLevel) { (self.live, 0.0) } else { (0.0, self.live) };
        let (unended, undecided) = (self.endless + cut_off, (unfinished + self.dropped).min(1.0));
        let odds = Odds {
            chances: Chances::new(ends, unended, options.within.is_some(), undecided),
            wins_by_level: self
                .by_level
                .iter()
                .map(|&[first, second, ..]| [first, second])
                .collect(),
            draws_by_level: self.by_level.iter().map(|level| level[2..].iter().sum()).collect(),
            late: self.late,
            limit: halt.limit(),
            sample: None,
        };
        let endings = self.endings.into_values().map(|ending| ending.map(|&number| key(number)));
        let ended = ends.iter().sum::<f64>();
        let mean_laps = laps.filter(|_| ended > 0.0).map(|laps| laps / ended);
        let has_lost_track = matches!(halt, Halt::LostTrack);
        Solved {
            odds,
            mean_laps,
            endings: endings.collect(),
            sums: Vec::new(),
            work,
            has_lost_track,
        }
    }

    /// Makes room for the endings of every level up to this one.
    pub fn reach_level(&mut self, level: u32) {
        self.by_level.resize(level as usize + 1, Default::default());
    }

    /// Counts games that end on the last level.
    pub fn end(&mut self, end: End, chance: f64) {
        self.by_level.last_mut().into_iter().for_each(|level| level[end.index()] += chance);
    }

    /// Whether what is live gives a reason to stop, where `level` is the last if it is complete.
    pub fn halt(&self, level: Option<u32>, options: &Options) -> Option<Halt> {
        match level {
            Some(_) if level == options.within => Some(Halt::AtLevel),
            _ if self.live <= options.tolerance / 2.0 => Some(Halt::Settled),
            Some(level) if level >= options.max_levels => Some(Halt::Limit(Exceeded::Levels)),
            _ => None,
        }
    }

    fn ending(&mut self, key: u32, chance: f64) -> &mut Ending<u32> {
        let new = || Ending {
            key,
            chance: 0.0,
            counters: Default::default(),
            points: Default::default(),
        };
        let ending = self.endings.entry(key).or_insert_with(new);
        ending.chance += chance;
        ending
    }

    /// Propagates until there is a reason to stop. [`Halt::NeedsLaps`] is one only if
    /// `may_restart`.
    pub(super) fn follow<L: Lattice>(
        &mut self,
        propagation: &mut Propagation<'_, L>,
        options: &Options,
        may_restart: bool,
    ) -> Result<Halt, Failure<L::Error>> {
        let mut reach = Reach::new(Sought::Progress);
        let (mut last_look, mut is_slow) = (Look { live: 1.0, cells: 0, spent: 0 }, false);
        let mut play = |propagation: &mut Propagation<'_, L>, turn: u64| {
            // These stay as they are if the work runs out part of the way through a level.
            (self.live, self.dropped) = (propagation.live_chance(), propagation.dropped);
            if self.live <= PROMISING {
                propagation.meter.set_limit(options.max_work);
            }
            let is_long = turn >= LONG_GAME && (is_slow || !propagation.has_products());
            let level = propagation.is_between_levels().then_some(propagation.level);
            if propagation.lost > options.tolerance / 4.0 {
                return Some(Ok(Halt::LostTrack));
            } else if may_restart && (self.endless > 0.0 || is_long) {
                return Some(Ok(Halt::NeedsLaps));
            } else if let Some(halt) = self.halt(level, options) {
                return Some(Ok(halt));
            }

            let result = if turn >= FIRST_LOOK && turn.is_power_of_two() {
                let cells = propagation.live_cells();
                let look = Look { live: self.live, cells, spent: propagation.meter.spent() };
                let before = std::mem::replace(&mut last_look, look);
                is_slow = turn >= LONG_GAME && look.is_slow(before, turn, options);
                let is_stuck = look.live > before.live / 2.0;
                self.hasten(propagation, &mut reach, (is_slow, is_stuck), turn)
            } else {
                let ended = propagation.advance(negligible(options, turn));
                ended.map(|ended| self.record(propagation, ended))
            };
            match result {
                Err(Failure::Exceeded(Exceeded::Work)) => Some(Ok(Halt::Limit(Exceeded::Work))),
                result => result.err().map(Err),
            }
        };
        let mut turns = 0..;
        let mut play_until = |work: u64| loop {
            let halt = play(propagation, turns.next()?);
            if halt.is_some() || propagation.meter.spent() > work {
                return halt;
            }
        };
        let halt = play_until(POOL_WORK).or_else(|| cores::among(|| play_until(u64::MAX)));
        halt.unwrap_or(Ok(Halt::Limit(Exceeded::Work)))
    }

    /// Solves what is live directly if the game `is_slow`. Failing that, if it `is_stuck`, takes
    /// out what can never end.
    fn hasten<L: Lattice>(
        &mut self,
        propagation: &mut Propagation<'_, L>,
        reach: &mut Reach,
        (is_slow, is_stuck): (bool, bool),
        turn: u64,
    ) -> Result<(), Failure<L::Error>> {
        // Products cost so little that a longer search would be most of the work.
        let depth = if propagation.has_products() { turn.min(4 * FIRST_LOOK) } else { turn };
        let effort = propagation.meter.spent() / 16 + depth.pow(2) * 4 * cost::ALLOCATION;
        if is_slow || is_stuck {
            propagation.gather()?;
        }
        if is_slow
            && propagation.load == Load::ChanceAndLaps
            && let Some(future) = propagation.future(propagation.meter.spent() / 2)?
        {
            self.record_future(propagation, future);
        } else if is_stuck {
            self.take_endless(propagation, reach, effort)?;
        }
        Ok(())
    }

    fn record_future<L: Lattice>(&mut self, propagation: &mut Propagation<'_, L>, future: Future) {
        for (key, point, chance) in future.stops.into_iter().filter(|stop| stop.2 > 0.0) {
            let Kind::End(end) = propagation.atlas.keys.kind(key) else {
                propagation.lose(chance);
                continue;
            };
            self.late_ends[end.index()] += chance;
            let ending = self.ending(key, chance);
            if propagation.atlas.keys.lattice.wants_final_points() {
                *ending.points.entry(point).or_default() += chance;
            }
            for (counter, value) in ending.counters.iter_mut().zip(point) {
                *counter.entry(value).or_default() += chance;
            }
        }
        let [first, second, tie, time_up] = self.late_ends;
        self.late = Late { wins: [first, second], draws: tie + time_up, levels: future.levels };
        self.late.levels += self.late.chance() * f64::from(propagation.level);
        (self.laps, self.endless) = (self.laps + future.laps, self.endless + future.endless);
        propagation.dropped += future.error;
        propagation.live.clear();
    }

    fn record<L: Lattice>(&mut self, propagation: &Propagation<'_, L>, ended: Vec<Block>) {
        self.reach_level(propagation.level);
        for Block { key, shape, cells, chance, .. } in ended {
            let Kind::End(end) = propagation.atlas.keys.kind(key) else { continue };
            let (chances, with_laps) = cells.split_at(shape.size);
            self.laps += with_laps.iter().sum::<f64>();
            self.end(end, chance);
            let ending = self.ending(key, chance);
            if propagation.atlas.keys.lattice.wants_final_points() {
                for (point, at) in
                    shape.points(Region::EVERYWHERE).filter(|&(_, at)| chances[at] > 0.0)
                {
                    *ending.points.entry(point).or_default() += chances[at];
                }
            }
            for (axis, margin) in shape.margins(chances).into_iter().enumerate() {
                let values = shape.scales[axis].values(0, u32::MAX).zip(margin);
                for ((value, _), chance) in values.filter(|&(_, chance)| chance > 0.0) {
                    *ending.counters[axis].entry(value).or_default() += chance;
                }
            }
        }
    }

    /// Takes the positions that can never end out of the propagation, as far as `effort` finds
    /// them.
    fn take_endless<L: Lattice>(
        &mut self,
        Propagation { atlas, meter, live, .. }: &mut Propagation<'_, L>,
        reach: &mut Reach,
        effort: u64,
    ) -> Result<(), Failure<L::Error>> {
        let deadline = meter.spent().saturating_add(effort);
        let bytes = atlas.bytes();
        let mut take = |block: &mut Block, at: usize| {
            meter.fit(bytes + block.shape.size as u64 * cost::WORD_BYTES)?;
            block.multiply_out();
            let chance = std::mem::take(&mut block.cells[at]);
            block.amounts = None;
            block.cells.get_mut(block.shape.size + at).into_iter().for_each(|laps| *laps = 0.0);
            (self.endless, self.live) = (self.endless + chance, self.live - chance);
            Ok::<_, Exceeded>(())
        };
        // The likeliest go first, in case the effort does not stretch to all.
        live.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let mut is_proven = Vec::new();
        while is_proven.len() < live.len() && meter.spent() < deadline - effort / 2 {
            meter.spend(PROOF_WORK)?;
            is_proven
                .push(atlas.keys.lattice.is_endless(atlas.keys.key(live[is_proven.len()].key)));
        }
        for (index, block) in live.iter_mut().enumerate() {
            let is_proven = is_proven.get(index) == Some(&true);
            if !is_proven && meter.spent() > deadline {
                continue;
            }
            let (shape, mut has_changed) = (block.shape.clone(), false);
            for (point, at) in shape.points(Region::EVERYWHERE) {
                if block.at((point, at)) == 0.0 {
                    continue;
                } else if is_proven {
                    take(block, at)?;
                } else if meter.spent() > deadline {
                    break;
                } else if reach.search((block.key, point), atlas, meter, deadline)? == Some(false) {
                    take(block, at)?;
                } else {
                    continue;
                }
                has_changed = true;
            }
            if has_changed {
                block.chance = shape.total(&block.cells);
            }
        }
        live.retain(|block| block.chance > 0.0);
        Ok(())
    }
}
