//! The forms that a table may take, and the errors for those it may not.

use battle_table::{Column, Decimal, Diagnostic, MAX_FILE_BYTES, Table};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NAME: Column = Column::required("Name").aliases(&["Move"]);
const POWER: Column = Column::required("Power");
const FIRST: Column = Column::optional("FirstUsage");
const COLUMNS: &[Column] = &[NAME, POWER, FIRST, Column::extra("Crit")];
const CLEAN: &str = "Name,Power,FirstUsage\nÉclair,-40,0\nBig Slam,60,3\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<(String, i64, i64)>, Diagnostic> {
    let table = Table::parse("t.csv", bytes.as_ref(), COLUMNS)?;
    let rows = table.rows().map(|row| {
        let power = row.cell(&POWER)?.whole(-9999..=9999)?;
        Ok((row.cell(&NAME)?.name()?, power, row.cell(&FIRST)?.whole(0..=9)?))
    });
    rows.collect()
}

fn assert_clean(bytes: impl AsRef<[u8]>) {
    let expected = vec![("Éclair".to_owned(), -40, 0), ("Big Slam".to_owned(), 60, 3)];
    assert_eq!(read(&bytes), Ok(expected), "{}", String::from_utf8_lossy(bytes.as_ref()));
}

#[test]
fn encodings_and_line_ends() {
    let utf16 = |text: &str, to_bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}")] {
        assert_clean(&text);
        assert_clean(utf16(&text, u16::to_le_bytes));
        assert_clean(utf16(&text, u16::to_be_bytes));
    }
    assert_clean(CLEAN.chars().map(|c| c as u8).collect::<Vec<_>>());
    assert_clean(CLEAN.replace('\n', "\r"));
    assert_clean(CLEAN.replace('\n', "\r\n").trim_end());
}

#[test]
fn layouts() {
    for text in [
        "Name;Power;FirstUsage\nÉclair;-40,0;0\nBig Slam;60,00;3",
        "Name\tPower\tFirstUsage\nÉclair\t−40\t0\nBig Slam\t+60\t3",
        "sep=;\nName;Power;FirstUsage\nÉclair;-40;0\nBig Slam;60;3",
        "\"Name\", \"Power\" ,FirstUsage\n Éclair , \"-40,0\" ,0\n\"Big\nSlam\",60,3",
        "My \"moves, v2\n# Name, Power\n\n,,\nName,Power,FirstUsage\n\nÉclair,-40,0\n,,\nBig Slam,60,3",
        "first_usage,MOVE,Power (HP),\n0,Éclair,-40,\n# it's \"strong\n3,Big Slam,60,",
        "# Name,Power,First Usage\nÉclair,-40,0\nBig Slam,60,3",
        ",Name,Power,FirstUsage\n0,Éclair,-40,0\n1,Big Slam,60,3",
        "Éclair,-40,0\nBig Slam,60,3",
        "```csv\nName,Power,FirstUsage\nÉclair,－４０,0\nBig\u{a0}Slam,60,3\n```\n",
        "Moves\nÉclair;-40,0;0,0\nBig Slam;60;3",
    ] {
        assert_clean(text);
    }
}

#[test]
fn numbers() {
    for (text, numerator, denominator) in [
        ("33.5", 335, 10),
        ("33,5 %", 335, 10),
        (".5", 5, 10),
        ("1 000", 1000, 1),
        ("1,000,000", 1_000_000, 1),
        ("1.000,50", 100_050, 100),
        ("1E+02", 100, 1),
        ("(10)", -10, 1),
        ("'+100", 100, 1),
    ] {
        let number = Decimal::parse(text).unwrap();
        assert_eq!((number.numerator(), number.denominator()), (numerator, denominator), "{text}");
    }
    for text in ["", "-", ".", "1 0", "1,2,3", "9-18", "--1", "1e", "NaN", "0x10", "1e99", "+-1"] {
        assert_eq!(Decimal::parse(text), None, "{text}");
    }
}

#[test]
fn errors_name_the_place_the_value_and_the_cure() {
    for (rows, expected) in [
        ("\n\nA,\"1,000\",0", "line 4, column Power: \"1,000\" could have a decimal mark or a"),
        ("A,1.000,0", "line 2, column Power: \"1.000\" could have"),
        ("A,1.5,0", "\"1.5\" is not a whole number; use a whole number from -9999 to 9999"),
        ("A,1,-1", "column FirstUsage: \"-1\" is negative"),
        ("A,10000,0", "\"10000\" is out of range"),
        ("A,,0", "line 2, column Power: the cell is empty"),
        ("A,1,5,0", "line 2, column 4: \"0\" is past the last column"),
        ("A,1,0\nB,1,\"0\nC,1,0", "line 3: a quote is never closed"),
        ("\"A,1,0\n\"B\",1,0", "line 2: a quote is never closed"),
        ("A\x1b[2J,1,0", "\"A\\u{1b}[2J\" holds a control character"),
    ] {
        let error = read(format!("Name,Power,FirstUsage\n{rows}")).unwrap_err().to_string();
        assert!(error.starts_with("t.csv, ") && error.contains(expected), "{error}");
    }
}

#[test]
fn files_that_are_not_the_table_are_refused() {
    for (text, expected) in [
        ("", "the file is empty"),
        ("hello", "no header found; start the table with the line Name,Power,FirstUsage"),
        ("PK\x03\x04", "save the sheet as CSV"),
        ("Name,Pwoer,FirstUsage\nA,1,0", "no Power column; rename \"Pwoer\""),
        ("Name,Move,Power\nA,B,1", "\"Name\" and \"Move\" both mean Name"),
        ("A,1,0\nName,Power,FirstUsage\nB,1,0", "line 1: this row is above the header"),
        ("A,1\nB,1,0", "line 1: this line is neither a known header nor a row"),
        ("Ad,Sıra,Güç\nA,0,1", "line 1: this line is neither a known header nor a row"),
        (&"x".repeat(MAX_FILE_BYTES + 1), "over the limit of 1 MiB"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_is_skipped_gets_a_warning() {
    let text = "Name,Power,FirstUsge\n#Old,1,0\n#1 Punch,2,0\n\"#tag\",3,0";
    let table = Table::parse("t.csv", text.as_bytes(), COLUMNS).unwrap();
    let names: Vec<_> = table.rows().map(|row| row.cell(&NAME).unwrap().text()).collect();
    assert_eq!(names, ["#1 Punch", "#tag"]);
    let warnings: Vec<_> = table.warnings().iter().map(ToString::to_string).collect();
    assert!(warnings[0].ends_with("\"FirstUsge\"; if you meant FirstUsage, rename it"));
    assert!(warnings[1].starts_with("t.csv, line 2: skipping this row as a comment"));
}

#[test]
fn no_bytes_cause_a_panic_or_an_unprintable_message() {
    const PIECES: &[u8] = b",;\t|\"\n\r#%.-+e019 \0\x1b\xff\xfe\xc3(";
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..6) {
            let at = rng.random_range(0..bytes.len());
            match rng.random_range(0..3) {
                0 => bytes[at] = rng.random(),
                1 => bytes.insert(at, PIECES[rng.random_range(0..PIECES.len())]),
                _ => drop(bytes.remove(at)),
            }
        }
        if let Err(error) = read(&bytes) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            refused += 1;
        }
    }
    assert!((500..4900).contains(&refused), "the mutations should cut both ways: {refused}");
}
