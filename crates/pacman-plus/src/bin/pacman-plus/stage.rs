//! A game as it is presented, whoever steers it: with announcements and dramatic pauses.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use pacman_plus::{Direction, Event, Game, Maze, Phase};

/// How long an announcement stays up.
const NEWS_TURNS: u64 = 14;
const GHOST_EATEN_PAUSE: Duration = Duration::from_millis(350);
/// The pause after a lost life or a cleared level.
const INTERLUDE: Duration = Duration::from_millis(1300);

/// How new games begin.
#[derive(Default)]
pub struct NewGame {
    pub seed: Option<u64>,
    pub maze: Option<Maze>,
}

impl NewGame {
    pub fn start(&self) -> Game {
        // Nine digits are enough, and few enough to pass on to a friend.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
        match &self.maze {
            Some(maze) => Game::on_maze(maze.clone(), seed),
            None => Game::new(seed),
        }
    }
}

pub struct Stage {
    game: Game,
    /// The latest event worth telling, and its turn.
    news: Option<(Event, u64)>,
}

impl Stage {
    pub fn new(game: Game) -> Self {
        Self { game, news: None }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn step(&mut self, input: Option<Direction>) {
        if self.game.phase() != Phase::Playing {
            self.news = None;
        }
        for event in self.game.step(input) {
            // What the player did matters more than what merely turned up.
            let outranked = matches!(event, Event::Appeared(_))
                && self.news.is_some_and(|(_, turn)| self.game.turn() - turn < NEWS_TURNS / 2);
            if !outranked {
                self.news = Some((event, self.game.turn()));
            }
        }
    }

    pub fn news(&self) -> Option<Event> {
        self.news.filter(|(_, turn)| self.game.turn() - turn < NEWS_TURNS).map(|(event, _)| event)
    }

    /// The points for a ghost that was eaten in this very turn.
    pub fn ghost_points(&self) -> Option<u64> {
        match self.news {
            Some((Event::GhostEaten(_, points), turn)) if turn == self.game.turn() => Some(points),
            _ => None,
        }
    }

    /// How long the present state stays on screen.
    pub fn hold(&self) -> Duration {
        match self.game.phase() {
            Phase::Playing if self.ghost_points().is_some() => GHOST_EATEN_PAUSE,
            Phase::Playing => self.game.turn_length(),
            _ => INTERLUDE,
        }
    }
}
