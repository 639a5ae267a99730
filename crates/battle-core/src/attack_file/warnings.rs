//! What an attack file says that its author may not have meant.

use battle_table::{Column, Diagnostic, Table};

use super::beyond;
use super::columns::*;
use crate::Attack;
use crate::doubts::{self, Doubt};

/// The warnings about a table whose rows gave these attacks, unless a doubt is too great to pass.
pub fn about(table: &mut Table, attacks: &[Attack]) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = beyond::warnings(table);
    warnings.extend_from_slice(table.warnings());
    warnings.extend(first(table, &ACCURACY, |cells| doubts::about_scale(cells, false))?);
    warnings.extend(first(table, &CRIT_CHANCE, |cells| doubts::about_scale(cells, true))?);
    warnings.extend(first(table, &DAMAGE, doubts::about_dates)?);
    warnings.extend(doubt_a_bonus(table));
    warnings.extend(doubt_a_short_row(table));
    warnings.extend(doubt_the_sign(table, attacks));
    Ok(warnings)
}

fn first(
    table: &Table,
    column: &Column,
    find: impl FnOnce(&[&str]) -> Vec<Doubt>,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let cells: Vec<_> = table.rows().filter_map(|row| row.get(column)).collect();
    let texts: Vec<_> = cells.iter().map(|cell| cell.text()).collect();
    let Some(doubt) = find(&texts).into_iter().next() else { return Ok(None) };
    let diagnostic = cells[doubt.cell].error(doubt.problem, doubt.cure);
    if doubt.is_fatal { Err(diagnostic) } else { Ok(Some(diagnostic)) }
}

/// In a d20 game, `+5` is added to a roll against the foe's armour.
fn doubt_a_bonus(table: &Table) -> Option<Diagnostic> {
    const LARGEST_BONUS: f64 = 30.0;
    table.rows().filter_map(|row| row.get(&ACCURACY)).find_map(|cell| {
        let is_signed = cell.text().trim_start_matches('\'').starts_with(['+', '＋']);
        let bonus = cell.decimal().ok()?.to_f64();
        (is_signed && bonus <= LARGEST_BONUS).then(|| {
            let cure = format!(
                "drop the + if you mean that; for a bonus to a roll, write it like \
                 d20+{bonus} >= 15 and {}",
                beyond::CURE
            );
            cell.error(format!("is read as a {bonus}% chance to hit"), cure)
        })
    })
}

/// A cell that is left out, rather than left blank, moves the others under the wrong headings.
fn doubt_a_short_row(table: &Table) -> Option<Diagnostic> {
    table.rows().find_map(|row| {
        let columns = [PP, COST, DAMAGE, FIRST_USAGE];
        let missing = columns.iter().find(|column| row.stops_before(column))?.name();
        let problem = format!("the row stops before its {missing}, which is read as 0");
        let cure = "check that each value is under its heading, and fill in the rest";
        Some(Diagnostic::new(table.file(), problem, cure).at_line(row.line()))
    })
}

/// Costs written without their sign turn every attack into a gain.
fn doubt_the_sign(table: &Table, attacks: &[Attack]) -> Option<Diagnostic> {
    if attacks.iter().any(|attack| attack.cost() > 0) {
        return None;
    }
    let gains = |attack: &Attack| attack.spec().pp > 0 && !attack.is_refill();
    let (row, _) = table.rows().zip(attacks).find(|(_, attack)| gains(attack))?;
    let problem = "makes a damaging attack gain PP, and nothing here costs any";
    Some(match row.get(&PP) {
        Some(cell) => cell.error(problem, "for a cost, add a minus sign or head the column Cost"),
        None => row.get(&COST)?.error(problem, "for a cost, drop the minus sign"),
    })
}
