//! What the host's instructions do to the running lanes.

use std::hint::select_unpredictable;

use battle_formula::code::{Columns, HUGE, Label, Lanes, Slot};
use battle_solve::sampling::Finish;

use super::{Heat, aims};
use crate::Side;
use crate::encounter::group::{Group, WORD};
use crate::encounter::op::Set;
use crate::encounter::position::Pick;
use crate::encounter::register::{LEG, TARGET, hp, standing};
use crate::encounter::simulate::sprint::{
    Change, Host, MOST_CALLS, Slots, Sprint, float, from_bits,
};
use crate::encounter::step::{Next, judge};

impl<const N: usize> Heat<'_, N> {
    /// `None` if it has to give up.
    #[inline(always)]
    pub(super) fn execute(&mut self, host: &Host) -> Option<()> {
        let Self {
            program,
            sprint,
            opening,
            ref mut positions,
            ref mut finishes,
            ref mut entrants,
            ..
        } = *self;
        let positions = &mut **positions;
        let (Sprint { code, slots, .. }, Lanes { cells, crowd, luck }) = (sprint, &mut self.lanes);
        macro_rules! in_lane {
            ($lane:expr, |$position:ident| $body:expr) => {{
                let $position = &mut positions[$lane];
                $position.registers.trade(cells);
                let result = $body;
                $position.registers.trade(cells);
                result
            }};
        }
        macro_rules! in_each {
            (|$position:ident| $body:expr) => {
                crowd.each(move |lane| in_lane!(lane, |$position| $body))
            };
        }
        let target = TARGET as Slot;
        match *host {
            Host::Start => crowd.jump(code.address(program.label_of_step(opening.step))),
            Host::Step(step) => {
                let op = &program.code.ops[step as usize];
                in_each!(|position| _ = program.bare_step(op, position));
            }
            Host::Branch(step) => {
                let (op, on) = (&program.code.ops[step as usize], crowd.address());
                let back = program.label_of_step(step + 1);
                crowd.scatter(move |lane| match in_lane!(lane, |it| program.bare_step(op, it)) {
                    Next::To(label) => code.address(label),
                    Next::Call(label) => {
                        push(cells.columns(), slots, lane, back);
                        code.address(label)
                    }
                    Next::On | Next::Return | Next::End(_) => on,
                });
            }
            Host::Push(back) => {
                let (columns, slots) = (cells.columns(), *slots);
                crowd.each(move |lane| push(columns, &slots, lane, back));
            }
            Host::Return => {
                let columns = cells.columns();
                let depth = columns.of(slots.depth);
                crowd.scatter(move |lane| {
                    depth.set(lane, depth.get(lane) - 1);
                    let back = columns.cell(slots.returns + depth.get(lane) as Slot, lane);
                    code.address(Label(back.get() as u32))
                });
            }
            Host::PassTurn(idle) => {
                let (columns, able) = (cells.columns(), opening.sets.at(Set::Able) as Slot);
                let (turns, [idle, end]) =
                    (&sprint.turns[..], [idle, program.code.round_end].map(|it| code.address(it)));
                crowd.scatter(move |lane| {
                    let Some(at) = program.pass_turn(&mut positions[lane]) else { return end };
                    let is_able =
                        columns.cell(able + (at / WORD) as Slot, lane).get() >> (at % WORD) & 1
                            == 1;
                    select_unpredictable(program.is_called(at, is_able), turns[at], idle)
                });
            }
            Host::RunClock => {
                let end = code.address(program.code.round_end);
                crowd.scatter(move |lane| {
                    in_lane!(lane, |it| program.next_by_clock(it))
                        .map_or(end, |at| sprint.turns[at])
                });
            }
            Host::Judge(ending) => {
                let [a, b] = cells.columns().each(Side::BOTH.map(|side| standing(side) as Slot));
                crowd.jump_if(code.address(ending), move |lane| a.get(lane).min(b.get(lane)) <= 0);
            }
            Host::Finish(finish) => {
                crowd.each(move |lane| {
                    finishes[lane] = finish.or_else(|| match in_lane!(lane, |it| judge(it)) {
                        Next::End(end) => Some(Finish::End(end)),
                        _ => None,
                    });
                });
                crowd.leave();
            }
            Host::TurnTo(count, more, first) => {
                let count = cells.columns().of(count);
                crowd.each(move |lane| {
                    count.set(lane, count.get(lane) + more);
                    luck[lane].turn_to(first + count.get(lane) as u64);
                });
            }

            Host::Assign(ref change) => {
                let apply = change.applier(cells.columns());
                match change.unchanged {
                    Some(to) => crowd.jump_if(code.address(to), move |lane| {
                        let [old, new] = apply(lane);
                        (old == 0) == (new == 0)
                    }),
                    None => crowd.try_each(move |lane| (apply(lane)[1] < HUGE).then_some(()))?,
                }
            }
            Host::Restate(fighter) => {
                in_each!(|it| program.restate(it, it.registers[fighter as usize] as usize));
            }
            Host::Post { account, fighter, loss } => {
                let columns = cells.columns();
                let [fighter, loss, leg] = columns.each([fighter, loss, LEG as Slot]);
                crowd.each(move |lane| {
                    let (whose, loss) = ((account, hp(fighter.get(lane) as usize)), loss.get(lane));
                    program.sums_of(whose, loss > 0, leg.get(lane)).for_each(|sum| {
                        let sum = columns.cell(sprint.sums.start + sum as Slot, lane);
                        sum.set(sum.get() + loss.abs());
                    });
                });
            }
            Host::CallRoll => in_each!(|position| program.call_roll(position)),

            Host::First(slots, among, base) => {
                let [to, word] = cells.columns().each(slots);
                crowd.each(move |lane| {
                    to.set(lane, first_or(word.get(lane) as u64 & among, base, to.get(lane)));
                });
            }
            Host::Next(word, base, none) => {
                let [to, word] = cells.columns().each([target, word]);
                crowd.jump_if(code.address(none), move |lane| {
                    let bits = word.get(lane);
                    to.set(lane, first_or(bits as u64, base, to.get(lane)));
                    word.set(lane, bits & bits.wrapping_sub(1));
                    bits == 0
                });
            }
            Host::Mark(set, is_in) => {
                let columns = cells.columns();
                let target = columns.of(target);
                crowd.each(move |lane| {
                    let at = target.get(lane) as usize;
                    let (word, bit) = (columns.cell(set + (at / WORD) as Slot, lane), at % WORD);
                    word.set(word.get() & !(1 << bit) | i64::from(is_in) << bit);
                });
            }
            Host::JumpUnlessTargetIn(set, to) => {
                let columns = cells.columns();
                let target = columns.of(target);
                crowd.jump_if(code.address(to), move |lane| {
                    let at = target.get(lane) as usize;
                    columns.cell(set + (at / WORD) as Slot, lane).get() >> (at % WORD) & 1 == 0
                });
            }
            Host::Any(set, ref span) => aims::any(&mut self.lanes, set, span),
            Host::Least(set, sign) => {
                aims::least(&mut self.lanes, (set, opening.sets.words()), sign)
            }

            Host::Float(slots) => {
                let [to, top, bottom] = cells.columns().each(slots);
                crowd.try_each(move |lane| {
                    float(top.get(lane), bottom.get(lane)).map(|it| to.set(lane, it))
                })?;
            }
            Host::Weigh(slots) => {
                let [to, before, gate, weight] = cells.columns().each(slots);
                crowd.each(move |lane| {
                    let own = select_unpredictable(gate.get(lane) != 0, weight.get(lane), 0);
                    to.set(lane, (from_bits(before.get(lane)) + from_bits(own)).to_bits() as i64);
                });
            }
            Host::Heading(slots) => {
                let [to, total] = cells.columns().each(slots);
                crowd.each(move |lane| {
                    to.set(
                        lane,
                        (luck[lane].heading() * from_bits(total.get(lane))).to_bits() as i64,
                    );
                });
            }
            Host::Plan(ref offer, has_set) => in_each!(|it| {
                let targets = if has_set { it.set(Set::Targets) } else { Group::one(it.target()) };
                let pick = Pick { index: offer.index, targets, is_forced: offer.is_forced };
                it.agenda.push((offer.fighter as u8, pick));
            }),
            Host::Ask(_) => {}

            Host::Present(set) => {
                in_each!(|it| it.put_at(set as usize, program.everyone() - program.gone(it)));
            }
            Host::Lot(to) => {
                let to = cells.columns().of(to);
                crowd.each(move |lane| to.set(lane, luck[lane].word() as i64));
            }
            Host::LineUp([present, rolls]) => in_each!(|position| {
                let present = position.group_at(present as usize);
                let rows = (0..program.rows.len())
                    .filter(|&row| !(program.rows[row] & present).is_empty());
                let at = |index: usize| position.registers[rolls as usize + index];
                entrants.clear();
                entrants.extend(rows.map(|row| (at(2 * row), at(2 * row + 1) as u64, row)));
                program.line_up(entrants, program.everyone() - present, position);
            }),
            Host::Order(ref order) => {
                crowd.each(move |lane| positions[lane].order.extend_from_slice(order));
            }
        }
        Some(())
    }
}

impl Change {
    /// What makes the change in a lane, and returns the old value and the new.
    #[inline(always)]
    fn applier<const N: usize>(&self, columns: Columns<'_, N>) -> impl Fn(usize) -> [i64; 2] {
        let [by, amount, loss] = columns.each([self.by, self.amount, self.loss]);
        let (registers, [kept, sign], spares_fallen) =
            (&self.registers[..], self.factors, self.spares_fallen);
        #[inline(always)]
        move |lane| {
            let (register, [least, most]) = registers[by.get(lane) as usize];
            let register = columns.cell(register, lane);
            let old = register.get();
            let new =
                (old * kept + amount.get(lane).clamp(-HUGE, HUGE) * sign).min(most).max(least);
            let new = select_unpredictable(spares_fallen && old == 0, 0, new);
            register.set(new);
            loss.set(lane, old - new);
            [old, new]
        }
    }
}

#[inline(always)]
fn push<const N: usize>(columns: Columns<'_, N>, slots: &Slots, lane: usize, back: Label) {
    let depth = columns.cell(slots.depth, lane);
    debug_assert!((depth.get() as usize) < MOST_CALLS);
    columns.cell(slots.returns + depth.replace(depth.get() + 1) as Slot, lane).set(back.0.into());
}

/// The first fighter of a word that begins at `base`, if it has any.
#[inline(always)]
fn first_or(bits: u64, base: i64, otherwise: i64) -> i64 {
    select_unpredictable(bits != 0, base + i64::from(bits.trailing_zeros()), otherwise)
}
