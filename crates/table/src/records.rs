//! Splits text into records of trimmed fields.

/// One row of fields, with the line on which it starts.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub line: usize,
    pub fields: Vec<String>,
}

impl Record {
    /// How many fields hold something.
    pub fn filled(&self) -> usize {
        self.fields.iter().filter(|field| !field.is_empty()).count()
    }
}

/// A quote that opens on this line and never closes properly.
#[derive(Debug)]
pub(crate) struct UnclosedQuote(pub usize);

/// The records of `text`, whose first line is number `first_line`. Empty rows are left out.
pub(crate) fn split(
    text: &str,
    separator: u8,
    first_line: usize,
) -> Result<Vec<Record>, UnclosedQuote> {
    let record = |line, fields: &mut dyn Iterator<Item = &str>| {
        let record = Record { line, fields: fields.map(|field| trim(field).to_owned()).collect() };
        (record.filled() > 0).then_some(record)
    };
    // Making a `csv` reader takes longer than the rest of a small run, and looking for the header
    // would make hundreds. A lone line with no quotes needs none.
    if !text.contains(['"', '\n']) {
        return Ok(Vec::from_iter(record(first_line, &mut text.split(char::from(separator)))));
    }
    let (text, starts) = tidy_quotes(text, char::from(separator), first_line)?;
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Reading valid UTF-8 from memory with flexible rows cannot fail.
    let records = reader.records().flatten().zip(starts);
    Ok(records.filter_map(|(fields, line)| record(line, &mut fields.iter())).collect())
}

pub(crate) fn trim(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}')
}

/// Covers three gaps in the `csv` crate: it takes a quote after a space as text, it lets a stray
/// quote swallow later rows, and its line numbers slip after blank lines. Returns the text with no
/// spaces before its fields, and the line on which each record starts.
fn tidy_quotes(
    text: &str,
    separator: char,
    first_line: usize,
) -> Result<(String, Vec<usize>), UnclosedQuote> {
    let (mut tidy, mut starts) = (String::with_capacity(text.len()), Vec::new());
    let mut scanner = Scanner::new(separator, first_line);
    for c in text.chars() {
        if scanner.is_leading_space(c) {
            continue;
        }
        if scanner.is_between_records() && c != '\n' {
            starts.push(scanner.line);
        }
        scanner.advance(c)?;
        tidy.push(c);
    }
    scanner.finish().map(|()| (tidy, starts))
}

#[derive(Clone, Copy, PartialEq)]
enum At {
    RecordStart,
    FieldStart,
    Bare,
    Quoted,
    AfterQuote,
}

/// Follows the quotes in a text, to tell a line break in a field from the end of a record.
pub(crate) struct Scanner {
    separator: char,
    at: At,
    line: usize,
    quote_line: usize,
}

impl Scanner {
    pub fn new(separator: char, first_line: usize) -> Self {
        Self { separator, at: At::RecordStart, line: first_line, quote_line: first_line }
    }

    pub fn is_between_records(&self) -> bool {
        self.at == At::RecordStart
    }

    fn is_padding(&self, c: char) -> bool {
        c.is_whitespace() && c != self.separator && c != '\n'
    }

    fn is_leading_space(&self, c: char) -> bool {
        self.is_padding(c) && matches!(self.at, At::RecordStart | At::FieldStart)
    }

    pub fn advance(&mut self, c: char) -> Result<(), UnclosedQuote> {
        self.at = match (self.at, c) {
            (at, c) if self.is_leading_space(c) => at,
            (At::Quoted, '"') => At::AfterQuote,
            (At::Quoted, _) | (At::AfterQuote, '"') => At::Quoted,
            (_, '\n') => At::RecordStart,
            (_, c) if c == self.separator => At::FieldStart,
            (At::RecordStart | At::FieldStart, '"') => {
                self.quote_line = self.line;
                At::Quoted
            }
            (At::AfterQuote, _) if self.line != self.quote_line && !self.is_padding(c) => {
                return Err(UnclosedQuote(self.quote_line));
            }
            _ => At::Bare,
        };
        self.line += usize::from(c == '\n');
        Ok(())
    }

    pub fn finish(&self) -> Result<(), UnclosedQuote> {
        if self.at == At::Quoted { Err(UnclosedQuote(self.quote_line)) } else { Ok(()) }
    }
}
