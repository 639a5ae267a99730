//! Triggers, and the settling of what they and moves leave behind.

use super::chances::Chances;
use super::evaluate::Scope;
use super::position::Position;
use super::sheets::{Book, Event, Kind, Whose};
use super::turns::Step;

/// A trigger's chance to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cue {
    owner: usize,
    row: usize,
    /// The fighter to whom the event happens.
    subject: usize,
}

impl Book {
    /// The subject's own triggers for an event, then the others', owner by owner.
    pub(super) fn cues(&self, event: Event, subject: usize) -> Vec<Cue> {
        let others = self.everyone().filter(|&other| other != subject).map(|other| {
            (other, if self.are_enemies(other, subject) { Whose::Foe } else { Whose::Ally })
        });
        let of_owner = |(owner, whose)| {
            let rows = self.rows_of(owner, Kind::Trigger(whose, event));
            rows.map(move |row| Cue { owner, row, subject })
        };
        [(subject, Whose::Own)].into_iter().chain(others).flat_map(of_owner).collect()
    }

    /// Runs a row unless something bars it. `strike` is the one that sets off a `hit` trigger.
    pub(super) fn trigger(
        &self,
        mut at: Position,
        Cue { owner, row, subject }: Cue,
        strike: Option<Scope>,
    ) -> Chances<Position> {
        let trigger = &self.moves[row];
        let Kind::Trigger(whose, event) = trigger.kind else { panic!("no trigger") };
        let is_awake = match (whose, event) {
            (Whose::Own, Event::Fall) => at.is_fallen(owner),
            (Whose::Own, Event::Down) => at.is_fallen(owner) && !at.acts(owner),
            (Whose::Own, Event::Start | Event::End) => at.acts(owner),
            (_, Event::Start | Event::End) => at.stands(owner) && at.acts(subject),
            _ => at.stands(owner),
        };
        let mut scope = Scope::new(self, &at, owner).in_row(row).aimed_at(subject);
        if let Some(Scope { user: attacker, roll, .. }) = strike {
            scope = match whose {
                Whose::Own => Scope { roll, foe: attacker, target: attacker, ..scope },
                Whose::Ally => Scope { roll, foe: attacker, ..scope },
                Whose::Foe => Scope { roll, ..scope },
            };
        }
        if !is_awake || !self.has_uses(&at, owner, row) || !scope.holds(&trigger.when, &at).only() {
            return Chances::certain(at);
        }
        self.spend_use(&mut at, owner, row);
        scope.run(&trigger.effect, at)
    }

    pub(super) fn hit_triggers(&self, strike: Scope, position: Position) -> Chances<Position> {
        let cues = self.cues(Event::Hit, strike.target);
        Chances::certain(position).then_each(cues, |now, cue| self.trigger(now, cue, Some(strike)))
    }

    /// Schedules the next thing to be settled, and another look after it, or judges the fight.
    pub(super) fn settle(&self, mut position: Position) -> Position {
        let fallen = self.everyone().find(|&one| position.fighters[one].has_unsettled_fall);
        if let Some(fallen) = fallen.filter(|_| !position.holds_casualties) {
            position.schedule(&[Step::Fall(fallen), Step::Settle]);
            return position;
        }
        while let Some(reaction) = position.reactions.pop_front() {
            if self.can_react(&position, reaction) {
                position.schedule(&[Step::PickReaction(reaction), Step::Settle]);
                return position;
            }
        }
        match self.verdict(&position) {
            Some(ending) if !position.holds_casualties => self.end(position, ending),
            _ => position,
        }
    }

    pub(super) fn deal_with_fall(
        &self,
        mut position: Position,
        fallen: usize,
    ) -> Chances<Position> {
        position.fighters[fallen].has_unsettled_fall = false;
        position.fighters[fallen].times_fallen += 1;
        // Only its own triggers can raise it here, and they come first.
        let cues = self.cues(Event::Fall, fallen);
        Chances::certain(position).then_each(cues, |now, cue| match now.is_fallen(fallen) {
            true => self.trigger(now, cue, None),
            false => Chances::certain(now),
        })
    }
}
