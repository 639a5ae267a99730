//! Absorption in a finite Markov chain, one strongly connected component at a time.
//!
//! A loop that is left once in a million turns takes millions of steps to drain. Here each is
//! solved as a linear system instead, by BiCGSTAB with a Gauss–Seidel preconditioner. The solution
//! is only a guess at how much to move along each edge. What is then moved is conserved exactly,
//! and what is left over is moved in the same way, so the result has a true bound on its error.

use std::ops::Range;

use crate::components::Components;
use crate::cost;
use crate::{Exceeded, Meter};

/// How far one solve should cut what is left in a loop, and how many iterations it may take.
const GAIN: f64 = 1e-8;
const MAX_ITERATIONS: usize = 2_000;

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    pub chance: f64,
}

/// States by number, each with the edges that leave it. One with no edges absorbs.
#[derive(Default)]
pub(crate) struct Chain {
    ends: Vec<usize>,
    pub edges: Vec<Edge>,
}

/// What has become of some mass.
pub(crate) struct Absorbed {
    /// How much has left each state, counting every visit.
    pub visits: Vec<f64>,
    /// How much has come to rest at each state that absorbs.
    pub rest: Vec<f64>,
    /// How much has entered loops that have no way out.
    pub trapped: f64,
    /// A bound on what was not followed.
    pub error: f64,
}

impl Chain {
    /// Ends the next state, whose edges are those added since the last.
    pub fn end_state(&mut self) {
        self.ends.push(self.edges.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The places in `edges` of those that leave a state.
    pub fn span(&self, state: usize) -> Range<usize> {
        state.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[state]
    }

    /// Follows `mass` until all but the share `tolerance` of it is at rest or trapped. `None` if a
    /// loop is too slow for floats to solve.
    pub fn absorb(
        &self,
        mass: Vec<f64>,
        tolerance: f64,
        meter: &Meter,
    ) -> Result<Option<Absorbed>, Exceeded> {
        let count = self.len();
        let successors = |state: usize| self.edges[self.span(state)].iter().map(|edge| edge.to);
        meter.spend(self.edges.len() as u64 * cost::COMPARISON)?;
        let components = Components::find(count, 0..count as u32, successors);
        let mut mass: Vec<_> = mass.into_iter().map(|high| Sum { high, low: 0.0 }).collect();
        let (mut visits, mut places) = (vec![0.0; count], vec![u32::MAX; count]);
        let (mut trapped, mut error) = (0.0, 0.0);
        for members in components.iter().rev().filter(|all| !self.span(all[0] as usize).is_empty())
        {
            let members: Vec<_> = members.iter().rev().map(|&member| member as usize).collect();
            let part = Component::new(self, &members, &mut places);
            let held = |mass: &[Sum]| Vec::from_iter(members.iter().map(|&at| mass[at].value()));
            let size = |held: &[f64]| held.iter().map(|mass| mass.abs()).sum::<f64>();
            let mut left = held(&mass);
            if !part.has_exit {
                trapped += left.iter().sum::<f64>();
                continue;
            }
            let enough = size(&left) * tolerance;
            while size(&left) > enough {
                for (&state, leaving) in members.iter().zip(part.visits(&left, meter)?) {
                    visits[state] += leaving;
                    for &Edge { to, chance } in &self.edges[self.span(state)] {
                        mass[state].add(-leaving * chance);
                        mass[to as usize].add(leaving * chance);
                    }
                }
                let before = size(&std::mem::replace(&mut left, held(&mass)));
                if size(&left).is_nan() || size(&left) > before / 2.0 {
                    return Ok(None);
                }
            }
            error += size(&left);
        }
        Ok(Some(Absorbed { visits, rest: mass.iter().map(Sum::value).collect(), trapped, error }))
    }
}

/// A sum that keeps what each addition rounds away.
struct Sum {
    high: f64,
    low: f64,
}

impl Sum {
    fn add(&mut self, term: f64) {
        let sum = self.high + term;
        let taken = sum - self.high;
        self.low += (self.high - (sum - taken)) + (term - taken);
        self.high = sum;
    }

    fn value(&self) -> f64 {
        self.high + self.low
    }
}

/// The edges between the members of one component, by their places in it.
struct Component {
    inner: Chain,
    /// The chance of going from each member to any other state.
    leaving: Vec<f64>,
    has_exit: bool,
}

impl Component {
    /// `places` is scratch space, which holds `u32::MAX` for every state before and after.
    fn new(chain: &Chain, members: &[usize], places: &mut [u32]) -> Self {
        members.iter().zip(0..).for_each(|(&member, place)| places[member] = place);
        let mut part = Self { inner: Chain::default(), leaving: Vec::new(), has_exit: false };
        for &member in members {
            let edges = chain.edges[chain.span(member)].iter().filter(|e| e.to as usize != member);
            part.leaving.push(edges.clone().map(|edge| edge.chance).sum());
            for &Edge { to, chance } in edges {
                match places[to as usize] {
                    u32::MAX => part.has_exit = true,
                    to => part.inner.edges.push(Edge { to, chance }),
                }
            }
            part.inner.end_state();
        }
        members.iter().for_each(|&member| places[member] = u32::MAX);
        part
    }

    /// Empties each member in turn. Returns the visits, and what has come back to earlier members.
    fn sweep(&self, mass: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let mut mass = mass.to_vec();
        let visits = self.leaving.iter().enumerate().map(|(member, leaving)| {
            let visits = std::mem::take(&mut mass[member]) / leaving;
            for edge in &self.inner.edges[self.inner.span(member)] {
                mass[edge.to as usize] += visits * edge.chance;
            }
            visits
        });
        (visits.collect(), mass)
    }

    /// About the visits to each member before `mass` has all left.
    fn visits(&self, mass: &[f64], meter: &Meter) -> Result<Vec<f64>, Exceeded> {
        let work = self.inner.edges.len() as u64 * 2 * cost::ARITHMETIC
            + mass.len() as u64 * 2 * cost::COMPARISON
            + 10 * cost::ALLOCATION;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let plus = |a: &[f64], scale: f64, b: &[f64]| -> Vec<f64> {
            a.iter().zip(b).map(|(a, b)| a + scale * b).collect()
        };
        let apply = |swept: &[f64]| plus(swept, -1.0, &self.sweep(swept).1);

        // Scaled, so that the products of small masses do not underflow.
        let scale: f64 = mass.iter().map(|mass| mass.abs()).sum();
        let mut residual: Vec<_> = mass.iter().map(|mass| mass / scale).collect();
        // Mass that starts on a few states would soon be orthogonal to the residual.
        let shadow: Vec<_> = (0..mass.len()).map(|at| 1.0 + (at as f64 * 0.618).fract()).collect();
        let (mut swept, mut direction) = (vec![0.0; mass.len()], residual.clone());
        let (mut rho, enough) = (dot(&shadow, &residual), dot(&residual, &residual) * GAIN * GAIN);
        for _ in 0..MAX_ITERATIONS {
            meter.spend(work)?;
            let image = apply(&direction);
            let alpha = rho / dot(&shadow, &image);
            if !alpha.is_finite() {
                break;
            }
            (swept, residual) = (plus(&swept, alpha, &direction), plus(&residual, -alpha, &image));
            let second = apply(&residual);
            let omega = dot(&second, &residual) / dot(&second, &second);
            if dot(&residual, &residual) <= enough || !omega.is_normal() {
                break;
            }
            (swept, residual) = (plus(&swept, omega, &residual), plus(&residual, -omega, &second));
            let before = std::mem::replace(&mut rho, dot(&shadow, &residual));
            let beta = rho / before * alpha / omega;
            direction = plus(&residual, beta, &plus(&direction, -omega, &image));
        }
        Ok(self.sweep(&swept).0.into_iter().map(|visits| visits * scale).collect())
    }
}
