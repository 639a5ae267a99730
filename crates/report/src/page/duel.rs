//! What the page says of a duel.

use battle_analysis::{Odds, OddsOptions, Summary, count, odds, vertex_odds, without_each_attack};
use battle_core::plan::Plan;
use battle_core::{
    Attack, Battle, Error, Graph, Job, Limit, Limits, Pair, Probability, RBig, Side,
};
use battle_search::{Tie, WinError, WinSearch};
use rustc_hash::FxHashMap;

use super::explorer::{DEFAULT_DEPTH, Explorer, Fighter, MAX_SIZE};
use super::frame::Frame;
use super::sections::{CLASSES, Sections, row_for, table};
use crate::Style;
use crate::subject::Subject;
use crate::words::{names, rules};

/// The most states and edges in an explorer of the default depth.
const COMFORTABLE_SIZE: (u64, u64) = (40_000, 250_000);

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
        let win = WinSearch::new(battle, side, limits)?.easiest(Tie::MostProbable)?;
        Ok((
            win.steps.iter().map(|&step| (step.side, battle.describe(step))).collect(),
            win.probability,
        ))
    });
    // A fighter may have a thousand attacks, so the runs without each share the work.
    let attacks: usize = Side::BOTH.iter().map(|&side| battle.fighter(side).attacks().len()).sum();
    options.limits.max_work /= attacks.div_ceil(4).max(1) as u64;
    let without = without_each_attack(battle, &options)?;
    let page = Sections { subject: Subject::duel(battle, &options), style };
    let lead = format!(
        "{} moves first. Each fighter picks uniformly among its usable attacks, one action a level.<br>{}",
        page.name(battle.actor(0)),
        rules(battle.rules(), &options),
    );
    let (fighters, growth) =
        (fighters(&page, battle, &odds, &without), count(battle, GROWTH_LEVELS, limits));
    Ok(Frame {
        lead,
        odds: &odds,
        fighters,
        wins,
        growth,
        explorer: explorer(&graph, style, limits)?,
    }
    .render(&page))
}

fn explorer<'a>(
    graph: &'a Graph,
    style: &'a Style,
    limits: &Limits,
) -> Result<Explorer<'a>, Error> {
    let (battle, names) = (graph.battle(), names(graph.battle()));
    let fighters = Side::BOTH.map(|side| Fighter {
        name: names[side],
        side,
        stats: vec!["HP", "PP"],
        full_hp: battle.fighter(side).hp(),
    });
    let mut explorer =
        Explorer::new(fighters.into(), graph.depth(), graph.vertex_count(), style, limits)?;
    let (odds, mut numbers) = (vertex_odds(graph, limits)?, FxHashMap::default());
    for level in 0..=graph.depth() {
        for vertex in graph.vertices(level) {
            let edges = graph.edges(vertex).map(|(branch, target)| {
                let action = branch.action();
                let new = || explorer.branch(battle.describe(action), action.side, branch.chance());
                [*numbers.entry((action, branch.choice.out_of)).or_insert_with(new), target.index()]
            });
            let (edges, state) = (edges.collect::<Vec<_>>(), graph.state(vertex));
            let stats = Side::BOTH.map(|side| [state.hp[side].into(), state.pp[side] as i64]);
            let status = match state.winner() {
                Some(side) => (format!("{} wins", names[side]), true),
                None => (format!("{}'s turn", names[battle.actor(level)]), false),
            };
            explorer.add(stats.as_flattened(), status, &odds[vertex.index()], &edges);
        }
    }
    Ok(explorer)
}

fn fighters(
    page: &Sections<'_>,
    battle: &Battle,
    odds: &Odds,
    without: &Pair<Vec<Summary>>,
) -> String {
    let card = |side: Side| {
        let fighter = battle.fighter(side);
        let attacks = fighter.attacks().iter().map(|attack| {
            let spec = attack.spec();
            let (accuracy, damage) = (percent(&spec.accuracy), damage(attack));
            format!(
                "{}<td>{}{}</td><td>{accuracy}</td><td>{damage}</td><td>{}</td></tr>",
                row_for(attack.name()),
                if spec.pp > 0 { "+" } else { "" },
                spec.pp,
                spec.first_usage
            )
        });
        let worths = fighter.attacks().iter().zip(&without[side]).map(|(attack, without)| {
            format!("{}{}</tr>", row_for(attack.name()), page.worth(side, odds, without))
        });
        format!(
            r#"<div class="card"><h3 class="{}">{}</h3><p>{} HP, {} PP</p>{}<h4>How much each attack matters</h4>{}</div>"#,
            CLASSES[side],
            page.name(side),
            fighter.hp(),
            fighter.pp(),
            table(
                "attacks",
                "<th>Attack</th><th>PP</th><th>Hits</th><th>Damage</th><th>From level</th>",
                attacks
            ),
            table("without", "<th>Without</th><th>Chance to win</th><th>Change</th>", worths),
        )
    };
    Side::BOTH.map(card).concat()
}

fn percent(chance: &Probability) -> String {
    format!("{}%", (chance.as_ratio() * RBig::from(100)).to_f64().value())
}

fn damage(attack: &Attack) -> String {
    let spec = attack.spec();
    if spec.crit_chance.is_zero() {
        return spec.damage.to_string();
    }
    let multiplier = spec.crit_multiplier.to_f64().value();
    format!("{} <small>{} for ×{multiplier}</small>", spec.damage, percent(&spec.crit_chance))
}
