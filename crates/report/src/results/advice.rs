//! A duel's moves from a position, best first.

use battle_analysis::{Advice, OddsOptions, Play};
use battle_core::{Battle, Error};

use super::ranking::{Ranked, Ranking};
use crate::Style;
use crate::words::{attack_name, play_name, setting};

/// The advice for whoever acts at `level`.
pub fn advice(
    battle: &Battle,
    level: u32,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    view(battle, level, None, options, moves, style)
}

/// The advice for whoever acts at `level` and wants to have won by level `deadline`.
pub fn advice_within(
    battle: &Battle,
    level: u32,
    deadline: u32,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    view(battle, level, Some(deadline), options, moves, style)
}

fn view(
    battle: &Battle,
    level: u32,
    deadline: Option<u32>,
    options: &OddsOptions,
    moves: &[Advice],
    style: &Style,
) -> Result<String, Error> {
    let (side, mut options) = (battle.actor(level), *options);
    options.play[side] = Play::Optimal;
    let ranked = moves.iter().enumerate().map(|(rank, advice)| Ranked {
        name: attack_name(battle, side, advice.attack),
        targets: Vec::from_iter(advice.attack.map(|_| battle.fighter(side.foe()).name())),
        share: f64::from(rank == 0),
        chances: advice.chances,
        mean_levels: advice.mean_levels,
    });
    let ranking = Ranking {
        setting: setting(battle, &options, level),
        fighter: battle.fighter(side).name(),
        side,
        level: Some(level),
        deadline,
        opponent: play_name(options.play[side.foe()]),
        moves: ranked.collect(),
        unusable: battle.unusable(level),
        exploitability: None,
        limit: moves.iter().find_map(|advice| advice.stop.limit()),
    };
    ranking.render(style)
}
