//! A player made of code. It sees what a person sees, and never looks at the dice.

use std::cmp::Reverse;

use crate::game::{Effect, Game, Ghost, GhostState};
use crate::grid::{Direction, Grid, Position};
use crate::maze::{Maze, Move, UNREACHABLE};

/// A move is safe if the player could keep running for this many steps after it.
const SAFE_RUN: u16 = 9;
/// Ghosts more steps than this from a cell are no reason to avoid it.
const GHOST_HORIZON: u16 = 14;
/// How many steps out of its way the autopilot goes for an item, and for a vulnerable ghost.
const ITEM_DETOUR: i32 = 5;
const GHOST_DETOUR: i32 = 9;

/// Chooses the input for the next step: towards the nearest food, among the moves that leave a
/// way to outrun the ghosts. Takes time linear in the size of the maze.
pub fn autopilot(game: &Game) -> Option<Direction> {
    let danger = ghost_arrivals(game);
    let back = game.heading().map(Direction::opposite);
    game.maze()
        .moves(game.player())
        .min_by_key(|&step| {
            let (run, cost) = prospects(game, &danger, step);
            (Reverse(run.min(SAFE_RUN)), cost, Some(step.direction) == back)
        })
        .map(|step| step.direction)
}

/// Spreads out from the `first` steps, never back through `origin`. `visit` gets each step with
/// the length of its path, shortest first, and says whether to go on from it.
fn flood(maze: &Maze, origin: Position, first: &[Move], mut visit: impl FnMut(Move, u16) -> bool) {
    let mut seen = maze.grid_of(|at| at == origin);
    let mut queue: std::collections::VecDeque<_> = first.iter().map(|&step| (step, 1)).collect();
    while let Some((step, length)) = queue.pop_front() {
        if !std::mem::replace(&mut seen[step.to], true) && visit(step, length) {
            queue.extend(maze.moves(step.to).map(|next| (next, length + 1)));
        }
    }
}

/// For each cell, the first turn in which a dangerous ghost could be on it.
fn ghost_arrivals(game: &Game) -> Grid<u16> {
    let maze = game.maze();
    let mut arrivals = maze.grid_of(|_| UNREACHABLE);
    for ghost in game.ghosts() {
        let harmless_for = match ghost.state() {
            GhostState::Hunting => 0,
            GhostState::Vulnerable => game.turns_left(Effect::Power).into(),
            GhostState::Recovering(turns) => turns.into(),
            GhostState::Returning => continue,
        };
        if harmless_for > SAFE_RUN / 2 {
            continue;
        }
        let mut mark = |at, turn: u16| arrivals[at] = arrivals[at].min(turn.max(harmless_for));
        mark(ghost.position(), 0);
        flood(maze, ghost.position(), &ghost.options(maze), |step, length| {
            let turn = 1 + (length - 1) * 100 / u16::from(game.ghost_pace());
            mark(step.via, turn);
            mark(step.to, turn);
            length < GHOST_HORIZON
        });
    }
    arrivals
}

/// After this step: how far the player can run ahead of the ghosts, and how costly the best food
/// on the way is.
fn prospects(game: &Game, danger: &Grid<u16>, first: Move) -> (u16, i32) {
    let (mut run, mut cost) = (0, i32::MAX);
    flood(game.maze(), game.player(), &[first], |step, length| {
        if danger[step.via].min(danger[step.to]) <= length {
            return false;
        }
        run = length;
        if let Some(detour) = appetite(game, step.to) {
            cost = cost.min(i32::from(length) - detour);
        }
        length < SAFE_RUN || i32::from(length) - GHOST_DETOUR < cost
    });
    // A dead end is no trap if there is time to walk in and out again.
    let time_to_turn_back = run > 0 && danger[game.player()] > 2 * run + 2;
    (if time_to_turn_back { SAFE_RUN } else { run }, cost)
}

/// The detour that the food on a cell is worth, if there is any.
fn appetite(game: &Game, at: Position) -> Option<i32> {
    let edible = |ghost: &Ghost| ghost.position() == at && ghost.state() == GhostState::Vulnerable;
    if !game.power_is_ending() && game.ghosts().iter().any(edible) {
        Some(GHOST_DETOUR)
    } else if game.items().iter().any(|item| item.position == at) {
        Some(ITEM_DETOUR)
    } else {
        game.cookie(at).map(|_| 0)
    }
}
