//! The fights that a page follows to their ends.

use battle_analysis::{Ending, Odds};
use battle_core::{End, Error, Pair, Side};
use battle_solve::sampling::Luck;

use super::atlas::{Atlas, Route};
use super::beam::Beam;

use crate::words::counted;

/// The most levels that a search follows a fight for.
pub(super) const MAX_LEVELS: usize = 5_000;

/// The most outcomes that one search may come across, however wide and long the fight.
const MAX_SEARCH: usize = 500_000;

/// How many fights are played to find a typical one, at the most.
const TRIES: u64 = 12;

/// How many are played for a win that no search has found.
const LAST_TRIES: u64 = 200;

/// A fight is typical enough if its length is within this share of the median.
const NEAR_MEDIAN: f64 = 0.15;

pub(super) struct Story {
    pub title: String,
    /// How it ends, or why there is none.
    pub caption: String,
    pub side: Option<Side>,
    pub route: Option<Route>,
}

/// A typical fight, and each side's likeliest win. `known` are wins to begin from.
pub(super) fn stories(
    atlas: &mut Atlas<'_>,
    odds: &Odds,
    known: Pair<Option<Route>>,
) -> Result<Vec<Story>, Error> {
    let cast = atlas.stage.cast();
    let levels = |atlas: &Atlas<'_>, route: &Route| {
        counted(
            atlas.levels(route).saturating_add_signed(cast.first_level as isize),
            "level",
            "levels",
        )
    };
    let median =
        odds.percentile(0.5).map(|level| level as usize + usize::from(cast.first_level < 0));
    let too_long = || match median > Some(MAX_LEVELS / 2) {
        true => "Too long for a page".to_owned(),
        false => "None was found".to_owned(),
    };

    let typical = median.map(|median| typical(atlas, odds, median)).transpose()?.flatten();
    let caption = match &typical {
        Some(route) => {
            let status = atlas.stage.status(atlas.spot(route.last())).status;
            format!("{status} after {}", levels(atlas, route))
        }
        None if median.is_none() && odds.chances.wins == [0.0; 2] => "No fight ends".into(),
        None => too_long(),
    };
    let price = typical.as_ref().map_or(10.0, |route| -route.likelihood());
    let mut stories =
        vec![Story { title: "A typical fight".into(), caption, side: None, route: typical }];

    for (side, known) in Side::BOTH.into_iter().zip(known) {
        let is_win = |route: &Route| atlas.end(route.last()) == Some(End::Win(side.into()));
        let known = known.into_iter().chain(stories[0].route.clone().filter(is_win));
        let known = known.max_by(|a, b| a.likelihood().total_cmp(&b.likelihood()));
        let chance = odds.chances.of(Ending::Win(side));
        let may_win = known.is_some() || chance.value > 0.0;
        let (route, is_proved) = match may_win {
            true => likeliest_win(atlas, side, known, (median.unwrap_or(1), price))?,
            false => (None, chance.error == 0.0),
        };
        let caption = match &route {
            Some(route) if is_proved => levels(atlas, route),
            Some(route) => format!("{}; the likeliest found", levels(atlas, route)),
            None if is_proved => "It never wins".into(),
            None => too_long(),
        };
        let title = format!("Likeliest win for {}", cast.sides[side]);
        stories.push(Story { title, caption, side: Some(side), route });
    }
    Ok(stories)
}

/// A fight played with real dice that ends in the commonest way, after about the median length.
fn typical(atlas: &mut Atlas<'_>, odds: &Odds, median: usize) -> Result<Option<Route>, Error> {
    let ([a, b], draws) = (odds.chances.wins, odds.chances.draws());
    let [first, second] = Side::BOTH.map(|side| End::Win(side.into()));
    let ends = [(b, second), (a, first), (draws.both_fall, End::Tie), (draws.time_up, End::TimeUp)];
    let commonest = ends.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, end)| end);
    let (most_levels, most_size) = ((2 * median + 10).min(MAX_LEVELS), atlas.size + MAX_SEARCH);

    let mut best: Option<((bool, usize), Route)> = None;
    for run in (0..TRIES).take_while(|_| median <= MAX_LEVELS) {
        let route = play(atlas, run, (most_levels, most_size))?;
        let end = atlas.end(route.last());
        let oddness = (end != commonest, atlas.levels(&route).abs_diff(median));
        if end.is_some() && best.as_ref().is_none_or(|(least, _)| oddness < *least) {
            best = Some((oddness, route));
            if !oddness.0 && oddness.1 as f64 <= (NEAR_MEDIAN * median as f64).max(1.0) {
                break;
            }
        }
    }
    Ok(best.map(|(_, route)| route))
}

/// The likeliest single way for a side to win that a search finds, and whether it left none untried.
///
/// A fight's promise is a guess at what the rest of it will cost in likelihood: `price` for all the
/// foe's HP. If that finds no win, the search cares ever more for damage and less for likelihood,
/// and then widens.
fn likeliest_win(
    atlas: &mut Atlas<'_>,
    side: Side,
    mut best: Option<Route>,
    (median, price): (usize, f64),
) -> Result<(Option<Route>, bool), Error> {
    let price = best.as_ref().map_or(price, |route| -route.likelihood()).max(1.0);
    let (width, size) = (beam_width(atlas, median), search_size(atlas, median));
    let most_levels = (4 * median + 100).min(MAX_LEVELS);
    for (eagerness, width) in [(1.0, width), (8.0, width), (512.0, width), (8.0, 32 * width)] {
        let (mut beam, most_size) = (Beam::new(width), atlas.size + size);
        let mut floor = best.as_ref().map_or(f64::NEG_INFINITY, Route::likelihood);
        let promise = |hp: Pair<f64>| eagerness * price * (hp[side] / 2.0 - hp[side.foe()]);
        for _ in 0..most_levels {
            if beam.leads.is_empty() || atlas.size > most_size {
                break;
            }
            for lead in beam.advance(atlas, floor, promise)? {
                if atlas.end(lead.spot) == Some(End::Win(side.into())) && lead.likelihood > floor {
                    (floor, best) = (lead.likelihood, Some(beam.route(&lead)));
                }
            }
        }
        let is_proved = beam.is_whole && beam.leads.is_empty() && !atlas.has_samples;
        if best.is_some() || is_proved {
            return Ok((best, is_proved));
        }
    }
    // A win that comes by a roundabout way can still be met with by chance.
    let most_size = atlas.size + size;
    for run in 0..LAST_TRIES {
        let route = play(atlas, run, (most_levels, most_size))?;
        if atlas.end(route.last()) == Some(End::Win(side.into())) {
            return Ok((Some(route), false));
        }
    }
    Ok((None, false))
}

/// A fight with real dice, which stops short if it or the atlas gets too long.
fn play(
    atlas: &mut Atlas<'_>,
    run: u64,
    (most_levels, most_size): (usize, usize),
) -> Result<Route, Error> {
    let (mut luck, mut route) = (Luck::new(0, run), Route::default());
    let mut levels = 0;
    while levels < most_levels && route.0.len() < MAX_LEVELS && atlas.size < most_size {
        let menu = atlas.menu(route.last())?;
        let rolled = luck.weighted(menu.edges().map(|edge| edge.chance));
        let Some(edge) = rolled.and_then(|at| menu.edges().nth(at)) else { break };
        route.0.push(edge);
        levels += usize::from(!atlas.is_under_way(edge.target));
    }
    Ok(route)
}

/// The most outcomes for a search of about so many levels, which may have to try more than once.
pub(super) fn search_size(atlas: &Atlas<'_>, levels: usize) -> usize {
    (8 * atlas.stage.scale.search.max(atlas.mean_outcomes() * levels)).min(MAX_SEARCH)
}

/// How many fights a search of about so many levels can afford to keep.
pub(super) fn beam_width(atlas: &Atlas<'_>, levels: usize) -> usize {
    (atlas.stage.scale.search / (atlas.mean_outcomes() * levels.max(1))).max(1)
}
