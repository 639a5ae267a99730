//! The odds under scripted play from the positions that a page holds.

use battle_analysis::{Chances, Effort, Method, Odds, OddsOptions, metered_odds, odds, odds_from};
use battle_core::{Encounter, Limits, Node};

use super::figure::ROUGH;

/// The odds from a position are given to six decimals, and only if they are this good.
pub(super) const UNIT: f64 = 1e-6;

/// The fights that are simulated for the odds from a position, and the most such positions. In
/// all they take about twice the work of the fight's own odds, or of a brief pass.
const RUNS: u64 = 2_000;
const SIMULATED_POSITIONS: u64 = 300;

/// A brief pass may take this many times the work of the fight's own odds, and always this much.
const BRIEF_TIMES: u64 = 12;
const BRIEF_WORK: u64 = 300_000_000;

/// What is known of the odds from the positions of a page.
pub(super) struct Prospects {
    /// By position. Those past its end have none.
    pub chances: Vec<Option<Chances>>,
    /// The fights that were played from each, if they are simulated.
    pub runs: Option<u64>,
}

/// Whether solved chances are good to all the decimals that a page gives.
pub(super) fn is_fine(chances: &Chances) -> bool {
    chances.undecided < UNIT / 2.0
}

/// The odds from every node at once. If that is too much, they are found one by one for some of
/// those on the stories: solved in a plain duel, and else simulated. `whole` are the fight's own,
/// which took this much `work`.
pub(super) fn prospects(
    (fight, whole, work): (&Encounter, &Odds, u64),
    (nodes, on_stories): (&[Node], &[usize]),
    effort: Effort,
    limits: &Limits,
) -> Prospects {
    let mut for_all = *limits;
    // A duel's solver knows the work of its own odds, and keeps to a multiple of it by itself.
    if effort == Effort::Brief && work > 0 {
        for_all.max_work = work.saturating_mul(BRIEF_TIMES).max(BRIEF_WORK).min(limits.max_work);
    }
    let all = whole.sample.is_none().then(|| odds_from(fight, nodes, ROUGH, effort, &for_all).ok());
    if let Some(all) = all.flatten().filter(|all| all.iter().all(is_fine)) {
        return Prospects { chances: all.into_iter().map(Some).collect(), runs: None };
    }
    let mut options = OddsOptions::default();
    options.limits = *limits;
    let positions = if fight.as_duel().is_some() {
        let solves = 3 * ((0..2).flat_map(|fighter| fight.move_names(fighter)).count() + 1);
        options.tolerance = Some(ROUGH);
        options.limits.max_work /= solves as u64;
        solves
    } else {
        (options.method, options.runs) = (Method::Simulate, Some(RUNS));
        options.limits.max_work /= 20;
        let each = metered_odds(fight, &options).map_or(u64::MAX, |(_, work)| work.max(1));
        let affordable = work.max(BRIEF_WORK).saturating_mul(2) / each;
        affordable.clamp(1, SIMULATED_POSITIONS) as usize
    };
    let mut chances = vec![None; nodes.len()];
    for &place in on_stories.iter().step_by(on_stories.len().div_ceil(positions)) {
        let found = nodes[place].taken_up(fight).and_then(|(later, level)| {
            options.level = level;
            odds(&later, &options)
        });
        let is_whole = |odds: &Odds| odds.sample.map(|sample| sample.runs) == options.runs;
        chances[place] = found.ok().filter(is_whole).map(|odds| odds.chances);
    }
    Prospects { chances, runs: options.runs }
}
