//! Weighs the moves of a position by playing on from each with what has been learnt.

use battle_core::{Encounter, Error, Job, Position, Setup};
use battle_solve::DEVIATIONS;

use super::player::{Player, Trials};
use crate::advice::{Advice, Ranking, Teammate};
use crate::guide::Guide;
use crate::odds::Stop;
use crate::options::OddsOptions;

/// The moves of a fighter whose side is smart, best first.
pub(crate) fn advice(
    fight: &Encounter,
    (position, fighter): (&Position, usize),
    options: &OddsOptions,
) -> Result<Ranking, Error> {
    let (side, later) = (fight.side_of(fighter), &fight.taken_up_at(position.clone()));
    let setup = Setup { has_counters: false, ..Setup::new(position, options.optimal()) };
    let all = fight.solve_from(setup, Job::OptimalPlay, &options.limits, |dense| {
        dense.deeds(position, side)
    })?;
    let player = Player::learn(later, options)?;
    let options = &OddsOptions {
        runs: options.runs.or(Some(player.affordable(options, 2 * all.len()))),
        ..*options
    };
    // The order comes from fights of their own, so that picking the best does not flatter its figures.
    let tried = all
        .iter()
        .map(|deeds| Ok((deeds, player.trials(deeds, options.runs.unwrap_or(0), options)?)));
    let mut ranked = tried.collect::<Result<Vec<_>, Error>>()?;
    let own = |trials: &Trials| trials.worths.iter().sum::<f64>() * [1.0, -1.0][side];
    ranked.sort_by(|a, b| own(&b.1).total_cmp(&own(&a.1)));
    let is_mix =
        fight.is_simultaneous() && fight.actor(position).is_none() && !player.learnt.is_floor;
    let moves = ranked.iter().enumerate().map(|(rank, (deeds, trials))| {
        let [lead, error] = super::lead(&ranked[0].1.worths, &trials.worths);
        let (odds, _) = player.measure_after(deeds, options)?;
        Ok(Advice {
            name: fight.move_name(&deeds[0]).map(str::to_owned),
            targets: deeds[0].targets().collect(),
            along_with: Teammate::after_first(fight, deeds),
            share: player.share(position, deeds).filter(|_| is_mix).unwrap_or(f64::from(rank == 0)),
            chances: odds.chances,
            mean_levels: odds.mean_levels(),
            goal: odds.figures.goal,
            sample: odds.sample,
            is_too_close: rank > 0 && lead.abs() <= DEVIATIONS * error,
        })
    });
    Ok(Ranking {
        moves: moves.collect::<Result<_, Error>>()?,
        exploitability: None,
        stop: Stop::Settled,
        learnt: Some(player.learnt),
    })
}
