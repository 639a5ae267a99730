//! A traversal, and the easiest win.

use std::hint::black_box;
use std::time::Instant;

use battle_core::{Battle, Encounter, UBig};
use battle_report::results::WalkTimes;
use battle_search::{Order, Tie, Walk, WinError, WinSearch, book, graph_for_walk};

use super::Found;
use crate::{Details, Failure, Fight, Finding, Session};

/// About a minute's walk.
const MAX_NODES: u64 = 100_000_000_000;

const BUILDING: &str = "Building the graph";

impl Session<'_> {
    pub(super) fn walk(&self, level: u32, order: Order, force: bool) -> Found {
        let (mut times, max_nodes) = (WalkTimes::default(), (!force).then_some(MAX_NODES));
        let limits = &self.limits;
        let (vertices, (nodes, peak)) = match &self.fight()? {
            Fight::Duel(battle) => {
                let build = || graph_for_walk(battle, level, order, max_nodes, limits);
                let graph = self.watcher.during(BUILDING, || timed(&mut times.build, build))?;
                let walk = Walk::new(&graph, order, limits)?;
                (graph.vertex_count(), self.visit(walk, graph.node_count(), &mut times))
            }
            Fight::Book(fight) => {
                let build = || book::Graph::build(fight, level, max_nodes, limits);
                let graph = self.watcher.during(BUILDING, || timed(&mut times.build, build))?;
                let walk = graph.walk(order, limits)?;
                (graph.vertex_count(), self.visit(walk, graph.node_count(), &mut times))
            }
        };
        Ok(Finding::Walk { vertices, order, nodes, peak, times })
    }

    /// Visits all `count` nodes. Returns how many it met, and the peak of its queue or stack.
    fn visit(&self, mut walk: Walk<'_>, count: UBig, times: &mut WalkTimes) -> (u64, usize) {
        let total = count.try_into().ok();
        let nodes = self.watcher.stepping("Visiting", total, |_| {
            // `black_box` makes the optimiser hand over every node, not just add up run lengths.
            let visitor = |node: battle_search::Node| _ = black_box(node.vertex);
            let goes_on = |visited| {
                self.watcher.advance(visited, total);
                !self.limits.cancel.is_cancelled()
            };
            timed(&mut times.walk, || walk.visit_while(visitor, goes_on))
        });
        (nodes, walk.peak())
    }

    pub(super) fn win(&self, side: &str, tie: Tie, details: Details) -> Found {
        let fight = self.fight()?;
        self.watcher.during("Searching", || match fight {
            Fight::Duel(battle) => {
                let search = self.search(&battle, side)?;
                let win = search.easiest(tie)?;
                let all = match details {
                    Details::With => Some(search.all()?),
                    Details::IfAffordable => search.all().ok(),
                    Details::Without => None,
                };
                Ok(Finding::DuelWin { battle, win, all })
            }
            Fight::Book(encounter) => {
                let win = self.search_book(&encounter, side, tie)?;
                Ok(Finding::Win { encounter, win, details: details == Details::With })
            }
        })
    }

    pub(super) fn search<'a>(
        &self,
        battle: &'a Battle,
        fighter: &str,
    ) -> Result<WinSearch<'a>, Failure> {
        let side = battle.find_fighter(fighter)?;
        WinSearch::new(battle, side, &self.limits)
            .map_err(|error| no_win(battle.fighter(side).name(), error))
    }

    pub(super) fn search_book(
        &self,
        fight: &Encounter,
        name: &str,
        tie: Tie,
    ) -> Result<book::Win, Failure> {
        let side = fight.find_side(name)?;
        book::easiest_win(fight, side, tie, &self.limits)
            .map_err(|error| no_win(fight.side_names()[side], error))
    }
}

fn no_win(name: &str, error: WinError) -> Failure {
    match error {
        WinError::Refused(error) => error.into(),
        WinError::Never(why) => Failure::NoAnswer(format!("{name} can never win: {why}.")),
        other => Failure::NoAnswer(other.to_string()),
    }
}

fn timed<T>(time: &mut std::time::Duration, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    *time = start.elapsed();
    result
}
