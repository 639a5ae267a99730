//! Plays many fights in the narrowest lanes that will do.

use battle_formula::code::{Label, Lanes, Machine, Medium, Narrow, Stowed, Wide, Word};
use battle_solve::sampling::{Luck, Piece, Run};

use super::{Heat, Outcome, Pause};
use crate::Encounter;
use crate::encounter::simulate::sprint::Sprint;

/// Fights are played side by side if they are at least so many, and each has at most so many slots.
const FEWEST_RUNS: u64 = 100;
const MOST_SLOTS: usize = 1 << 14;

/// Idle lanes start new fights once they are one in so many.
const REFILL_DIVISOR: usize = 8;

/// No run begins while those that wait between encounters take more.
const MOST_LOBBY_BYTES: usize = 1 << 24;

/// Sees a run's index, how it went, and what it has left.
type Visit<'v> = &'v mut dyn FnMut(u64, Run, &Outcome);

trait Pack: Send {
    /// Shows `visit` each run in no order, and returns their sums. `None` if it has to give up.
    fn play(&mut self, piece: &Piece, outcome: &mut Outcome, visit: Visit<'_>)
    -> Option<Vec<i128>>;
}

impl<T: Word, const N: usize> Pack for Heat<'_, T, N>
where
    Lanes<T, N>: Machine,
{
    fn play(
        &mut self,
        piece: &Piece,
        outcome: &mut Outcome,
        visit: Visit<'_>,
    ) -> Option<Vec<i128>> {
        self.prepare(piece.cut_off);
        let (code, mut to_come) = (&self.sprint.code, piece.runs.clone());
        let (mut idle, mut runs) = (Vec::from_iter(0..N as u16), vec![0; N]);
        // By encounter. Lanes are filled from one for as long as it has any, and so mostly hold the same foes.
        let mut lobbies: Vec<Lobby<T>> =
            (0..self.encounter.legs().len().max(1)).map(|_| Lobby::default()).collect();
        let mut leg = 0;
        loop {
            let waiting: usize = lobbies.iter().map(|lobby| lobby.runs.len()).sum();
            let has_room = waiting * code.slots() * size_of::<T>() < MOST_LOBBY_BYTES;
            let supply = |leg: usize| match leg {
                0 if has_room => (to_come.end - to_come.start).min(N as u64) as usize,
                _ => lobbies[leg].runs.len(),
            };
            leg = (leg..lobbies.len()).chain(0..leg).find(|&leg| supply(leg) > 0).unwrap_or(leg);
            let count =
                if idle.len() >= N / REFILL_DIVISOR { supply(leg).min(idle.len()) } else { 0 };
            let (first, lobby) = (idle.len() - count, &mut lobbies[leg]);
            let start = if leg == 0 {
                for (&lane, run) in idle[first..].iter().zip(&mut to_come) {
                    runs[usize::from(lane)] = run;
                    self.lanes.luck.put(lane.into(), Luck::new(piece.seed, run));
                }
                self.sprint.start
            } else {
                self.lanes.unstow(code, &idle[first..], &mut lobby.stowed);
                let own = lobby.runs.drain(lobby.runs.len() - count..);
                idle[first..]
                    .iter()
                    .zip(own)
                    .for_each(|(&lane, run)| runs[usize::from(lane)] = run);
                lobby.start
            };
            if !self.lanes.sweep(code, &idle[first..], start) {
                return Some(self.sums().to_vec());
            }
            idle.truncate(first);
            loop {
                match self.run()? {
                    Pause::Finish(finish) => self.in_each(|this, lane| {
                        visit(runs[lane], this.result(lane, finish, outcome)?, outcome);
                        Some(())
                    })?,
                    Pause::Muster(leg, start) => {
                        let lobby = &mut lobbies[leg];
                        self.lanes.running(&mut self.here);
                        self.lanes.stow(code, &self.here, &mut lobby.stowed);
                        lobby.runs.extend(self.here.iter().map(|&lane| runs[usize::from(lane)]));
                        lobby.start = start;
                    }
                    Pause::Idle | Pause::Ask(_) => break,
                }
                idle.extend_from_slice(&self.here);
                self.lanes.leave();
            }
        }
    }
}

/// The runs that wait for one encounter, off the lanes.
#[derive(Default)]
struct Lobby<T> {
    runs: Vec<u64>,
    stowed: Stowed<T>,
    start: Label,
}

/// The pack in use, and how many widths of lane have been found too narrow.
#[derive(Default)]
pub struct Packs<'e> {
    pack: Option<Box<dyn Pack + 'e>>,
    too_narrow: usize,
}

impl<'e> Packs<'e> {
    /// What `add` makes of a piece's runs, in no order, and their sums. `None` if they have to be
    /// played one by one. The sprint must always be the same.
    pub fn play<S: Default>(
        &mut self,
        (encounter, sprint): (&'e Encounter, &'e Sprint),
        piece: &Piece,
        outcome: &mut Outcome,
        add: impl Fn(&mut S, u64, Run, &Outcome),
    ) -> Option<(S, Vec<i128>)> {
        if piece.runs.end - piece.runs.start < FEWEST_RUNS || sprint.code.slots() > MOST_SLOTS {
            return None;
        }
        loop {
            let (mut pack, mut seen) = (self.narrowest(encounter, sprint)?, S::default());
            let visit = &mut |index, run, left: &Outcome| add(&mut seen, index, run, left);
            if let Some(sums) = pack.play(piece, outcome, visit) {
                self.pack = Some(pack);
                return Some((seen, sums));
            }
            self.too_narrow += 1;
        }
    }

    /// The narrowest pack that may yet do. The widest is tried again on each piece.
    fn narrowest(
        &mut self,
        encounter: &'e Encounter,
        sprint: &'e Sprint,
    ) -> Option<Box<dyn Pack + 'e>> {
        let widths = [Narrow::pack, Medium::pack, Wide::pack];
        while let Some(new) = widths.get(self.too_narrow) {
            match self.pack.take().or_else(|| new(encounter, sprint)) {
                None => self.too_narrow += 1,
                pack => return pack,
            }
        }
        self.too_narrow = widths.len() - 1;
        None
    }
}

trait Width {
    fn pack<'e>(encounter: &'e Encounter, sprint: &'e Sprint) -> Option<Box<dyn Pack + 'e>>;
}

impl<T: Word, const N: usize> Width for Lanes<T, N>
where
    Self: Machine,
{
    fn pack<'e>(encounter: &'e Encounter, sprint: &'e Sprint) -> Option<Box<dyn Pack + 'e>> {
        Some(Box::new(Heat::<T, N>::new(encounter, sprint)?))
    }
}
