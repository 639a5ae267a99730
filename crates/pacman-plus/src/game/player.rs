//! How the player moves.

use super::{Effect, Event, Game, Phase};
use crate::grid::{Direction, Position};
use crate::maze::{Move, Tile};

/// For how many more turns a direction that a wall blocked is tried again.
pub(super) const TURN_MEMORY: u8 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Player {
    pub position: Position,
    pub heading: Option<Direction>,
    /// A turn pressed early, with the tries it has left.
    pub early_turn: Option<(Direction, u8)>,
}

impl Player {
    pub fn at(position: Position) -> Self {
        Self { position, heading: None, early_turn: None }
    }
}

impl Game {
    pub(super) fn move_player(&mut self, input: Option<Direction>, events: &mut Vec<Event>) {
        // This is decided first, since the move may pick up the tool again.
        let walls_close = self.timers.left(Effect::WallWalk) == 1;
        if let Some(step) = self.steer(input) {
            self.player.heading = Some(step.heading);
            if step.via != step.to {
                self.enter(step.via, events);
            }
            self.enter(step.to, events);
        }
        if walls_close && !self.maze.is_reachable(self.player.position) {
            self.enter(self.safe_landing(), events);
        }
        if self.phase == Phase::Playing {
            self.collect(events);
        }
    }

    /// Takes the wanted turn if it is open, or else keeps going.
    fn steer(&mut self, input: Option<Direction>) -> Option<Move> {
        let remembered = self.player.early_turn.take();
        let wanted = input.map(|direction| (direction, TURN_MEMORY + 1)).or(remembered);
        if let Some((direction, tries)) = wanted {
            if let Some(step) = self.player_step(direction) {
                return Some(step);
            }
            self.player.early_turn = (tries > 1).then(|| (direction, tries - 1));
        }
        self.player_step(self.player.heading?)
    }

    fn player_step(&self, direction: Direction) -> Option<Move> {
        if self.timers.is_on(Effect::WallWalk) {
            self.maze.walk_through_walls(self.player.position, direction)
        } else {
            self.maze.walk(self.player.position, direction)
        }
    }

    fn enter(&mut self, cell: Position, events: &mut Vec<Event>) {
        if self.phase != Phase::Playing {
            return;
        }
        self.player.position = cell;
        for index in 0..self.ghosts.len() {
            self.check_touch(index, events);
        }
    }

    /// Where to put a player who is inside a wall, or walled in, when the walls close: the
    /// nearest floor that no ghost can reach this turn.
    fn safe_landing(&self) -> Position {
        let threatened =
            |cell| self.ghosts.iter().any(|ghost| self.maze.distance(ghost.position(), cell) <= 1);
        self.maze
            .reachable()
            .filter(|&cell| self.maze.tile(cell) == Tile::Floor)
            .min_by_key(|&cell| (threatened(cell), cell.manhattan(self.player.position)))
            .unwrap_or(self.maze.start())
    }
}
