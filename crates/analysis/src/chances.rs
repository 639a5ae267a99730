//! The chances of the three endings, with what is known about their error.

use battle_core::{Pair, Side};
use battle_solve::Sample;

/// How a fight can turn out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This side knocks the other out.
    Win(Side),
    /// Neither side wins. In a duel, that means that the fight never ends.
    Draw,
}

impl Ending {
    /// The wins in listed order, then the draw.
    pub const ALL: [Self; 3] = [Self::Win(Side::A), Self::Win(Side::B), Self::Draw];

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Win(side) => side as usize,
            Self::Draw => 2,
        }
    }
}

/// The chance of each [`Ending`]. The true ones lie within `undecided` of these, rounding aside,
/// unless they come from a [`Sample`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chances {
    /// Each side's chance to win.
    pub wins: Pair<f64>,
    /// The chance that neither side wins, for any of the [reasons](Chances::draws).
    pub draw: f64,
    /// The probability that was not followed to its end.
    pub undecided: f64,
    /// The error of each ending: 0 where the undecided part cannot end that way.
    errors: [f64; 3],
    /// The part of `undecided` that a level limit leaves out on purpose.
    cut_off: f64,
    /// The parts of `draw` in which the fight does end.
    both_fall: f64,
    time_up: f64,
}

/// The chance of each reason for which neither side wins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Draws {
    /// The fight never ends.
    pub endless: f64,
    /// Both sides fall at once.
    pub both_fall: f64,
    /// The limit on rounds is reached.
    pub time_up: f64,
}

/// One chance, with enough beside it to tell "nearly 0" from 0 and "nearly 1" from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The chance.
    pub value: f64,
    /// The chance of anything else. It keeps its digits where `1.0 - value` would not.
    pub rest: f64,
    /// How far the true chance may be from `value`.
    pub error: f64,
}

impl Estimate {
    /// The least and the most that the true chance may be.
    ///
    /// Probability that was not followed can only add to `value`. Any other error, such as that of
    /// picks which may fall short of best play, can also take from it.
    pub fn bounds(&self) -> [f64; 2] {
        let unfollowed = (1.0 - self.value - self.rest).clamp(0.0, self.error);
        [(self.value - (self.error - unfollowed)).max(0.0), (self.value + self.error).min(1.0)]
    }
}

impl Chances {
    /// `open` says, for each ending, whether the undecided probability might end that way.
    pub(crate) fn new(mut known: [f64; 3], mut undecided: f64, open: [bool; 3]) -> Self {
        let mut candidates = (0..3).filter(|&ending| open[ending]);
        if let (Some(only), None) = (candidates.next(), candidates.next()) {
            let others: f64 = (0..3).filter(|&other| other != only).map(|other| known[other]).sum();
            // It gets all that the others do not, unless subtracting would wipe out its digits.
            if others < 0.999 {
                (known[only], undecided) = (1.0 - others, 0.0);
            }
        }
        let [a, b, draw] = known.map(|chance| chance.min(1.0));
        let errors = open.map(|is_open| if is_open { undecided } else { 0.0 });
        Self { wins: [a, b], draw, undecided, errors, ..Self::default() }
    }

    /// The chances of winning by some level, where `cut_off` is known to go on past it.
    pub(crate) fn within(wins: Pair<f64>, cut_off: f64, error: f64, open: Pair<bool>) -> Self {
        let [a, b] = open.map(|is_open| if is_open { error } else { 0.0 });
        let (wins, undecided) = (wins.map(|chance| chance.min(1.0)), (cut_off + error).min(1.0));
        Self { wins, undecided, errors: [a, b, 0.0], cut_off, ..Self::default() }
    }

    /// What a general solver found. `may_win` is false for a side that provably cannot.
    pub(crate) fn solved(found: &battle_solve::Chances<f64>, may_win: Pair<bool>) -> Self {
        let battle_solve::Chances { wins, tie, time_up, endless, cut_off, undecided, .. } = *found;
        let [a, b] = may_win.map(|is_open| if is_open { undecided } else { 0.0 });
        Self {
            wins: wins.map(|chance| chance.min(1.0)),
            draw: (tie + time_up + endless).min(1.0),
            undecided: (cut_off + undecided).min(1.0),
            errors: [a, b, undecided],
            cut_off,
            both_fall: tie.min(1.0),
            time_up: time_up.min(1.0),
        }
    }

    /// What a simulation found. The error of each chance reaches to the far end of its interval.
    pub(crate) fn sampled(found: &battle_solve::Chances<f64>, sample: Option<Sample>) -> Self {
        let mut chances = Self::solved(found, [true; 2]);
        if let Some(Sample { wins: [a, b], draw, .. }) = sample {
            let error = |chance: f64, [low, high]: [f64; 2]| (chance - low).max(high - chance);
            chances.errors =
                [error(chances.wins[0], a), error(chances.wins[1], b), error(chances.draw, draw)];
        }
        chances
    }

    /// The chances of a fight that is one of these, each with the chance beside it.
    pub(crate) fn mixed<'a>(parts: impl Iterator<Item = (&'a Self, f64)> + Clone) -> Self {
        let mean = |figure: &dyn Fn(&Self) -> f64| {
            parts.clone().map(|(part, share)| figure(part) * share).sum::<f64>().min(1.0)
        };
        Self {
            wins: Side::BOTH.map(|side| mean(&|it| it.wins[side])),
            draw: mean(&|it| it.draw),
            undecided: mean(&|it| it.undecided),
            errors: [0, 1, 2].map(|ending| mean(&|it| it.errors[ending])),
            cut_off: mean(&|it| it.cut_off),
            both_fall: mean(&|it| it.both_fall),
            time_up: mean(&|it| it.time_up),
        }
    }

    /// The probability that was not followed, though the question was about it.
    pub(crate) fn unfollowed(&self) -> f64 {
        (self.undecided - self.cut_off).max(0.0)
    }

    /// Why neither side wins. The three chances sum to `draw`.
    pub fn draws(&self) -> Draws {
        let Self { draw, both_fall, time_up, .. } = *self;
        Draws { endless: (draw - (both_fall + time_up)).max(0.0), both_fall, time_up }
    }

    /// The chance of one ending. Under a level limit it is the chance of that ending by then.
    pub fn of(&self, ending: Ending) -> Estimate {
        let mut values = [self.wins[0], self.wins[1], self.draw];
        let value = std::mem::take(&mut values[ending.index()]);
        let error = self.errors[ending.index()];
        // What cannot end this way is sure to end in another.
        let elsewhere = if error == 0.0 { self.undecided } else { self.cut_off };
        Estimate { value, rest: values.iter().sum::<f64>() + elsewhere, error }
    }

    /// The chance that the fight goes on past the level limit; 0 if there is none.
    pub fn past_limit(&self) -> Estimate {
        let error = self.errors.into_iter().fold(0.0, f64::max);
        Estimate { value: self.cut_off, rest: self.wins.iter().sum::<f64>() + self.draw, error }
    }
}
