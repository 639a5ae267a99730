//! Follows every way in which the next few steps can go, merging the ways that meet.

use std::collections::BTreeMap;

use battle_formula::{Fault, FaultKind, Number, Value};
use battle_solve::Meter;
use battle_solve::lattice::{AXES, Flow, Layer, Region};
use battle_solve::{Chance, Exceeded, Failure, cost};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::accounts::{Entry, Gains};
use super::formula::Formula;
use super::moves::Crit;
use super::op::{Assignment, Op, Seat};
use super::path::{Interrupt, Path};
use super::position::{Intent, Pick, Stage};
use super::program::Program;
use super::script::Picks;
use super::step::{Next, Question};
use crate::{Error, Limits, Pair, Side};

/// How often the ranges of one key may be split. Past this they are no help.
const MAX_SPLITS: u32 = 16_000;

/// After how many pauses in one level to begin looking for a circle.
const FIRST_LOOK: u64 = 16;

pub type Paths<C> = IndexMap<Path, C, FxBuildHasher>;

/// What each side's fighters pick on one level. A side whose turn it is not has nothing.
pub type Picked = Pair<Vec<Intent>>;

/// All that one side may pick, each with its chance.
pub type Options<C> = Vec<(Vec<Intent>, C)>;

/// A part of a path, with what each side may pick on it.
pub type Asked<C> = (Path, Pair<Options<C>>);

/// A path on its way.
struct Branch<C> {
    path: Path,
    chance: C,
    /// How often it has jumped back.
    loops: u32,
    /// It has waited, or has only begun, so it takes its next step at once.
    is_due: bool,
}

/// How far along a path is: its loops, and each call that it is in, with its step last.
type Progress = (u32, SmallVec<[u32; 4]>);

/// Why exploring was given up.
#[derive(Debug)]
pub enum Halt {
    Exceeded(Exceeded),
    /// The rules treat too many values of this axis differently.
    Ragged(usize),
    /// A level can go round in a circle, so its ends cannot be listed.
    Circle,
}

impl From<Halt> for Failure<Error> {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Exceeded(limit) => limit.into(),
            // With no ranges there is nothing to be ragged.
            Halt::Ragged(_) => Exceeded::Work.into(),
            Halt::Circle => Self::Game(Error::invalid(
                "triggers can set each other off for ever within one level, so the tree has no nodes there",
                "limit them with Uses, or ask for the odds, which need no tree",
            )),
        }
    }
}

pub struct Explorer<'p, C> {
    program: &'p Program,
    meter: Meter,
    max_memory: u64,
    /// Paths that go on at once.
    ready: Vec<Branch<C>>,
    /// Paths that wait for others to catch up before the next roll.
    waiting: BTreeMap<Progress, Paths<C>>,
    waiting_count: usize,
    /// Paths that have come to a pick, an ending or a pause.
    pub stopped: Paths<C>,
    pub faults: Vec<(Path, Box<Fault>)>,
    splits: [u32; AXES],
    /// Whether crits are told from high rolls, which only paths with no ranges may ask for.
    pub marks_crits: bool,
    /// It is there only if a breakdown is wanted.
    pub gains: Option<Gains>,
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
            gains: None,
        }
    }

    pub fn work(&self) -> u64 {
        self.meter.spent()
    }

    /// What `ask` comes to for each side that picks, on each part of the path's ranges.
    pub fn ask_pickers(
        &mut self,
        path: Path,
        ask: impl Fn(&mut Path, &Seat, &Meter) -> Result<Picks<C>, Interrupt>,
    ) -> Result<Vec<Asked<C>>, Halt> {
        let (program, mut parts, mut answered) = (self.program, vec![path], Vec::new());
        while let Some(mut path) = parts.pop() {
            let each = program.seats(&path.position).map(|seat| {
                self.meter.charge(program.fighters[seat.fighter].moves.len() as u64 * cost::SETUP);
                Ok((seat.fighter, ask(&mut path, seat, &self.meter)?))
            });
            match each.collect::<Result<Vec<_>, _>>() {
                Ok(each) => {
                    let mut options = [(); 2].map(|()| vec![(Vec::new(), C::one())]);
                    for (fighter, picks) in each {
                        let own = &mut options[program.fighters[fighter].side];
                        *own = self.with_another(&path, own, fighter, &picks)?;
                    }
                    answered.push((path, options));
                }
                Err(interrupt) => {
                    parts.extend(self.interrupted(path, interrupt)?.into_iter().flatten())
                }
            }
        }
        Ok(answered)
    }

    /// A side's options once one more of its fighters picks too.
    fn with_another(
        &self,
        path: &Path,
        options: &Options<C>,
        fighter: usize,
        picks: &[(Option<Pick>, C)],
    ) -> Result<Options<C>, Halt> {
        if options.len() > 1 {
            let count = options.len().saturating_mul(picks.len());
            self.meter.charge((count as u64).saturating_mul(cost::ALLOCATION));
            self.charge(path, count)?;
        }
        let pairs = options.iter().flat_map(|(intents, p)| {
            picks.iter().map(move |&(pick, ref q)| {
                ([&intents[..], &[Intent { fighter, pick }]].concat(), p.times(q))
            })
        });
        Ok(pairs.collect())
    }

    /// Each way in which the scripts pick: the path once the level has begun, and its chance.
    pub fn scripted(&mut self, path: Path) -> Result<Vec<(Path, Picked, C)>, Halt> {
        let (program, mut begun) = (self.program, Vec::new());
        for (path, options) in
            self.ask_pickers(path, |path, seat, meter| program.scripted(path, seat, meter))?
        {
            for (first, p) in &options[Side::A] {
                for (second, q) in &options[Side::B] {
                    self.charge(&path, begun.len())?;
                    let mut path = path.clone();
                    program.begin(&mut path.position, first.iter().chain(second));
                    begun.push((path, [first.clone(), second.clone()], p.times(q)));
                }
            }
        }
        Ok(begun)
    }

    /// What a formula with no dice comes to on each part of a path's ranges.
    pub fn values_of(
        &mut self,
        path: Path,
        formula: &Formula,
    ) -> Result<Vec<(Region, Number)>, Halt> {
        let (mut parts, mut values) = (vec![path], Vec::new());
        while let Some(mut path) = parts.pop() {
            match path.number(formula, &self.meter) {
                Ok(value) => values.push((path.region, value)),
                Err(interrupt) => {
                    parts.extend(self.interrupted(path, interrupt)?.into_iter().flatten())
                }
            }
        }
        Ok(values)
    }

    /// The layer of these flows, with the faults and the gains that were met on the way.
    pub fn layer<K, D>(&mut self, flows: Vec<Flow<K, D>>) -> Layer<K, D> {
        let faults = self.faults.iter().map(|(path, _)| path.region).collect();
        let gains = self.gains.take().map(Gains::finish).unwrap_or_default();
        Layer { flows, faults, gains, work: self.work() }
    }

    /// Follows paths to their next pick, ending or pause, and leaves them in `stopped`.
    pub fn follow(
        &mut self,
        paths: impl DoubleEndedIterator<Item = (Path, C)>,
    ) -> Result<(), Halt> {
        let due = |loops| move |(path, chance)| Branch { path, chance, loops, is_due: true };
        self.ready.extend(paths.rev().map(due(0)));
        loop {
            while let Some(branch) = self.ready.pop() {
                self.advance(branch)?;
            }
            let Some(((loops, _), paths)) = self.waiting.pop_first() else { return Ok(()) };
            self.waiting_count -= paths.len();

            self.ready.extend(paths.into_iter().rev().map(due(loops)));
        }
    }

    /// Follows a path through all pauses, to the end of its level.
    pub fn finish_level(&mut self, path: Path, chance: C) -> Result<Paths<C>, Halt> {
        let (mut paused, mut finished) = (vec![(path, chance)], Paths::default());
        // Brent's method: if the very same paths are paused again, some of them go round.
        let (mut earlier, mut wave) = (Paths::default(), 0_u64);
        while !paused.is_empty() {
            self.follow(std::mem::take(&mut paused).into_iter())?;
            for (mut path, chance) in std::mem::take(&mut self.stopped) {
                path.laps = 0;
                if path.position.stage == Stage::Running {
                    paused.push((path, chance));
                } else {
                    self.charge(&path, finished.len())?;
                    gather(&mut finished, path, chance);
                }
            }
            if !earlier.is_empty()
                && earlier.len() == paused.len()
                && paused.iter().all(|it| earlier.contains_key(&it.0))
            {
                return Err(Halt::Circle);
            }
            wave += 1;
            if wave >= FIRST_LOOK && wave.is_power_of_two() {
                earlier = paused.iter().cloned().collect();
            }
        }
        Ok(finished)
    }

    fn advance(&mut self, mut branch: Branch<C>) -> Result<(), Halt> {
        let program = self.program;
        let interrupt = loop {
            let (op, path) = (program.op(&branch.path.position), &mut branch.path);
            let pauses = match op {
                Op::Pause => path.is_eventful,
                // Rounds can go by with nobody to pick.
                Op::Lap => path.laps > 0,
                _ => false,
            };
            if pauses || path.position.end().is_some() || matches!(op, Op::Pick(_)) {
                self.charge(path, 0)?;
                program.rest(path);
                path.is_eventful = false;
                gather(&mut self.stopped, branch.path, branch.chance);
                return Ok(());
            }
            let question = program.question(op, &path.position);
            let forks = match question {
                Question::Nothing => false,
                Question::Value(formula) => formula.rolls,
                Question::Below(_) | Question::Order => true,
            };
            if !std::mem::take(&mut branch.is_due) && (forks || matches!(op, Op::Join)) {
                self.wait(branch);
                return Ok(());
            }
            self.meter.charge(if matches!(op, Op::Count(_)) { 0 } else { cost::COMPARISON });
            let forked = match (question, op) {
                (_, Op::Assign(Assignment { crit: Some(crit), .. })) if self.marks_crits => {
                    self.fork_on_crit(&mut branch, crit)
                }
                (Question::Order, _) => self.fork_on_order(&mut branch),
                (Question::Below(count), _) => {
                    let places =
                        (0..count as i64).map(|at| (Value::whole(at), C::share(1, count as u128)));
                    Ok(self.fork(&branch, &places.collect::<Vec<_>>()))
                }
                (Question::Value(formula), _) if forks => {
                    path.spread::<C>(formula, &self.meter).map(|mut spread| {
                        if let (Op::Let(local, _), false) = (op, self.marks_crits) {
                            program.merge_read_alike(
                                (&branch.path, *local),
                                &mut spread,
                                &self.meter,
                            );
                        }
                        self.fork(&branch, &spread)
                    })
                }
                (question, _) => {
                    let value = match question {
                        Question::Value(formula) => path.value(formula, &self.meter),
                        _ => Ok(Value::whole(0)),
                    };
                    match value.and_then(|value| self.step(&mut branch, value)) {
                        Ok(()) => continue,
                        Err(interrupt) => Err(interrupt),
                    }
                }
            };
            match forked {
                Ok(result) => return result,
                Err(interrupt) => break interrupt,
            }
        };
        let Branch { path, chance, loops, .. } = branch;
        let halves = self.interrupted(path, interrupt)?.into_iter().flatten();
        self.ready.extend(halves.map(|path| Branch {
            path,
            chance: chance.clone(),
            loops,
            is_due: true,
        }));
        Ok(())
    }

    fn step(
        &mut self,
        Branch { path, loops, chance, .. }: &mut Branch<C>,
        value: Value,
    ) -> Result<(), Interrupt> {
        let (program, from) = (self.program, path.position.step);
        let op = program.op(&path.position);
        let counted = self.gains.as_mut().and_then(|gains| Some((gains, Entry::of(op, path)?)));
        let next = program.step(op, path, value)?;
        counted
            .into_iter()
            .for_each(|(gains, entry)| gains.post(program, entry, path, chance.approximate()));
        program.go(&mut path.position, next);
        *loops += u32::from(matches!(next, Next::To(_)) && path.position.step <= from);
        Ok(())
    }

    fn wait(&mut self, Branch { mut path, chance, loops, .. }: Branch<C>) {
        self.program.liveness().clear_scratch(&mut path);
        let calls = path.position.returns.iter().map(|after| after - 1);
        let paths =
            self.waiting.entry((loops, calls.chain([path.position.step]).collect())).or_default();
        self.waiting_count -= paths.len();
        gather(paths, path, chance);
        self.waiting_count += paths.len();
    }

    fn fork(&mut self, from: &Branch<C>, spread: &[(Value, C)]) -> Result<(), Halt> {
        let mut parts = Vec::new();
        for (value, share) in spread.iter().rev() {
            let chance = from.chance.times(share);
            self.meter.charge(chance.work());
            parts.push(from.path.clone());
            while let Some(path) = parts.pop() {
                self.charge(&path, 0)?;
                let mut branch =
                    Branch { path, chance: chance.clone(), loops: from.loops, is_due: false };
                match self.step(&mut branch, *value) {
                    Ok(()) => self.ready.push(branch),
                    Err(interrupt) => parts
                        .extend(self.interrupted(branch.path, interrupt)?.into_iter().flatten()),
                }
            }
        }
        Ok(())
    }

    fn fork_on_crit(
        &mut self,
        from: &mut Branch<C>,
        (user, crit): &(usize, Crit),
    ) -> Result<Result<(), Halt>, Interrupt> {
        for (happens, share) in from.path.spread::<C>(&crit.happens, &self.meter)?.iter() {
            let mut branch =
                Branch { path: from.path.clone(), chance: from.chance.times(share), ..*from };
            branch.path.note_crit(*user, happens.is_true());
            let damage = &crit.damages[usize::from(happens.is_true())];
            let spread = branch.path.spread::<C>(damage, &self.meter)?;
            if let Err(halt) = self.fork(&branch, &spread) {
                return Ok(Err(halt));
            }
        }
        Ok(Ok(()))
    }

    fn fork_on_order(&mut self, from: &mut Branch<C>) -> Result<Result<(), Halt>, Interrupt> {
        let (mut orders, most) = (Vec::new(), self.max_memory / (2 * from.path.position.bytes()));
        let listed =
            self.program.for_each_order::<C>(&mut from.path, &self.meter, &mut |order, share| {
                orders.push((order, from.chance.times(&share)));
                orders.len() as u64 <= most
            });
        if orders.len() as u64 > most {
            return Ok(Err(Halt::Exceeded(Exceeded::Memory)));
        }
        listed?;
        Ok(orders.into_iter().rev().try_for_each(|(order, chance)| {
            self.charge(&from.path, 0)?;
            let mut path = from.path.clone();
            path.position.order = order;
            self.program.go(&mut path.position, Next::On);
            self.ready.push(Branch { path, chance, ..*from });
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
