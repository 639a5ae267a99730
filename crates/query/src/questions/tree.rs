//! The questions about the tree: its size, a traversal, and the easiest win.

use std::hint::black_box;
use std::time::Instant;

use battle_core::Encounter;
use battle_report::results::WalkTimes;
use battle_search::{
    Details, Order, Tie, Visit, Walk, Win, WinError, count, find_win, graph_for_walk,
};

use super::{Found, side_named};
use crate::{Failure, Finding, Session};

/// About a minute's walk.
const MAX_NODES: u64 = 100_000_000_000;

impl Session<'_> {
    pub(super) fn count(&self, level: u32) -> Found {
        let fight = self.fight()?;
        Ok(Finding::Count(self.watcher.during("Counting", || count(&fight, level, &self.limits))?))
    }

    pub(super) fn walk(&self, level: u32, order: Order, force: bool) -> Found {
        let (fight, mut times) = (self.fight()?, WalkTimes::default());
        let build =
            || graph_for_walk(&fight, level, order, (!force).then_some(MAX_NODES), &self.limits);
        let graph = self.watcher.during("Building the graph", || timed(&mut times.build, build))?;
        let (mut walk, total) =
            (Walk::new(&graph, order, &self.limits)?, graph.node_count().try_into().ok());
        let nodes = self.watcher.stepping("Visiting", total, |_| {
            // `black_box` makes the optimiser hand over every node, not just add up run lengths.
            let visitor = |node: Visit| _ = black_box(node.vertex);
            let goes_on = |visited| {
                self.watcher.advance(visited, total);
                !self.limits.cancel.is_cancelled()
            };
            timed(&mut times.walk, || walk.visit_while(visitor, goes_on))
        });
        Ok(Finding::Walk { vertices: graph.vertex_count(), order, nodes, peak: walk.peak(), times })
    }

    pub(super) fn win(&self, side: &str, tie: Tie, details: Details) -> Found {
        let fight = self.fight()?;
        let win = self.watcher.during("Searching", || self.search(&fight, side, tie, details))?;
        Ok(Finding::Win { fight, win })
    }

    pub(super) fn search(
        &self,
        fight: &Encounter,
        name: &str,
        tie: Tie,
        details: Details,
    ) -> Result<Win, Failure> {
        let side = side_named(fight, name)?;
        find_win(fight, side, tie, details, &self.limits).map_err(|error| match error {
            WinError::Refused(error) => error.into(),
            WinError::Never(why) => {
                Failure::NoAnswer(format!("{} can never win: {why}.", fight.side_names()[side]))
            }
            other => Failure::NoAnswer(other.to_string()),
        })
    }
}

fn timed<T>(time: &mut std::time::Duration, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    *time = start.elapsed();
    result
}
