//! Plays a fight by its compiled code, with the very dice that the steps would roll.

use battle_formula::Value;
use battle_formula::code::Cursor;
use battle_solve::sampling::{CutOff, Finish, Luck, Run};
use battle_solve::{Meter, cost};

use super::Playthrough;
use super::aims::{first, narrow, widened};
use super::lowering::{Choice, Host, Sprint, float};
use super::rolls::Rolls;
use crate::encounter::accounts::Entry;
use crate::encounter::group::{Group, WORD, WORDS};
use crate::encounter::op::{Op, Seat};
use crate::encounter::path::Path;
use crate::encounter::position::Pick;
use crate::encounter::program::Program;
use crate::encounter::register::{FORCED, OFFERED, TARGET, hp};
use crate::encounter::step::{Next, Question, judge};
use crate::encounter::targets::narrowed;

/// The work of one of the host's instructions, beyond that of any other.
const HOST_WORK: u64 = 6 * cost::ARITHMETIC;

/// One of the moves that a script is to pick among.
#[derive(Clone, Copy)]
pub struct Favourite {
    pub option: u32,
    pub weight: f64,
    pub allowed: Group,
}

/// How far a sprint has come.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    address: u32,
    work: u64,
    levels: u32,
    max_work: u64,
    max_levels: u32,
}

/// Why a sprint has stopped.
pub enum Rest {
    Done(Run),
    /// A coach is to see the choice at this step.
    Asks(u32),
}

impl Rest {
    pub fn run(self) -> Option<Run> {
        if let Self::Done(run) = self { Some(run) } else { None }
    }
}

impl<'e> Playthrough<'e> {
    pub(super) fn code(&self) -> &'e Sprint {
        self.encounter.0.sprint.of(self.program, self.form)
    }

    /// Gets ready to sprint from the opening, unless that is not wanted.
    #[inline]
    pub(super) fn line_up(&mut self, luck: Luck, cut_off: CutOff) -> Option<()> {
        self.may_sprint.then_some(())?;
        let (code, opening) = (&self.code().code, self.encounter.opening());
        let Self { program, path, rolls, returns, .. } = self;
        if path.position.registers.len() != code.slots().len() {
            path.position.registers = code.slots().into();
        }
        path.position.copy_from(opening);
        path.laps = 0;
        rolls.restart(luck);
        returns.clear();
        returns
            .extend(opening.returns.iter().map(|&step| code.address(program.label_of_step(step))));
        self.shortlist.clear();
        self.usable.clear();
        self.sums.fill(0);
        self.mark = Mark { max_work: cut_off.work, max_levels: cut_off.levels, ..Mark::default() };
        Some(())
    }

    /// Goes on from where it stopped. `None` if the code has to give up.
    #[inline]
    pub(super) fn sprint(&mut self) -> Option<Rest> {
        if self.path.position.sets.is_wide { self.dash::<WORDS>() } else { self.dash::<1>() }
    }

    /// A set of fighters has `W` words.
    fn dash<const W: usize>(&mut self) -> Option<Rest> {
        let (program, opening, sprint) = (self.program, self.encounter.opening(), self.code());
        let ops = &program.code.ops[..];
        let (code, options) = (&sprint.code, &sprint.options[..]);
        let Self { path, rolls, returns, shortlist, usable, sums, mark, .. } = self;
        let Mark { address, work, mut levels, max_work, max_levels } = *mark;
        let (mut cursor, cut_off) =
            (Cursor { address, work, max_work }, CutOff { levels: max_levels, work: max_work });
        let mut highest = f64::NEG_INFINITY;

        macro_rules! go {
            ($next:expr) => {
                cursor.address = match $next {
                    Next::On => continue,
                    Next::To(label) => code.address(label),
                    Next::Call(label) => {
                        returns.push(cursor.address);
                        code.address(label)
                    }
                    Next::Return => returns.pop()?,
                    Next::End(end) => break Finish::End(end),
                }
            };
        }
        macro_rules! enter {
            ($option:expr) => {{
                if !$option.jumps_back {
                    returns.push(code.address($option.after));
                }
                cursor.address = code.address($option.entry);
            }};
        }
        macro_rules! offer {
            ($option:expr, $script:expr) => {
                let slots = &mut *path.position.registers;
                if let Some(allowed) = options[$option as usize].aiming.allowed::<W>(slots) {
                    let [weight, prefer] = $script;
                    path.position.registers[OFFERED] = 1;
                    if weight > 0.0 && prefer >= highest {
                        if prefer > std::mem::replace(&mut highest, prefer) {
                            shortlist.clear();
                        }
                        shortlist.push(Favourite {
                            option: $option,
                            weight,
                            allowed: widened(allowed),
                        });
                    }
                }
            };
        }

        let finish = loop {
            let slots = &mut *path.position.registers;
            let host = code.run(&mut cursor, slots, &mut rolls.luck)?;
            cursor.work += HOST_WORK;
            match *host {
                Host::Start => cursor.address = code.address(program.label_of_step(opening.step)),
                Host::Count(sum) => sums[sum as usize] += 1,
                Host::List(option) => {
                    let allowed = options[option as usize].aiming.allowed::<W>(slots);
                    usable.extend(allowed.map(|allowed| Favourite {
                        option,
                        weight: 0.0,
                        allowed: widened(allowed),
                    }));
                }
                Host::Ask(step) => {
                    *mark = Mark { address: cursor.address, work: cursor.work, levels, ..*mark };
                    return Some(Rest::Asks(step));
                }
                Host::Call(label) => go!(Next::Call(label)),
                Host::Return => go!(Next::Return),
                Host::Judge => go!(judge(&path.position)),
                Host::NextTurn(is_judged) => {
                    if is_judged && let Next::End(end) = judge(&path.position) {
                        break Finish::End(end);
                    }
                    cursor.address = match program.next_turn(&mut path.position) {
                        Some(fighter) => sprint.turns[fighter],
                        None => code.address(program.code.round_end),
                    };
                }
                Host::Wound { fighter, amount, sign, dealt } => {
                    let (fighter, amount) =
                        (slots[fighter as usize] as usize, slots[amount as usize]);
                    let (old, [least, most]) = (slots[hp(fighter)], sprint.bounds[fighter]);
                    let new =
                        old.checked_add(amount.checked_mul(sign.into())?)?.min(most).max(least);
                    let new = if old == 0 { 0 } else { new };
                    (slots[hp(fighter)], slots[dealt as usize]) = (new, old - new);
                    if new == 0 && old != 0 {
                        program.restate(&mut path.position, fighter);
                    }
                }
                Host::Assign(step, amount) => {
                    let Op::Assign(assignment) = &ops[step as usize] else { return None };
                    let amount = slots[amount as usize];
                    let entry = Entry::of(&ops[step as usize], path).filter(|_| !sums.is_empty());
                    program.assign(path, assignment, amount).ok()?;
                    entry.into_iter().for_each(|entry| entry.post(program, &path.position, sums));
                }
                Host::Lap | Host::Next(..) | Host::Level | Host::Step(_)
                    if cursor.work > cut_off.work =>
                {
                    break Finish::OutOfWork;
                }
                Host::Lap => path.laps += 1,
                Host::Next(set, none) => {
                    let set = &mut slots[set as usize..][..W];
                    let Some(next) = first::<W>(std::array::from_fn(|word| set[word] as u64))
                    else {
                        go!(Next::To(none));
                        continue;
                    };
                    set[next / WORD % W] &= !(1 << (next % WORD));
                    slots[TARGET] = next as i64;
                }
                Host::Exclude(set) => {
                    let target = slots[TARGET] as usize;
                    slots[set as usize + target / WORD] &= !(1 << (target % WORD));
                }
                Host::JumpUnlessTargetIn(set, to) => {
                    let target = slots[TARGET] as usize;
                    if slots[set as usize + target / WORD] >> (target % WORD) & 1 == 0 {
                        go!(Next::To(to));
                    }
                }
                Host::Level | Host::Only(_) if levels == cut_off.levels => {
                    break Finish::OutOfLevels;
                }
                Host::Level => levels += 1,
                Host::Only(option) => {
                    let option = &options[option as usize];
                    levels += 1;
                    rolls.turn_to(option.offer.fighter);
                    if let Some(allowed) = option.aiming.allowed::<W>(slots) {
                        aim(option, allowed, slots, &mut rolls.luck);
                        enter!(option);
                    }
                }
                Host::Consider(option, none) => {
                    match options[option as usize].aiming.allowed::<W>(slots) {
                        Some(allowed) => {
                            consider(program, &options[option as usize], widened(allowed), path)?
                        }
                        None => go!(Next::To(none)),
                    }
                }
                Host::Offer(option) => {
                    offer!(option, options[option as usize].script);
                }
                Host::Weigh(option, cells) => {
                    let at = |cell: usize| slots[cells[cell] as usize];
                    let script = [float(at(0), at(1))?, float(at(2), at(3))?];
                    offer!(option, script);
                }
                Host::Choose(step, has_several) => {
                    let Op::Choose(seat) = &ops[step as usize] else { return None };
                    rolls.turn_to(seat.fighter);
                    let chosen = rolls.choose(has_several, shortlist.iter().map(|one| one.weight));
                    match shortlist
                        .get(chosen)
                        .map(|one| (&options[one.option as usize], &one.allowed))
                    {
                        Some((option, allowed)) if option.is_direct => {
                            aim(option, narrow::<W>(allowed), slots, &mut rolls.luck);
                            program.choose(&mut path.position, *seat, None);
                            enter!(option);
                        }
                        Some((option, allowed)) => {
                            if choose::<W>(program, (option, *seat), allowed, path, rolls)? {
                                enter!(option);
                            }
                        }
                        None => _ = program.choose(&mut path.position, *seat, None),
                    }
                    shortlist.clear();
                    highest = f64::NEG_INFINITY;
                }
                Host::Step(step) => {
                    if let Op::Unwind = ops[step as usize] {
                        returns.clear();
                    }
                    let (next, work) =
                        other_step(program, &ops[step as usize], path, rolls, cut_off)?;
                    cursor.work += work;
                    go!(next);
                }
            }
        };
        Some(Rest::Done(Run { finish, levels, laps: path.laps, work: cursor.work }))
    }
}

#[inline(always)]
fn aim<const W: usize>(option: &Choice, allowed: [u64; W], slots: &mut [i64], luck: &mut Luck) {
    slots[TARGET] = option.aiming.target(allowed, slots, luck) as i64;
    slots[FORCED] = option.offer.is_forced.into();
}

#[inline(never)]
fn consider(
    program: &Program,
    Choice { offer, .. }: &Choice,
    allowed: Group,
    path: &mut Path,
) -> Option<()> {
    let aim = program.fighters[offer.fighter].moves[offer.index as usize].aim;
    path.position.registers[TARGET] = narrowed(path, aim, allowed).ok()?.first()? as i64;
    Some(())
}

/// Picks a move that is secret or has several targets, and says whether it is to be made now.
#[inline(never)]
fn choose<const W: usize>(
    program: &Program,
    (Choice { offer, aiming, .. }, seat): (&Choice, Seat),
    allowed: &Group,
    path: &mut Path,
    rolls: &mut Rolls,
) -> Option<bool> {
    let one = &program.fighters[offer.fighter].moves[offer.index as usize];
    let targets = match one.aim.count {
        1 => Group::one(aiming.target(
            narrow::<W>(allowed),
            &path.position.registers,
            &mut rolls.luck,
        )),
        _ => rolls.targets(one, narrowed(path, one.aim, *allowed).ok()?),
    };
    let pick = Pick { index: offer.index, targets, is_forced: offer.is_forced };
    Some(matches!(program.choose(&mut path.position, seat, Some(pick)), Next::Call(_)))
}

/// Takes a step that has no instruction of its own, and returns its work too.
#[inline(never)]
fn other_step(
    program: &Program,
    op: &Op,
    path: &mut Path,
    rolls: &mut Rolls,
    cut_off: CutOff,
) -> Option<(Next, u64)> {
    let next = match program.question(op, &path.position) {
        Question::Order => {
            let meter = Meter::of_work(cut_off.work, Default::default());
            return rolls
                .initiative(program, path, &meter)
                .ok()
                .map(|()| (Next::On, meter.spent()));
        }
        Question::Below(count) => {
            program.step(op, path, Value::whole(rolls.luck.below(count as u64) as i64))
        }
        _ => program.sure_step(op, path),
    };
    Some((next.ok()?, cost::SETUP))
}
