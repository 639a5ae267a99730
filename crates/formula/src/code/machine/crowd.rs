//! Which lanes are at which instruction.
//!
//! The lanes at the lowest address go next, so those that a branch has parted meet again where its
//! ways do. A routine therefore belongs ahead of its callers, and the way back to the top of a main
//! loop waits for the next *sweep*, which begins when no lane has anything else to do.

use super::party::Party;

/// The address of lanes that have left.
const NOWHERE: u32 = u32::MAX;

/// Addresses, descending, each with the lanes that wait there.
type Stops<const N: usize> = Vec<(u32, Box<Party<N>>)>;

type Unused<const N: usize> = Vec<Box<Party<N>>>;

/// Up to `N` lanes, of which those at one address are running while the others wait.
pub struct Crowd<const N: usize> {
    /// That of the running lanes' next instruction.
    pub address: u32,
    /// It is [ready](Party::get_ready) whenever an instruction runs.
    pub running: Box<Party<N>>,
    has_changed: bool,
    /// Those of them that jump, and those that stay, once they have been [sorted](Self::sort).
    jumps: Box<Party<N>>,
    stays: Box<Party<N>>,
    stops: Stops<N>,
    /// The address of the last of the stops.
    first_stop: u32,
    next_sweep: Stops<N>,
    /// The most lanes that came to a quorum in the last sweep, and in this.
    largest: [usize; 2],
    unused: Unused<N>,
}

/// How many of the running lanes jump.
pub struct Jumpers(usize);

impl<const N: usize> Crowd<N> {
    pub fn new() -> Self {
        Self {
            address: NOWHERE,
            running: Party::new(),
            has_changed: false,
            jumps: Party::new(),
            stays: Party::new(),
            stops: Vec::new(),
            first_stop: NOWHERE,
            next_sweep: Vec::new(),
            largest: [0; 2],
            unused: Vec::new(),
        }
    }

    /// Begins a sweep, with some idle lanes at an address. Says whether any lane takes part.
    pub fn sweep(&mut self, newcomers: &[u16], address: u32) -> bool {
        std::mem::swap(&mut self.stops, &mut self.next_sweep);
        self.largest = [self.largest[1], 0];
        self.first_stop = self.stops.last().map_or(NOWHERE, |stop| stop.0);
        if !newcomers.is_empty() {
            self.running.become_these(newcomers);
            (self.address, self.has_changed) = (address, true);
        }
        !(newcomers.is_empty() && self.stops.is_empty())
    }

    /// The address of the instruction to run now, which is past the end once the sweep is over.
    #[inline(always)]
    pub fn advance(&mut self) -> usize {
        if N > 1 && self.address >= self.first_stop {
            self.regroup();
        }
        if N > 1 && std::mem::take(&mut self.has_changed) {
            self.running.get_ready();
        }
        let address = self.address;
        self.address = address.saturating_add(1);
        address as usize
    }

    /// The running lanes stop for good.
    #[inline(always)]
    pub fn leave(&mut self) {
        self.address = NOWHERE;
    }

    /// Has the running lanes go on from an address in the next sweep.
    #[inline(always)]
    pub fn put_off(&mut self, to: u32) {
        if N == 1 {
            self.address = to;
            return;
        }
        park(&mut self.next_sweep, to, &mut self.running, &mut self.unused);
        self.leave();
    }

    /// Puts the running lanes off if they are too few. If all are, the most numerous go in the next sweep.
    #[inline(always)]
    pub fn await_quorum(&mut self) {
        self.largest[1] = self.largest[1].max(self.running.count());
        if N > 1 && 4 * self.running.count() < 3 * self.largest[0] {
            self.put_off(self.address - 1);
        }
    }

    /// Finds the running lanes that jump, which are those in which a test comes out as is `wanted`. It may
    /// be asked of any lane, and is told whether that is running.
    #[inline(always)]
    pub fn sort(&mut self, wanted: bool, mut test: impl FnMut(usize, bool) -> bool) -> Jumpers {
        if N == 1 {
            return Jumpers((test(0, true) == wanted).into());
        }
        let (jumps, stays) = (&mut *self.jumps, &mut *self.stays);
        self.running.sort(if wanted { [jumps, stays] } else { [stays, jumps] }, test);
        Jumpers(self.jumps.count())
    }

    /// Sends those away.
    #[inline(always)]
    pub fn part(&mut self, Jumpers(count): Jumpers, to: u32) {
        if count == self.running.count() {
            self.address = to;
        } else if N > 1 && count > 0 {
            std::mem::swap(&mut self.running, &mut self.stays);
            park(&mut self.stops, to, &mut self.jumps, &mut self.unused);
            (self.first_stop, self.has_changed) = (self.first_stop.min(to), true);
        }
    }

    /// Lets the lanes at the first stop run. The running join them if they are there, or else wait.
    #[inline(always)]
    fn regroup(&mut self) {
        let Some((first, mut other)) = self.stops.pop() else { return };
        std::mem::swap(&mut self.running, &mut other);
        match self.address {
            NOWHERE => {}
            here if here == first => Party::join(&mut self.running, &mut other),
            later => park(&mut self.stops, later, &mut other, &mut self.unused),
        }
        self.unused.push(other);
        self.first_stop = self.stops.last().map_or(NOWHERE, |stop| stop.0);
        (self.address, self.has_changed) = (first, true);
    }
}

/// Has some lanes wait at an address. Their party is left holding anything.
#[inline(always)]
fn park<const N: usize>(
    stops: &mut Stops<N>,
    at: u32,
    lanes: &mut Box<Party<N>>,
    unused: &mut Unused<N>,
) {
    let mut place = stops.len();
    while place > 0 && stops[place - 1].0 < at {
        place -= 1;
    }
    if place > 0 && stops[place - 1].0 == at {
        return Party::join(&mut stops[place - 1].1, lanes);
    }
    let other = unused.pop().unwrap_or_else(Party::new);
    stops.push((at, std::mem::replace(lanes, other)));
    (place + 1..stops.len()).rev().for_each(|later| stops.swap(later - 1, later));
}
