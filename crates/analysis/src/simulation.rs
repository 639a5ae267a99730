//! The odds of a fight from playing it many times.

use std::collections::BTreeMap;

use battle_core::{Encounter, End, Error, Limit, Side};
use battle_solve::Exceeded;
use battle_solve::sampling::{Runner, Sampled, Tally, play_many};

use crate::chances::Chances;
use crate::measures::Scores;
use crate::odds::{Odds, Stop};
use crate::options::OddsOptions;

/// The simulated odds, and the work that they took.
pub(crate) fn odds(encounter: &Encounter, options: &OddsOptions) -> Result<(Odds, u64), Error> {
    by_runner(encounter, options, || encounter.playthrough().with_sums(options.breakdown.is_some()))
}

/// The same with whatever plays the fights.
pub(crate) fn by_runner<R: Runner<Error = Error>>(
    encounter: &Encounter,
    options: &OddsOptions,
    runner: impl Fn() -> R + Sync,
) -> Result<(Odds, u64), Error> {
    options.check()?;
    let mut question = options.limits.for_solver();
    (question.within, question.runs, question.seed) = (options.within, options.runs, options.seed);
    let Sampled { odds, tally, cut_off_level } = play_many(runner, &question)?;
    let fighters = 0..encounter.fighters().len();
    let mut scores = Scores::new(encounter);
    for score in 0..encounter.score_count() {
        tally
            .scores(score)
            .for_each(|(value, count)| scores.add_one(score, value, tally.share(count)));
    }
    let figures = scores.finish(encounter, Some(tally.runs));
    let odds = Odds {
        figures: figures.with_sums(
            encounter,
            &tally.mean_sums(),
            odds.chances.wins[0],
            options.breakdown.is_some(),
        ),
        exploitability: None,
        chances: Chances::sampled(&odds.chances, odds.sample),
        knockouts: odds.wins_by_level,
        remaining_hp: Side::BOTH.map(|side| remaining_hp(encounter, &tally, side)),
        final_hp: fighters.map(|fighter| final_hp(&tally, fighter)).collect(),
        stalemates: odds.draws_by_level,
        mean_rounds: tally.mean_laps().map(|laps| laps + f64::from(encounter.first_round())),
        stop: match odds.limit {
            None => Stop::Settled,
            Some(Exceeded::Levels) => Stop::Limit(Limit::Levels(cut_off_level)),
            Some(_) => Stop::Limit(Limit::Work(options.limits.max_work)),
        },
        sample: odds.sample,
        late: odds.late,
        may_be_solvable: false,
        learnt: None,
    };
    Ok((odds.without_unknown_means(), tally.work))
}

fn remaining_hp(encounter: &Encounter, tally: &Tally, side: Side) -> Option<f64> {
    let in_wins =
        |fighter| tally.final_values(fighter).filter(|&(end, ..)| end == End::Win(side.into()));
    let wins: u64 = in_wins(0).map(|(.., count)| count).sum();
    let own = encounter.fighters().enumerate().filter(|(_, (_, of))| *of == side);
    let left = own.flat_map(|(fighter, _)| in_wins(fighter));
    let hp: u128 = left.map(|(_, hp, count)| u128::from(hp) * u128::from(count)).sum();
    (wins > 0).then(|| hp as f64 / wins as f64)
}

fn final_hp(tally: &Tally, fighter: usize) -> Vec<(u32, f64)> {
    let mut counts = BTreeMap::<u32, u64>::new();
    tally.final_values(fighter).for_each(|(_, hp, count)| *counts.entry(hp).or_default() += count);
    counts.into_iter().map(|(hp, count)| (hp, tally.share(count))).collect()
}
