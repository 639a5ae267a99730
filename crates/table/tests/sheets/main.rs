//! Sheets from workbooks and from CSV files.

mod csv;
mod damage;
mod limits;
mod workbooks;

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use battle_table::{Column, Diagnostic, Header, Sheet, SheetRow, Workbook};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const FORMATS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];
const NAMED: Header = Header::Naming(&[Column::required("Name"), Column::required("Value")]);

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/books").join(name)
}

fn fixture_bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn open_bytes(name: &str, bytes: &[u8]) -> Result<Workbook, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Workbook::open(&folder.path().join(name))
}

fn csv_sheet(bytes: impl AsRef<[u8]>, header: Header) -> Result<Sheet, Diagnostic> {
    Workbook::from_csv("book", [("S".to_owned(), bytes.as_ref().to_vec())]).sheet("S", header)
}

fn joined(row: &SheetRow) -> String {
    row.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("|")
}

/// The header and the rows, each as `a|b|c`.
fn texts(sheet: &Sheet) -> Vec<String> {
    [&sheet.header].into_iter().chain(&sheet.rows).map(joined).collect()
}

fn row_numbers(sheet: &Sheet) -> Vec<usize> {
    [&sheet.header].into_iter().chain(&sheet.rows).map(|row| row.number).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Diagnostic>, words: &str) {
    let error = result.err().unwrap_or_else(|| panic!("no error about {words}")).to_string();
    assert!(error.contains(words), "{error}");
}

/// A zipped fixture with each of its parts passed through `edit`.
fn repacked(name: &str, mut edit: impl FnMut(&str, &mut Vec<u8>)) -> Vec<u8> {
    let mut source = ZipArchive::new(Cursor::new(fixture_bytes(name))).unwrap();
    let mut packed = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let (mut part, mut bytes) = (source.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8_lossy(part.name_raw());
        edit(&name, &mut bytes);
        let options = SimpleFileOptions::default().compression_level(Some(1));
        packed.start_file(name, options).unwrap();
        packed.write_all(&bytes).unwrap();
    }
    packed.finish().unwrap().into_inner()
}

/// An .xls fixture with its stream of records passed through `edit`.
fn rewritten_xls(name: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut file = cfb::CompoundFile::open(Cursor::new(fixture_bytes(name))).unwrap();
    let mut stream = Vec::new();
    file.open_stream("Workbook").unwrap().read_to_end(&mut stream).unwrap();
    edit(&mut stream);
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    file.into_inner().into_inner()
}
