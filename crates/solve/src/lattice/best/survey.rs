//! Finds the keys that any play can reach, and a grid that holds the counters of each.

use std::collections::VecDeque;

use super::grid::Grid;
use crate::Meter;

use crate::lattice::keys::Keys;
use crate::lattice::model::{Change, Contest, Flow, Kind, Layer, Menu, Point};
use crate::lattice::scout::{AHEAD_WORK, Scout};
use crate::{Failure, cost};

/// Cutting a grid down to a flow's region, and joining its image to another.
const SPREAD_WORK: u64 = 2 * cost::SETUP;

/// How far down the queue keys are due.
const DUE: usize = 64;

#[derive(Default)]
struct Site {
    grid: Option<Grid>,
    menu: Option<Menu<u32, f64>>,
    is_queued: bool,
}

pub(super) struct Survey<'g, L: Contest> {
    pub keys: Keys<'g, L>,
    /// The point at level 0, whose key is number 0.
    pub start: Point,
    /// The keys that have menus, the nearest to the start first.
    pub charted: Vec<u32>,
    sites: Vec<Site>,
    /// The keys whose grids have grown since they were last followed.
    queue: VecDeque<u32>,
    scout: Scout<L::Key>,
    flow_count: u64,
    work: u64,
}

impl<'g, L: Contest> Survey<'g, L> {
    pub fn new(lattice: &'g L) -> Self {
        let (mut keys, (key, start)) = (Keys::new(lattice), lattice.start());
        let queue = VecDeque::from([keys.number(key)]);
        let sites = vec![Site { grid: Some(Grid::at(start)), menu: None, is_queued: true }];
        Self {
            keys,
            start,
            charted: Vec::new(),
            sites,
            queue,
            scout: Scout::new(),
            flow_count: 0,
            work: 0,
        }
    }

    /// Whether there is no more to find.
    pub fn is_whole(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn grid(&self, key: u32) -> Option<&Grid> {
        self.sites[key as usize].grid.as_ref()
    }

    pub fn menu(&self, key: u32) -> &Menu<u32, f64> {
        self.sites[key as usize].menu.as_ref().expect("only charted keys are solved")
    }

    pub fn bytes(&self) -> u64 {
        let flows = self.flow_count * size_of::<Flow<u32, f64>>() as u64;
        self.keys.bytes() + flows + size_of_val(&*self.sites) as u64
    }

    /// Charts keys until the survey as a whole has taken `budget`. On return, the flows of every
    /// charted key lead from its grid into those of others.
    pub fn extend(&mut self, budget: u64, meter: &Meter) -> Result<(), Failure<L::Error>> {
        let (before, mut put_off) = (meter.spent() - self.work, VecDeque::new());
        while let Some(key) = self.queue.pop_front() {
            if self.sites[key as usize].menu.is_none() {
                if !self.needs_menu(key) {
                    continue;
                } else if meter.spent() - before > budget {
                    put_off.push_back(key);
                    continue;
                }
                self.chart(key, meter)?;
            }
            meter.spend(self.spread(key))?;
        }
        (self.queue, self.work) = (put_off, meter.spent() - before);
        Ok(())
    }

    fn needs_menu(&self, key: u32) -> bool {
        let (lattice, own) = (self.keys.lattice, self.keys.key(key));
        let is_exit = matches!(self.keys.kind(key), Kind::End(_)) && !lattice.is_scored(own);
        self.sites[key as usize].menu.is_none() && !is_exit && !lattice.is_past_deadline(own)
    }

    /// Has the scout work out a key and those that follow it in the queue.
    fn look_ahead(&mut self, key: u32, meter: &Meter) {
        let later = self.queue.iter().copied().take(DUE).filter(|&it| self.needs_menu(it));
        let later = later.take((AHEAD_WORK / self.scout.last_work) as usize);
        let (due, lattice) = (Vec::from_iter([key].into_iter().chain(later)), self.keys.lattice);
        let menu = |key: &_, max_work| {
            (!lattice.is_past_deadline(key)).then(|| lattice.menu(key, max_work).ok())?
        };
        self.scout.run_ahead(&self.keys, &due, meter, &menu);
    }

    fn chart(&mut self, key: u32, meter: &Meter) -> Result<(), Failure<L::Error>> {
        if self.scout.is_ready() && !self.scout.has(self.keys.key(key)) {
            self.look_ahead(key, meter);
        }
        let (own, lattice) = (self.keys.key(key), self.keys.lattice);
        let Menu { options, layer } =
            self.scout.take(key, own).map_or_else(|| lattice.menu(own, meter.work_left()), Ok)?;
        self.scout.note(layer.work);
        meter.spend(layer.work + layer.flows.len() as u64 * cost::INSERT)?;
        self.flow_count += (layer.flows.len() + layer.gains.len()) as u64;
        let mut layer = layer.map(|flows| self.keys.numbered(flows));
        layer.flows.shrink_to_fit();
        self.sites.resize_with(self.keys.len(), Site::default);
        self.sites[key as usize].menu = Some(Menu { options, layer });
        self.charted.push(key);
        Ok(meter.fit(self.bytes())?)
    }

    /// Widens the grids that a key leads to, and returns the work.
    fn spread(&mut self, key: u32) -> u64 {
        let site = &mut self.sites[key as usize];
        site.is_queued = false;
        let (Some(grid), Some(menu)) = (site.grid, site.menu.take()) else { return 0 };
        for flow in &menu.layer.flows {
            let Some(part) = grid.within(&flow.region) else { continue };
            let (image, site) = (part.changed(&flow.changes), &mut self.sites[flow.to as usize]);
            let joined = Some(site.grid.map_or(image, |known| known.joined(&image)));
            if std::mem::replace(&mut site.grid, joined) != joined && !site.is_queued {
                site.is_queued = true;
                self.queue.push_back(flow.to);
            }
        }
        self.sites[key as usize].menu.insert(menu).layer.flows.len() as u64 * SPREAD_WORK
    }

    /// Reports a fault that some play can reach by way of the `included` keys. Grids also hold
    /// positions that none can, so a fault in one proves nothing.
    pub fn check_faults(&self, included: &[u32], meter: &Meter) -> Result<(), Failure<L::Error>> {
        let is_faulty = |&key: &u32| {
            let mut faults = self.menu(key).layer.faults.iter();
            faults.any(|region| self.grid(key).and_then(|grid| grid.within(region)).is_some())
        };
        if !included.iter().any(is_faulty) {
            return Ok(());
        }
        let mut is_seen = vec![Vec::new(); self.sites.len()];
        for &key in included {
            is_seen[key as usize] = vec![false; self.grid(key).map_or(0, Grid::size)];
        }
        let mut pending = vec![(0, self.start)];
        while let Some((key, point)) = pending.pop() {
            let cell = self.grid(key).map_or(0, |grid| grid.index(point));
            let Some(seen @ false) = is_seen[key as usize].get_mut(cell) else { continue };
            *seen = true;
            let Layer { flows, faults, .. } = &self.menu(key).layer;
            if faults.iter().any(|region| region.contains(point)) {
                return Err(self.keys.lattice.fault(self.keys.key(key), point));
            }
            meter.spend(flows.len() as u64 * cost::COMPARISON)?;
            let open = flows.iter().filter(|flow| flow.region.contains(point));
            pending.extend(open.map(|flow| (flow.to, Change::apply_all(&flow.changes, point))));
        }
        Ok(())
    }
}
