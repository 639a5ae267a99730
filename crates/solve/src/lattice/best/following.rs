//! A contest in which the free players follow a solution, which makes it a lattice like any other.

use super::grid::LAST;
use super::solution::Solution;
use super::survey::Survey;
use crate::lattice::gains::Gain;
use crate::lattice::model::{Contest, Flow, Kind, Lattice, Layer, Point};
use crate::{Chance, Failure, cost};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Leg<K> {
    /// The start, with its picks given.
    Opening,
    /// A key of the survey.
    At(u32),
    /// The same, once a pair of options is picked. It is a gate.
    Taking(u32, u32),
    /// A key at or past the frontier, where everyone goes back to their scripts.
    Beyond(K),
}

pub(super) struct Following<'a, 'g, L: Contest> {
    pub survey: &'a Survey<'g, L>,
    pub solution: &'a Solution,
    /// The share of each pair of options on the first level, in place of the solution's.
    pub opening: Option<Vec<f64>>,
}

type Legs<L, C> = Layer<Leg<<L as Lattice>::Key>, C>;

impl<L: Contest> Following<'_, '_, L> {
    /// The game's own key.
    pub fn key<'k>(&'k self, leg: &'k Leg<L::Key>) -> &'k L::Key {
        match leg {
            Leg::Opening => self.survey.keys.key(0),
            Leg::At(key) | Leg::Taking(key, _) => self.survey.keys.key(*key),
            Leg::Beyond(key) => key,
        }
    }

    fn leg(&self, key: u32) -> Leg<L::Key> {
        match self.solution.table.place(key) {
            Some(_) => Leg::At(key),
            None => Leg::Beyond(self.survey.keys.key(key).clone()),
        }
    }

    /// The flows of a key's menu, each pair of options with the given share.
    fn taking<C: Chance>(
        &self,
        key: u32,
        share: impl Fn(u32) -> f64,
        max_work: u64,
    ) -> Result<Legs<L, C>, Failure<L::Error>> {
        let keys = &self.survey.keys;
        let known = &self.survey.menu(key).layer.flows;
        // Fractions list the same flows as floats do, but the survey keeps only floats.
        let exact = C::IS_EXACT.then(|| keys.lattice.menu::<C>(keys.key(key), max_work));
        let (flows, work): (Vec<_>, _) = match exact.transpose()? {
            Some(menu) => {
                let flows = menu.layer.flows.into_iter().filter(|flow| share(flow.option) > 0.0);
                let leg = |to: L::Key| keys.find(&to).map_or(Leg::Beyond(to), |to| self.leg(to));
                (flows.map(|flow| flow.map(leg, |chance| chance)).collect(), menu.layer.work)
            }
            None => {
                let flows = known.iter().filter(|flow| share(flow.option) > 0.0).map(|flow| {
                    let chance = |chance: f64| C::from_float(chance * share(flow.option));
                    flow.clone().map(|to| self.leg(to), chance)
                });
                (flows.collect(), known.len() as u64 * cost::SETUP)
            }
        };
        let gains = self.survey.menu(key).layer.gains.iter().filter_map(|&gain| {
            let share = Some(share(gain.option)).filter(|&share| share > 0.0)?;
            Some(Gain { base: gain.base * share, slope: gain.slope * share, ..gain })
        });
        // The survey has shown that no play reaches a fault within the table.
        Ok(Layer { gains: gains.collect(), ..Layer::new(flows, work) })
    }
}

impl<L: Contest> Lattice for Following<'_, '_, L> {
    type Key = Leg<L::Key>;
    type Error = L::Error;

    fn start(&self) -> (Self::Key, Point) {
        (if self.opening.is_some() { Leg::Opening } else { self.leg(0) }, self.survey.start)
    }

    fn kind(&self, leg: &Self::Key) -> Kind {
        match leg {
            Leg::Opening => Kind::Choice,
            Leg::At(key) => self.survey.keys.kind(*key),
            Leg::Taking(..) => Kind::Chance,
            Leg::Beyond(key) => self.survey.keys.lattice.kind(key),
        }
    }

    fn key_bytes(&self) -> u64 {
        self.survey.keys.lattice.key_bytes()
    }

    fn layer<C: Chance>(
        &self,
        leg: &Self::Key,
        max_work: u64,
    ) -> Result<Legs<L, C>, Failure<L::Error>> {
        match *leg {
            Leg::Opening => {
                let shares = self.opening.as_deref().unwrap_or_default();
                self.taking(0, |pair| shares[pair as usize], max_work)
            }
            Leg::At(key) => match self.survey.menu(key).options {
                [1, 1] => self.taking(key, |_| 1.0, max_work),
                [rows, columns] => {
                    let Solution { table, marks, .. } = self.solution;
                    let place = table.place(key).expect("a key outside the table is beyond");
                    let to = |pair: u32| {
                        let region = marks.extent(place, pair as usize)?;
                        Some(Flow::new(region, C::one(), Leg::Taking(key, pair)))
                    };
                    let flows = (0..rows * columns).filter_map(to).collect();
                    let marks = (place.grid.size() * place.pairs()) as u64;
                    let work = cost::ALLOCATION + cost::vectorised(marks);
                    Ok(Layer::new(flows, work))
                }
            },
            Leg::Taking(key, pair) => self.taking(key, |other| f64::from(other == pair), max_work),
            Leg::Beyond(ref key) => {
                let beyond = |flow: Flow<_, C>| flow.map(Leg::Beyond, |chance| chance);
                let layer = self.survey.keys.lattice.layer(key, max_work)?;
                Ok(layer.map(|flows| flows.into_iter().map(beyond).collect()))
            }
        }
    }

    fn fault(&self, leg: &Self::Key, point: Point) -> Failure<L::Error> {
        self.survey.keys.lattice.fault(self.key(leg), point)
    }

    fn is_endless(&self, leg: &Self::Key) -> bool {
        self.survey.keys.lattice.is_endless(self.key(leg))
    }

    fn part(&self, leg: &Self::Key) -> usize {
        self.survey.keys.lattice.part(self.key(leg))
    }

    fn keeps_sums(&self) -> bool {
        self.survey.keys.lattice.keeps_sums()
    }

    fn wants_final_points(&self) -> bool {
        self.survey.keys.lattice.wants_final_points()
    }

    fn is_gate(&self, leg: &Self::Key) -> bool {
        matches!(leg, Leg::Taking(..))
    }

    fn admit(&self, leg: &Self::Key, first: Point, lasts: &[u32], chances: &mut [f64]) {
        let &Leg::Taking(key, pair) = leg else { return };
        let Some(place) = self.solution.table.place(key) else { return };
        let (row, span) = (place.grid.index(first), place.grid.0[LAST]);
        let cell = |last: &u32| row + span.steps_in(last - first[LAST]) as usize;
        if lasts.last().is_some_and(|last| cell(last) + 1 == row + lasts.len()) {
            return self.solution.marks.weigh_run(place, pair as usize, row, chances);
        }
        let cells = lasts.iter().map(cell);
        self.solution.marks.weigh(place, pair as usize, cells.zip(chances));
    }
}
