//! Reads the XML inside a zipped workbook.

use std::io::{self, BufRead, BufReader, Read};

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::refusal::Refusal;

/// One XML file of the archive, as a stream of events.
pub(super) struct Xml<'a> {
    reader: quick_xml::Reader<Box<dyn BufRead + 'a>>,
    buffer: Vec<u8>,
}

impl<'a> Xml<'a> {
    pub fn open(archive: &'a mut Archive, name: &str) -> Result<Self, Refusal> {
        Self::open_at(archive, name, 0)
    }

    /// Starts at a [position](Self::position), which is far quicker than parsing up to it.
    pub fn open_at(archive: &'a mut Archive, name: &str, position: u64) -> Result<Self, Refusal> {
        let mut part = archive.by_name(name)?;
        io::copy(&mut part.by_ref().take(position), &mut io::sink())?;
        let source: Box<dyn BufRead> = Box::new(BufReader::with_capacity(1 << 16, part));
        let mut reader = quick_xml::Reader::from_reader(source);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_unmatched_ends = position > 0;
        Ok(Self { reader, buffer: Vec::new() })
    }

    /// How many bytes have been read.
    pub fn position(&self) -> u64 {
        self.reader.buffer_position()
    }

    /// The next event inside an element that has yet to end.
    pub fn next(&mut self) -> Result<Event<'static>, Refusal> {
        self.buffer.clear();
        match self.reader.read_event_into(&mut self.buffer)? {
            Event::Eof => Err(Refusal::damaged("a sheet is cut short")),
            event => Ok(event.into_owned()),
        }
    }

    /// The next element with this name, at any depth.
    pub fn find(&mut self, name: &str) -> Result<Option<BytesStart<'static>>, Refusal> {
        self.find_any(&[name])
    }

    pub fn find_any(&mut self, names: &[&str]) -> Result<Option<BytesStart<'static>>, Refusal> {
        loop {
            self.buffer.clear();
            match self.reader.read_event_into(&mut self.buffer)? {
                Event::Start(tag) if names.iter().any(|name| is(&tag, name)) => {
                    return Ok(Some(tag.into_owned()));
                }
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    pub fn skip(&mut self, tag: &BytesStart<'_>) -> Result<(), Refusal> {
        self.reader.read_to_end_into(tag.name(), &mut self.buffer)?;
        Ok(())
    }
}

pub(super) fn is(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<Option<String>, Refusal> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}
