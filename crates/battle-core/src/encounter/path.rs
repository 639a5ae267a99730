//! One way in which a fight is going, for a whole box of values of a few stats at once.
//!
//! Most steps do the same at every HP in a wide range. So a path holds a range for some registers,
//! and asks to be split only where the rules turn out to treat its values differently.

use std::cell::Cell;

use battle_formula::{Fault, FaultKind, Number, Registers, Value};
use battle_solve::Meter;
use battle_solve::cost;
use battle_solve::lattice::{AXES, Change, Region};
use battle_solve::sampling::Luck;

use super::chronicle::Chronicle;
use super::formula::Formula;
use super::group::Group;
use super::position::Position;
use super::program::{Holds, Program};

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

/// The register that each axis counts.
pub type Axes = [Option<u32>; AXES];

/// Who has missed, who has hit, and who has made a crit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Strikes {
    pub missed: Group,
    pub hit: Group,
    pub crit: Group,
    /// Kept only for telling a level event by event.
    pub chronicle: Option<Chronicle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    /// With each ranging register at its lowest.
    pub position: Position,
    pub locals: Vec<Value>,
    /// `None` saves searching them.
    axes: Option<Axes>,
    /// Their values at the start of the path.
    pub region: Region,
    /// For each axis, whether all its values have since become one.
    is_collapsed: [bool; AXES],
    /// How many rounds have begun on the way.
    pub laps: u32,
    /// Whether there has been a strike, or a change of HP or of who stands, on the way.
    pub is_eventful: bool,
    /// Kept only for telling a step.
    pub strikes: Option<Box<Strikes>>,
}

/// What a formula sees of a path. It notes which axes are read.
pub struct View<'a> {
    path: &'a Path,
    meter: &'a Meter,
    axes_read: Cell<u32>,
}

impl Registers for View<'_> {
    #[inline]
    fn register(&self, index: usize) -> i64 {
        if let Some(axis) = self.path.axis_of(index) {
            self.axes_read.set(self.axes_read.get() | 1 << axis);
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
            axes: None,
            region: Region::default(),
            is_collapsed: [false; AXES],
            laps: 0,
            is_eventful: false,
            strikes: None,
        }
    }

    /// The path that starts at every value that the registers on `axes` can have. The fallen stay
    /// so.
    pub fn across(program: &Program, position: Position, axes: Axes) -> Self {
        let mut path =
            Self { axes: Some(axes).filter(|axes| *axes != [None; AXES]), ..Self::at(position) };
        for (axis, index) in (0..AXES).filter_map(|axis| Some((axis, axes[axis]? as usize))) {
            let (register, value) =
                (&program.registers[index], &mut path.position.registers[index]);
            let is_hp = matches!(register.holds, Holds::Hp(_));
            if !is_hp || *value > 0 {
                *value = register.min.max(is_hp.into());
                path.region.low[axis] = *value as u32;
                path.region.high[axis] = register.max.unwrap_or(*value) as u32;
            }
        }
        path
    }

    /// What has become of each axis, where it now counts these registers.
    pub fn changes(&self, now: Axes) -> [Change; AXES] {
        std::array::from_fn(|axis| {
            let Some(index) = now[axis].map(|index| index as usize) else { return Change::By(0) };
            let (from, to) = (self.region.low[axis], self.position.registers[index]);
            match self.is_collapsed[axis] || self.register_of(axis) != Some(index) {
                true => Change::To(to as u32),
                false => Change::By((to - i64::from(from)) as i32),
            }
        })
    }

    fn register_of(&self, axis: usize) -> Option<usize> {
        Some(self.axes.as_ref()?[axis]? as usize)
    }

    #[inline(always)]
    pub fn axis_of(&self, index: usize) -> Option<usize> {
        self.axes.as_ref()?.iter().position(|&counted| counted == Some(index as u32))
    }

    /// Whether any register has a range.
    #[inline]
    pub fn has_ranges(&self) -> bool {
        self.axes.is_some()
    }

    #[inline]
    fn width(&self, axis: usize) -> u32 {
        if self.is_collapsed[axis] { 0 } else { self.region.high[axis] - self.region.low[axis] }
    }

    /// The least and the most that a register holds.
    #[inline]
    pub fn range(&self, index: usize) -> (i64, i64) {
        let low = self.position.registers[index];
        (low, low + self.axis_of(index).map_or(0, |axis| self.width(axis).into()))
    }

    /// Asks for a split unless a register's values are all below `edge`, or all from there up.
    #[inline]
    pub fn part_at(&self, index: usize, edge: i64) -> Result<(), Interrupt> {
        let (low, high) = self.range(index);
        match self.axis_of(index) {
            Some(axis) if low < edge && edge <= high => {
                Err(Interrupt::Split(axis, (edge - low) as u32))
            }
            _ => Ok(()),
        }
    }

    /// Keeps the first `count` values of an axis, and returns a path with the rest.
    pub fn split_off(&mut self, axis: usize, count: u32) -> Self {
        let mut rest = self.clone();
        rest.region.low[axis] += count;
        self.region.high[axis] = rest.region.low[axis] - 1;
        self.register_of(axis).inspect(|&index| rest.position.registers[index] += i64::from(count));
        rest
    }

    /// Adds to a register, within its bounds. Its lowest value changes by as much as all the others
    /// only if the caller `must_know`.
    #[inline(always)]
    pub fn shift(
        &mut self,
        index: usize,
        by: i64,
        [min, max]: [i64; 2],
        must_know: bool,
    ) -> Result<(), Interrupt> {
        let low = self.position.registers[index];
        let sum = low.saturating_add(by);
        if self.axis_of(index).is_some() {
            self.part_at(index, if by < 0 { min - by + 1 } else { max - by + 1 })?;
            if (by >= 0 || sum > min) && sum <= max {
                self.position.registers[index] = sum;
                return Ok(());
            } else if must_know {
                self.part_at(index, low + 1)?;
            }
        }
        // Taking away never meets the Max.
        self.set(index, sum, [min, if by > 0 { max } else { low }]);
        Ok(())
    }

    /// Sets a register, within its bounds.
    #[inline(always)]
    pub fn set(&mut self, index: usize, value: i64, [min, max]: [i64; 2]) {
        self.position.registers[index] = value.min(max).max(min);
        self.axis_of(index).into_iter().for_each(|axis| self.is_collapsed[axis] = true);
    }

    #[inline]
    pub fn assign_local(&mut self, local: usize, value: Value) {
        self.locals.resize(self.locals.len().max(local + 1), Value::whole(0));
        self.locals[local] = value;
    }

    /// Notes whether a fighter's strike has landed.
    pub fn note_strike(&mut self, fighter: usize, lands: bool) {
        self.is_eventful = true;
        if let Some(strikes) = &mut self.strikes {
            let noted = if lands { &mut strikes.hit } else { &mut strikes.missed };
            *noted = *noted | Group::one(fighter);
        }
    }

    /// Notes whether a fighter's strike is a crit.
    pub fn note_crit(&mut self, fighter: usize, is_crit: bool) {
        if let Some(strikes) = self.strikes.as_mut().filter(|_| is_crit) {
            strikes.crit = strikes.crit | Group::one(fighter);
        }
    }

    /// What `work_out` makes of a formula, if that is the same at every value in the path's ranges. It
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
        let view = View { path: self, meter, axes_read: Cell::new(0) };
        let (lowest, read) = (work_out(&view), view.axes_read.get() & !pinned);
        let ranging = (0..AXES).find(|&axis| read >> axis & 1 == 1 && self.width(axis) > 0);
        let Some((axis, index)) = ranging.and_then(|axis| Some((axis, self.register_of(axis)?)))
        else {
            return Ok(lowest);
        };
        let pinned = pinned | 1 << axis;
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
        if let Some(value) = formula.node.constant() {
            return Ok(value);
        }
        charge(formula, meter)?;
        Ok(formula.node.draw(&View { path: self, meter, axes_read: Cell::new(0) }, luck)?)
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

impl Strikes {
    pub fn merge(&mut self, other: Self) {
        self.missed = self.missed | other.missed;
        self.hit = self.hit | other.hit;
        self.crit = self.crit | other.crit;
    }
}
