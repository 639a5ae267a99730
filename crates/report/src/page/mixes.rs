//! How each side best mixes its moves where both pick at once.

use battle_analysis::{Guide, OddsOptions, Play, with_guide};
use battle_core::{Deed, Error, Node, Side};
use serde_json::{Value, json};

use super::stage::{Stage, label};

/// A smaller share is the solver's rounding.
const LEAST_SHARE: f64 = 1e-6;

/// How many steps of chance are followed to a fight's first pick.
const MOST_OPENING_STEPS: usize = 100;

/// Whether both sides pick at a node.
pub(super) fn are_at(stage: &Stage<'_>, node: &Node) -> bool {
    let has_pickers = node.position().is_some_and(|at| stage.fight.pickers(at).next().is_some());
    has_pickers && node.actor(stage.fight).is_none()
}

/// The first node at which both pick, by the likeliest way to it.
pub(super) fn first(stage: &Stage<'_>) -> Option<Node> {
    let next = |node: &Node| {
        let menu = stage.menu(node).ok()?;
        let chances = menu
            .moves
            .iter()
            .flat_map(|one| one.outcomes.iter().map(|it| one.share.0 * it.chance.0));
        let likeliest = chances.zip(&menu.targets).max_by(|a, b| a.0.total_cmp(&b.0));
        likeliest.map(|(_, node)| node.clone())
    };
    let mut node = Some(stage.start()).filter(|_| stage.fight.is_simultaneous())?;
    for _ in 0..MOST_OPENING_STEPS {
        if are_at(stage, &node) {
            return Some(node);
        }
        node = next(&node)?;
    }
    None
}

/// For each node, its `Mixes`, or null if it lies past all that was solved. `from` is a node that
/// the others can follow. `views/types.js` describes them.
pub(super) fn solve(
    stage: &Stage<'_>,
    from: Option<&Node>,
    nodes: &[Node],
    mut options: OddsOptions,
) -> Result<Vec<Value>, Error> {
    options.play = [Play::Optimal; 2];
    let later = from.map(|node| node.taken_up(stage.fight)).transpose()?;
    let fight = later.as_ref().map_or(stage.fight, |(fight, _)| fight);
    with_guide(fight, &options, |guide| {
        nodes.iter().map(|node| json!(of_both(stage, guide, node))).collect()
    })
}

fn of_both(stage: &Stage<'_>, guide: &dyn Guide, node: &Node) -> Option<Vec<Value>> {
    let position = node.position()?;
    let picks = stage.fight.picks(position, &stage.limits).ok()?;
    let of_side = |side: Side| {
        let share = |deeds: &Vec<Deed>| match picks[side].len() {
            1 => Some(1.0),
            _ => guide.share(position, deeds),
        };
        let shares: Vec<_> = picks[side].iter().map(share).collect::<Option<_>>()?;
        let mut mix: Vec<_> =
            shares.into_iter().zip(&picks[side]).filter(|it| it.0 > LEAST_SHARE).collect();
        mix.sort_by(|a, b| b.0.total_cmp(&a.0));
        let each = mix.into_iter().map(|(share, deeds)| {
            json!({"label": label(stage.fight, &Vec::from_iter(deeds)), "share": share})
        });
        Some(json!({"side": stage.fight.side_names()[side], "picks": each.collect::<Value>()}))
    };
    Side::BOTH.into_iter().map(of_side).collect()
}

/// A `MixesView`. A fight that is too large becomes its note, and ends in the `cure`.
pub(super) fn view(
    found: Result<Value, Error>,
    is_one_of_several: bool,
    cure: &str,
) -> Result<Value, Error> {
    let (mixes, note) = match found {
        Ok(mixes) if is_one_of_several => {
            (mixes, "The fight can open in several ways, and this is the likeliest.".into())
        }
        Ok(mixes) => (mixes, String::new()),
        Err(Error::TooLarge { .. }) => {
            (Value::Null, format!("The best mixes are too large to solve here. {cure}"))
        }
        Err(error) => return Err(error),
    };
    Ok(json!({"mixes": mixes, "note": note}))
}
