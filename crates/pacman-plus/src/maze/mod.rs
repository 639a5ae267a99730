//! A checked maze: its tiles, the moves it allows and the distances across it.

pub(crate) mod builtin;
mod error;
mod parse;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::OnceLock;

use pathfinding::prelude::dijkstra_reach;

use crate::grid::{Direction, Grid, Position};
pub use error::{MazeError, MazeProblem};

/// The distance to a cell that no path leads to.
pub(crate) const UNREACHABLE: u16 = u16::MAX;

/// The most ghosts that a level has, and so the most starts that they can use.
const MAX_GHOST_STARTS: usize = 4;

/// What a cell is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// Blocks the way.
    Wall,
    /// Can be walked on.
    Floor,
    /// A tunnel mouth. Whoever steps in comes out at the other mouth with this number.
    Tunnel(u8),
}

/// What must be eaten to clear a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cookie {
    /// Worth 10 points.
    Small,
    /// Worth 50 points, and starts [`Effect::Power`](crate::Effect::Power).
    Large,
}

/// One step from a cell to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub direction: Direction,
    /// The adjacent cell that is stepped on.
    pub via: Position,
    /// Where the step ends: `via`, or the far mouth if `via` is a tunnel.
    pub to: Position,
    /// The heading afterwards, which a tunnel may change.
    pub heading: Direction,
}

/// A maze that can be played and cleared.
#[derive(Clone)]
pub struct Maze {
    name: String,
    /// The characters of the maze file, padded to a rectangle.
    symbols: Grid<u8>,
    start: Position,
    ghost_starts: Vec<Position>,
    tunnels: Vec<[Position; 2]>,
    /// The distances from each cell, worked out when first asked for.
    distances: Grid<OnceLock<Grid<u16>>>,
}

impl Maze {
    /// The most columns that a maze may have.
    pub const MAX_WIDTH: usize = 60;
    /// The most rows that a maze may have.
    pub const MAX_HEIGHT: usize = 40;

    /// The name given to [`Maze::parse`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of columns.
    pub fn width(&self) -> u8 {
        self.symbols.width()
    }

    /// The number of rows.
    pub fn height(&self) -> u8 {
        self.symbols.height()
    }

    /// Every cell, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<> {
        self.symbols.positions()
    }

    /// The tile at a cell. Everything outside the maze is wall.
    pub fn tile(&self, at: Position) -> Tile {
        match self.symbols.get(at) {
            None | Some(b'#') => Tile::Wall,
            Some(digit @ b'0'..=b'9') => Tile::Tunnel(digit - b'0'),
            Some(_) => Tile::Floor,
        }
    }

    pub(crate) fn start(&self) -> Position {
        self.start
    }

    /// Where the ghost with this index starts. Ghosts share starts if there are too few.
    pub(crate) fn ghost_start(&self, index: usize) -> Position {
        self.ghost_starts[index % self.ghost_starts.len()]
    }

    pub(crate) fn grid_of<T>(&self, value: impl FnMut(Position) -> T) -> Grid<T> {
        self.symbols.like(value)
    }

    /// The cookie that a cell holds when the level starts.
    pub(crate) fn cookie(&self, at: Position) -> Option<Cookie> {
        match self.symbols.get(at) {
            Some(b'.') => Some(Cookie::Small),
            Some(b'o') => Some(Cookie::Large),
            _ => None,
        }
    }

    /// The rows as a maze file would have them.
    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.width()).map(move |x| char::from(self.symbols[Position { x, y }]));
        (0..self.height()).map(|y| row(y).collect()).collect()
    }

    /// The step in a direction, unless a wall is in the way.
    pub(crate) fn walk(&self, from: Position, direction: Direction) -> Option<Move> {
        let via = self.symbols.beside(from, direction)?;
        match self.tile(via) {
            Tile::Wall => None,
            Tile::Floor => Some(Move { direction, via, to: via, heading: direction }),
            Tile::Tunnel(_) => {
                let &[first, second] = self.tunnels.iter().find(|mouths| mouths.contains(&via))?;
                let to = if via == first { second } else { first };
                Some(Move { direction, via, to, heading: self.way_out(to, direction)? })
            }
        }
    }

    /// The step for a player who can pass through walls. The outermost walls stay solid.
    pub(crate) fn walk_through_walls(&self, from: Position, direction: Direction) -> Option<Move> {
        self.walk(from, direction).or_else(|| {
            let to = self.symbols.beside(from, direction)?;
            let inner = Direction::ALL.iter().all(|&side| self.symbols.beside(to, side).is_some());
            inner.then_some(Move { direction, via: to, to, heading: direction })
        })
    }

    /// Every step that can be taken from a cell.
    pub(crate) fn moves(&self, from: Position) -> impl Iterator<Item = Move> {
        Direction::ALL.into_iter().filter_map(move |direction| self.walk(from, direction))
    }

    /// A direction from a tunnel mouth onto floor: straight on if possible.
    fn way_out(&self, mouth: Position, straight_on: Direction) -> Option<Direction> {
        std::iter::once(straight_on).chain(Direction::ALL).find(|&direction| {
            self.symbols.beside(mouth, direction).is_some_and(|at| self.tile(at) == Tile::Floor)
        })
    }

    /// The fewest steps between two cells, tunnels included, or [`UNREACHABLE`].
    ///
    /// The first call for each `from` searches the whole maze; later ones are a look-up.
    pub(crate) fn distance(&self, from: Position, to: Position) -> u16 {
        self.distances[from].get_or_init(|| {
            let mut distances = self.grid_of(|_| UNREACHABLE);
            for reached in dijkstra_reach(&from, |&at| self.moves(at).map(|step| (step.to, 1))) {
                distances[reached.node] = reached.total_cost;
            }
            distances
        })[to]
    }

    /// Whether the player can walk to a cell, and so also back from it.
    pub(crate) fn is_reachable(&self, at: Position) -> bool {
        self.tile(at) != Tile::Wall && self.distance(self.start, at) != UNREACHABLE
    }

    /// The cells that the player can walk to, in reading order.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = Position> {
        self.positions().filter(|&at| self.is_reachable(at))
    }

    /// `at` if it is reachable, or else the closest cell that is.
    pub(crate) fn nearest_reachable(&self, at: Position) -> Position {
        if self.is_reachable(at) {
            return at;
        }
        self.reachable().min_by_key(|cell| cell.manhattan(at)).unwrap_or(self.start)
    }
}

impl PartialEq for Maze {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.symbols == other.symbols
    }
}

impl Eq for Maze {}

impl fmt::Debug for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Maze").field("name", &self.name).field("rows", &self.rows()).finish()
    }
}
