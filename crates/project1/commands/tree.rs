//! The three parts: a layer, a traversal and the easiest win.

use std::hint::black_box;
use std::time::Instant;

use battle_core::{Battle, Encounter, Error, UBig};
use battle_report::Format;
use battle_report::results::{self, LayerWriter, WalkTimes};
use battle_search::{
    LayerNode, Leaves, Order, Tie, Walk, WinError, WinSearch, book, graph_for_walk, layer,
    merged_layer,
};

use super::{Context, Done};
use crate::args::{OrderArg, TieArg};
use crate::failure::Failure;
use crate::progress::{with_bar, with_spinner};
use crate::setup::Fight;

/// About a minute's walk.
const MAX_NODES: u64 = 100_000_000_000;

const MERGING: &str = "Merging states";
const BUILDING: &str = "Building the graph";

impl Context<'_> {
    pub(super) fn part1(&self, level: u32, leaves: bool, merged: bool) -> Done {
        let (leaves, limits) = (if leaves { Leaves::All } else { Leaves::LastLevel }, &self.limits);
        match &self.fight()? {
            Fight::Duel(battle) if merged => {
                let nodes = with_spinner(MERGING, || merged_layer(battle, level, leaves, limits))?;
                self.write_layer(battle, level, nodes.into_iter().map(Ok))
            }
            Fight::Duel(battle) => {
                self.write_layer(battle, level, layer(battle, level, leaves, limits)?)
            }
            Fight::Book(fight) if merged => {
                let nodes =
                    with_spinner(MERGING, || book::merged_layer(fight, level, leaves, limits))?;
                self.write_book_layer(fight, level, nodes.into_iter().map(Ok))
            }
            Fight::Book(fight) => {
                self.write_book_layer(fight, level, book::layer(fight, level, leaves, limits)?)
            }
        }
    }

    fn write_layer(
        &self,
        battle: &Battle,
        level: u32,
        nodes: impl Iterator<Item = Result<LayerNode, Error>>,
    ) -> Done {
        let mut writer = LayerWriter::new(battle, level, &self.style, std::io::stdout().lock())?;
        let mut is_empty = true;
        for node in nodes {
            writer.write(&node?)?;
            is_empty = false;
        }
        Ok(writer.finish_with(&self.notes_on_layer(level, is_empty)).map(drop)?)
    }

    fn write_book_layer(
        &self,
        fight: &Encounter,
        level: u32,
        nodes: impl Iterator<Item = Result<book::LayerNode, Error>>,
    ) -> Done {
        let mut writer =
            results::book::LayerWriter::new(fight, level, &self.style, std::io::stdout().lock())?;
        let mut is_empty = true;
        for node in nodes {
            writer.write(&node?)?;
            is_empty = false;
        }
        Ok(writer.finish(&self.notes_on_layer(level, is_empty)).map(drop)?)
    }

    fn notes_on_layer(&self, level: u32, is_empty: bool) -> Vec<String> {
        if is_empty {
            self.notes
                .note(format_args!("every fight is over before level {level}; --leaves shows how"));
        }
        self.notes.said()
    }

    pub(super) fn part2(&self, level: u32, order: OrderArg, force: bool) -> Done {
        let order = match order {
            OrderArg::Bfs => Order::BreadthFirst,
            OrderArg::Dfs => Order::DepthFirst,
        };
        let (mut times, max_nodes) = (WalkTimes::default(), (!force).then_some(MAX_NODES));
        let Self { limits, style, .. } = self;
        self.print(match &self.fight()? {
            Fight::Duel(battle) => {
                let build = || graph_for_walk(battle, level, order, max_nodes, limits);
                let graph = with_spinner(BUILDING, || timed(&mut times.build, build))?;
                let (nodes, peak) =
                    visit(Walk::new(&graph, order, limits)?, graph.node_count(), &mut times);
                results::walk(&graph, order, nodes, peak, times, style)
            }
            Fight::Book(fight) => {
                let build = || book::Graph::build(fight, level, max_nodes, limits);
                let graph = with_spinner(BUILDING, || timed(&mut times.build, build))?;
                let (nodes, peak) =
                    visit(graph.walk(order, limits)?, graph.node_count(), &mut times);
                results::book::walk(&graph, order, nodes, peak, times, style)
            }
        }?)
    }

    pub(super) fn part3(&self, fighter: &str, tie: TieArg, details: bool) -> Done {
        let tie = match tie {
            TieArg::Probable => Tie::MostProbable,
            TieArg::First => Tie::First,
        };
        let battle = match self.fight()? {
            Fight::Duel(battle) => battle,
            Fight::Book(fight) => {
                let win = with_spinner("Searching", || self.search_book(&fight, fighter, tie))?;
                return self.print(results::book::win(&fight, &win, details, &self.style)?);
            }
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
        self.print(results::win(&battle, &win, all.as_ref(), &self.style)?)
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
        WinError::Refused(error) => Failure::Refused(error),
        WinError::Never(why) => Failure::NoAnswer(format!("{name} can never win: {why}.")),
        other => Failure::NoAnswer(other.to_string()),
    }
}

/// Visits all `count` nodes. Returns how many it met, and the peak of its queue or stack.
fn visit(mut walk: Walk<'_>, count: UBig, times: &mut WalkTimes) -> (u64, usize) {
    let nodes = with_bar("Visiting", count.try_into().ok(), |bar| {
        // `black_box` makes the optimiser hand over every node, not just add up run lengths.
        let visitor = |node: battle_search::Node| _ = black_box(node.vertex);
        timed(&mut times.walk, || walk.visit(visitor, |visited| bar.set_position(visited)))
    });
    (nodes, walk.peak())
}

fn timed<T>(time: &mut std::time::Duration, job: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = job();
    *time = start.elapsed();
    result
}
