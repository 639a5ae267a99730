//! What the solvers find.

use crate::{End, Exceeded, Sample};

/// The chance of each way in which a game can go, as floats or as fractions. They sum to 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Chances<C> {
    /// Each player's chance to win.
    pub wins: [C; 2],
    /// The chance of [`End::Tie`].
    pub tie: C,
    /// The chance of [`End::TimeUp`].
    pub time_up: C,
    /// The chance that the game never ends. Under a level limit it is part of `cut_off` instead.
    pub endless: C,
    /// The chance that the game goes on past the level limit.
    pub cut_off: C,
    /// The probability that was not followed. Each true chance is from the one given here to this
    /// much more, rounding aside.
    pub undecided: C,
}

impl<C: Default> Chances<C> {
    /// `unended` is all that is known not to end: ever, or by the level limit if there is one.
    pub(crate) fn new(ends: [C; End::COUNT], unended: C, has_limit: bool, undecided: C) -> Self {
        let [first, second, tie, time_up] = ends;
        let (endless, cut_off) =
            if has_limit { (C::default(), unended) } else { (unended, C::default()) };
        Self { wins: [first, second], tie, time_up, endless, cut_off, undecided }
    }
}

/// The odds of a whole game, and how long it lasts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// How it goes.
    pub chances: Chances<f64>,
    /// For each level from 0, each player's chance to win on exactly that level.
    pub wins_by_level: Vec<[f64; 2]>,
    /// For each level from 0, the chance that the game ends on it with no winner.
    pub draws_by_level: Vec<f64>,
    /// The games that end after the last of those levels, if a slow or large game was solved directly.
    pub late: Late,
    /// The limit that stopped the solver short of the tolerance, if one did. The bounds still hold.
    pub limit: Option<Exceeded>,
    /// How far the figures can be trusted, if they are simulated.
    pub sample: Option<Sample>,
}

/// Games of which it is known how they end and how long they last on average, but not when each
/// does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Late {
    /// Each player's chance to win such a game.
    pub wins: [f64; 2],
    /// The chance of one with no winner.
    pub draws: f64,
    /// Their levels, weighted by their chances.
    pub levels: f64,
}

impl Late {
    /// The chance of such a game.
    pub fn chance(&self) -> f64 {
        self.wins[0] + self.wins[1] + self.draws
    }
}

impl Odds {
    /// The mean length of the games that end, if any was seen to.
    pub fn mean_levels(&self) -> Option<f64> {
        let ends = self.wins_by_level.iter().zip(&self.draws_by_level).map(|([a, b], c)| a + b + c);
        let (ended, levels) = (0..)
            .zip(ends)
            .fold((self.late.chance(), self.late.levels), |(ended, levels), (level, end)| {
                (ended + end, levels + f64::from(level) * end)
            });
        (ended > 0.0).then(|| levels / ended)
    }
}
