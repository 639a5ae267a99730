//! The position from which a compiled fight starts.

use super::mid_fight::MidFight;
use crate::encounter::position::{Phase, Position};
use crate::encounter::program::{Lead, Program, register};
use crate::{Error, Side};

/// Before initiative, or if `start` is given, at the moment of a pick.
pub fn opening(program: &Program, start: Option<&MidFight>) -> Result<Position, Error> {
    let mut position =
        Position::new(Phase::Toss, program.registers.iter().map(|r| r.start).collect());
    for side in Side::BOTH {
        let standing = position.standing(program.sides[side].members).len();
        position.registers[register::standing(side)] = standing as i64;
        if standing == 0 {
            let problem =
                format!("nobody stands for {}, so the fight is over", program.sides[side].name);
            return Err(Error::invalid(problem, "leave someone some HP"));
        }
    }
    let Some(start) = start else { return Ok(position) };
    if let Lead::Toss(_) = program.lead {
        return Err(Error::invalid(
            "a fight that is under way has no toss for going first",
            "give its order instead",
        ));
    }

    let everyone = 0..program.fighters.len();
    position.order = match &start.order {
        Some(order) => order.iter().map(|&fighter| fighter as u8).collect(),
        None => program.led(&position, everyone.clone()),
    };
    let is_left_out =
        |fighter: &usize| position.stands(*fighter) && !position.order.contains(&(*fighter as u8));
    if let Some(fighter) = everyone.into_iter().find(is_left_out) {
        let problem = format!("the order leaves out {}", program.fighters[fighter].name);
        return Err(Error::invalid(problem, "name everyone who stands"));
    }
    let acts = |&fighter: &u8| {
        position.stands(fighter.into()) && start.turn.is_none_or(|turn| turn.has(fighter.into()))
    };
    let cursor = position.order.iter().position(acts);
    let cursor = cursor
        .ok_or_else(|| Error::invalid("a fighter who is out has no turn", "name one who stands"))?;
    (position.cursor, position.registers[register::ACTOR]) =
        (cursor as u8, position.order[cursor].into());
    if program.rules.is_simultaneous && program.rules.rolls_each_round {
        position.order.clear();
    }
    program.await_pick(&mut position);
    Ok(position)
}
