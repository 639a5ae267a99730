//! Kingma and Ba's Adam, which scales each parameter's steps by the size of its own gradients.

use super::network::{Gradient, Network, ROW, Row};
use crate::cost;

/// How much of the mean gradient, and of its mean square, is kept at each step.
const MEMORY: [f32; 2] = [0.9, 0.995];

/// It leaves alone the rows that no gradient has touched, which in a large fight are most.
pub struct Adam {
    /// By row: the two means, and how much of each is still the 0 that it began as.
    rows: Vec<([Row; 2], [f32; 2])>,
}

impl Adam {
    /// One that has taken no step.
    pub fn new(network: &Network) -> Self {
        Self { rows: vec![([[0.0; ROW]; 2], [1.0; 2]); network.rows.len()] }
    }

    /// Steps against the sum of these gradients, which it clears. Returns the work.
    pub fn step(
        &mut self,
        network: &mut Network,
        gradients: &mut [&mut Gradient],
        rate: f32,
    ) -> u64 {
        crate::vectorised(
            #[inline(always)]
            || {
                let mut work = network.rows.len() as u64 * 2 * cost::ARITHMETIC;
                for (at, (row, ([means, squares], unfilled))) in
                    network.rows.iter_mut().zip(&mut self.rows).enumerate()
                {
                    let mut sum = None::<Row>;
                    for gradient in gradients.iter_mut().filter(|gradient| gradient.is_touched[at])
                    {
                        gradient.is_touched[at] = false;
                        let own = std::mem::replace(&mut gradient.rows[at], [0.0; ROW]);
                        sum.get_or_insert([0.0; ROW])
                            .iter_mut()
                            .zip(own)
                            .for_each(|(sum, own)| *sum += own);
                    }
                    let Some(sum) = sum else { continue };
                    work += 4 * cost::SETUP;
                    // They stop short of numbers so small that the processor is slow on them.
                    *unfilled = [0, 1].map(|at| (unfilled[at] * MEMORY[at]).max(1e-9));
                    let rate = rate * (1.0 - unfilled[1]).sqrt() / (1.0 - unfilled[0]);
                    for lane in 0..ROW {
                        let error = sum[lane] + 1e-15;
                        means[lane] += (1.0 - MEMORY[0]) * (error - means[lane]);
                        squares[lane] += (1.0 - MEMORY[1]) * (error * error - squares[lane]);
                        row[lane] -= rate * means[lane] / (squares[lane].sqrt() + 1e-6);
                    }
                }
                work
            },
        )
    }
}
