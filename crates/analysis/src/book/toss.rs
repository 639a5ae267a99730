//! A plain duel with a toss for going first is half one duel and half another.

use std::collections::BTreeMap;

use battle_core::{Battle, Encounter, Error, Pair, Probability, RBig, Side};

use crate::exact::ExactOdds;
use crate::odds::{Odds, Stop};
use crate::options::OddsOptions;

/// The two duels, if the question can be put to each.
pub(super) fn duels(encounter: &Encounter, options: &OddsOptions) -> Option<Pair<Battle>> {
    encounter.as_tossed_duels().filter(|_| options.level == 0)
}

pub(super) fn odds(duels: &Pair<Battle>, options: &OddsOptions) -> Result<Odds, Error> {
    let solve = |side: Side| crate::dispatch::odds(&duels[side], options);
    let halves = [solve(Side::A)?, solve(Side::B)?];
    // The mean of a figure over the fights that it is about.
    let mean = |figure: &dyn Fn(&Odds) -> (Option<f64>, f64)| {
        let known = halves.iter().map(figure).filter_map(|(mean, weight)| Some((mean?, weight)));
        let (sum, all) = known.fold((0.0, 0.0), |(sum, all), (x, p)| (sum + x * p, all + p));
        (all > 0.0).then(|| sum / all)
    };
    let longest = halves.iter().map(|half| half.knockouts.len()).max().unwrap_or(0);
    let knockouts = (0..longest).map(|level| {
        let wins = || halves.iter().filter_map(|half| half.knockouts.get(level));
        Side::BOTH.map(|side| wins().map(|wins| wins[side] / 2.0).sum())
    });
    let final_hp = (0..2).map(|fighter| {
        let mut spread = BTreeMap::new();
        let each = halves.iter().filter_map(|half| half.final_hp.get(fighter)).flatten();
        each.for_each(|&(hp, chance)| *spread.entry(hp).or_default() += chance / 2.0);
        Vec::from_iter(spread)
    });
    Ok(Odds {
        chances: halves[0].chances.halved_with(&halves[1].chances),
        knockouts: knockouts.collect(),
        remaining_hp: Side::BOTH
            .map(|side| mean(&|half| (half.remaining_hp[side], half.chances.wins[side]))),
        final_hp: final_hp.collect(),
        mean_rounds: mean(&|half| (half.mean_rounds, half.chances.wins.iter().sum())),
        stop: halves.iter().find_map(|half| half.stop.limit()).map_or(Stop::Settled, Stop::Limit),
        ..halves[0].clone()
    })
}

pub(super) fn exact_odds(duels: &Pair<Battle>, options: &OddsOptions) -> Result<ExactOdds, Error> {
    let solve = |side: Side| crate::exact::exact_odds(&duels[side], options);
    let (a, b) = (solve(Side::A)?, solve(Side::B)?);
    let mean = |a: &Probability, b: &Probability| {
        Probability::from_ratio((a.as_ratio() + b.as_ratio()) / RBig::from(2)).unwrap_or_default()
    };
    Ok(ExactOdds {
        wins: Side::BOTH.map(|side| mean(&a.wins[side], &b.wins[side])),
        draw: mean(&a.draw, &b.draw),
        undecided: mean(&a.undecided, &b.undecided),
        ..a
    })
}
