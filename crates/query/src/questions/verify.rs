//! Marks what other programs printed.

use battle_verify::{Marker, Output, Task};

use super::{Found, side_named};
use crate::{Finding, Part, Session, Submission};

impl Session<'_> {
    pub(super) fn verify(&self, part: &Part, submissions: &[Submission]) -> Found {
        let fight = self.fight()?;
        let task = match part {
            Part::Layer(level) => Task::Layer(*level),
            Part::Walk(level) => Task::Count(*level),
            Part::Win(side) => Task::Win(side_named(&fight, side)?),
        };
        let marker = self
            .watcher
            .during("Working out the answer", || Marker::new(&fight, task, &self.limits))?;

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
