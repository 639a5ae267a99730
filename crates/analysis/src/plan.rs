//! Chooses how each question about a whole fight is answered.
//!
//! | The fight | The method |
//! |---|---|
//! | Has the odds of a plain duel, and is not too slow to follow | A [`Shortcut`] |
//! | Is solved in about two seconds, or sooner than it is simulated | The general solver |
//! | Any other, under scripted play and [`Method::Auto`] | Simulation |
//! | Any other, under smart play | Learning, and then simulation |

use std::cell::Cell;

use battle_core::{Breakdown, Encounter, Error, Limit, Limits, Node, Position};

use crate::advice::Ranking;
use crate::chances::Chances;
use crate::duel::guide::DuelGuide;
use crate::duel::later::from_level_zero;
use crate::duel::state_odds::state_odds;
use crate::guide::Guide;
use crate::odds::{Detail, ExactOdds, Odds, Stop, Summary};
use crate::options::{Effort, Method, OddsOptions, Play};
use crate::shortcut::Shortcut;
use crate::tuning::batch::unless_cramped;
use crate::{general, simulation, smart};

/// The share of the limit of work that is spent on solving without being asked to.
const QUICK_DIVISOR: u64 = 10;

/// The same for a breakdown that nobody may look at.
const BRIEF_DIVISOR: u64 = 40;

/// About how many fights a simulation plays.
const USUAL_RUNS: u64 = 400_000;

/// About how many steps of simulating take as long as one of solving.
const SIMULATION_GAIN: u64 = 12;

/// Exact bounds that are no further apart than the ends of a default interval are good enough.
pub(crate) const MUCH_UNDECIDED: f64 = 0.004;

/// A solver that got this far before its work ran out met a long fight, and not a large one.
const LONG_FIGHT_LEVELS: usize = 2_000;

/// The work that the exact solver gets for meeting a fault that a simulated fight has met.
const FAULT_WORK: u64 = 100_000_000;

/// Odds, and the work that they took if that is known.
type Answer = Result<(Odds, u64), Error>;

/// Each side's chance to win, how long the fight lasts, and what is left of each fighter.
///
/// Time is in proportion to the levels times the positions that are at all likely on each. A fight
/// that is too large for that is simulated, unless [`OddsOptions::method`] says otherwise. If the
/// tolerance would pass a limit it is loosened, and [`Odds::stop`] says so.
pub fn odds(encounter: &Encounter, options: &OddsOptions) -> Result<Odds, Error> {
    Ok(answer(encounter, options, &options.limits, Detail::Full)?.0)
}

/// [`odds`], and the steps of work that they took, or 0 where a duel's own solvers gave them.
pub fn metered_odds(encounter: &Encounter, options: &OddsOptions) -> Result<(Odds, u64), Error> {
    answer(encounter, options, &options.limits, Detail::Full)
}

/// The headline figures of [`odds`], and the work that they took if that is known. `whole` are the
/// limits of the job that this fight is one of.
pub(crate) fn summary(
    encounter: &Encounter,
    options: &OddsOptions,
    whole: &Limits,
) -> Result<(Summary, u64), Error> {
    let (odds, work) = answer(encounter, options, whole, Detail::Summary)?;
    Ok((unless_cramped(odds.summary(), options, whole)?, work))
}

/// [`odds`] as fractions. Under best play they are the exact odds of the moves that it picks.
///
/// Without `options.within`, the fight must have at most
/// [`MAX_EXACT_STATES`](crate::MAX_EXACT_STATES) positions, so no stat that matters may grow for
/// ever.
pub fn exact_odds(encounter: &Encounter, options: &OddsOptions) -> Result<ExactOdds, Error> {
    options.check_for_fractions()?;
    let options = &options.at_best();
    if let Some((later, options)) = taken_up(encounter, options)? {
        return exact_odds(&later, &options);
    }
    match Shortcut::of(encounter, options).filter(|shortcut| shortcut.last_level.is_none()) {
        Some(shortcut) => shortcut.exact_odds(options),
        None => general::exact_odds(encounter, options),
    }
}

/// The chances under scripted play from each of some nodes, in one pass. They are good to
/// `tolerance` or to 1e-9, unless the work runs out, and do not say why a draw is one.
pub fn odds_from(
    encounter: &Encounter,
    nodes: &[Node],
    tolerance: f64,
    effort: Effort,
    limits: &Limits,
) -> Result<Vec<Chances>, Error> {
    let shortcut = Shortcut::of(encounter, &OddsOptions::default());
    match shortcut.filter(|shortcut| shortcut.last_level.is_none()) {
        Some(shortcut) => shortcut.odds_from(encounter, nodes, |battle, states| {
            state_odds(battle, states, tolerance, effort, limits)
        }),
        None => general::odds_from(encounter, nodes, limits),
    }
}

/// Solves a fight in which some side is optimal, and shows `visit` its picks.
pub fn with_guide<T>(
    encounter: &Encounter,
    options: &OddsOptions,
    visit: impl Fn(&dyn Guide) -> T,
) -> Result<T, Error> {
    let found = Cell::new(None);
    show_guide(encounter, options, &|guide| found.set(Some(visit(guide))))?;
    Ok(found.take().expect("a guide that is found is shown"))
}

/// It is not generic, so that its callers need not compile the solvers again.
fn show_guide(
    encounter: &Encounter,
    options: &OddsOptions,
    visit: &dyn Fn(&dyn Guide),
) -> Result<(), Error> {
    let exactly = |options: &OddsOptions| match encounter.as_duel() {
        Some(battle) => DuelGuide::new(battle, options).map(|guide| visit(&guide)),
        None => general::guide::with_guide(encounter, options, visit),
    };
    let learn = || smart::Player::learn(encounter, options).map(|player| visit(&player));
    solved_or_learnt(options, exactly, |()| false, learn)
}

/// Best play if that is asked for, or is solved and not found `is_vague`. Otherwise smart play is
/// learnt.
pub(crate) fn solved_or_learnt<T>(
    options: &OddsOptions,
    solve: impl FnOnce(&OddsOptions) -> Result<T, Error>,
    is_vague: impl FnOnce(&T) -> bool,
    learn: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    options.check()?;
    if !options.may_learn() {
        return solve(&options.at_best());
    }
    match (options.method != Method::Simulate).then(|| solve(&options.at_best())) {
        Some(Ok(answer)) if !is_vague(&answer) => Ok(answer),
        Some(Err(error)) if !matches!(error, Error::TooLarge { .. }) => Err(error),
        _ => learn(),
    }
}

/// The moves of an optimal fighter where the fight starts, as a node and as a position.
pub(crate) fn advice(
    encounter: &Encounter,
    node: &Node,
    (position, fighter): (&Position, usize),
    options: &OddsOptions,
) -> Result<Ranking, Error> {
    let exactly = |options: &OddsOptions| match Shortcut::of(encounter, options) {
        Some(shortcut) => shortcut.advice(encounter, (node, fighter), options),
        None => general::advice::advice(encounter, (position, fighter), options),
    };
    let is_vague = |found: &Ranking| {
        found.moves.iter().any(|one| one.chances.past_limit().error > MUCH_UNDECIDED)
    };
    solved_or_learnt(options, exactly, is_vague, || match taken_up(encounter, options)? {
        Some((later, options)) => {
            smart::advice(&later, (&later.roots(&options.limits)?[0].position, fighter), &options)
        }
        None => smart::advice(encounter, (position, fighter), options),
    })
}

/// The same question from level 0, if it is about a plain duel from a later one.
fn taken_up(
    encounter: &Encounter,
    options: &OddsOptions,
) -> Result<Option<(Encounter, OddsOptions)>, Error> {
    let Some(battle) = encounter.as_duel().filter(|_| options.level > 0) else { return Ok(None) };
    let (later, options) = from_level_zero(battle, options)?;
    Ok(Some((later.encounter()?, options)))
}

/// `whole` are the limits of the whole job. A fight that has only a share of its memory is refused
/// and not simulated if that runs out, since the method must not depend on the number of cores.
fn answer(encounter: &Encounter, options: &OddsOptions, whole: &Limits, detail: Detail) -> Answer {
    options.check()?;
    if let Some((later, asked)) = taken_up(encounter, options)? {
        let (odds, work) = answer(&later, &asked, whole, detail)?;
        return Ok((odds.delayed(options.level), work));
    } else if options.play.contains(&Play::Smart) {
        // With all the memory, so that the method does not depend on the number of cores.
        let mut limits = options.limits;
        limits.max_memory = whole.max_memory;
        let exactly = |options: &OddsOptions| {
            answer(encounter, &OddsOptions { limits, ..*options }, &limits, detail)
        };
        let learn = || smart::Player::learn(encounter, options)?.measure(options);
        return solved_or_learnt(options, exactly, |(odds, _)| doubt(odds) > MUCH_UNDECIDED, learn);
    } else if options.method == Method::Simulate {
        return simulate(encounter, options);
    }
    let may_simulate =
        options.method == Method::Auto && options.is_uniform() && encounter.as_duel().is_none();
    let mut bounds = None;
    if let Some(shortcut) = Shortcut::of(encounter, options) {
        // What is too large for a duel's solvers is so for the general one, but for a limit.
        let has_other_way = may_simulate || shortcut.last_level.is_some();
        match shortcut.odds(encounter, options, detail) {
            Ok(Some(odds)) if is_slow(encounter, &odds) => bounds = Some(odds),
            Ok(Some(mut odds)) if doubt(&odds) < MUCH_UNDECIDED || !has_other_way => {
                if let Some(effort) = options.breakdown.filter(|_| !odds.may_never_end()) {
                    odds.figures.breakdown = breakdown(encounter, &shortcut, options, effort);
                }
                return Ok((odds, 0));
            }
            Ok(wide) => bounds = wide,
            Err(Error::TooLarge { .. }) if has_other_way => {}
            Err(error) => return Err(error),
        }
    }
    let answer = match may_simulate {
        true => solve_or_simulate(encounter, options, whole),
        false => general::odds(encounter, options, None),
    };
    match (answer, bounds) {
        (Ok((odds, work)), Some(bounds)) => Ok((better(odds, bounds), work)),
        (Err(Error::TooLarge { .. }), Some(bounds)) => Ok((bounds, 0)),
        (answer, _) => answer,
    }
}

/// The breakdown of a fight whose odds a duel's solvers have given.
fn breakdown(
    encounter: &Encounter,
    shortcut: &Shortcut,
    options: &OddsOptions,
    effort: Effort,
) -> Option<Breakdown> {
    let mut options = *options;
    options.limits.max_work /= if effort == Effort::Brief { BRIEF_DIVISOR } else { 1 };
    let in_general = || general::odds(encounter, &options, None).ok()?.0.figures.breakdown;
    shortcut.breakdown(encounter, &options, options.limits.max_work).or_else(in_general)
}

fn solve_or_simulate(encounter: &Encounter, options: &OddsOptions, whole: &Limits) -> Answer {
    let quick = whole.max_work / QUICK_DIVISOR;
    let forecast = encounter.forecast(options.within, quick / 2, whole);
    let simulating = forecast.work_per_fight.saturating_mul(options.runs.unwrap_or(USUAL_RUNS));
    let trial_work = Some((simulating / SIMULATION_GAIN).clamp(quick, whole.max_work))
        .filter(|&work| work < whole.max_work);
    let fits = |work: u64| forecast.work <= work && forecast.bytes <= whole.max_memory;
    // The forecast errs low, and seldom by less than this.
    if !fits(trial_work.map_or(whole.max_work, |work| work / 5 * 2)) {
        return simulate_unless_long(encounter, options, whole, fits(whole.max_work));
    }
    let (bounds, work) = match general::odds(encounter, options, trial_work) {
        Err(Error::TooLarge { limit: Limit::Memory(_), .. }) if options.limits == *whole => {
            return simulate(encounter, options);
        }
        answer => answer?,
    };
    let (odds, more) = if work < whole.max_work && is_out_of_work(&bounds) {
        simulate_unless_long(encounter, options, whole, true)?
    } else if is_too_large_to_settle(&bounds) {
        simulate(encounter, options).map(|(odds, more)| (better(odds, bounds), more))?
    } else {
        (bounds, 0)
    };
    Ok((odds, work.saturating_add(more)))
}

/// Fights that are too long to simulate get all the work for solving.
fn simulate_unless_long(
    encounter: &Encounter,
    options: &OddsOptions,
    whole: &Limits,
    may_be_solvable: bool,
) -> Answer {
    let (sampled, work) = simulate(encounter, options)?;
    let sampled = Odds { may_be_solvable, ..sampled };
    if sampled.chances.unfollowed() <= MUCH_UNDECIDED {
        return Ok((sampled, work));
    }
    match general::odds(encounter, options, None) {
        Ok((bounds, more)) => Ok((better(sampled, bounds), work.saturating_add(more))),
        Err(Error::TooLarge { .. }) if options.limits == *whole => Ok((sampled, work)),
        Err(error) => Err(error),
    }
}

fn simulate(encounter: &Encounter, options: &OddsOptions) -> Answer {
    simulation::odds(encounter, options).map_err(|fault| {
        // The solver names the earliest position with a fault, which does not turn on the seed.
        let mut brief = *options;
        brief.limits.max_work = FAULT_WORK;
        let earliest = general::odds(encounter, &brief, None).err();
        earliest.filter(|error| matches!(error, Error::File(_))).unwrap_or(fault)
    })
}

/// Whether a duel did not settle because most of its levels deal nothing, and not for its size.
/// The general solver solves such loops directly.
fn is_slow(encounter: &Encounter, odds: &Odds) -> bool {
    let hp: u32 = (0..2).map(|fighter| encounter.hp(encounter.opening(), fighter)).sum();
    odds.stop != Stop::Settled && odds.knockouts.len() > LONG_FIGHT_LEVELS.max(hp as usize)
}

fn is_out_of_work(odds: &Odds) -> bool {
    matches!(odds.stop, Stop::Limit(Limit::Work(_)))
}

fn is_too_large_to_settle(odds: &Odds) -> bool {
    matches!(odds.stop, Stop::Limit(Limit::Work(_) | Limit::Memory(_)))
        && doubt(odds) > MUCH_UNDECIDED
        && odds.knockouts.len() < LONG_FIGHT_LEVELS
}

fn better(one: Odds, other: Odds) -> Odds {
    if doubt(&one) < doubt(&other) { one } else { other }
}

/// The width of the widest bounds or interval of a side's chance.
fn doubt(odds: &Odds) -> f64 {
    match odds.sample {
        Some(sample) => sample.wins.iter().map(|[low, high]| high - low).fold(0.0, f64::max),
        None => odds.chances.past_limit().error,
    }
}
