//! Two layers of rectified units, and an output for each tag.

use crate::sampling::Luck;

const FIRST: usize = 64;
const SECOND: usize = 32;

/// Every parameter is in a row of this many, so that a gradient can note the rows that it touches.
pub(super) const ROW: usize = 32;

/// The rows of a tag: its weights, and then one whose first number is its bias.
const TAG_ROWS: usize = 2;
const INPUT_ROWS: usize = FIRST / ROW;

/// A unit that is off lets this much through, so that it can come back.
const LEAK: f32 = 0.02;

pub(super) type Row = [f32; ROW];

/// A function from a position's inputs to a number for any list of tags. An option is described by
/// its tags, so options that are alike share what is learnt.
#[derive(Clone)]
pub struct Network {
    /// The first layer's bias and each input's weights; the second's; then each tag's.
    pub(super) rows: Vec<Row>,
    second: usize,
    tags: usize,
}

/// What the units came to for one position.
#[derive(Clone)]
pub struct Trace {
    first: [f32; FIRST],
    second: [f32; SECOND],
}

/// A sum of gradients.
pub struct Gradient {
    pub(super) rows: Vec<Row>,
    pub(super) is_touched: Vec<bool>,
}

#[inline(always)]
fn add(to: &mut [f32], scale: f32, from: &[f32]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

#[inline(always)]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.chunks_exact(8).zip(b.chunks_exact(8)) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5]))
        + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
fn slope(unit: f32) -> f32 {
    if unit > 0.0 { 1.0 } else { LEAK }
}

impl Network {
    /// One whose outputs are all 0. `active` is about how many inputs a position has.
    pub fn new([inputs, tags]: [usize; 2], active: usize, luck: &mut Luck) -> Self {
        let second = INPUT_ROWS * (1 + inputs);
        let mut rows = vec![[0.0; ROW]; second + 1 + FIRST + TAG_ROWS * tags];
        for (layer, fan) in
            [(INPUT_ROWS..second, 4 * active.max(1)), (second + 1..second + 1 + FIRST, FIRST)]
        {
            let reach = (6.0 / fan as f64).sqrt();
            rows[layer]
                .as_flattened_mut()
                .fill_with(|| ((2.0 * luck.share() - 1.0) * reach) as f32);
        }
        Self { rows, second, tags: second + 1 + FIRST }
    }

    /// About the work of one [trace](Self::trace) with so many inputs. Learning from it takes twice that.
    pub fn work(inputs: usize) -> u64 {
        ((inputs * FIRST + FIRST * SECOND) / 8) as u64 + 60
    }

    /// Makes a tag add this much wherever nothing has been learnt.
    pub fn set_bias(&mut self, tag: usize, bias: f32) {
        self.rows[self.tags + TAG_ROWS * tag + 1][0] = bias;
    }

    /// A gradient of 0.
    pub fn gradient(&self) -> Gradient {
        Gradient {
            rows: vec![[0.0; ROW]; self.rows.len()],
            is_touched: vec![false; self.rows.len()],
        }
    }

    /// Works out the units for a position.
    pub fn trace(&self, inputs: &[(u32, f32)]) -> Trace {
        crate::vectorised(
            #[inline(always)]
            || {
                let weights = self.rows[..self.second].as_flattened().as_chunks::<FIRST>().0;
                let (mut first, mut second) = (weights[0], self.rows[self.second]);
                inputs.iter().for_each(|&(input, value)| {
                    add(&mut first, value, &weights[1 + input as usize])
                });
                first.iter_mut().for_each(|unit| *unit *= slope(*unit));
                first
                    .iter()
                    .zip(&self.rows[self.second + 1..])
                    .for_each(|(&unit, row)| add(&mut second, unit, row));
                second.iter_mut().for_each(|unit| *unit *= slope(*unit));
                Trace { first, second }
            },
        )
    }

    /// The output for some tags.
    #[inline]
    pub fn output(&self, trace: &Trace, tags: &[(u32, f32)]) -> f32 {
        let each = tags.iter().map(|&(tag, value)| {
            let at = self.tags + TAG_ROWS * tag as usize;
            value * (dot(&self.rows[at], &trace.second) + self.rows[at + 1][0])
        });
        each.sum()
    }

    /// Adds the gradient for one position, given that of the loss for each of some outputs.
    pub fn learn<'t>(
        &self,
        (inputs, trace): (&[(u32, f32)], &Trace),
        outputs: impl Iterator<Item = (&'t [(u32, f32)], f32)>,
        into: &mut Gradient,
    ) {
        crate::vectorised(
            #[inline(always)]
            || {
                let mut second = [0.0; SECOND];
                for (tags, error) in outputs {
                    for &(tag, value) in tags {
                        let at = self.tags + TAG_ROWS * tag as usize;
                        add(&mut second, error * value, &self.rows[at]);
                        add(&mut into.rows[at], error * value, &trace.second);
                        into.rows[at + 1][0] += error * value;
                        into.is_touched[at..at + TAG_ROWS].fill(true);
                    }
                }
                second.iter_mut().zip(trace.second).for_each(|(error, unit)| *error *= slope(unit));
                add(&mut into.rows[self.second], 1.0, &second);
                let mut first = [0.0; FIRST];
                for (at, (error, unit)) in
                    (self.second + 1..).zip(first.iter_mut().zip(trace.first))
                {
                    *error = slope(unit) * dot(&self.rows[at], &second);
                    add(&mut into.rows[at], unit, &second);
                }
                into.is_touched[self.second..self.tags].fill(true);
                let weights =
                    into.rows[..self.second].as_flattened_mut().as_chunks_mut::<FIRST>().0;
                for (at, value) in [(0, 1.0)]
                    .into_iter()
                    .chain(inputs.iter().map(|&(input, value)| (1 + input as usize, value)))
                {
                    add(&mut weights[at], value, &first);
                    into.is_touched[INPUT_ROWS * at..][..INPUT_ROWS].fill(true);
                }
            },
        );
    }
}
