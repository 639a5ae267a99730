//! Picks grids that the limits allow, and measures what their shortcuts cost.
//!
//! PP that an optimal fighter saves past a limit is lost in one grid and endless in another. The
//! true value lies between the two, and the limit doubles until they agree. A grid's size is known
//! before it is solved, so one that cannot fit costs next to nothing.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Limit, Pair, Side};
use battle_solve::cost;

use super::backward::{self, Opening, Valuation};
use super::grid::Grid;
use super::strand::Strand;
use crate::joint::ample::{Hoard, Risk};
use crate::joint::question::Question;
use crate::joint::sizing::{FIRST_REFILLS, Shortcuts, after_refills};
use crate::joint::track::{MAX_NODES, Scope};
use crate::loosen::{limit_of, tolerances};
use crate::options::Play;
use crate::size::likely_spending;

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

    let check = |lanes: usize| {
        let lanes_of = |favoured: &Option<Side>| if favoured.is_none() { lanes } else { 1 };
        let works = grids.iter().map(|(favoured, grid)| grid.likely_work(lanes_of(favoured)));
        budget.afford(works.fold(0, u64::saturating_add))?;
        let held: u64 = grids.iter().map(|(_, grid)| grid.bytes()).sum();
        (grids.iter()).try_for_each(|(favoured, grid)| {
            budget.fit(held - grid.bytes() + grid.peak_bytes(lanes_of(favoured)))
        })
    };
    let limit = match check(2) {
        Ok(()) => None,
        Err(refusal) if needs_picks => return Err(refusal),
        Err(refusal) => check(1).map(|()| limit_of(&refusal))?,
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
    let (mut bounds, mut error) = (Vec::new(), 0.0_f64);
    while let Some((favoured, grid)) = grids.pop() {
        let is_played = favoured.is_none() && limit.is_none();
        // Ties can be told only from values that are finer than they are.
        let gap = question.tolerance / 16.0 / (grid.most_turns + 1.0);
        let valuation = match is_played {
            true => backward::solve::<2>(
                &grid,
                first,
                (question.tie(), gap.min(question.tie())),
                budget,
            ),
            false => backward::solve::<1>(&grid, first, (question.tie(), gap), budget),
        }?;
        let risk: f64 = grid.strands.iter().map(|strand| strand.risk).sum();
        error = error.max(valuation.error + 2.0 * risk);
        if favoured.is_some() {
            bounds.push(answers(&valuation));
            continue;
        }
        let found = answers(&valuation);
        let gaps = bounds.iter().flat_map(|bounds| bounds.iter().zip(&found));
        let gap = gaps.map(|(bound, found)| (bound - found).abs()).fold(0.0, f64::max);
        return Ok(Some(Solved {
            openings: valuation.openings,
            error: error + gap,
            played: is_played.then_some((grid, valuation.picks)),
            tolerance: question.tolerance,
            limit,
            gap,
        }));
    }
    unreachable!("the played grid is the last to be solved")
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
