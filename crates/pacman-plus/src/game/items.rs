//! What the player picks up: cookies, fruits and tools.

use super::{Effect, Event, Game, Phase};
use crate::grid::Position;
use crate::maze::{Cookie, Tile};

const MAGNET_REACH: u16 = 3;
/// How long a fruit or a tool lies in the maze.
pub(super) const ITEM_TURNS: u8 = 60;
/// Items appear this far from the player if they can: a detour, but one that can be made in time.
const TEMPTING_DISTANCES: std::ops::RangeInclusive<u16> = 3..=16;
/// The average wait for a fruit while there is none, in turns.
const FRUIT_WAIT: usize = 50;
/// The average wait for a tool while there are fewer than `MAX_TOOLS`, in turns.
const TOOL_WAIT: usize = 30;
const MAX_TOOLS: usize = 2;

const TOOLS: [ItemKind; 6] = [
    ItemKind::Tool(Effect::Magnet),
    ItemKind::Tool(Effect::DoublePoints),
    ItemKind::Tool(Effect::Freeze),
    ItemKind::Tool(Effect::Slow),
    ItemKind::Tool(Effect::WallWalk),
    ItemKind::MysteryBox,
];

/// Fruits are drawn from here, so the dearer ones are rarer.
const FRUIT_BOWL: [Fruit; 10] = {
    use Fruit::*;
    [Cherry, Cherry, Cherry, Cherry, Peach, Peach, Peach, Melon, Melon, Grapes]
};

/// An optional bonus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fruit {
    /// The commonest.
    Cherry,
    /// The second commonest.
    Peach,
    /// The second rarest.
    Melon,
    /// The rarest.
    Grapes,
}

impl Fruit {
    /// What the fruit is worth on level 1. It is multiplied by the level.
    pub fn points(self) -> u64 {
        match self {
            Self::Cherry => 50,
            Self::Peach => 75,
            Self::Melon => 100,
            Self::Grapes => 150,
        }
    }
}

/// What an [`Item`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemKind {
    /// Gives points.
    Fruit(Fruit),
    /// Starts an effect.
    Tool(Effect),
    /// Makes a fruit appear.
    MysteryBox,
}

/// A fruit or a tool that lies in the maze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// Where it lies.
    pub position: Position,
    /// The turns until it vanishes.
    pub turns_left: u8,
}

impl Game {
    /// Whether an active magnet reaches this cell.
    pub fn magnet_reaches(&self, at: Position) -> bool {
        self.timers.is_on(Effect::Magnet) && at.manhattan(self.player.position) <= MAGNET_REACH
    }

    /// Picks up whatever is under the player or within the magnet's reach.
    pub(super) fn collect(&mut self, events: &mut Vec<Event>) {
        let here = self.player.position;
        if let Some(index) = self.items.iter().position(|item| item.position == here) {
            match self.items.remove(index).kind {
                ItemKind::Fruit(fruit) => {
                    let points = self.award(fruit.points() * u64::from(self.level));
                    events.push(Event::FruitEaten(fruit, points));
                }
                ItemKind::Tool(effect) => self.start_effect(effect, events),
                ItemKind::MysteryBox => self.spawn_fruit(events),
            }
        }
        self.eat_cookie(here, events);
        if self.timers.is_on(Effect::Magnet) {
            for at in self.maze.positions() {
                if self.magnet_reaches(at) {
                    self.eat_cookie(at, events);
                }
            }
        }
        if self.cookies.values().all(Option::is_none) {
            self.phase = Phase::Cleared;
        }
    }

    fn eat_cookie(&mut self, at: Position, events: &mut Vec<Event>) {
        let Some(cookie) = self.cookies[at].take() else { return };
        self.award(if cookie == Cookie::Large { 50 } else { 10 });
        if cookie == Cookie::Large {
            self.start_effect(Effect::Power, events);
        }
    }

    fn start_effect(&mut self, effect: Effect, events: &mut Vec<Event>) {
        self.timers.start(effect);
        if effect == Effect::Power {
            self.scare_ghosts();
        }
        events.push(Event::EffectStarted(effect));
    }

    pub(super) fn age_items(&mut self) {
        self.items.iter_mut().for_each(|item| item.turns_left -= 1);
        self.items.retain(|item| item.turns_left > 0);
    }

    pub(super) fn spawn_items(&mut self, events: &mut Vec<Event>) {
        if self.phase != Phase::Playing {
            return;
        }
        let fruits = self.items.iter().filter(|i| matches!(i.kind, ItemKind::Fruit(_))).count();
        let tools = self.items.len() - fruits;
        if fruits == 0 && self.dice.one_in(FRUIT_WAIT) {
            self.spawn_fruit(events);
        }
        if tools < MAX_TOOLS
            && self.dice.one_in(TOOL_WAIT)
            && let Some(tool) = self.dice.pick(&TOOLS)
        {
            self.place(tool, events);
        }
    }

    fn spawn_fruit(&mut self, events: &mut Vec<Event>) {
        if let Some(fruit) = self.dice.pick(&FRUIT_BOWL) {
            self.place(ItemKind::Fruit(fruit), events);
        }
    }

    fn place(&mut self, kind: ItemKind, events: &mut Vec<Event>) {
        let player = self.maze.nearest_reachable(self.player.position);
        let (tempting, others): (Vec<_>, Vec<_>) = (self.maze.reachable())
            .filter(|&at| self.is_free(at))
            .partition(|&at| TEMPTING_DISTANCES.contains(&self.maze.distance(player, at)));
        if let Some(position) =
            self.dice.pick(if tempting.is_empty() { &others } else { &tempting })
        {
            self.items.push(Item { kind, position, turns_left: ITEM_TURNS });
            events.push(Event::Appeared(kind));
        }
    }

    fn is_free(&self, at: Position) -> bool {
        self.maze.tile(at) == Tile::Floor
            && self.cookies[at].is_none()
            && at != self.player.position
            && self.items.iter().all(|item| item.position != at)
            && self.ghosts.iter().all(|ghost| ghost.position != at && ghost.start != at)
    }
}
