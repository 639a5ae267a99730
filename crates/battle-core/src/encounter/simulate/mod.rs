//! Plays fights by rolling the dice that the rules ask about: as [compiled code](sprint), or step by step.

mod coach;
mod drill;
mod rolls;
mod senses;
mod sprint;

use battle_formula::{FaultKind, Value};
use battle_solve::sampling::{CutOff, Finish, Luck, Piece, Run, Runner, Tally};
use battle_solve::{End, Meter, cost};

pub use self::coach::{Coach, Offer, Sequel, Turn};
pub use self::drill::{Reading, Squad};
use self::rolls::{Rolls, choose};
pub use self::senses::Senses;
pub use self::sprint::Sprints;
use self::sprint::{Form, Outcome, Packs, Pause, Sprinter};
use super::Encounter;
use super::accounts::Entry;
use super::op::{Assignment, Op, Seat};
use super::path::{Interrupt, Path};
use super::position::{Intent, Pick, Position, Stage};
use super::program::Program;
use super::script::Favourites;
use super::step::{Next, Question};
use crate::Error;

/// The work of stopping at a pick, and of choosing there.
const PICK_WORK: u64 = 8 * cost::SETUP;

/// Plays an [`Encounter`] under scripted play, again and again.
pub struct Playthrough<'e> {
    encounter: &'e Encounter,
    program: &'e Program,
    may_sprint: bool,
    path: Path,
    rolls: Rolls,
    meter: Meter,
    favourites: Favourites,
    intents: Vec<Intent>,
    form: Form,
    /// What plays one fight, and what plays many. Each is made when it is first needed.
    solo: Option<Sprinter<'e>>,
    packs: Packs<'e>,
    /// Those of the last fight. There are no sums unless they were asked for, or it is a run.
    outcome: Outcome,
    sums: Vec<i64>,
}

impl Encounter {
    /// What simulates this fight on one thread. Its counters are each fighter's HP.
    pub fn playthrough(&self) -> Playthrough<'_> {
        Playthrough {
            encounter: self,
            program: self.program(),
            may_sprint: self.opening().end().is_none(),
            path: Path::at(self.opening().clone()),
            rolls: Rolls::new(self.program()),
            meter: Meter::endless(),
            favourites: Favourites::new(),
            intents: Vec::new(),
            form: Form::default(),
            solo: None,
            packs: Packs::default(),
            outcome: Outcome {
                hps: vec![0; self.fighters().len()],
                scores: vec![0.0; self.score_count()],
            },
            sums: vec![0; self.program().kept_sums(false)],
        }
    }

    /// What a fight with these scores is worth to the first side: its goal, or else 1 for a win and -1
    /// for a loss. One that has not ended is worth 0.
    pub fn worth_of(&self, run: Run, scores: &[f64]) -> f64 {
        match (run.finish, scores.last().filter(|_| self.program().scoring.goal.is_some())) {
            (Finish::End(_), Some(&goal)) => goal,
            (Finish::End(End::Win(winner)), None) => [1.0, -1.0][winner as usize],
            _ => 0.0,
        }
    }
}

impl Runner for Playthrough<'_> {
    type Error = Error;

    fn run(&mut self, luck: Luck, cut_off: CutOff) -> Result<Run, Error> {
        self.form.coached = [false; 2];
        let sprinted = self.line_up(luck, cut_off).and_then(|()| {
            let pause = self.solo.as_mut()?.run()?;
            self.sprinted(pause)
        });
        sprinted.map_or_else(
            || self.watch(luck, cut_off, &mut |_| ()).and_then(|run| self.scored(run)),
            Ok,
        )
    }

    fn tally(&mut self, piece: &Piece) -> Result<Tally, Error> {
        let (mut tally, sums) =
            self.play_all(piece, |tally: &mut Tally, _, run, hps, scores| {
                tally.add(run, hps.iter().copied(), scores, piece.within);
            })?;
        tally.add_sums(&sums);
        Ok(tally)
    }

    fn scores(&self) -> &[f64] {
        &self.outcome.scores
    }

    fn sums(&self) -> &[i64] {
        &self.sums
    }

    fn counters(&self) -> impl ExactSizeIterator<Item = u32> {
        self.outcome.hps.iter().copied()
    }
}

impl<'e> Playthrough<'e> {
    /// The same, with every step and formula interpreted, for checking the compiled code.
    #[must_use]
    pub fn interpreted(self) -> Self {
        Self { may_sprint: false, ..self }
    }

    /// The same, keeping the sums of a [`Breakdown`](super::Breakdown) if they are `wanted`.
    #[must_use]
    pub fn with_sums(mut self, wanted: bool) -> Self {
        self.form.keeps_sums = wanted;
        self.sums.resize(self.program.kept_sums(wanted), 0);
        self.packs = Packs::default();
        self
    }

    /// The [worth](Encounter::worth_of) of the fight that was last played.
    pub fn worth(&self, run: Run) -> f64 {
        self.encounter.worth_of(run, self.scores())
    }

    /// What `add` makes of some runs, in no order, and their sums. It sees each one's index, how it
    /// went, the HP that it left and its scores.
    pub fn play_all<S: Default>(
        &mut self,
        piece: &Piece,
        add: impl Fn(&mut S, u64, Run, &[u32], &[f64]),
    ) -> Result<(S, Vec<i128>), Error> {
        self.form.coached = [false; 2];
        let add = |seen: &mut S, index, run, left: &Outcome| {
            add(seen, index, run, &left.hps, &left.scores)
        };
        let code = self.may_sprint.then(|| (self.encounter, self.encounter.sprint(self.form)));
        if let Some((seen, mut sums)) =
            code.and_then(|code| self.packs.play(code, piece, &mut self.outcome, add))
        {
            sums.resize(self.sums.len(), 0);
            return Ok((seen, sums));
        }
        let (mut seen, mut sums) = (S::default(), vec![0; self.sums.len()]);
        for index in piece.indices() {
            let run = self.run(Luck::new(piece.seed, index), piece.cut_off)?;
            add(&mut seen, index, run, &self.outcome);
            sums.iter_mut().zip(&self.sums).for_each(|(sum, &more)| *sum += i128::from(more));
        }
        Ok((seen, sums))
    }

    /// What plays one fight in the present form.
    fn solo(&mut self) -> Option<&mut Sprinter<'e>> {
        let sprint = self.encounter.sprint(self.form);
        if !self.solo.as_ref().is_some_and(|solo| std::ptr::eq(solo.sprint, sprint)) {
            self.solo = Sprinter::new(self.encounter, sprint);
        }
        self.solo.as_mut()
    }

    /// Gets ready to sprint through one fight, unless that is not wanted.
    fn line_up(&mut self, luck: Luck, cut_off: CutOff) -> Option<()> {
        self.may_sprint.then(|| self.solo())?.map(|solo| solo.line_up(luck, cut_off))
    }

    /// Notes the outcome of a sprint through one fight, if that is over and need not be given up.
    fn sprinted(&mut self, pause: Pause<'_>) -> Option<Run> {
        let (Pause::Finish(finish), Some(solo)) = (pause, &self.solo) else { return None };
        self.sums
            .iter_mut()
            .zip(solo.sums().iter().chain(std::iter::repeat(&0)))
            .for_each(|(sum, &own)| *sum = own as i64);
        solo.result(0, finish, &mut self.outcome)
    }

    /// Notes the outcome of a fight that was played step by step.
    fn scored(&mut self, run: Run) -> Result<Run, Error> {
        let (position, hps) = (&self.path.position, self.outcome.hps.iter_mut().enumerate());
        hps.for_each(|(fighter, left)| *left = self.encounter.hp(position, fighter));
        if let Finish::End(_) = run.finish {
            self.encounter.score(position, &mut self.outcome.scores)?;
        }
        Ok(run)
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
            this.pick_by_script(|_, _, _, _| Ok(()))
        })
    }

    /// Plays one fight, in which `pick` begins each level.
    fn fight(
        &mut self,
        luck: Luck,
        cut_off: CutOff,
        mut pick: impl FnMut(&mut Self) -> Result<(), Interrupt>,
    ) -> Result<Run, Error> {
        self.path = Path::at(self.encounter.opening().clone());
        self.sums.fill(0);
        self.rolls.restart(luck);
        self.meter = Meter::of_work(cut_off.work, Default::default());
        let mut levels = 0;
        let mut play = || loop {
            self.run_to_pick()?;
            match self.path.position.end() {
                Some(end) => return Ok(Finish::End(end)),
                None if levels == cut_off.levels => return Ok(Finish::OutOfLevels),
                None => levels += 1,
            }
            self.meter.charge(PICK_WORK);
            pick(self)?;
        };
        let finish = match play() {
            Err(Interrupt::Fault(fault)) if fault.kind == FaultKind::OutOfWork => Finish::OutOfWork,
            finish => finish.map_err(|interrupt| self.error(interrupt))?,
        };
        Ok(Run { finish, levels, laps: self.path.laps, work: self.meter.spent() })
    }

    fn error(&self, interrupt: Interrupt) -> Error {
        let Interrupt::Fault(fault) = interrupt else {
            unreachable!("a path with no ranges is never split")
        };
        self.encounter.fault(&self.encounter.folded(self.path.position.clone()), &fault, true)
    }

    /// Plays a level that has begun to the next pick or an ending.
    pub(super) fn finish_level(&mut self, path: Path, luck: Luck) -> Result<Path, Error> {
        self.path = path;
        self.rolls.restart(luck);
        self.meter = Meter::of_work(crate::Limits::default().max_work / 100, Default::default());
        self.run_to_pick().map_err(|interrupt| self.error(interrupt))?;
        Ok(self.path.clone())
    }

    fn run_to_pick(&mut self) -> Result<(), Interrupt> {
        let Self { program, path, rolls, meter, sums, .. } = self;
        while path.position.stage == Stage::Running {
            let op = program.op(&path.position);
            meter
                .spend(cost::COMPARISON)
                .map_err(|_| FaultKind::OutOfWork.at(Default::default()))?;
            let value = match (op, program.question(op, &path.position)) {
                (Op::Pick(_), _) => break,
                (Op::Assign(Assignment { crit: Some(crit), .. }), _) if path.strikes.is_some() => {
                    let is_crit = path.draw(&crit.1.happens, meter, &mut rolls.luck)?.is_true();
                    path.note_crit(crit.0, is_crit);
                    path.draw(&crit.1.damages[usize::from(is_crit)], meter, &mut rolls.luck)?
                }
                (_, Question::Order) => {
                    rolls.initiative(program, path, meter)?;
                    program.go(&mut path.position, Next::On);
                    continue;
                }
                (_, Question::Value(formula)) => path.draw(formula, meter, &mut rolls.luck)?,
                (_, Question::Below(count)) => Value::whole(rolls.luck.below(count as u64) as i64),
                (_, Question::Nothing) => Value::whole(0),
            };
            let entry = Entry::of(op, path).filter(|_| !sums.is_empty());
            let next = program.step(op, path, value)?;
            entry.into_iter().for_each(|entry| entry.post(program, &path.position, sums));
            program.go(&mut path.position, next);
        }
        program.rest(path);
        Ok(())
    }

    /// `amend` may change each picker's favourites.
    fn pick_by_script(
        &mut self,
        mut amend: impl FnMut(&mut Path, &Seat, &Meter, &mut Favourites) -> Result<(), Interrupt>,
    ) -> Result<(), Interrupt> {
        let Self { program, path, rolls, meter, favourites, intents, .. } = self;
        intents.clear();
        for seat in program.seats(&path.position) {
            program.favourites(path, seat, meter, favourites)?;
            amend(path, seat, meter, favourites)?;
            rolls.turn_to(seat.fighter);
            let moves = &program.fighters[seat.fighter].moves;
            let chosen = choose(&rolls.luck, favourites.iter().map(|one| one.1.approximate()));
            let pick = chosen.map(|at| favourites[at]).map(|(pick, _)| Pick {
                targets: rolls.targets(&moves[pick.index as usize], pick.targets),
                ..pick
            });
            intents.push(Intent { fighter: seat.fighter, pick });
        }
        program.begin(&mut path.position, &*intents);
        Ok(())
    }
}
