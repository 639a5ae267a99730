//! Works out every value that a formula can come to, with its chance.
//!
//! Equal values are merged after each operator, so a sum of many dice costs little more than one.

use std::any::Any;
use std::borrow::Cow;
use std::sync::OnceLock;

use battle_solve::{Chance, cost};
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::dice::{Dice, MAX_VALUES};
use crate::table::Table;
use crate::{Binary, Fault, FaultKind, Node, Number, Site, Value};

/// What a formula reads.
pub trait Registers {
    /// The contents of a register.
    fn register(&self, index: usize) -> i64;
    /// The value of a local.
    fn local(&self, index: usize) -> Value;
    /// Charges steps of work, and says whether they may be taken.
    fn spend(&self, steps: u64) -> bool;
    /// Whether chances that were worked out before may be used, which takes less work.
    fn recalls(&self) -> bool {
        true
    }
}

/// Different values, each with its chance. None is impossible, and the chances sum to 1.
pub type Spread<'a, C> = Cow<'a, [(Value, C)]>;

type Evaluated<T> = Result<T, Box<Fault>>;

/// A formula that reads nothing, with its spread in floats and in fractions once asked for.
#[derive(Debug)]
pub struct Memo {
    pub(crate) node: Node,
    spreads: [OnceLock<Box<dyn Any + Send + Sync>>; 2],
    table: OnceLock<Option<Table>>,
}

impl Memo {
    pub(crate) fn new(node: Node) -> Self {
        Self { node, spreads: Default::default(), table: OnceLock::new() }
    }

    /// The table to draw from, unless it may meet a fault or has very many values.
    #[inline]
    pub(crate) fn table(&self) -> Option<&Table> {
        self.table.get_or_init(|| Table::new(&self.node)).as_ref()
    }

    fn spread<C: Chance>(&self, registers: &impl Registers) -> Evaluated<Spread<'_, C>> {
        if !registers.recalls() {
            return self.node.spread(registers);
        }
        let slot = &self.spreads[usize::from(C::IS_EXACT)];
        if let Some(known) = slot.get().and_then(|known| known.downcast_ref::<Vec<(Value, C)>>()) {
            return Ok(Cow::Borrowed(known));
        }
        let spread = self.node.spread::<C>(registers)?;
        slot.get_or_init(|| Box::new(spread.to_vec()));
        Ok(spread)
    }
}

impl PartialEq for Memo {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Node {
    /// The value of a formula that does not [roll](Node::rolls); `None` if it meets a roll.
    pub fn value(&self, registers: &impl Registers) -> Evaluated<Option<Value>> {
        macro_rules! sure {
            ($node:expr) => {
                match $node.value(registers)? {
                    Some(value) => value,
                    None => return Ok(None),
                }
            };
        }
        Ok(Some(match self {
            Self::Constant(value) => *value,
            Self::Register(index) => Value::whole(registers.register(*index)),
            Self::TextRegister(index) => Value::Text(registers.register(*index) as u32),
            Self::Local(index) => registers.local(*index),
            Self::Switch(index, variants) => sure!(variants[registers.register(*index) as usize]),
            Self::Unary(operator, inner, site) => {
                operator.apply(sure!(inner)).map_err(|kind| kind.at(*site))?
            }
            Self::Chain(first, rest) => {
                let mut value = sure!(first);
                for (operator, right, site) in rest {
                    value = operator.apply(value, sure!(right)).map_err(|kind| kind.at(*site))?;
                }
                value
            }
            Self::Cases(cases, otherwise) => {
                for (test, value) in cases {
                    if sure!(test).is_true() {
                        return value.value(registers);
                    }
                }
                sure!(otherwise)
            }
            Self::Lookup(grid, labels, site) => {
                let cell = grid.cell([sure!(labels[0]), sure!(labels[1])]);
                sure!(cell.map_err(|kind| kind.at(*site))?)
            }
            Self::Broken => Value::whole(0),
            _ => return Ok(None),
        }))
    }

    /// Every value that the formula can come to.
    pub fn spread<C: Chance>(&self, registers: &impl Registers) -> Evaluated<Spread<'_, C>> {
        if let Some(value) = self.value(registers)? {
            return Ok(vec![(value, C::one())].into());
        }
        let mut mix = Mix { chances: IndexMap::default(), registers };
        match self {
            Self::Fixed(memo) => return memo.spread(registers),
            Self::Switch(index, variants) => {
                return variants[registers.register(*index) as usize].spread(registers);
            }
            Self::Chain(first, rest) => {
                let mut left = first.spread::<C>(registers)?;
                for (operator, right, site) in rest {
                    let right = right.spread(registers)?;
                    left = mix.combined(&left, *operator, &right).map_err(|kind| kind.at(*site))?;
                }
                return Ok(left);
            }
            Self::Unary(operator, inner, site) => {
                (inner.spread::<C>(registers)?.iter())
                    .try_for_each(|(value, chance)| {
                        mix.add(operator.apply(*value)?, chance.clone())
                    })
                    .map_err(|kind| kind.at(*site))?;
            }
            Self::Cases(cases, otherwise) => return mix.cases(cases, otherwise),
            Self::Pick(options) => {
                let share = C::share(1, options.len() as u128);
                options.iter().try_for_each(|option| mix.add_all(option, &share))?;
            }
            Self::Chance(share, site) => {
                (share.spread::<C>(registers)?.iter())
                    .try_for_each(|(share, chance)| mix.coin(share.number()?, chance))
                    .map_err(|kind| kind.at(*site))?;
            }
            Self::Pool(operator, parts, site) => {
                let sizes = parts[0].spread::<C>(registers)?;
                let sizes =
                    sizes.iter().map(|(size, chance)| Ok((pool_size(*size)?, chance.clone())));
                let sizes =
                    sizes.collect::<Result<Vec<_>, FaultKind>>().map_err(|kind| kind.at(*site))?;
                let is_empty = sizes.iter().all(|(size, _)| *size == 0);
                let each = if is_empty { Spread::default() } else { parts[1].spread(registers)? };
                mix.pool(*operator, sizes, &each).map_err(|kind| kind.at(*site))?;
            }
            Self::Reroll(parts) => {
                let mut again = None;
                for (value, chance) in parts[0].spread::<C>(registers)?.iter() {
                    for (truth, share) in parts[1].about(*value).spread::<C>(registers)?.iter() {
                        match truth.is_true() {
                            true => again.get_or_insert_with(C::zero).add(&chance.times(share)),
                            false => mix.add_all(&Self::Constant(*value), &chance.times(share))?,
                        }
                    }
                }
                again.iter().try_for_each(|again| mix.add_all(&parts[0], again))?;
            }
            Self::Dice(parts, _, site) | Self::Range(parts, site) => {
                let [a, b] = [parts[0].spread::<C>(registers)?, parts[1].spread(registers)?];
                for_each_pair(&a, &b, |pair, chance| match (self, whole_numbers(pair)?) {
                    (Self::Dice(_, keep, _), [count, sides]) => {
                        mix.dice(Dice::new(count, sides, *keep)?, &chance)
                    }
                    (_, [from, to]) => mix.range(from, to, &chance),
                })
                .map_err(|kind| kind.at(*site))?;
            }
            Self::Lookup(grid, labels, site) => {
                let [a, b] = [labels[0].spread::<C>(registers)?, labels[1].spread(registers)?];
                let mut cells = Vec::new();
                for_each_pair(&a, &b, |pair, chance| {
                    grid.cell(pair).map(|c| cells.push((c, chance)))
                })
                .map_err(|kind| kind.at(*site))?;
                cells.iter().try_for_each(|(cell, chance)| mix.add_all(cell, chance))?;
            }
            _ => {}
        }
        Ok(mix.take())
    }
}

fn for_each_pair<C: Chance>(
    left: &[(Value, C)],
    right: &[(Value, C)],
    mut visit: impl FnMut([Value; 2], C) -> Result<(), FaultKind>,
) -> Result<(), FaultKind> {
    left.iter()
        .try_for_each(|(a, p)| right.iter().try_for_each(|(b, q)| visit([*a, *b], p.times(q))))
}

/// Both values rounded down.
pub(crate) fn whole_numbers([a, b]: [Value; 2]) -> Result<[i64; 2], FaultKind> {
    let whole = |value: Value| value.number()?.to_i64().ok_or(FaultKind::Overflow);
    Ok([whole(a)?, whole(b)?])
}

/// How many values a range has.
pub(crate) fn range_length(from: i64, to: i64) -> Result<u128, FaultKind> {
    match to.abs_diff(from) {
        _ if from > to => Err(FaultKind::ReversedRange(from, to)),
        gap if gap >= MAX_VALUES as u64 => Err(FaultKind::TooManyValues),
        gap => Ok(u128::from(gap) + 1),
    }
}

/// The most times that a pool's formula may be worked out.
pub(crate) const MAX_POOL: i64 = 1_000;

/// How many times a pool's formula is worked out.
pub(crate) fn pool_size(size: Value) -> Result<u64, FaultKind> {
    match size.number()?.to_i64().ok_or(FaultKind::Overflow)? {
        size @ 0..=MAX_POOL => Ok(size as u64),
        size => Err(FaultKind::PoolSize(size)),
    }
}

/// A spread being gathered.
struct Mix<'r, C, R> {
    chances: IndexMap<Value, C, FxBuildHasher>,
    registers: &'r R,
}

impl<C: Chance, R: Registers> Mix<'_, C, R> {
    fn spend(&self, steps: u64) -> Result<(), FaultKind> {
        self.registers.spend(steps).then_some(()).ok_or(FaultKind::OutOfWork)
    }

    fn add(&mut self, value: Value, chance: C) -> Result<(), FaultKind> {
        self.spend(cost::LOOKUP + chance.work())?;
        self.chances.entry(value).or_insert_with(C::zero).add(&chance);
        (self.chances.len() <= MAX_VALUES).then_some(()).ok_or(FaultKind::TooManyValues)
    }

    /// Adds all that `node` can come to, which it gets to with the chance `reach`.
    fn add_all(&mut self, node: &Node, reach: &C) -> Evaluated<()> {
        for (value, chance) in node.spread::<C>(self.registers)?.iter() {
            self.spend(cost::LOOKUP + chance.work()).map_err(|kind| kind.at(Site::default()))?;
            self.chances.entry(*value).or_insert_with(C::zero).add(&chance.times(reach));
        }
        Ok(())
    }

    fn take<'a>(&mut self) -> Spread<'a, C> {
        Cow::Owned(self.chances.drain(..).collect())
    }

    /// What an operator makes of two spreads. It leaves the mix empty, as it must find it.
    fn combined<'a>(
        &mut self,
        left: &[(Value, C)],
        operator: Binary,
        right: &[(Value, C)],
    ) -> Result<Spread<'a, C>, FaultKind> {
        // A bonus keeps values apart, so none need merging.
        if let (Binary::Add | Binary::Subtract, [(bonus, _)]) = (operator, right) {
            let mut shifted = left.to_vec();
            for (value, chance) in &mut shifted {
                self.spend(cost::LOOKUP + chance.work())?;
                *value = operator.apply(*value, *bonus)?;
            }
            return Ok(shifted.into());
        }
        self.chances.reserve(left.len().max(right.len()));
        for_each_pair(left, right, |[a, b], chance| self.add(operator.apply(a, b)?, chance))?;
        Ok(self.take())
    }

    fn cases<'a>(
        mut self,
        cases: &'a [(Node, Node)],
        otherwise: &'a Node,
    ) -> Evaluated<Spread<'a, C>> {
        let mut reach = C::one();
        let mut last = otherwise;
        for (test, value) in cases {
            let mut chances = [None::<C>, None];
            for (truth, chance) in test.spread::<C>(self.registers)?.iter() {
                chances[usize::from(truth.is_true())].get_or_insert_with(C::zero).add(chance);
            }
            match chances {
                [Some(fails), Some(holds)] => {
                    self.add_all(value, &reach.times(&holds))?;
                    reach = reach.times(&fails);
                }
                [_, None] => {}
                [None, _] => {
                    last = value;
                    break;
                }
            }
        }
        if self.chances.is_empty() {
            return last.spread(self.registers);
        }
        self.add_all(last, &reach)?;
        Ok(self.take())
    }

    fn coin(&mut self, share: Number, reach: &C) -> Result<(), FaultKind> {
        let (heads, all) = share.clamp(Number::ZERO, Number::ONE).parts();
        let faces = [(1, heads), (0, all - heads)].into_iter().filter(|&(_, ways)| ways > 0);
        faces.into_iter().try_for_each(|(face, ways)| {
            self.add(Value::whole(face), C::share(ways as u128, all as u128).times(reach))
        })
    }

    fn range(&mut self, from: i64, to: i64, reach: &C) -> Result<(), FaultKind> {
        let each = C::share(1, range_length(from, to)?).times(reach);
        (from..=to).try_for_each(|value| self.add(Value::whole(value), each.clone()))
    }

    /// Adds one die at a time, so that pools of every size cost no more than the largest.
    fn pool(
        &mut self,
        operator: Binary,
        mut sizes: Vec<(u64, C)>,
        each: &[(Value, C)],
    ) -> Result<(), FaultKind> {
        let mut next = Mix { chances: IndexMap::default(), registers: self.registers };
        let (mut totals, mut rolled) = (Cow::Owned(vec![(Value::whole(0), C::one())]), 0);
        sizes.sort_by_key(|(size, _)| *size);
        for (size, reach) in sizes {
            for die in std::mem::replace(&mut rolled, size)..size {
                let operator = if die == 0 { Binary::Add } else { operator };
                totals = next.combined(&totals, operator, each)?;
            }
            totals.iter().try_for_each(|(total, chance)| self.add(*total, chance.times(&reach)))?;
        }
        Ok(())
    }

    fn dice(&mut self, dice: Dice, reach: &C) -> Result<(), FaultKind> {
        self.spend(dice.operations().saturating_mul(cost::LOOKUP))?;
        let ways = dice.ways();
        let all: UBig = ways.iter().sum();
        (dice.least()..).zip(ways).try_for_each(|(total, ways)| {
            let chance = C::from_ratio(&RBig::from_parts(ways.into(), all.clone()));
            self.add(Value::whole(total), chance.times(reach))
        })
    }
}
