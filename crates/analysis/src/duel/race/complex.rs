//! The little complex arithmetic that waves need.

use std::ops::{Add, Div, Mul, Sub};

/// A real and an imaginary part.
#[derive(Clone, Copy, Default)]
pub(super) struct Complex(pub f64, pub f64);

impl Complex {
    pub fn conjugate(self) -> Self {
        Self(self.0, -self.1)
    }

    /// At least the modulus, and quicker to find.
    #[inline]
    pub fn size(self) -> f64 {
        self.0.abs() + self.1.abs()
    }
}

impl Add for Complex {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Complex {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul for Complex {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }
}

impl Mul<f64> for Complex {
    type Output = Self;

    #[inline]
    fn mul(self, scale: f64) -> Self {
        Self(self.0 * scale, self.1 * scale)
    }
}

impl Div for Complex {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self * other.conjugate() * (other.0 * other.0 + other.1 * other.1).recip()
    }
}
