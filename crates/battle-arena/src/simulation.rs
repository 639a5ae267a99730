//! Many games between two trainers, and the win rates that they give.

use rayon::prelude::*;

use crate::{Battle, Dex, Dice, IllegalAction, Side, Team, Trainer, TurnOrder};

/// A series of games between a player and an opponent, who change seats after every game.
///
/// Each game has its own dice, so the result depends on the seed and not on the number of cores.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// How many games to play.
    pub games: u32,
    /// The seed of the whole series.
    pub seed: u64,
    /// The player's team in every game; `None` draws a new one for each.
    pub player_team: Option<Team>,
    /// The same for the opponent.
    pub opponent_team: Option<Team>,
    /// Who acts first in a round. Its "player" is whoever has that seat in the game.
    pub order: TurnOrder,
}

impl Simulation {
    /// A game that is not decided within this many rounds is a draw.
    pub const MAX_ROUNDS: u32 = 200;

    /// A series with random teams, in which speed decides who goes first.
    pub fn new(games: u32, seed: u64) -> Self {
        Self { games, seed, player_team: None, opponent_team: None, order: TurnOrder::Speed }
    }

    /// Plays the series on all cores. `player` and `opponent` are called once a game for a fresh
    /// trainer. A trainer that chooses an illegal action ends the series.
    pub fn run(
        &self,
        dex: &Dex,
        player: impl Fn(Dice) -> Box<dyn Trainer> + Sync,
        opponent: impl Fn(Dice) -> Box<dyn Trainer> + Sync,
    ) -> Result<Tally, IllegalAction> {
        let play = |game: u32| {
            let dice = |user: u64| Dice::new(self.seed, u64::from(game) << 2 | user);
            let (mut draft, rolls) = (dice(0), dice(1));
            let mut teams = [&self.player_team, &self.opponent_team]
                .map(|team| team.clone().unwrap_or_else(|| dex.random_team(&mut draft)));
            let mut trainers = [player(dice(2)), opponent(dice(3))];
            let seat = if game.is_multiple_of(2) { Side::Player } else { Side::Computer };
            if seat == Side::Computer {
                teams.reverse();
                trainers.reverse();
            }
            let winner = play_out(Battle::new(dex, teams, self.order), trainers, rolls)?;
            Ok(Tally {
                player_wins: (winner == Some(seat)).into(),
                opponent_wins: (winner == Some(seat.other())).into(),
                draws: winner.is_none().into(),
            })
        };
        (0..self.games).into_par_iter().map(play).try_reduce(Tally::default, |a, b| Ok(a.plus(b)))
    }
}

fn play_out(
    mut battle: Battle,
    mut trainers: [Box<dyn Trainer>; 2],
    mut rolls: Dice,
) -> Result<Option<Side>, IllegalAction> {
    while let Some(side) = battle.to_move().filter(|_| battle.round() <= Simulation::MAX_ROUNDS) {
        battle.play(trainers[side as usize].choose(&battle), &mut rolls)?;
    }
    Ok(battle.winner())
}

/// How the games of a [`Simulation`] ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Games that the player won, from either seat.
    pub player_wins: u32,
    /// Games that the opponent won.
    pub opponent_wins: u32,
    /// Games that passed [`Simulation::MAX_ROUNDS`].
    pub draws: u32,
}

impl Tally {
    fn plus(self, other: Self) -> Self {
        Self {
            player_wins: self.player_wins + other.player_wins,
            opponent_wins: self.opponent_wins + other.opponent_wins,
            draws: self.draws + other.draws,
        }
    }
}

/// A share of games, with its 95% Wilson score interval. All three lie between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rate {
    /// The share that was seen.
    pub estimate: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Rate {
    /// The rate of `count` in `games`. With no games, the interval is all of 0 to 1.
    pub fn new(count: u32, games: u32) -> Self {
        /// The 97.5th percentile of the normal distribution.
        const Z: f64 = 1.959_963_984_540_054;
        let (hits, trials) = (f64::from(count.min(games)), f64::from(games));
        let estimate = hits / trials.max(1.0);
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let reach = Z * (hits * (1.0 - estimate) + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        // At the ends, rounding must not leave the estimate outside its own interval.
        let low = if count == 0 { 0.0 } else { centre - reach };
        let high = if count >= games { 1.0 } else { centre + reach };
        Self { estimate, low, high }
    }
}
