//! The command that marks what other programs printed.

use std::io::Read;
use std::path::{Path, PathBuf};

use battle_core::Error;
use battle_report::results;
use battle_verify::{MAX_OUTPUT_BYTES, Marker, Output, Task, Verdict};

use super::{Context, Done};
use crate::args::Part;
use crate::failure::Failure;
use crate::progress::{with_bar, with_spinner};
use crate::setup::Fight;

impl Context<'_> {
    pub(super) fn verify(&self, part: &Part) -> Done {
        let fight = self.fight()?;
        let (task, files) = match (part, &fight) {
            (Part::Part1 { level, outputs }, _) => (Task::Layer(*level), &outputs.files[..]),
            (Part::Part2 { level, outputs }, _) => {
                (Task::Count(*level), without_order(&outputs.files))
            }
            (Part::Part3 { fighter, outputs }, Fight::Duel(battle)) => {
                (Task::Win(battle.find_fighter(fighter)?), &outputs.files[..])
            }
            (Part::Part3 { fighter, outputs }, Fight::Book(fight)) => {
                (Task::Win(fight.find_side(fighter)?), &outputs.files[..])
            }
        };
        let marker = with_spinner("Working out the answer", || match &fight {
            Fight::Duel(battle) => Marker::duel(battle, task, &self.limits),
            Fight::Book(fight) => Marker::book(fight, task, &self.limits),
        })?;
        let outputs = files.iter().map(|file| outputs_at(file)).collect::<Result<Vec<_>, _>>()?;
        let outputs: Vec<_> = outputs.into_iter().flatten().collect();
        let marks = with_bar("Marking", Some(outputs.len() as u64), |bar| {
            marker.mark_all(&outputs, || bar.inc(1))
        });

        let having =
            |verdict| outputs.iter().zip(&marks).filter(move |row| row.1.verdict == verdict);
        let failure = match (having(Verdict::Nothing).next(), having(Verdict::Wrong).count()) {
            (Some((output, mark)), _) => {
                let problem = format!("{} holds nothing to mark", output.name());
                Some(Error::invalid(problem, mark.problem.as_deref().unwrap_or_default()).into())
            }
            (None, 0) => None,
            (None, wrong) => Some(Failure::NoAnswer(format!("Wrong: {wrong} of {}", marks.len()))),
        };
        self.print_then(results::marks(&outputs, &marks, &self.style)?, failure)
    }
}

/// `verify part2 8 bfs FILE` copies the program's own arguments, and the order changes no count.
fn without_order(files: &[PathBuf]) -> &[PathBuf] {
    let is_order = |word: &Path| {
        ["bfs", "dfs"].iter().any(|order| word.as_os_str().eq_ignore_ascii_case(order))
    };
    match files {
        [first, rest @ ..] if !rest.is_empty() && is_order(first) && !first.exists() => rest,
        all => all,
    }
}

fn outputs_at(path: &Path) -> Result<Vec<Output>, Error> {
    if path != Path::new("-") {
        return Output::all_at(path);
    }
    let mut bytes = Vec::new();
    let read = std::io::stdin().take(MAX_OUTPUT_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|why| {
        Error::invalid(format!("cannot read standard input: {why}"), "name a file")
    })?;
    Ok(vec![Output::from_bytes("-", bytes)])
}
