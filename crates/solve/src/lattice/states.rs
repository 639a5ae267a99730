//! A lattice's positions as the states of a [`Graph`], for where each key has only a few.

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Transition};
use super::keys::Keys;
use super::model::{Change, Kind, Lattice, Point, Region};
use crate::graph::{Edge, Graph, Role};
use crate::sparse::Atom;
use crate::{End, Exceeded, Failure, Meter, cost};

/// With more positions than this for each key, blocks are quicker.
pub(super) const FEW_POSITIONS: usize = 8;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct States {
    positions: Vec<(u32, Point)>,
    /// By key, the first of its states, which for most is the only one.
    firsts: Vec<u32>,
    others: FxHashMap<(u32, Point), u32>,
    edges: Vec<Edge>,
}

impl States {
    pub fn position(&self, state: u32) -> (u32, Point) {
        self.positions[state as usize]
    }

    pub fn are_few<L: Lattice>(&self, keys: &Keys<'_, L>) -> bool {
        self.positions.len() <= FEW_POSITIONS * keys.len()
    }

    pub fn bytes(&self) -> u64 {
        let lists = size_of_val(&*self.positions) + size_of_val(&*self.firsts);
        lists as u64 + self.others.len() as u64 * 2 * cost::ENTRY_BYTES
    }

    /// The state of a position. One that is [lost](Lattice::is_lost) passes for a tie.
    pub fn number<L: Lattice>(
        &mut self,
        (graph, keys): (&mut Graph, &Keys<'_, L>),
        (key, point): (u32, Point),
    ) -> Result<u32, Exceeded> {
        self.firsts.resize(keys.len(), NONE);
        let state = match &mut self.firsts[key as usize] {
            first if *first == NONE || self.positions[*first as usize].1 == point => first,
            _ => self.others.entry((key, point)).or_insert(NONE),
        };
        if *state == NONE {
            *state = graph.add_state();
            self.positions.push((key, point));
            match keys.kind(key) {
                _ if keys.is_lost(key) => graph.set_row(*state, Role::End(End::Tie), &[])?,
                Kind::End(end) => graph.set_row(*state, Role::End(end), &[])?,
                Kind::Choice => graph.mark_as_choice(*state),
                Kind::Chance => {}
            }
        }
        Ok(*state)
    }

    /// Works out the rows of some states.
    pub fn expand<L: Lattice>(
        &mut self,
        (graph, atlas): (&mut Graph, &mut Atlas<'_, L>),
        atoms: &[Atom],
        meter: &Meter,
    ) -> Result<(), Failure<L::Error>> {
        let keys: Vec<_> = atoms.iter().map(|atom| self.position(atom.state).0).collect();
        // A layer that holds at one position has no other use, so it needs no chart.
        atlas.survey_unless(keys.into_iter(), meter, |keys, key, layer| {
            let state = self.firsts[key as usize];
            let (_, point) = self.position(state);
            let here = Region { low: point, high: point };
            if !layer.faults.is_empty() || layer.flows.iter().any(|flow| flow.region != here) {
                return Ok(false);
            }
            let steps = layer.flows.iter().map(|flow| {
                let next = Change::apply_all(&flow.changes, point);
                ((flow.to, next), flow.laps, flow.chance * keys.share(flow.to, next))
            });
            self.link((graph, keys), state, steps, meter).map(|()| true)
        })?;
        for &Atom { state, .. } in atoms {
            if graph.row(state).0.role == Role::Unknown {
                let position = self.position(state);
                atlas.survey([position.0].into_iter(), meter)?;
                self.link((graph, &atlas.keys), state, atlas.steps(position)?, meter)?;
            }
        }
        Ok(())
    }

    fn link<L: Lattice>(
        &mut self,
        (graph, keys): (&mut Graph, &Keys<'_, L>),
        state: u32,
        steps: impl Iterator<Item = Transition>,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        self.edges.clear();
        for (position, laps, chance) in steps.filter(|step| step.2 > 0.0) {
            let to = self.number((graph, keys), position)?;
            self.edges.push(Edge { to, laps, chance });
        }
        meter.spend(cost::INSERT + self.edges.len() as u64 * cost::LOOKUP)?;
        graph.set_row(state, Role::Chance, &self.edges)
    }
}
