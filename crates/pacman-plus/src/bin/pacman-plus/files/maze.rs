//! A user's maze file.

use std::path::Path;

use pacman_plus::Maze;

use super::disk::{self, MIB};
use crate::failure::Failure;
use crate::text;

const PROBLEMS_SHOWN: usize = 20;

pub fn read_maze(path: &Path) -> Result<Maze, Failure> {
    let file = path.display();
    let bytes = disk::read(path, MIB).map_err(|error| {
        let (columns, rows) = (Maze::MAX_WIDTH, Maze::MAX_HEIGHT);
        format!("cannot read {file}: {error}; name a text file with a maze of at most {columns} columns and {rows} rows")
    })?;
    // Invalid bytes do no harm in a comment, and elsewhere are reported with their place.
    let (text, _) = text::decode(&bytes);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    Maze::parse(&name, &text).map_err(|error| {
        let problems = error.problems();
        let mut messages: Vec<_> =
            problems.iter().take(PROBLEMS_SHOWN).map(|p| format!("{file}: {p}")).collect();
        if problems.len() > PROBLEMS_SHOWN {
            messages.push(format!("{file}: and {} more", problems.len() - PROBLEMS_SHOWN));
        }
        Failure::Input(messages)
    })
}
