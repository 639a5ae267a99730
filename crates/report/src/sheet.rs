//! CSV that a spreadsheet opens without running anything.

/// A cell: text, which is guarded, or a number, which is written as it is.
pub(crate) struct Cell(String);

impl Cell {
    /// A leading apostrophe is what makes a spreadsheet show `=1+1` rather than evaluate it.
    pub fn text(text: impl AsRef<str>) -> Self {
        let text = text.as_ref();
        let is_formula =
            text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        Self(if is_formula { format!("'{text}") } else { text.to_owned() })
    }

    /// What a book's cell holds: a plain number, or else text. A range or a fraction is guarded
    /// too, or it would be opened as a date.
    pub fn typed(text: &str) -> Self {
        let is_digits = |part: &str| part.trim().parse::<u64>().is_ok();
        if text.parse::<f64>().is_ok_and(f64::is_finite) {
            Self::number(text)
        } else if text.contains(['-', '/']) && text.split(['-', '/']).all(is_digits) {
            Self(format!("'{text}"))
        } else {
            Self::text(text)
        }
    }

    pub fn number(number: impl ToString) -> Self {
        Self(number.to_string())
    }

    /// The shortest digits that read back as the same float; empty for none.
    pub fn float(value: impl Into<Option<f64>>) -> Self {
        Self(value.into().map(|value| format!("{value:?}")).unwrap_or_default())
    }
}

/// The cell as it stands in a row.
impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&quoted(self.0.clone()))
    }
}

pub(crate) struct Sheet(String);

impl Sheet {
    pub fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(String::new()).with_rows([headings.into_iter().map(Cell::text)])
    }

    pub fn with_rows(
        mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
    ) -> Self {
        for row in rows {
            let cells: Vec<_> = row.into_iter().map(|Cell(text)| quoted(text)).collect();
            self.0 += &(cells.join(",") + "\n");
        }
        self
    }

    pub fn finish(self) -> String {
        self.0
    }
}

/// Quotes a `;` too, which the `csv` crate would not: many spreadsheets split on it, and the rest
/// of the name would then start a cell of its own, unguarded.
fn quoted(text: String) -> String {
    if text.contains([',', ';', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
