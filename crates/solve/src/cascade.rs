//! Propagates probability exactly through numbered positions, each after all that lead to it.

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::components::Components;
use crate::cost;
use crate::fraction::{Fraction, lcm};
use crate::visits::expected_visits;
use crate::{Exceeded, Meter};

/// Where an edge leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A position, by its number.
    Position(u32),
    /// One of the ways out, by its number.
    Exit(usize),
}

/// An edge, whose chance is `chance / out_of`.
pub struct Edge<'a> {
    /// Where it leads.
    pub to: Target,
    /// Its chance, once its move is picked.
    pub chance: &'a RBig,
    /// How many moves share the pick evenly.
    pub out_of: usize,
}

/// Probability that has arrived somewhere and not yet moved on, with `EXITS` ways out.
pub struct Pools<const EXITS: usize> {
    /// By position.
    pub waiting: FxHashMap<u32, Fraction>,
    /// All that has left by each way out.
    pub exits: [Fraction; EXITS],
    /// The memory that the caller's positions take.
    pub other_bytes: u64,
}

impl<const EXITS: usize> Pools<EXITS> {
    /// All probability at position 0.
    pub fn new(other_bytes: u64) -> Self {
        let waiting = FxHashMap::from_iter([(0, Fraction::ONE)]);
        Self { waiting, exits: std::array::from_fn(|_| Fraction::default()), other_bytes }
    }

    /// Sends `mass` along some edges.
    pub fn propagate<'a>(
        &mut self,
        mass: &Fraction,
        edges: impl Iterator<Item = Edge<'a>>,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        for Edge { to, chance, out_of } in edges {
            meter.spend(cost::fraction_sum(mass.bytes()))?;
            let pool = match to {
                Target::Exit(exit) => &mut self.exits[exit],
                Target::Position(position) => self.waiting.entry(position).or_default(),
            };
            pool.add(mass.part(chance, out_of));
        }
        let each = mass.bytes() + 2 * cost::WORD_BYTES;
        meter.fit(self.other_bytes + self.waiting.len() as u64 * each)
    }

    /// Propagates until all has left the `count` positions, or is caught where nothing leaves.
    /// Components are taken in order, so each is solved once, with all its inflow known.
    pub fn drain<'a, I: Iterator<Item = Edge<'a>>>(
        &mut self,
        count: usize,
        edges: impl Fn(u32) -> I,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        let position = |edge: &Edge<'_>| match edge.to {
            Target::Position(position) => Some(position),
            Target::Exit(_) => None,
        };
        let targets = |at: usize| edges(at as u32).filter_map(|edge| position(&edge));
        for members in Components::find(count, 0..1, targets).iter().rev() {
            let mut inflow: Vec<_> = (members.iter())
                .map(|member| self.waiting.remove(member).unwrap_or_default())
                .collect();
            let places: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
            let place = |edge: &Edge<'_>| places.get(&position(edge)?).copied();
            let all =
                || (0..).zip(members).flat_map(|(from, &at)| edges(at).map(move |e| (from, e)));
            if all().all(|(_, edge)| place(&edge).is_some()) {
                continue;
            } else if all().any(|(_, edge)| place(&edge).is_some()) {
                let steps = all().filter_map(|(from, edge)| {
                    Some((from, place(&edge)?, edge.chance / RBig::from(edge.out_of)))
                });
                inflow = circulate(&inflow, steps, meter)?;
            }
            for (&member, visits) in members.iter().zip(&inflow) {
                self.propagate(visits, edges(member).filter(|edge| place(edge).is_none()), meter)?;
            }
        }
        Ok(())
    }
}

/// The expected visits to each member of a loop, given what flows into each.
fn circulate(
    inflow: &[Fraction],
    steps: impl Iterator<Item = (usize, usize, RBig)>,
    meter: &Meter,
) -> Result<Vec<Fraction>, Exceeded> {
    // With the huge common denominator set aside, the loop's own fractions stay small.
    let scale = inflow.iter().map(|part| &part.denominator).fold(UBig::ONE, lcm);
    let whole = inflow.iter().map(|part| RBig::from(&scale / &part.denominator * &part.numerator));
    let visits = expected_visits(whole.collect(), steps, meter)?;
    Ok(visits.into_iter().map(|visits| Fraction::over(visits, &scale)).collect())
}
