//! What can be wrong with a maze file.

use std::fmt;

use super::Maze;

/// Why a text is not a playable maze.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MazeError {
    pub(super) problems: Vec<MazeProblem>,
}

impl MazeError {
    /// One or more problems, in reading order.
    pub fn problems(&self) -> &[MazeProblem] {
        &self.problems
    }
}

impl fmt::Display for MazeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.problems.as_slice() {
            [] => Ok(()),
            [only] => write!(f, "{only}"),
            [first, rest @ ..] => write!(f, "{first} (and {} more)", rest.len()),
        }
    }
}

impl std::error::Error for MazeError {}

/// One fault in a maze file. Displaying it gives the place, the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {fault}")]
pub struct MazeProblem {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) fault: Fault,
}

impl MazeProblem {
    /// The line of the file, counted from 1. What is missing is reported where the maze begins.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The character within the line, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("there is no maze; draw one with # for walls, . for cookies, P and G for the starts")]
    Empty,
    #[error("the maze is too wide; the limit is {} columns", Maze::MAX_WIDTH)]
    TooWide,
    #[error("the maze is too tall; the limit is {} rows", Maze::MAX_HEIGHT)]
    TooTall,
    #[error("blank line inside the maze; remove it, or fill it with # or .")]
    BlankLine,
    #[error("there is text on both sides of this code fence; keep only the maze")]
    OutsideFence,
    #[error("unknown character {0:?}; use # . o P G, a digit or a space")]
    UnknownCharacter(char),
    #[error("the maze that begins here is missing the player's start; add one P")]
    NoStart,
    #[error("second start; keep either this P or the one at line {line}, column {column}")]
    SecondStart { line: usize, column: usize },
    #[error("the maze that begins here is missing a ghost's start; add one to four G")]
    NoGhostStart,
    #[error("more than four ghost starts; remove this G")]
    ExtraGhostStart,
    #[error("the maze that begins here has no cookie; add a . or an o")]
    NoCookie,
    #[error("unpaired tunnel {0}; each digit must appear exactly twice")]
    UnpairedTunnel(char),
    #[error("tunnel {0} has no way out; put floor beside it")]
    BlockedTunnel(char),
    #[error("unreachable cookie; open a path to it from P, or remove it")]
    UnreachableCookie,
    #[error("this ghost start is cut off; open a path to it from P")]
    UnreachableGhostStart,
}
