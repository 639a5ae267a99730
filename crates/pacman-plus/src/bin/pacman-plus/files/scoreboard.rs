//! Picks the top ten that a game counts towards.

use pacman_plus::Maze;

use super::records::{MazeScores, Scores};
use super::store::Store;

/// A copy of every top ten. Where a method takes a maze, None means the built-in ones.
pub struct Scoreboard {
    built_in: Scores,
    own_mazes: MazeScores,
}

impl Scoreboard {
    pub fn load(store: &mut Store) -> Self {
        Self { built_in: store.load(), own_mazes: store.load() }
    }

    /// Takes in the scores that other running games have stored.
    pub fn refresh(&mut self, store: &mut Store) {
        store.refresh(&mut self.built_in);
        store.refresh(&mut self.own_mazes);
    }

    pub fn of(&self, maze: Option<&Maze>) -> &Scores {
        maze.map_or(&self.built_in, |maze| self.own_mazes.of(maze))
    }

    /// Changes one top ten, here and on disk.
    pub fn update<T>(
        &mut self,
        store: &mut Store,
        maze: Option<&Maze>,
        change: impl Fn(&mut Scores) -> T,
    ) -> T {
        match maze {
            None => store.update_copy(&mut self.built_in, change),
            Some(maze) => store.update_copy(&mut self.own_mazes, |all| change(all.of_mut(maze))),
        }
    }
}
