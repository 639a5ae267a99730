//! The stored form of a game.
//!
//! These types and names are the file format. They mirror the game's own types on purpose, so
//! that those can be renamed and rearranged without breaking a saved game.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::dice::Dice;
use super::effects::Timers;
use super::ghosts::{Activity, FULL_STRIDE, MAX_STREAK, RECOVERY_TURNS};
use super::items::ITEM_TURNS;
use super::player::{Player, TURN_MEMORY};
use super::{Effect, Fruit, Game, Ghost, Item, ItemKind, LIVES, Phase, level};
use crate::grid::{Direction, Grid, Position};
use crate::maze::{Cookie, Maze};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGame {
    rules: u32,
    seed: u64,
    draws: u64,
    phase: String,
    level: u32,
    lives: u8,
    score: u64,
    turn: u64,
    streak: u8,
    effects: BTreeMap<String, u8>,
    maze_name: String,
    keeps_maze: bool,
    maze: Vec<String>,
    cookies: Vec<String>,
    player: SavedPlayer,
    ghosts: Vec<SavedGhost>,
    items: Vec<SavedItem>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlayer {
    x: u8,
    y: u8,
    heading: Option<String>,
    early_turn: Option<(String, u8)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedGhost {
    x: u8,
    y: u8,
    heading: Option<String>,
    activity: String,
    wait: u8,
    scared: bool,
    stride: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedItem {
    x: u8,
    y: u8,
    kind: String,
    turns_left: u8,
}

/// The stored name of each value of a type.
struct Names<T: 'static>(&'static [(T, &'static str)]);

impl<T: Copy + PartialEq> Names<T> {
    fn name(&self, value: T) -> String {
        let (_, name) = self.0.iter().find(|entry| entry.0 == value).expect("all values are named");
        (*name).to_owned()
    }

    fn value(&self, name: &str) -> Result<T, String> {
        let entry = self.0.iter().find(|entry| entry.1 == name);
        entry.map(|entry| entry.0).ok_or_else(|| format!("unknown name {name:?}"))
    }
}

const DIRECTIONS: Names<Direction> = Names(&[
    (Direction::Up, "up"),
    (Direction::Left, "left"),
    (Direction::Down, "down"),
    (Direction::Right, "right"),
]);
const PHASES: Names<Phase> = Names(&[
    (Phase::Playing, "playing"),
    (Phase::Caught, "caught"),
    (Phase::Cleared, "cleared"),
    (Phase::Over, "over"),
]);
const EFFECTS: Names<Effect> = Names(&[
    (Effect::Power, "power"),
    (Effect::Magnet, "magnet"),
    (Effect::DoublePoints, "double-points"),
    (Effect::Freeze, "freeze"),
    (Effect::Slow, "slow"),
    (Effect::WallWalk, "wall-walk"),
]);
const ITEMS: Names<ItemKind> = Names(&[
    (ItemKind::Fruit(Fruit::Cherry), "cherry"),
    (ItemKind::Fruit(Fruit::Peach), "peach"),
    (ItemKind::Fruit(Fruit::Melon), "melon"),
    (ItemKind::Fruit(Fruit::Grapes), "grapes"),
    (ItemKind::Tool(Effect::Magnet), "magnet"),
    (ItemKind::Tool(Effect::DoublePoints), "double-points"),
    (ItemKind::Tool(Effect::Freeze), "freeze"),
    (ItemKind::Tool(Effect::Slow), "slow"),
    (ItemKind::Tool(Effect::WallWalk), "wall-walk"),
    (ItemKind::MysteryBox, "mystery-box"),
]);

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedGame::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Game {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedGame::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

fn heading(name: Option<&str>) -> Result<Option<Direction>, String> {
    name.map(|name| DIRECTIONS.value(name)).transpose()
}

fn cookie_symbol(cookie: Option<Cookie>) -> char {
    match cookie {
        None => ' ',
        Some(Cookie::Small) => '.',
        Some(Cookie::Large) => 'o',
    }
}

impl SavedGame {
    fn of(game: &Game) -> Self {
        let cookie_row = |y| {
            (0..game.maze.width()).map(|x| cookie_symbol(game.cookie(Position { x, y }))).collect()
        };
        Self {
            rules: game.rules,
            seed: game.dice.seed(),
            draws: game.dice.draws(),
            phase: PHASES.name(game.phase),
            level: game.level,
            lives: game.lives,
            score: game.score,
            turn: game.turn,
            streak: game.streak,
            effects: game.effects().map(|(effect, turns)| (EFFECTS.name(effect), turns)).collect(),
            maze_name: game.maze.name().to_owned(),
            keeps_maze: game.keeps_maze,
            maze: game.maze.rows(),
            cookies: (0..game.maze.height()).map(cookie_row).collect(),
            player: SavedPlayer::of(&game.player),
            ghosts: game.ghosts.iter().map(SavedGhost::of).collect(),
            items: game.items.iter().map(SavedItem::of).collect(),
        }
    }

    fn restore(self) -> Result<Game, String> {
        let is_known = (1..=Game::RULES).contains(&self.rules);
        require(is_known, "the game follows rules that this release does not know")?;
        let maze = Maze::from_rows(&self.maze_name, &self.maze)
            .map_err(|error| format!("in the maze, {error}"))?;
        let phase = PHASES.value(&self.phase)?;
        require(self.level >= 1, "the level is 0")?;
        require(self.lives <= LIVES, "there are too many lives")?;
        require((self.lives == 0) == (phase == Phase::Over), "the lives do not fit the phase")?;
        require(self.streak <= MAX_STREAK, "the streak is too long")?;
        require(self.ghosts.len() == level::ghost_count(self.level), "wrong number of ghosts")?;

        let ghosts = self.ghosts.iter().enumerate().map(|(i, ghost)| ghost.restore(&maze, i));
        let game = Game {
            rules: self.rules,
            keeps_maze: self.keeps_maze,
            dice: Dice::at(self.seed, self.draws),
            phase,
            level: self.level,
            lives: self.lives,
            score: self.score,
            turn: self.turn,
            streak: self.streak,
            timers: self.restore_timers()?,
            cookies: self.restore_cookies(&maze)?,
            player: self.player.restore()?,
            ghosts: ghosts.collect::<Result<_, _>>()?,
            items: self.items.iter().map(|item| item.restore(&maze)).collect::<Result<_, _>>()?,
            maze: Arc::new(maze),
        };
        let at = game.player.position;
        let wall_walking = game.timers.is_on(Effect::WallWalk) && game.cookies.get(at).is_some();
        require(game.maze.is_reachable(at) || wall_walking, "the player is off the paths")?;
        let cleared = game.cookies_left() == 0;
        require(cleared == (phase == Phase::Cleared), "the cookies do not fit the phase")?;
        Ok(game)
    }

    fn restore_timers(&self) -> Result<Timers, String> {
        let mut timers = Timers::default();
        for (name, &turns) in &self.effects {
            let effect = EFFECTS.value(name)?;
            require(turns <= effect.duration(), "an effect lasts too long")?;
            timers.set(effect, turns);
        }
        Ok(timers)
    }

    fn restore_cookies(&self, maze: &Maze) -> Result<Grid<Option<Cookie>>, String> {
        let fits = self.cookies.len() == usize::from(maze.height())
            && self.cookies.iter().all(|row| row.len() == usize::from(maze.width()));
        require(fits, "the cookies are not the size of the maze")?;
        let symbol = |at: Position| self.cookies[usize::from(at.y)].as_bytes()[usize::from(at.x)];
        let cookies = maze.grid_of(|at| maze.cookie(at).filter(|_| symbol(at) != b' '));
        let agree = maze.positions().all(|at| cookie_symbol(cookies[at]) == symbol(at).into());
        require(agree, "a cookie lies where the maze has none")?;
        Ok(cookies)
    }
}

impl SavedPlayer {
    fn of(player: &Player) -> Self {
        Self {
            x: player.position.x,
            y: player.position.y,
            heading: player.heading.map(|heading| DIRECTIONS.name(heading)),
            early_turn: player.early_turn.map(|(turn, tries)| (DIRECTIONS.name(turn), tries)),
        }
    }

    fn restore(&self) -> Result<Player, String> {
        let early_turn = match &self.early_turn {
            Some((turn, tries @ 1..=TURN_MEMORY)) => Some((DIRECTIONS.value(turn)?, *tries)),
            Some(_) => return Err("an early turn is remembered for too long".to_owned()),
            None => None,
        };
        let position = Position { x: self.x, y: self.y };
        Ok(Player { position, heading: heading(self.heading.as_deref())?, early_turn })
    }
}

impl SavedGhost {
    fn of(ghost: &Ghost) -> Self {
        let (activity, wait) = match ghost.activity {
            Activity::Roaming => ("roaming", 0),
            Activity::Returning => ("returning", 0),
            Activity::Recovering(turns) => ("recovering", turns),
        };
        Self {
            x: ghost.position.x,
            y: ghost.position.y,
            heading: ghost.heading.map(|heading| DIRECTIONS.name(heading)),
            activity: activity.to_owned(),
            wait,
            scared: ghost.scared,
            stride: ghost.stride,
        }
    }

    fn restore(&self, maze: &Maze, index: usize) -> Result<Ghost, String> {
        let position = Position { x: self.x, y: self.y };
        require(maze.is_reachable(position), "a ghost is off the paths")?;
        require(self.stride < FULL_STRIDE, "a ghost's stride is too long")?;
        let activity = match (self.activity.as_str(), self.wait) {
            ("roaming", 0) => Activity::Roaming,
            ("returning", 0) => Activity::Returning,
            ("recovering", turns @ 1..=RECOVERY_TURNS) => Activity::Recovering(turns),
            (name, wait) => return Err(format!("a ghost cannot be {name:?} for {wait} turns")),
        };
        Ok(Ghost {
            position,
            heading: heading(self.heading.as_deref())?,
            activity,
            scared: self.scared,
            stride: self.stride,
            ..Ghost::at_start(maze, index)
        })
    }
}

impl SavedItem {
    fn of(&Item { kind, position, turns_left }: &Item) -> Self {
        Self { x: position.x, y: position.y, kind: ITEMS.name(kind), turns_left }
    }

    fn restore(&self, maze: &Maze) -> Result<Item, String> {
        let position = Position { x: self.x, y: self.y };
        require(maze.is_reachable(position), "an item is off the paths")?;
        require((1..=ITEM_TURNS).contains(&self.turns_left), "an item's timer is out of range")?;
        Ok(Item { kind: ITEMS.value(&self.kind)?, position, turns_left: self.turns_left })
    }
}
