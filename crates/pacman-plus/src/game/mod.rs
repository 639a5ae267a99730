//! The state of a game, and the order of a turn.

mod dice;
mod effects;
mod ghosts;
mod items;
mod level;
mod player;
mod saved;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use crate::grid::{Direction, Grid, Position};
use crate::maze::{Cookie, Maze, builtin};
#[cfg(test)]
pub(crate) use dice::Dice;
pub use effects::Effect;
use effects::Timers;
pub use ghosts::{Ghost, GhostState, Personality};
pub use items::{Fruit, Item, ItemKind};
use player::Player;

const LIVES: u8 = 3;
/// The last turns of a large cookie, in which the player is warned.
const WARNING_TURNS: u8 = 8;

/// Where a game stands between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// The next step is a turn.
    Playing,
    /// A life was just lost. The next step puts everyone back at their start.
    Caught,
    /// The last cookie was just eaten. The next step begins a new level.
    Cleared,
    /// The last life is gone. Steps change nothing.
    Over,
}

/// Something that happened in a turn and is worth announcing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The player picked up a large cookie or a tool.
    EffectStarted(Effect),
    /// The player ate a ghost, for this many points.
    GhostEaten(Personality, u64),
    /// The player ate a fruit, for this many points.
    FruitEaten(Fruit, u64),
    /// A fruit or a tool appeared.
    Appeared(ItemKind),
    /// This ghost caught the player.
    CaughtBy(Personality),
}

/// A whole game: equal games given equal inputs stay equal.
///
/// The serde form is a versioned format of its own, which later releases will read. Deserialising
/// checks it, so any `Game` can be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The version of the rules that the game began under, which picks its built-in mazes.
    rules: u32,
    maze: Arc<Maze>,
    /// Whether every level is played on this maze.
    keeps_maze: bool,
    dice: dice::Dice,
    phase: Phase,
    level: u32,
    lives: u8,
    score: u64,
    turn: u64,
    cookies: Grid<Option<Cookie>>,
    player: Player,
    ghosts: Vec<Ghost>,
    items: Vec<Item>,
    timers: Timers,
    /// Ghosts eaten since the last large cookie.
    streak: u8,
}

impl Game {
    /// The version of the rules that new games follow, stored under `rules` in the serde form.
    /// Games of earlier versions play on under their own; those of later ones are refused.
    pub const RULES: u32 = 2;

    /// A new game on the built-in mazes.
    pub fn new(seed: u64) -> Self {
        Self::start(Arc::clone(&builtin::all(Self::RULES)[0]), false, seed)
    }

    /// A new game with every level on one maze.
    pub fn on_maze(maze: Maze, seed: u64) -> Self {
        Self::start(Arc::new(maze), true, seed)
    }

    fn start(maze: Arc<Maze>, keeps_maze: bool, seed: u64) -> Self {
        let mut game = Self {
            rules: Self::RULES,
            cookies: maze.grid_of(|_| None),
            player: Player::at(maze.start()),
            maze,
            keeps_maze,
            dice: dice::Dice::at(seed, 0),
            phase: Phase::Playing,
            level: 0,
            lives: LIVES,
            score: 0,
            turn: 0,
            ghosts: Vec::new(),
            items: Vec::new(),
            timers: Timers::default(),
            streak: 0,
        };
        game.begin_next_level();
        game
    }

    /// Advances the game as its [`Phase`] says. `input` is the direction pressed since the last
    /// step, if any; it counts only while playing.
    pub fn step(&mut self, input: Option<Direction>) -> Vec<Event> {
        let mut events = Vec::new();
        match self.phase {
            Phase::Playing => self.play_turn(input, &mut events),
            Phase::Caught => self.reset_positions(),
            Phase::Cleared => self.begin_next_level(),
            Phase::Over => {}
        }
        events
    }

    /// The player moves first and the ghosts after, with a check for a touch at every cell
    /// entered, so that nobody can slip past by trading places.
    fn play_turn(&mut self, input: Option<Direction>, events: &mut Vec<Event>) {
        self.turn = self.turn.saturating_add(1);
        self.move_player(input, events);
        self.move_ghosts(events);
        self.age_items();
        self.spawn_items(events);
        self.timers.end_turn();
        if !self.timers.is_on(Effect::Power) {
            self.ghosts.iter_mut().for_each(|ghost| ghost.scared = false);
            self.streak = 0;
        }
    }

    fn begin_next_level(&mut self) {
        self.level = self.level.saturating_add(1);
        if !self.keeps_maze
            && let Some(maze) = self.dice.pick(builtin::for_level(self.rules, self.level))
        {
            self.maze = maze;
        }
        self.cookies = self.maze.grid_of(|at| self.maze.cookie(at));
        self.reset_positions();
    }

    fn reset_positions(&mut self) {
        self.phase = Phase::Playing;
        self.player = Player::at(self.maze.start());
        self.ghosts =
            (0..level::ghost_count(self.level)).map(|i| Ghost::at_start(&self.maze, i)).collect();
        self.items.clear();
        self.timers = Timers::default();
        self.streak = 0;
    }

    /// Adds to the score, and returns the points that were added.
    fn award(&mut self, points: u64) -> u64 {
        let points = if self.timers.is_on(Effect::DoublePoints) { points * 2 } else { points };
        self.score = self.score.saturating_add(points);
        points
    }

    /// The maze of the current level.
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The maze of every level, in a game begun with [`Game::on_maze`].
    pub fn own_maze(&self) -> Option<&Maze> {
        self.keeps_maze.then_some(&self.maze)
    }

    /// The seed that the game began with.
    pub fn seed(&self) -> u64 {
        self.dice.seed()
    }

    /// What the next step will do.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The level, counted from 1.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// The lives left, the one in play included.
    pub fn lives(&self) -> u8 {
        self.lives
    }

    /// The points so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The number of turns played since the game began.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// How long a turn of this level should take on screen.
    pub fn turn_length(&self) -> Duration {
        level::turn_length(self.level)
    }

    /// Where the player is.
    pub fn player(&self) -> Position {
        self.player.position
    }

    /// Which way the player faces, once they have moved.
    pub fn heading(&self) -> Option<Direction> {
        self.player.heading
    }

    /// The ghosts of this level.
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    /// The fruits and tools that lie in the maze.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The uneaten cookie at a cell.
    pub fn cookie(&self, at: Position) -> Option<Cookie> {
        self.cookies.get(at).copied().flatten()
    }

    /// The number of cookies, small and large, still to be eaten.
    pub fn cookies_left(&self) -> usize {
        self.cookies.values().flatten().count()
    }

    /// Each active effect, with the turns it has left.
    pub fn effects(&self) -> impl Iterator<Item = (Effect, u8)> {
        Effect::ALL.map(|effect| (effect, self.timers.left(effect))).into_iter().filter(|e| e.1 > 0)
    }

    /// Whether vulnerable ghosts are about to turn dangerous again.
    pub fn power_is_ending(&self) -> bool {
        (1..=WARNING_TURNS).contains(&self.timers.left(Effect::Power))
    }

    pub(crate) fn turns_left(&self, effect: Effect) -> u8 {
        self.timers.left(effect)
    }

    pub(crate) fn ghost_pace(&self) -> u8 {
        level::ghost_pace(self.level)
    }
}
