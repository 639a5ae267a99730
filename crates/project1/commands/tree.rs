//! The three parts: a layer, a traversal and the easiest win.

use std::hint::black_box;
use std::time::Instant;

use battle_core::{Battle, Error};
use battle_report::Format;
use battle_report::results::{self, LayerWriter, WalkTimes};
use battle_search::{
    LayerNode, Leaves, Order, Tie, Walk, WinError, WinSearch, graph_for_walk, layer, merged_layer,
};

use super::{Context, Done};
use crate::args::{OrderArg, TieArg};
use crate::failure::Failure;
use crate::output::{note, print};
use crate::progress::{with_bar, with_spinner};

/// About a minute's walk.
const MAX_NODES: u64 = 100_000_000_000;

impl Context<'_> {
    pub(super) fn part1(&self, level: u32, leaves: bool, merged: bool) -> Done {
        let battle = self.battle()?;
        let leaves = if leaves { Leaves::All } else { Leaves::LastLevel };
        if merged {
            let nodes = with_spinner("Merging states", || {
                merged_layer(&battle, level, leaves, &self.limits)
            })?;
            self.write_layer(&battle, level, nodes.into_iter().map(Ok))
        } else {
            self.write_layer(&battle, level, layer(&battle, level, leaves, &self.limits)?)
        }
    }

    fn write_layer(
        &self,
        battle: &Battle,
        level: u32,
        nodes: impl Iterator<Item = Result<LayerNode, Error>>,
    ) -> Done {
        let mut writer = LayerWriter::new(battle, level, &self.style, std::io::stdout().lock())?;
        for node in nodes {
            writer.write(&node?)?;
        }
        if writer.finish()? == 0 {
            note(format_args!(
                "note: every fight is over before level {level}; --leaves shows how"
            ));
        }
        Ok(())
    }

    pub(super) fn part2(&self, level: u32, order: OrderArg, force: bool) -> Done {
        let battle = self.battle()?;
        let order = match order {
            OrderArg::Bfs => Order::BreadthFirst,
            OrderArg::Dfs => Order::DepthFirst,
        };
        let (mut times, max_nodes) = (WalkTimes::default(), (!force).then_some(MAX_NODES));
        let graph = with_spinner("Building the graph", || {
            timed(&mut times.build, || {
                graph_for_walk(&battle, level, order, max_nodes, &self.limits)
            })
        })?;
        let mut walk = Walk::new(&graph, order, &self.limits)?;
        let nodes = with_bar("Visiting", graph.node_count().try_into().ok(), |bar| {
            // `black_box` makes the optimiser hand over every node, not just add up run lengths.
            let visitor = |node: battle_search::Node| _ = black_box(node.vertex);
            timed(&mut times.walk, || walk.visit(visitor, |visited| bar.set_position(visited)))
        });
        print(&results::walk(&graph, order, nodes, walk.peak(), times, &self.style)?)
    }

    pub(super) fn part3(&self, fighter: &str, tie: TieArg, details: bool) -> Done {
        let battle = self.battle()?;
        let tie = match tie {
            TieArg::Probable => Tie::MostProbable,
            TieArg::First => Tie::First,
        };
        let (win, all) = with_spinner("Searching", || {
            let search = self.search(&battle, fighter)?;
            let win = search.easiest(tie)?;
            let all = match (details, self.style.format) {
                (true, _) => Some(search.all()?),
                // JSON has the details unasked, but is not refused for their sake.
                (false, Format::Json) => search.all().ok(),
                (false, _) => None,
            };
            Ok::<_, Failure>((win, all))
        })?;
        print(&results::win(&battle, &win, all.as_ref(), &self.style)?)
    }

    pub(super) fn search<'a>(
        &self,
        battle: &'a Battle,
        fighter: &str,
    ) -> Result<WinSearch<'a>, Failure> {
        let side = battle.find_fighter(fighter)?;
        WinSearch::new(battle, side, &self.limits).map_err(|error| match error {
            WinError::Refused(error) => Failure::Refused(error),
            WinError::Never(why) => {
                Failure::NoAnswer(format!("{} can never win: {why}.", battle.fighter(side).name()))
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
