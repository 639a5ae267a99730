//! Applies a [`Layout`] to a plane. Nearly all of a large solve's time is spent here.
//!
//! It is the same arithmetic in the same order, in the widest registers that the processor has. Only one that
//! cannot fuse a product with a sum rounds differently.

use pulp::{Simd, WithSimd};

use super::layout::{Lanes, Layout};
use crate::vectors::{DEEP, LANES, mask};

/// How many vectors are summed at once.
const DEPTH: usize = DEEP / LANES;

impl Layout {
    /// Adds `scale` times the operator's effect on `input` to `output`, and returns all it added.
    pub fn apply(&self, input: &[f64], output: &mut [f64], scale: f64) -> f64 {
        pulp::Arch::new().dispatch(Kernel { layout: self, input, output, scale })
    }
}

struct Kernel<'a> {
    layout: &'a Layout,
    input: &'a [f64],
    output: &'a mut [f64],
    scale: f64,
}

impl WithSimd for Kernel<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> f64 {
        let (layout, mut added) = (self.layout, [0.0; LANES]);
        if layout.parts.is_empty() {
            let (groups, rest) = layout.lines.as_chunks::<DEPTH>();
            for lines in groups {
                self.along(simd, lines, &mut added);
            }
            for &line in rest {
                self.along(simd, &[line], &mut added);
            }
            return added.iter().sum();
        }
        for &[read, write, length] in &layout.parts {
            let whole = (length as usize - 1) / (DEPTH * LANES);
            let rest = length as usize - whole * DEPTH * LANES;
            let (first, size) = ([read as usize, write as usize], (whole, (rest - 1) % LANES + 1));
            match rest.div_ceil(LANES) {
                1 => self.across::<S, 1>(simd, first, size, &mut added),
                2 => self.across::<S, 2>(simd, first, size, &mut added),
                3 => self.across::<S, 3>(simd, first, size, &mut added),
                _ => self.across::<S, DEPTH>(simd, first, size, &mut added),
            }
        }
        added.iter().sum()
    }
}

impl Kernel<'_> {
    /// Applies the diagonals and folds to `N` rows.
    #[inline(always)]
    fn along<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        lines: &[[u32; 2]; N],
        added: &mut Lanes,
    ) {
        // Rows of one length need one check of bounds between them.
        let last = lines.iter().fold(0, |last, line| last.max(line[0] as usize));
        let mut rows = [self.input; N];
        for (row, line) in rows.iter_mut().zip(lines) {
            *row = &row[line[0] as usize..][..self.input.len() - last];
        }
        let scale = [self.scale; LANES];
        for (vector, terms) in self.layout.diagonals.iter() {
            let mut all = [0.0; LANES];
            for (sums, line) in weighted(simd, &rows, terms).iter().zip(lines) {
                let first = line[1] as usize + LANES + vector * LANES;
                add_product(simd, &mut self.output[first..first + LANES], &scale, sums);
                add_product(simd, &mut all, &scale, sums);
            }
            add_product(simd, added, &[1.0; LANES], &all);
        }
        for (place, terms) in self.layout.folds.iter() {
            for (sums, line) in weighted(simd, &rows, terms).iter().zip(lines) {
                self.output[line[1] as usize + LANES + place] +=
                    self.scale * sums.iter().sum::<f64>();
                add_product(simd, added, &scale, sums);
            }
        }
    }

    /// Applies the terms to one part of every row. It has some `whole` stretches of full depth,
    /// and then `N` vectors, of whose last only some `lanes` count.
    #[inline(always)]
    fn across<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        first: [usize; 2],
        (whole, lanes): (usize, usize),
        added: &mut Lanes,
    ) {
        let (layout, full) = (self.layout, [self.scale; LANES]);
        let mut partial = [0.0; LANES];
        add_product(simd, &mut partial, &full, mask::<LANES>(lanes));
        for line in &layout.lines {
            for ([row, offset], terms) in &layout.rows {
                let terms = (*row, &layout.terms[terms.start as usize..terms.end as usize]);
                let mut read = first[0] + line[0] as usize;
                let mut write = first[1] + (line[1] + offset) as usize;
                for _ in 0..whole {
                    self.stretch::<S, DEPTH>(simd, [read, write], terms, [&full, &full], added);
                    (read, write) = (read + DEPTH * LANES, write + DEPTH * LANES);
                }
                self.stretch::<S, N>(simd, [read, write], terms, [&full, &partial], added);
            }
        }
    }

    /// Adds a weighted sum of stretches of `N` vectors. The last has a scale of its own.
    #[inline(always)]
    fn stretch<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        [read, write]: [usize; 2],
        (row, terms): (u32, &[(u32, f64)]),
        scales: [&Lanes; 2],
        added: &mut Lanes,
    ) {
        let (mut sums, mut all) = ([[0.0; LANES]; N], [0.0; LANES]);
        for &(offset, weight) in terms {
            let first = read + row.wrapping_add(offset) as usize;
            let cells = &self.input[first..first + N * LANES];
            for (at, sums) in sums.iter_mut().enumerate() {
                add_product(simd, sums, &[weight; LANES], &cells[at * LANES..][..LANES]);
            }
        }
        let output = &mut self.output[write..write + N * LANES];
        for (at, sums) in sums.iter().enumerate() {
            let scale = scales[usize::from(at == N - 1)];
            add_product(simd, &mut output[at * LANES..][..LANES], scale, sums);
            add_product(simd, &mut all, scale, sums);
        }
        add_product(simd, added, &[1.0; LANES], &all);
    }
}

/// For each row, the sum of some of its vectors, each with a weight for each lane.
#[inline(always)]
fn weighted<S: Simd, const N: usize>(
    simd: S,
    rows: &[&[f64]; N],
    terms: &[(u32, Lanes)],
) -> [Lanes; N] {
    let mut sums = [[0.0; LANES]; N];
    for (first, weights) in terms {
        for (sums, row) in sums.iter_mut().zip(rows) {
            add_product(simd, sums, weights, &row[*first as usize..*first as usize + LANES]);
        }
    }
    sums
}

#[inline(always)]
fn add_product<S: Simd>(simd: S, sums: &mut [f64], a: &[f64], b: &[f64]) {
    let (sums, a, b) = (S::as_mut_simd_f64s(sums).0, S::as_simd_f64s(a).0, S::as_simd_f64s(b).0);
    for at in 0..LANES / S::F64_LANES {
        sums[at] = simd.mul_add_e_f64s(a[at], b[at], sums[at]);
    }
}
