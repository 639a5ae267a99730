//! Which lanes are at which instruction.
//!
//! The lanes at the lowest address go next, so those that a branch has parted meet again where its
//! ways do. Code that all should reach together therefore belongs at the end.

/// The address of lanes that have left.
const NOWHERE: u32 = u32::MAX;

/// Up to `N` lanes, of which those at one address are running while the others wait.
#[derive(Clone)]
pub struct Crowd<const N: usize> {
    /// That of the running lanes' next instruction.
    address: u32,
    running: [u16; N],
    count: usize,
    /// Room for whether each of the running jumps or where it goes, and for those that jump.
    jumps: [bool; N],
    goals: [u32; N],
    parted: [u16; N],
    /// By address.
    waiting: Vec<Vec<u16>>,
    /// The addresses at which any wait, descending, and the least of them.
    stops: Vec<u32>,
    first_stop: u32,
}

impl<const N: usize> Crowd<N> {
    pub(super) fn new(addresses: usize) -> Self {
        Self {
            address: NOWHERE,
            running: [0; N],
            count: 0,
            jumps: [false; N],
            goals: [0; N],
            parted: [0; N],
            waiting: vec![Vec::new(); if N == 1 { 0 } else { addresses }],
            stops: Vec::new(),
            first_stop: NOWHERE,
        }
    }

    /// Puts the first so many lanes at the first instruction. All earlier ones must have left.
    pub fn start(&mut self, count: usize) {
        self.running.iter_mut().zip(0..).for_each(|(lane, index)| *lane = index);
        (self.address, self.count) = (0, count);
    }

    /// Where the running lanes go unless they jump.
    #[inline(always)]
    pub fn address(&self) -> u32 {
        self.address
    }

    /// The address of the instruction to run now, which is past the end once all have left.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> usize {
        if N > 1 && self.address >= self.first_stop {
            self.regroup();
        }
        let address = self.address;
        self.address = address.wrapping_add(1);
        address as usize
    }

    /// The running lanes.
    #[inline(always)]
    pub fn lanes(&self) -> impl Iterator<Item = usize> + Clone {
        let lanes = if N == 1 { &[0] } else { &self.running[..self.count] };
        lanes.iter().map(|&lane| usize::from(lane) % N)
    }

    /// Does something in each running lane.
    #[inline(always)]
    pub fn each(&self, mut act: impl FnMut(usize)) {
        apart::<N, _>(move || {
            for lane in self.lanes() {
                act(lane);
            }
        });
    }

    /// The same for what may fail, which stops it.
    #[inline(always)]
    pub fn try_each(&self, mut act: impl FnMut(usize) -> Option<()>) -> Option<()> {
        apart::<N, _>(move || {
            for lane in self.lanes() {
                act(lane)?;
            }
            Some(())
        })
    }

    /// Sends the running lanes to an address.
    #[inline(always)]
    pub fn jump(&mut self, to: u32) {
        self.address = to;
    }

    /// The running lanes stop for good.
    #[inline(always)]
    pub fn leave(&mut self) {
        (self.address, self.count) = (NOWHERE, 0);
    }

    /// Sends away those for which `test` holds. It is asked once of each.
    #[inline(always)]
    pub fn jump_if(&mut self, to: u32, mut test: impl FnMut(usize) -> bool) {
        if N == 1 {
            if test(0) {
                // A branch is foreseen more often than not, where a select would have to wait.
                self.address = std::hint::black_box(to);
            }
            return;
        }
        let (running, jumps) = (&self.running[..self.count], &mut self.jumps);
        apart::<N, _>(move || {
            running
                .iter()
                .zip(jumps)
                .for_each(|(&lane, jumps)| *jumps = test(usize::from(lane) % N));
        });
        self.part(to);
    }

    /// Sends each running lane to an address of its own.
    #[inline(always)]
    pub fn scatter(&mut self, mut address_of: impl FnMut(usize) -> u32) {
        if N == 1 {
            return self.jump(address_of(0));
        }
        let (running, goals) = (&self.running[..self.count], &mut self.goals);
        apart::<N, _>(move || {
            running
                .iter()
                .zip(goals)
                .for_each(|(&lane, to)| *to = address_of(usize::from(lane) % N));
        });
        self.disperse();
    }

    #[inline(never)]
    fn disperse(&mut self) {
        let goals = &self.goals[..self.count];
        if goals.iter().all(|&to| to == goals[0]) {
            return self.jump(goals[0]);
        }
        let (waiting, stops) = (&mut self.waiting[..], &mut self.stops);
        self.running
            .iter()
            .zip(goals)
            .for_each(|(&lane, &to)| queue_at(waiting, stops, to).push(lane));
        self.note_first_stop();
        self.leave();
    }

    #[inline(never)]
    fn part(&mut self, to: u32) {
        let jumps = &self.jumps[..self.count];
        // Most branches send all one way, which vector instructions find out at little cost.
        match usize::from(jumps.iter().map(|&it| u16::from(it)).sum::<u16>()) {
            0 => return,
            all if all == self.count => return self.jump(to),
            _ => {}
        }
        let mut parted = 0;
        for (at, &jumps) in jumps.iter().enumerate() {
            let lane = self.running[at];
            (self.running[(at - parted) % N], self.parted[parted % N]) = (lane, lane);
            parted += usize::from(jumps);
        }
        queue_at(&mut self.waiting, &mut self.stops, to).extend_from_slice(&self.parted[..parted]);
        self.count -= parted;
        self.note_first_stop();
    }

    /// Lets the lanes at the first stop run. The running join them if they are there, or else wait.
    fn regroup(&mut self) {
        let Some(first) = self.stops.pop() else { return };
        if self.address != first && self.count > 0 {
            let running = &self.running[..std::mem::take(&mut self.count)];
            queue_at(&mut self.waiting, &mut self.stops, self.address).extend_from_slice(running);
        }
        let waiting = &mut self.waiting[first as usize];
        self.running[self.count..][..waiting.len()].copy_from_slice(waiting);
        (self.address, self.count) = (first, self.count + waiting.len());
        waiting.clear();
        self.note_first_stop();
    }

    fn note_first_stop(&mut self) {
        self.first_stop = self.stops.last().copied().unwrap_or(NOWHERE);
    }
}

/// Runs a loop over many lanes as a function of its own, where what it uses can stay in registers.
#[inline(always)]
fn apart<const N: usize, T>(run: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn call<T>(run: impl FnOnce() -> T) -> T {
        run()
    }
    if N == 1 { run() } else { call(run) }
}

/// The lanes that wait at an address, which some are about to join.
#[inline(always)]
fn queue_at<'w>(waiting: &'w mut [Vec<u16>], stops: &mut Vec<u32>, at: u32) -> &'w mut Vec<u16> {
    #[cold]
    fn add_stop(stops: &mut Vec<u32>, address: u32) {
        let place = stops.iter().rposition(|&stop| stop > address);
        stops.insert(place.map_or(0, |place| place + 1), address);
    }
    let queue = &mut waiting[at as usize];
    if queue.is_empty() {
        add_stop(stops, at);
    }
    queue
}
