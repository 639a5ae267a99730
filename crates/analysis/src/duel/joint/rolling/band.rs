//! The squares of a grid on which the fight is still open.
//!
//! If one fighter is all but sure of a knock-out within some turns, and the other all but unable to
//! land one so soon, the square needs no solving. Both facts turn on one strand only, so the work
//! that is left is known beforehand. Play stops at such a square, so the errors do not add up.

use std::ops::Range;

use battle_core::Error;
use battle_core::budget::Budget;
use battle_solve::cost;

use super::stencil::Block;
use super::strand::{Pick, Strand};

/// Smaller chances than this are lost in the rounding of those near 1.
const LEAST_CHANCE: f64 = 1e-12;

/// What to work out of one row. Each range is of wide blocks.
#[derive(Clone)]
pub(super) struct Band {
    /// Below these the columns' side wins, and above them the rows' side.
    pub open: Range<usize>,
    /// The open blocks, and those that the columns' side can move to from there.
    pub acted: Range<usize>,
    /// All that other rows look at.
    pub read: Range<usize>,
}

/// The turns to a knock-out for a fighter that hurries, but for a small chance either way.
#[derive(Clone, Copy)]
struct Pace {
    soonest: u32,
    latest: u32,
}

/// A band for each row, outside which a side wins but for twice `chance`. It takes at most `work`.
pub(super) fn bands(
    (rows, columns, blocks): (&Strand, &Strand, &[Block]),
    chance: f64,
    work: u64,
    budget: &mut Budget,
) -> Result<Option<Vec<Band>>, Error> {
    if chance < LEAST_CHANCE {
        return Ok(None);
    }
    let most_turns = work / (turn_work(rows) + turn_work(columns));
    let [row_paces, column_paces] = [rows, columns].map(|it| paces(it, chance, most_turns, budget));
    let (row_paces, column_paces) = (row_paces?, column_paces?);
    let of = |block: &Block| column_paces[block.nodes.clone()].iter();
    let latest = running(blocks.iter().flat_map(|b| of(b).map(|pace| pace.latest).max()), u32::max);
    let soonest = blocks.iter().rev().flat_map(|b| of(b).map(|pace| pace.soonest).min());
    let soonest: Vec<_> = running(soonest, u32::min).into_iter().rev().collect();
    let lowest = blocks.iter().rev().map(|block| {
        let targets = block.runs.iter().flat_map(|run| &run.taps).map(|tap| tap.target);
        let lowest = targets.fold(block.nodes.start, usize::min);
        blocks.partition_point(|other| other.nodes.end <= lowest)
    });
    let lowest: Vec<_> = running(lowest, usize::min).into_iter().rev().collect();

    let band = |(node, pace): (usize, Pace)| {
        let open = match node == rows.root || rows.is_loop(&rows.groups[rows.group_of[node]]) {
            true => 0..blocks.len(),
            false => {
                let start = latest.partition_point(|&turns| turns < pace.soonest);
                start..soonest.partition_point(|&turns| turns <= pace.latest).max(start)
            }
        };
        let acted = if open.is_empty() { open.clone() } else { lowest[open.start]..open.end };
        Band { read: open.clone(), open, acted }
    };
    let mut bands: Vec<_> = row_paces.into_iter().enumerate().map(band).collect();
    for node in 0..rows.len() {
        let acted = bands[node].acted.clone();
        for step in rows.all_steps(node).iter().filter(|_| !acted.is_empty()) {
            let read = &mut bands[step.target].read;
            *read = read.start.min(acted.start)..read.end.max(acted.end);
        }
    }
    Ok(Some(bands))
}

fn running<T: Copy>(items: impl Iterator<Item = T>, join: fn(T, T) -> T) -> Vec<T> {
    let next = |so_far: &mut Option<T>, item| {
        *so_far = Some(so_far.map_or(item, |so_far| join(so_far, item)));
        *so_far
    };
    items.scan(None, next).collect()
}

fn turn_work(strand: &Strand) -> u64 {
    2 * cost::ARITHMETIC * strand.step_count() as u64 + cost::EDGE * strand.len() as u64
}

fn paces(
    strand: &Strand,
    chance: f64,
    most_turns: u64,
    budget: &mut Budget,
) -> Result<Vec<Pace>, Error> {
    let mut paces = vec![Pace { soonest: 1, latest: u32::MAX }; strand.len()];
    // From each node, the least chance that the foe still stands after so many turns.
    let mut stands = vec![1.0; strand.len()];
    for turns in (1..u32::MAX).take(most_turns as usize) {
        budget.spend(turn_work(strand))?;
        let after = |pick: &Pick| -> f64 {
            strand.steps(pick).iter().map(|step| step.chance * stands[step.target]).sum()
        };
        let least = |node| strand.picks(node).iter().map(after).fold(1.0, f64::min);
        stands = (0..strand.len()).map(least).collect();
        for (pace, &stands) in paces.iter_mut().zip(&stands) {
            pace.soonest = if stands >= 1.0 - chance { turns + 1 } else { pace.soonest };
            pace.latest = if stands <= chance { pace.latest.min(turns) } else { pace.latest };
        }
        if paces.iter().all(|pace| pace.latest <= turns) {
            break;
        }
    }
    Ok(paces)
}
