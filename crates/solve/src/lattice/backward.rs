//! Values of positions, found by retracing a propagation from its last block to its first.

use super::fill::Load;
use super::forward::Ledger;
use super::layout::{Direction, Layout};
use super::model::{Kind, Lattice, Point};
use super::transient::{Propagation, Record};
use crate::sparse::MAX_WAVES;
use crate::{Chances, End, Failure, Meter, Options, Player, cost};

/// The odds from each of some positions, at the cost of a few solves however many there are.
/// Endings with no winner are not told apart: they all count as `tie`.
pub fn odds_from<L: Lattice>(
    lattice: &L,
    positions: &[(L::Key, Point)],
    options: &Options,
) -> Result<Vec<Chances<f64>>, Failure<L::Error>> {
    let mut propagation = Propagation::new(lattice, options, Load::Chance);
    // Each position holds a small share of the probability, and all the error might be its own.
    let count = positions.len() as f64;
    let options = Options { tolerance: options.tolerance / count, within: None, ..*options };
    let follow = |propagation: &mut Propagation<'_, L>| {
        let (ids, mut ledger) = (propagation.seed(positions)?, Ledger::default());
        ledger.follow(propagation, &options, false)?;
        Ok::<_, Failure<L::Error>>((ids, (ledger.live + ledger.dropped) * count))
    };
    propagation.keeps_sparse = true;
    let (_, mut error) = follow(&mut propagation)?;
    let wins = if propagation.keeps_sparse {
        // No game that was followed had more steps than this.
        let steps = (u64::from(propagation.level) + 1) * MAX_WAVES as u64;
        propagation.meter = Meter::new(&options);
        propagation.sparse_wins(positions, steps)?
    } else {
        propagation.restart(Load::Chance);
        propagation.history = Some(Vec::new());
        let ids;
        (ids, error) = follow(&mut propagation)?;
        retraced_wins(&propagation, &ids, positions)?
    };
    let chances = wins.into_iter().map(|wins| {
        let [first, second] = wins.map(|win| win.min(1.0));
        let rest = (1.0 - first - second).max(0.0);
        // Below this, what is left over may be rounding alone.
        let tie = if rest > error + 1e-13 { rest - error } else { 0.0 };
        Chances::new([first, second, tie, 0.0], 0.0, false, (rest - tie).min(error))
    });
    Ok(chances.collect())
}

/// Each player's chance to win from some positions, whose blocks have these ids.
fn retraced_wins<L: Lattice>(
    propagation: &Propagation<'_, L>,
    ids: &[usize],
    positions: &[(L::Key, Point)],
) -> Result<Vec<[f64; 2]>, Failure<L::Error>> {
    let mut wins = vec![[0.0; 2]; positions.len()];
    for player in [Player::First, Player::Second] {
        let mut seeds = vec![Vec::new(); ids.iter().max().map_or(0, |last| last + 1)];
        let worth = |end| f64::from(end == End::Win(player));
        retrace(propagation, worth, |id, _, values| {
            seeds.get_mut(id).into_iter().for_each(|seed| *seed = values.clone());
        })?;
        let history = propagation.history.as_deref().unwrap_or_default();
        for ((wins, &id), (_, point)) in wins.iter_mut().zip(ids).zip(positions) {
            let value = history[id].shape.index(*point).and_then(|at| seeds[id].get(at));
            wins[player as usize] = value.copied().unwrap_or(0.0);
        }
    }
    Ok(wins)
}

/// Works out what each position of each remembered block is worth, given what each ending is, and
/// shows `visit` the id, record and values of every block that is worth anything. `visit` may
/// change them before they are passed on. Whatever the propagation did not follow is worth 0.
pub(super) fn retrace<L: Lattice>(
    propagation: &Propagation<'_, L>,
    worth: impl Fn(End) -> f64,
    mut visit: impl FnMut(usize, &Record, &mut Vec<f64>),
) -> Result<(), Failure<L::Error>> {
    let history = propagation.history.as_deref().unwrap_or_default();
    let (mut values, mut layout) = (vec![Vec::new(); history.len()], Layout::default());
    let mut cells = 0;
    for (id, record) in history.iter().enumerate().rev() {
        let mut own = std::mem::take(&mut values[id]);
        cells -= own.len() as u64;
        if let Kind::End(end) = propagation.atlas.keys.kind(record.key) {
            own = vec![worth(end); record.shape.size];
        }
        if own.iter().all(|&value| value == 0.0) {
            continue;
        }
        let (lattice, key) =
            (propagation.atlas.keys.lattice, propagation.atlas.keys.key(record.key));
        if lattice.is_gate(key) {
            let admit =
                |first, lasts: &[u32], row: &mut [f64]| lattice.admit(key, first, lasts, row);
            record.shape.for_each_row(&mut own, admit);
        }
        visit(id, record, &mut own);
        for &(source, at) in &record.inflows {
            let Record { key, shape, .. } = &history[source];
            if values[source].is_empty() {
                cells += shape.size as u64;
                propagation.meter.fit(propagation.atlas.bytes() + cells * cost::WORD_BYTES)?;
                values[source] = vec![0.0; shape.size];
            }
            let operator = propagation.atlas.operator(*key, at);
            layout.prepare(operator, [shape, &record.shape], Direction::Backward);
            layout.apply(&own, &mut values[source], 1.0);
        }
    }
    Ok(())
}
