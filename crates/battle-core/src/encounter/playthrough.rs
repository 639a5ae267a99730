//! Plays one fight at a time, by rolling the dice that the rules ask about.

use battle_formula::{Number, Value};
use battle_solve::Meter;
use battle_solve::cost;
use battle_solve::sampling::{CutOff, Finish, Luck, Run, Runner};

use super::Encounter;
use super::path::{Interrupt, Path, number};
use super::position::{Phase, Pick, Position};
use super::program::register::{FOE, TARGET};
use super::program::{Follow, Formula, Group, Program, Select};
use super::routine::Routine;
use super::script::Favourites;
use crate::Error;

/// The work of going once through the phases, apart from formulas that need working out.
const PASS_WORK: u64 = 6 * cost::SETUP;

/// Takes each of these steps whose phase it is by then.
///
/// Any order would be right. In the usual one, each step is compiled for its phase alone and the
/// processor can foresee what comes next.
macro_rules! steps {
    ($playthrough:ident: $($phase:ident)*) => {$(
        if $playthrough.path.position.phase == Phase::$phase {
            $playthrough.step(Phase::$phase)?;
        }
    )*};
}

/// Plays an [`Encounter`] under scripted play, again and again.
pub struct Playthrough<'e> {
    encounter: &'e Encounter,
    pub(super) program: &'e Program,
    routines: &'e [Option<Routine>],
    path: Path,
    luck: Luck,
    meter: Meter,
    /// For each fighter, the event that its first pick is, and that its next will be. Its dice then
    /// stay the same when a change to the book gives others more or fewer turns.
    first_events: Vec<u64>,
    events: Vec<u64>,
    favourites: Favourites,
    /// Each standing row's Initiative, its lot for settling a tie, and its standing copies.
    entrants: Vec<(Number, u64, Group)>,
}

impl Encounter {
    /// What simulates this fight on one thread. Its counters are each fighter's HP.
    pub fn playthrough(&self) -> Playthrough<'_> {
        let program = self.program();
        let first_events = (0_u64..).zip(&program.rows).flat_map(|(row, copies)| {
            (0..copies.len() as u64).map(move |copy| row << 48 | copy << 32)
        });
        Playthrough {
            encounter: self,
            program,
            routines: self.0.routines.get_or_init(|| {
                let fighters = 0..program.fighters.len();
                fighters.map(|user| Routine::new(program, self.opening(), user)).collect()
            }),
            path: Path::at(self.opening().clone()),
            luck: Luck::new(0, 0),
            meter: Meter::endless(),
            first_events: first_events.collect(),
            events: Vec::new(),
            favourites: Favourites::new(),
            entrants: Vec::new(),
        }
    }
}

impl Runner for Playthrough<'_> {
    type Error = Error;

    fn run(&mut self, luck: Luck, cut_off: CutOff) -> Result<Run, Error> {
        self.watch(luck, cut_off, &mut |_| ())
    }

    fn counters(&self) -> impl ExactSizeIterator<Item = u32> {
        (0..self.program.fighters.len()).map(|at| self.encounter.hp(&self.path.position, at))
    }
}

impl Playthrough<'_> {
    /// The same, with every move taken step by step, for checking the shortcuts.
    #[must_use]
    pub fn without_routines(self) -> Self {
        Self { routines: &[], ..self }
    }

    /// Plays one fight, and shows `on_pick` the position before each level.
    pub(super) fn watch(
        &mut self,
        luck: Luck,
        cut_off: CutOff,
        on_pick: &mut impl FnMut(&Position),
    ) -> Result<Run, Error> {
        self.fight(luck, cut_off, |this| {
            on_pick(&this.path.position);
            this.pick()
        })
    }

    /// Plays one fight, in which `pick` begins each level.
    pub(super) fn fight(
        &mut self,
        luck: Luck,
        cut_off: CutOff,
        pick: impl FnMut(&mut Self) -> Result<(), Interrupt>,
    ) -> Result<Run, Error> {
        self.path = Path::at(self.encounter.opening().clone());
        self.luck = luck;
        self.meter = Meter::endless();
        self.events.clone_from(&self.first_events);
        self.play(cut_off, pick).map_err(|interrupt| self.error(interrupt))
    }

    fn error(&self, interrupt: Interrupt) -> Error {
        let Interrupt::Fault(fault) = interrupt else {
            unreachable!("a path with no ranges is never split")
        };
        self.encounter.fault(&self.encounter.folded(self.path.position.clone()), &fault, true)
    }

    /// Plays a level that has begun to the next pick or an ending, and notes its crits.
    pub(super) fn finish_level(&mut self, path: Path, luck: Luck) -> Result<Path, Error> {
        (self.path, self.luck) = (path, luck);
        while self.path.position.phase != Phase::Pick && self.path.position.end().is_none() {
            self.noted_step().map_err(|interrupt| self.error(interrupt))?;
        }
        Ok(self.path.clone())
    }

    fn noted_step(&mut self) -> Result<(), Interrupt> {
        let program = self.program;
        match (self.path.position.phase, program.crit(&self.path.position)) {
            (Phase::Initiative, _) => self.roll_initiative(),
            (_, Some(crit)) => {
                let happens = self.draw(&crit.happens)?;
                let damage = program.note_crit(&mut self.path, crit, happens);
                let damage = self.draw(damage)?;
                program.answer(&mut self.path, damage)
            }
            (phase, None) => self.step(phase),
        }
    }

    fn play(
        &mut self,
        cut_off: CutOff,
        mut pick: impl FnMut(&mut Self) -> Result<(), Interrupt>,
    ) -> Result<Run, Interrupt> {
        let mut levels = 0;
        let finish = loop {
            if let Some(end) = self.path.position.end() {
                break Finish::End(end);
            } else if self.path.position.phase == Phase::Pick {
                if levels == cut_off.levels {
                    break Finish::OutOfLevels;
                }
                levels += 1;
                pick(self)?;
            }
            self.meter.charge(PASS_WORK);
            if self.meter.spent() > cut_off.work {
                break Finish::OutOfWork;
            }
            if self.path.position.phase != Phase::AfterMove {
                self.pass_through_move()?;
            }
            self.pass_to_pick()?;
        };
        Ok(Run { finish, levels, laps: self.path.laps, work: self.meter.spent() })
    }

    #[inline(never)]
    fn pass_through_move(&mut self) -> Result<(), Interrupt> {
        steps!(self: Toss);
        if self.path.position.phase == Phase::Initiative {
            self.roll_initiative()?;
        }
        steps!(self: Rank Pay NextTarget Hits NextStrike Roll Accuracy);
        steps!(self: Damage HitTriggers Land Heal OnHit OnMiss NextStrike NextTarget Effect);
        Ok(())
    }

    #[inline(always)]
    fn pass_to_pick(&mut self) -> Result<(), Interrupt> {
        steps!(self: AfterMove EndTriggers NextTurn NewRound NextTurn NextTurn StartTriggers);
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, phase: Phase) -> Result<(), Interrupt> {
        let program = self.program;
        match program.question_in(phase, &self.path.position) {
            Some(formula) => {
                let value = self.draw(formula)?;
                program.answer_in(phase, &mut self.path, value)
            }
            None => program.answer_in(phase, &mut self.path, Value::whole(0)),
        }
    }

    #[inline(always)]
    fn draw(&mut self, formula: &Formula) -> Result<Value, Interrupt> {
        if let Some(value) = formula.node.constant() {
            return Ok(value);
        }
        let (target, fighters) = (self.path.position.target(), self.program.fighters.len());
        match formula.tables.get(&formula.node, TARGET, target, fighters) {
            Some(table) => Ok(table.draw(&mut self.luck)),
            None => self.path.draw(formula, &self.meter, &mut self.luck),
        }
    }

    /// Picks the level's moves, and if that is a routine, makes the move too.
    #[inline(always)]
    fn pick(&mut self) -> Result<(), Interrupt> {
        let (user, follows) = (self.path.position.actor(), self.path.position.follows);
        match self.routines.get(user) {
            Some(Some(routine)) if follows == [Follow::Nothing; 2] => {
                self.events[user] += 1;
                self.luck.turn_to(self.events[user]);
                routine.play(self.program, &mut self.path, &mut self.luck)
            }
            _ => self.pick_by_script(|_, _, _, _| Ok(())),
        }
    }

    /// `amend` may change each picker's favourites.
    #[inline(never)]
    pub(super) fn pick_by_script(
        &mut self,
        mut amend: impl FnMut(&mut Path, usize, &Meter, &mut Favourites) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        let (program, mut picks) = (self.program, [None; 2]);
        for user in program.pickers(&self.path.position) {
            self.events[user] += 1;
            self.luck.turn_to(self.events[user]);
            program.favourites(&mut self.path, user, &self.meter, &mut self.favourites)?;
            amend(&mut self.path, user, &self.meter, &mut self.favourites)?;
            picks[program.fighters[user].side] = self.draw_favourite(user);
            (self.path.position.registers[TARGET], self.path.position.registers[FOE]) = (0, 0);
        }
        program.begin(&mut self.path.position, picks);
        Ok(())
    }

    /// It takes two random numbers even with nothing to choose, so that later ones keep their
    /// places.
    fn draw_favourite(&mut self, user: usize) -> Option<Pick> {
        let chosen = match self.favourites.len() {
            1 => self.luck.below(1) as usize,
            _ => self.luck.weighted(self.favourites.iter().map(|one| one.1.approximate()))?,
        };
        let pick = self.favourites[chosen].0;
        let place = self.luck.below(pick.targets.len() as u64) as usize;
        match self.program.fighters[user].moves[pick.index as usize].aim.select {
            Select::All => Some(pick),
            _ => Some(Pick { targets: Group::one(pick.targets.iter().nth(place)?), ..pick }),
        }
    }

    fn roll_initiative(&mut self) -> Result<(), Interrupt> {
        let program = self.program;
        self.luck.turn_to(1 << 63 | u64::from(self.path.laps));
        self.entrants.clear();
        for (place, row) in (0..).zip(&program.rows) {
            let copies = self.path.position.standing(row.clone().collect());
            let Some(first) = copies.first() else { continue };
            let mut roll = Number::whole(-place);
            if let Some(formula) = &program.fighters[first].initiative {
                self.path.position.face(program, first);
                roll = number(self.draw(formula)?, formula)?;
            }
            self.entrants.push((roll, self.luck.word(), copies));
        }
        self.meter.charge(self.entrants.len() as u64 * cost::INSERT);
        self.entrants.sort_by_key(|&(roll, lot, _)| std::cmp::Reverse((roll, lot)));
        let position = &mut self.path.position;
        let order = program.led(position, self.entrants.iter().flat_map(|row| row.2.iter()));
        position.registers[FOE] = 0;
        program.set_order(position, order);
        Ok(())
    }
}
