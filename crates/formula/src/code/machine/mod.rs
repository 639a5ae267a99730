//! Runs [`Code`] in many lanes.

mod cells;
mod crowd;
mod dice;
mod interpret;
mod lookups;
mod party;
mod run;
mod stow;
mod word;

use std::hint::select_unpredictable;

use battle_solve::sampling::{Luck, Lucks};

use self::cells::{Cells, Column};
use self::crowd::{Crowd, Jumpers};
use self::interpret::Memory;
use self::party::is_in;
pub use self::stow::Stowed;
pub use self::word::Word;
use super::{Code, Label, Slot};

/// The fastest lanes, which hold the least.
pub type Narrow = Lanes<i16, 2048>;
/// About half as fast.
pub type Medium = Lanes<i32, 1024>;
/// Half as fast again.
pub type Wide = Lanes<i64, 512>;
/// One lane, which the host can stop and look at for little cost.
pub type Solo = Lanes<i64, 1>;

/// Why code has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The running lanes have come to the host's instruction with this number.
    Host(u32),
    /// The sweep is over.
    Idle,
    /// A lane cannot go on, and none is of any more use.
    GaveUp,
}

/// Lanes that can run code. Each kind is compiled here, once for each set of vector instructions.
pub trait Machine {
    /// Runs the code that they were made for until it stops.
    fn run(&mut self, code: &Code) -> Stop;
}

macro_rules! machines {
    ($($lanes:ty),*) => {$(
        impl Machine for $lanes {
            fn run(&mut self, code: &Code) -> Stop {
                battle_solve::vectorised(#[inline(always)] || self.run_on(code))
            }
        }
    )*};
}

machines!(Narrow, Medium, Wide);

impl Machine for Solo {
    fn run(&mut self, code: &Code) -> Stop {
        self.run_on(code)
    }
}

/// `N` runs of some [`Code`].
pub struct Lanes<T, const N: usize> {
    cells: Cells<T, N>,
    /// Room for a result.
    spare: Box<Column<T, N>>,
    /// Room for a random word of each, or for what one is compared with.
    words: Box<Column<u32, N>>,
    crowd: Crowd<N>,
    /// Their random numbers.
    pub luck: Box<Lucks<N>>,
    /// By routine, the label that it is to return to. No routine has two callers at once.
    pub links: Vec<Label>,
    /// The sums over all lanes that the code keeps.
    pub totals: Vec<i128>,
    memory: Memory,
}

/// One lane's part in an instruction.
struct Lane<'l, const N: usize> {
    index: usize,
    is_running: bool,
    luck: &'l mut Lucks<N>,
}

impl<const N: usize> Lane<'_, N> {
    #[inline(always)]
    fn draw<R>(self, draw: impl FnOnce(&mut Luck) -> R) -> R {
        self.luck.draw(self.index, self.is_running, draw)
    }
}

impl<T: Word, const N: usize> Lanes<T, N> {
    /// Idle lanes, unless they are too narrow for a number that the code mentions.
    pub fn new(code: &Code) -> Option<Self> {
        let values = (0..).zip(&code.constants).map(|(slot, constant)| match slot == code.lowest {
            true => T::min_value(),
            false => T::cut(constant.unwrap_or(0)),
        });
        (code.largest <= T::max_value().into() as u64 || size_of::<T>() == size_of::<i64>()).then(
            || Self {
                cells: Cells::new(values),
                spare: Column::of(T::zero()),
                words: Column::of(0),
                crowd: Crowd::new(),
                luck: Box::default(),
                links: vec![Label::default(); code.routines],
                totals: vec![0; code.totals],
                memory: Memory::default(),
            },
        )
    }

    /// Begins a sweep, once the last is over, with some idle lanes at a label. Says whether any lane
    /// takes part.
    pub fn sweep(&mut self, code: &Code, newcomers: &[u16], Label(start): Label) -> bool {
        self.crowd.sweep(newcomers, code.addresses[start as usize])
    }

    /// Lists the running lanes.
    #[inline]
    pub fn running(&mut self, lanes: &mut Vec<u16>) {
        lanes.clear();
        self.crowd.running.make_list();
        lanes.extend_from_slice(self.crowd.running.list());
    }

    /// Sends the running lanes to a label.
    pub fn jump(&mut self, code: &Code, Label(to): Label) {
        self.crowd.address = code.addresses[to as usize];
    }

    /// Leaves the running lanes idle.
    pub fn leave(&mut self) {
        self.crowd.leave();
    }

    /// What a slot holds in one lane.
    #[inline(always)]
    pub fn get(&self, slot: Slot, lane: usize) -> i64 {
        self.cells.of(slot)[lane % N].into()
    }

    /// Changes that, unless the value does not fit.
    #[inline(always)]
    #[must_use]
    pub fn set(&mut self, slot: Slot, lane: usize, value: i64) -> Option<()> {
        self.cells.of_mut(slot)[lane % N] = T::cut(value);
        (T::cut(value).into() == value).then_some(())
    }

    /// Gives a slot the nearest value that it can hold in all the lanes, and returns that.
    pub fn fill(&mut self, slot: Slot, value: i64) -> i64 {
        self.cells.of_mut(slot).fill(T::nearest(value));
        T::nearest(value).into()
    }

    /// Takes on the slots and the calls of lanes that were made for the same code.
    pub fn copy_from(&mut self, other: &Self) {
        self.cells.copy_from(&other.cells);
        self.links.copy_from_slice(&other.links);
    }

    /// Gives a slot of each running lane what `work` makes of some others, and says whether that has
    /// raised its flag in any.
    #[inline(always)]
    fn work<const K: usize>(
        &mut self,
        to: Slot,
        from: [Slot; K],
        work: impl Fn(&[T; K], Lane<'_, N>) -> (T, bool),
    ) -> bool {
        // A box that was opened inside a loop would keep that from being vectorised.
        let (cells, spare, running, luck) =
            (&mut self.cells, &mut self.spare, &*self.crowd.running, &mut *self.luck);
        let mut flags = 0;
        if running.is_few() {
            let (columns, new) = (cells.each(from), &mut spare.0);
            for index in running.lanes() {
                let (value, flag) =
                    work(&across(&columns, index), Lane { index, is_running: true, luck });
                (new[index], flags) = (value, flags | u8::from(flag));
            }
            let to = cells.of_mut(to);
            running.lanes().for_each(|lane| to[lane] = new[lane]);
            return flags != 0;
        }
        let (old, from, new) = (cells.of(to), cells.each(from), &mut spare.0);
        for index in 0..N {
            let mark = running.mask[index];
            let (value, flag) =
                work(&across(&from, index), Lane { index, is_running: is_in(mark), luck });
            new[index] = select_unpredictable(is_in(mark), value, old[index]);
            flags |= select_unpredictable(flag, mark, 0);
        }
        cells.replace(to, spare);
        flags != 0
    }

    /// The same in place, which is faster. `work` also gets the slot's own value, and it is not among the
    /// others.
    #[inline(always)]
    fn update<const K: usize>(
        &mut self,
        slot: Slot,
        from: [Slot; K],
        work: impl Fn(T, &[T; K]) -> (T, bool),
    ) -> bool {
        let (cells, spare, running) = (&mut self.cells, &mut self.spare, &*self.crowd.running);
        if N == 1 {
            let (value, flag) = work(cells.of(slot)[0], &across(&cells.each(from), 0));
            cells.of_mut(slot)[0] = value;
            return flag;
        }
        cells.replace(slot, spare);
        let (own, from, mut flags) = (&mut spare.0, cells.each(from), 0);
        if running.is_few() {
            for lane in running.lanes() {
                let (value, flag) = work(own[lane], &across(&from, lane));
                (own[lane], flags) = (value, flags | u8::from(flag));
            }
        } else {
            for (lane, own) in own.iter_mut().enumerate() {
                let (value, flag) = work(*own, &across(&from, lane));
                *own = select_unpredictable(is_in(running.mask[lane]), value, *own);
                flags |= select_unpredictable(flag, running.mask[lane], 0);
            }
        }
        cells.replace(slot, spare);
        flags != 0
    }

    /// The same for what needs no flag and no dice.
    #[inline(always)]
    fn map<const K: usize>(&mut self, to: Slot, from: [Slot; K], map: impl Fn(&[T; K]) -> T) {
        self.work(
            to,
            from,
            #[inline(always)]
            |values, _| (map(values), false),
        );
    }

    /// Finds the running lanes in which a test of some slots comes out as is `wanted`.
    #[inline(always)]
    fn sort<const K: usize>(
        &mut self,
        from: [Slot; K],
        wanted: bool,
        test: impl Fn(&[T; K]) -> bool,
    ) -> Jumpers {
        let from = self.cells.each(from);
        self.crowd.sort(
            wanted,
            #[inline(always)]
            |lane, _| test(&across(&from, lane)),
        )
    }
}

/// What some columns hold in one lane.
#[inline(always)]
fn across<T: Word, const K: usize, const N: usize>(columns: &[&[T; N]; K], lane: usize) -> [T; K] {
    let mut values = [T::zero(); K];
    for at in 0..K {
        values[at] = columns[at][lane];
    }
    values
}
