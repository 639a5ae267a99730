//! The values that a damage can have, and their chances.

use std::collections::BTreeMap;

use battle_formula::{Binary, Dice, Expr, Kind, Name, Number, Span};
use dashu_int::UBig;

use crate::Probability;

/// The most values that one roll may have.
const MAX_VALUES: i64 = 10_000;
pub const MAX_DICE: i64 = 100;

/// The most big-number operations that keeping dice may take, so that no file is slow to read.
const MAX_WORK: u64 = 2_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Roll {
    /// Dice, and a number added to them. A range is one die.
    Sum(Vec<Throw>, i64),
    /// Each is equally likely.
    OneOf(Vec<i64>),
}

/// Some dice of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Throw {
    pub count: i64,
    pub sides: i64,
    /// How many of the highest count, or if negative, of the lowest.
    pub keep: Option<i64>,
}

impl Throw {
    fn kept(&self) -> i64 {
        self.keep.map_or(self.count, i64::abs)
    }

    /// The dice, if only some of them count.
    fn sifted(&self) -> Option<Dice> {
        Dice::new(self.count, self.sides, Some(self.keep?)).ok()
    }
}

impl Roll {
    /// The lowest and the highest total, before a negative one becomes 0.
    pub fn ends(&self) -> [i64; 2] {
        match self {
            Self::Sum(throws, bonus) => throws.iter().fold([*bonus; 2], |[low, high], throw| {
                [low + throw.kept(), high + throw.kept() * throw.sides]
            }),
            Self::OneOf(all) => [all.iter().min(), all.iter().max()].map(|end| *end.unwrap_or(&0)),
        }
    }

    pub fn is_too_wide(&self) -> bool {
        let throws = match self {
            Self::Sum(throws, _) => throws,
            Self::OneOf(all) => return all.len() as i64 > MAX_VALUES,
        };
        let [low, high] = self.ends();
        high - low >= MAX_VALUES || throws.iter().map(|throw| throw.count).sum::<i64>() > MAX_DICE
    }

    /// Whether a roll that is not too wide still takes too long to work out.
    pub fn is_too_slow(&self) -> bool {
        let Self::Sum(throws, _) = self else { return false };
        let (mut work, mut totals) = (0, 1);
        for (throw, dice) in throws.iter().filter_map(|throw| Some((throw, throw.sifted()?))) {
            let spread = (throw.kept() * (throw.sides - 1)) as u64;
            work += dice.operations() + totals * spread;
            totals += spread;
        }
        work > MAX_WORK
    }

    /// Each damage with its chance, ascending.
    pub fn chances(&self) -> impl Iterator<Item = (u32, Probability)> + use<> {
        let mut ways = BTreeMap::<u32, UBig>::new();
        let mut add = |total: i64, more| *ways.entry(total.max(0) as u32).or_default() += more;
        match self {
            Self::Sum(throws, _) => {
                (self.ends()[0]..).zip(ways_to_roll(throws)).for_each(|(total, n)| add(total, n));
            }
            Self::OneOf(all) => all.iter().for_each(|&total| add(total, UBig::ONE)),
        }
        let all: UBig = ways.values().sum();
        ways.into_iter().map(move |(damage, ways)| (damage, Probability::share(ways, all.clone())))
    }

    pub fn formula(&self, span: &Span) -> Expr {
        let part = |kind| Expr { kind, span: span.clone() };
        let number = |value: &i64| part(Kind::Number(Number::whole(*value)));
        match self {
            Self::Sum(throws, bonus) if throws.is_empty() => number(bonus),
            Self::Sum(throws, bonus) => {
                let dice = throws.iter().map(|&Throw { count, sides, keep }| {
                    (Binary::Add, part(Kind::Dice { count, sides, keep, explodes: false }))
                });
                part(Kind::Chain(number(bonus).into(), dice.collect()))
            }
            Self::OneOf(all) => {
                let (key, typed) = ("pick".into(), "pick".into());
                let pick = Name { owner: None, key, typed, span: span.clone() };
                part(Kind::Call(pick, all.iter().map(number).collect()))
            }
        }
    }
}

/// The number of ways to roll each total, from the lowest up.
fn ways_to_roll(throws: &[Throw]) -> Vec<UBig> {
    let mut ways = vec![UBig::ONE];
    for own in throws.iter().filter_map(Throw::sifted).map(Dice::ways) {
        let mut sums = vec![UBig::ZERO; ways.len() + own.len() - 1];
        for (total, before) in ways.iter().enumerate() {
            sums[total..].iter_mut().zip(&own).for_each(|(sum, own)| *sum += before * own);
        }
        ways = sums;
    }
    for throw in throws.iter().filter(|throw| throw.keep.is_none()) {
        ways =
            (0..throw.count).fold(ways, |ways, _| Dice::with_another(&ways, throw.sides as usize));
    }
    ways
}
