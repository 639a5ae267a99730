//! Some of the lanes: a mask for vector instructions if they are many, and else a list.

use std::hint::select_unpredictable;

/// An instruction takes about as long for all lanes at once as for so many one by one.
pub const FEW: usize = 64;

/// A mask holds this for each of its lanes, and 0 for the rest. Bytes vectorise better than `bool`s or bits.
const IN: u8 = u8::MAX;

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

/// Whether a lane with this mark is in a mask.
#[inline(always)]
pub fn is_in(mark: u8) -> bool {
    mark.cast_signed() < 0
}

/// At least one of its two forms is up to date.
#[repr(C, align(64))]
pub struct Party<const N: usize> {
    pub mask: [u8; N],
    list: [u16; N],
    count: usize,
    has_mask: bool,
    has_list: bool,
}

impl<const N: usize> Party<N> {
    /// The first lane alone.
    #[cold]
    pub fn new() -> Box<Self> {
        Box::new(Self { mask: [0; N], list: [0; N], count: 1, has_mask: false, has_list: true })
    }

    pub fn become_these(&mut self, lanes: &[u16]) {
        self.list[..lanes.len()].copy_from_slice(lanes);
        (self.count, self.has_mask, self.has_list) = (lanes.len(), false, true);
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        if N == 1 { 1 } else { self.count }
    }

    /// Whether its lanes go one by one. Once it is [ready](Self::get_ready), it then has its list, and
    /// else its mask.
    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.count() <= FEW
    }

    #[inline(always)]
    pub fn get_ready(&mut self) {
        if self.is_few() {
            self.make_list();
        } else if !self.has_mask {
            self.mask.fill(0);
            self.list[..self.count].iter().for_each(|&lane| self.mask[usize::from(lane) % N] = IN);
            self.has_mask = true;
        }
    }

    #[inline(always)]
    pub fn make_list(&mut self) {
        if N == 1 || std::mem::replace(&mut self.has_list, true) {
            return;
        }
        let mut count = 0;
        for (at, eight) in self.mask.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the low bit of each byte in the highest.
            let bytes = u64::from_le_bytes(*eight) & 0x0101_0101_0101_0101;
            let bits = bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56;
            let lanes = PLACES[bits as usize].map(|place| place | (8 * at) as u16);
            self.list[count..][..8].copy_from_slice(&lanes);
            count += bits.count_ones() as usize;
        }
    }

    /// Its list, which it must have.
    #[inline(always)]
    pub fn list(&self) -> &[u16] {
        &self.list[..self.count()]
    }

    /// The same as indices.
    #[inline(always)]
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        self.list().iter().map(|&lane| usize::from(lane) % N)
    }

    /// Sorts its lanes by a test, once it is ready. That may be asked of any lane, and is told whether
    /// it is one of these.
    #[inline(always)]
    pub fn sort(
        &self,
        [holding, failing]: [&mut Self; 2],
        mut test: impl FnMut(usize, bool) -> bool,
    ) {
        let mut count = 0_u16;
        if self.is_few() {
            for (at, lane) in self.lanes().enumerate() {
                let held = usize::from(count);
                (holding.list[held % N], failing.list[(at - held) % N]) =
                    (lane as u16, lane as u16);
                count += u16::from(test(lane, true));
            }
        } else {
            for lane in 0..N {
                let mark = self.mask[lane];
                let holds = select_unpredictable(test(lane, is_in(mark)), mark, 0);
                (holding.mask[lane], failing.mask[lane]) = (holds, mark ^ holds);
                count = count.wrapping_add(is_in(holds).into());
            }
        }
        for (party, count) in [(holding, count.into()), (failing, self.count - usize::from(count))]
        {
            (party.count, party.has_mask, party.has_list) = (count, !self.is_few(), self.is_few());
        }
    }

    /// Takes in another, which has none of its lanes and is left holding anything.
    #[inline(always)]
    pub fn join(own: &mut Box<Self>, other: &mut Box<Self>) {
        if other.has_mask && !own.has_mask {
            std::mem::swap(own, other);
        }
        let (own, other) = (&mut **own, &**other);
        if !own.has_mask {
            own.list[own.count..][..other.count].copy_from_slice(&other.list[..other.count]);
        } else if other.has_list && other.is_few() || !other.has_mask {
            other.lanes().for_each(|lane| own.mask[lane] = IN);
        } else {
            for lane in 0..N {
                own.mask[lane] |= other.mask[lane];
            }
        }
        (own.count, own.has_list) = (own.count + other.count, !own.has_mask);
    }
}
