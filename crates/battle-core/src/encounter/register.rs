//! The registers that every fight has. Each fighter's HP follows, and then its other registers.

use crate::Side;

pub const ROUND: usize = 0;
/// It stops at the last FirstUsage, after which levels are alike.
pub const LEVEL: usize = 1;
/// The ticks that have run in this round of timed turns.
pub const CLOCK: usize = 2;
/// 1 while casualties are put off to the end of the round.
pub const DEFERRING: usize = 3;

/// How many stand on a side.
pub const fn standing(side: Side) -> usize {
    4 + side as usize
}

/// The index of the encounter that a run has come to.
pub const LEG: usize = 6;

/// These hold what a step is in the middle of, and are cleared once nothing will read them.
pub const SCRATCH: std::ops::Range<usize> = ATTACKER..hp(0);
pub const ATTACKER: usize = 7;
/// Whom a move is striking, or to whom the event of a trigger has happened.
pub const TARGET: usize = 8;
pub const FIRST_TARGET: usize = 9;
/// The first enemy who stood when the move or the trigger began.
pub const FOE: usize = 10;
pub const INCOMING: usize = 11;
/// What this strike dealt, and what the whole move has.
pub const DEALT: usize = 12;
pub const ALL_DEALT: usize = 13;
pub const HITS_LEFT: usize = 14;
pub const DRAWS_LEFT: usize = 15;
/// 1 while the move's card is in no pile.
pub const CARD: usize = 16;
/// 1 if the move was reached by `then`.
pub const FORCED: usize = 17;
/// 1 once the menu of a pick has a usable move.
pub const OFFERED: usize = 18;
/// The side that won the toss for going first.
pub const LEADER: usize = 19;

pub const fn hp(fighter: usize) -> usize {
    20 + fighter
}
