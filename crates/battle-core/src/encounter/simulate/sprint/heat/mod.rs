//! Plays up to `N` fights side by side.

mod aims;
mod coached;
mod host;

use battle_formula::Number;
use battle_formula::code::{Cells, HUGE, Lanes, Slot};
use battle_solve::sampling::{CutOff, Finish, Luck, Run};

pub use self::coached::Usable;
use super::{Host, Menu, Slots, Sprint};
use crate::encounter::position::{Position, Stage};
use crate::encounter::program::Program;
use crate::encounter::register::hp;
use crate::encounter::simulate::rolls::Entrant;

pub struct Heat<'e, const N: usize> {
    program: &'e Program,
    opening: &'e Position,
    pub sprint: &'e Sprint,
    lanes: Lanes<N>,
    /// Each lane's lists. It is lent the cells for as long as a step needs it.
    positions: Box<[Position<Cells<N>>; N]>,
    /// A lane that has given up has none.
    finishes: [Option<Finish>; N],
    entrants: Vec<Entrant<i64>>,
    cut_off: CutOff,
}

/// What a fight has left.
#[derive(Default)]
pub struct Outcome {
    pub hps: Vec<u32>,
    pub scores: Vec<f64>,
    pub sums: Vec<i64>,
}

impl<'e, const N: usize> Heat<'e, N> {
    pub fn new(program: &'e Program, opening: &'e Position, sprint: &'e Sprint) -> Self {
        let position = |lane| {
            let mut cells = Cells::default();
            cells.lane = lane;
            Position::over(Stage::Running, opening.sets, cells)
        };
        Self {
            program,
            opening,
            sprint,
            lanes: sprint.code.lanes(),
            positions: (0..N).map(position).collect::<Vec<_>>().try_into().expect("there are N"),
            finishes: [None; N],
            entrants: Vec::new(),
            cut_off: CutOff { levels: 0, work: 0 },
        }
    }

    /// The levels that a fight may play, and the work that its loops may spend.
    fn allowances(&self) -> [i64; 2] {
        let CutOff { levels, work } = self.cut_off;
        [(work / self.sprint.level_work).min(levels.into()), work.min(HUGE as u64)]
            .map(|it| it as i64)
    }

    /// Puts a lane at the opening for each of some dice.
    pub fn line_up(&mut self, dice: impl ExactSizeIterator<Item = Luck>, cut_off: CutOff) {
        self.cut_off = cut_off;
        let [levels, fuel] = self.allowances();
        let Self { program, opening, sprint, .. } = *self;
        let Slots { levels_left, laps, stirred, picks, depth, returns } = sprint.slots;
        let Lanes { cells, crowd, luck } = &mut self.lanes;
        crowd.start(dice.len());
        for ((own, position), dice) in luck.iter_mut().zip(&mut *self.positions).zip(dice) {
            *own = dice;
            position.copy_lists(opening);
        }
        self.finishes.fill(None);
        let calls = opening.returns.iter().map(|&step| program.label_of_step(step).0.into());
        let counts = (picks..).take(program.fighters.len()).chain(sprint.sums.clone());
        let all = ((0..).zip(opening.registers.iter().copied()).chain((returns..).zip(calls)))
            .chain(counts.chain([laps]).map(|slot| (slot, 0)))
            .chain([(levels_left, levels), (sprint.code.fuel(), fuel)])
            .chain([(depth, opening.returns.len() as i64), (stirred, 1)]);
        all.for_each(|(slot, value)| cells.fill(slot, value));
    }

    /// Plays on until every lane has left, or one is to be coached.
    pub fn run(&mut self) -> Option<&'e Menu> {
        let code = &self.sprint.code;
        loop {
            match code.run(&mut self.lanes)? {
                Host::Ask(menu) => return Some(menu),
                other => self.execute(other).unwrap_or_else(|| self.lanes.crowd.leave()),
            }
        }
    }

    /// How a lane's fight went, unless it gave up.
    #[inline]
    pub fn result(&mut self, lane: usize, outcome: &mut Outcome) -> Option<Run> {
        let (finish, [all_levels, fuel]) = (self.finishes[lane]?, self.allowances());
        let (Sprint { code, slots, sums, scores, level_work, .. }, columns) =
            (self.sprint, self.lanes.cells.columns());
        let at = |slot| columns.cell(slot, lane).get();
        outcome
            .hps
            .iter_mut()
            .zip(hp(0) as Slot..)
            .for_each(|(left, slot)| *left = at(slot) as u32);
        outcome.sums.iter_mut().zip(sums.clone()).for_each(|(sum, slot)| *sum = at(slot));
        if let Finish::End(_) = finish {
            for (value, score) in outcome.scores.iter_mut().zip(scores) {
                let [top, bottom] = [score.top, score.bottom].map(at);
                let fraction = || Number::fraction(top.into(), bottom.into()).map(Number::to_f64);
                *value = if bottom == 1 { top as f64 } else { fraction()? };
            }
        }
        let levels = (all_levels - at(slots.levels_left).max(0)) as u32;
        let is_early = finish == Finish::OutOfLevels && levels < self.cut_off.levels;
        Some(Run {
            finish: if is_early { Finish::OutOfWork } else { finish },
            levels,
            laps: at(slots.laps) as u32,
            work: (fuel - at(code.fuel())) as u64 + u64::from(levels + 1) * level_work,
        })
    }
}
