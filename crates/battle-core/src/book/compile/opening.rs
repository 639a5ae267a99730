//! The position from which a compiled fight starts.

use super::mid_fight::MidFight;
use crate::encounter::position::{Phase, Position};
use crate::encounter::program::{Group, Lead, Program, register};
use crate::{Error, Side};

/// Before initiative. If `start` is given, it is at the moment of a pick, or leads straight to one
/// once the order is rolled.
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
    let everyone: Group = (0..program.fighters.len()).collect();
    if position.standing(Group(program.resumes_with.0 & everyone.0)).first().is_none() {
        return Err(Error::invalid("a fighter who is out has no turn", "name one who stands"));
    }
    position.resumes = true;
    let order = match &start.order {
        Some(_) if matches!(program.lead, Lead::Toss(_)) => {
            let problem = "the order is given, so there can be no toss for going first";
            return Err(Error::invalid(problem, "drop one of the two"));
        }
        Some(order) => {
            let mut standing = position.standing(everyone).iter();
            if let Some(fighter) = standing.find(|fighter| !order.contains(fighter)) {
                let problem = format!("the order leaves out {}", program.fighters[fighter].name);
                return Err(Error::invalid(problem, "name everyone who stands"));
            }
            Some(order.iter().map(|&fighter| fighter as u8).collect())
        }
        None => program.sure_order(&position),
    };
    let rolls_after_picks = program.rules.is_simultaneous && program.rules.rolls_each_round;
    if rolls_after_picks && start.order.is_some() {
        let problem = "the order is rolled each round, after both have picked";
        return Err(Error::invalid(problem, "leave it out"));
    } else if rolls_after_picks && matches!(program.lead, Lead::These(_)) {
        program.resume(&mut position);
    } else if let Some(order) = order {
        position.order = order;
        program.resume(&mut position);
    }
    Ok(position)
}
