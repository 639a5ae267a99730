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
