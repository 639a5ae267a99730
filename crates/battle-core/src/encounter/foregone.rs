//! Replaces each formula whose value is a foregone conclusion, such as a When of `hp > 0`, by that
//! value. What a fight costs then turns on what it does, and not on how it was written.

use battle_formula::{Bounds, Node};

use super::position::Position;
use super::program::{Formula, Program, register};
use crate::Side;

pub fn settle(program: &mut Program, start: &Position) {
    let each = program.registers.iter().zip(&start.registers).map(|(register, &start)| {
        let high = register.max.map_or(f64::INFINITY, |max| Bounds::whole(max).high);
        Bounds { high, ..Bounds::whole(register.min) }.or(Bounds::whole(start))
    });
    let mut always: Vec<_> = each.collect();
    always[register::ROUND].low = start.registers[register::ROUND] as f64;
    for side in Side::BOTH {
        always[register::standing(side)].high = program.sides[side].members.len() as f64;
    }
    // Whoever a fighter can name as it picks is standing.
    let mut at_a_pick = always.clone();
    let of_the_standing = register::standing(Side::A)..register::hp(program.fighters.len());
    at_a_pick[of_the_standing].iter_mut().for_each(|bounds| bounds.low = bounds.low.max(1.0));

    for (user, fighter) in program.fighters.iter_mut().enumerate() {
        for one in &mut fighter.moves {
            settle_test(&mut one.when, &at_a_pick);
            settle_amount(&mut one.weight, &at_a_pick);
            settle_amount(&mut one.prefer, &at_a_pick);
        }
        let mut in_a_trigger = always.clone();
        in_a_trigger[register::hp(user)] = at_a_pick[register::hp(user)];
        for triggers in &mut fighter.triggers {
            triggers.iter_mut().for_each(|trigger| settle_test(&mut trigger.when, &in_a_trigger));
            triggers.retain(|trigger| trigger.when.node != Node::whole(0));
        }
    }
}

/// A formula that may meet a fault is left to meet it.
fn bounds(formula: &Formula, registers: &[Bounds]) -> Bounds {
    match formula.node.may_fault(registers) {
        true => Bounds::ANY,
        false => formula.node.bounds(registers, &[]),
    }
}

fn settle_test(formula: &mut Formula, registers: &[Bounds]) {
    let bounds = bounds(formula, registers);
    if !(bounds.may_hold() && bounds.may_fail()) {
        *formula = Formula::new(Node::whole(bounds.may_hold().into()), formula.site);
    }
}

fn settle_amount(formula: &mut Formula, registers: &[Bounds]) {
    let Bounds { low, high } = bounds(formula, registers);
    if low == high && low.fract() == 0.0 {
        *formula = Formula::new(Node::whole(low as i64), formula.site);
    }
}
