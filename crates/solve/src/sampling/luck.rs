//! The random numbers of one run.

/// Random numbers that depend only on a seed and the index of a run.
///
/// Each draw takes one word and rises with it. So two games that differ a little mostly go the same
/// way, and the difference between their odds is far less noisy than either.
#[derive(Clone)]
pub struct Luck {
    run: u64,
    /// The state of a SplitMix64 generator. A crate's would cost a call for each reseeding.
    state: u64,
}

/// An odd number with no relation to the generator's own step, so that two events share no numbers.
const STRIDE: u64 = 0xd1b5_4a32_d192_ed03;

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn scrambled(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

#[inline(always)]
fn share_of(word: u64) -> f64 {
    (word >> 11) as i64 as f64 / (1_u64 << 53) as f64
}

/// The word at `index` in a scrambled copy of the sequence that `key` names.
#[inline]
fn derived(key: u64, index: u64) -> u64 {
    let next = |state: u64| scrambled(state.wrapping_add(STEP));
    next(key ^ next(index))
}

impl Luck {
    /// The numbers for one run of a simulation.
    #[inline]
    pub fn new(seed: u64, run: u64) -> Self {
        // Scrambling the seed twice keeps it from being interchangeable with the run.
        let run = derived(derived(0, seed), run);
        Self { run, state: run }
    }

    /// Goes on with the numbers kept for one event of this run, however many were drawn before it.
    /// No event may come twice, and those of different kinds should be [far apart](Self::events).
    #[inline]
    pub fn turn_to(&mut self, event: u64) {
        self.state = self.run.wrapping_add(event.wrapping_mul(STRIDE));
    }

    /// The first of the events of one kind, which are numbered on from there.
    pub fn events(kind: u64) -> u64 {
        derived(0, kind) >> 1
    }

    /// The next 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(STEP);
        scrambled(self.state)
    }

    /// A whole number from 0 to below `count`. Each chance is right to within 2^-64.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(count)) >> 64) as u64
    }

    /// A number from 0 to below 1.
    #[inline]
    pub fn share(&mut self) -> f64 {
        share_of(self.word())
    }

    /// One more such number, for an event that has just been [turned to](Self::turn_to). The event's
    /// other numbers are the same whether or not it is asked for.
    #[inline]
    pub fn heading(&self) -> f64 {
        share_of(scrambled(self.state))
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
