//! Runs a sprint's code, and does what that leaves to its host.

mod coached;
mod errands;
mod packs;

use battle_formula::Number;
use battle_formula::code::{FUEL_WORK, HUGE, Label, Lanes, Machine, Slot, Stop, Word};
use battle_solve::sampling::{CutOff, Finish, Run};

pub use self::coached::Usable;
pub use self::packs::Packs;

use super::{Errand, Menu, Sprint};

use crate::Encounter;
use crate::encounter::register::hp;
use crate::encounter::simulate::rolls::Entrant;
use crate::encounter::step::verdict;

/// Plays one fight at a time.
pub type Sprinter<'e> = Heat<'e, i64, 1>;

/// Plays up to `N` fights side by side.
pub struct Heat<'e, T, const N: usize> {
    encounter: &'e Encounter,
    pub sprint: &'e Sprint,
    lanes: Lanes<T, N>,
    /// The lanes that ran last.
    here: Vec<u16>,
    entrants: Vec<Entrant<i64>>,
    cut_off: CutOff,
    /// The levels and the fuel that a fight starts with, unless a lane cannot hold as much.
    allowances: [i64; 2],
    holds_allowances: [bool; 2],
}

/// What a fight has left.
pub struct Outcome {
    pub hps: Vec<u32>,
    pub scores: Vec<f64>,
}

/// Why a heat has stopped.
pub enum Pause<'e> {
    /// The sweep is over.
    Idle,
    /// The running lanes' fights are over. With `None`, they end by who stands.
    Finish(Option<Finish>),
    /// They are to begin the encounter of a run that has this index, at a label.
    Muster(usize, Label),
    /// One is to be coached.
    Ask(&'e Menu),
}

impl<'e, T: Word, const N: usize> Heat<'e, T, N>
where
    Lanes<T, N>: Machine,
{
    /// `None` if its lanes are too narrow for the code.
    pub fn new(encounter: &'e Encounter, sprint: &'e Sprint) -> Option<Self> {
        Some(Self {
            encounter,
            sprint,
            lanes: Lanes::new(&sprint.code)?,
            here: Vec::new(),
            entrants: Vec::new(),
            cut_off: CutOff { levels: 0, work: 0 },
            allowances: [0; 2],
            holds_allowances: [true; 2],
        })
    }

    /// Gets ready for fights that are to be so cut off.
    fn prepare(&mut self, cut_off: CutOff) {
        let CutOff { levels, work } = cut_off;
        let wanted =
            [(work / self.sprint.level_work).min(levels.into()), work.min(HUGE as u64) / FUEL_WORK];
        for (at, wanted) in wanted.into_iter().enumerate() {
            self.allowances[at] = self.lanes.fill(self.sprint.layout.allowances[at], wanted as i64);
            self.holds_allowances[at] = self.allowances[at] == wanted as i64;
        }
        self.cut_off = cut_off;
        self.lanes.totals.fill(0);
    }

    /// Plays on. `None` if it has to give up.
    pub fn run(&mut self) -> Option<Pause<'e>> {
        loop {
            let errand = match self.lanes.run(&self.sprint.code) {
                Stop::Host(number) => &self.sprint.errands[number as usize],
                Stop::Idle => return Some(Pause::Idle),
                Stop::GaveUp => return None,
            };
            match errand {
                Errand::Finish(finish) => return Some(Pause::Finish(*finish)),
                Errand::Muster(leg, on) if N > 1 => return Some(Pause::Muster(*leg, *on)),
                Errand::Muster(..) => {}
                Errand::Ask(menu) => return Some(Pause::Ask(menu)),
                Errand::LineUp(present, rolls) => {
                    self.in_each(|this, lane| this.give_places(lane, present, rolls))?
                }
                Errand::CloseRanks(present) => {
                    self.in_each(|this, lane| this.close_ranks(lane, present))?
                }
                Errand::Resume(to) => self.in_each(|this, lane| this.resume(lane, *to))?,
                Errand::Choose(menu, to) => {
                    self.in_each(|this, lane| this.choose(lane, menu, *to))?
                }
            }
        }
    }

    /// Does something in each running lane, up to any for which it gives `None`.
    fn in_each(&mut self, mut act: impl FnMut(&mut Self, usize) -> Option<()>) -> Option<()> {
        self.lanes.running(&mut self.here);
        (0..self.here.len()).try_for_each(|at| act(self, self.here[at].into()))
    }

    /// How the fight went in a lane that has come to a [finish](Pause::Finish), unless it has to give up.
    #[inline]
    pub fn result(
        &self,
        lane: usize,
        finish: Option<Finish>,
        outcome: &mut Outcome,
    ) -> Option<Run> {
        let Sprint { code, layout, scores, level_work, .. } = self.sprint;
        let (at, [all_levels, fuel]) = (|slot| self.lanes.get(slot, lane), self.allowances);
        let finish = match finish {
            None => Finish::End(verdict([at(layout.stands[0]) != 0, at(layout.stands[1]) != 0])?),
            Some(Finish::OutOfLevels) if !self.holds_allowances[0] => return None,
            Some(Finish::OutOfWork) if !self.holds_allowances[1] => return None,
            Some(finish) => finish,
        };
        outcome
            .hps
            .iter_mut()
            .zip(hp(0) as Slot..)
            .for_each(|(left, slot)| *left = at(slot) as u32);
        if let Finish::End(_) = finish {
            for (value, score) in outcome.scores.iter_mut().zip(scores) {
                let [top, bottom] = [score.top, score.bottom].map(at);
                let fraction = || Number::fraction(top.into(), bottom.into()).map(Number::to_f64);
                *value = if bottom == 1 { top as f64 } else { fraction()? };
            }
        }
        let levels = (all_levels - at(layout.levels_left).max(0)) as u32;
        let is_early = finish == Finish::OutOfLevels && levels < self.cut_off.levels;
        Some(Run {
            finish: if is_early { Finish::OutOfWork } else { finish },
            levels,
            laps: at(layout.laps) as u32,
            work: (fuel - at(code.fuel())) as u64 * FUEL_WORK + u64::from(levels + 1) * level_work,
        })
    }

    /// The sums of the breakdown over all the fights since it got ready. Any at the end may be left out.
    pub fn sums(&self) -> &[i128] {
        &self.lanes.totals
    }
}
