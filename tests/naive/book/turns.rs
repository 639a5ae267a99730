//! The rules of order, turns and rounds: how one pick leads to the next.

use std::cmp::Reverse;

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::Scope;
use super::moves::Pick;
use super::position::{Ending, Pending, Position};
use super::sheets::{Book, Kind};

impl Book {
    pub(super) fn openings(&self) -> Chances<Position> {
        self.next_round(self.before_first_round())
    }

    /// For each pick, or pair of picks, the positions that follow and the chance of that pick.
    pub(super) fn play_level(&self, position: &Position) -> Vec<(Chances<Position>, RBig)> {
        if position.ending.is_some() {
            return Vec::new();
        }
        let scripts = self.pickers(position).map(|user| match user {
            Some(user) => self.picks(position, user),
            None => Chances::certain(None),
        });
        let [firsts, seconds] = scripts;
        let pairs = firsts.then(|first| seconds.clone().map(|second| [first.clone(), second]));
        pairs.into_iter().map(|(pair, share)| (self.play(position, &pair), share)).collect()
    }

    /// Who picks for each side, if anyone.
    pub(super) fn pickers(&self, position: &Position) -> [Option<usize>; 2] {
        [0, 1].map(|side| match self.simultaneous {
            true => Some(side),
            false => Some(position.waiting[0]).filter(|&user| self.fighters[user].side == side),
        })
    }

    /// The positions that follow from each side's pick.
    pub(super) fn play(&self, position: &Position, picks: &[Option<Pick>; 2]) -> Chances<Position> {
        let next = Position { level: position.level + 1, ..position.clone() };
        if self.simultaneous {
            return self.play_round(next, picks);
        }
        let user = position.waiting[0];
        let pick = picks[self.fighters[user].side].as_ref();
        self.make_move(next, user, pick).then(|now| self.after_move(now, user))
    }

    /// Ends the fight if a side has fallen, and otherwise takes the step.
    fn unless_over(
        &self,
        position: Position,
        step: impl FnOnce(Position) -> Chances<Position>,
    ) -> Chances<Position> {
        match self.verdict(&position) {
            Some(ending) => Chances::certain(position.ended(ending)),
            None => step(position),
        }
    }

    fn turn_triggers(&self, kind: Kind, position: Position, owner: usize) -> Chances<Position> {
        match self.verdict(&position) {
            Some(_) => Chances::certain(position),
            None => self.triggers(kind, Scope::new(self, &position, owner), position),
        }
    }

    /// The orders in which those who stand may act.
    fn initiative(&self, position: &Position) -> Chances<Vec<usize>> {
        let standing: Vec<_> = (0..self.fighters.len()).filter(|&f| position.stands(f)).collect();
        let rows: Vec<_> =
            standing.chunk_by(|&a, &b| self.fighters[a].row == self.fighters[b].row).collect();
        let mut rolls = Chances::certain(Vec::new());
        for copies in rows {
            let first = copies[0];
            let roll = Scope::new(self, position, first)
                .number(&self.fighters[first].initiative, position);
            rolls = rolls.then(|earlier| {
                roll.clone().map(|roll| [&earlier[..], &[(roll, copies)]].concat())
            });
        }
        rolls.then(|rolls| highest_first(&rolls))
    }

    fn next_round(&self, mut position: Position) -> Chances<Position> {
        if self.round_limit == Some(position.round) {
            return Chances::certain(position.ended(Ending::TimeUp));
        }
        position.round += 1;
        let ordered = if !self.initiative_each_round && position.round == 1 {
            self.initiative(&position).map(|order| Position { order, ..position.clone() })
        } else {
            Chances::certain(position)
        };
        ordered.then(|position| match self.simultaneous {
            true => self
                .turn_triggers(Kind::Start, position, 0)
                .then(|now| self.turn_triggers(Kind::Start, now, 1))
                .then(|now| self.unless_over(now, Chances::certain)),
            false => self
                .order_of_round(&position)
                .then(|waiting| self.next_turn(Position { waiting, ..position.clone() })),
        })
    }

    fn order_of_round(&self, position: &Position) -> Chances<Vec<usize>> {
        match self.initiative_each_round {
            true => self.initiative(position),
            false => Chances::certain(position.order.clone()),
        }
    }

    fn next_turn(&self, position: Position) -> Chances<Position> {
        let position = without_the_fallen(position);
        let Some(&user) = position.waiting.first() else { return self.next_round(position) };
        self.turn_triggers(Kind::Start, position, user).then(|now| {
            self.unless_over(now, |mut now| {
                if now.stands(user) {
                    return Chances::certain(without_the_fallen(now));
                }
                now.fighters[user].pending = None;
                self.next_turn(now)
            })
        })
    }

    fn after_move(&self, mut position: Position, user: usize) -> Chances<Position> {
        let pending = position.fighters[user].pending.take();
        if pending.is_some() && position.stands(user) {
            // After `again` the pick is like any other.
            position.fighters[user].pending = pending.filter(|&next| next != Pending::Again);
            return self.unless_over(without_the_fallen(position), Chances::certain);
        }
        self.turn_triggers(Kind::End, position, user).then(|mut now| {
            tick_cooldowns(&mut now, user);
            now.waiting.remove(0);
            self.unless_over(now, |now| self.next_turn(now))
        })
    }

    /// A simultaneous round, from the picks to the next picks.
    fn play_round(&self, mut position: Position, picks: &[Option<Pick>; 2]) -> Chances<Position> {
        for (fighter, pick) in position.fighters.iter_mut().zip(picks) {
            fighter.choice = pick.as_ref().map(|pick| pick.row);
        }
        let priority = |user: usize| picks[user].as_ref().map_or(0, |p| self.moves[p.row].priority);
        let orders = self.order_of_round(&position).map(|mut order| {
            order.sort_by_key(|&user| Reverse(priority(user)));
            order
        });
        let make_move = |now: Position, user: usize| match self.verdict(&now) {
            Some(_) => Chances::certain(now),
            None => self.make_move(now, user, picks[user].as_ref()),
        };
        orders
            .then(|order| {
                make_move(position.clone(), order[0]).then(|now| make_move(now, order[1]))
            })
            .then(|now| self.turn_triggers(Kind::End, now, 0))
            .then(|now| self.turn_triggers(Kind::End, now, 1))
            .then(|mut now| {
                for user in 0..2 {
                    tick_cooldowns(&mut now, user);
                    now.fighters[user].choice = None;
                }
                self.unless_over(now, |now| self.next_round(now))
            })
    }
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

fn without_the_fallen(mut position: Position) -> Position {
    let hp = position.hp();
    position.order.retain(|&fighter| hp[fighter] > 0);
    position.waiting.retain(|&fighter| hp[fighter] > 0);
    position
}

fn tick_cooldowns(position: &mut Position, user: usize) {
    position.fighters[user].cooldowns.retain(|_, turns| {
        *turns -= 1;
        *turns > 0
    });
}
