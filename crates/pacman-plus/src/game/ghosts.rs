//! How ghosts hunt, flee, get eaten and recover.

use std::cmp::Reverse;

use super::{Effect, Event, Game, Phase};
use crate::grid::{Direction, Position};
use crate::maze::{Maze, Move};

/// How long an eaten ghost waits at its start.
pub(super) const RECOVERY_TURNS: u8 = 15;
/// The progress that a ghost needs for one step.
pub(super) const FULL_STRIDE: u8 = 100;
const SCARED_PACE: u8 = 50;
const RETURN_STEPS_PER_TURN: usize = 2;
/// One choice in this many is made at random.
const WHIM: usize = 5;
/// How far from the player the ambusher and the flanker aim. Within it, they attack.
const STANDOFF: u16 = 4;
/// The shy ghost loses its nerve this close to the player.
const SHY_DISTANCE: u16 = 4;
const FIRST_GHOST_POINTS: u64 = 200;
/// The points stop doubling after this many ghosts in a row.
pub(super) const MAX_STREAK: u8 = 3;

/// How a ghost picks the cell that it heads for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Personality {
    /// Heads straight for the player.
    Chaser,
    /// Heads for where the player is going.
    Ambusher,
    /// Heads for the player's far side, as seen from the chaser.
    Flanker,
    /// Follows the player, but makes for home when it gets close.
    Shy,
}

impl Personality {
    /// In the order in which the levels bring them in.
    pub(crate) const ALL: [Self; 4] = [Self::Chaser, Self::Ambusher, Self::Flanker, Self::Shy];
}

/// What a ghost is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GhostState {
    /// Its touch costs a life.
    Hunting,
    /// It flees, and can be eaten.
    Vulnerable,
    /// It was eaten and is on the way to its start. Harmless.
    Returning,
    /// It waits at its start for this many more turns. Harmless.
    Recovering(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Roaming,
    Returning,
    Recovering(u8),
}

/// One of the player's pursuers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ghost {
    pub(super) personality: Personality,
    pub(super) start: Position,
    pub(super) position: Position,
    pub(super) heading: Option<Direction>,
    pub(super) activity: Activity,
    /// Kept apart from the activity, so that a large cookie also affects a ghost that recovers
    /// while it lasts.
    pub(super) scared: bool,
    /// Progress towards the next step, below [`FULL_STRIDE`].
    pub(super) stride: u8,
}

impl Ghost {
    pub(super) fn at_start(maze: &Maze, index: usize) -> Self {
        Self {
            personality: Personality::ALL[index],
            start: maze.ghost_start(index),
            position: maze.ghost_start(index),
            heading: None,
            activity: Activity::Roaming,
            scared: false,
            // Out of step with each other, so that they never all pause in the same turn.
            stride: 75 - 25 * index as u8,
        }
    }

    /// How it hunts.
    pub fn personality(&self) -> Personality {
        self.personality
    }

    /// Where it is.
    pub fn position(&self) -> Position {
        self.position
    }

    /// What it is doing.
    pub fn state(&self) -> GhostState {
        match self.activity {
            Activity::Roaming if self.scared => GhostState::Vulnerable,
            Activity::Roaming => GhostState::Hunting,
            Activity::Returning => GhostState::Returning,
            Activity::Recovering(turns) => GhostState::Recovering(turns),
        }
    }

    /// The steps that it may take next: it turns back only in a dead end.
    pub(crate) fn options(&self, maze: &Maze) -> Vec<Move> {
        let back = self.heading.map(Direction::opposite);
        prefer(maze.moves(self.position).collect(), |step| Some(step.direction) != back)
    }

    fn hurry_home(&mut self, maze: &Maze) {
        for _ in 0..RETURN_STEPS_PER_TURN {
            if self.position != self.start
                && let Some(step) =
                    maze.moves(self.position).min_by_key(|step| maze.distance(step.to, self.start))
            {
                self.position = step.to;
            }
        }
        if self.position == self.start {
            self.activity = Activity::Recovering(RECOVERY_TURNS);
        }
    }
}

/// The moves that are `good`, or all of them if none is.
fn prefer(mut moves: Vec<Move>, good: impl Fn(&Move) -> bool) -> Vec<Move> {
    if moves.iter().any(&good) {
        moves.retain(good);
    }
    moves
}

impl Game {
    pub(super) fn move_ghosts(&mut self, events: &mut Vec<Event>) {
        for index in 0..self.ghosts.len() {
            if self.phase != Phase::Playing {
                return;
            }
            let ghost = &mut self.ghosts[index];
            match ghost.activity {
                Activity::Roaming => self.roam(index, events),
                Activity::Returning => ghost.hurry_home(&self.maze),
                Activity::Recovering(turns @ 2..) => {
                    ghost.activity = Activity::Recovering(turns - 1);
                }
                // Waking under the player's feet would be a death that nobody could see coming.
                Activity::Recovering(_) if ghost.position == self.player.position => {}
                Activity::Recovering(_) => ghost.activity = Activity::Roaming,
            }
        }
    }

    fn roam(&mut self, index: usize, events: &mut Vec<Event>) {
        let stride = self.ghosts[index].stride + self.pace(&self.ghosts[index]);
        self.ghosts[index].stride = stride % FULL_STRIDE;
        if stride < FULL_STRIDE {
            return;
        }
        let Some(step) = self.choose_step(index) else { return };
        self.ghosts[index].heading = Some(step.heading);
        for cell in [step.via, step.to] {
            self.ghosts[index].position = cell;
            self.check_touch(index, events);
            if cell == self.player.position {
                break;
            }
        }
    }

    fn pace(&self, ghost: &Ghost) -> u8 {
        let pace = if ghost.scared { SCARED_PACE } else { self.ghost_pace() };
        if self.timers.is_on(Effect::Freeze) {
            0
        } else if self.timers.is_on(Effect::Slow) {
            pace / 2
        } else {
            pace
        }
    }

    pub(super) fn choose_step(&mut self, index: usize) -> Option<Move> {
        let ghost = &self.ghosts[index];
        // Ghosts that avoid each other's cells spread out, and do not hide one another.
        let options = prefer(ghost.options(&self.maze), |step| {
            self.ghosts.iter().all(|other| other.position != step.to)
        });
        if options.len() > 1 && self.dice.one_in(WHIM) {
            return self.dice.pick(&options);
        }
        let target = self.target(ghost);
        let distance = |step: &Move| self.maze.distance(step.to, target);
        if ghost.scared {
            options.into_iter().min_by_key(|step| Reverse(distance(step)))
        } else {
            options.into_iter().min_by_key(distance)
        }
    }

    /// The cell that a ghost heads for, or flees from if it is scared.
    pub(super) fn target(&self, ghost: &Ghost) -> Position {
        let maze = &self.maze;
        let player = maze.nearest_reachable(self.player.position);
        let distance = maze.distance(ghost.position, player);
        match ghost.personality {
            _ if ghost.scared => player,
            Personality::Ambusher if distance > STANDOFF => self.ahead_of(player),
            Personality::Flanker if distance > STANDOFF => {
                let chaser = self.ghosts[0].position;
                (maze.reachable().filter(|&at| maze.distance(player, at) <= STANDOFF))
                    .min_by_key(|&at| Reverse(maze.distance(chaser, at)))
                    .unwrap_or(player)
            }
            Personality::Shy if distance <= SHY_DISTANCE => ghost.start,
            _ => player,
        }
    }

    /// Where the player will be a few steps from `at`, following the bends of the corridor.
    fn ahead_of(&self, mut at: Position) -> Position {
        let Some(mut heading) = self.player.heading else { return at };
        for _ in 0..STANDOFF {
            let onward = (self.maze.walk(at, heading))
                .or_else(|| self.maze.moves(at).find(|step| step.direction != heading.opposite()));
            let Some(step) = onward else { break };
            (at, heading) = (step.to, step.heading);
        }
        at
    }

    pub(super) fn scare_ghosts(&mut self) {
        self.streak = 0;
        for ghost in &mut self.ghosts {
            ghost.scared = true;
            // Without a heading it is free to turn round and run.
            ghost.heading = None;
        }
    }

    /// Settles what happens if this ghost and the player share a cell.
    pub(super) fn check_touch(&mut self, index: usize, events: &mut Vec<Event>) {
        let ghost = &mut self.ghosts[index];
        if self.phase != Phase::Playing || ghost.position != self.player.position {
            return;
        }
        let personality = ghost.personality;
        match ghost.state() {
            GhostState::Hunting => {
                self.lives -= 1;
                self.phase = if self.lives == 0 { Phase::Over } else { Phase::Caught };
                events.push(Event::CaughtBy(personality));
            }
            GhostState::Vulnerable => {
                ghost.activity = Activity::Returning;
                ghost.scared = false;
                ghost.heading = None;
                let points = self.award(FIRST_GHOST_POINTS << self.streak);
                self.streak = (self.streak + 1).min(MAX_STREAK);
                events.push(Event::GhostEaten(personality, points));
            }
            GhostState::Returning | GhostState::Recovering(_) => {}
        }
    }
}
