//! Who goes when: Initiative, swapping, and the clock of timed turns.

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::Scope;
use super::formula::Action;
use super::position::Position;
use super::sheets::{Book, Event, Group, IN_RESERVE, Kind, Move, Turns, WAIT, Whose};
use super::turns::Step;

const TICKS_IN_A_ROUND: i64 = 100;

impl Book {
    pub(super) fn initiative(&self, position: &Position) -> Chances<Vec<usize>> {
        let mut placed: Vec<_> = self.everyone().collect();
        placed.retain(|&one| self.keeps_its_place(position, one));
        let mut rolls = Chances::certain(Vec::new());
        for copies in placed.chunk_by(|&a, &b| self.fighters[a].row == self.fighters[b].row) {
            let roller = *copies.iter().find(|&&copy| position.stands(copy)).unwrap_or(&copies[0]);
            let roll = Scope::new(self, position, roller)
                .number(&self.fighters[roller].initiative, position);
            rolls = rolls.then(|earlier| {
                roll.clone().map(|roll| [&earlier[..], &[(roll, copies)]].concat())
            });
        }
        rolls.then(|rolls| highest_first(&rolls))
    }

    pub(super) fn order_of_round(&self, position: &Position) -> Chances<Vec<usize>> {
        match self.initiative_each_round {
            true => self.initiative(position),
            false => Chances::certain(position.order.clone()),
        }
    }

    /// A place in which nothing can happen any more must not tell two positions apart.
    fn keeps_its_place(&self, position: &Position, fighter: usize) -> bool {
        !position.is_fallen(fighter)
            || self.casualties_wait
            || self.moves.iter().any(minds_the_fallen)
    }

    pub(super) fn without_dead_places(&self, mut position: Position) -> Position {
        let kept: Vec<_> =
            self.everyone().map(|one| self.keeps_its_place(&position, one)).collect();
        position.order.retain(|&fighter| kept[fighter]);
        position.waiting.retain(|&fighter| kept[fighter]);
        position
    }

    pub(super) fn swap(&self, position: &mut Position, user: usize, target: usize) {
        if !position.is_in_reserve(target) {
            return;
        }
        self.store(position, user, IN_RESERVE, 1);
        self.store(position, target, IN_RESERVE, 0);
        for place in position.order.iter_mut().chain(&mut position.waiting) {
            if *place == user {
                *place = target;
            } else if *place == target {
                *place = user;
            }
        }
        for plan in position.fighters.iter_mut().filter_map(|fighter| fighter.plan.as_mut()) {
            if self.moves[plan.row].target.group != Group::User {
                plan.targets.iter_mut().filter(|one| **one == user).for_each(|one| *one = target);
                plan.targets.sort_unstable();
                plan.targets.dedup();
            }
        }
    }

    /// Runs the clock to the next turn or to the end of the round, and schedules that.
    pub(super) fn run_clock(&self, position: &mut Position) {
        let shortest = position.fighters.iter().map(|fighter| fighter.stats[WAIT]).min().unwrap();
        let ticks = shortest.min(TICKS_IN_A_ROUND - position.ticks);
        position.ticks += ticks;
        position.fighters.iter_mut().for_each(|fighter| fighter.stats[WAIT] -= ticks);
        match position.fighters.iter().position(|fighter| fighter.stats[WAIT] == 0) {
            Some(one) => position.schedule(&[
                Step::TurnComes(one),
                Step::GoOn(one),
                Step::AddDelay(one),
                Step::RunClock,
            ]),
            None => position.ticks = 0,
        }
    }

    pub(super) fn add_delay(&self, position: Position, fighter: usize) -> Chances<Position> {
        let Turns::Timed { delay } = &self.turns else { return Chances::certain(position) };
        Scope::new(self, &position, fighter).whole(delay, &position).map(|delay| {
            let mut after = position.clone();
            self.add(&mut after, fighter, WAIT, delay.max(1));
            after
        })
    }
}

/// Whether the row can raise a fallen fighter, give it something to do, or hand on its place.
fn minds_the_fallen(row: &Move) -> bool {
    let mut statements = [&row.on_hit, &row.on_miss, &row.effect].into_iter().flatten();
    row.target.group.raises_the_fallen()
        || matches!(row.kind, Kind::Trigger(Whose::Own, Event::Fall | Event::Down))
        || statements.any(|statement| matches!(statement.action, Action::Swap))
}

/// Orders rows of copies by their rolls, each row tied for the lead being as likely to go next.
fn highest_first(rolls: &[(RBig, &[usize])]) -> Chances<Vec<usize>> {
    let Some(highest) = rolls.iter().map(|(roll, _)| roll).max() else {
        return Chances::certain(Vec::new());
    };
    Chances::uniform((0..rolls.len()).filter(|&row| rolls[row].0 == *highest)).then(|leader| {
        let mut others = rolls.to_vec();
        let (_, copies) = others.remove(leader);
        highest_first(&others).map(|rest| [copies, &rest].concat())
    })
}
