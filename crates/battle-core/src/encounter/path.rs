//! One way in which a fight is going, for a whole box of HP values at once.
//!
//! Most steps do the same at every HP in a wide range. So a path holds a range for some fighters,
//! and asks to be split only where the rules turn out to treat its values differently.

use std::cell::Cell;

use battle_formula::{Fault, FaultKind, Number, Registers, Value};
use battle_solve::Meter;
use battle_solve::cost;
use battle_solve::lattice::{AXES, Change, Region};
use battle_solve::sampling::Luck;

use super::position::Position;
use super::program::{Formula, Group, Program, register};
use crate::Pair;

/// Why a step could not be taken as it stood. It has then changed nothing.
#[derive(Debug)]
pub enum Interrupt {
    /// The first so many values on this axis go one way, and the next goes another.
    Split(usize, u32),
    Fault(Box<Fault>),
}

impl From<Box<Fault>> for Interrupt {
    fn from(fault: Box<Fault>) -> Self {
        Self::Fault(fault)
    }
}

/// The fighter whose HP each axis counts.
pub type Axes = [Option<u8>; AXES];

/// For each side, whether it has missed, whether it has hit, and whether it has made a crit.
pub type Strikes = Pair<[bool; 3]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// With each ranging HP at its lowest.
    pub position: Position,
    pub locals: Vec<Value>,
    axes: Axes,
    /// The fighters on `axes`, which saves searching for those who are not.
    counted: Group,
    /// The HP at the start of the path.
    pub region: Region,
    /// For each axis, whether all its values have since become one.
    is_collapsed: [bool; AXES],
    /// How many rounds have begun on the way.
    pub laps: u32,
    /// Whether there has been a strike or a change of HP on the way.
    pub is_eventful: bool,
    /// Kept only for telling a step.
    pub strikes: Option<Strikes>,
}

/// What a formula sees of a path. It notes whose HP is read.
pub struct View<'a> {
    path: &'a Path,
    meter: &'a Meter,
    hp_read: Cell<u64>,
}

impl Registers for View<'_> {
    #[inline]
    fn register(&self, index: usize) -> i64 {
        let fighter = index.wrapping_sub(register::hp(0));
        if fighter < u64::BITS as usize {
            self.hp_read.set(self.hp_read.get() | 1 << fighter);
        }
        self.path.position.registers[index]
    }

    #[inline]
    fn local(&self, index: usize) -> Value {
        self.path.locals.get(index).copied().unwrap_or(Value::whole(0))
    }

    #[inline]
    fn spend(&self, steps: u64) -> bool {
        self.meter.spend(steps).is_ok()
    }
}

impl Path {
    /// The path that starts at one position.
    pub fn at(position: Position) -> Self {
        Self {
            position,
            locals: Vec::new(),
            axes: [None; AXES],
            counted: Group::default(),
            region: Region::default(),
            is_collapsed: [false; AXES],
            laps: 0,
            is_eventful: false,
            strikes: None,
        }
    }

    /// The path that starts at every HP that the standing fighters on `axes` can have.
    pub fn across(program: &Program, position: Position, axes: Axes) -> Self {
        let counted = axes.into_iter().flatten().map(usize::from).collect();
        let mut path = Self { axes, counted, ..Self::at(position) };
        for (axis, fighter) in axes.iter().enumerate() {
            if let Some(fighter) = fighter.map(usize::from).filter(|&f| path.position.stands(f)) {
                let bounds = &program.registers[register::hp(fighter)];
                let low = bounds.min.max(1);
                path.position.registers[register::hp(fighter)] = low;
                path.region.low[axis] = low as u32;
                path.region.high[axis] = bounds.max.unwrap_or(low) as u32;
            }
        }
        path
    }

    /// What has become of the HP on each axis.
    pub fn changes(&self) -> [Change; AXES] {
        std::array::from_fn(|axis| {
            let Some(fighter) = self.axes[axis] else { return Change::By(0) };
            let (from, to) =
                (self.region.low[axis], self.position.registers[register::hp(fighter.into())]);
            match self.is_collapsed[axis] {
                true => Change::To(to as u32),
                false => Change::By((to - i64::from(from)) as i32),
            }
        })
    }

    #[inline]
    fn axis_of(&self, fighter: usize) -> Option<usize> {
        if !self.counted.has(fighter) {
            return None;
        }
        self.axes.iter().position(|&on_axis| on_axis == Some(fighter as u8))
    }

    #[inline]
    fn width(&self, axis: usize) -> u32 {
        if self.is_collapsed[axis] { 0 } else { self.region.high[axis] - self.region.low[axis] }
    }

    /// The least and the most HP that a fighter has.
    #[inline]
    pub fn hp(&self, fighter: usize) -> (i64, i64) {
        let low = self.position.registers[register::hp(fighter)];
        (low, low + self.axis_of(fighter).map_or(0, |axis| self.width(axis).into()))
    }

    /// Asks for a split unless a fighter's HP is all below `edge`, or all from there up.
    #[inline]
    pub fn part_at(&self, fighter: usize, edge: i64) -> Result<(), Interrupt> {
        let (low, high) = self.hp(fighter);
        match self.axis_of(fighter) {
            Some(axis) if low < edge && edge <= high => {
                Err(Interrupt::Split(axis, (edge - low) as u32))
            }
            _ => Ok(()),
        }
    }

    /// A fighter's HP, once that is one value.
    pub fn exact_hp(&self, fighter: usize) -> Result<i64, Interrupt> {
        let (low, _) = self.hp(fighter);
        self.part_at(fighter, low + 1).map(|()| low)
    }

    /// Keeps the first `count` values of an axis, and returns a path with the rest.
    pub fn split_off(&mut self, axis: usize, count: u32) -> Self {
        let mut rest = self.clone();
        rest.region.low[axis] += count;
        self.region.high[axis] = rest.region.low[axis] - 1;
        let fighter = self.axes[axis].map_or(0, usize::from);
        rest.position.registers[register::hp(fighter)] += i64::from(count);
        rest
    }

    /// Adds to a standing fighter's HP, within its bounds. Returns by how much it changed, which is
    /// true of the whole range only if `must_know`.
    #[inline]
    pub fn shift_hp(
        &mut self,
        program: &Program,
        fighter: usize,
        by: i64,
        must_know: bool,
    ) -> Result<i64, Interrupt> {
        if !self.position.stands(fighter) {
            return Ok(0);
        }
        let bounds = &program.registers[register::hp(fighter)];
        let (min, max) = (bounds.min, bounds.max.unwrap_or(0));
        let by = by.clamp(-max, max);
        self.part_at(fighter, if by < 0 { min - by + 1 } else { max - by + 1 })?;
        let (low, _) = self.hp(fighter);
        if (by >= 0 || low + by > min) && low + by <= max {
            self.position.registers[register::hp(fighter)] += by;
            self.is_eventful |= by != 0;
            return Ok(by);
        } else if must_know {
            self.exact_hp(fighter)?;
        }
        self.set_hp(program, fighter, low + by);
        Ok(self.hp(fighter).0 - low)
    }

    /// Sets a standing fighter's HP, within its bounds.
    pub fn set_hp(&mut self, program: &Program, fighter: usize, hp: i64) {
        if !self.position.stands(fighter) {
            return;
        }
        let bounds = &program.registers[register::hp(fighter)];
        let hp = hp.clamp(bounds.min, bounds.max.unwrap_or(0));
        self.position.registers[register::hp(fighter)] = hp;
        self.position.registers[register::standing(program.fighters[fighter].side)] -=
            i64::from(hp == 0);
        self.axis_of(fighter).into_iter().for_each(|axis| self.is_collapsed[axis] = true);
        self.is_eventful = true;
    }

    /// What `work_out` makes of a formula, if that is the same at every HP in the path's ranges. It
    /// is tried only on those that it reads, and only at the values where it may change.
    fn uniformly<T: PartialEq>(
        &mut self,
        (formula, meter): (&Formula, &Meter),
        work_out: &mut impl FnMut(&View<'_>) -> Result<T, Box<Fault>>,
    ) -> Result<T, Interrupt> {
        Ok(self.scan(0, (formula, meter), work_out)??)
    }

    /// `pinned` has a bit for each axis that is being scanned already.
    fn scan<T: PartialEq>(
        &mut self,
        pinned: u32,
        task @ (formula, meter): (&Formula, &Meter),
        work_out: &mut impl FnMut(&View<'_>) -> Result<T, Box<Fault>>,
    ) -> Result<Result<T, Box<Fault>>, Interrupt> {
        let view = View { path: self, meter, hp_read: Cell::new(0) };
        let (lowest, read) = (work_out(&view), view.hp_read.get());
        let ranging = (0..AXES).find_map(|axis| {
            let fighter = self.axes[axis].filter(|fighter| read >> fighter & 1 == 1)?;
            (pinned >> axis & 1 == 0 && self.width(axis) > 0)
                .then_some((axis, usize::from(fighter)))
        });
        let Some((axis, fighter)) = ranging else { return Ok(lowest) };
        let (index, pinned) = (register::hp(fighter), pinned | 1 << axis);
        let (low, first) = (self.position.registers[index], self.scan(pinned, task, work_out)?);
        let (width, edges) = (self.width(axis), formula.node.edges(index));
        let every = (1..=width).take_while(|_| edges.is_none());
        let at_edges = edges.iter().flatten().map(|edge| edge.saturating_sub(low));
        let at_edges = at_edges.filter(|count| (1..=width.into()).contains(count));
        let differs = every.chain(at_edges.map(|count| count as u32)).find(|&count| {
            self.position.registers[index] = low + i64::from(count);
            !self.scan(pinned, task, work_out).is_ok_and(|other| other == first)
        });
        self.position.registers[index] = low;
        differs.map_or(Ok(first), |count| Err(Interrupt::Split(axis, count)))
    }

    /// Whether any HP has a range.
    #[inline]
    pub fn has_ranges(&self) -> bool {
        self.counted != Group::default()
    }

    /// The value of a formula that rolls no dice.
    #[inline(always)]
    pub fn value(&mut self, formula: &Formula, meter: &Meter) -> Result<Value, Interrupt> {
        match formula.node.constant() {
            Some(value) => Ok(value),
            None => self.worked_out(formula, meter),
        }
    }

    fn worked_out(&mut self, formula: &Formula, meter: &Meter) -> Result<Value, Interrupt> {
        self.uniformly((formula, meter), &mut |view| {
            charge(formula, meter)?;
            match formula.node.value(view)? {
                Some(value) => Ok(value),
                // A fault among constants is kept in the form of a roll.
                None => Ok(formula.node.spread::<f64>(view)?[0].0),
            }
        })
    }

    /// The number that a formula which rolls no dice comes to.
    #[inline(always)]
    pub fn number(&mut self, formula: &Formula, meter: &Meter) -> Result<Number, Interrupt> {
        number(self.value(formula, meter)?, formula)
    }

    /// One value of a formula, on a path with no ranges.
    pub fn draw(
        &self,
        formula: &Formula,
        meter: &Meter,
        luck: &mut Luck,
    ) -> Result<Value, Interrupt> {
        charge(formula, meter)?;
        Ok(formula.node.draw(&View { path: self, meter, hp_read: Cell::new(0) }, luck)?)
    }

    /// Every value that a formula can come to, with its chance.
    pub fn spread<'f, C: battle_solve::Chance>(
        &mut self,
        formula: &'f Formula,
        meter: &Meter,
    ) -> Result<battle_formula::Spread<'f, C>, Interrupt> {
        self.uniformly((formula, meter), &mut |view| {
            charge(formula, meter).and_then(|()| formula.node.spread(view))
        })
    }
}

fn charge(formula: &Formula, meter: &Meter) -> Result<(), Box<Fault>> {
    let is_allowed = meter.spend(cost::SETUP + formula.size * cost::COMPARISON).is_ok();
    is_allowed.then_some(()).ok_or_else(|| FaultKind::OutOfWork.at(formula.site))
}

/// A formula's value as a number.
#[inline]
pub fn number(value: Value, formula: &Formula) -> Result<Number, Interrupt> {
    Ok(value.number().map_err(|kind| kind.at(formula.site))?)
}
