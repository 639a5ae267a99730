//! The position from which a compiled fight starts.

use super::explorer::Explorer;
use super::group::Group;
use super::op::Set;
use super::path::Path;
use super::position::{Position, Sets, Stage};
use super::program::{Lead, Leg, Program};
use crate::{Error, Limits};

/// The work of finding out whether any dice come before the first pick.
const LOOK_AHEAD: u64 = 1_000_000;

impl Program {
    /// Before initiative. A fight that is taken up in its middle is at the moment of a pick, or leads
    /// straight to one once the order is rolled, unless that is given.
    pub fn opening(&self, order: Option<&[usize]>) -> Result<Position, Error> {
        let registers = self.registers.iter().map(|register| register.start);
        let mut position = Position::new(Stage::Running, Sets::new(self), registers);
        self.call_roll(&mut position);
        self.check_standing(&position, "")?;
        for (leg, Leg { name, .. }) in self.legs.iter().enumerate().skip(1) {
            let mut later = Path::at(position.clone());
            self.muster(&mut later, leg);
            self.check_standing(&later.position, &format!(" in {name}"))?;
        }
        let Some(resumption) = self.resumption else { return Ok(position) };
        if position.standing(resumption.turn.unwrap_or(Group::ALL)).is_empty() {
            return Err(Error::invalid("a fighter who is out has no turn", "name one who stands"));
        }
        if let Some(order) = order {
            self.check_order(&position, order)?;
            let others = position.set(Set::Everyone) - order.iter().copied().collect();
            position.order =
                order.iter().copied().chain(others.iter()).map(|it| it as u8).collect();
        }
        let mut explorer =
            Explorer::<f64>::new(self, &Limits { max_work: LOOK_AHEAD, ..Limits::default() });
        let picks = explorer.finish_level(Path::at(position.clone()), 1.0).ok();
        let sure = picks.filter(|picks| picks.len() == 1 && explorer.faults.is_empty());
        Ok(sure.and_then(|mut picks| picks.pop()).map_or(position, |(path, _)| path.position))
    }

    fn check_standing(&self, position: &Position, place: &str) -> Result<(), Error> {
        let empty = self.sides.iter().find(|side| position.standing(side.members).is_empty());
        empty.map_or(Ok(()), |side| {
            let problem = format!("nobody stands for {}{place}, so the fight is over", side.name);
            Err(Error::invalid(problem, "leave someone some HP, and out of reserve"))
        })
    }

    fn check_order(&self, position: &Position, order: &[usize]) -> Result<(), Error> {
        let left_out = position.set(Set::Standing).iter().find(|fighter| !order.contains(fighter));
        let (problem, cure): (String, _) = if matches!(self.lead, Lead::Toss) {
            (
                "the order is given, so there can be no toss for going first".into(),
                "drop one of the two",
            )
        } else if self.rules.is_timed {
            ("timed turns have no order".into(), "give FIGHTER.wait, or turn")
        } else if let Some(fighter) = left_out {
            (
                format!("the order leaves out {}", self.fighters[fighter].name),
                "name everyone who stands",
            )
        } else if self.rules.is_simultaneous && self.rules.rolls_each_round {
            ("the order is rolled each round, after both have picked".into(), "leave it out")
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem, cure))
    }
}
