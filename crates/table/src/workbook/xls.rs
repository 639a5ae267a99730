//! Reads .xls sheets.
//!
//! `calamine` reads the values, but it keeps number formats to itself and makes a dense table of
//! every sheet on opening. So formats are read here from the records (see the MS-XLS
//! specification), and it is shown a copy of the workbook in which all other sheets are empty.

use std::collections::HashMap;
use std::io::{Cursor, Read, Write};

use calamine::{Reader, SheetType, XlsError, XlsOptions};
use cfb::CompoundFile;
use encoding_rs::{UTF_16LE, WINDOWS_1252};

use super::Spreadsheet;
use super::cells::{Cells, Extent, Merge, Usage};
use super::format::Format;
use super::refusal::{MAX_SHEET_CELLS, MAX_WORKBOOK_BYTES, Refusal};
use super::value;

const FORMULA: usize = 0x0006;
const END: usize = 0x000A;
const PASSWORD: usize = 0x002F;
const SHEET: usize = 0x0085;
const NUMBER_RUN: usize = 0x00BD;
const CELL_STYLE: usize = 0x00E0;
const MERGES: usize = 0x00E5;
const SHARED_TEXT: usize = 0x00FD;
const NUMBER: usize = 0x0203;
const ROW: usize = 0x0208;
const SHORT_NUMBER: usize = 0x027E;
const NUMBER_FORMAT: usize = 0x041E;
const BEGIN: usize = 0x0809;

/// Among the flags of a `ROW`.
const IS_HIDDEN: usize = 0x20;

/// Excel 97 and later. Before it, text had one byte a character.
const BIFF8: usize = 0x0600;

type Calamine = calamine::Xls<Cursor<Vec<u8>>>;

pub(super) struct Xls {
    /// The records, with every sheet's offset changed to that of an `END` record.
    stream: Vec<u8>,
    /// Where each sheet's offset is stored in `stream`, and what it was.
    offsets: Vec<(usize, u32)>,
    sheets: Vec<calamine::Sheet>,
    /// By the index of a cell style.
    formats: Vec<Format>,
}

struct Formatting {
    /// The style of each number, by its row and column.
    styles: HashMap<(usize, usize), usize>,
    hidden_rows: Vec<usize>,
}

impl Xls {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Refusal> {
        let mut stream = workbook_stream(bytes)?;
        let (mut offsets, mut custom, mut format_ids) = (Vec::new(), HashMap::new(), Vec::new());
        let mut is_biff8 = true;
        let globals = records(&stream, 0)?;
        for record in &globals {
            match record.kind {
                BEGIN => is_biff8 = record.word(0)? == BIFF8,
                PASSWORD => return Err(Refusal::Encrypted),
                SHEET => offsets.push((record.start, u32::from_le_bytes(record.bytes(0)?))),
                CELL_STYLE => format_ids.push(record.word(2)?),
                NUMBER_FORMAT => _ = custom.insert(record.word(0)?, record.format(is_biff8)?),
                _ => {}
            }
        }
        let end = globals.last().map_or(0, |record| record.start - HEAD_BYTES) as u32;
        for &(at, _) in &offsets {
            stream[at..at + 4].copy_from_slice(&end.to_le_bytes());
        }
        let format = |id| custom.get(&id).cloned().unwrap_or(Format::of_id(id as u32));
        let formats = format_ids.into_iter().map(format).collect();
        let sheets = parse(&stream)?.sheets_metadata().to_vec();
        Ok(Self { stream, offsets, sheets, formats })
    }

    /// Notes the sheet's merges in `cells`.
    fn read_formatting(&self, offset: u32, cells: &mut Cells) -> Result<Formatting, Refusal> {
        let (mut styles, mut hidden_rows) = (HashMap::new(), Vec::new());
        let mut note = |row, column, style: usize| _ = styles.insert((row, column), style);
        let mut usage = Usage::default();
        for record in records(&self.stream, offset as usize)? {
            match record.kind {
                NUMBER | SHORT_NUMBER | FORMULA => {
                    note(record.word(0)?, record.word(2)?, record.word(4)?);
                }
                NUMBER_RUN => {
                    let (row, first) = (record.word(0)?, record.word(2)?);
                    let count = (record.data.len() / 6).saturating_sub(1);
                    if count == 0 || record.word(record.data.len() - 2)? + 1 != first + count {
                        return Err(Refusal::damaged("a run of numbers has the wrong length"));
                    }
                    for index in 0..count {
                        note(row, first + index, record.word(4 + 6 * index)?);
                    }
                }
                MERGES => {
                    for at in (0..record.word(0)?).map(|index| 2 + 8 * index) {
                        let rows = record.word(at)?..=record.word(at + 2)?;
                        let columns = record.word(at + 4)?..=record.word(at + 6)?;
                        cells.merge(Merge { rows, columns })?;
                    }
                    continue;
                }
                ROW if record.word(12)? & IS_HIDDEN != 0 => {
                    hidden_rows.push(record.word(0)?);
                    continue;
                }
                SHARED_TEXT => {}
                _ => continue,
            }
            // Counted before `calamine` holds the whole sheet in memory.
            usage.add(1, 0)?;
        }
        Ok(Formatting { styles, hidden_rows })
    }
}

impl Spreadsheet for Xls {
    fn sheet_names(&self) -> Vec<String> {
        let worksheets = self.sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        worksheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn cells(&mut self, sheet: &str, extent: Extent) -> Result<Cells, Refusal> {
        let found = self.sheets.iter().zip(&self.offsets).find(|(found, _)| found.name == sheet);
        let (_, &(at, offset)) = found.ok_or(Refusal::NoSuchSheet)?;
        let mut cells = Cells::new(extent);
        let Formatting { styles, hidden_rows } = self.read_formatting(offset, &mut cells)?;

        let mut stream = self.stream.clone();
        stream[at..at + 4].copy_from_slice(&offset.to_le_bytes());
        let values = parse(&stream)?.worksheet_range(sheet)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, data) in values.used_cells() {
            let (row, column) = (top as usize + row, left as usize + column);
            let format = styles.get(&(row, column)).and_then(|&style| self.formats.get(style));
            cells.put(row, column, value::from_data(data, format.unwrap_or(&Format::default())))?;
        }
        hidden_rows.into_iter().for_each(|row| cells.hide(row..row + 1));
        Ok(cells)
    }
}

fn workbook_stream(bytes: Vec<u8>) -> Result<Vec<u8>, Refusal> {
    let mut file = CompoundFile::open(Cursor::new(bytes))?;
    if file.is_stream("EncryptedPackage") {
        return Err(Refusal::Encrypted);
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| file.is_stream(name));
    let mut stream = Vec::new();
    let source = file.open_stream(name.ok_or(Refusal::NotAWorkbook)?)?;
    source.take(MAX_WORKBOOK_BYTES as u64).read_to_end(&mut stream)?;
    Ok(stream)
}

fn parse(stream: &[u8]) -> Result<Calamine, Refusal> {
    let mut file = CompoundFile::create(Cursor::new(Vec::new()))?;
    file.create_stream("Workbook")?.write_all(stream)?;
    let mut options = XlsOptions::default();
    // It counts values and formulas apart.
    options.max_cells = 2 * MAX_SHEET_CELLS;
    let file = Cursor::new(file.into_inner().into_inner());
    Calamine::new_with_options(file, options).map_err(|error| match error {
        XlsError::CellLimitExceeded { .. } => Refusal::TooManyCells,
        error => error.into(),
    })
}

/// A record starts with its kind and its length.
const HEAD_BYTES: usize = 4;

struct Record<'a> {
    kind: usize,
    /// Where `data` starts in the stream.
    start: usize,
    data: &'a [u8],
}

impl Record<'_> {
    fn bytes<const N: usize>(&self, at: usize) -> Result<[u8; N], Refusal> {
        self.data.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or_else(cut_short)
    }

    fn word(&self, at: usize) -> Result<usize, Refusal> {
        Ok(u16::from_le_bytes(self.bytes(at)?).into())
    }

    /// What a `NUMBER_FORMAT` record holds.
    fn format(&self, is_biff8: bool) -> Result<Format, Refusal> {
        let (start, is_wide) =
            if is_biff8 { (5, self.bytes::<1>(4)?[0] & 1 == 1) } else { (3, false) };
        let encoding = if is_wide { UTF_16LE } else { WINDOWS_1252 };
        let code = self.data.get(start..).ok_or_else(cut_short)?;
        Ok(Format::of_code(&encoding.decode_without_bom_handling(code).0))
    }
}

/// The records from `offset` to the matching `END`, without those of charts in between.
fn records(stream: &[u8], mut offset: usize) -> Result<Vec<Record<'_>>, Refusal> {
    let (mut records, mut depth) = (Vec::new(), 0);
    loop {
        let head = Record { kind: 0, start: 0, data: stream };
        let (kind, length) = (head.word(offset)?, head.word(offset + 2)?);
        if records.is_empty() && kind != BEGIN {
            return Err(Refusal::damaged("a sheet is not where it should be"));
        }
        let start = offset + HEAD_BYTES;
        offset = start + length;
        let data = stream.get(start..offset).ok_or_else(cut_short)?;
        depth += usize::from(kind == BEGIN);
        if depth == 1 {
            records.push(Record { kind, start, data });
        }
        depth -= usize::from(kind == END);
        if depth == 0 {
            return Ok(records);
        }
    }
}

fn cut_short() -> Refusal {
    Refusal::damaged("a record is cut short")
}
