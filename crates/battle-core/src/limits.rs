//! How large an input may be, and how much a job may use.

use battle_solve::{Cancel, Exceeded};

use crate::Limit;

/// The most HP, PP or damage that a fighter or an attack may list.
pub const MAX_VALUE: u32 = 1_000_000;

/// The most attacks that a fighter may have.
pub const MAX_ATTACKS: usize = 1_000;

/// The deepest level that any job looks at.
pub const MAX_LEVEL: u32 = 1_000_000;

/// What one job may use. A job that needs more is refused, or says how far it got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes that the job's tables may take. The default is 4 GiB.
    pub max_memory: u64,
    /// Steps of work, each about a nanosecond. They are counted, not timed, so a result is the
    /// same on every machine. The default is 10^10.
    pub max_work: u64,
    /// Ends the job early, as if its work had run out.
    pub cancel: Cancel,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_memory: 4 << 30, max_work: 10_000_000_000, cancel: Cancel::default() }
    }
}

impl Limits {
    /// The same limits for the general solvers.
    pub fn for_solver(&self) -> battle_solve::Options {
        let mut options = battle_solve::Options::default();
        (options.max_memory, options.max_work) = (self.max_memory, self.max_work);
        (options.max_levels, options.cancel) = (MAX_LEVEL, self.cancel);
        options
    }

    /// The limit that a general solver met, having been given [`Limits::for_solver`].
    pub fn met(&self, exceeded: Exceeded) -> Limit {
        match exceeded {
            Exceeded::Memory => Limit::Memory(self.max_memory),
            Exceeded::Levels => Limit::Levels(MAX_LEVEL),
            Exceeded::Positions => Limit::States(self.for_solver().max_positions.into()),
            _ => Limit::Work(self.max_work),
        }
    }
}
