//! Runs loops in the widest registers that the processor has.

/// Compiles `work` once for each set of vector instructions, and runs the best. It and all that it calls
/// must be `#[inline(always)]`.
///
/// The bound matters: a closure that is not taken as an `FnOnce` is called through a shim, which is
/// compiled without those instructions.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// The cells in one vector.
pub(crate) const LANES: usize = 8;

/// Several running sums let the additions overlap. Adding those up in pairs would have the compiler use
/// its narrowest vectors.
#[inline(always)]
pub(crate) fn sum(cells: &[f64]) -> f64 {
    let (chunks, rest) = cells.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in chunks {
        for at in 0..LANES {
            sums[at] += chunk[at];
        }
    }
    sums.iter().sum::<f64>() + rest.iter().sum::<f64>()
}

/// How many cells are summed at once: enough to hide the latency of an addition.
pub(crate) const DEEP: usize = 4 * LANES;

/// `N` numbers, at most [`DEEP`]: so many ones, and then zeros.
#[inline(always)]
pub(crate) fn mask<const N: usize>(ones: usize) -> &'static [f64] {
    static STEP: [[f64; DEEP]; 2] = [[1.0; DEEP], [0.0; DEEP]];
    &STEP.as_flattened()[DEEP - ones..][..N]
}
