//! The rules, one at a time, on mazes small enough to follow by eye.

mod ghosts;
mod items;
mod levels;
mod player;
mod saving;

use super::ghosts::Activity;
use super::*;
use crate::grid::Direction::*;

fn game(rows: &[&str]) -> Game {
    Game::on_maze(Maze::parse("test", &rows.join("\n")).unwrap(), 1)
}

/// A game whose ghosts sleep through the test.
fn quiet(rows: &[&str]) -> Game {
    let mut game = game(rows);
    game.ghosts.iter_mut().for_each(|ghost| ghost.activity = Activity::Recovering(u8::MAX));
    game
}

fn at(x: u8, y: u8) -> Position {
    Position { x, y }
}

impl Game {
    /// Plays turns, and takes away the items that turn up by chance.
    fn run(&mut self, first_input: impl Into<Option<Direction>>, turns: usize) -> Vec<Event> {
        let mut input = first_input.into();
        let mut events = Vec::new();
        for _ in 0..turns {
            let before = self.items.clone();
            events.extend(self.step(input.take()));
            self.items.retain(|item| before.iter().any(|old| old.position == item.position));
        }
        events.retain(|event| !matches!(event, Event::Appeared(_)));
        events
    }

    fn put(&mut self, kind: ItemKind, position: Position) {
        self.items.push(Item { kind, position, turns_left: super::items::ITEM_TURNS });
    }

    /// Wakes a ghost at a cell, about to take a step.
    fn put_ghost(&mut self, index: usize, position: Position, heading: Option<Direction>) {
        let ghost = &mut self.ghosts[index];
        (ghost.position, ghost.heading) = (position, heading);
        (ghost.activity, ghost.stride) = (Activity::Roaming, 99);
    }
}
