//! Which lanes are at which instruction.
//!
//! The lanes at the lowest address go next, so those that a branch has parted meet again where its
//! ways do. A routine therefore belongs ahead of its callers, and the way back to the top of a main
//! loop waits for the next *sweep*, which begins when no lane has anything else to do.

use std::hint::select_unpredictable;

use super::cells::Column;

/// The address of lanes that have left.
const NOWHERE: u32 = u32::MAX;

/// Holds [`IN`] for each of some lanes, and 0 for the rest. Bytes vectorise better than `bool`s or bits.
type Mask<const N: usize> = Box<Column<u8, N>>;

const IN: u8 = u8::MAX;

/// One bit of each of eight lanes.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Addresses, descending, each with the lanes that wait there.
type Stops<const N: usize> = Vec<(u32, Mask<N>)>;

/// For each byte, the places of its bits.
const PLACES: [[u16; 8]; 256] = {
    let (mut all, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            all[byte][(byte & ((1_usize << bit) - 1)).count_ones() as usize] = bit as u16;
        }
        at += 1;
    }
    all
};

/// An instruction takes about as long for all lanes as for so many single ones.
const BREAK_EVEN: i64 = 16;

/// One pick or turn of a loop in so many is looked at, and a crowd starts with credit for so many looks.
const LOOK_EVERY: u32 = 16;
const FREE_LOOKS: i64 = 512;

/// Whether any of the running lanes jump, and whether any stay.
pub struct Split([bool; 2]);

/// Up to `N` lanes, of which those at one address are running while the others wait.
pub struct Crowd<const N: usize> {
    /// That of the running lanes' next instruction.
    pub address: u32,
    pub running: Mask<N>,
    /// Room for those of them that jump, and those that stay.
    jumps: Mask<N>,
    stays: Mask<N>,
    stops: Stops<N>,
    /// The address of the last of the stops.
    first_stop: u32,
    next_sweep: Stops<N>,
    /// The most lanes that came to a quorum in the last sweep, and in this.
    largest: [usize; 2],
    /// How far it is ahead of running the lanes one by one, as far as it has looked.
    credit: i64,
    loops: u32,
    unused: Vec<Mask<N>>,
    list: Vec<u16>,
    /// How many of `list` are the running lanes, unless those have changed.
    listed: Option<usize>,
}

impl<const N: usize> Crowd<N> {
    pub fn new() -> Self {
        Self {
            address: NOWHERE,
            running: Column::of(IN),
            jumps: Column::of(0),
            stays: Column::of(0),
            stops: Vec::new(),
            first_stop: NOWHERE,
            next_sweep: Vec::new(),
            largest: [0; 2],
            credit: FREE_LOOKS * BREAK_EVEN,
            loops: 0,
            unused: Vec::new(),
            list: vec![0; N + 8],
            listed: None,
        }
    }

    /// Begins a sweep, with some idle lanes at an address. Says whether any lane takes part.
    pub fn sweep(&mut self, newcomers: &[u16], address: u32) -> bool {
        std::mem::swap(&mut self.stops, &mut self.next_sweep);
        self.largest = [self.largest[1], 0];
        self.first_stop = self.stops.last().map_or(NOWHERE, |stop| stop.0);
        if !newcomers.is_empty() {
            self.running.0.fill(0);
            newcomers.iter().for_each(|&lane| self.running.0[usize::from(lane)] = IN);
            (self.address, self.listed) = (address, None);
        }
        !(newcomers.is_empty() && self.stops.is_empty())
    }

    /// The address of the instruction to run now, which is past the end once the sweep is over.
    #[inline(always)]
    pub fn advance(&mut self) -> usize {
        if N > 1 && self.address >= self.first_stop {
            self.regroup();
        }
        let address = self.address;
        self.address = address.saturating_add(1);
        address as usize
    }

    /// Notes that the running lanes go round a loop.
    #[inline(always)]
    pub fn note_loop(&mut self) {
        self.loops = self.loops.wrapping_add(1);
        if N > 1 && self.loops.is_multiple_of(LOOK_EVERY) {
            self.credit += self.count() as i64 - BREAK_EVEN;
        }
    }

    /// Whether so few have been running for so long that all would have been done sooner one by one.
    #[inline(always)]
    pub fn has_stalled(&self) -> bool {
        N > 1 && self.credit < 0
    }

    /// How many lanes are running.
    #[inline(always)]
    pub fn count(&self) -> usize {
        // Each byte of the sum counts one lane in eight, which is 128 at most.
        let mut count = 0;
        for part in self.running.0.chunks(1024) {
            let mut bytes = 0_u64;
            for eight in part.as_chunks::<8>().0 {
                bytes = bytes.wrapping_add(u64::from_le_bytes(*eight) & LOW_BITS);
            }
            count += bytes.to_le_bytes().map(usize::from).iter().sum::<usize>();
        }
        if N == 1 { 1 } else { count }
    }

    /// The running lanes.
    #[inline(always)]
    pub fn list(&mut self) -> &[u16] {
        if N == 1 {
            return &[0];
        }
        if self.listed.is_none() {
            let (list, mut count) = (&mut self.list[..N + 8], 0);
            for (at, eight) in self.running.0.as_chunks::<8>().0.iter().enumerate() {
                // The product gathers the low bit of each byte in the highest.
                let bytes = u64::from_le_bytes(*eight) & LOW_BITS;
                let bits = bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
                let lanes = PLACES[bits as usize].map(|place| place | (8 * at) as u16);
                list[count % N..][..8].copy_from_slice(&lanes);
                count += bits.count_ones() as usize;
            }
            self.listed = Some(count);
        }
        &self.list[..self.listed.unwrap_or(0)]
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
        if N == 1 {
            return;
        }
        let count = self.count();
        self.largest[1] = self.largest[1].max(count);
        if 4 * count < 3 * self.largest[0] {
            self.put_off(self.address - 1);
        }
    }

    /// Finds the running lanes that jump, which are those in which a test comes out as is `wanted`. It is
    /// asked of every lane, and told whether that is running.
    #[inline(always)]
    pub fn split(&mut self, wanted: bool, mut test: impl FnMut(usize, bool) -> bool) -> Split {
        if N == 1 {
            let jumps = test(0, true) == wanted;
            return Split([jumps, !jumps]);
        }
        let (jumps, stays) = (&mut self.jumps.0, &mut self.stays.0);
        let (running, (holding, failing)) =
            (&self.running.0, if wanted { (jumps, stays) } else { (stays, jumps) });
        let (mut any_holds, mut any_fails) = (0, 0);
        for lane in 0..N {
            let mark = running[lane];
            let holds = select_unpredictable(test(lane, is_in(mark)), mark, 0);
            (holding[lane], failing[lane]) = (holds, mark ^ holds);
            (any_holds, any_fails) = (any_holds | holds, any_fails | mark ^ holds);
        }
        Split(if wanted {
            [any_holds != 0, any_fails != 0]
        } else {
            [any_fails != 0, any_holds != 0]
        })
    }

    /// Sends those away.
    #[inline(always)]
    pub fn part(&mut self, Split([any_jump, any_stay]): Split, to: u32) {
        if !any_stay {
            self.address = to;
        } else if N > 1 && any_jump {
            std::mem::swap(&mut self.running, &mut self.stays);
            park(&mut self.stops, to, &mut self.jumps, &mut self.unused);
            (self.first_stop, self.listed) = (self.first_stop.min(to), None);
        }
    }

    /// Lets the lanes at the first stop run. The running join them if they are there, or else wait.
    #[inline(always)]
    fn regroup(&mut self) {
        let Some((first, mut waiting)) = self.stops.pop() else { return };
        if self.address == first {
            join(&mut self.running, &waiting);
            self.unused.push(waiting);
        } else {
            std::mem::swap(&mut self.running, &mut waiting);
            match self.address {
                NOWHERE => self.unused.push(waiting),
                to => {
                    park(&mut self.stops, to, &mut waiting, &mut self.unused);
                    self.unused.push(waiting);
                }
            }
        }
        self.first_stop = self.stops.last().map_or(NOWHERE, |stop| stop.0);
        (self.address, self.listed) = (first, None);
    }
}

/// Whether a lane with this mark is in a mask.
#[inline(always)]
pub fn is_in(mark: u8) -> bool {
    mark.cast_signed() < 0
}

#[inline(always)]
fn join<const N: usize>(mask: &mut Column<u8, N>, more: &Column<u8, N>) {
    mask.0.iter_mut().zip(&more.0).for_each(|(lane, more)| *lane |= more);
}

/// Has some lanes wait at an address. Their mask is left holding anything.
#[inline(always)]
fn park<const N: usize>(
    stops: &mut Stops<N>,
    at: u32,
    lanes: &mut Mask<N>,
    unused: &mut Vec<Mask<N>>,
) {
    let mut place = stops.len();
    while place > 0 && stops[place - 1].0 < at {
        place -= 1;
    }
    if place > 0 && stops[place - 1].0 == at {
        return join(&mut stops[place - 1].1, lanes);
    }
    let other = unused.pop().unwrap_or_else(|| Column::of(0));
    stops.push((at, std::mem::replace(lanes, other)));
    (place + 1..stops.len()).rev().for_each(|later| stops.swap(later - 1, later));
}
