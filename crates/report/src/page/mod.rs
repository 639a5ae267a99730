//! The report page: one file that needs no network.

mod explorer;
mod sections;

use battle_analysis::{OddsOptions, count, odds, without_each_attack};
use battle_core::plan::Plan;
use battle_core::{Battle, Error, Graph, Job, Limit, Limits, Side};
use battle_search::{Tie, WinError, WinSearch};

use crate::Style;
use crate::markup::escape;
use crate::words::{names, rules};

/// How deep the explorer goes unless told otherwise.
pub const DEFAULT_DEPTH: u32 = 8;

/// The most states and edges in an explorer of the default depth, and in any.
const COMFORTABLE_SIZE: (u64, u64) = (40_000, 250_000);
const MAX_SIZE: (u64, u64) = (200_000, 1_000_000);

/// How many levels the table of tree growth covers.
const GROWTH_LEVELS: u32 = 16;

/// A page about the battle under random play, with an explorer that goes down to `depth`.
///
/// With no `depth` it goes to [`DEFAULT_DEPTH`], or less far if the page would be too large.
pub fn page(
    battle: &Battle,
    depth: Option<u32>,
    style: &Style,
    limits: &Limits,
) -> Result<String, Error> {
    let (states, edges) = if depth.is_some() { MAX_SIZE } else { COMFORTABLE_SIZE };
    let deepest =
        Plan::deepest_within(battle, depth.unwrap_or(DEFAULT_DEPTH), states, edges, limits)?;
    if depth.is_some_and(|depth| deepest < depth) {
        return Err(Error::refused(Job::Explorer, Limit::States(states)));
    }
    let graph = Graph::build_within(battle, deepest, limits)?;
    let mut options = OddsOptions::default();
    options.limits = *limits;
    let odds = odds(battle, &options)?;
    let wins = Side::BOTH.map(|side| -> Result<_, WinError> {
        Ok(WinSearch::new(battle, side, limits)?.easiest(Tie::MostProbable)?)
    });
    // A fighter may have a thousand attacks, so the runs without each share the work.
    let attacks: usize = Side::BOTH.iter().map(|&side| battle.fighter(side).attacks().len()).sum();
    options.limits.max_work /= attacks.div_ceil(4).max(1) as u64;
    let without = without_each_attack(battle, &options)?;
    let page = sections::Sections { battle, style };
    let [a, b] = names(battle).map(escape);
    Ok(format!(
        include_str!("page.html"),
        a = a,
        b = b,
        first = escape(battle.fighter(battle.actor(0)).name()),
        rules = rules(battle.rules(), &options),
        css = include_str!("page.css"),
        odds = page.odds(&odds),
        knockouts = page.knockouts(&odds),
        fighters = page.fighters(&odds, &without),
        wins = page.wins(&wins),
        growth = page.growth(count(battle, GROWTH_LEVELS, limits)),
        depth = graph.depth(),
        data = explorer::data(&graph, style, limits)?,
        script = include_str!("explorer.js"),
    ))
}
