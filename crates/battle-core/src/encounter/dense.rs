//! An encounter as a lattice, whose counters are the HP of its sturdiest fighters.

use std::collections::BTreeMap;

use battle_solve::lattice::{AXES, Ending, Flow, Kind, Lattice, Layer, Point};
use battle_solve::{Chance, Failure};

use super::Encounter;
use super::explorer::{Explorer, Halt};
use super::path::{Axes, Path};
use super::position::{Phase, Position};
use super::program::register;
use crate::budget::Budget;
use crate::{Error, Job, Limits, Pair, RBig};

/// An [`Encounter`] for the solvers of `battle_solve::lattice`.
pub struct Dense<'e> {
    pub(super) encounter: &'e Encounter,
    pub(super) axes: Axes,
    pub(super) limits: Limits,
    pub(super) setup: Setup<'e>,
    /// How high the stats that can grow for ever may go, if they are cut off.
    pub(super) headroom: Option<i64>,
}

/// Where a [`Dense`] starts, and who is free of its script.
#[derive(Clone, Copy)]
pub struct Setup<'e> {
    /// The position at level 0.
    pub start: &'e Position,
    /// The sides that may pick any usable move.
    pub optimal: Pair<bool>,
    /// Whether HP may be counters. Without, each position has a key of its own.
    pub has_counters: bool,
}

impl Setup<'_> {
    /// Best play tells copies apart, if only by aiming at the first of equals.
    fn sorts_twins(&self) -> bool {
        self.optimal == [false; 2]
    }
}

/// Why a [`Dense`] could not be played.
#[derive(Debug)]
pub enum Trouble {
    /// A formula has no value.
    Fault(Error),
    /// The formulas treat nearly every value on this axis differently, so it is no use as one.
    Ragged(usize),
}

impl Encounter {
    /// Runs a lattice solver. If an HP is no use as a counter, it starts again without that one.
    pub fn solve_dense<T>(
        &self,
        job: Job,
        limits: &Limits,
        solve: impl Fn(&Dense<'_>) -> Result<T, Failure<Trouble>>,
    ) -> Result<T, Error> {
        let setup = Setup { start: self.opening(), optimal: [false; 2], has_counters: true };
        self.solve_from(setup, job, limits, solve)
    }

    /// [`Self::solve_dense`] from any position, and with sides that are free of their scripts.
    pub fn solve_from<T>(
        &self,
        setup: Setup<'_>,
        job: Job,
        limits: &Limits,
        solve: impl Fn(&Dense<'_>) -> Result<T, Failure<Trouble>>,
    ) -> Result<T, Error> {
        let twins = if setup.sorts_twins() { &self.0.folding.twins[..] } else { &[] };
        let is_counted =
            |fighter: &usize| setup.has_counters && !twins.iter().any(|row| row.contains(fighter));
        let mut counted: Vec<_> = (0..self.fighters().len()).filter(is_counted).collect();
        counted.sort_by_key(|&fighter| self.max_hp(fighter));
        let mut axes = [None; AXES];
        axes.iter_mut()
            .rev()
            .zip(counted.iter().rev())
            .for_each(|(axis, &f)| *axis = Some(f as u8));
        loop {
            match solve(&Dense { encounter: self, axes, limits: *limits, setup, headroom: None }) {
                Ok(answer) => return Ok(answer),
                Err(Failure::Game(Trouble::Ragged(axis))) => axes[axis] = None,
                Err(Failure::Game(Trouble::Fault(error))) => return Err(error),
                Err(Failure::Exceeded(limit)) => {
                    return Err(Budget::new(job, limits).exceeded(limit));
                }
            }
        }
    }
}

impl From<Halt> for Failure<Trouble> {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Exceeded(limit) => limit.into(),
            Halt::Ragged(axis) => Self::Game(Trouble::Ragged(axis)),
        }
    }
}

impl Dense<'_> {
    /// A position as a key and a point. The key keeps of a counted HP only whether it is 0.
    pub fn split(&self, position: Position) -> (Position, Point) {
        let (mut folded, folding) = (position, &self.encounter.0.folding);
        match self.setup.sorts_twins() {
            true => folding.fold(self.encounter.program(), &mut folded),
            false => folding.forget(self.encounter.program(), &mut folded),
        }
        self.cut_hoards(&mut folded);
        self.split_unfolded(folded)
    }

    /// [`Dense::split`] for a node of the tree, which keeps all that tells it from its siblings.
    pub fn split_unfolded(&self, mut key: Position) -> (Position, Point) {
        let point = self.axes.map(|fighter| {
            let Some(fighter) = fighter else { return 0 };
            let hp = &mut key.registers[register::hp(fighter.into())];
            std::mem::replace(hp, (*hp).min(1)) as u32
        });
        (key, point)
    }

    pub(super) fn join(&self, key: &Position, point: Point) -> Position {
        let mut position = key.clone();
        for (fighter, hp) in self.axes.iter().zip(point) {
            fighter
                .inspect(|&fighter| position.registers[register::hp(fighter.into())] = hp.into());
        }
        position
    }

    /// The children of all the tree's nodes with this key. A flow leads to the number of the pick,
    /// and the child's key; those that come to the same child have not been merged.
    pub fn children(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Layer<(u32, Position), RBig>, Failure<Trouble>> {
        let program = self.encounter.program();
        let mut explorer = Explorer::new(program, &Limits { max_work, ..self.limits });
        let mut flows = Vec::new();
        let begun = explorer.scripted(Path::across(program, key.clone(), self.axes))?;
        for ((path, _, chance), pick) in begun.into_iter().zip(0..) {
            flows.extend(explorer.finish_level(path, chance)?.into_iter().map(|(path, chance)| {
                let (region, changes) = (path.region, path.changes());
                Flow {
                    region,
                    changes,
                    chance,
                    laps: 0,
                    option: 0,
                    to: (pick, self.split_unfolded(path.position).0),
                }
            }));
        }
        let faults = explorer.faults.iter().map(|(path, _)| path.region).collect();
        Ok(Layer { flows, faults, work: explorer.work() })
    }

    /// For each fighter, the chance of ending with each HP in one of these endings.
    pub fn final_hp<'a>(
        &self,
        endings: impl Iterator<Item = &'a Ending<Position>>,
    ) -> Vec<BTreeMap<u32, f64>> {
        let mut spreads = vec![BTreeMap::new(); self.encounter.fighters().len()];
        for Ending { key, chance, counters } in endings {
            for (fighter, spread) in spreads.iter_mut().enumerate() {
                let mut add = |hp: u32, chance: f64| *spread.entry(hp).or_default() += chance;
                if let Some(axis) =
                    self.axes.iter().position(|&counted| counted == Some(fighter as u8))
                {
                    counters[axis].iter().for_each(|(&hp, &chance)| add(hp, chance));
                    continue;
                }
                // Twins have been sorted, and each is as likely as any to be in any place.
                let twins =
                    self.encounter.0.folding.twins.iter().find(|row| row.contains(&fighter));
                let twins = twins.filter(|_| self.setup.sorts_twins());
                let places = twins.cloned().unwrap_or(fighter..fighter + 1);
                let share = chance / places.len() as f64;
                places.for_each(|place| add(self.encounter.hp(key, place), share));
            }
        }
        spreads
    }

    pub(super) fn flow<C>(&self, path: Path, chance: C, option: u32) -> Flow<Position, C> {
        let (region, changes, laps) = (path.region, path.changes(), path.laps);
        Flow { region, changes, chance, laps, option, to: self.split(path.position).0 }
    }

    fn explore<C: Chance>(&self, path: Path, max_work: u64) -> Result<Explorer<'_, C>, Halt> {
        let mut explorer =
            Explorer::new(self.encounter.program(), &Limits { max_work, ..self.limits });
        let begun = match path.position.phase {
            Phase::Pick => explorer.scripted(path)?,
            _ if path.position.end().is_some() => Vec::new(),
            _ => vec![(path, [None; 2], C::one())],
        };
        explorer.follow(begun.into_iter().map(|(path, _, chance)| (path, chance)))?;
        Ok(explorer)
    }
}

impl Lattice for Dense<'_> {
    type Key = Position;
    type Error = Trouble;

    fn start(&self) -> (Position, Point) {
        self.split(self.setup.start.clone())
    }

    fn kind(&self, key: &Position) -> Kind {
        match key.end() {
            Some(end) => Kind::End(end),
            None if key.phase == Phase::Pick => Kind::Choice,
            None => Kind::Chance,
        }
    }

    fn key_bytes(&self) -> u64 {
        self.encounter.opening().bytes()
    }

    fn layer<C: Chance>(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Layer<Position, C>, Failure<Trouble>> {
        let path = Path::across(self.encounter.program(), key.clone(), self.axes);
        let explorer = self.explore::<C>(path, max_work)?;
        let (work, faults) =
            (explorer.work(), explorer.faults.iter().map(|(path, _)| path.region).collect());
        let flows = explorer.stopped.into_iter().map(|(path, chance)| self.flow(path, chance, 0));
        Ok(Layer { flows: flows.collect(), faults, work })
    }

    fn fault(&self, key: &Position, point: Point) -> Failure<Trouble> {
        let (path, max_work) = (Path::at(self.join(key, point)), self.limits.max_work);
        let explored = match self.explore_options::<f64>(path.clone(), max_work) {
            Ok((explorer, _)) if !explorer.faults.is_empty() => Ok(explorer),
            _ => self.explore(path, max_work),
        };
        explored.map_or_else(Failure::from, |explorer| {
            let (path, fault) = explorer.faults.first().expect("a fault holds all over its region");
            Failure::Game(Trouble::Fault(self.encounter.fault(&path.position, fault, true)))
        })
    }

    fn is_lost(&self, key: &Position) -> bool {
        self.has_lost_track(key)
    }

    fn is_endless(&self, key: &Position) -> bool {
        self.encounter.cannot_end(key)
    }
}
