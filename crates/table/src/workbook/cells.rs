//! Gathers a spreadsheet's cells into rows, in memory that is bounded however far apart they lie.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::header::Line;
use super::refusal::{MAX_LINES, MAX_SHEET_CELLS, MAX_SHEET_TEXT_BYTES, Refusal};
use crate::{SheetCell, SheetRow};

/// Cells merged into one. Rows and columns count from 0.
pub(super) struct Merge {
    pub rows: RangeInclusive<usize>,
    pub columns: RangeInclusive<usize>,
}

/// What a sheet has used of its limits.
#[derive(Default)]
pub(super) struct Usage {
    cells: usize,
    text_bytes: usize,
}

impl Usage {
    pub fn add(&mut self, cells: usize, text_bytes: usize) -> Result<(), Refusal> {
        self.cells = self.cells.saturating_add(cells);
        self.text_bytes += text_bytes;
        if self.cells > MAX_SHEET_CELLS {
            Err(Refusal::TooManyCells)
        } else if self.text_bytes > MAX_SHEET_TEXT_BYTES {
            Err(Refusal::TooMuchText)
        } else {
            Ok(())
        }
    }
}

#[derive(Default)]
pub(super) struct Cells {
    rows: BTreeMap<usize, Vec<SheetCell>>,
    merges: Vec<Merge>,
    usage: Usage,
}

impl Cells {
    /// Stores a cell unless it is blank. Rows and columns count from 0.
    pub fn put(&mut self, row: usize, column: usize, cell: SheetCell) -> Result<(), Refusal> {
        if cell.text.is_empty() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        let added = column.saturating_add(1).saturating_sub(cells.len());
        self.usage.add(added, cell.text.len())?;
        cells.resize_with(cells.len() + added, SheetCell::default);
        cells[column] = cell;
        if self.rows.len() > MAX_LINES { Err(Refusal::TooManyRows) } else { Ok(()) }
    }

    pub fn merge(&mut self, merge: Merge) -> Result<(), Refusal> {
        self.merges.push(merge);
        if self.merges.len() > MAX_SHEET_CELLS { Err(Refusal::TooManyCells) } else { Ok(()) }
    }

    pub fn into_lines(self) -> (Vec<Line>, Vec<Merge>) {
        let line =
            |(row, cells): (usize, _)| Line::new(SheetRow { number: row.saturating_add(1), cells });
        (self.rows.into_iter().map(line).collect(), self.merges)
    }
}

/// Makes a merged cell read in each of its rows that holds something else, in place of whatever
/// it hides. Returns the row number and column of each that also spans columns.
pub(super) fn spread_merges(
    lines: &mut [Line],
    merges: &[Merge],
) -> Result<Vec<(usize, usize)>, Refusal> {
    let (mut usage, mut wide) = (Usage::default(), Vec::new());
    for Merge { rows, columns } in merges {
        let Ok(top) = lines.binary_search_by_key(rows.start(), |line| line.row.number - 1) else {
            continue;
        };
        let (left, number) = (*columns.start(), lines[top].row.number);
        let shown = lines[top].row.cells.get(left).filter(|cell| !cell.text.is_empty());
        let Some(shown) = shown.cloned() else { continue };
        if *columns.end() > left && !lines[top].is_comment {
            wide.push((number, left));
        }
        let covered = lines[top..].iter_mut();
        for line in covered.take_while(|line| rows.contains(&(line.row.number - 1))) {
            let cells = &mut line.row.cells;
            let added = (left + 1).saturating_sub(cells.len());
            cells.resize_with(cells.len() + added, SheetCell::default);
            let right = (*columns.end()).clamp(left, cells.len() - 1);
            usage.add(added.max(right - left + 1), shown.text.len())?;
            cells[left..=right].fill(SheetCell::default());
            cells[left] = shown.clone();
            while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        }
    }
    Ok(wide)
}
