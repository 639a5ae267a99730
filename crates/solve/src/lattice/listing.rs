//! A lattice's positions, numbered one by one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::keys::Keys;
use super::model::{Change, Flow, Kind, Lattice, Layer, Point};
use crate::Meter;
use crate::{Chance, Exceeded, Failure, Options, cost};

/// Positions by number, the start being 0. Edges are worked out again whenever they are asked for,
/// as there are many more of them.
pub struct Listing<'g, L: Lattice, C> {
    keys: Keys<'g, L>,
    layers: Vec<Option<Layer<u32, C>>>,
    positions: IndexSet<(u32, Point), FxBuildHasher>,
    flow_count: u64,
    max_positions: u32,
}

impl<'g, L: Lattice, C: Chance> Listing<'g, L, C> {
    /// Every position that can be reached, unless they pass the limits in `options`.
    pub fn whole(lattice: &'g L, options: &Options) -> Result<Self, Failure<L::Error>> {
        let mut listing = Self::new(lattice, options);
        listing.expand_all(&Meter::new(options))?;
        Ok(listing)
    }

    pub(super) fn new(lattice: &'g L, options: &Options) -> Self {
        let (mut keys, (key, point)) = (Keys::new(lattice), lattice.start());
        let positions = IndexSet::from_iter([(keys.number(key), point)]);
        let max_positions = options.max_positions;
        Self { keys, layers: Vec::new(), positions, flow_count: 0, max_positions }
    }

    pub(super) fn expand_all(&mut self, meter: &Meter) -> Result<(), Failure<L::Error>> {
        let mut next = 0;
        while next < self.count() {
            self.expand(next, meter)?;
            next += 1;
        }
        Ok(())
    }

    /// Numbers the successors of a position.
    pub(super) fn expand(&mut self, at: u32, meter: &Meter) -> Result<(), Failure<L::Error>> {
        let (key, point) = self.positions[at as usize];
        self.layers.resize_with(self.keys.len(), || None);
        let layer = match &mut self.layers[key as usize] {
            Some(layer) => layer,
            unknown => {
                let Layer { flows, faults, work, .. } =
                    self.keys.lattice.layer(self.keys.key(key), meter.work_left())?;
                meter.spend(work)?;
                self.flow_count += flows.len() as u64;
                unknown.insert(Layer { faults, ..Layer::new(self.keys.numbered(flows), work) })
            }
        };
        if layer.faults.iter().any(|region| region.contains(point)) {
            return Err(self.keys.lattice.fault(self.keys.key(key), point));
        }
        let mut work = cost::SETUP + layer.flows.len() as u64 * cost::ARITHMETIC;
        for (position, _) in successors(&layer.flows, point) {
            if self.keys.admits(position.0, position.1) {
                self.positions.insert(position);
            }
            work += cost::INSERT;
        }
        meter.spend(work)?;
        meter.fit(self.bytes())?;
        if self.count() > self.max_positions { Err(Exceeded::Positions.into()) } else { Ok(()) }
    }

    /// How many positions there are.
    pub fn count(&self) -> u32 {
        self.positions.len() as u32
    }

    /// What happens at a position.
    pub fn kind(&self, at: u32) -> Kind {
        self.keys.kind(self.positions[at as usize].0)
    }

    /// The successors of a position, each with the flow that leads there. One may come twice.
    pub fn edges(&self, at: u32) -> impl Iterator<Item = (u32, &Flow<u32, C>)> {
        let (key, point) = self.positions[at as usize];
        let flows = self.layers[key as usize].as_ref().map_or(&[][..], |layer| &layer.flows);
        successors(flows, point)
            .filter_map(|(next, flow)| Some((self.positions.get_index_of(&next)? as u32, flow)))
    }

    pub(super) fn bytes(&self) -> u64 {
        let flows = self.flow_count * size_of::<Flow<u32, C>>() as u64;
        self.keys.bytes() + flows + u64::from(self.count()) * 2 * cost::ENTRY_BYTES
    }
}

fn successors<C>(
    flows: &[Flow<u32, C>],
    point: Point,
) -> impl Iterator<Item = ((u32, Point), &Flow<u32, C>)> {
    let open = flows.iter().filter(move |flow| flow.region.contains(point));
    open.map(move |flow| ((flow.to, Change::apply_all(&flow.changes, point)), flow))
}
