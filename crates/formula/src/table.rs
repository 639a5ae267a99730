//! Tables for drawing a formula's value with one random number.

use std::cell::Cell;

use battle_solve::sampling::Luck;

use crate::{Node, Number, Registers, Value};

/// The most work that a table may take to make.
const TABLE_WORK: u64 = 500_000;

/// How many random words there are.
const WORDS: f64 = (1_u64 << u32::BITS) as f64;

/// A formula's values in ascending order, each with the highest random word that gives it.
///
/// A guide table finds the value as fast as the alias method would, and keeps it rising with the
/// word, so that two fights which differ a little mostly roll alike.
#[derive(Clone, Debug)]
pub(crate) struct Table<T = Value> {
    entries: Box<[(u32, T)]>,
    /// By a word's highest byte, the first entry that it can give.
    guide: Box<[u16; 256]>,
}

impl Table {
    /// The table of a formula that reads nothing, unless it may meet a fault or has very many
    /// values.
    pub fn new(node: &Node) -> Option<Self> {
        let mut spread = node.spread::<f64>(&Allowance::default()).ok()?.into_owned();
        spread.sort_by_key(|(value, _)| value.number().unwrap_or(Number::ZERO));
        let mut reached = 0.0;
        let entries = spread.into_iter().map(|(value, chance)| {
            reached += chance;
            (((reached * WORDS).ceil() - 1.0) as u32, value)
        });
        let mut entries: Box<[_]> = entries.collect();
        entries.last_mut()?.0 = u32::MAX;
        let first = |byte: usize| entries.partition_point(|entry| entry.0 < (byte as u32) << 24);
        let guide = Box::new(std::array::from_fn(|byte| first(byte).min(u16::MAX.into()) as u16));
        Some(Self { entries, guide })
    }

    /// If it is the table of a test, the highest word that fails it.
    pub fn bar(&self) -> Option<u32> {
        matches!(*self.entries, [(_, fails), _] if !fails.is_true()).then(|| self.entries[0].0)
    }

    /// The table of what `read` makes of each value, unless it refuses one.
    pub fn read<T>(&self, read: impl Fn(Value) -> Option<T>) -> Option<Table<T>> {
        let entries = self.entries.iter().map(|&(word, value)| Some((word, read(value)?)));
        Some(Table { entries: entries.collect::<Option<_>>()?, guide: self.guide.clone() })
    }
}

impl<T: Copy> Table<T> {
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.entries.iter().map(|entry| entry.1)
    }

    /// One value, by its chance. With only one, it takes no random number.
    #[inline(always)]
    pub fn draw(&self, luck: &mut Luck) -> T {
        if self.is_sure() { self.entries[0].1 } else { self.at(luck.word()) }
    }

    pub fn is_sure(&self) -> bool {
        self.entries.len() == 1
    }

    /// The value that a random word gives.
    #[inline(always)]
    pub fn at(&self, word: u32) -> T {
        let mut at = usize::from(self.guide[(word >> 24) as usize]);
        // The first step is too common for a branch to be foreseen.
        at += usize::from(self.entries[at].0 < word);
        while self.entries[at].0 < word {
            at += 1;
        }
        self.entries[at].1
    }
}

impl Table<i64> {
    /// If it is a plain die, each of whose faces is one more than the last: the lowest, and how many.
    pub fn as_die(&self) -> Option<[i64; 2]> {
        let (lowest, faces) = (self.entries[0].1, self.entries.len() as u64);
        let is_face = |(&(word, value), face): (&(u32, i64), u64)| {
            let edge = ((face + 1) << u32::BITS).div_ceil(faces) - 1;
            lowest.checked_add_unsigned(face) == Some(value) && edge.abs_diff(word.into()) <= 1
        };
        (faces > 1 && self.entries.iter().zip(0..).all(is_face)).then_some([lowest, faces as i64])
    }
}

/// Holds a formula that reads nothing to [`TABLE_WORK`].
#[derive(Default)]
struct Allowance(Cell<u64>);

impl Registers for Allowance {
    fn register(&self, _: usize) -> i64 {
        0
    }

    fn local(&self, _: usize) -> Value {
        Value::whole(0)
    }

    fn spend(&self, steps: u64) -> bool {
        self.0.set(self.0.get().saturating_add(steps));
        self.0.get() <= TABLE_WORK
    }

    /// Whether there is a table, and so what a seed rolls, must not turn on what was solved before.
    fn recalls(&self) -> bool {
        false
    }
}
