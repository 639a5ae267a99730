//! How the game gets harder from level to level.

use std::time::Duration;

pub fn ghost_count(level: u32) -> usize {
    level.clamp(1, 3) as usize + 1
}

pub fn turn_length(level: u32) -> Duration {
    Duration::from_millis(match level {
        ..=1 => 170,
        2 => 155,
        3 => 140,
        _ => 130 - 5 * u64::from((level - 4).min(8)),
    })
}

/// The cells that a hunting ghost covers in 100 turns. The player covers 100, and so can always
/// outrun one ghost: the danger is being cornered.
pub fn ghost_pace(level: u32) -> u8 {
    match level {
        ..=1 => 70,
        2 => 74,
        3 => 78,
        _ => 82 + (level - 4).min(8) as u8,
    }
}
