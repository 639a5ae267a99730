//! A sheet that is to be written, in whichever form.

/// A table with its titles and comments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewSheet {
    /// What the sheet is called. Its CSV file has this name in lower case.
    pub name: String,
    /// Lines above the headings.
    pub titles: Vec<String>,
    /// With none, there is no row of headings.
    pub columns: Vec<NewColumn>,
    /// What stands under the headings.
    pub rows: Vec<NewRow>,
}

/// A column of a [`NewSheet`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewColumn {
    /// It may be blank.
    pub heading: String,
    /// What a spreadsheet shows when the heading is pointed at. A CSV file has no place for it.
    pub note: Option<String>,
    /// Such a column takes a spreadsheet's `=` formulas. Any other is formatted as text, so that
    /// `9-18` typed there does not become a date.
    pub holds_numbers: bool,
}

/// A row of a [`NewSheet`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NewRow {
    /// The text of each cell, from the first column on.
    Cells(Vec<String>),
    /// A line that starts with `#`.
    Comment(String),
}

impl NewSheet {
    /// An empty sheet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The rows that are not comments.
    pub fn cells(&self) -> impl Iterator<Item = &[String]> {
        self.rows.iter().filter_map(|row| match row {
            NewRow::Cells(cells) => Some(&cells[..]),
            NewRow::Comment(_) => None,
        })
    }

    /// The name, without what Excel bars from a sheet's or Windows from a file's.
    pub(super) fn safe_name(&self) -> String {
        let is_barred = |c: char| c.is_control() || r#"/\:*?"<>|[]"#.contains(c);
        self.name.trim_matches(['.', '\'', '~']).replace(is_barred, "_")
    }
}

impl NewColumn {
    /// A column of text, with no note.
    pub fn new(heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..Self::default() }
    }
}
