//! Applies an operator to a block. Nearly all of a large solve's time is spent here.
//!
//! Along its axis an operator is a small sparse matrix, the same for every line of cells. Lines are
//! copied side by side into a panel, so that each entry of the matrix is a few vector instructions.

use super::block::{Mark, Shape, between, find};
use super::model::AXES;
use super::operator::Operator;

/// Lines in a panel: enough to fill the vector registers, and few enough to stay in them.
const LANES: usize = 16;

type Lanes = [f64; LANES];

/// Which way numbers move along an operator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// Probability goes where the flows lead.
    Forward,
    /// Values come back from there.
    Backward,
}

/// An operator laid out between two shapes. It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct Kernel {
    /// Where each line starts in what is read, and in what is written.
    lines: Vec<[u32; 2]>,
    /// The offsets along a line that are read.
    reads: Vec<u32>,
    /// The offsets that are written, each with where its terms end.
    writes: Vec<(u32, u32)>,
    /// An index into `reads`, and its weight.
    terms: Vec<(u32, f64)>,
    /// A place in the scale that is read, one in the scale that is written, and the weight.
    entries: Vec<(u32, u32, f64)>,
    spare_lines: Vec<[u32; 2]>,
    panel: Vec<Lanes>,
    results: Vec<Lanes>,
}

impl Kernel {
    /// Prepares for an operator that leads from one shape to another. Whatever it leads to that the
    /// second lacks is left out.
    pub fn prepare(&mut self, operator: &Operator, shapes: [&Shape; 2], direction: Direction) {
        let order = |from: u32, to: u32| match direction {
            Direction::Forward => [from, to],
            Direction::Backward => [to, from],
        };
        let frame = &operator.frame;
        self.lines.clear();
        self.lines.push([0, 0]);
        for axis in (0..AXES).rev().filter(|&axis| axis != frame.axis) {
            let [from, to] = shapes.map(|shape| &shape.scales[axis][..]);
            self.spare_lines.clear();
            for mark in &from[between(from, frame.region.low[axis], frame.region.high[axis])] {
                let Some(place) = find(to, frame.changes[axis].apply(mark.value)) else { continue };
                let [read, write] = order(mark.offset, to[place].offset);
                self.spare_lines.extend(self.lines.iter().map(|[a, b]| [a + read, b + write]));
            }
            std::mem::swap(&mut self.lines, &mut self.spare_lines);
        }

        let [from, to] = shapes.map(|shape| &shape.scales[frame.axis][..]);
        self.entries.clear();
        for piece in &operator.pieces {
            for at in between(from, piece.low, piece.high) {
                if let Some(place) = find(to, piece.change.apply(from[at].value)) {
                    let [read, write] = order(at as u32, place as u32);
                    self.entries.push((read, write, piece.chance));
                }
            }
        }
        match direction {
            Direction::Forward => self.sort_entries(from, to),
            Direction::Backward => self.sort_entries(to, from),
        }
    }

    /// Turns the entries into the terms of each offset that is written, by a counting sort.
    fn sort_entries(&mut self, read: &[Mark], written: &[Mark]) {
        self.writes.clear();
        self.writes.extend(written.iter().map(|mark| (mark.offset, 0)));
        let (mut first, mut end) = (u32::MAX, 0);
        for &(read, write, _) in &self.entries {
            (first, end) = (first.min(read), end.max(read + 1));
            self.writes[write as usize].1 += 1;
        }
        let mut start = 0;
        self.writes.iter_mut().for_each(|(_, count)| start += std::mem::replace(count, start));
        self.terms.resize(self.entries.len(), (0, 0.0));
        for &(read, write, weight) in &self.entries {
            let next = &mut self.writes[write as usize].1;
            self.terms[*next as usize] = (read - first, weight);
            *next += 1;
        }
        let mut last_end = 0;
        self.writes.retain(|&(_, end)| std::mem::replace(&mut last_end, end) != end);
        self.reads.clear();
        self.reads.extend(read[first.min(end) as usize..end as usize].iter().map(|m| m.offset));
    }

    /// Adds `scale` times the operator's effect on `input` to `output`, and returns all it added.
    pub fn apply(&mut self, input: &[f64], output: &mut [f64], scale: f64) -> f64 {
        if self.lines.len() < 3 {
            return self.apply_by_line(input, output, scale);
        }
        // The same arithmetic in the same order, in the widest registers that the processor has.
        pulp::Arch::new().dispatch(Panels { kernel: self, input, output, scale })
    }

    fn apply_by_line(&self, input: &[f64], output: &mut [f64], scale: f64) -> f64 {
        let mut added = 0.0;
        for &[read, write] in &self.lines {
            let mut start = 0;
            for &(offset, end) in &self.writes {
                let terms = &self.terms[std::mem::replace(&mut start, end as usize)..end as usize];
                let cell = |at: u32| input[(read + self.reads[at as usize]) as usize];
                let sum = scale * terms.iter().map(|&(at, weight)| weight * cell(at)).sum::<f64>();
                output[(write + offset) as usize] += sum;
                added += sum;
            }
        }
        added
    }
}

struct Panels<'a> {
    kernel: &'a mut Kernel,
    input: &'a [f64],
    output: &'a mut [f64],
    scale: f64,
}

impl pulp::WithSimd for Panels<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> f64 {
        let Self { kernel, input, output, scale } = self;
        let Kernel { lines, reads, writes, terms, panel, results, .. } = kernel;
        panel.resize(reads.len(), [0.0; LANES]);
        results.resize(writes.len(), [0.0; LANES]);
        let mut added = [0.0; LANES];
        for lines in lines.chunks(LANES) {
            gather(lines, reads, input, panel);
            let mut start = 0;
            for (result, &(_, end)) in results.iter_mut().zip(&*writes) {
                let mut sums = [0.0; LANES];
                for &(at, weight) in
                    &terms[std::mem::replace(&mut start, end as usize)..end as usize]
                {
                    let cells = &panel[at as usize];
                    for lane in 0..LANES {
                        sums[lane] += weight * cells[lane];
                    }
                }
                for lane in 0..LANES {
                    result[lane] = scale * sums[lane];
                    added[lane] += result[lane];
                }
            }
            scatter(lines, writes, results, output);
        }
        added.iter().sum()
    }
}

/// Whether a full panel's lines are next to each other in what is read (0) or written (1).
#[inline(always)]
fn are_neighbours(lines: &[[u32; 2]], end: usize) -> bool {
    lines.len() == LANES && lines.iter().zip(lines[0][end]..).all(|(line, next)| line[end] == next)
}

#[inline(always)]
fn gather(lines: &[[u32; 2]], reads: &[u32], input: &[f64], panel: &mut [Lanes]) {
    if are_neighbours(lines, 0) {
        for (cells, offset) in panel.iter_mut().zip(reads) {
            cells.copy_from_slice(&input[(lines[0][0] + offset) as usize..][..LANES]);
        }
        return;
    } else if lines.len() < LANES {
        panel.fill([0.0; LANES]);
    }
    for (lane, line) in (0..LANES).zip(lines) {
        let input = &input[line[0] as usize..];
        for (cells, &offset) in panel.iter_mut().zip(reads) {
            cells[lane] = input[offset as usize];
        }
    }
}

#[inline(always)]
fn scatter(lines: &[[u32; 2]], writes: &[(u32, u32)], results: &[Lanes], output: &mut [f64]) {
    if are_neighbours(lines, 1) {
        for (cells, (offset, _)) in results.iter().zip(writes) {
            let output = &mut output[(lines[0][1] + offset) as usize..][..LANES];
            for lane in 0..LANES {
                output[lane] += cells[lane];
            }
        }
        return;
    }
    for (lane, line) in (0..LANES).zip(lines) {
        let output = &mut output[line[1] as usize..];
        for (cells, &(offset, _)) in results.iter().zip(writes) {
            output[offset as usize] += cells[lane];
        }
    }
}
