//! Finds the keys that any play can reach, and a grid that holds the counters of each.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::grid::Grid;
use crate::Meter;
use crate::lattice::atlas::is_worth_sharing;
use crate::lattice::keys::Keys;
use crate::lattice::model::{Change, Contest, Flow, Kind, Layer, Menu, Point};
use crate::{Failure, cores, cost};

/// Cutting a grid down to a flow's region, and joining its image to another.
const SPREAD_WORK: u64 = 2 * cost::SETUP;

/// How far down the queue menus are worked out ahead, and the most work that those may take together.
const AHEAD: usize = 64;
const AHEAD_WORK: u64 = 20_000_000;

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
    /// The menus of some of those, worked out on all cores. None is charged for until it is charted.
    ahead: FxHashMap<u32, Menu<L::Key, f64>>,
    /// The work of the last menu, which is the best guess at that of the next.
    last_work: u64,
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
            ahead: FxHashMap::default(),
            last_work: 0,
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

    /// The flows of a charted key that hold somewhere on its grid.
    pub fn open_flows(&self, key: u32) -> impl Iterator<Item = &Flow<u32, f64>> {
        let (flows, grid) = (self.menu(key).layer.flows.iter(), self.grid(key));
        flows.filter(move |flow| grid.and_then(|grid| grid.within(&flow.region)).is_some())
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

    /// Works out the menus of a key and of those that follow it in the queue. Any that fails is left for
    /// its own turn.
    fn look_ahead(&mut self, key: u32, meter: &Meter) {
        let later = self.queue.iter().copied().take(AHEAD);
        let later = later.filter(|&it| self.needs_menu(it) && !self.ahead.contains_key(&it));
        let later = later.take((AHEAD_WORK / self.last_work.max(1)) as usize);
        let batch: Vec<_> = [key].into_iter().chain(later).collect();
        if is_worth_sharing(self.last_work * (batch.len() as u64 - 1)) {
            let (keys, max_work) = (&self.keys, meter.work_left().min(AHEAD_WORK));
            let menu = |key| Some((key, keys.lattice.menu(keys.key(key), max_work).ok()?));
            self.ahead.extend(cores::map(batch, menu).into_iter().flatten());
        }
    }

    fn chart(&mut self, key: u32, meter: &Meter) -> Result<(), Failure<L::Error>> {
        if !self.ahead.contains_key(&key) {
            self.look_ahead(key, meter);
        }
        let now = || self.keys.lattice.menu(self.keys.key(key), meter.work_left());
        let Menu { options, layer } = self.ahead.remove(&key).map_or_else(now, Ok)?;
        self.last_work = layer.work;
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
