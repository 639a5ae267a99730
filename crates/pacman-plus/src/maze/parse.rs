//! Reads a maze file, and checks that the maze can be played.

use std::sync::OnceLock;

use super::error::{Fault, MazeError, MazeProblem};
use super::{MAX_GHOST_STARTS, Maze, Tile};
use crate::grid::{Direction, Grid, Position};

impl Maze {
    /// Reads a maze drawn with `#` (wall), `.` (small cookie), `o` (large cookie), a space (floor),
    /// `P` (the player's start), `G` (a ghost's start) and pairs of digits (tunnels).
    ///
    /// Letters may be in either case, and lines that begin with `;` are comments. A byte-order
    /// mark, any line ending, trailing spaces, and blank lines and Markdown code fences around
    /// the maze are ignored. Short rows are filled with floor.
    pub fn parse(name: &str, text: &str) -> Result<Self, MazeError> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let rows = rows(&text).map_err(|problem| MazeError { problems: vec![problem] })?;
        Self::from_numbered_rows(name, &rows)
    }

    /// Reads the output of [`Maze::rows`], in which even blank rows and columns count.
    pub(crate) fn from_rows(name: &str, rows: &[String]) -> Result<Self, MazeError> {
        let rows: Vec<_> = (1..).zip(rows).map(|(line, text)| Row { line, text }).collect();
        Self::from_numbered_rows(name, &rows)
    }

    fn from_numbered_rows(name: &str, rows: &[Row]) -> Result<Self, MazeError> {
        let (width, height) =
            size(rows).map_err(|problem| MazeError { problems: vec![problem] })?;
        let mut check = Check { rows, problems: Vec::new() };
        let symbols = Grid::from_fn(width, height, |at| check.symbol(at));
        let start = check.start(&symbols);
        let ghost_starts = check.ghost_starts(&symbols);
        let tunnels = check.tunnels(&symbols);
        if !symbols.values().any(|symbol| b".o".contains(symbol)) {
            check.report(ORIGIN, Fault::NoCookie);
        }
        // Paths mean little until the starts and tunnels are settled, so they are checked last.
        check.verdict()?;

        let distances = symbols.like(|_| OnceLock::new());
        let maze = Self { name: name.to_owned(), symbols, start, ghost_starts, tunnels, distances };
        check.tunnel_exits(&maze);
        check.verdict()?;
        check.paths(&maze);
        check.verdict()?;
        Ok(maze)
    }
}

const ORIGIN: Position = Position { x: 0, y: 0 };

/// A row of the maze, with its line number in the file.
struct Row<'a> {
    line: usize,
    text: &'a str,
}

fn rows(text: &str) -> Result<Vec<Row<'_>>, MazeProblem> {
    let mut rows = Vec::new();
    let mut gap = None;
    for (line, text) in (1..).zip(text.split(['\n', '\r']).map(str::trim_end)) {
        let start = text.trim_start();
        let is_fence = start.starts_with("```") || start.starts_with("~~~");
        let is_gap = is_fence || text.is_empty();
        if start.starts_with(';') || (is_gap && rows.is_empty()) {
            continue;
        }
        if is_fence {
            gap = Some((line, Fault::OutsideFence));
        } else if is_gap {
            gap.get_or_insert((line, Fault::BlankLine));
        } else if let Some((line, fault)) = gap {
            return Err(MazeProblem { line, column: 1, fault });
        } else {
            rows.push(Row { line, text });
        }
    }
    Ok(rows)
}

fn size(rows: &[Row]) -> Result<(u8, u8), MazeProblem> {
    if let Some(row) = rows.get(Maze::MAX_HEIGHT) {
        return Err(MazeProblem { line: row.line, column: 1, fault: Fault::TooTall });
    }
    let width = |row: &Row| row.text.chars().count();
    if let Some(row) = rows.iter().find(|row| width(row) > Maze::MAX_WIDTH) {
        let column = Maze::MAX_WIDTH + 1;
        return Err(MazeProblem { line: row.line, column, fault: Fault::TooWide });
    }
    match rows.iter().map(width).max() {
        Some(width) if width > 0 => Ok((width as u8, rows.len() as u8)),
        _ => Err(MazeProblem { line: 1, column: 1, fault: Fault::Empty }),
    }
}

fn find(symbols: &Grid<u8>, symbol: u8) -> Vec<Position> {
    symbols.positions().filter(|&at| symbols[at] == symbol).collect()
}

/// Collects problems, so that one run shows as many as it can.
struct Check<'a> {
    rows: &'a [Row<'a>],
    problems: Vec<MazeProblem>,
}

impl Check<'_> {
    fn line_and_column(&self, at: Position) -> (usize, usize) {
        (self.rows[usize::from(at.y)].line, usize::from(at.x) + 1)
    }

    fn report(&mut self, at: Position, fault: Fault) {
        let (line, column) = self.line_and_column(at);
        self.problems.push(MazeProblem { line, column, fault });
    }

    fn verdict(&mut self) -> Result<(), MazeError> {
        if self.problems.is_empty() {
            return Ok(());
        }
        self.problems.sort_by_key(|problem| (problem.line, problem.column));
        Err(MazeError { problems: std::mem::take(&mut self.problems) })
    }

    fn symbol(&mut self, at: Position) -> u8 {
        match self.rows[usize::from(at.y)].text.chars().nth(usize::from(at.x)) {
            // Web pages and word processors turn runs of spaces into no-break spaces.
            None | Some(' ' | '\u{a0}') => b' ',
            Some(known @ ('#' | '.' | 'o' | 'P' | 'G' | '0'..='9')) => known as u8,
            Some('O') => b'o',
            Some('p') => b'P',
            Some('g') => b'G',
            Some(unknown) => {
                self.report(at, Fault::UnknownCharacter(unknown));
                b' '
            }
        }
    }

    fn start(&mut self, symbols: &Grid<u8>) -> Position {
        let starts = find(symbols, b'P');
        let Some((&first, others)) = starts.split_first() else {
            self.report(ORIGIN, Fault::NoStart);
            return ORIGIN;
        };
        let (line, column) = self.line_and_column(first);
        for &at in others {
            self.report(at, Fault::SecondStart { line, column });
        }
        first
    }

    fn ghost_starts(&mut self, symbols: &Grid<u8>) -> Vec<Position> {
        let starts = find(symbols, b'G');
        if starts.is_empty() {
            self.report(ORIGIN, Fault::NoGhostStart);
        }
        for &at in starts.iter().skip(MAX_GHOST_STARTS) {
            self.report(at, Fault::ExtraGhostStart);
        }
        starts
    }

    fn tunnels(&mut self, symbols: &Grid<u8>) -> Vec<[Position; 2]> {
        let mut tunnels = Vec::new();
        for digit in b'0'..=b'9' {
            match *find(symbols, digit) {
                [] => {}
                [first, second] => tunnels.push([first, second]),
                [odd] | [_, _, odd, ..] => self.report(odd, Fault::UnpairedTunnel(digit.into())),
            }
        }
        tunnels
    }

    /// With floor beside every mouth each step can be undone, so no part of the maze is a trap.
    fn tunnel_exits(&mut self, maze: &Maze) {
        for &mouth in maze.tunnels.iter().flatten() {
            if maze.way_out(mouth, Direction::Up).is_none() {
                self.report(mouth, Fault::BlockedTunnel(maze.symbols[mouth].into()));
            }
        }
    }

    fn paths(&mut self, maze: &Maze) {
        for at in maze.positions().filter(|&at| maze.tile(at) == Tile::Floor) {
            match maze.symbols[at] {
                _ if maze.is_reachable(at) => {}
                b'.' | b'o' => self.report(at, Fault::UnreachableCookie),
                b'G' => self.report(at, Fault::UnreachableGhostStart),
                _ => {}
            }
        }
    }
}
