//! The best move from a position of a book's fight.

use battle_core::{Encounter, Error, Hindrance, Job, Limits, Position, Setup, Side, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::{Contest, Deadline, Goal, Lattice, Opening, Policy};

use super::best::{attempt, solve};
use super::general::question;
use crate::chances::Chances;
use crate::odds::Stop;
use crate::options::{OddsOptions, Play};

/// Worths this close are equal, as they are to the solver.
const TIE: f64 = 1e-12;

/// The result of [`advise`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Counsel {
    /// Where the advice is for.
    pub position: Position,
    /// Whose moves these are.
    pub fighter: usize,
    /// Each usable move on each target, best first.
    pub moves: Vec<Advice>,
    /// The fighter's other moves, in table order.
    pub unusable: Vec<Unusable>,
    /// As in [`Odds`](crate::Odds::exploitability).
    pub exploitability: Option<f64>,
    /// Why the solver stopped.
    pub stop: Stop,
}

/// One way to use a move, and what follows from it under best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move's name, or `None` for a pass.
    pub name: Option<String>,
    /// Whom it is aimed at.
    pub targets: Vec<usize>,
    /// How often best play picks it.
    pub share: f64,
    /// Who wins after it.
    pub chances: Chances,
    /// The mean levels to go, this one included, over the fights that end.
    pub mean_levels: Option<f64>,
}

/// A move that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unusable {
    /// Its name.
    pub name: String,
    /// Why not.
    pub reason: Hindrance,
}

/// Ranks the moves at the fight's opening if that is a pick, and else at the likeliest pick of
/// level 0. Where `side` can have that pick, it is the likeliest of those.
///
/// They are those of whoever acts, or in simultaneous turns those of `side`, by default the first.
/// That side plays optimally, and the other as `options.play` says. With `options.within`, all that
/// counts is its chance to win within that many levels, which an optimal foe plays to deny.
pub fn advise(
    encounter: &Encounter,
    side: Option<Side>,
    options: &OddsOptions,
) -> Result<Counsel, Error> {
    let position = likeliest_pick(encounter, side, &options.limits)?;
    let on_side = encounter.fighters().position(|(_, of)| of == side.unwrap_or(Side::A));
    let fighter = encounter.actor(&position).or(on_side).unwrap_or(0);
    let side = encounter.fighters().nth(fighter).map_or(Side::A, |(_, side)| side);
    let mut options = *options;
    options.play[side] = Play::Optimal;
    let question = question(&options)?;
    if options.within == Some(0) {
        return Err(Error::invalid("no move can win by level 0", "allow at least 1 level"));
    }

    let goal =
        Goal { wins_only: options.within.is_some(), every_opening: true, ..Goal::new(side.into()) };
    let setup = Setup { start: &position, optimal: options.optimal(), has_counters: true };
    let (job, asked) = ((Job::OptimalPlay, &options.limits), (goal, &question));
    let (deeds, (openings, exploitability)) = solve(encounter, setup, job, |dense| {
        let found = match options.within {
            None => attempt((dense, dense), |key| key, asked, |it| weigh(encounter, it, side)),
            Some(level) => {
                let timed = Deadline { contest: dense, level };
                attempt((dense, &timed), |key| &key.0, asked, |it| weigh(encounter, it, side))
            }
        }?;
        let deeds = dense.deeds(&dense.start().0, fighter)?;
        Ok(found.map(|found| (deeds, found)))
    })?;

    let limit = openings.iter().find_map(|opening| opening.odds.limit);
    let may_win = super::general::may_win(encounter);
    let moves =
        ranked(openings, side).into_iter().map(|Opening { option, share, odds, .. }| Advice {
            name: encounter.move_name(&deeds[option]).map(str::to_owned),
            targets: deeds[option].targets().collect(),
            share,
            chances: Chances::solved(&odds.chances, may_win),
            mean_levels: odds.mean_levels(),
        });
    let unusable = encounter.unusable(&position, fighter)?.into_iter();
    Ok(Counsel {
        moves: moves.collect(),
        unusable: unusable.map(|(name, reason)| Unusable { name, reason }).collect(),
        stop: Stop::of_solver(limit, &options.limits),
        position,
        fighter,
        exploitability,
    })
}

/// Who is to move where [`advise`] would advise, unless both sides pick at once.
pub fn mover(
    encounter: &Encounter,
    side: Option<Side>,
    limits: &Limits,
) -> Result<Option<usize>, Error> {
    Ok(encounter.actor(&likeliest_pick(encounter, side, limits)?))
}

fn likeliest_pick(
    encounter: &Encounter,
    side: Option<Side>,
    limits: &Limits,
) -> Result<Position, Error> {
    let picks = encounter.roots(limits)?.into_iter().filter(|root| root.position.end().is_none());
    let mover = |position| Some(encounter.fighters().nth(encounter.actor(position)?)?.1);
    let picks: Vec<_> = picks.collect();
    let likeliest = (picks.iter().rev()).max_by_key(|root| {
        (side.is_some() && mover(&root.position) == side, root.chance.as_ratio())
    });
    likeliest.map(|root| root.position.clone()).ok_or_else(|| {
        Error::invalid(
            "the fight is over before anyone picks a move",
            "start from another position",
        )
    })
}

/// What follows from each of a side's options, and how exploitable best play is.
fn weigh<L: Contest<Error = Trouble>>(
    encounter: &Encounter,
    policy: &Policy<'_, L>,
    side: Side,
) -> Result<(Vec<Opening>, Option<f64>), Failure<Trouble>> {
    let openings = policy.openings(side.into())?;
    let picked = openings.iter().max_by(|a, b| a.share.total_cmp(&b.share));
    let picked = picked.filter(|_| encounter.is_simultaneous());
    let exploitability = picked.map(|picked| policy.exploitability(&picked.odds));
    Ok((openings, exploitability))
}

/// What best play picks comes first, and then the rest in the order that it would prefer them.
fn ranked(mut left: Vec<Opening>, side: Side) -> Vec<Opening> {
    let mut ranked = Vec::new();
    while !left.is_empty() {
        let error = left.iter().map(|one| one.odds.chances.undecided).fold(TIE, f64::max);
        let mut best: Vec<_> = (0..left.len()).collect();
        let mut keep = |tie: f64, figure: &dyn Fn(&Opening) -> f64| {
            let most = best.iter().map(|&at| figure(&left[at])).fold(f64::MIN, f64::max);
            best.retain(|&at| figure(&left[at]) >= most - tie);
        };
        keep(TIE, &|one| one.share);
        keep(TIE, &|one| one.worth);
        keep(error, &|one| one.odds.chances.wins[side]);
        keep(1e-6, &|one| one.odds.mean_levels().map_or(f64::MIN, |levels| -levels));
        ranked.push(left.remove(best.first().copied().unwrap_or(0)));
    }
    ranked
}
