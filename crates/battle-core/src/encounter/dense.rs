//! An encounter as a lattice, whose counters are the stats that can take the most values.

use std::collections::BTreeMap;

use battle_solve::lattice::{Ending, Flow, Kind, Lattice, Layer, Point};
use battle_solve::{Chance, Failure};

use super::Encounter;
use super::axes::Relays;
use super::explorer::{Explorer, Halt};
use super::path::Path;
use super::position::{Position, Stage};
use super::program::Holds;
use super::register;
use crate::budget::Budget;
use crate::{Error, Job, Limits, Pair, RBig};

/// An [`Encounter`] for the solvers of `battle_solve::lattice`.
pub struct Dense<'e> {
    pub(super) encounter: &'e Encounter,
    pub(super) relays: &'e Relays,
    pub(super) limits: Limits,
    pub(super) setup: Setup<'e>,
    /// How high the stats that can grow for ever may go, if they are cut off.
    pub(super) headroom: Option<i64>,
    pub(super) stake: f64,
}

/// Where a [`Dense`] starts, and who is free of its script.
#[derive(Clone, Copy)]
pub struct Setup<'e> {
    /// The position at level 0.
    pub start: &'e Position,
    /// The sides that may pick any usable move.
    pub optimal: Pair<bool>,
    /// Whether stats may be counters. Without, each position has a key of its own.
    pub has_counters: bool,
    /// Whether the sums of a [`Breakdown`](super::Breakdown) are kept.
    pub keeps_sums: bool,
}

impl<'e> Setup<'e> {
    /// With counters, and without sums.
    pub fn new(start: &'e Position, optimal: Pair<bool>) -> Self {
        Self { start, optimal, has_counters: true, keeps_sums: false }
    }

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
    /// The goal can be this large, which is past the [stake](Dense::stake).
    PastStake(f64),
}

impl Encounter {
    /// Runs a lattice solver. If a stat is no use as a counter, it starts again without that one.
    pub fn solve_dense<T>(
        &self,
        job: Job,
        limits: &Limits,
        solve: impl Fn(&Dense<'_>) -> Result<T, Failure<Trouble>>,
    ) -> Result<T, Error> {
        let setup = Setup::new(self.opening(), [false; 2]);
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
        let mut counted = self.0.folding.counters(self.program(), setup.sorts_twins());
        counted.retain(|_| setup.has_counters);
        let (mut relays, mut stake) = (self.relays(&counted), self.stake());
        loop {
            match solve(&Dense {
                encounter: self,
                relays: &relays,
                limits: *limits,
                setup,
                headroom: None,
                stake,
            }) {
                Ok(answer) => return Ok(answer),
                Err(Failure::Game(Trouble::Ragged(axis))) => relays.0[axis].clear(),
                Err(Failure::Game(Trouble::PastStake(size))) => stake = 16.0 * size,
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
            Halt::Ragged(axis) => Self::Game(Trouble::Ragged(axis)),
            halt => match Failure::<Error>::from(halt) {
                Failure::Exceeded(limit) => limit.into(),
                Failure::Game(error) => Self::Game(Trouble::Fault(error)),
            },
        }
    }
}

impl Dense<'_> {
    /// A position as a key and a point. The key keeps of a counted HP only whether it is 0, and
    /// nothing of any other counter.
    pub fn split(&self, position: Position) -> (Position, Point) {
        let (program, folding) = (self.encounter.program(), &self.encounter.0.folding);
        let (mut key, point) = self.split_unfolded(position);
        match self.setup.sorts_twins() {
            true => folding.fold(program, &mut key),
            false => folding.forget(program, &mut key),
        }
        self.cut_hoards(&mut key);
        (self.split_unfolded(key).0, point)
    }

    /// [`Dense::split`] for a node of the tree, which keeps all that tells it from its siblings.
    pub fn split_unfolded(&self, mut key: Position) -> (Position, Point) {
        let point = self.relays.at(&key).map(|index| {
            let Some(index) = index.map(|index| index as usize) else { return 0 };
            let is_hp = matches!(self.encounter.program().registers[index].holds, Holds::Hp(_));
            let value = &mut key.registers[index];
            std::mem::replace(value, (*value).min(is_hp.into())) as u32
        });
        (key, point)
    }

    pub(super) fn join(&self, key: &Position, point: Point) -> Position {
        let mut position = key.clone();
        for (index, value) in self.relays.at(key).iter().zip(point) {
            index.inspect(|&index| position.registers[index as usize] = value.into());
        }
        position
    }

    /// The path that starts at every position with this key.
    pub(super) fn across(&self, key: &Position) -> Path {
        Path::across(self.encounter.program(), key.clone(), self.relays.at(key))
    }

    /// The children of all the tree's nodes with this key. A flow leads to the number of the pick,
    /// and the child's key; those that come to the same child have not been merged.
    pub fn children(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Layer<(u32, Position), RBig>, Failure<Trouble>> {
        let mut explorer = self.explorer(max_work);
        let mut flows = Vec::new();
        let begun = explorer.scripted(self.across(key))?;
        for ((path, _, chance), pick) in begun.into_iter().zip(0..) {
            flows.extend(explorer.finish_level(path, chance)?.into_iter().map(|(path, chance)| {
                let (region, changes) = (path.region, path.changes(self.relays.at(&path.position)));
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
        Ok(explorer.layer(flows))
    }

    /// For each fighter, the chance of ending with each HP in one of these endings.
    pub fn final_hp<'a>(
        &self,
        endings: impl Iterator<Item = &'a Ending<Position>>,
    ) -> Vec<BTreeMap<u32, f64>> {
        let mut spreads = vec![BTreeMap::new(); self.encounter.fighters().len()];
        for Ending { key, chance, counters, .. } in endings {
            let axes = self.relays.at(key);
            for (fighter, spread) in spreads.iter_mut().enumerate() {
                let mut add = |hp: u32, chance: f64| *spread.entry(hp).or_default() += chance;
                if let Some(axis) =
                    axes.iter().position(|&it| it == Some(register::hp(fighter) as u32))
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
        let (region, changes, laps) =
            (path.region, path.changes(self.relays.at(&path.position)), path.laps);
        Flow { region, changes, chance, laps, option, to: self.split(path.position).0 }
    }

    pub(super) fn explorer<C: Chance>(&self, max_work: u64) -> Explorer<'_, C> {
        let mut explorer =
            Explorer::new(self.encounter.program(), &Limits { max_work, ..self.limits });
        explorer.gains = self.setup.keeps_sums.then(Default::default);
        explorer
    }

    pub(super) fn explore<C: Chance>(
        &self,
        path: Path,
        max_work: u64,
    ) -> Result<Explorer<'_, C>, Halt> {
        let mut explorer = self.explorer(max_work);
        let begun = match path.position.stage {
            Stage::Pick => explorer.scripted(path)?,
            Stage::Over(_) => Vec::new(),
            Stage::Running => vec![(path, Default::default(), C::one())],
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
        match key.stage {
            Stage::Over(end) if !key.has_lost_track => Kind::End(end),
            Stage::Pick => Kind::Choice,
            _ => Kind::Chance,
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
        Ok(self.flows_from(key, false, max_work)?.layer)
    }

    fn fault(&self, key: &Position, point: Point) -> Failure<Trouble> {
        let (path, max_work) = (Path::at(self.join(key, point)), self.limits.max_work);
        if let Some(Err(fault)) =
            key.end().map(|_| self.encounter.score(&path.position, &mut Vec::new()))
        {
            return Failure::Game(Trouble::Fault(fault));
        }
        let explored = match self.explore_options::<f64>(path.clone(), max_work) {
            Ok((explorer, _)) if !explorer.faults.is_empty() => Ok(explorer),
            _ => self.explore(path, max_work),
        };
        explored.map_or_else(Failure::from, |explorer| {
            let (path, fault) = explorer.faults.first().expect("a fault holds all over its region");
            Failure::Game(Trouble::Fault(self.encounter.fault(&path.position, fault, true)))
        })
    }

    fn keeps_sums(&self) -> bool {
        self.setup.keeps_sums
    }

    fn wants_final_points(&self) -> bool {
        self.encounter.score_count() > 0
    }

    fn part(&self, key: &Position) -> usize {
        self.encounter.leg(key)
    }

    fn is_lost(&self, key: &Position) -> bool {
        key.has_lost_track
    }

    fn is_endless(&self, key: &Position) -> bool {
        let counted: Vec<_> = self.relays.0.iter().flatten().map(|&index| index as usize).collect();
        let cut = key.cuts.iter().map(|&(index, _)| index);
        self.encounter.cannot_end_whatever(key, &cut.chain(counted).collect::<Vec<_>>())
    }
}
