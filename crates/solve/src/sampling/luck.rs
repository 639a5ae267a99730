//! The random numbers of one run, and of many side by side.

/// Random numbers that depend only on a seed and the index of a run.
///
/// Each draw takes one word and rises with it. So two games that differ a little mostly go the same
/// way, and the difference between their odds is far less noisy than either.
///
/// A word is a keyed hash of a counter. It has 32 bits, so that vector instructions make many at once,
/// and each chance is right to within 2^-32.
#[derive(Clone, Copy)]
pub struct Luck {
    /// Together they are the run's 64-bit key.
    origin: u32,
    salt: u32,
    counter: u32,
}

/// What the counter goes up by for a word, and for an event. No few of one equal a few of the other.
const STEP: u32 = 0x9e37_79b9;
const STRIDE: u32 = 0x91e1_0da5;

/// The word at `index` in a scrambled copy of the SplitMix64 sequence that `key` names.
#[inline]
fn derived(key: u64, index: u64) -> u64 {
    let next = |state: u64| {
        let word = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    };
    next(key ^ next(index))
}

impl Luck {
    /// The numbers for one run of a simulation.
    #[inline]
    pub fn new(seed: u64, run: u64) -> Self {
        // Scrambling the seed twice keeps it from being interchangeable with the run.
        let key = derived(derived(0, seed), run);
        Self { origin: key as u32, salt: (key >> 32) as u32, counter: key as u32 }
    }

    /// Goes on with the numbers kept for the `index`th event of a [kind](Self::events), however many
    /// were drawn before it. No event may come twice.
    #[inline(always)]
    pub fn turn_to(&mut self, kind: u32, index: u32) {
        self.counter = self.origin.wrapping_add(kind.wrapping_add(index).wrapping_mul(STRIDE));
    }

    /// A kind of event, far from those of other names.
    pub fn events(name: u64) -> u32 {
        derived(0, name) as u32
    }

    /// The next 32 random bits.
    #[inline(always)]
    pub fn word(&mut self) -> u32 {
        self.counter = self.counter.wrapping_add(STEP);
        self.heading()
    }

    /// One more word, for an event that has just been [turned to](Self::turn_to). The event's other
    /// words are the same whether or not it is asked for.
    #[inline(always)]
    pub fn heading(&self) -> u32 {
        // The multipliers are those that Chris Wellons's hash prospector rates the least biased.
        let word = (self.counter ^ self.counter >> 16).wrapping_mul(0x21f0_aaad);
        let word = (word ^ word >> 15 ^ self.salt).wrapping_mul(0x735a_2d97);
        word ^ word >> 15
    }

    /// A word as a number from 0 to below 1.
    #[inline]
    pub fn share_of(word: u32) -> f64 {
        f64::from(word) / (1_u64 << u32::BITS) as f64
    }

    /// A whole number from 0 to below `count`.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(count)) >> u32::BITS) as u64
    }

    /// A number from 0 to below 1.
    #[inline]
    pub fn share(&mut self) -> f64 {
        Self::share_of(self.word())
    }

    /// An index in proportion to its weight, if any is above 0.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
        let (mut left, mut chosen) = (self.share() * weights.clone().sum::<f64>(), None);
        for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
            (left, chosen) = (left - weight, Some(index));
            if left < 0.0 {
                break;
            }
        }
        chosen
    }
}

/// The [`Luck`] of `N` runs, field by field, so that a loop over them all can be vectorised.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Lucks<const N: usize> {
    origins: [u32; N],
    salts: [u32; N],
    counters: [u32; N],
}

impl<const N: usize> Default for Lucks<N> {
    fn default() -> Self {
        Self { origins: [0; N], salts: [0; N], counters: [0; N] }
    }
}

impl<const N: usize> Lucks<N> {
    /// One run's.
    #[inline(always)]
    pub fn get(&self, at: usize) -> Luck {
        Luck { origin: self.origins[at], salt: self.salts[at], counter: self.counters[at] }
    }

    /// Replaces one run's.
    #[inline(always)]
    pub fn put(&mut self, at: usize, Luck { origin, salt, counter }: Luck) {
        (self.origins[at], self.salts[at], self.counters[at]) = (origin, salt, counter);
    }

    /// What `draw` makes of one run's numbers, which are used up only if it `counts`.
    #[inline(always)]
    pub fn draw<T>(&mut self, at: usize, counts: bool, draw: impl FnOnce(&mut Luck) -> T) -> T {
        let mut luck = self.get(at);
        let drawn = draw(&mut luck);
        self.counters[at] =
            std::hint::select_unpredictable(counts, luck.counter, self.counters[at]);
        drawn
    }
}
