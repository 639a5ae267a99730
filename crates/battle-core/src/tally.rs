//! One fighter's half of the race: a weight for each (own PP, damage dealt).

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use battle_solve::cost::{self, bytes_of};
use battle_solve::fraction::lcm;
use dashu_int::UBig;
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::{Battle, Branch, Error, Probability, Side};

/// A branch's exact weight is a numerator, a denominator and their scaled quotient.
const WEIGH_BRANCH: u64 = 3 * cost::ALLOCATION;

/// A state's entry beside its mass, and its share of the row that holds it.
const STATE_BYTES: u64 = cost::ENTRY_BYTES + cost::WORD_BYTES;

/// What a [`Tally`] adds up: paths, numerators or floating-point chances.
pub trait Mass: Clone + Default {
    /// `self += mass * weight`.
    fn add_product(&mut self, mass: &Self, weight: &Self);
    /// `self += mass`.
    fn add(&mut self, mass: &Self);
    /// The memory that the value takes.
    fn bytes(&self) -> u64;
}

impl Mass for UBig {
    #[inline]
    fn add_product(&mut self, mass: &Self, weight: &Self) {
        if weight.is_one() { *self += mass } else { *self += mass * weight }
    }

    fn add(&mut self, mass: &Self) {
        *self += mass;
    }

    fn bytes(&self) -> u64 {
        bytes_of(self)
    }
}

impl Mass for f64 {
    #[inline]
    fn add_product(&mut self, mass: &Self, weight: &Self) {
        *self += mass * weight;
    }

    fn add(&mut self, mass: &Self) {
        *self += mass;
    }

    fn bytes(&self) -> u64 {
        cost::WORD_BYTES
    }
}

/// Where the states that end a turn with some amount of PP are filed.
#[derive(Clone, Debug)]
pub struct Landing {
    /// The PP to file them under.
    pub pp: u64,
    /// A state whose damage dealt is outside this range is dropped.
    pub keep: RangeInclusive<u32>,
    /// Less damage than this counts as this much, because the difference cannot matter.
    pub floor: u32,
}

impl Landing {
    /// Keeps every state as it is.
    pub fn anywhere(pp: u64) -> Self {
        Self { pp, keep: 0..=u32::MAX, floor: 0 }
    }

    /// Drops every state.
    pub fn nowhere() -> Self {
        Self { keep: u32::MAX..=u32::MAX, ..Self::anywhere(0) }
    }

    /// The damage to file a state under, or `None` to drop it.
    #[inline]
    pub fn place(&self, dealt: u32) -> Option<u32> {
        self.keep.contains(&dealt).then_some(dealt.max(self.floor))
    }
}

/// A sparse table of one fighter's states after some turns.
#[derive(Clone, Debug)]
pub struct Tally<M> {
    rows: BTreeMap<u64, FxHashMap<u32, M>>,
    foe_hp: u32,
}

impl<M: Mass> Tally<M> {
    /// The fighter before its first turn, with all of `mass`.
    pub fn new(battle: &Battle, side: Side, mass: M) -> Self {
        let start = battle.start();
        let rows = [(start.pp[side], FxHashMap::from_iter([(0, mass)]))];
        Self { rows: rows.into(), foe_hp: start.hp[side.foe()] }
    }

    /// Plays the turn at `level`, and returns how many branches left the states. Knock-outs stay
    /// in the table until they are taken.
    pub fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        budget: &mut Budget,
        weigh: impl Fn(&Branch<'_>) -> M,
        land: impl Fn(u64) -> Landing,
    ) -> Result<u64, Error> {
        let mut next = BTreeMap::<u64, FxHashMap<u32, M>>::new();
        let (mut branches, mut cells) = (0, self.states());
        for (&pp, row) in &self.rows {
            let bytes = row.values().next().map_or(0, M::bytes);
            for choice in battle.choices(level, pp) {
                let landing = land(choice.pp_after);
                let target = next.entry(landing.pp).or_default();
                for branch in choice.branches() {
                    let (weight, before) = (weigh(&branch), target.len());
                    let per_state = cost::LOOKUP + cost::product(bytes, weight.bytes());
                    budget.spend(WEIGH_BRANCH + row.len() as u64 * per_state)?;
                    for (dealt, mass) in row {
                        let dealt = (dealt + branch.outcome.damage).min(self.foe_hp);
                        if let Some(dealt) = landing.place(dealt) {
                            target.entry(dealt).or_default().add_product(mass, &weight);
                        }
                    }
                    branches += row.len() as u64;
                    cells += (target.len() - before) as u64;
                    // Twice over: the other fighter has a table too.
                    budget.fit(2 * cells * (bytes + STATE_BYTES))?;
                }
            }
        }
        next.retain(|_, row| !row.is_empty());
        self.rows = next;
        Ok(branches)
    }

    /// Removes the states in which the foe is knocked out, and returns their mass.
    pub fn take_knockouts(&mut self) -> M {
        let mut total = M::default();
        self.rows.retain(|_, row| {
            row.remove(&self.foe_hp).inspect(|mass| total.add(mass));
            !row.is_empty()
        });
        total
    }

    /// Removes the states with this much PP, and returns their damage dealt and mass.
    pub fn take_row(&mut self, pp: u64) -> impl Iterator<Item = (u32, M)> + use<M> {
        self.rows.remove(&pp).into_iter().flatten()
    }

    /// The amounts of PP that some state has, ascending.
    pub fn pp_values(&self) -> impl Iterator<Item = u64> {
        self.rows.keys().copied()
    }

    /// Each state's damage dealt and mass.
    pub fn cells(&self) -> impl Iterator<Item = (u32, &M)> {
        self.rows.values().flatten().map(|(&dealt, mass)| (dealt, mass))
    }

    /// The number of distinct states.
    pub fn states(&self) -> u64 {
        self.rows.values().map(|row| row.len() as u64).sum()
    }

    /// The mass of all states.
    pub fn total(&self) -> M {
        let mut total = M::default();
        self.cells().for_each(|(_, mass)| total.add(mass));
        total
    }
}

impl Tally<f64> {
    /// Removes the states whose chance is at most `threshold`, and returns their total.
    pub fn drop_below(&mut self, threshold: f64) -> f64 {
        let mut dropped = 0.0;
        self.rows.retain(|_, row| {
            dropped +=
                row.extract_if(|_, chance| *chance <= threshold).map(|(_, c)| c).sum::<f64>();
            !row.is_empty()
        });
        dropped
    }
}

impl Tally<UBig> {
    /// [`Tally::advance`] for masses that are the numerators of chances with one denominator, which
    /// spares a gcd on every addition. Returns the factor by which that denominator grows.
    pub fn advance_exactly(
        &mut self,
        battle: &Battle,
        level: u32,
        budget: &mut Budget,
        land: impl Fn(u64) -> Landing,
    ) -> Result<UBig, Error> {
        let scale = common_scale(battle, level, self.pp_values());
        self.advance(battle, level, budget, |branch| scaled(&branch.chance(), &scale), land)?;
        Ok(scale)
    }
}

/// A common denominator for the branches at `level` from these amounts of PP.
pub fn common_scale(battle: &Battle, level: u32, pp_values: impl Iterator<Item = u64>) -> UBig {
    let mut seen = rustc_hash::FxHashSet::default();
    pp_values
        .flat_map(|pp| battle.choices(level, pp))
        .filter(|choice| seen.insert((choice.attack, choice.out_of)))
        .flat_map(|choice| choice.branches())
        .fold(UBig::ONE, |scale, branch| lcm(scale, branch.chance().denominator()))
}

/// The numerator of `chance` over `scale`, which its denominator must divide.
pub fn scaled(chance: &Probability, scale: &UBig) -> UBig {
    scale / chance.denominator() * chance.numerator()
}
