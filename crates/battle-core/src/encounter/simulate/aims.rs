//! Picks one target as a script does, on sets of `W` words, with few branches that dice decide.

use std::ops::Range;

use battle_solve::sampling::Luck;

use crate::encounter::group::{Group, WORD};
use crate::encounter::moves::{Move, Select};
use crate::encounter::register::hp;

/// Up to this many fighters are quicker to go through all than to skip.
const FEW: usize = 16;

/// How one move is aimed.
#[derive(Debug)]
pub struct Aiming {
    reach: Group,
    /// The first slot of the set that its targets must be in.
    set: usize,
    /// From the first that it can reach to the last.
    span: Range<usize>,
    select: Select,
}

impl Aiming {
    pub fn new(one: &Move, reach: Group, set: usize) -> Self {
        let span =
            one.reach.first().unwrap_or(0)..one.reach.iter().last().map_or(0, |last| last + 1);
        let is_sure = span.len() < 2 || (one.aim.select == Select::Any && !one.draws_targets());
        Self { reach, set, span, select: if is_sure { Select::First } else { one.aim.select } }
    }

    /// Those whom the move may be aimed at, unless there are none.
    #[inline(always)]
    pub fn allowed<const W: usize>(&self, slots: &[i64]) -> Option<[u64; W]> {
        let (mut allowed, mut any) = ([0; W], 0);
        for (word, bits) in allowed.iter_mut().enumerate() {
            *bits = self.reach.0[word] & slots[self.set + word] as u64;
            any |= *bits;
        }
        (any != 0).then_some(allowed)
    }

    #[inline(always)]
    pub fn target<const W: usize>(
        &self,
        allowed: [u64; W],
        slots: &[i64],
        luck: &mut Luck,
    ) -> usize {
        match self.select {
            Select::First => first(allowed).unwrap_or(0),
            Select::Any => self.any(allowed, luck),
            Select::Weakest => Self::least(allowed, slots, 1),
            Select::Strongest => Self::least(allowed, slots, -1),
        }
    }

    #[inline(always)]
    fn any<const W: usize>(&self, allowed: [u64; W], luck: &mut Luck) -> usize {
        if self.span.len() <= FEW {
            let (mut listed, mut count) = ([0; FEW], 0);
            for fighter in self.span.clone() {
                listed[count % FEW] = fighter as u8;
                count += usize::from(has(allowed, fighter));
            }
            return listed[luck.below(count as u64) as usize % FEW].into();
        }
        let group = widened(allowed);
        group.iter().nth(luck.below(group.len() as u64) as usize).unwrap_or(0)
    }

    /// With the index in the low bits, the first of equals has the least rank.
    #[inline(always)]
    fn least<const W: usize>(allowed: [u64; W], slots: &[i64], sign: i64) -> usize {
        let mut least = i64::MAX;
        for (word, mut bits) in allowed.into_iter().enumerate() {
            while bits != 0 {
                let fighter = word * WORD + bits.trailing_zeros() as usize;
                least = least.min((sign * slots[hp(fighter)]) << u8::BITS | fighter as i64);
                bits &= bits - 1;
            }
        }
        usize::from(least as u8)
    }
}

#[inline(always)]
fn has<const W: usize>(set: [u64; W], fighter: usize) -> bool {
    set[fighter / WORD % W] >> (fighter % WORD) & 1 == 1
}

#[inline(always)]
pub fn first<const W: usize>(set: [u64; W]) -> Option<usize> {
    let word = set.iter().position(|&bits| bits != 0)?;
    Some(word * WORD + set[word].trailing_zeros() as usize)
}

#[inline(always)]
pub fn widened<const W: usize>(set: [u64; W]) -> Group {
    let mut group = Group::NONE;
    group.0[..W].copy_from_slice(&set);
    group
}

#[inline(always)]
pub fn narrow<const W: usize>(group: &Group) -> [u64; W] {
    std::array::from_fn(|word| group.0[word])
}
