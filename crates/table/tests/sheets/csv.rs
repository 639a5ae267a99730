//! CSV sheets in the forms that people save, and folders of them.

use std::fs;

use battle_table::{Column, Decimal, Header, Table, Workbook};

use crate::{NAMED, assert_refused, csv_sheet, row_numbers, texts};

const CLEAN: &str = "Name,Value,Effect\nÉclair,1d6,\"a = min(1, 2); b = 3\"\n,x\n";

#[track_caller]
fn assert_reads(bytes: impl AsRef<[u8]>, header: Header, expected: &[&str]) {
    let sheet = csv_sheet(bytes, header).unwrap();
    assert_eq!(texts(&sheet), expected);
    assert_eq!(sheet.warnings, []);
}

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    assert_reads(bytes, NAMED, &["Name|Value|Effect", "Éclair|1d6|a = min(1, 2); b = 3", "|x"]);
}

#[test]
fn encodings_line_ends_and_separators() {
    assert_clean(format!("\u{feff}{CLEAN}"));
    assert_clean(Vec::from_iter(CLEAN.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_clean(Vec::from_iter(CLEAN.chars().map(|c| c as u8)));
    assert_clean(CLEAN.replace('\n', "\r"));
    assert_clean(CLEAN.replace('\n', ",,\r\n").trim_end());
    assert_clean("Name\tValue\tEffect\nÉclair\t1d6\ta = min(1, 2); b = 3\n\tx");
    assert_clean("Name | Value | Effect\nÉclair | 1d6 | a = min(1, 2); b = 3\n | x");
    assert_clean("sep=:\nName:Value:Effect\nÉclair:1d6: \"a = min(1, 2); b = 3\" \n:x");
    let formulas = "Name;Value\na;pick(1,2,3,4)\nb;pick(1,2,3,4)";
    assert_reads(formulas, NAMED, &["Name|Value", "a|pick(1,2,3,4)", "b|pick(1,2,3,4)"]);
}

#[test]
fn titles_and_comments_are_skipped() {
    for top in ["Moves", "Name", "Moves, by name, for now", "\"Moves, v2\",,", "# a, \"b", ",,\n"] {
        assert_clean(format!("{top}\n{CLEAN}# one, \"two\n\"# three, four\",,\n"));
    }
    assert_reads(
        "# Name,Value\n#1,2\n\"#a\",3\n,#b",
        NAMED,
        &["# Name|Value", "#1|2", "#a|3", "|#b"],
    );
}

#[test]
fn a_cell_of_several_lines_is_one_row() {
    let sheet =
        csv_sheet("sep=,\nName,Value\n\na,\"x = 1\n# y\n\nz\"\n# note\nb,2", NAMED).unwrap();
    assert_eq!(texts(&sheet), ["Name|Value", "a|x = 1\n# y\n\nz", "b|2"]);
    assert_eq!(row_numbers(&sheet), [1, 3, 5]);
    assert_refused(csv_sheet("Name,Value\na,\"b\nc,d", NAMED), "line 2: a quote is never closed");
}

#[test]
fn no_row_is_skipped_silently() {
    for row in ["Hero,400", "Hero,Slash,1d6", ",Blaze,3"] {
        assert_refused(csv_sheet(format!("{row}\n{CLEAN}"), NAMED), "above the header");
    }
    for (text, cell) in [(format!("Hero,Slash\n{CLEAN}"), "A1"), (format!("{CLEAN}#a,3"), "A4")] {
        assert_eq!(csv_sheet(text, NAMED).unwrap().warnings[0].cell(), Some(cell));
    }
    assert_refused(csv_sheet("Tag,Name,Value\n#boss,a,1", NAMED), "cell A2: this # could start");
    assert!(csv_sheet("Tag,Name,Value\n# boss,a,1", NAMED).unwrap().rows.is_empty());
    let sheet = csv_sheet("Name,Value\n#REF!,#N/A", NAMED).unwrap();
    assert!(sheet.rows[0].cells.iter().all(|cell| cell.flaw.is_some()));
    assert_reads("Name,,Value\na,b,c,d", NAMED, &["Name||Value", "a|b|c|d"]);
}

#[test]
fn an_error_in_any_language_is_no_comment() {
    const COLUMNS: [Column; 2] = [Column::required("Name"), Column::required("Value")];
    let errors =
        "#ERROR! #NV #WERT! #¡DIV/0! #¿NOMBRE? #N/D #ЗНАЧ! #YOK Err:502 Fehler:522 #GREŠKA!";
    for error in errors.split(' ') {
        let text = format!("Name,Value\n{error},1\na,2");
        let sheet = csv_sheet(&text, NAMED).unwrap();
        assert!(sheet.rows[0].cells[0].flaw.as_ref().unwrap().0.contains(error));
        assert_refused(Table::parse("t.csv", text.as_bytes(), &COLUMNS), error);
    }
    assert_refused(Table::parse("t.csv", b"#NV,1\na,2", &COLUMNS), "line 1, column 1");
    for comment in ["#TODO!", "#NOTE", "# NV", "#WHY?, and how"] {
        assert_clean(format!("{CLEAN}{comment}"));
    }
}

#[test]
fn all_the_digits_of_a_simple_fraction_are_that_fraction() {
    let fraction = |text| Decimal::parse(text).unwrap().fraction();
    assert_eq!(fraction("1.33333333333333"), (4, 3));
    assert_eq!(fraction("-0,1428571428571428"), (-1, 7));
    assert_eq!(fraction("66.6666666666667%"), (200, 3));
    assert_eq!(fraction("1.3333"), (13_333, 10_000));
    assert_eq!(fraction("1.4142135623731"), (14_142_135_623_731, 10_i128.pow(13)));
}

#[test]
fn a_header_may_stand_alone_or_name_one_required_column() {
    assert_reads("Name,Value", NAMED, &["Name|Value"]);
    assert_reads("Title\nName\na", NAMED, &["Name", "a"]);
    assert_reads("Name;Worth\na;1,5", NAMED, &["Name|Worth", "a|1,5"]);
    assert_refused(csv_sheet("a,b\nc,d", NAMED), "no header found");
    assert!(Column::required("First Usage").matches("first_usage (turn)"));
}

#[test]
fn a_header_of_optional_columns_may_be_left_out() {
    let rules = Header::Naming(const { &[Column::optional("Rule"), Column::optional("Value")] });
    assert_reads("", rules, &[""]);
    assert_reads("# a, b\nTurns;alternate\nRounds;3", rules, &["", "Turns|alternate", "Rounds|3"]);
    assert_reads("Rules\nRule,Value\nRounds,3", rules, &["Rule|Value", "Rounds|3"]);
    assert_refused(csv_sheet("Turns,alternate\nRule,Value", rules), "above the header");
}

#[test]
fn grids() {
    let grid = Header::Grid;
    assert_reads("Chart, v2\n;1;2\na;0,5;1\nb;2,5;1,5", grid, &["|1|2", "a|0,5|1", "b|2,5|1,5"]);
    assert_reads("Chart\n\n,Type,x,y\n,a,1,2", grid, &["|Type|x|y", "|a|1|2"]);
    assert_reads("Type, x, y\na, 1, 2", grid, &["Type|x|y", "a|1|2"]);
    assert_reads("Chart\n,x\na,1", grid, &["|x", "a|1"]);
    assert_reads("#,x\na,1", grid, &["#|x", "a|1"]);
    assert_refused(csv_sheet("only\nnotes", grid), "no header found");
}

#[test]
fn a_folder_has_a_sheet_for_each_csv_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for name in ["Moves.CSV", "fighters.tsv", "rules.txt", "Rules.csv", ".a.csv", "~$b.csv", "c.md"]
    {
        fs::write(path(name), CLEAN).unwrap();
    }
    fs::write(path("notes.txt"), b"\0\x01").unwrap();
    fs::create_dir(path("old.csv")).unwrap();
    for opened in [folder.path(), &path("Moves.CSV")] {
        let mut book = Workbook::open(opened).unwrap();
        assert_eq!(book.name(), folder.path().display().to_string());
        assert_eq!(book.sheet_names(), ["fighters", "Moves", "notes", "Rules"]);
        assert!(book.sheet("Moves", NAMED).unwrap().file.ends_with("Moves.CSV"));
        assert_refused(book.sheet("Rules", NAMED), "rules.txt are both this sheet");
    }
    assert_refused(Workbook::open(&path("missing.csv")), "no such file");
}
