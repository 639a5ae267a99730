//! Finds a row that only sums up those above it, and would be played as a move or a fighter.

use battle_formula::name_key;
use battle_table::{Column, Decimal};

use crate::book::draft::page::Page;
use crate::book::findings::Findings;
use crate::doubts::{is_summary_word, sums_up};

/// `owner` is the column that a real row fills in, if it has one besides its `name`.
pub fn check(page: &Page, name: &Column, owner: Option<&Column>, findings: &mut Findings) {
    for (at, row) in page.rows.iter().enumerate() {
        let Some(entry) = row.get(name.name()).filter(|entry| entry.cell.is_some()) else {
            continue;
        };
        let (first, rest) = entry.text.split_once(' ').unwrap_or((&entry.text, ""));
        let is_heading = || page.headings.values().any(|h| name_key(&h.text) == name_key(rest));
        if !(is_summary_word(&entry.text) || (is_summary_word(first) && is_heading())) {
            continue;
        }
        let owner = owner.map(|owner| page.cell_or_blank(row, owner));
        let is_unowned =
            owner.as_ref().is_some_and(|o| o.cell.map(|c| c.0) < entry.cell.map(|c| c.0));
        let adds_up = row.iter().any(|(key, cell)| {
            let above =
                page.rows[..at].iter().filter_map(|row| Decimal::parse(&row.get(key)?.text));
            Decimal::parse(&cell.text).is_some_and(|last| sums_up(above, last))
        });
        if is_unowned || adds_up {
            let problem = format!("{} looks like a summary of the rows above", entry.words());
            let cure = match is_unowned {
                true => "put # at the start of the row, or if it is a move, fill in its Fighter",
                false => "put # at the start of the row, or if it is none, rename it",
            };
            findings.error(entry, entry.mistake(problem, cure));
        }
    }
}
