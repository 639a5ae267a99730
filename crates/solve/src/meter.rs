//! How an algorithm is held to limits that it knows nothing about.

/// Counts a job's work and checks its memory, in the units of [`cost`](crate::cost).
pub trait Meter {
    /// The refusal of a job that passes a limit.
    type Error;

    /// Charges `steps` of work, on top of all that was charged before.
    fn spend(&mut self, steps: u64) -> Result<(), Self::Error>;

    /// Checks that the job may hold this many bytes in all.
    fn fit(&self, bytes: u64) -> Result<(), Self::Error>;
}
