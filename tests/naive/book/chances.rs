//! Exact distributions.

use battle_core::RBig;

/// Distinct outcomes whose chances are above 0 and sum to 1.
#[derive(Clone, Debug)]
pub struct Chances<T>(Vec<(T, RBig)>);

impl<T: Ord> Chances<T> {
    pub fn certain(outcome: T) -> Self {
        Self(vec![(outcome, RBig::ONE)])
    }

    pub fn uniform(outcomes: impl IntoIterator<Item = T>) -> Self {
        Self::weighted(outcomes.into_iter().map(|outcome| (outcome, RBig::ONE)).collect())
    }

    pub fn weighted(outcomes: Vec<(T, RBig)>) -> Self {
        let total = outcomes.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
        assert!(total > RBig::ZERO, "nothing can happen");
        let possible = outcomes.into_iter().filter(|(_, weight)| *weight != RBig::ZERO);
        Self::merged(possible.map(|(outcome, weight)| (outcome, weight / &total)).collect())
    }

    fn merged(mut outcomes: Vec<(T, RBig)>) -> Self {
        outcomes.sort_by(|a, b| a.0.cmp(&b.0));
        let mut distinct: Vec<(T, RBig)> = Vec::new();
        for (outcome, chance) in outcomes {
            match distinct.last_mut() {
                Some((last, sum)) if *last == outcome => *sum += chance,
                _ => distinct.push((outcome, chance)),
            }
        }
        Self(distinct)
    }

    pub fn map<U: Ord>(self, mut change: impl FnMut(T) -> U) -> Chances<U> {
        Chances::merged(self.into_iter().map(|(old, chance)| (change(old), chance)).collect())
    }

    /// Follows each outcome with a further random step.
    pub fn then<U: Ord>(self, mut step: impl FnMut(T) -> Chances<U>) -> Chances<U> {
        if self.0.len() == 1 {
            return step(self.only());
        }
        let mut outcomes = Vec::new();
        for (before, first) in self {
            outcomes.extend(step(before).into_iter().map(|(after, next)| (after, next * &first)));
        }
        Chances::merged(outcomes)
    }

    /// Follows each outcome with a step for each of `items` in turn.
    pub fn then_each<I: Copy>(
        self,
        items: impl IntoIterator<Item = I>,
        mut step: impl FnMut(T, I) -> Self,
    ) -> Self {
        items.into_iter().fold(self, |outcomes, item| outcomes.then(|before| step(before, item)))
    }

    pub fn outcomes(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(outcome, _)| outcome)
    }

    /// The outcome of something that may not roll dice.
    pub fn only(mut self) -> T {
        assert_eq!(self.0.len(), 1, "dice where none are allowed");
        self.0.remove(0).0
    }
}

impl Chances<bool> {
    /// True with the chance `share`, kept within 0 to 1.
    pub fn coin(share: RBig) -> Self {
        let share = share.clamp(RBig::ZERO, RBig::ONE);
        Self::weighted(vec![(false, RBig::ONE - &share), (true, share)])
    }
}

impl<T> IntoIterator for Chances<T> {
    type Item = (T, RBig);
    type IntoIter = std::vec::IntoIter<(T, RBig)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
