//! A fighter's moves from a position, best first.

use battle_analysis::book::Counsel;
use battle_analysis::{OddsOptions, Play};
use battle_core::{Encounter, Error, Side};

use crate::Style;
use crate::results::ranking::{Ranked, Ranking};
use crate::subject::Subject;
use crate::words::play_name;

/// The moves that were ranked, and those that cannot be used.
pub fn advice(
    encounter: &Encounter,
    options: &OddsOptions,
    counsel: &Counsel,
    style: &Style,
) -> Result<String, Error> {
    let side = encounter.fighters().nth(counsel.fighter).map_or(Side::A, |(_, side)| side);
    let mut options = *options;
    options.play[side] = Play::Optimal;
    let deadline = options.within.take();
    let ranked = counsel.moves.iter().map(|advice| Ranked {
        name: advice.name.as_deref(),
        targets: advice.targets.iter().map(|&target| encounter.name(target)).collect(),
        share: advice.share,
        chances: advice.chances,
        mean_levels: advice.mean_levels,
    });
    let ranking = Ranking {
        setting: Subject::book_at(encounter, &counsel.position, &options).setting,
        fighter: encounter.name(counsel.fighter),
        side,
        level: None,
        deadline,
        opponent: play_name(options.play[side.foe()]),
        moves: ranked.collect(),
        unusable: counsel.unusable.iter().map(|one| (one.name.as_str(), one.reason)).collect(),
        exploitability: counsel.exploitability,
        limit: counsel.stop.limit(),
    };
    ranking.render(style)
}
