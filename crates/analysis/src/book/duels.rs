//! The odds of a fight from those of the plain duels that stand for it.

use std::collections::BTreeMap;

use battle_core::{Duels, Encounter, Error, Probability, RBig, Side};

use crate::chances::Chances;
use crate::exact::ExactOdds;
use crate::odds::{Detail, Odds, Stop};
use crate::options::OddsOptions;

/// A limit that can be met sooner than this is all but sure to matter.
const FEWEST_LEVELS: u32 = 40;

/// The duels, if the question can be put to each. Best play might drag a fight out to any limit.
pub(super) fn of(encounter: &Encounter, options: &OddsOptions) -> Option<Duels> {
    let duels = (options.level == 0 && !options.has_no_shortcuts).then(|| encounter.duels())??;
    duels
        .last_level
        .is_none_or(|last| last >= FEWEST_LEVELS && options.is_uniform())
        .then_some(duels)
}

/// `None` if the duels can last until they differ from the fight.
pub(super) fn odds(
    duels: &Duels,
    options: &OddsOptions,
    detail: Detail,
) -> Result<Option<Odds>, Error> {
    let mut parts = Vec::new();
    for (battle, share) in &duels.each {
        let odds = crate::dispatch::solve(battle, options, detail)?;
        // A duel credits what is left to the only side that can win it, where a limit might not.
        let ended: f64 = odds.knockouts.iter().rev().map(|[a, b]| a + b).sum();
        let levels = match 1.0 - ended - odds.chances.unfollowed() > 1e-11 {
            true => options.within.unwrap_or(u32::MAX),
            false => odds.knockouts.len() as u32,
        };
        if duels.last_level.is_some_and(|last| levels >= last) {
            return Ok(None);
        }
        parts.push((odds, share.to_f64()));
    }
    Ok(Some(mixed(parts)))
}

fn mixed(mut parts: Vec<(Odds, f64)>) -> Odds {
    if parts.len() == 1 {
        return parts.remove(0).0;
    }
    // The mean of a figure over the fights that it is about.
    let mean = |figure: &dyn Fn(&Odds) -> (Option<f64>, f64)| {
        let each = parts.iter().map(|(odds, share)| (figure(odds), share));
        let known = each.filter_map(|((mean, chance), share)| Some((mean?, chance * share)));
        let (sum, all) = known.fold((0.0, 0.0), |(sum, all), (x, p)| (sum + x * p, all + p));
        (all > 0.0).then(|| sum / all)
    };
    let longest = parts.iter().map(|(odds, _)| odds.knockouts.len()).max().unwrap_or(0);
    let knockouts = (0..longest).map(|level| {
        let wins = || parts.iter().filter_map(|(odds, p)| Some((odds.knockouts.get(level)?, p)));
        Side::BOTH.map(|side| wins().map(|(wins, share)| wins[side] * share).sum())
    });
    let final_hp = (0..2).map(|fighter| {
        let mut spread = BTreeMap::new();
        for (odds, share) in &parts {
            let own = odds.final_hp.get(fighter).into_iter().flatten();
            own.for_each(|&(hp, chance)| *spread.entry(hp).or_default() += chance * share);
        }
        Vec::from_iter(spread)
    });
    Odds {
        chances: Chances::mixed(parts.iter().map(|(odds, share)| (&odds.chances, *share))),
        knockouts: knockouts.collect(),
        remaining_hp: Side::BOTH
            .map(|side| mean(&|part| (part.remaining_hp[side], part.chances.wins[side]))),
        final_hp: final_hp.collect(),
        mean_rounds: mean(&|part| (part.mean_rounds, part.chances.wins.iter().sum())),
        stop: parts.iter().find_map(|part| part.0.stop.limit()).map_or(Stop::Settled, Stop::Limit),
        ..parts[0].0.clone()
    }
    .without_unknown_means()
}

pub(super) fn exact_odds(duels: &Duels, options: &OddsOptions) -> Result<ExactOdds, Error> {
    let solve = |(battle, share): &(_, Probability)| {
        Ok((crate::exact::exact_odds(battle, options)?, share.clone()))
    };
    let parts = duels.each.iter().map(solve).collect::<Result<Vec<_>, Error>>()?;
    let mean = |figure: &dyn Fn(&ExactOdds) -> &Probability| {
        let each = parts.iter().map(|(odds, share)| figure(odds).as_ratio() * share.as_ratio());
        Probability::from_ratio(each.fold(RBig::ZERO, |sum, part| sum + part)).unwrap_or_default()
    };
    Ok(ExactOdds {
        wins: Side::BOTH.map(|side| mean(&|odds| &odds.wins[side])),
        draw: mean(&|odds| &odds.draw),
        undecided: mean(&|odds| &odds.undecided),
        ..parts[0].0.clone()
    })
}
