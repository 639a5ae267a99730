//! Picks grids that the limits allow, and measures what their shortcuts cost.
//!
//! PP that an optimal fighter saves past a limit is lost in one grid and endless in another. The
//! true value lies between the two, and the limit doubles until they agree. A grid's size is known
//! before it is solved, so one that cannot fit costs next to nothing.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Limit, Pair, Side};
use battle_solve::{cores, cost};

use super::backward::{self, Opening, Valuation};
use super::grid::Grid;
use super::strand::Strand;
use crate::duel::joint::ample::{Hoard, Risk};
use crate::duel::joint::question::Question;
use crate::duel::joint::sizing::{FIRST_REFILLS, Shortcuts, after_refills};
use crate::duel::joint::track::{MAX_NODES, Scope};
use crate::duel::loosen::{limit_of, tolerances};
use crate::duel::size::likely_spending;
use crate::options::Play;

/// The first mover's picks, valued.
pub(super) struct Solved {
    pub openings: Vec<Opening>,
    /// How far their values may be from the true ones.
    pub error: f64,
    /// The grid with its picks, unless only values would fit.
    pub played: Option<(Grid, Pair<Vec<u8>>)>,
    /// The tolerance that was aimed at in the end.
    pub tolerance: f64,
    /// The limit that loosened the tolerance, or left no room for the picks.
    pub limit: Option<Limit>,
    /// The part of the error that more hoarding would remove.
    gap: f64,
}

/// `None` if both fighters can stall. Unless `needs_picks`, values alone may have to do.
pub(super) fn solve(
    battle: &Battle,
    question: Question,
    needs_picks: bool,
    budget: &mut Budget,
) -> Result<Option<Solved>, Error> {
    let mut refills = Side::BOTH.map(|side| likely_refills(battle, side));
    let (mut refusal, mut bounds) = (None::<Error>, None::<Solved>);
    let met = |refusal: &Option<Error>| refusal.as_ref().and_then(limit_of);
    for tolerance in tolerances(question.tolerance) {
        let question = Question { tolerance, ..question };
        if bounds.as_ref().is_some_and(|bounds| bounds.gap <= tolerance / 4.0) {
            refills = refills.map(|count| count / 2);
        }
        refusal = loop {
            match attempt(battle, question, refills, needs_picks, budget) {
                Ok(None) => return Ok(None),
                Ok(Some(solved)) if solved.gap <= tolerance / 4.0 => {
                    return Ok(Some(Solved { limit: met(&refusal).or(solved.limit), ..solved }));
                }
                Ok(Some(solved)) => bounds = Some(Solved { played: None, ..solved }),
                Err(error) if limit_of(&error).is_some() => break Some(error),
                Err(error) => return Err(error),
            }
            refills = refills.map(|count| count.saturating_mul(2));
        };
    }
    if bounds.is_none() && refills != [FIRST_REFILLS; 2] && !needs_picks {
        // The dear attacks may not be worth saving up for after all.
        let tolerance = tolerances(question.tolerance).last().unwrap_or(question.tolerance);
        let question = Question { tolerance, ..question };
        let lean = |budget: &mut _| attempt(battle, question, [FIRST_REFILLS; 2], false, budget);
        bounds = budget.with_at_most(budget.left() / 4, lean).ok().flatten();
    }
    // Values run from -1 to 1, so wider bounds than these say next to nothing.
    match bounds.filter(|bounds| bounds.error < 0.5 && !needs_picks) {
        Some(bounds) => Ok(Some(Solved { limit: met(&refusal), ..bounds })),
        None => refusal.map_or(Ok(None), Err),
    }
}

/// Endless PP is a prize worth resting for unless the limit covers most of what a fight can use.
fn likely_refills(battle: &Battle, side: Side) -> u64 {
    let used = likely_spending(battle, side) as f64;
    let (Some(base), Some(one)) = (after_refills(battle, side, 0), after_refills(battle, side, 1))
    else {
        return FIRST_REFILLS;
    };
    (((0.75 * used - base as f64) / (one - base) as f64).ceil() as u64).max(FIRST_REFILLS)
}

fn attempt(
    battle: &Battle,
    question: Question,
    refills: Pair<u64>,
    needs_picks: bool,
    budget: &mut Budget,
) -> Result<Option<Solved>, Error> {
    // Tracks that take more than this to lay out have a product that is far out of reach.
    let for_layout = budget.left() / 16;
    let most_products = budget.left().saturating_mul(cost::FUSED_PER_STEP);
    let shortcuts =
        budget.with_at_most(for_layout, |b| Shortcuts::new(battle, question, true, b))?;
    let limits = Side::BOTH.map(|side| shortcuts.limit(battle, side, refills[side]));
    // The first grid is played, and in it all that is hoarded is lost. Each other favours a side.
    let favoured = Side::BOTH.into_iter().filter(|&side| limits[side].is_some()).map(Some);
    let mut grids = Vec::new();
    for favoured in [None].into_iter().chain(favoured) {
        let risks = Side::BOTH.map(|side| {
            let hoard = if favoured == Some(side) { Hoard::Endless } else { Hoard::Lost };
            Risk { hoard: limits[side].map_or(Hoard::Kept, hoard), ..shortcuts.risks[side] }
        });
        let lay_out = |budget: &mut _| lay_out(battle, question, risks, most_products, budget);
        let Some(grid) = budget.with_at_most(for_layout, lay_out)? else { return Ok(None) };
        grids.push((favoured, grid));
    }

    let limit = match check(&grids, 2, budget) {
        Ok(()) => None,
        Err(refusal) if needs_picks => return Err(refusal),
        Err(refusal) => {
            for (_, grid) in &mut grids {
                grid.narrow(question.tolerance / 8.0, budget)?;
            }
            check(&grids, 1, budget).map(|()| limit_of(&refusal))?
        }
    };

    let first = battle.actor(question.level);
    let answers = |valuation: &Valuation| {
        let values = valuation.openings.iter().map(|opening| opening.value);
        let best = if first == Side::A { f64::max } else { f64::min };
        if question.every_first_move {
            values.collect()
        } else {
            Vec::from_iter(values.reduce(best))
        }
    };
    let lanes = if limit.is_none() { 2 } else { 1 };
    let mut valuations = value_all(&grids, lanes, (first, question), budget)?;
    let errors = valuations.iter().zip(&grids).map(|(valuation, (_, grid))| {
        valuation.error + 2.0 * grid.strands.iter().map(|strand| strand.risk).sum::<f64>()
    });
    let error = errors.fold(0.0, f64::max);
    let (found, bounds) = (answers(&valuations[0]), valuations[1..].iter().map(answers));
    let gaps = bounds.flat_map(|bounds: Vec<_>| bounds.into_iter().zip(&found));
    let gap = gaps.map(|(bound, found)| (bound - found).abs()).fold(0.0, f64::max);
    let (Valuation { openings, picks, .. }, (_, grid)) =
        (valuations.swap_remove(0), grids.swap_remove(0));
    let (played, tolerance) = (limit.is_none().then_some((grid, picks)), question.tolerance);
    Ok(Some(Solved { openings, error: error + gap, played, tolerance, limit, gap }))
}

/// Each grid with the side that it favours. The one that is played favours none, and comes first.
type Grids = [(Option<Side>, Grid)];

/// Each grid with its figures a square, where the played one has `lanes`.
fn with_lanes(grids: &Grids, lanes: usize) -> impl Iterator<Item = (&Grid, usize)> {
    grids.iter().map(move |(favoured, grid)| (grid, if favoured.is_none() { lanes } else { 1 }))
}

/// Whether the grids can be solved one after another, the played one last.
fn check(grids: &Grids, lanes: usize, budget: &Budget) -> Result<(), Error> {
    let works = with_lanes(grids, lanes).map(|(grid, lanes)| grid.likely_work(lanes));
    budget.afford(works.fold(0, u64::saturating_add))?;
    let held: u64 = grids.iter().map(|(_, grid)| grid.bytes()).sum();
    with_lanes(grids, lanes)
        .try_for_each(|(grid, lanes)| budget.fit(held - grid.bytes() + grid.peak_bytes(lanes)))
}

/// Values the grids, side by side if there is room.
fn value_all(
    grids: &Grids,
    lanes: usize,
    (first, question): (Side, Question),
    budget: &mut Budget,
) -> Result<Vec<Valuation>, Error> {
    let value = |((grid, lanes), mut own): ((&Grid, usize), Budget)| {
        let (before, tie) = (own.left(), question.tie());
        // Ties can be told only from values that are finer than they are.
        let gap = question.tolerance / 16.0 / (grid.most_turns + 1.0);
        let valuation = match lanes {
            2 => backward::solve::<2>(grid, first, (tie, gap.min(tie)), &mut own),
            _ => backward::solve::<1>(grid, first, (tie, gap), &mut own),
        };
        (valuation, before - own.left())
    };
    let jobs: Vec<_> = with_lanes(grids, lanes).map(|job| (job, budget.clone())).collect();
    let all_fit = budget.fit(jobs.iter().map(|((it, n), _)| it.peak_bytes(*n)).sum()).is_ok();
    let solved = cores::map_if(all_fit, jobs.into_iter().rev(), value);
    // The estimate has allowed this work, so what is done is kept even if it came to more.
    _ = budget.spend(solved.iter().map(|(_, work)| work).sum::<u64>().min(budget.left()));
    solved.into_iter().rev().map(|(valuation, _)| valuation).collect()
}

/// Builds both strands, giving up on the second once their product passes `most_products`.
fn lay_out(
    battle: &Battle,
    question: Question,
    risks: Pair<Risk>,
    most_products: u64,
    budget: &mut Budget,
) -> Result<Option<Grid>, Error> {
    let mut strand = |side: Side, max_nodes: u64| {
        let max_nodes = max_nodes.min(MAX_NODES.into()) as u32;
        let scope = Scope::new(battle, question.level, risks[side], max_nodes);
        match Strand::new(battle, side, question.play[side], scope, budget) {
            Err(Error::TooLarge { limit: Limit::States(_), .. }) => Err(budget.out_of_work()),
            result => result,
        }
    };
    // A limit on hoarding keeps an optimal fighter's strand the smaller, as a rule.
    let side = if question.play[Side::A] == Play::Optimal { Side::A } else { Side::B };
    let one = strand(side, u64::MAX)?;
    let other = strand(side.foe(), most_products / one.step_count().max(1) as u64)?;
    Grid::new(if side == Side::A { [one, other] } else { [other, one] }, budget)
}
