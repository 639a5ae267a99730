//! Replaces each formula whose value is a foregone conclusion, such as a When of `hp > 0`, by that
//! value. What a fight costs then turns on what it does, and not on how it was written.

use battle_formula::{Bounds, Node};

use crate::Side;
use crate::encounter::formula::Formula;
use crate::encounter::op::Traits;
use crate::encounter::program::Program;
use crate::encounter::register;

/// Says whether there was any such formula.
pub fn settle(program: &mut Program, traits: &Traits) -> bool {
    let mut has_settled = false;
    let mut always = program.bounds();
    let above_0 = |bounds: &mut Bounds| bounds.low = bounds.low.max(1.0);
    // Whoever a fighter speaks of as it picks is standing, unless it names them or a group.
    let (mut at_a_pick, defers) = (always.clone(), program.rules.defers_casualties);
    if !traits.has_reactions && !defers {
        let standing = (program.everyone() - program.watched - traits.lingering).iter();
        let counts = Side::BOTH.map(register::standing);
        standing.map(register::hp).chain(counts).for_each(|at| above_0(&mut at_a_pick[at]));
    }
    for (user, fighter) in program.fighters.iter_mut().enumerate() {
        for one in &mut fighter.moves {
            let bounds = if one.aim.is_per_hit { &always } else { &at_a_pick };
            has_settled |= settle_test(&mut one.when, bounds);
            has_settled |= settle_amount(&mut one.weight, &at_a_pick);
            has_settled |= settle_amount(&mut one.prefer, &at_a_pick);
        }
        let (hp, any_hp) = (register::hp(user), always[register::hp(user)]);
        for trigger in &mut fighter.triggers {
            if !trigger.cue.is_posthumous() && !defers {
                above_0(&mut always[hp]);
            }
            has_settled |= settle_test(&mut trigger.when, &always);
            always[hp] = any_hp;
        }
        fighter.triggers.retain(|trigger| trigger.when.node != Node::whole(0));
    }
    has_settled
}

/// A formula that may meet a fault is left to meet it.
fn bounds(formula: &Formula, registers: &[Bounds]) -> Bounds {
    match formula.node.may_fault(registers) {
        true => Bounds::ANY,
        false => formula.node.bounds(registers, &[]),
    }
}

fn settle_test(formula: &mut Formula, registers: &[Bounds]) -> bool {
    let bounds = bounds(formula, registers);
    let is_sure = !(bounds.may_hold() && bounds.may_fail());
    is_sure && replace(formula, bounds.may_hold().into())
}

fn settle_amount(formula: &mut Formula, registers: &[Bounds]) -> bool {
    let Bounds { low, high } = bounds(formula, registers);
    low == high && low.fract() == 0.0 && replace(formula, low as i64)
}

/// Says whether the formula read anything.
fn replace(formula: &mut Formula, value: i64) -> bool {
    let reads = formula.reads(Node::is_read);
    if formula.node != Node::whole(value) {
        *formula = Formula::new(Node::whole(value), formula.site);
    }
    reads
}
