//! Finds what can happen in a fight at all, so that the rules can leave out the rest.

use crate::Side;
use crate::encounter::group::Group;
use crate::encounter::moves::{Action, Among, Cue, Moment, Move};
use crate::encounter::op::{Assignment, Change, Traits};
use crate::encounter::program::{Combatant, Holds, Program};
use crate::encounter::register::FOE;

pub fn of(program: &Program) -> Traits {
    let has_reactions = program.moves().any(|one| one.ways.as_reaction);
    let has_swaps = program.has_statement(|action| matches!(action, Action::Swap(_)));
    let hears_falls = program.triggers().any(|trigger| trigger.cue.moment == Moment::Fall);
    let topples =
        |action: &Action| matches!(action, Action::Assign(one) if may_topple(program, one));
    let is_reserve = |&index: &usize| matches!(program.registers[index].holds, Holds::InReserve(_));
    let benches = |action: &Action| matches!(action, Action::Assign(one) if one.slot.registers.iter().any(is_reserve));
    let hurts_own_side = |one: &Move| one.damage.is_some() && one.aim.among != Among::Foes;
    let reach = |test: &dyn Fn(&Move) -> bool| {
        program.moves().filter(|one| test(one)).fold(Group::NONE, |all, one| all | one.reach)
    };
    let wakes = |fighter: &usize| {
        program.fighters[*fighter].triggers.iter().any(|one| one.cue == Cue::own(Moment::Down))
    };
    let returning = reach(&raises) | program.everyone().iter().filter(wakes).collect();
    let mut lingering = program.lingering | returning | reach(&|one| one.aim.among.revives());
    // Where the fight can go on with no enemy standing, `foe` is the first in the table.
    if (has_reactions || hears_falls || program.rules.defers_casualties) && faces(program) {
        let foes = program.legs.iter().map(|leg| leg.present & program.sides[Side::B].members);
        let teams = program.sides.iter().map(|side| side.members).chain(foes);
        lingering = lingering | teams.filter_map(|team| team.first()).collect();
    }
    // Before runs for the fallen too, and may raise them.
    if program.triggers().any(|trigger| matches!(trigger.cue.moment, Moment::Before(_))) {
        lingering = lingering | program.sides[Side::A].members;
    }
    Traits {
        has_reactions,
        has_swaps,
        reserves_only_swap: !program.has_statement(benches)
            && !program.everyone().iter().any(|it| wakes(&it)),
        settles_falls: hears_falls
            || program.fighters.iter().any(|it| it.own.times_fallen.is_some()),
        is_steady: !(has_reactions
            || has_swaps
            || program.has_statement(topples)
            || program.moves().any(hurts_own_side)),
        returning,
        lingering,
    }
}

/// Whether it may make someone stop standing.
fn may_topple(program: &Program, one: &Assignment) -> bool {
    one.slot.registers.iter().any(|&index| match program.registers[index].holds {
        Holds::Hp(_) => one.change != Change::Add || one.formula.node.bounds(&[], &[]).low < 0.0,
        holds => matches!(holds, Holds::InReserve(_)),
    })
}

fn raises(one: &Move) -> bool {
    let revives =
        |action: &Action| matches!(action, Action::Assign(assignment) if assignment.revives);
    one.aim.among.revives()
        && (one.heal.is_some() || one.statements().any(|it| it.has(&|it| revives(&it.action))))
}

fn faces(program: &Program) -> bool {
    let in_moves = |one: &Move| {
        one.mentions(FOE) || [&one.when, &one.weight, &one.prefer].iter().any(|it| it.mentions(FOE))
    };
    let in_delay = |fighter: &Combatant| fighter.delay.iter().any(|delay| delay.mentions(FOE));
    program.moves().any(in_moves)
        || program.triggers().any(|trigger| trigger.mentions(FOE))
        || program.fighters.iter().any(in_delay)
}
