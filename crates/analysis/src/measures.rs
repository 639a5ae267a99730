//! The designer's own figures: measures, the goal, and how far a run gets.

use battle_core::{Breakdown, Encounter};
use battle_solve::DEVIATIONS;
use rustc_hash::FxHashMap;

/// Something that was never seen in n fights may still happen in this many in n, 99 times in 100.
const UNSEEN: f64 = 5.3;

/// The mean of a measure or of the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mean {
    /// It is not known if no fight was seen to end, or if so many are undecided that they could
    /// change it.
    pub value: Option<f64>,
    /// If it is simulated, where the true one lies 99 times in 100.
    pub interval: Option<[f64; 2]>,
}

/// What one measure comes to, over the fights that end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// Its name.
    pub name: String,
    /// Its mean.
    pub mean: Mean,
    /// Each value with its chance, ascending. There are none if the mean is not known.
    pub values: Vec<(f64, f64)>,
}

/// One encounter of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// Its name.
    pub name: String,
    /// The chance, out of all runs, that it begins.
    pub reached: f64,
    /// The same that the first side wins it.
    pub won: f64,
}

/// All that a fight's odds have beside who wins, and how soon.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// In the book's order.
    pub measures: Vec<Measured>,
    /// The mean of the one measure that the book [goes by](battle_core::Book::going_by).
    pub by: Option<Mean>,
    /// The mean of the [goal](battle_core::Book::with_goal), where a fight that never ends counts 0.
    pub goal: Option<Mean>,
    /// The encounters, if it is a run.
    pub legs: Vec<Leg>,
    /// It is there if it was [asked for](crate::OddsOptions::breakdown), and is known. A fight that
    /// may never end has none.
    pub breakdown: Option<Breakdown>,
}

/// The chance of each value of each of a fight's scores.
pub(crate) struct Scores(Vec<FxHashMap<u64, f64>>);

impl Scores {
    pub fn new(fight: &Encounter) -> Self {
        Self(vec![FxHashMap::default(); fight.score_count()])
    }

    pub fn add_one(&mut self, score: usize, value: f64, chance: f64) {
        *self.0[score].entry(value.to_bits()).or_default() += chance;
    }

    /// Counts an ending.
    pub fn add(&mut self, values: &[f64], chance: f64) {
        values.iter().enumerate().for_each(|(score, &value)| self.add_one(score, value, chance));
    }

    /// `runs` are those that the chances are shares of, if they are simulated.
    pub fn finish(self, fight: &Encounter, runs: Option<u64>) -> Figures {
        let mut all = self.0.into_iter().map(|chances| {
            let mut values: Vec<_> =
                chances.into_iter().map(|(bits, chance)| (f64::from_bits(bits), chance)).collect();
            values.sort_by(|a, b| a.0.total_cmp(&b.0));
            values
        });
        let measures = fight.measures().zip(all.by_ref()).map(|(name, mut values)| {
            let ended: f64 = values.iter().map(|it| it.1).sum();
            values.iter_mut().for_each(|(_, chance)| *chance /= ended);
            Measured {
                name: name.into(),
                mean: mean(&values, runs.map(|runs| runs as f64 * ended)),
                values,
            }
        });
        let measures: Vec<_> = measures.collect();
        let goal = all.next().map(|mut values| {
            values.push((0.0, (1.0 - values.iter().map(|it| it.1).sum::<f64>()).max(0.0)));
            values.retain(|&(_, chance)| chance > 1e-15);
            mean(&values, runs.map(|runs| runs as f64))
        });
        Figures { by: fight.by().map(|_| measures[0].mean), measures, goal, ..Figures::default() }
    }
}

/// The interval is the normal one, widened for what is too rare to have been seen.
fn mean(values: &[(f64, f64)], count: Option<f64>) -> Mean {
    let (Some(low), Some(high)) = (
        values.iter().map(|it| it.0).reduce(f64::min),
        values.iter().map(|it| it.0).reduce(f64::max),
    ) else {
        return Mean::default();
    };
    let value = values.iter().map(|(value, chance)| value * chance).sum::<f64>().clamp(low, high);
    let interval = count.map(|count| {
        let variance: f64 = values.iter().map(|(own, chance)| (own - value).powi(2) * chance).sum();
        let reach = DEVIATIONS * (variance / count).sqrt()
            + UNSEEN * if low < high { high - low } else { 1.0 } / count;
        let is_chance = values.iter().all(|&(own, _)| own == 0.0 || own == 1.0);
        [value - reach, value + reach].map(|end| if is_chance { end.clamp(0.0, 1.0) } else { end })
    });
    Mean { value: Some(value), interval }
}

impl Mean {
    /// The least and the most that it may be, which for an exact one are the same.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        self.interval.or(self.value.map(|value| [value; 2]))
    }
}

impl Figures {
    /// Adds what follows from the mean sums, given the first side's chance to win.
    pub(crate) fn with_sums(
        self,
        fight: &Encounter,
        sums: &[f64],
        wins: f64,
        has_breakdown: bool,
    ) -> Self {
        let reached = fight.reached(sums);
        let legs = fight.legs().enumerate().map(|(at, [name, _])| Leg {
            name: name.into(),
            reached: reached[at],
            won: reached.get(at + 1).copied().unwrap_or(wins),
        });
        Self {
            legs: legs.collect(),
            breakdown: has_breakdown.then(|| fight.breakdown(sums)),
            ..self
        }
    }

    pub(crate) fn forget_means(&mut self) {
        self.measures.iter_mut().for_each(|one| (one.mean, one.values) = Default::default());
        self.by.iter_mut().chain(&mut self.goal).for_each(|mean| *mean = Mean::default());
        self.breakdown = None;
    }
}
