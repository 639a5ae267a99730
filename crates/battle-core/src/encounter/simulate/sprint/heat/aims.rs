//! Picks a target in each running lane, with few branches that dice decide.

use std::hint::select_unpredictable;
use std::ops::Range;

use battle_formula::code::{Lanes, Slot};

use crate::encounter::group::{Group, WORD};
use crate::encounter::register::{TARGET, hp};

/// For each byte, the place of each of its bits, and then how many they are.
const BITS: [[u8; 16]; 256] = {
    let (mut all, mut at) = ([[0; 16]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            all[byte][all[byte][8] as usize] = bit as u8;
            all[byte][8] += 1;
        }
        at += 1;
    }
    all
};

/// Any of a set, whose members are all in `span`.
#[inline(always)]
pub fn any<const N: usize>(lanes: &mut Lanes<N>, set: Slot, span: &Range<usize>) {
    let (Lanes { cells, crowd, luck }, first) = (lanes, span.start);
    let (columns, words) = (cells.columns(), first / WORD..span.end.div_ceil(WORD));
    let [target, word] = columns.each([TARGET as Slot, set + words.start as Slot]);
    if span.len() <= 8 && words.len() == 1 {
        crowd.each(move |lane| {
            let bits = &BITS[usize::from((word.get(lane) >> (first % WORD)) as u8)];
            let place = luck[lane].below(bits[8].into()) as usize;
            target.set(lane, (first + usize::from(bits[place % 8])) as i64);
        });
        return;
    }
    crowd.each(move |lane| {
        let mut group = Group::NONE;
        words
            .clone()
            .for_each(|at| group.0[at] = columns.cell(set + at as Slot, lane).get() as u64);
        let place = luck[lane].below(group.len() as u64) as usize;
        target.set(lane, group.iter().nth(place).unwrap_or(0) as i64);
    });
}

/// The first of those in a set whose HP times `sign` is least.
#[inline(always)]
pub fn least<const N: usize>(lanes: &mut Lanes<N>, (set, words): (Slot, usize), sign: i64) {
    let (crowd, columns) = (&lanes.crowd, lanes.cells.columns());
    let least = columns.of(TARGET as Slot);
    crowd.each(move |lane| least.set(lane, i64::MAX));
    for at in 0..words {
        let word = columns.of(set + at as Slot);
        let mut in_any = crowd.lanes().fold(0, |all, lane| all | word.get(lane) as u64);
        while in_any != 0 {
            let fighter = at * WORD + in_any.trailing_zeros() as usize;
            let (bit, hp) = (1 << (fighter % WORD), columns.of(hp(fighter) as Slot));
            crowd.each(move |lane| {
                // With the index in the low bits, the first of equals has the least rank.
                let rank = hp.get(lane) * (sign << u8::BITS) + fighter as i64;
                let rank = select_unpredictable(word.get(lane) & bit != 0, rank, i64::MAX);
                least.set(lane, least.get(lane).min(rank));
            });
            in_any &= in_any - 1;
        }
    }
    crowd.each(move |lane| least.set(lane, least.get(lane) & i64::from(u8::MAX)));
}
