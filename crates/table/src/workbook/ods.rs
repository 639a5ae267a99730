//! Reads .ods sheets, a cell at a time.
//!
//! `calamine` will not do here: on opening it expands every repeated row and column of every
//! sheet, and it drops both merges and the difference between 0.8 and 80%.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Spreadsheet;
use super::archive::Archive;
use super::cells::{Cells, Extent, Merge, Usage};
use super::format::Notation;
use super::refusal::{MAX_SHEET_TEXT_BYTES, Refusal};
use super::value;
use super::xml::{Xml, attribute, is};
use crate::error_value::{is_error, is_like_an_error};
use crate::{Decimal, SheetCell};

const MANIFEST: &str = "META-INF/manifest.xml";
const CONTENT: &str = "content.xml";

pub(super) struct Ods {
    archive: Archive,
    /// Each name, with where its rows start in the content.
    sheets: Vec<(String, u64)>,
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
            sheets.extend(attribute(&table, "table:name")?.map(|name| (name, xml.position())));
            xml.skip(&table)?;
        }
        drop(xml);
        Ok(Self { archive, sheets })
    }
}

impl Spreadsheet for Ods {
    fn sheet_names(&self) -> Vec<String> {
        self.sheets.iter().map(|(name, _)| name.clone()).collect()
    }

    fn cells(&mut self, sheet: &str, extent: Extent) -> Result<Cells, Refusal> {
        let found = self.sheets.iter().find(|(name, _)| name == sheet);
        let &(_, start) = found.ok_or(Refusal::NoSuchSheet)?;
        read_table(&mut Xml::open_at(&mut self.archive, CONTENT, start)?, extent)
    }
}

fn read_table(xml: &mut Xml<'_>, extent: Extent) -> Result<Cells, Refusal> {
    let (mut cells, mut row) = (Cells::new(extent), 0_usize);
    while !cells.has_enough() {
        match xml.next()? {
            Event::Start(tag) if is(&tag, "table-row") => {
                let end = row.saturating_add(count(&tag, "table:number-rows-repeated")?);
                let filled = read_row(xml, row, &mut cells)?;
                // Blank rows repeat to the foot of the sheet, and must cost nothing.
                for row in row..end {
                    if filled.is_empty() || cells.has_enough() {
                        break;
                    }
                    for (column, cell) in &filled {
                        cells.put(row, *column, cell.clone())?;
                    }
                }
                if attribute(&tag, "table:visibility")?.is_some_and(|shown| shown != "visible") {
                    cells.hide(row..end);
                }
                row = end;
            }
            Event::Start(tag) if is(&tag, "shapes") => xml.skip(&tag)?,
            Event::End(tag) if tag.local_name().as_ref() == "table" => break,
            _ => {}
        }
    }
    Ok(cells)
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
    // The standard has no type for errors, so programs store 0 or no text, and show the error.
    if formula.is_some() && is_like_an_error(text) || kind != "string" && is_error(text) {
        return Ok(value::error(text));
    }
    Ok(match (kind.as_str(), stored, formula) {
        ("percentage", Some(number), _) => value::number(number.parse()?, Notation::Percent, text),
        ("float" | "currency", Some(number), _) => {
            let number = number.parse()?;
            value::number(number, notation(number, text), text)
        }
        ("date" | "time", Some(moment), _) => value::date(shown.as_ref().unwrap_or(&moment)),
        (_, Some(stored), _) if !stored.is_empty() || text.is_empty() => value::text(&stored),
        (_, None, Some(formula)) if shown.is_none() => value::formula_without_result(
            formula.split_once('=').map_or(&formula, |(_, rest)| rest),
        ),
        _ => value::text(text),
    })
}

/// The text that a number shows tells its notation without a search through the styles.
fn notation(value: f64, shown: &str) -> Notation {
    // A `%` may be only a label, on a number that is in percent already.
    let is_scaled = |percent: Decimal| {
        (percent.to_f64() - 100.0 * value).abs() < (percent.to_f64() - value).abs()
    };
    let is_fraction = shown
        .as_bytes()
        .windows(3)
        .any(|three| three[0].is_ascii_digit() && three[1] == b'/' && three[2].is_ascii_digit());
    match shown {
        "TRUE" | "FALSE" => Notation::Boolean,
        _ if shown.contains('%') && Decimal::parse(shown).is_some_and(is_scaled) => {
            Notation::Percent
        }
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

/// A number of repeats or a span, which is at least 1.
fn count(tag: &BytesStart<'_>, name: &str) -> Result<usize, Refusal> {
    Ok(attribute(tag, name)?.map_or(Ok(1), |count| count.parse::<usize>())?.max(1))
}
