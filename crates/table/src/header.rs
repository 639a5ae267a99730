//! Finds where a table starts, and tells the titles above it from stray rows.

use crate::column::heading_key;
use crate::line::Line;
use crate::{Column, Header};

/// The table must start within this many lines that are neither empty nor comments.
pub(crate) const SEARCHED_LINES: usize = 100;

/// What is being read.
#[derive(Clone, Copy)]
pub(crate) enum Form<'a> {
    /// It may have rows and no header, so a line with a number in it is never the header. Its lines
    /// are the searched ones alone, each once for every separator that the file may use.
    Table(&'a [Column]),
    Sheet(Header<'a>),
}

/// The line on which a table starts.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub index: usize,
    /// Otherwise it is the first row.
    pub is_header: bool,
}

/// What a line above the start looks like.
#[derive(PartialEq)]
pub(crate) enum Above {
    Title,
    Doubtful,
    Row,
}

/// How well a line serves as the header; the fields are in order of weight. A title may mention
/// columns too, and a header may itself be a comment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    names_several: bool,
    is_not_comment: bool,
    named: usize,
    width: usize,
}

pub(crate) fn find(lines: &[Line], form: Form<'_>) -> Option<Start> {
    let header = match form {
        Form::Sheet(Header::Grid) => grid_header(lines),
        _ => best_naming(lines, form).map(|(index, _)| index),
    };
    let index = match form {
        Form::Table(columns) => header.or_else(|| first_row(lines, columns)),
        Form::Sheet(_) => header,
    };
    Some(Start { index: index?, is_header: header.is_some() })
}

/// How well a way of splitting a CSV file suits `header`; greater is better. Where no headings
/// decide, the right separator is in every row and leaves numbers whole.
pub(crate) fn fitness(lines: &[Line], header: Header<'_>) -> impl Ord + use<> {
    let rank = best_naming(lines, Form::Sheet(header)).map(|(_, rank)| rank);
    let rows = || lines.iter().filter(|line| !line.is_comment && line.row.cells.len() > 1);
    let numbers: usize = rows().map(Line::numbers).sum();
    (rank, rows().count(), numbers, rows().map(Line::width).sum::<usize>())
}

pub(crate) fn judge_above(line: &Line, lines: &[Line], start: Start, form: Form<'_>) -> Above {
    let (width, has_numbers, top) = (line.width(), line.numbers() > 0, &lines[start.index]);
    let headings = top.width();
    let is_sentence = line.is_sentence() && (!top.is_spaced || width < headings);
    let (is_row, otherwise) = match form {
        _ if line.is_comment => return Above::Title,
        Form::Sheet(_) if width == 1 || is_sentence => return Above::Title,
        Form::Sheet(_) => {
            let is_wide = width > 2 || 2 * width > headings;
            (width >= headings || has_numbers && is_wide, Above::Doubtful)
        }
        Form::Table(columns) if start.is_header => {
            (has_numbers && width >= positional(columns).min(headings), Above::Title)
        }
        Form::Table(_) if has_numbers => (width >= 2, Above::Title),
        Form::Table(columns) => (width >= positional(columns), Above::Title),
    };
    if is_row { Above::Row } else { otherwise }
}

/// How many of a sheet's lines the header must be among.
fn searched(lines: &[Line]) -> usize {
    let past = lines.iter().enumerate().filter(|(_, line)| !line.is_comment).nth(SEARCHED_LINES);
    past.map_or(lines.len(), |(index, _)| index)
}

fn best_naming(lines: &[Line], form: Form<'_>) -> Option<(usize, Rank)> {
    let (lines, columns) = match form {
        Form::Table(columns) => (lines, columns),
        Form::Sheet(Header::Naming(columns)) => (&lines[..searched(lines)], columns),
        Form::Sheet(Header::Grid) => return None,
    };
    let rank = |line: &Line| {
        let keys: Vec<_> = line.row.filled().map(|(_, cell)| heading_key(&cell.text)).collect();
        let is_named = |column: &&Column| keys.iter().any(|key| column.answers_to(key));
        let named: Vec<_> = columns.iter().filter(is_named).collect();
        let is_header = match (form, &named[..]) {
            (_, []) | (Form::Table(_), [_]) => false,
            (Form::Table(_), _) => line.numbers() == 0,
            (Form::Sheet(_), [only]) => only.required && !line.is_comment && line.numbers() == 0,
            (Form::Sheet(_), _) => true,
        };
        is_header.then_some(Rank {
            names_several: named.len() > 1,
            is_not_comment: !line.is_comment,
            named: named.len(),
            width: keys.len(),
        })
    };
    // Of equals, `max_by` keeps the last that it sees.
    let ranked = lines.iter().enumerate().rev().filter_map(|(at, line)| Some((at, rank(line)?)));
    ranked.max_by(|(_, one), (_, other)| one.cmp(other))
}

fn grid_header(lines: &[Line]) -> Option<usize> {
    let last = lines.iter().rfind(|line| !line.is_comment);
    let is_header = |&(index, line): &(usize, &Line)| {
        let (first, length) = (line.row.first_column(), line.row.cells.len());
        if line.is_comment {
            return line.row.cells[first].text == "#" && line.width() > 1;
        }
        if line.width() > 1 {
            return !(line.is_sentence() && last.is_some_and(|last| length < last.row.cells.len()));
        }
        // A lone cell is a title, unless it is the only label beside a blank corner.
        let below = lines[index + 1..].iter().find(|line| !line.is_comment);
        below.is_some_and(|below| {
            below.row.first_column() < first && below.row.cells.len() == length
        })
    };
    lines[..searched(lines)].iter().enumerate().find(is_header).map(|(index, _)| index)
}

/// How many columns a table with no header has.
fn positional(columns: &[Column]) -> usize {
    columns.iter().filter(|column| column.positional).count()
}

fn first_row(lines: &[Line], columns: &[Column]) -> Option<usize> {
    // Any but a name and one number may be blank.
    let fewest_filled = positional(columns).saturating_sub(1).min(2);
    lines.iter().position(|line| {
        !line.is_comment
            && line.numbers() > 0
            && line.row.cells.len() >= positional(columns)
            && line.width() >= fewest_filled
    })
}
