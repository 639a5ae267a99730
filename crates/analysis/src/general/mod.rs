//! Puts any fight to the general solver.

pub(crate) mod advice;
pub(crate) mod best;
pub(crate) mod guide;

use battle_core::{
    Dense, Encounter, End, Error, Job, Limits, Node, Pair, Position, Probability, RBig, Setup,
    Side, Trouble,
};
use battle_solve::Failure;
use battle_solve::lattice::{self, Point, Solved};

use self::best::with_policy;
use crate::chances::Chances;
use crate::measures::Scores;
use crate::odds::{ExactOdds, Odds, Stop};
use crate::options::OddsOptions;

pub(crate) fn question(options: &OddsOptions) -> Result<battle_solve::Options, Error> {
    if options.level != 0 {
        let problem = "only a plain duel is taken up at a level, and this fight says more";
        return Err(Error::invalid(problem, "give its position with --at, such as --at round=3"));
    }
    let mut question = options.limits.for_solver();
    (question.tolerance, question.within) = (options.check()?, options.within);
    Ok(question)
}

/// From the opening.
pub(crate) fn setup<'e>(encounter: &'e Encounter, options: &OddsOptions) -> Setup<'e> {
    let keeps_sums = options.breakdown.is_some() || encounter.legs().len() > 1;
    Setup { keeps_sums, ..Setup::new(encounter.opening(), options.optimal()) }
}

fn may_win(encounter: &Encounter) -> Pair<bool> {
    let may_fall = encounter.may_fall();
    Side::BOTH.map(|side| may_fall[side.foe()])
}

/// The exact odds of any fight, and the work that they took. Scripted play may be given
/// [`trial_work`](battle_solve::Options::trial_work).
pub(crate) fn odds(
    encounter: &Encounter,
    options: &OddsOptions,
    trial_work: Option<u64>,
) -> Result<(Odds, u64), Error> {
    let mut question = question(options)?;
    if !options.is_uniform() {
        return with_policy(encounter, options, (Job::OptimalPlay, &question), |dense, policy| {
            let solved = policy.odds()?;
            let mut odds = to_odds(encounter, dense, &solved, options)?;
            odds.exploitability = encounter
                .is_simultaneous()
                .then(|| dense.stake() * policy.exploitability(&solved.odds));
            Ok((odds, solved.work))
        });
    }
    (question.tolerance, question.trial_work) =
        (options.negligible(question.tolerance), trial_work);
    encounter.solve_from(setup(encounter, options), Job::Odds, &options.limits, |dense| {
        let solved = dense.odds(&question)?;
        Ok((to_odds(encounter, dense, &solved, options)?, solved.work))
    })
}

fn to_odds(
    encounter: &Encounter,
    dense: &Dense<'_>,
    solved: &Solved<Position>,
    options: &OddsOptions,
) -> Result<Odds, Failure<Trouble>> {
    let Solved { odds, mean_laps, endings, sums, .. } = solved;
    let mut scores = Scores::new(encounter);
    dense
        .for_each_score(endings, |values, chance| scores.add(values, chance))
        .map_err(|fault| Failure::Game(Trouble::Fault(fault)))?;
    let mut figures = scores.finish(encounter, None).with_sums(
        encounter,
        sums,
        odds.chances.wins[0].min(1.0),
        options.breakdown.is_some(),
    );
    // Best play in a very long fight may give the chances alone.
    if endings.is_empty() && odds.chances.wins != [0.0; 2] {
        figures.forget_means();
        figures.legs.clear();
    }
    let remaining_hp = Side::BOTH.map(|side| {
        let wins = endings.iter().filter(|ending| ending.key.end() == Some(End::Win(side.into())));
        let spreads = dense.final_hp(wins).into_iter().zip(encounter.fighters());
        let own = spreads.filter(|(_, (_, of))| *of == side).flat_map(|(spread, _)| spread);
        let hp: f64 = own.map(|(hp, chance)| f64::from(hp) * chance).sum();
        let wins = Some(odds.chances.wins[side]).filter(|&wins| wins > 0.0 && !endings.is_empty());
        wins.map(|wins| hp / wins)
    });
    let odds = Odds {
        figures,
        chances: Chances::solved(&odds.chances, may_win(encounter)),
        knockouts: odds.wins_by_level.clone(),
        remaining_hp,
        final_hp: dense.final_hp(endings.iter()).into_iter().map(Vec::from_iter).collect(),
        stalemates: odds.draws_by_level.clone(),
        mean_rounds: mean_laps.map(|laps| laps + f64::from(encounter.first_round())),
        exploitability: None,
        stop: Stop::of_solver(odds.limit, &options.limits),
        sample: None,
        late: odds.late,
        may_be_solvable: false,
        learnt: None,
    };
    Ok(odds.without_unknown_means())
}

/// [`odds`] as fractions.
pub(crate) fn exact_odds(encounter: &Encounter, options: &OddsOptions) -> Result<ExactOdds, Error> {
    let question = question(options)?;
    let found = match options.optimal() {
        [false, false] => encounter.solve_dense(Job::ExactOdds, &options.limits, |dense| {
            lattice::exact_odds(dense, &question)
        })?,
        [true, true] if encounter.is_simultaneous() => {
            let problem = "best mixes in simultaneous turns need not be fractions";
            return Err(Error::invalid(
                problem,
                "ask for decimals, or let one side play by script",
            ));
        }
        _ => with_policy(encounter, options, (Job::ExactOdds, &question), |_, policy| {
            policy.exact_odds()
        })?,
    };
    let chance = |ratio: RBig| Probability::from_ratio(ratio).unwrap_or(Probability::ONE);
    Ok(ExactOdds {
        draw: chance(&found.tie + &found.time_up + found.endless),
        wins: found.wins.map(chance),
        both_fall: chance(found.tie),
        time_up: chance(found.time_up),
        undecided: chance(found.cut_off),
    })
}

fn question_from_many(limits: &Limits) -> battle_solve::Options {
    let mut question = limits.for_solver();
    // These are for showing to a few digits, and each position gets a share of this.
    question.tolerance = 1e-9;
    question
}

fn starts(dense: &Dense<'_>, nodes: &[Node]) -> Vec<(Position, Point)> {
    nodes.iter().filter_map(Node::position).map(|position| dense.split(position.clone())).collect()
}

pub(crate) fn odds_from(
    encounter: &Encounter,
    nodes: &[Node],
    limits: &Limits,
) -> Result<Vec<Chances>, Error> {
    let question = question_from_many(limits);
    let found = encounter.solve_dense(Job::VertexOdds, limits, |dense| {
        lattice::odds_from(dense, &starts(dense, nodes), &question)
    })?;
    let may_win = may_win(encounter);
    Ok(found.iter().map(|found| Chances::solved(found, may_win)).collect())
}
