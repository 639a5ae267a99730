//! Refuses numbers that are out of range.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Error, MAX_LEVEL};

/// Refuses a `value` outside `range`; `what` begins the message.
pub(crate) fn check_range<T: PartialOrd + fmt::Display>(
    what: impl fmt::Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Error> {
    if range.contains(&value) {
        return Ok(value);
    }
    let cure = format!("use a value from {} to {}", range.start(), range.end());
    Err(Error::invalid(format!("{what} cannot be {value}"), cure))
}

/// Refuses a level past [`MAX_LEVEL`].
pub fn check_level(level: u32) -> Result<u32, Error> {
    check_range("the level", level, 0..=MAX_LEVEL)
}
