//! Cells, directions and rectangles of values.

use std::ops::{Index, IndexMut};

/// A cell of a maze, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Position {
    /// The number of steps to `other` if there were no walls.
    pub(crate) fn manhattan(self, other: Self) -> u16 {
        u16::from(self.x.abs_diff(other.x)) + u16::from(self.y.abs_diff(other.y))
    }
}

/// A way to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the first column.
    Left,
    /// Towards the last row.
    Down,
    /// Towards the last column.
    Right,
}

impl Direction {
    /// All four, in the order in which the rules break ties.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Left => Self::Right,
            Self::Down => Self::Up,
            Self::Right => Self::Left,
        }
    }
}

/// One value for each cell of a rectangle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid<T> {
    width: u8,
    height: u8,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn from_fn(width: u8, height: u8, value: impl FnMut(Position) -> T) -> Self {
        Self { width, height, cells: positions(width, height).map(value).collect() }
    }

    /// A grid of the same size as this one.
    pub fn like<U>(&self, value: impl FnMut(Position) -> U) -> Grid<U> {
        Grid::from_fn(self.width, self.height, value)
    }

    pub fn width(&self) -> u8 {
        self.width
    }

    pub fn height(&self) -> u8 {
        self.height
    }

    pub fn get(&self, at: Position) -> Option<&T> {
        (at.x < self.width && at.y < self.height).then(|| &self[at])
    }

    /// Every cell, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = Position> + use<T> {
        positions(self.width, self.height)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.cells.iter()
    }

    /// The adjacent cell, unless it lies outside.
    pub fn beside(&self, at: Position, direction: Direction) -> Option<Position> {
        let next = match direction {
            Direction::Up => Position { y: at.y.checked_sub(1)?, ..at },
            Direction::Left => Position { x: at.x.checked_sub(1)?, ..at },
            Direction::Down => Position { y: at.y.checked_add(1)?, ..at },
            Direction::Right => Position { x: at.x.checked_add(1)?, ..at },
        };
        self.get(next).map(|_| next)
    }

    fn offset(&self, at: Position) -> usize {
        usize::from(at.y) * usize::from(self.width) + usize::from(at.x)
    }
}

fn positions(width: u8, height: u8) -> impl Iterator<Item = Position> {
    (0..height).flat_map(move |y| (0..width).map(move |x| Position { x, y }))
}

impl<T> Index<Position> for Grid<T> {
    type Output = T;

    fn index(&self, at: Position) -> &T {
        &self.cells[self.offset(at)]
    }
}

impl<T> IndexMut<Position> for Grid<T> {
    fn index_mut(&mut self, at: Position) -> &mut T {
        let offset = self.offset(at);
        &mut self.cells[offset]
    }
}
