//! Counts the ways in which dice can fall.

use battle_solve::sampling::Luck;
use dashu_int::UBig;

use crate::FaultKind;

const MAX_DICE: i64 = 100;

/// The most different values that a roll may have.
pub(crate) const MAX_VALUES: usize = 100_000;

/// Dice within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    count: usize,
    sides: usize,
    kept: usize,
    keeps_lowest: bool,
}

impl Dice {
    /// `keep` counts the highest dice, or if negative, the lowest.
    pub fn new(count: i64, sides: i64, keep: Option<i64>) -> Result<Self, FaultKind> {
        if !(0..=MAX_DICE).contains(&count) {
            return Err(FaultKind::DiceCount(count));
        } else if sides < 1 {
            return Err(FaultKind::DiceSides(sides));
        }
        let kept = keep.map_or(count, i64::abs).min(count);
        if kept.saturating_mul(sides - 1) >= MAX_VALUES as i64 {
            return Err(FaultKind::TooManyValues);
        }
        let keeps_lowest = keep.is_some_and(i64::is_negative);
        Ok(Self { count: count as usize, sides: sides as usize, kept: kept as usize, keeps_lowest })
    }

    /// The lowest total.
    pub fn least(self) -> i64 {
        self.kept as i64
    }

    /// The total of one throw.
    pub fn roll(self, luck: &mut Luck) -> i64 {
        let throw = (0..self.count).map(|_| 1 + luck.below(self.sides as u64) as i64);
        if self.kept == self.count {
            return throw.sum();
        }
        let mut faces: Vec<_> = throw.collect();
        faces.sort_unstable();
        let first = if self.keeps_lowest { 0 } else { self.count - self.kept };
        faces[first..first + self.kept].iter().sum()
    }

    fn totals(self) -> usize {
        self.kept * (self.sides - 1) + 1
    }

    /// About how many big-number operations [`Dice::ways`] takes.
    pub fn operations(self) -> u64 {
        let each = if self.kept == self.count { self.count } else { self.sides * self.kept.pow(2) };
        (self.totals() as u64).saturating_mul(each as u64)
    }

    /// The number of ways to roll each total, from the lowest up.
    pub fn ways(self) -> Vec<UBig> {
        if self.kept == self.count {
            return (0..self.count)
                .fold(vec![UBig::ONE], |ways, _| Self::with_another(&ways, self.sides));
        }
        let mut ways = self.ways_keeping_highest();
        if self.keeps_lowest {
            // Turning every die upside down makes the lowest the highest.
            ways.reverse();
        }
        ways
    }

    /// The ways to roll each total with one more die.
    pub fn with_another(ways: &[UBig], sides: usize) -> Vec<UBig> {
        // Each new total is the sum of a sliding window of the old ones.
        let mut window = UBig::ZERO;
        let totals = (0..ways.len() + sides - 1).map(|total| {
            window += ways.get(total).unwrap_or(&UBig::ZERO);
            if total >= sides {
                window -= &ways[total - sides];
            }
            window.clone()
        });
        totals.collect()
    }

    /// Goes down the faces, choosing how many dice show each, until enough are kept.
    fn ways_keeping_highest(self) -> Vec<UBig> {
        let mut done = vec![UBig::ZERO; self.totals()];
        // By the dice placed so far and their total, with faces counted from 0.
        let mut open = vec![done.clone(); self.kept];
        open[0][0] = UBig::ONE;
        for face in (0..self.sides).rev() {
            for placed in (0..self.kept).rev() {
                let (left, wanted) = (self.count - placed, self.kept - placed);
                let mut choices = vec![UBig::ONE];
                (0..left).for_each(|n| choices.push(&choices[n] * (left - n) / (n + 1)));
                let to_finish: UBig =
                    (wanted..=left).map(|n| &choices[n] * UBig::from(face).pow(left - n)).sum();
                let (before, after) = open.split_at_mut(placed + 1);
                for (total, ways) in before[placed].iter().enumerate().filter(|w| !w.1.is_zero()) {
                    done[total + wanted * face] += ways * &to_finish;
                    (1..wanted).for_each(|n| after[n - 1][total + n * face] += ways * &choices[n]);
                }
            }
        }
        done
    }
}
