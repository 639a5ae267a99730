//! Arithmetic on runs of squares.

use std::hint::select_unpredictable;

use super::strand::Rank;
use crate::duel::preference::PROSPECT_TIE;

/// A square's value to A and, if there is room, the mean levels to go.
pub(super) type Cell<const N: usize> = [f64; N];

/// Some cells, each to be multiplied by a chance.
pub(super) type Term<'a, const N: usize> = (f64, &'a [Cell<N>]);

/// Sets `sums` to `base` plus the terms, taking four a pass to spare loads and stores.
#[inline]
pub(super) fn weigh<'a, const N: usize>(
    sums: &mut [Cell<N>],
    base: Cell<N>,
    mut terms: impl Iterator<Item = Term<'a, N>>,
) {
    let mut base = Some(base);
    while let Some((p, a)) = terms.next() {
        let (base, a) = (base.take(), a.iter());
        let Some((q, b)) = terms.next() else {
            return add(sums, base, a, |a, at| p * a[at]);
        };
        let Some((r, c)) = terms.next() else {
            return add(sums, base, a.zip(b), |(a, b), at| p * a[at] + q * b[at]);
        };
        let Some((s, d)) = terms.next() else {
            let cells = a.zip(b).zip(c);
            return add(sums, base, cells, |((a, b), c), at| p * a[at] + q * b[at] + r * c[at]);
        };
        add(sums, base, a.zip(b).zip(c).zip(d), |(((a, b), c), d), at| {
            (p * a[at] + q * b[at]) + (r * c[at] + s * d[at])
        });
    }
    if let Some(base) = base {
        sums.fill(base);
    }
}

/// Adds each lane's total to `base`, or without one to what is there. Kept out of line, it is known
/// to write nothing that it reads, and so vectorises.
#[inline(never)]
fn add<const N: usize, Cells: Copy>(
    sums: &mut [Cell<N>],
    base: Option<Cell<N>>,
    cells: impl Iterator<Item = Cells>,
    total: impl Fn(Cells, usize) -> f64,
) {
    let plus = |start: Cell<N>, cells| std::array::from_fn(|lane| start[lane] + total(cells, lane));
    let pairs = sums.iter_mut().zip(cells);
    match base {
        Some(base) => pairs.for_each(|(sum, cells)| *sum = plus(base, cells)),
        None => pairs.for_each(|(sum, cells)| *sum = plus(*sum, cells)),
    }
}

/// Keeps the picks that are worth more, or as much and are quicker. It does not branch, as the
/// processor could not guess which way.
#[inline(never)]
fn keep_better<const N: usize>(
    (best, ids): (&mut [Cell<N>], &mut [u8]),
    (offered, id): (&[Cell<N>], u8),
    sign: f64,
    tie: f64,
) {
    for ((best, new), kept) in best.iter_mut().zip(offered).zip(ids) {
        let gain = sign * (new[0] - best[0]);
        let is_quicker = new[N - 1] * (1.0 + PROSPECT_TIE) < best[N - 1];
        let is_better = (gain > tie) | ((gain >= -tie) & is_quicker);
        *kept = select_unpredictable(is_better, id, *kept);
        best[N - 1] = select_unpredictable(is_better, new[N - 1], best[N - 1]);
        best[0] = select_unpredictable(gain > 0.0, new[0], best[0]);
    }
}

/// [`keep_better`] for values alone.
#[inline(never)]
fn keep_higher(best: &mut [f64], offered: &[f64], sign: f64) {
    let pairs = best.iter_mut().zip(offered);
    if sign > 0.0 {
        pairs.for_each(|(best, &new)| *best = if *best > new { *best } else { new });
    } else {
        pairs.for_each(|(best, &new)| *best = if *best < new { *best } else { new });
    }
}

/// Copies `new` over `old`, and returns each lane's largest change, or `moved` if that is larger.
#[inline(never)]
pub(super) fn replace<const N: usize>(
    old: &mut [Cell<N>],
    new: &[Cell<N>],
    moved: Cell<N>,
) -> Cell<N> {
    /// With several maxima on the go, no comparison waits for the one before.
    const WAYS: usize = 8;
    let raise = |most: &mut f64, change: f64| *most = if *most > change { *most } else { change };
    let mut most: [f64; WAYS] = std::array::from_fn(|way| moved[way % N]);
    let (olds, old_rest) = old.as_flattened().as_chunks::<WAYS>();
    let (news, new_rest) = new.as_flattened().as_chunks::<WAYS>();
    for (old, new) in olds.iter().zip(news) {
        (0..WAYS).for_each(|way| raise(&mut most[way], (new[way] - old[way]).abs()));
    }
    for ((most, old), new) in most.iter_mut().zip(old_rest).zip(new_rest) {
        raise(most, (new - old).abs());
    }
    old.copy_from_slice(new);
    std::array::from_fn(|lane| most[lane..].iter().step_by(N).copied().fold(0.0, f64::max))
}

/// Decides among one fighter's picks.
pub(super) struct Chooser<const N: usize> {
    /// What this fighter's win is worth.
    sign: f64,
    is_optimal: bool,
    /// Values closer than this count as equal.
    tie: f64,
    offered: Vec<Cell<N>>,
}

impl<const N: usize> Chooser<N> {
    pub fn new(sign: f64, is_optimal: bool, tie: f64, longest_run: usize) -> Self {
        Self { sign, is_optimal, tie, offered: vec![[0.0; N]; longest_run] }
    }

    /// What a pick is worth before its steps are added: its knock-outs, and the level it takes.
    #[inline]
    pub fn base(&self, knockout: f64) -> Cell<N> {
        std::array::from_fn(|lane| if lane == 0 { self.sign * knockout } else { 1.0 })
    }

    /// Takes a square's first pick, and a later one where it is better. `ids` is written only if
    /// there is a choice and the cells have lengths.
    #[inline]
    pub fn offer<'a>(
        &mut self,
        (best, ids): (&mut [Cell<N>], &mut [u8]),
        Rank { id, is_first }: Rank,
        base: Cell<N>,
        terms: impl Iterator<Item = Term<'a, N>>,
    ) {
        let offered = &mut self.offered[..best.len()];
        weigh(if is_first { best } else { offered }, base, terms);
        match (is_first, N > 1) {
            (true, true) if self.is_optimal => ids[..best.len()].fill(id),
            (true, _) => {}
            (false, true) => keep_better((best, ids), (offered, id), self.sign, self.tie),
            (false, false) => {
                keep_higher(best.as_flattened_mut(), offered.as_flattened(), self.sign)
            }
        }
    }
}
