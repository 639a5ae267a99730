//! Where an endless fight sticks, and why.

use battle_core::{Error, Hindrance, Pair};
use rustc_hash::FxHashSet;

use super::atlas::{Atlas, Route, START};
use super::beam::Beam;
use super::stage::Plight;
use super::stories::{MAX_LEVELS, beam_width, search_size};

/// The most positions that a stuck fight is followed round before the proof is given up.
const MAX_CIRCLE: usize = 200;

/// The length of fight for which the search's width is chosen.
const LIKELY_LEVELS: usize = 20;

/// How many of a fighter's moves are named.
const MAX_NAMED: usize = 6;

pub(super) struct Stalemate {
    /// A likely way to the first position from which the fight cannot end.
    pub route: Route,
    /// The level of that position.
    pub level: usize,
    pub cause: &'static str,
    /// A sentence for each fighter who stands there.
    pub fighters: Vec<String>,
}

/// One way in which the fight never ends, if a short search finds any.
pub(super) fn stalemate(atlas: &mut Atlas<'_>) -> Result<Option<Stalemate>, Error> {
    // The likeliest fights first, and then those in which least harm is done.
    for caution in [0.0, 1000.0] {
        if let Some(route) = search(atlas, |[a, b]| caution * (a + b))? {
            let plights = atlas.stage.plights(atlas.spot(route.last()));
            let (cause, fighters) = (cause(&plights), plights.iter().map(sentence).collect());
            let level =
                atlas.levels(&route).saturating_add_signed(atlas.stage.cast().first_level as isize);
            return Ok(Some(Stalemate { route, level, cause, fighters }));
        }
    }
    Ok(None)
}

fn search(
    atlas: &mut Atlas<'_>,
    promise: impl Fn(Pair<f64>) -> f64,
) -> Result<Option<Route>, Error> {
    atlas.menu(START)?;
    let mut beam = Beam::new(beam_width(atlas, LIKELY_LEVELS));
    let most_size = atlas.size + search_size(atlas, MAX_LEVELS / 10);
    for _ in 0..MAX_LEVELS {
        let Some(&lead) = beam.leads.first().filter(|_| atlas.size < most_size) else { break };
        beam.advance(atlas, f64::NEG_INFINITY, &promise)?;
        if is_stuck(atlas, lead.spot)? {
            let Route(mut edges) = beam.route(&lead);
            let spots: Vec<_> = Route(edges.clone()).spots().collect();
            edges.truncate(spots.partition_point(|&spot| is_stuck(atlas, spot) != Ok(true)));
            return Ok(Some(Route(edges)));
        }
    }
    Ok(None)
}

/// Whether the play is proved never to end the fight from here.
fn is_stuck(atlas: &mut Atlas<'_>, spot: usize) -> Result<bool, Error> {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![spot]);
    while let Some(spot) = pending.pop() {
        if atlas.end(spot).is_some() || seen.len() > MAX_CIRCLE {
            return Ok(false);
        } else if atlas.stage.cannot_end(atlas.spot(spot)) {
            continue;
        }
        let Some(essence) = atlas.stage.essence(atlas.spot(spot)) else { return Ok(false) };
        if seen.insert(essence) {
            let menu = atlas.menu(spot)?;
            if menu.moves.iter().any(|one| one.is_sampled) {
                return Ok(false);
            }
            // The most harmful comes next, since that is the quickest way to an ending.
            let mut targets: Vec<_> = menu.edges().map(|edge| edge.target).collect();
            let health = |&spot: &usize| atlas.health(spot).iter().sum::<f64>();
            targets.sort_by(|a, b| health(b).total_cmp(&health(a)));
            pending.extend(targets);
        }
    }
    Ok(true)
}

fn cause(plights: &[Plight]) -> &'static str {
    let all_have = |test: fn(&Hindrance) -> bool| {
        plights.iter().all(|plight| plight.unusable.iter().any(|(_, why)| test(why)))
    };
    if plights.is_empty() {
        "The fight comes to a position from which nobody can fall."
    } else if all_have(|why| matches!(why, Hindrance::Pp(_))) {
        "Both sides run too low on PP to finish the fight, and never get enough back."
    } else if all_have(|why| matches!(why, Hindrance::NoUses | Hindrance::Pp(_))) {
        "Both sides use up the moves that could finish the fight."
    } else if plights.iter().all(|plight| plight.usable.is_empty()) {
        "Nobody has a move that it can use, so everyone passes for ever."
    } else {
        "The moves that are played can never bring a side down."
    }
}

/// `Tower has 5 HP, 0 PP. It cannot use Bolt (needs 1 PP).`
fn sentence(Plight { fighter, unusable, usable }: &Plight) -> String {
    let list = |names: Vec<String>| match names.len().checked_sub(MAX_NAMED) {
        Some(more @ 1..) => format!("{} and {more} more", names[..MAX_NAMED].join(", ")),
        _ => names.join(", "),
    };
    let barred = list(unusable.iter().map(|(name, why)| format!("{name} ({why})")).collect());
    match (barred.is_empty(), list(usable.clone())) {
        (true, left) if left.is_empty() => format!("{fighter}, and no moves."),
        (true, left) => format!("{fighter}. It can use {left}."),
        (false, left) if left.is_empty() => format!("{fighter}. It cannot use {barred}."),
        (false, left) => format!("{fighter}. It can use {left}, but not {barred}."),
    }
}
