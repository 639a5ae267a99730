//! The rules of Pac-Man+, an arcade maze game.
//!
//! A [`Game`] is a plain value: its state and one input give the next state, and all chance comes
//! from its seed. Nothing here reads a clock, a file or a terminal.
//!
//! ```
//! use pacman_plus::{Direction, Game, Maze, Phase};
//!
//! let maze = Maze::parse("Corridor", "P..o      G")?;
//! let mut game = Game::on_maze(maze, 7);
//! game.step(Some(Direction::Right));
//! game.step(None); // The player keeps going.
//! game.step(None);
//! assert_eq!((game.phase(), game.score()), (Phase::Cleared, 70));
//! # Ok::<(), pacman_plus::MazeError>(())
//! ```

mod autopilot;
mod game;
mod grid;
mod maze;

pub use autopilot::autopilot;
pub use game::{Effect, Event, Fruit, Game, Ghost, GhostState, Item, ItemKind, Personality, Phase};
pub use grid::{Direction, Position};
pub use maze::{Cookie, Maze, MazeError, MazeProblem, Tile};
