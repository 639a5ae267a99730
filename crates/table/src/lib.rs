//! Reads small tables as people and spreadsheets save them.
//!
//! The reader works out the encoding, the separator and where the header is. What it cannot read
//! with certainty becomes a [`Diagnostic`] that names the file, line, column, value and cure.
//!
//! ```
//! use battle_table::{Column, Table};
//!
//! const NAME: Column = Column::required("Name").aliases(&["Species"]);
//! const HP: Column = Column::required("HP");
//!
//! let saved = b"My team\r\nhp;species\r\n45,0; Bulbasaur\r\n";
//! let table = Table::parse("team.csv", saved, &[NAME, HP])?;
//! let row = table.rows().next().unwrap();
//! assert_eq!(row.cell(&NAME)?.name()?, "Bulbasaur");
//! assert_eq!(row.cell(&HP)?.whole(1..=999)?, 45);
//! # Ok::<(), battle_table::Diagnostic>(())
//! ```
//!
//! A [`Table`] is one CSV file with known columns. A [`Workbook`] is several sheets, from a
//! spreadsheet file or a folder of CSV files, and leaves the meaning of every cell to its caller.
//! A [`NewWorkbook`] writes sheets in either form.

mod cell;
mod column;
mod decoder;
mod diagnostic;
mod error_value;
mod excerpt;
mod header;
mod layout;
mod line;
mod new_workbook;
mod number;
mod records;
mod sheet;
mod table;
mod text;
mod workbook;

pub use cell::Cell;
pub use column::Column;
pub use decoder::Decoder;
pub use diagnostic::Diagnostic;
pub use new_workbook::{NewColumn, NewRow, NewSheet, NewWorkbook};
pub use number::Decimal;
pub use sheet::{Header, Sheet, SheetCell, SheetRow};
pub use table::{Row, Table};
pub use text::{
    MAX_FILE_BYTES, MAX_NAME_CHARS, check_name, decode, decode_up_to, encoding_note, printable,
    read_bytes, read_up_to,
};
pub use workbook::{HeldFile, MAX_SHEET_ROWS, Workbook};
