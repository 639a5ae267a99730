//! Reads .ods sheets, a cell at a time.
//!
//! `calamine` will not do here: on opening it expands every repeated row and column of every
//! sheet, and it drops both merges and the difference between 0.8 and 80%.

use std::io::{BufRead, BufReader};

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Spreadsheet;
use super::archive::Archive;
use super::cells::{Cells, Merge, Usage};
use super::refusal::{MAX_SHEET_TEXT_BYTES, Refusal};
use super::value::{self, Notation};
use crate::SheetCell;

const MANIFEST: &str = "META-INF/manifest.xml";
const CONTENT: &str = "content.xml";

pub(super) struct Ods {
    archive: Archive,
    sheets: Vec<String>,
}

impl Ods {
    pub fn is_format_of(archive: &Archive) -> bool {
        archive.index_for_name(MANIFEST).is_some()
    }

    pub fn open(mut archive: Archive) -> Result<Self, Refusal> {
        if Xml::open(&mut archive, MANIFEST)?.find("encryption-data")?.is_some() {
            return Err(Refusal::Encrypted);
        }
        let mut sheets = Vec::new();
        let mut xml = Xml::open(&mut archive, CONTENT)?;
        xml.find("spreadsheet")?.ok_or(Refusal::NotAWorkbook)?;
        while let Some(table) = xml.find("table")? {
            sheets.extend(attribute(&table, "table:name")?);
            xml.skip(&table)?;
        }
        drop(xml);
        Ok(Self { archive, sheets })
    }
}

impl Spreadsheet for Ods {
    fn sheet_names(&self) -> Vec<String> {
        self.sheets.clone()
    }

    fn cells(&mut self, sheet: &str) -> Result<Cells, Refusal> {
        let mut xml = Xml::open(&mut self.archive, CONTENT)?;
        while let Some(table) = xml.find("table")? {
            if attribute(&table, "table:name")?.as_deref() == Some(sheet) {
                return read_table(&mut xml);
            }
            xml.skip(&table)?;
        }
        Err(Refusal::NoSuchSheet)
    }
}

fn read_table(xml: &mut Xml<'_>) -> Result<Cells, Refusal> {
    let (mut cells, mut row) = (Cells::default(), 0_usize);
    loop {
        match xml.next()? {
            Event::Start(tag) if is(&tag, "table-row") => {
                let end = row.saturating_add(count(&tag, "table:number-rows-repeated")?);
                let filled = read_row(xml, row, &mut cells)?;
                // Blank rows repeat to the foot of the sheet, and must cost nothing.
                for row in (row..end).take_while(|_| !filled.is_empty()) {
                    for (column, cell) in &filled {
                        cells.put(row, *column, cell.clone())?;
                    }
                }
                row = end;
            }
            Event::Start(tag) if is(&tag, "shapes") => xml.skip(&tag)?,
            Event::End(tag) if tag.local_name().as_ref() == "table" => return Ok(cells),
            _ => {}
        }
    }
}

/// Notes the row's merges in `cells`, and returns what it holds, by column.
fn read_row(
    xml: &mut Xml<'_>,
    row: usize,
    cells: &mut Cells,
) -> Result<Vec<(usize, SheetCell)>, Refusal> {
    let (mut filled, mut column, mut usage) = (Vec::new(), 0_usize, Usage::default());
    loop {
        let tag = match xml.next()? {
            Event::Start(tag) => tag,
            Event::End(_) => return Ok(filled),
            _ => continue,
        };
        let end = column.saturating_add(count(&tag, "table:number-columns-repeated")?);
        let more_rows = count(&tag, "table:number-rows-spanned")? - 1;
        let more_columns = count(&tag, "table:number-columns-spanned")? - 1;
        let cell = cell(&tag, read_shown_text(xml)?)?;
        for column in (column..end).take_while(|_| !cell.text.is_empty()) {
            usage.add(1, cell.text.len())?;
            filled.push((column, cell.clone()));
            if more_rows > 0 || more_columns > 0 {
                cells.merge(Merge {
                    rows: row..=row.saturating_add(more_rows),
                    columns: column..=column.saturating_add(more_columns),
                })?;
            }
        }
        column = end;
    }
}

fn cell(tag: &BytesStart<'_>, shown: Option<String>) -> Result<SheetCell, Refusal> {
    let text = shown.as_deref().unwrap_or_default();
    if attribute(tag, "calcext:value-type")?.as_deref() == Some("error") {
        return Ok(value::error(text));
    }
    let formula = attribute(tag, "table:formula")?;
    let kind = attribute(tag, "office:value-type")?.unwrap_or_default();
    let stored = match kind.as_str() {
        "float" | "percentage" | "currency" => attribute(tag, "office:value")?,
        kind => attribute(tag, &format!("office:{kind}-value"))?,
    };
    Ok(match (kind.as_str(), stored, formula) {
        ("percentage", Some(number), _) => value::number(number.parse()?, Notation::Percent),
        ("float" | "currency", Some(number), _) => value::number(number.parse()?, notation(text)),
        ("date" | "time", Some(moment), _) => value::date(shown.as_ref().unwrap_or(&moment)),
        (_, Some(stored), _) => value::text(&stored),
        (_, None, Some(formula)) if shown.is_none() => value::formula_without_result(
            formula.split_once('=').map_or(&formula, |(_, rest)| rest),
        ),
        _ => value::text(text),
    })
}

/// The text that a number shows tells its notation without a search through the styles.
fn notation(shown: &str) -> Notation {
    let is_fraction = shown
        .as_bytes()
        .windows(3)
        .any(|three| three[0].is_ascii_digit() && three[1] == b'/' && three[2].is_ascii_digit());
    match shown {
        "TRUE" | "FALSE" => Notation::Boolean,
        _ if is_fraction => Notation::Fraction,
        _ => Notation::Plain,
    }
}

/// Reads to the end of a cell, and returns its paragraphs if it has any.
fn read_shown_text(xml: &mut Xml<'_>) -> Result<Option<String>, Refusal> {
    let (mut text, mut paragraphs, mut depth) = (String::new(), 0, 0_usize);
    while text.len() <= MAX_SHEET_TEXT_BYTES {
        match xml.next()? {
            // Notes and drawings hold paragraphs of their own.
            Event::Start(tag) if !tag.name().as_ref().starts_with("text:") => xml.skip(&tag)?,
            Event::Start(tag) => {
                depth += 1;
                match tag.local_name().as_ref() {
                    "p" if paragraphs == 0 => paragraphs += 1,
                    "p" | "line-break" => text.push('\n'),
                    "tab" => text.push('\t'),
                    "s" => text += &" ".repeat(count(&tag, "text:c")?.min(MAX_SHEET_TEXT_BYTES)),
                    _ => {}
                }
            }
            Event::End(_) if depth == 0 => return Ok((paragraphs > 0).then_some(text)),
            Event::End(_) => depth -= 1,
            Event::Text(part) if depth > 0 => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", name.xml10_content()))?,
            _ => {}
        }
    }
    Err(Refusal::TooMuchText)
}

/// One XML file of the archive, as a stream of events.
struct Xml<'a> {
    reader: quick_xml::Reader<Box<dyn BufRead + 'a>>,
    buffer: Vec<u8>,
}

impl<'a> Xml<'a> {
    fn open(archive: &'a mut Archive, name: &str) -> Result<Self, Refusal> {
        let source: Box<dyn BufRead> = Box::new(BufReader::new(archive.by_name(name)?));
        let mut reader = quick_xml::Reader::from_reader(source);
        reader.config_mut().expand_empty_elements = true;
        Ok(Self { reader, buffer: Vec::new() })
    }

    /// The next event inside an element that has yet to end.
    fn next(&mut self) -> Result<Event<'static>, Refusal> {
        self.buffer.clear();
        match self.reader.read_event_into(&mut self.buffer)? {
            Event::Eof => Err(Refusal::damaged("a sheet is cut short")),
            event => Ok(event.into_owned()),
        }
    }

    /// The next element with this name, at any depth.
    fn find(&mut self, name: &str) -> Result<Option<BytesStart<'static>>, Refusal> {
        loop {
            self.buffer.clear();
            match self.reader.read_event_into(&mut self.buffer)? {
                Event::Start(tag) if is(&tag, name) => return Ok(Some(tag.into_owned())),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    fn skip(&mut self, tag: &BytesStart<'_>) -> Result<(), Refusal> {
        self.reader.read_to_end_into(tag.name(), &mut self.buffer)?;
        Ok(())
    }
}

fn is(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, Refusal> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}

/// A number of repeats or a span, which is at least 1.
fn count(tag: &BytesStart<'_>, name: &str) -> Result<usize, Refusal> {
    Ok(attribute(tag, name)?.map_or(Ok(1), |count| count.parse::<usize>())?.max(1))
}
