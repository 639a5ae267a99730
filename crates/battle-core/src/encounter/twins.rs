//! Copies of a fighter that nothing tells apart. Sorting their HP turns n! positions into one.

use std::ops::Range;

use battle_formula::Node;
use battle_solve::lattice::AXES;

use super::group::Group;
use super::moves::{Among, Cue, Moment, Move, Select};
use super::op::Set;
use super::position::{Position, Stage};
use super::program::{Lead, Program};
use super::register::{hp, standing};
use super::summary::{Sight, Touch, Usage};
use crate::Side;

/// The rows of twins. A small fight has none, as there every HP is a counter, which is faster.
pub fn find(program: &Program, start: &Position, usages: &[Usage]) -> Vec<Range<usize>> {
    let traits = &program.code.traits;
    // Each of these could hurt one copy between the turns of two.
    let interrupts = traits.has_reactions
        || traits.has_swaps
        || traits.settles_falls
        || program.rules.is_timed
        || program.rules.is_simultaneous;
    if program.fighters.len() <= AXES || interrupts {
        return Vec::new();
    }
    let is_in_turn = |cue| [Moment::Start, Moment::End].map(Cue::own).contains(&cue);
    let rows = program.rows.iter().filter(|copies| copies.len() > 1).filter_map(|&copies| {
        let row = copies.first().map(|first| first..first + copies.len())?;
        let is_unseen = |index: usize| usages[index].sight == Sight::Nothing;
        let is_plain = |copy: usize| {
            start.registers[hp(copy)] == start.registers[hp(row.start)]
                && (is_unseen(hp(copy)) && !usages[hp(copy)].is_affected)
                && program.fighters[copy].registers.clone().all(is_unseen)
                && program.fighters[copy].triggers.iter().all(|it| is_in_turn(it.cue))
        };
        // An order given from outside may have put others between them.
        let places: Vec<_> = (0..start.order.len()).filter(|&at| copies.has(start.order[at].into())).collect();
        let is_led_apart = matches!(program.lead, Lead::These(leaders) if ![Group::NONE, copies].contains(&(leaders & copies)));
        (row.clone().all(is_plain)
            && places.windows(2).all(|pair| pair[0] + 1 == pair[1])
            && !is_led_apart
            && (traits.returning & copies).is_empty()
            && program.moves().all(|one| (one.reach & copies).is_empty() || strikes_fairly(program, one))
            && are_written_alike(program, &row))
        .then_some(row)
    });
    rows.collect()
}

/// Whether the copies have the same formulas, and no formula has a case for one of them.
fn are_written_alike(program: &Program, row: &Range<usize>) -> bool {
    let formulas = |ops: Range<usize>| {
        let mut all = Vec::new();
        for op in &program.code.ops[ops] {
            program.touches(op, &mut |touch| {
                if let Touch::Asks(formula, _) = touch {
                    all.push(&formula.node);
                }
            });
        }
        all
    };
    let tells_apart = |node: &Node| match node {
        Node::Switch(_, cases) => {
            cases.get(row.clone()).is_some_and(|own| own.iter().any(|it| *it != own[0]))
        }
        _ => false,
    };
    let own = |copy: usize| formulas(program.code.parts[copy].ops.clone());
    let (first, everywhere) = (own(row.start), formulas(0..program.code.ops.len()));
    row.clone().all(|copy| own(copy) == first)
        && !everywhere.iter().any(|it| it.contains(&tells_apart))
}

fn strikes_fairly(program: &Program, one: &Move) -> bool {
    // Striking several goes in table order, which must change nothing from one strike to the next.
    let is_orderless = || {
        let is_counted = |index| one.amounts().any(|formula| formula.mentions(index));
        one.on_hit.is_empty()
            && one.on_miss.is_empty()
            && one.heal.is_none()
            && program.triggers().all(|trigger| trigger.cue.moment != Moment::Hit)
            && !Side::BOTH.map(standing).into_iter().any(is_counted)
    };
    one.aim.among == Among::Foes
        && one.aim.select == Select::Any
        && !one.aim.is_weighed
        && (one.aim.count == 1 || is_orderless())
}

/// Gives the highest HP to the first copy, and so on down, at a pick or an ending.
pub fn sort(program: &Program, row: &Range<usize>, position: &mut Position) {
    position.registers[hp(row.start)..hp(row.end)].sort_unstable_by(|a, b| b.cmp(a));
    if position.stage != Stage::Pick {
        return;
    }
    let able =
        row.start..row.start + row.clone().filter(|&copy| position.has(Set::Able, copy)).count();
    for copy in row.clone() {
        let stands = position.registers[hp(copy)] > 0;
        position.mark(Set::Standing, copy, stands);
        position.mark(Set::Fallen, copy, !stands);
        position.mark(Set::Able, copy, able.contains(&copy));
    }
    // Those who are yet to act are the last of those who can.
    let places =
        position.order.iter_mut().rev().filter(|fighter| row.contains(&usize::from(**fighter)));
    places.zip(able.rev()).for_each(|(place, copy)| *place = copy as u8);
    let actor = usize::from(position.order[usize::from(position.cursor) - 1]);
    if row.contains(&actor) {
        position.step = program.code.at(program.code.parts[actor].seat.menu) - 1;
    }
}
