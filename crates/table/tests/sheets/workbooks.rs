//! Workbooks that LibreOffice wrote read alike in every format.

use std::path::Path;

use battle_table::{Column, Header, Sheet, Workbook};

use crate::{FORMATS, NAMED, assert_refused, fixture, joined, open_bytes, row_numbers, texts};

fn in_every_format(name: &str, header: Header) -> [Sheet; 4] {
    FORMATS.map(|format| {
        Workbook::open(&fixture(&format!("cells.{format}"))).unwrap().sheet(name, header).unwrap()
    })
}

#[test]
fn cells_read_as_their_author_would_type_them() {
    let expected = [
        "percent|80%",
        "rounded percent|33.5%",
        "noisy percent|7%",
        "custom percent|12.5%",
        "percent formula|40%",
        "quoted percent|80%",
        "escaped percent|80%",
        "sum|0.3",
        "large|1000000000000000000000",
        "small|-0.00000015",
        "thousands|1234.5",
        "fraction|2/3",
        "mixed fraction|-3/2",
        "fraction formula|5/16",
        "whole fraction|3",
        "signed|+5",
        "signed negative|-5",
        "signed zero|0",
        "signed percent|+50%",
        "unit|30",
        "red|-3",
        "dice|3d6",
        "true|true",
        "false formula|false",
        "text formula|1d6",
        "empty formula",
        "digits as text|1.000",
        "lines|a += 1\n# b  <  2 & é火",
    ];
    let mut wrong = Vec::new();
    for sheet in in_every_format("Cells", NAMED) {
        assert_eq!(sheet.rows.len(), expected.len() + 6);
        for (index, (row, expected)) in sheet.rows.iter().zip(expected).enumerate() {
            let is_number = row.cells.iter().any(|cell| cell.is_number);
            let is_flawed = row.cells.iter().any(|cell| cell.flaw.is_some());
            if joined(row) != expected || is_number != (index < 21) || is_flawed {
                wrong.push(format!("{}: {row:?}", sheet.file));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn dates_and_errors_are_flaws() {
    for sheet in in_every_format("Cells", NAMED) {
        let last = &sheet.rows[sheet.rows.len() - 6..];
        let words = ["9..18", "as text", "#DIV/0!", "adds a minus", "as General", "#REF!"];
        for (row, words) in last.iter().zip(words) {
            let flaw = &row.cells[1].flaw;
            assert!(format!("{flaw:?}").contains(words), "{}: {row:?}", sheet.file);
        }
    }
}

#[test]
fn a_formula_with_no_result_is_a_flaw_and_a_chart_is_no_sheet() {
    let mut book = Workbook::open(&fixture("uncalculated.xlsx")).unwrap();
    assert_eq!(book.sheet_names(), ["Cells"]);
    let cell = &book.sheet("Cells", NAMED).unwrap().rows[0].cells[1];
    assert_eq!(cell.text, "=1+2");
    assert!(cell.flaw.as_ref().unwrap().0.contains("no stored result"));
}

#[test]
fn merged_cells_read_down_and_across() {
    for sheet in in_every_format("Merged", NAMED) {
        let rows =
            "|Name|Value|More |Hero|1|2 |Hero|3|4 |Dragon|5|5 |Imp|6|7||stray |Elf|wide|wide";
        assert_eq!(texts(&sheet).join(" "), rows, "{}", sheet.file);
        assert_eq!(row_numbers(&sheet), [3, 4, 5, 8, 9, 10]);
        let is_flawed = |row: usize, column: usize| sheet.rows[row].cells[column].flaw.is_some();
        assert_eq!([is_flawed(2, 3), is_flawed(4, 2), is_flawed(4, 3)], [false, false, true]);
    }
}

#[test]
fn hidden_rows_are_read_with_a_note() {
    for format in FORMATS {
        let mut book = Workbook::open(&fixture(&format!("cells.{format}"))).unwrap();
        let [hiding, showing] = ["Merged", "Cells"].map(|name| {
            book.sheet(name, NAMED).unwrap();
            book.hidden_rows_note(name)
        });
        assert!(hiding.unwrap().problem().starts_with("row 8 and 1 more are hidden"), "{format}");
        assert_eq!(showing, None);
    }
}

#[test]
fn the_top_of_a_sheet_is_the_same_in_every_format() {
    for format in FORMATS {
        let mut book = Workbook::open(&fixture(&format!("cells.{format}"))).unwrap();
        assert_eq!(joined(&book.top_rows("Cells", NAMED)[2]), "percent|80%");
        assert!(book.top_rows("Empty", NAMED).is_empty());
    }
}

#[test]
fn a_zero_that_awaits_calculation_is_no_result() {
    let read = |result: &str| {
        let mut draft = rust_xlsxwriter::Workbook::new();
        let sheet = draft.add_worksheet().write_row(0, 0, ["Name", "Value"]).unwrap();
        sheet.write(1, 0, 0).unwrap();
        sheet.write(1, 1, rust_xlsxwriter::Formula::new("=1+2").set_result(result)).unwrap();
        let mut book = open_bytes("book.xlsx", &draft.save_to_buffer().unwrap()).unwrap();
        let row = book.sheet("Sheet1", NAMED).unwrap().rows.remove(0);
        (joined(&row), row.cells[1].flaw.is_some())
    };
    assert_eq!([read(""), read("3")], [("0|=1+2".into(), true), ("0|3".into(), false)]);
}

#[test]
fn a_grid_may_start_anywhere_with_numbers_for_labels() {
    for sheet in in_every_format("Grid", Header::Grid) {
        assert_eq!(texts(&sheet), ["|||1|2", "||10|50%|25%", "||20|2|2", "||30|2|2"]);
    }
}

#[test]
fn sheets_are_listed_and_may_be_empty_or_missing() {
    for format in FORMATS {
        let mut book = Workbook::open(&fixture(&format!("cells.{format}"))).unwrap();
        assert_eq!(book.sheet_names(), ["Cells", "Merged", "Grid", "Notes", "Empty"]);
        assert_refused(book.sheet("Empty", NAMED), "sheet Empty: the sheet is empty");
        assert_refused(book.sheet("Other", NAMED), "no such sheet");
        let optional = book.sheet("Empty", Header::Naming(&[Column::optional("Rule")]));
        assert_eq!(row_numbers(&optional.unwrap()), [0]);
    }
    assert!(Workbook::is_workbook(Path::new("a/Boss.XLSX")));
    assert!(["a.xltx", "a.xltm", "a.ots"].iter().all(|a| Workbook::is_workbook(Path::new(a))));
    assert!(!Workbook::is_workbook(Path::new("a/moves.csv")));
}

#[test]
fn the_samples_read_as_their_csv_files_do() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/books");
    let columns = ["Fighter", "HP", "Move", "Rule", "Value"].map(Column::required);
    for name in ["boss", "rivals"] {
        let mut folder = Workbook::open(&samples.join(name)).unwrap();
        let mut paths = FORMATS.map(|format| fixture(&format!("{name}.{format}"))).to_vec();
        paths.extend((name == "boss").then(|| samples.join("boss.xlsx")));
        for path in paths {
            let mut book = Workbook::open(&path).unwrap();
            let names = Vec::from_iter(book.sheet_names().into_iter().filter(|n| n != "Notes"));
            assert_eq!(names.len(), folder.sheet_names().len());
            for name in names {
                let header = if name == "Types" { Header::Grid } else { Header::Naming(&columns) };
                let [ours, plain] = [&mut book, &mut folder].map(|book| {
                    let sheet = book.sheet(&name, header).unwrap();
                    assert_eq!(sheet.warnings, []);
                    texts(&sheet).join("\n").replace('%', "")
                });
                assert_eq!(ours, plain, "{path:?}");
            }
        }
    }
}
