//! Large and sprawling files are refused, or read in little memory.

use std::io::{Cursor, Write};

use battle_table::{Diagnostic, MAX_SHEET_ROWS, Sheet, Workbook};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::{
    NAMED, assert_refused, csv_sheet, fixture, fixture_bytes, open_bytes, repacked, rewritten_xls,
    row_numbers,
};

/// The Notes sheet of a zipped `cells` fixture, with `rows` put after its header.
fn notes_with(format: &str, rows: &str) -> Result<Sheet, Diagnostic> {
    let (part, from, row_end, table_end) = match format {
        "ods" => ("content.xml", "table:name=\"Notes\"", "</table:table-row>", "</table:table>"),
        _ => ("xl/worksheets/sheet4.xml", "<sheetData>", "</row>", "</sheetData>"),
    };
    let bytes = repacked(&format!("cells.{format}"), |name, bytes| {
        if name == part {
            let xml = str::from_utf8(bytes).unwrap();
            let find = |start: usize, text| start + xml[start..].find(text).unwrap();
            let start = find(find(0, from), row_end) + row_end.len();
            let end = find(start, table_end);
            bytes.splice(start..end, rows.bytes());
        }
    });
    let mut book = open_bytes("book", &bytes)?;
    assert_eq!(book.sheet("Cells", NAMED)?.header.number, 2, "other sheets must still read");
    book.sheet("Notes", NAMED)
}

fn ods_block(rows: usize, columns: usize, attributes: &str) -> String {
    format!(
        "<table:table-row table:number-rows-repeated=\"{rows}\"><table:table-cell \
         table:number-columns-repeated=\"{columns}\" {attributes}/></table:table-row>"
    )
}

const ODS_ONE: &str = r#"office:value-type="float" office:value="1""#;

/// The Notes sheet of `boss.xls`, which comes last, with a number in each of `count` more rows.
fn xls_with_rows(count: usize) -> Result<Sheet, Diagnostic> {
    let bytes = rewritten_xls("boss.xls", |stream| {
        let end = stream.windows(4).rposition(|head| head == [0x0A, 0, 0, 0]).unwrap();
        let words = (10..10 + count as u16).flat_map(|row| [0x027E, 10, row, 0, 15, 6, 0]);
        stream.splice(end..end, words.flat_map(u16::to_le_bytes));
    });
    let no_header = battle_table::Header::Naming(&[]);
    open_bytes("book.xls", &bytes)?.sheet("Notes", no_header)
}

#[test]
fn two_hundred_thousand_rows_and_no_more() {
    let readers: [&dyn Fn(usize) -> _; 3] = [
        &|rows| csv_sheet(format!("Title\nName,Value\n{}", "x,\"1, 2\"\n".repeat(rows)), NAMED),
        &|rows| notes_with("xlsx", &"<row><c><v>1</v></c></row>".repeat(rows)),
        &|rows| notes_with("ods", &ods_block(rows, 2, ODS_ONE)),
    ];
    for read in readers {
        assert_eq!(read(MAX_SHEET_ROWS).unwrap().rows.len(), 200_000);
        assert_refused(read(MAX_SHEET_ROWS + 1), "limit of 200,000 rows");
        assert_refused(read(2 * MAX_SHEET_ROWS), "limit of 200,000 rows");
    }
    assert_eq!(xls_with_rows(60_000).unwrap().rows.len(), 60_004);
}

#[test]
fn a_bestiary_of_twenty_columns_opens() {
    let row = format!("Greater marsh troll{}\n", ",2d6 + 12".repeat(19));
    let sheet = csv_sheet(format!("Name,Value\n{}", row.repeat(100_000)), NAMED).unwrap();
    assert_eq!((sheet.rows.len(), sheet.rows[99_999].cells.len()), (100_000, 20));
}

#[test]
fn a_far_cell_makes_no_dense_table() {
    let notes = |format| Workbook::open(&fixture(format)).unwrap().sheet("Notes", NAMED);
    for name in ["cells.xlsx", "cells.ods"] {
        let sheet = notes(name).unwrap();
        assert_eq!(row_numbers(&sheet), [1, 65_536, 1_048_576]);
        assert_eq!(sheet.rows[1].cells.len(), 16_384);
    }
    assert_refused(notes("cells.xls"), "limit of 5,000,000 cells");
    let far = (2..5000).map(|row| format!("<row><c r=\"XFD{row}\"><v>1</v></c></row>"));
    assert_refused(notes_with("xlsx", &far.collect::<String>()), "limit of 5,000,000 cells");
}

#[test]
fn repeats_cost_nothing_when_blank_and_are_limited_when_not() {
    let huge = 1_000_000_000;
    let sheet = notes_with("ods", &(ods_block(huge, huge, "") + &ods_block(1, 1, ODS_ONE)));
    assert_eq!(row_numbers(&sheet.unwrap()), [1, huge + 2]);
    assert_refused(notes_with("ods", &ods_block(huge, 1, ODS_ONE)), "200,000 rows");
    assert_refused(notes_with("ods", &ods_block(huge, huge, ODS_ONE)), "5,000,000 cells");
    let long = format!(r#"office:value-type="string" office:string-value="{}""#, "x".repeat(9999));
    assert_refused(notes_with("ods", &ods_block(999, 999, &long)), "50 MiB of text");
    let padded = format!("Name,Value\n{}a,b", ",,,\n".repeat(1 << 20));
    assert_eq!(csv_sheet(padded, NAMED).unwrap().rows.len(), 1);
    let wide = format!("Name,Value\n{}a", ",".repeat(5 << 20));
    assert_refused(csv_sheet(wide, NAMED), "5,000,000 cells");
}

#[test]
fn an_ods_formula_with_no_result_is_no_blank() {
    let sheet = notes_with("ods", &ods_block(1, 1, r#"table:formula="of:=1+2""#)).unwrap();
    assert_eq!(sheet.rows[0].cells[0].text, "=1+2");
    assert!(sheet.rows[0].cells[0].flaw.is_some());
}

#[test]
fn an_ods_error_is_a_flaw_however_it_is_stored() {
    let is_flawed = |stored: &str, shown: &str| {
        let row = format!(
            "<table:table-row><table:table-cell table:formula=\"of:=1/0\" office:value-type={stored}>\
             <text:p>{shown}</text:p></table:table-cell></table:table-row>"
        );
        notes_with("ods", &row).unwrap().rows[0].cells[0].flaw.is_some()
    };
    for stored in [r#""float" office:value="0""#, r#""string" office:string-value="""#] {
        assert!(["#DIV/0!", "#NV", "Err:502", "#GREŠKA!"].iter().all(|e| is_flawed(stored, e)));
        assert!(!is_flawed(stored, "0"));
    }
}

#[test]
fn files_that_are_too_large() {
    let file = tempfile::Builder::new().suffix(".xlsx").tempfile().unwrap();
    file.as_file().set_len((50 << 20) + 1).unwrap();
    assert_refused(Workbook::open(file.path()), "limit of 50 MiB");
    assert_refused(csv_sheet(vec![b'a'; (50 << 20) + 1], NAMED), "limit of 50 MiB");
}

#[test]
fn an_archive_that_unpacks_too_far_whatever_it_declares() {
    const PART_BYTES: u32 = 4 << 20;
    let mut one = ZipWriter::new(Cursor::new(Vec::new()));
    one.start_file("padding", SimpleFileOptions::default()).unwrap();
    one.write_all(&vec![b' '; PART_BYTES as usize]).unwrap();
    let mut one = ZipArchive::new(one.finish().unwrap()).unwrap();
    let mut book = ZipWriter::new_append(Cursor::new(fixture_bytes("boss.xlsx"))).unwrap();
    for copy in 0..130 {
        book.raw_copy_file_rename(one.by_index(0).unwrap(), format!("padding{copy}")).unwrap();
    }
    let mut bytes = book.finish().unwrap().into_inner();
    assert_refused(open_bytes("honest.xlsx", &bytes), "unpacks past the limit of 500 MiB");

    for (signature, size_offset) in [(b"PK\x01\x02", 24), (b"PK\x03\x04", 22)] {
        for at in 0..bytes.len() - 28 {
            let size = at + size_offset..at + size_offset + 4;
            if bytes[at..].starts_with(signature) && bytes[size.clone()] == PART_BYTES.to_le_bytes()
            {
                bytes[size].copy_from_slice(&100_u32.to_le_bytes());
            }
        }
    }
    assert_refused(open_bytes("lying.xlsx", &bytes), "limit of 500 MiB");
}
