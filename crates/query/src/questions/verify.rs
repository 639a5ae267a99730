//! Marks what other programs printed.

use battle_verify::{Marker, Output, Task};

use super::Found;
use crate::{Fight, Finding, Part, Session, Submission};

impl Session<'_> {
    pub(super) fn verify(&self, part: &Part, submissions: &[Submission]) -> Found {
        let fight = self.fight()?;
        let task = match (part, &fight) {
            (Part::Layer(level), _) => Task::Layer(*level),
            (Part::Walk(level), _) => Task::Count(*level),
            (Part::Win(side), Fight::Duel(battle)) => Task::Win(battle.find_fighter(side)?),
            (Part::Win(side), Fight::Book(fight)) => Task::Win(fight.find_side(side)?),
        };
        let marker = self.watcher.during("Working out the answer", || match &fight {
            Fight::Duel(battle) => Marker::duel(battle, task, &self.limits),
            Fight::Book(fight) => Marker::book(fight, task, &self.limits),
        })?;
        let mut outputs = Vec::new();
        for submission in submissions {
            match submission {
                Submission::Path(path) => outputs.extend(Output::all_at(path)?),
                Submission::Printed(name, bytes) => {
                    outputs.push(Output::from_bytes(name, bytes.clone()))
                }
            }
        }
        let total = Some(outputs.len() as u64);
        let marks = self.watcher.stepping("Marking", total, |step| marker.mark_all(&outputs, step));
        Ok(Finding::Marks { outputs, marks })
    }
}
