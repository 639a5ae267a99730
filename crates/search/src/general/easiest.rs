//! The easiest win: the fewest levels, then the highest probability, then tree order.
//!
//! Whole ranges of HP are first searched at once for the positions that lie on some shortest win.
//! Only those are then looked at one by one, with exact chances.

use battle_core::{Encounter, End, Error, Job, Limits, Side, Step, Transition};
use battle_solve::lattice;

use super::wins::Wins;
use crate::{NoWin, Tie, Win, WinError};

/// The easiest win for a side under scripted play.
pub(crate) fn easiest_win(
    encounter: &Encounter,
    winner: Side,
    tie: Tie,
    limits: &Limits,
) -> Result<Win, WinError> {
    if !encounter.may_fall()[winner.foe()] {
        return Err(WinError::Never(NoWin::CannotFell));
    }
    let roots = encounter.roots(limits)?;
    let found = encounter.solve_dense(Job::WinSearch, limits, |dense| {
        let paths = lattice::shortest_paths(dense, End::Win(winner.into()), &limits.for_solver())?;
        let Some(paths) = paths else { return Ok(None) };
        let wins = Wins::new(dense, &paths, &roots, limits)?;
        Ok(Some(follow(encounter, &wins, roots.clone(), tie, limits)))
    })?;
    Ok(found.ok_or(WinError::Never(NoWin::NoPath))??)
}

/// Goes down the tree, taking on each level the first child that leads to an easiest win.
fn follow(
    encounter: &Encounter,
    wins: &Wins<'_>,
    roots: Vec<Transition>,
    tie: Tie,
    limits: &Limits,
) -> Result<Win, Error> {
    let easiest = |level: u32, children: Vec<Transition>| {
        let worths = children.into_iter().filter_map(|child| {
            let best = wins.best(level, &child.position)? * child.chance.as_ratio();
            Some((best, child))
        });
        let first = worths
            .reduce(|first, next| if tie != Tie::First && next.0 > first.0 { next } else { first });
        first.expect("every node on a shortest win has a child on one").1
    };
    let (root, mut steps) = (easiest(0, roots), Vec::new());
    let mut position = root.position.clone();
    for level in 1..=wins.level() {
        let child = easiest(level, encounter.children(&position, limits)?);
        let before = std::mem::replace(&mut position, child.position.clone());
        steps.push(Step::after(encounter, &before, child));
    }
    let root = Step::to_root(encounter, root);
    let probability = steps.iter().chain([&root]).map(|step| step.chance.clone()).product();
    Ok(Win { root, steps, probability, all: Some(wins.all.clone()) })
}
