//! Copies of a fighter that nothing tells apart. Sorting their HP turns n! positions into one.

use std::ops::Range;

use battle_formula::Node;
use battle_solve::lattice::AXES;

use super::position::Position;
use super::program::{Among, Combatant, Group, Moment, Move, Program, Select, register};
use crate::Side;

/// The rows of twins. A small fight has none, as there every HP is a counter, which is faster.
pub fn find(
    program: &Program,
    start: &Position,
    is_unseen: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    if program.fighters.len() <= AXES {
        return Vec::new();
    }
    let rows = program.rows.iter().filter(|row| {
        let hp = |copy: usize| start.registers[register::hp(copy)];
        let copies = &program.fighters[(*row).clone()];
        // An order given from outside may have put others between them.
        let places: Vec<_> =
            (0..start.order.len()).filter(|&at| row.contains(&start.order[at].into())).collect();
        row.len() > 1
            && (*row).clone().all(|copy| hp(copy) == hp(row.start))
            && places.windows(2).all(|pair| pair[0] + 1 == pair[1])
            && copies.iter().all(|copy| copy.registers.clone().all(&is_unseen))
            && are_treated_alike(program, row)
    });
    rows.cloned().collect()
}

/// Whether the copies' HP is seen by nothing, and changed only by strikes that favour none.
fn are_treated_alike(program: &Program, row: &Range<usize>) -> bool {
    let copies: Group = row.clone().collect();
    let is_copy =
        |index: usize| program.fighter_of_hp(index).is_some_and(|fighter| copies.has(fighter));
    let tells_apart = |node: &Node| match node {
        Node::Register(index) => is_copy(*index),
        Node::Switch(_, variants) => {
            variants.get(row.clone()).is_some_and(|own| own.iter().any(|v| *v != own[0]))
        }
        _ => false,
    };
    let is_fair = |fighter: &Combatant| {
        fighter.formulas().all(|(formula, _)| !formula.reads(tells_apart))
            && fighter
                .instructions()
                .all(|instruction| !instruction.written().into_iter().any(is_copy))
            && fighter
                .moves
                .iter()
                .all(|one| one.reach.0 & copies.0 == 0 || strikes_fairly(program, one))
    };
    let first = &program.fighters[row.start];
    let acts_alike = |copy: &Combatant| {
        copy.formulas().zip(first.formulas()).all(|((a, _), (b, _))| a.node == b.node)
            && copy.moves.iter().all(|one| one.heal.is_none())
    };
    let is_led_apart = matches!(&program.lead, super::program::Lead::These(leaders)
        if ![0, copies.0].contains(&(leaders.0 & copies.0)));
    !is_led_apart
        && program.fighters.iter().all(is_fair)
        && program.fighters[row.clone()].iter().all(acts_alike)
}

fn strikes_fairly(program: &Program, one: &Move) -> bool {
    // Striking everyone goes in table order, which must change nothing from one strike to the next.
    let is_orderless = || {
        let counts = Side::BOTH.map(|side| Node::Register(register::standing(side)));
        one.on_hit.is_empty()
            && one.on_miss.is_empty()
            && one.heal.is_none()
            && one
                .reach
                .iter()
                .all(|target| program.fighters[target].triggers[Moment::Hit as usize].is_empty())
            && one.amounts().skip(2).all(|formula| !formula.reads(|node| counts.contains(node)))
    };
    one.aim.among == Among::Foes
        && (one.aim.select == Select::Any || (one.aim.select == Select::All && is_orderless()))
}

/// Gives the highest HP to the first copy, and so on down, at a pick or an ending.
pub fn sort(program: &Program, row: &Range<usize>, position: &mut Position) {
    position.registers[register::hp(row.start)..register::hp(row.end)]
        .sort_unstable_by(|a, b| b.cmp(a));
    for copy in row.clone() {
        let keeps_stats = position.stands(copy) && position.end().is_none();
        for index in program.fighters[copy].registers.clone() {
            position.registers[index] =
                if keeps_stats { program.registers[index].start } else { 0 };
        }
    }
    // Those who are yet to act are the last of those who stand.
    let standing = position.standing(row.clone().collect()).len();
    let places =
        position.order.iter_mut().rev().filter(|fighter| row.contains(&usize::from(**fighter)));
    places
        .zip((row.start..row.start + standing).rev())
        .for_each(|(place, copy)| *place = copy as u8);
    if let Some(&actor) = position.order.get(usize::from(position.cursor)) {
        position.registers[register::ACTOR] = actor.into();
    }
}
