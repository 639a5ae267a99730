//! Probabilities as people and programs read them.

use battle_analysis::Estimate;
use battle_core::Probability;
use serde_json::value::RawValue;

use crate::Style;

impl Style {
    /// An exact probability: the fraction if asked for, else rounded.
    pub(crate) fn chance(&self, chance: &Probability) -> String {
        if self.exact { chance.to_string() } else { self.rounded(chance) }
    }

    pub(crate) fn rounded(&self, chance: &Probability) -> String {
        match self.fixed {
            true => chance.to_decimals(self.precision),
            false => format!("{chance:.*}", self.precision),
        }
    }

    pub(crate) fn float(&self, chance: f64) -> String {
        self.rounded(&fraction(chance))
    }

    /// A computed chance. It shows as 0 or 1 only if it is known to be; where the error hides the
    /// difference it shows as a bound, and where the error shows in the digits, as a range.
    pub(crate) fn estimate(&self, estimate: Estimate) -> String {
        let Estimate { value, rest, error, .. } = estimate;
        if error > 1e-6 {
            let [low, high] = estimate.bounds();
            if self.float(low) != self.float(high) {
                return format!("{} to {}", self.float(low), self.float(high));
            }
        }
        if self.fixed {
            self.float(value)
        } else if error > 0.0 && value <= error {
            format!("< 1e-{:02}", places(value + error))
        } else if error > 0.0 && rest <= error {
            format!("> 0.{}", "9".repeat(places(rest + error).clamp(1, 15)))
        } else if rest < 1e-6 {
            // A float has no digits left this close to 1, but its complement has.
            self.rounded(&fraction(rest).complement())
        } else {
            self.float(value)
        }
    }
}

/// The largest `n` for which `bound` is below `10^-n`.
fn places(bound: f64) -> usize {
    (-bound.log10()).ceil().max(1.0) as usize - 1
}

/// A float as the short decimal that it most likely stands for, so that 0.04375 rounds as a half
/// whichever side of it the arithmetic landed on.
fn fraction(chance: f64) -> Probability {
    let decimal = format!("{:.14e}", chance.clamp(0.0, 1.0));
    let exact = decimal.split_once('e').and_then(|(digits, exponent)| {
        let scale =
            battle_core::UBig::from(10_u8).pow((14 - exponent.parse::<i32>().ok()?) as usize);
        Some(Probability::share(digits.replace('.', "").parse().ok()?, scale))
    });
    exact.unwrap_or_default()
}

/// An error bound to two digits, rounded up so that it stays one.
pub(crate) fn error_bound(error: f64) -> String {
    if error >= 0.01 {
        return format!("{:.2}", (error * 100.0).ceil() / 100.0);
    }
    let unit = 10_f64.powf(error.log10().floor() - 1.0);
    format!("{:.1e}", if unit.is_normal() { (error / unit).ceil() * unit } else { 1e-300 })
}

/// All the digits that a float holds, from the fraction itself where a float would underflow.
pub(crate) fn full_precision(chance: &Probability) -> String {
    match chance.to_f64() {
        float if float.is_normal() || chance.is_zero() => format!("{float:?}"),
        _ => format!("{chance:.17}"),
    }
}

/// [`full_precision`] as a JSON number.
pub(crate) fn json_number(chance: &Probability) -> Box<RawValue> {
    RawValue::from_string(full_precision(chance)).expect("a decimal is valid JSON")
}
