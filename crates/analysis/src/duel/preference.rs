//! Which of some equally valuable moves an optimal fighter prefers.

/// Chances and lengths whose ratio is this close to 1 count as equal.
pub(crate) const PROSPECT_TIE: f64 = 1e-11;

/// What follows from a square or an option.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prospect {
    /// The chance that the fight ends.
    pub ends: f64,
    /// The expected levels to go, counting fights that never end as 0.
    pub levels: f64,
}

/// The index of the likeliest to end, then the quickest, then the first.
pub(crate) fn preferred(prospects: &[Prospect]) -> usize {
    let most_ends = prospects.iter().map(|prospect| prospect.ends).fold(0.0, f64::max);
    let least_ends = most_ends * (1.0 - PROSPECT_TIE);
    let ending = || prospects.iter().enumerate().filter(|(_, p)| p.ends >= least_ends);
    let fewest_levels = ending().map(|(_, prospect)| prospect.levels).fold(f64::MAX, f64::min);
    let most_levels = fewest_levels * (1.0 + PROSPECT_TIE);
    ending().find(|(_, p)| p.levels <= most_levels).map_or(0, |(index, _)| index)
}
