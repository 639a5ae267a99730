//! Solves one loop of squares by closing a lower and an upper bound in on its values.

use battle_core::Error;
use battle_core::budget::Budget;
use battle_solve::cost;

/// A square's chooser and bounds, and the two more pairs of bounds that a standoff needs.
const SQUARE_BYTES: u64 = 10 * cost::WORD_BYTES;

/// Who picks the move at a square.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Chooser {
    /// A random fighter that is sure to try for damage sooner or later.
    Chance,
    /// A fighter who wants the value times this sign to be high.
    Player(f64),
}

/// A move is worth `exit`, plus `stay` times the value of square `to`.
struct Move {
    exit: f64,
    stay: f64,
    to: u32,
    /// It is sure to stay in the loop.
    is_idle: bool,
}

/// Squares that lead to each other. The buffers are reused from loop to loop.
#[derive(Default)]
pub(super) struct Loop {
    /// Each square's chooser, and where its moves end.
    squares: Vec<(Chooser, usize)>,
    moves: Vec<Move>,
    /// Each square's lower and upper bound.
    bounds: Vec<[f64; 2]>,
}

impl Loop {
    /// The memory for this many pairs of nodes, each with this many moves between its two sides.
    pub fn bytes(pairs: usize, moves: usize) -> u64 {
        pairs as u64 * (2 * SQUARE_BYTES + (moves * size_of::<Move>()) as u64)
    }

    pub fn clear(&mut self) {
        self.squares.clear();
        self.moves.clear();
    }

    pub fn add_move(&mut self, exit: f64, stay: f64, to: usize, is_idle: bool) {
        self.moves.push(Move { exit, stay, to: to as u32, is_idle });
    }

    /// Adds the square whose moves were just added.
    pub fn add_square(&mut self, chooser: Chooser) {
        self.squares.push((chooser, self.moves.len()));
    }

    pub fn value(&self, square: usize) -> f64 {
        let [low, high] = self.bounds[square];
        f64::midpoint(low, high)
    }

    /// Tightens the bounds until they are within `gap` or rounding stops them. Returns their gap.
    pub fn solve(&mut self, gap: f64, budget: &mut Budget) -> Result<f64, Error> {
        let can_stall = self.squares.iter().all(|(chooser, _)| *chooser != Chooser::Chance)
            && self.moves.iter().any(|one| one.is_idle);
        // Every value is a mean of the ways out, and of 0 if the fight can stay in for ever.
        let exits =
            self.moves.iter().filter(|one| !one.is_idle).map(|one| one.exit / (1.0 - one.stay));
        let range = (exits.chain(can_stall.then_some(0.0)))
            .fold([1.0_f64, -1.0_f64], |[low, high], exit| [low.min(exit), high.max(exit)]);
        self.bounds.clear();
        self.bounds.resize(self.squares.len(), range.map(|bound| bound.clamp(-1.0, 1.0)));

        let mut widest = self.widest_gap();
        while widest > gap {
            budget.spend(self.sweep_cost())?;
            let mut has_moved = self.sweep();
            let before = std::mem::replace(&mut widest, self.widest_gap());
            if can_stall && widest > 0.9 * before {
                has_moved |= self.sweep_standoff(budget)?;
                widest = self.widest_gap();
            }
            if !has_moved {
                break;
            }
        }
        Ok(widest)
    }

    fn sweep_cost(&self) -> u64 {
        cost::SETUP + cost::EDGE * self.moves.len() as u64
    }

    fn widest_gap(&self) -> f64 {
        self.bounds
            .iter()
            .map(|[low, high]| high - low)
            .fold(0.0, |widest, gap| if gap > widest { gap } else { widest })
    }

    fn each_square(
        squares: &[(Chooser, usize)],
    ) -> impl Iterator<Item = (usize, Chooser, std::ops::Range<usize>)> {
        let mut start = 0;
        (squares.iter().enumerate()).map(move |(at, &(chooser, end))| {
            (at, chooser, std::mem::replace(&mut start, end)..end)
        })
    }

    /// One round of value iteration. It is enough unless both sides can stall.
    fn sweep(&mut self) -> bool {
        let mut has_moved = false;
        for (at, chooser, moves) in Self::each_square(&self.squares) {
            let count = moves.len() as f64;
            let worths = self.moves[moves].iter().map(|one| one.worth(&self.bounds));
            let new = match chooser {
                Chooser::Chance => {
                    worths.fold([0.0; 2], |[a, b], [c, d]| [a + c, b + d]).map(|sum| sum / count)
                }
                Chooser::Player(sign) => best(sign, worths),
            };
            has_moved |= tighten(&mut self.bounds[at], new);
        }
        has_moved
    }

    /// One round for a loop in which both sides could idle for ever, which is worth 0. Plain value
    /// iteration can leave the bounds apart there, each side's hopes feeding on themselves.
    ///
    /// So the other moves are priced by the current bounds, and the waiting game that is left is
    /// solved outright: starting from 0, a value moves only as far as someone can force it.
    fn sweep_standoff(&mut self, budget: &mut Budget) -> Result<bool, Error> {
        let sign_of = |chooser| if let Chooser::Player(sign) = chooser { sign } else { 0.0 };
        let acting: Vec<_> = Self::each_square(&self.squares)
            .map(|(_, chooser, moves)| {
                let active = self.moves[moves].iter().filter(|one| !one.is_idle);
                best(sign_of(chooser), active.map(|one| one.worth(&self.bounds)))
            })
            .collect();
        let (mut forced, mut has_moved) = (vec![[0.0; 2]; acting.len()], true);
        while std::mem::take(&mut has_moved) {
            budget.spend(self.sweep_cost())?;
            for (at, chooser, moves) in Self::each_square(&self.squares) {
                let idle = self.moves[moves].iter().filter(|one| one.is_idle);
                let worths = idle.map(|one| forced[one.to as usize]).chain([acting[at]]);
                let new = best(sign_of(chooser), worths);
                has_moved |= std::mem::replace(&mut forced[at], new) != new;
            }
        }
        Ok(self
            .bounds
            .iter_mut()
            .zip(forced)
            .fold(false, |moved, (old, new)| tighten(old, new) | moved))
    }
}

impl Move {
    #[inline]
    fn worth(&self, bounds: &[[f64; 2]]) -> [f64; 2] {
        bounds[self.to as usize].map(|bound| self.exit + self.stay * bound)
    }
}

/// The best of some worths for each bound; with none, a worth that any other beats.
#[inline]
fn best(sign: f64, worths: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    let higher = |best: f64, worth: f64| if sign * worth > best { sign * worth } else { best };
    worths.fold([-2.0; 2], |[a, b], [c, d]| [higher(a, c), higher(b, d)]).map(|best| sign * best)
}

/// Moves the bounds inwards only, so that rounding cannot make them cycle.
#[inline]
fn tighten(bounds: &mut [f64; 2], [low, high]: [f64; 2]) -> bool {
    let new = [low.max(bounds[0]), high.min(bounds[1])];
    std::mem::replace(bounds, new) != new
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A and B take turns. Each may wait, or strike and leave with the given value half the time.
    fn waiting_game(strikes: [f64; 2]) -> (f64, f64) {
        let mut game = Loop::default();
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            game.add_move(0.0, 1.0, 1 - side, true);
            game.add_move(strikes[side] / 2.0, 0.5, 1 - side, false);
            game.add_square(Chooser::Player(sign));
        }
        let gap = game
            .solve(1e-13, &mut Budget::new(battle_core::Job::OptimalPlay, &Default::default()))
            .unwrap();
        (game.value(0), gap)
    }

    #[test]
    fn a_standoff_is_worth_zero_and_its_bounds_meet() {
        for (strikes, expected) in
            [([-0.4, 0.8], 0.0), ([0.3, 0.8], 0.3), ([-0.8, -0.3], -0.3), ([1.0, -1.0], 1.0 / 3.0)]
        {
            let (value, gap) = waiting_game(strikes);
            assert!(
                (value - expected).abs() < 1e-12 && gap <= 1e-13,
                "{strikes:?}: {value} ± {gap}"
            );
        }
    }
}
