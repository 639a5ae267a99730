//! The names of the Encounters sheet, and its column Before.

use battle_formula::{Action, Mistake, did_you_mean, name_key};
use rustc_hash::FxHashSet;

use super::moves::{MoveRow, read_before};
use super::spelling;
use crate::book::draft::Draft;
use crate::book::draft::columns::{BEFORE, ENCOUNTER};
use crate::book::findings::Findings;

/// The Before of each of these rows that has one, as a trigger for the leg at its place.
pub fn befores(
    draft: &Draft,
    rows: impl Iterator<Item = usize>,
    findings: &mut Findings,
) -> Vec<MoveRow> {
    let cells = rows
        .enumerate()
        .filter_map(|(leg, row)| Some((leg, draft.encounters.rows[row].get(BEFORE.name())?)));
    cells.map(|(leg, entry)| read_before(entry, leg as u8, findings)).collect()
}

/// Checks the encounters' names, and that each `restore` names a move of somebody's.
pub fn check(draft: &Draft, moves: &[MoveRow], befores: &[MoveRow], findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for entry in
        draft.encounters.rows.iter().map(|row| draft.encounters.cell_or_blank(row, &ENCOUNTER))
    {
        if findings
            .take(&entry, spelling::name(&entry))
            .is_some_and(|name| !seen.insert(name_key(&name)))
        {
            findings.error(
                &entry,
                entry.mistake("two encounters have this name", "rename or remove one"),
            );
        }
    }
    for script in befores.iter().flat_map(MoveRow::scripts) {
        for statement in &script.statements {
            let Action::Restore(Some((name, span))) = &statement.action else { continue };
            let limited = || moves.iter().filter(|row| row.uses.is_some()).map(|row| &row.name);
            if !moves.iter().any(|row| name_key(&row.name) == name_key(name)) {
                let cure = did_you_mean(name, limited().take(200))
                    .unwrap_or("name a move that has Uses".into());
                findings.error(
                    &script.entry,
                    Mistake::new(span, format!("nobody has a move called \"{name}\""), cure),
                );
            }
        }
    }
}
