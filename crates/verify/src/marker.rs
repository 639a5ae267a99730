//! Works out the answer once, and marks outputs against it.

use battle_core::{Encounter, Error, Limits, Side};
use battle_solve::cores;

use crate::count::CountKey;

use crate::layer::LayerKey;
use crate::path::PathKey;
use crate::readings::Readings;
use crate::{Mark, Output};

/// The largest layer that is marked.
pub const MAX_LAYER_NODES: u64 = 2_000_000;

/// What the programs were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Part 1: the nodes at this level, with their probabilities.
    Layer(u32),
    /// Part 2: how many nodes there are down to this level.
    Count(u32),
    /// Part 3: a shortest win for this side, with its probability.
    Win(Side),
}

/// The answer to one [`Task`] in one fight.
pub struct Marker {
    readings: Readings,
    key: Key,
}

enum Key {
    Layer(LayerKey),
    Count(CountKey),
    Path(PathKey),
}

impl Marker {
    /// Works out the answer. Other readings of the rules are tried only for a plain duel.
    pub fn new(fight: &Encounter, task: Task, limits: &Limits) -> Result<Self, Error> {
        let readings = Readings::new(fight.clone(), limits);
        let key = match task {
            Task::Layer(level) => Key::Layer(LayerKey::new(&readings, level)?),
            Task::Count(level) => Key::Count(CountKey::new(&readings, level)?),
            Task::Win(side) => Key::Path(PathKey::new(&readings, side)?),
        };
        Ok(Self { readings, key })
    }

    /// Marks what a program printed.
    pub fn mark(&self, text: &str) -> Mark {
        let plain = text.lines().map(|line| anstream::adapter::strip_str(line).to_string());
        let lines: Vec<_> = plain.collect();
        match &self.key {
            Key::Layer(key) => key.mark(&self.readings, &lines),
            Key::Count(key) => key.mark(&self.readings, &lines),
            Key::Path(key) => key.mark(&self.readings, &lines),
        }
    }

    /// Reads and marks each output, on all cores. One that cannot be read holds nothing to mark.
    /// `progress` is called after each.
    pub fn mark_all(&self, outputs: &[Output], progress: impl Fn() + Sync) -> Vec<Mark> {
        let mark = |output: &Output| match output.text() {
            Ok(text) => self.mark(&text),
            Err(why) => Mark::nothing(&format!("{}; {}", why.problem(), why.cure())),
        };
        cores::map(outputs, |output| {
            let mark = mark(output);
            progress();
            mark
        })
    }
}
