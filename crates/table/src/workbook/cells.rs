//! Gathers a spreadsheet's cells into rows, in memory that is bounded however far apart they lie.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use super::refusal::{MAX_LINES, MAX_SHEET_CELLS, MAX_SHEET_TEXT_BYTES, Refusal};
use super::value;
use crate::header::SEARCHED_LINES;
use crate::line::Line;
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

/// How much of a sheet is wanted.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Extent {
    #[default]
    All,
    /// The rows among which a header must be.
    Top,
}

#[derive(Default)]
pub(super) struct Cells {
    extent: Extent,
    rows: BTreeMap<usize, Vec<SheetCell>>,
    merges: Vec<Merge>,
    hidden: Vec<Range<usize>>,
    usage: Usage,
}

impl Cells {
    pub fn new(extent: Extent) -> Self {
        Self { extent, ..Self::default() }
    }

    /// Whether the rest of the sheet is not wanted.
    pub fn has_enough(&self) -> bool {
        self.extent == Extent::Top
            && (self.rows.len() > SEARCHED_LINES || self.usage.cells > MAX_SHEET_CELLS / 50)
    }

    /// Stores a cell unless it is blank. Rows and columns count from 0.
    pub fn put(&mut self, row: usize, column: usize, cell: SheetCell) -> Result<(), Refusal> {
        if cell.text.is_empty() || self.has_enough() {
            return Ok(());
        }
        // The row before is done with, and spare room in each would add up.
        if let Some(mut last) = self.rows.last_entry().filter(|last| *last.key() < row) {
            last.get_mut().shrink_to_fit();
        }
        let cells = self.rows.entry(row).or_default();
        let added = column.saturating_add(1).saturating_sub(cells.len());
        self.usage.add(added, cell.text.len())?;
        cells.resize_with(cells.len() + added, SheetCell::default);
        cells[column] = cell;
        if self.rows.len() > MAX_LINES { Err(Refusal::TooManyRows) } else { Ok(()) }
    }

    /// Notes that these rows, whose cells have been stored, are hidden or filtered out.
    pub fn hide(&mut self, rows: Range<usize>) {
        if self.rows.range(rows.clone()).next().is_some() && self.hidden.len() < MAX_LINES {
            self.hidden.push(rows);
        }
    }

    /// The numbers, from 1, of the hidden rows that hold something.
    pub fn hidden_rows(&self) -> BTreeSet<usize> {
        let rows = self.hidden.iter().flat_map(|rows| self.rows.range(rows.clone()));
        rows.map(|(row, _)| row + 1).collect()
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
/// it hides, and under each heading that it spans. Text may be merged across only to give it room,
/// so outside a grid it is a flaw under the later headings.
pub(super) fn spread_merges(
    lines: &mut [Line],
    merges: &[Merge],
    header: &SheetRow,
    is_grid: bool,
) -> Result<(), Refusal> {
    let mut usage = Usage::default();
    for Merge { rows, columns } in merges {
        let Ok(top) = lines.binary_search_by_key(rows.start(), |line| line.row.number - 1) else {
            continue;
        };
        let left = *columns.start();
        let shown = lines[top].row.cells.get(left).filter(|cell| !cell.text.is_empty());
        let Some(shown) = shown.cloned() else { continue };
        let beside =
            if shown.is_number || is_grid { shown.clone() } else { value::merged(&shown.text) };
        let is_note = lines[top].is_comment;
        let headings = header.cells.get(left..).unwrap_or_default().iter().zip(columns.clone());
        let headed = headings.skip(1).filter(|(heading, _)| !heading.text.is_empty() && !is_note);
        let headed: Vec<_> = headed.map(|(_, column)| column).collect();
        let last = headed.last().copied().unwrap_or(left);
        let covered = lines[top..].iter_mut();
        for line in covered.take_while(|line| rows.contains(&(line.row.number - 1))) {
            let cells = &mut line.row.cells;
            let added = (last + 1).saturating_sub(cells.len());
            cells.resize_with(cells.len() + added, SheetCell::default);
            let right = (*columns.end()).clamp(left, cells.len() - 1);
            usage.add(added.max(right - left + 1), shown.text.len() * (1 + headed.len()))?;
            cells[left..=right].fill(SheetCell::default());
            cells[left] = shown.clone();
            headed.iter().for_each(|&column| cells[column] = beside.clone());
            while cells.pop_if(|cell| cell.text.is_empty()).is_some() {}
        }
    }
    Ok(())
}
