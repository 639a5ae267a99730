//! Compiles a fight's steps to flat code on machine integers.

use std::sync::OnceLock;

use battle_formula::code::{Assembler, Code, HUGE, Label, Slot, is_whole};

use super::aims::Aiming;
use super::totals::Totals;
use crate::Pair;
use crate::encounter::group::WORD;
use crate::encounter::moves::ROLL;
use crate::encounter::op::{Assignment, Cause, Change, Offer, Op, Pool, Seat, Set, Test};
use crate::encounter::position::Sets;
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::{DEALT, TARGET, hp};

/// What a [`Sprint`] does beside playing by script.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    pub keeps_sums: bool,
    /// It stops at each pick of these sides.
    pub coached: Pair<bool>,
}

/// A sprint of each form, made when it is first needed.
#[derive(Debug, Default)]
pub struct Sprints([[[OnceLock<Sprint>; 2]; 2]; 2]);

impl Sprints {
    #[inline]
    pub(super) fn of(&self, program: &Program, form: Form) -> &Sprint {
        let [sums, first, second] =
            [form.keeps_sums, form.coached[0], form.coached[1]].map(usize::from);
        self.0[sums][first][second].get_or_init(|| Sprint::new(program, form))
    }
}

/// A fight's steps as [`Code`], with what the host's instructions refer to.
#[derive(Debug)]
pub struct Sprint {
    pub code: Code<Host>,
    pub options: Vec<Choice>,
    /// By fighter: the address of its turn, and the least and the most HP.
    pub turns: Vec<u32>,
    pub bounds: Vec<[i64; 2]>,
}

/// What the code leaves to the [`Playthrough`](super::Playthrough). The commonest steps have an
/// instruction of their own, which holds all that it needs.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Host {
    /// Goes to the opening's step.
    Start,
    /// Any step, by its index.
    Step(u32),
    /// An assignment, with its amount.
    Assign(u32, Slot),
    /// Adds to the HP of the fighter whose index is in a slot, or takes from it, and leaves what
    /// that dealt in another.
    Wound {
        fighter: Slot,
        amount: Slot,
        sign: i8,
        dealt: Slot,
    },
    Call(Label),
    Return,
    Judge,
    /// With whether the fight is judged first.
    NextTurn(bool),
    Lap,
    /// These name a set by its first slot.
    Next(Slot, Label),
    Exclude(Slot),
    JumpUnlessTargetIn(Slot, Label),
    Level,
    /// Points at the first target of a [`Choice`], or jumps if it has none.
    Consider(u32, Label),
    /// A choice whose Weight and Prefer are constants.
    Offer(u32),
    /// The same with those two, each a top and a bottom.
    Weigh(u32, [Slot; 4]),
    /// By its step, with whether the fighter has several moves.
    Choose(u32, bool),
    /// A whole pick, by a fighter with only one move, which its script always likes.
    Only(u32),
    /// Adds 1 to a sum.
    Count(u32),
    /// Notes a choice for a coach, if it is usable.
    List(u32),
    /// Stops for a coach, ahead of the choice at this step.
    Ask(u32),
}

/// A move as a menu offers it.
#[derive(Debug)]
pub struct Choice {
    pub offer: Offer,
    pub aiming: Aiming,
    /// Its Weight and its Prefer, if they are constants.
    pub script: [f64; 2],
    /// The move's first step, and what follows the pick.
    pub entry: Label,
    pub after: Label,
    /// It takes one target, and the steps of the move need nothing but that and the two above.
    pub is_direct: bool,
    /// The move's last step is a jump to `after`, so no call is kept track of.
    pub jumps_back: bool,
}

struct Lowering<'p> {
    form: Form,
    program: &'p Program,
    assembler: Assembler<Host>,
    totals: Totals<'p>,
    options: Vec<Choice>,
    sets: Sets,
    rolls_fractions: bool,
    /// Takes what nothing reads.
    spare: Slot,
}

impl Program {
    /// The seat of the one pick that can lead to the move of which this step is a part, if any.
    fn only_caller(&self, step: u32) -> Option<Seat> {
        let fighter =
            self.code.parts.iter().position(|part| part.ops.contains(&(step as usize)))?;
        let reacts = self.fighters[fighter].moves.iter().any(|one| one.ways.as_reaction);
        Some(self.code.parts[fighter].seat).filter(|seat| !reacts && !seat.is_secret)
    }

    /// Each step has a label, after those that the rules gave.
    pub(super) fn label_of_step(&self, step: u32) -> Label {
        Label(self.code.labels.len() as u32 + step)
    }
}

impl Sprint {
    fn new(program: &Program, form: Form) -> Self {
        let (ops, labels) = (&program.code.ops, &program.code.labels);
        let sets = Sets::new(program);
        let mut assembler = Assembler::new(sets.end(), labels.len() + ops.len());
        let totals = Totals::new(program, &mut assembler);
        assembler.host(Host::Start);
        let rolls_fractions = program.moves().any(|one| !is_whole(&one.roll.node));
        assembler.declare_local(ROLL, rolls_fractions);
        let (spare, options) = (assembler.slot(), Vec::new());
        let mut lowering =
            Lowering { form, program, assembler, totals, options, sets, rolls_fractions, spare };
        let mut labels: Vec<_> = labels.iter().zip(0..).collect();
        labels.sort_unstable_by(|a, b| b.cmp(a));
        for step in 0..ops.len() as u32 {
            while let Some((_, label)) = labels.pop_if(|(at, _)| **at == step) {
                lowering.assembler.place(Label(label));
            }
            lowering.assembler.place(program.label_of_step(step));
            lowering.assembler.release();
            lowering.step(step);
        }
        let code = lowering.assembler.finish();
        let hps = (0..program.fighters.len()).map(|fighter| &program.registers[hp(fighter)]);
        Self {
            turns: program.code.parts.iter().map(|part| code.address(part.turn)).collect(),
            bounds: hps.map(|hp| [hp.min, hp.max.unwrap_or(0)]).collect(),
            options: lowering.options,
            code,
        }
    }
}

impl Lowering<'_> {
    fn step(&mut self, step: u32) {
        let is_only =
            [step + 1, step, step.saturating_sub(1)].into_iter().any(|offer| self.is_only(offer));
        let (ops, assembler) = (&self.program.code.ops, &mut self.assembler);
        let sets = self.sets;
        let word = |set: Set, at: usize| (sets.at(set) + at) as Slot;
        match &ops[step as usize] {
            Op::Jump(to) => assembler.jump(*to),
            Op::JumpIf(Test::Holds(test) | Test::Lands(_, test), wanted, to) => {
                assembler.jump_if(&test.node, *wanted, *to);
            }
            Op::Dispatch(by, labels) => assembler.jump_by(*by as Slot, labels.iter().copied()),
            Op::Count(sum) if self.form.keeps_sums || self.program.is_of_a_leg(*sum) => {
                assembler.host(Host::Count(*sum))
            }
            Op::Pause | Op::Join | Op::Count(_) => {}
            Op::Put(register, value) => {
                let value = assembler.constant(*value);
                assembler.copy(*register as Slot, value);
                self.totals.refresh(*register, assembler);
            }
            Op::Let(local, value) => {
                let value = assembler.value(&value.node);
                assembler.assign_local(*local, value, *local == ROLL && self.rolls_fractions);
            }
            Op::Assign(assignment) => self.assign(step, assignment),
            Op::Call(to) => assembler.host(Host::Call(*to)),
            Op::Return => match self.program.only_caller(step) {
                Some(seat) => self.go_on_at(self.program.code.at(seat.after)),
                None => assembler.host(Host::Return),
            },
            Op::Judge if matches!(ops[step as usize + 1], Op::NextTurn) => {
                assembler.host(Host::NextTurn(true))
            }
            Op::Judge => assembler.host(Host::Judge),
            Op::NextTurn => assembler.host(Host::NextTurn(false)),
            Op::Lap => assembler.host(Host::Lap),
            Op::JumpIf(Test::Is(fighter, set), wanted, to) => {
                assembler.jump_if_any(
                    word(*set, fighter / WORD),
                    1 << (fighter % WORD),
                    *wanted,
                    *to,
                );
            }
            Op::JumpIf(Test::Anyone(Pool(group, set)), wanted, to) if !sets.is_wide => {
                assembler.jump_if_any(word(*set, 0), group.0[0], *wanted, *to);
            }
            Op::JumpIf(Test::TargetIs(set), false, to) => {
                assembler.host(Host::JumpUnlessTargetIn(word(*set, 0), *to))
            }
            Op::Gather(set, Pool(group, from)) => {
                (0..sets.words()).for_each(|at| {
                    assembler.copy_bits(word(*set, at), word(*from, at), group.0[at])
                });
            }
            Op::Next(set, none) => assembler.host(Host::Next(word(*set, 0), *none)),
            Op::Exclude => assembler.host(Host::Exclude(word(Set::Candidates, 0))),
            Op::Pick(_) | Op::Choose(_) if is_only => {}
            Op::Pick(_) => assembler.host(Host::Level),
            Op::Offer(offer) => self.offer(step, offer, is_only),
            Op::Choose(seat) => {
                let fighter = &self.program.fighters[seat.fighter];
                if self.form.coached[fighter.side] {
                    assembler.host(Host::Ask(step));
                }
                assembler.host(Host::Choose(step, fighter.moves.len() > 1));
            }
            _ => assembler.host(Host::Step(step)),
        }
    }

    /// Jumps to a step, or takes it here if it is the last of a turn.
    fn go_on_at(&mut self, step: u32) {
        match self.program.code.ops[step as usize..] {
            [Op::Judge, Op::NextTurn, ..] | [Op::NextTurn, ..] => self.step(step),
            _ => self.assembler.jump(self.program.label_of_step(step)),
        }
    }

    /// Whether this step is an offer that is all there is to a pick.
    fn is_only(&self, step: u32) -> bool {
        let around =
            self.program.code.ops.get((step as usize).saturating_sub(1)..step as usize + 2);
        let Some([Op::Pick(_), Op::Offer(offer), Op::Choose(seat)]) = around else { return false };
        let [one] = &self.program.fighters[offer.fighter].moves[..] else { return false };
        let weight = one.weight.node.number();
        let is_direct = !seat.is_secret
            && !self.form.coached[self.program.fighters[offer.fighter].side]
            && one.aim.count == 1
            && self.program.fighters[offer.fighter].own.follow.is_none();
        is_direct
            && weight.is_some_and(|weight| weight.approximate() > 0.0)
            && one.prefer.node.number().is_some()
    }

    fn assign(&mut self, step: u32, one: &Assignment) {
        let (program, assembler) = (self.program, &mut self.assembler);
        let value = assembler.value(&one.formula.node);
        let (index, by) = (one.slot.registers[0], one.slot.by);
        let register = &program.registers[index];
        if let Holds::Hp(fighter) = register.holds
            && (one.change != Change::Set
                && !one.revives
                && !self.form.keeps_sums
                && assembler.known(value.bottom) == Some(1))
        {
            let (amount, sign) =
                (assembler.floor(value), if one.change == Change::Add { 1 } else { -1 });
            let fighter = by.map_or_else(|| assembler.constant(fighter as i64), |by| by as Slot);
            let dealt = if one.cause == Cause::Strike(true) { DEALT as Slot } else { self.spare };
            assembler.host(Host::Wound { fighter, amount, sign, dealt });
            return self.totals.refresh_slot(&one.slot, assembler);
        }
        let amount = match one.change {
            _ if program.holds_text(one) => value.top,
            Change::Subtract => {
                let opposite = assembler.negated(value);
                assembler.floor(opposite)
            }
            _ => assembler.floor(value),
        };
        if by.is_some() || matches!(register.holds, Holds::Hp(_) | Holds::InReserve(_)) {
            assembler.host(Host::Assign(step, amount));
        } else {
            let base =
                if one.change == Change::Set { assembler.constant(0) } else { index as Slot };
            assembler.store(
                index as Slot,
                [base, amount],
                [register.min, register.max.unwrap_or(HUGE)],
            );
        }
        self.totals.refresh_slot(&one.slot, assembler);
    }

    fn offer(&mut self, step: u32, offer: &Offer, is_only: bool) {
        let (program, option) = (self.program, self.options.len() as u32);
        let (fighter, part) =
            (&program.fighters[offer.fighter], &program.code.parts[offer.fighter]);
        let one = &fighter.moves[offer.index as usize];
        let cells = [&one.weight, &one.prefer];
        let constants = cells.map(|cell| {
            let (top, bottom) = if offer.is_forced { (1, 1) } else { cell.node.number()?.parts() };
            float(top.try_into().ok()?, bottom.try_into().ok()?)
        });
        let chooses = |op: &Op| if let Op::Choose(seat) = op { Some(*seat) } else { None };
        let seat = program.code.ops[step as usize..].iter().find_map(chooses).unwrap_or(part.seat);
        self.options.push(Choice {
            offer: *offer,
            aiming: Aiming::new(one, offer.pool.0, self.sets.at(offer.pool.1)),
            script: constants.map(|constant| constant.unwrap_or(0.0)),
            entry: part.moves[offer.index as usize],
            after: seat.after,
            is_direct: !seat.is_secret && one.aim.count == 1,
            jumps_back: program.only_caller(step).is_some(),
        });
        if self.form.coached[fighter.side] {
            self.assembler.host(Host::List(option));
        }
        if is_only {
            return self.assembler.host(Host::Only(option));
        } else if constants.iter().all(Option::is_some) {
            return self.assembler.host(Host::Offer(option));
        }
        let end = self.assembler.label();
        if cells.iter().any(|cell| cell.mentions(TARGET) || cell.node.may_fault(&[])) {
            self.assembler.host(Host::Consider(option, end));
        }
        let [weight, prefer] = cells.map(|cell| {
            let value = self.assembler.value(&cell.node);
            self.assembler.number(value)
        });
        self.assembler
            .host(Host::Weigh(option, [weight.top, weight.bottom, prefer.top, prefer.bottom]));
        self.assembler.place(end);
    }
}

/// A fraction as a float that compares with others as the fraction would.
#[inline(always)]
pub fn float(top: i64, bottom: i64) -> Option<f64> {
    /// Floats tell apart all fractions whose terms are below this, and whole numbers to its square.
    const EXACT_TERMS: u64 = 1 << 26;
    match bottom {
        1 => (top.unsigned_abs() < EXACT_TERMS * EXACT_TERMS).then_some(top as f64),
        _ => (top.unsigned_abs().max(bottom as u64) < EXACT_TERMS)
            .then_some(top as f64 / bottom as f64),
    }
}
