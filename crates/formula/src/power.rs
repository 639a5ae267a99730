//! Powers and roots.

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::{FaultKind, Number};

/// A root is rounded down to this many parts in one.
const SCALE: i128 = 1_000_000;

/// The most bits in the numbers that settle a root which floats leave in doubt.
const MAX_BITS: u128 = 1 << 16;

/// A whole power exactly, and any other rounded down to six decimals.
pub(crate) fn power(base: Number, exponent: Number) -> Result<Number, FaultKind> {
    if exponent < Number::ZERO && base == Number::ZERO {
        return Err(FaultKind::DivisionByZero);
    }
    let (top, degree) = exponent.parts();
    let base = if top < 0 { Number::ONE.checked_div(base) } else { Some(base) };
    let base = base.ok_or(FaultKind::Overflow)?;
    match degree {
        1 => whole_power(base, top.unsigned_abs()),
        _ if base < Number::ZERO => return Err(FaultKind::NegativeRoot),
        _ if base == Number::ZERO || base == Number::ONE => Some(base),
        _ => scaled_root(base, top.unsigned_abs(), degree as u128)
            .and_then(|scaled| Number::fraction(scaled, SCALE)),
    }
    .ok_or(FaultKind::Overflow)
}

fn whole_power(base: Number, exponent: u128) -> Option<Number> {
    if exponent == 0 {
        return Some(Number::ONE);
    }
    let half = whole_power(base, exponent / 2)?;
    half.checked_mul(half)?.checked_mul(if exponent % 2 == 1 { base } else { Number::ONE })
}

/// `base ^ (power / degree)` in millionths, rounded down.
fn scaled_root(base: Number, power: u128, degree: u128) -> Option<i128> {
    let exponent = power as f64 / degree as f64;
    let estimate = base.approximate().powf(exponent) * SCALE as f64;
    let doubt = estimate * 1e-13 * exponent.max(1.0);
    if (estimate - doubt).floor() == (estimate + doubt).floor() {
        return Some(estimate as i128);
    }
    let [top, bottom] = <[i128; 2]>::from(base.parts()).map(|term| UBig::from(term as u128));
    let bits = (top.bit_len().max(bottom.bit_len()) as u128).saturating_mul(power);
    if bits.saturating_add(degree.saturating_mul(20)) > MAX_BITS {
        return (estimate < 1e30).then_some(estimate as i128);
    }
    let (power, degree) = (power as usize, degree as usize);
    let raised = UBig::from(SCALE as u128).pow(degree) * top.pow(power) / bottom.pow(power);
    raised.nth_root(degree).try_into().ok()
}
