//! Follows every way in which the next few steps can go, merging the ways that meet.

use std::collections::BTreeMap;

use battle_formula::{Fault, FaultKind, Value};
use battle_solve::Meter;
use battle_solve::lattice::AXES;
use battle_solve::{Chance, Exceeded, cost};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::path::{Interrupt, Path};
use super::position::{Phase, Pick};
use super::program::register::{FOE, TARGET};
use super::program::{Crit, Program};
use super::script::Picks;
use crate::{Limits, Pair, Side};

/// How often the ranges of one key may be split. Past this they are no help.
const MAX_SPLITS: u32 = 100_000;

pub type Paths<C> = IndexMap<Path, C, FxBuildHasher>;

/// What both sides pick on one level. A side whose turn it is not has `None`, like one that passes.
pub type Picked = Pair<Option<Pick>>;

/// A part of a path, with what each side may pick on it.
type Asked<C> = (Path, Pair<Picks<C>>);

/// Why exploring was given up.
#[derive(Debug)]
pub enum Halt {
    Exceeded(Exceeded),
    /// The rules treat too many values of this axis differently.
    Ragged(usize),
}

pub struct Explorer<'p, C> {
    program: &'p Program,
    meter: Meter,
    max_memory: u64,
    /// Paths that go on at once. One that is marked must not stop to wait again.
    ready: Vec<(Path, C, bool)>,
    /// Paths that wait for others to catch up before the next roll, by how far along they are.
    waiting: BTreeMap<(Phase, u32, u32), Paths<C>>,
    waiting_count: usize,
    /// Paths that have come to a pick, an ending or a pause.
    pub stopped: Paths<C>,
    pub faults: Vec<(Path, Box<Fault>)>,
    splits: [u32; AXES],
    /// Whether crits are told from high rolls, which only paths with no ranges may ask for.
    pub marks_crits: bool,
}

fn gather<C: Chance>(paths: &mut Paths<C>, path: Path, chance: C) {
    match paths.entry(path) {
        indexmap::map::Entry::Occupied(mut known) => known.get_mut().add(&chance),
        indexmap::map::Entry::Vacant(new) => _ = new.insert(chance),
    }
}

impl<'p, C: Chance> Explorer<'p, C> {
    pub fn new(program: &'p Program, limits: &Limits) -> Self {
        Self {
            program,
            meter: Meter::of_work(limits.max_work, limits.cancel),
            max_memory: limits.max_memory,
            ready: Vec::new(),
            waiting: BTreeMap::new(),
            waiting_count: 0,
            stopped: Paths::default(),
            faults: Vec::new(),
            splits: [0; AXES],
            marks_crits: false,
        }
    }

    pub fn work(&self) -> u64 {
        self.meter.spent()
    }

    /// Who picks at a [`Phase::Pick`].
    pub fn pickers(&self, path: &Path) -> std::ops::Range<usize> {
        self.program.pickers(&path.position)
    }

    /// What `ask` comes to for each side that picks, on each part of the path's ranges.
    pub fn ask_pickers(
        &mut self,
        path: Path,
        ask: impl Fn(&mut Path, usize, &Meter) -> Result<Picks<C>, Interrupt>,
    ) -> Result<Vec<Asked<C>>, Halt> {
        let (mut parts, mut answered) = (vec![path], Vec::new());
        while let Some(mut path) = parts.pop() {
            let mut picks = [vec![(None, C::one())], vec![(None, C::one())]];
            let asked = self.pickers(&path).try_for_each(|user| {
                self.meter.charge(self.program.fighters[user].moves.len() as u64 * cost::SETUP);
                picks[self.program.fighters[user].side] = ask(&mut path, user, &self.meter)?;
                Ok(())
            });
            (path.position.registers[TARGET], path.position.registers[FOE]) = (0, 0);
            match asked {
                Ok(()) => answered.push((path, picks)),
                Err(interrupt) => {
                    parts.extend(self.interrupted(path, interrupt)?.into_iter().flatten())
                }
            }
        }
        Ok(answered)
    }

    /// Each way in which the scripts pick: the path once the level has begun, and its chance.
    pub fn scripted(&mut self, path: Path) -> Result<Vec<(Path, Picked, C)>, Halt> {
        let (program, mut begun) = (self.program, Vec::new());
        for (path, picks) in
            self.ask_pickers(path, |path, user, meter| program.scripted(path, user, meter))?
        {
            for (first, p) in &picks[Side::A] {
                for (second, q) in &picks[Side::B] {
                    self.charge(&path, begun.len())?;
                    let mut path = path.clone();
                    program.begin(&mut path.position, [*first, *second]);
                    begun.push((path, [*first, *second], p.times(q)));
                }
            }
        }
        Ok(begun)
    }

    /// Follows paths to their next pick, ending or pause, and leaves them in `stopped`.
    pub fn follow(
        &mut self,
        paths: impl DoubleEndedIterator<Item = (Path, C)>,
    ) -> Result<(), Halt> {
        self.ready.extend(paths.rev().map(|(path, chance)| (path, chance, true)));
        loop {
            while let Some((path, chance, is_due)) = self.ready.pop() {
                self.advance(path, chance, is_due)?;
            }
            let Some((_, paths)) = self.waiting.pop_first() else { return Ok(()) };
            self.waiting_count -= paths.len();
            self.ready.extend(paths.into_iter().rev().map(|(path, chance)| (path, chance, true)));
        }
    }

    /// Follows a path through all pauses, to the end of its level.
    pub fn finish_level(&mut self, path: Path, chance: C) -> Result<Paths<C>, Halt> {
        let (mut paused, mut finished) = (vec![(path, chance)], Paths::default());
        while !paused.is_empty() {
            self.follow(std::mem::take(&mut paused).into_iter())?;
            for (mut path, chance) in std::mem::take(&mut self.stopped) {
                (path.is_eventful, path.laps) = (false, 0);
                if path.position.phase == Phase::Pick || path.position.end().is_some() {
                    self.charge(&path, finished.len())?;
                    gather(&mut finished, path, chance);
                } else {
                    paused.push((path, chance));
                }
            }
        }
        Ok(finished)
    }

    fn advance(&mut self, mut path: Path, chance: C, mut is_due: bool) -> Result<(), Halt> {
        let program = self.program;
        let interrupt = loop {
            let position = &path.position;
            let (phase, question) = (position.phase, program.question(position));
            if phase == Phase::Pick
                || position.end().is_some()
                || (path.is_eventful && program.is_pause(position))
            {
                self.charge(&path, 0)?;
                path.is_eventful = false;
                gather(&mut self.stopped, path, chance);
                return Ok(());
            }
            let rolls = question.filter(|formula| formula.rolls);
            if !std::mem::take(&mut is_due)
                && (rolls.is_some() || matches!(phase, Phase::Land | Phase::Initiative))
            {
                let paths =
                    self.waiting.entry((phase, position.trigger, position.step)).or_default();
                self.waiting_count -= paths.len();
                gather(paths, path, chance);
                self.waiting_count += paths.len();
                return Ok(());
            }
            self.meter.charge(cost::COMPARISON);
            let result = if phase == Phase::Initiative {
                match self.fork_on_order(&mut path, &chance) {
                    Ok(result) => return result,
                    Err(interrupt) => Err(interrupt),
                }
            } else if let Some(crit) = self.marks_crits.then(|| program.crit(position)).flatten() {
                match self.fork_on_crit(&mut path, &chance, crit) {
                    Ok(result) => return result,
                    Err(interrupt) => Err(interrupt),
                }
            } else if let Some(formula) = rolls {
                match path.spread::<C>(formula, &self.meter) {
                    Ok(spread) => return self.fork(&path, &chance, &spread),
                    Err(interrupt) => Err(interrupt),
                }
            } else {
                (question.map_or(Ok(Value::whole(0)), |formula| path.value(formula, &self.meter)))
                    .and_then(|value| program.answer(&mut path, value))
            };
            if let Err(interrupt) = result {
                break interrupt;
            }
        };
        let halves = self.interrupted(path, interrupt)?.into_iter().flatten();
        self.ready.extend(halves.map(|half| (half, chance.clone(), true)));
        Ok(())
    }

    fn fork(&mut self, path: &Path, chance: &C, spread: &[(Value, C)]) -> Result<(), Halt> {
        let mut parts = Vec::new();
        for (value, share) in spread.iter().rev() {
            let chance = chance.times(share);
            self.meter.charge(chance.work());
            parts.push(path.clone());
            while let Some(mut path) = parts.pop() {
                self.charge(&path, 0)?;
                match self.program.answer(&mut path, *value) {
                    Ok(()) => self.ready.push((path, chance.clone(), false)),
                    Err(interrupt) => {
                        parts.extend(self.interrupted(path, interrupt)?.into_iter().flatten())
                    }
                }
            }
        }
        Ok(())
    }

    fn fork_on_crit(
        &mut self,
        path: &mut Path,
        chance: &C,
        crit: &Crit,
    ) -> Result<Result<(), Halt>, Interrupt> {
        for (happens, share) in path.spread::<C>(&crit.happens, &self.meter)?.iter() {
            let mut path = path.clone();
            let damage = self.program.note_crit(&mut path, crit, *happens);
            let spread = path.spread::<C>(damage, &self.meter)?;
            if let Err(halt) = self.fork(&path, &chance.times(share), &spread) {
                return Ok(Err(halt));
            }
        }
        Ok(Ok(()))
    }

    fn fork_on_order(
        &mut self,
        path: &mut Path,
        chance: &C,
    ) -> Result<Result<(), Halt>, Interrupt> {
        let (mut orders, most) = (Vec::new(), self.max_memory / (2 * path.position.bytes()));
        let listed = self.program.for_each_order::<C>(path, &self.meter, &mut |order, share| {
            orders.push((order, chance.times(&share)));
            orders.len() as u64 <= most
        });
        path.position.registers[FOE] = 0;
        if orders.len() as u64 > most {
            return Ok(Err(Halt::Exceeded(Exceeded::Memory)));
        }
        listed?;
        Ok(orders.into_iter().rev().try_for_each(|(order, chance)| {
            self.charge(path, 0)?;
            let mut path = path.clone();
            self.program.set_order(&mut path.position, order);
            self.ready.push((path, chance, false));
            Ok(())
        }))
    }

    /// The halves of a path that must be split, the upper first. One with a fault is set aside.
    fn interrupted(
        &mut self,
        mut path: Path,
        interrupt: Interrupt,
    ) -> Result<Option<[Path; 2]>, Halt> {
        match interrupt {
            Interrupt::Fault(fault) if fault.kind == FaultKind::OutOfWork => {
                Err(Halt::Exceeded(Exceeded::Work))
            }
            Interrupt::Fault(fault) => {
                self.faults.push((path, fault));
                Ok(None)
            }
            Interrupt::Split(axis, count) => {
                self.splits[axis] += 1;
                if self.splits[axis] > MAX_SPLITS {
                    return Err(Halt::Ragged(axis));
                }
                self.charge(&path, 0)?;
                Ok(Some([path.split_off(axis, count), path]))
            }
        }
    }

    /// Charges for one more path like this, with `others` held elsewhere.
    pub fn charge(&self, path: &Path, others: usize) -> Result<(), Halt> {
        let bytes =
            path.position.bytes() + (size_of::<Path>() - size_of_val(&path.position)) as u64;
        let held =
            self.ready.len() + self.waiting_count + self.stopped.len() + self.faults.len() + others;
        if self.meter.spend(cost::ALLOCATION + cost::INSERT + bytes / 4).is_err() {
            Err(Halt::Exceeded(Exceeded::Work))
        } else if 2 * bytes * held as u64 > self.max_memory {
            Err(Halt::Exceeded(Exceeded::Memory))
        } else {
            Ok(())
        }
    }
}
