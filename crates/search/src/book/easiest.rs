//! The easiest win: the fewest levels, then the highest probability, then tree order.
//!
//! Whole ranges of HP are first searched at once for the positions that lie on some shortest win.
//! Only those are then looked at one by one, with exact chances.

use battle_core::budget::Budget;
use battle_core::{
    Encounter, End, Error, Job, Limits, Position, Probability, Side, Transition, UBig,
};
use battle_solve::fraction::Fraction;
use battle_solve::{cost, lattice};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{NoWin, ShortestWins, Tie, WinError};

/// A path from level 0 to a win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Win {
    /// The node at level 0.
    pub root: Transition,
    /// The step on each level.
    pub steps: Vec<Transition>,
    /// The chance of exactly this path.
    pub probability: Probability,
    /// All the wins that are as short.
    pub all: ShortestWins,
}

/// The ways found to one position.
struct Arrival {
    /// The chance of the best.
    chance: Probability,
    /// The position before it, by its rank in tree order, and the index of the child taken from it.
    link: (u32, u32),
    sequences: UBig,
    total: Fraction,
}

type Arrivals = IndexMap<Position, Arrival, FxBuildHasher>;

/// The easiest win for a side under scripted play.
pub fn easiest_win(
    encounter: &Encounter,
    winner: Side,
    tie: Tie,
    limits: &Limits,
) -> Result<Win, WinError> {
    if !encounter.may_fall()[winner.foe()] {
        return Err(WinError::Never(NoWin::CannotFell));
    }
    let found = encounter.solve_dense(Job::WinSearch, limits, |dense| {
        let paths = lattice::shortest_paths(dense, End::Win(winner.into()), &limits.for_solver())?;
        Ok(paths.map(|paths| {
            best_path(encounter, paths.level, tie, limits, |level, position| {
                let (key, point) = dense.split(position.clone());
                paths.contains(level, key, point)
            })
        }))
    })?;
    Ok(found.ok_or(WinError::Never(NoWin::NoPath))??)
}

fn best_path(
    encounter: &Encounter,
    last_level: u32,
    tie: Tie,
    limits: &Limits,
    is_on_a_win: impl Fn(u32, &Position) -> bool,
) -> Result<Win, Error> {
    let (budget, roots) = (&mut Budget::new(Job::WinSearch, limits), encounter.roots(limits)?);
    let is_better = |new: &Probability, old: &Probability| tie != Tie::First && new > old;
    let arrive =
        |arrivals: &mut Arrivals, level, from: &Arrival, rank, children: Vec<Transition>| {
            for (child, index) in children.into_iter().zip(0..) {
                if !arrivals.contains_key(&child.position) && !is_on_a_win(level, &child.position) {
                    continue;
                }
                let (chance, link) = (&from.chance * &child.chance, (rank, index));
                let first = || Arrival {
                    chance: chance.clone(),
                    link,
                    sequences: UBig::ZERO,
                    total: Fraction::default(),
                };
                let known = arrivals.entry(child.position).or_insert_with(first);
                known.sequences += &from.sequences;
                known.total.add(from.total.part(child.chance.as_ratio(), 1));
                // Positions are in tree order, so of equally probable ways the first one met is kept.
                if is_better(&chance, &known.chance) {
                    (known.chance, known.link) = (chance, link);
                }
            }
        };

    let start = Arrival {
        chance: Probability::ONE,
        link: (0, 0),
        sequences: UBig::ONE,
        total: Fraction::ONE,
    };
    let (mut arrivals, mut history, mut links) = (Arrivals::default(), Vec::<Vec<_>>::new(), 0);
    arrive(&mut arrivals, 0, &start, 0, roots.clone());
    for level in 1..=last_level {
        let parents = std::mem::take(&mut arrivals);
        encounter.expand(parents.keys(), budget, |rank, children, budget| {
            let (from, bytes) = (&parents[rank], parents[rank].total.bytes());
            budget.spend(children.len() as u64 * (cost::FRACTION + cost::fraction_sum(bytes)))?;
            arrive(&mut arrivals, level, from, rank as u32, children);
            let held =
                (parents.len() + arrivals.len()) as u64 * (encounter.position_bytes() + 3 * bytes);
            budget.fit(held + links * cost::WORD_BYTES)
        })?;
        arrivals.sort_unstable_by(|_, a, _, b| a.link.cmp(&b.link));
        links += parents.len() as u64;
        history.push(parents.into_values().map(|arrival| arrival.link).collect());
    }

    let (mut sequences, mut total) = (UBig::ZERO, Fraction::default());
    let (mut probability, mut link) = (Probability::ZERO, None);
    for arrival in arrivals.into_values() {
        sequences += arrival.sequences;
        total.add(arrival.total);
        if link.is_none() || is_better(&arrival.chance, &probability) {
            (probability, link) = (arrival.chance, Some(arrival.link));
        }
    }
    let (mut link, mut taken) = (link.expect("the search found a win on this level"), Vec::new());
    for links in history.iter().rev() {
        taken.push(link.1);
        link = links[link.0 as usize];
    }
    let (root, mut steps) = (roots[link.1 as usize].clone(), Vec::<Transition>::new());
    for index in taken.into_iter().rev() {
        let parent = &steps.last().unwrap_or(&root).position;
        steps.push(encounter.children(parent, limits)?.swap_remove(index as usize));
    }
    let all = ShortestWins {
        sequences,
        probability: Probability::share(total.numerator, total.denominator),
    };
    Ok(Win { root, steps, probability, all })
}
