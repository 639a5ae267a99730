//! One fighter's chances over (own PP, damage dealt), stored densely, sparsely or as waves.

use std::ops::Add;

use battle_core::budget::Budget;
use battle_core::{Battle, Error};

/// A set of states: their chance, and their damage dealt weighted by it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub chance: f64,
    pub dealt: f64,
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { chance: self.chance + other.chance, dealt: self.dealt + other.dealt }
    }
}

impl Moments {
    pub fn of(cells: impl Iterator<Item = (u32, f64)>) -> Self {
        let cells = cells.map(|(dealt, chance)| Self { chance, dealt: chance * f64::from(dealt) });
        cells.fold(Self::default(), Add::add)
    }
}

/// A chance for each damage total. The distribution that fills them says which bin is which.
#[derive(Default)]
pub(super) struct Bins(pub Vec<f64>);

impl Bins {
    /// The bins that hold a chance, each under the total that it stands for.
    pub fn filled(self, total_of: impl Fn(usize) -> u32) -> Vec<(u32, f64)> {
        let bins = self.0.into_iter().enumerate().filter(|&(_, chance)| chance > 0.0);
        bins.map(|(bin, chance)| (total_of(bin), chance)).collect()
    }

    #[inline]
    pub fn add_one(&mut self, bin: usize, chance: f64) {
        match self.0.get_mut(bin) {
            Some(sum) => *sum += chance,
            None => self.add(bin, &[chance], 1.0),
        }
    }

    /// Adds `chances`, times `weight`, to the bins from `first` on.
    #[inline]
    pub fn add(&mut self, first: usize, chances: &[f64], weight: f64) {
        if self.0.len() < first + chances.len() {
            self.0.resize(first + chances.len(), 0.0);
        }
        self.0[first..].iter_mut().zip(chances).for_each(|(bin, chance)| *bin += weight * chance);
    }
}

pub(super) trait Distribution {
    /// Plays a turn, and removes and returns the chance of a knock-out. `file_under` says which
    /// amounts of PP are treated as one.
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error>;
    fn pp_values(&self) -> Vec<u64>;
    /// Removes the states with this much PP, and adds their chances to `bins` if there are any.
    fn take_row(&mut self, pp: u64, bins: Option<&mut Bins>) -> Moments;
    /// May drop unlikely states worth up to `allowance` in all, and returns their chance.
    fn trim(&mut self, allowance: f64) -> f64;
    fn total(&self) -> Moments;
    /// Adds every state's chance, times `weight`, to `bins`.
    fn add_to(&mut self, bins: &mut Bins, weight: f64);
    /// Each damage total that has a chance in `bins`; none if the budget cannot pay for them.
    fn totals(&self, bins: Bins, budget: &mut Budget) -> Vec<(u32, f64)>;
}
