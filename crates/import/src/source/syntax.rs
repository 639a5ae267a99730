//! Parses the list a field at a time, so that even broken JSON is blamed on a monster and a field.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::{Map, Value};

use crate::{Error, name};

/// The objects of a list that has some.
pub fn parse(json: &str) -> Result<Vec<Value>, Error> {
    let mut progress = Progress::default();
    let mut parser = serde_json::Deserializer::from_str(json);
    match parser.deserialize_seq(List(&mut progress)).and_then(|()| parser.end()) {
        Err(error) => Err(progress.blame(&error)),
        Ok(()) if progress.done.is_empty() => Err(Error::other_format("the list is empty")),
        Ok(()) => Ok(progress.done),
    }
}

/// What an error calls a monster.
pub fn title(name: Option<&Value>, number: usize) -> String {
    let name = name.and_then(Value::as_str).map(name::label).filter(|name| !name.is_empty());
    name.unwrap_or_else(|| format!("monster {number}"))
}

#[derive(Default)]
struct Progress {
    is_in_list: bool,
    done: Vec<Value>,
    monster: Map<String, Value>,
    /// The last one begun in this monster.
    field: Option<String>,
}

impl Progress {
    fn blame(self, error: &serde_json::Error) -> Error {
        let place = format!("line {}, column {}", error.line(), error.column());
        let monster = title(self.monster.get("name"), self.done.len() + 1);
        // The message of a `Data` error may quote the file at any length, so it is not shown.
        let (problem, cure) = match (error.classify(), &self.field) {
            (Category::Syntax, _) if !self.is_in_list => {
                return Error::other_format(format!("this is not one list in JSON ({error})"));
            }
            _ if !self.is_in_list => return Error::other_format("this is not a list of monsters"),
            (Category::Data, None) => {
                let other = Error::other_format(format!("this is not an object, at {place}"));
                return Error { monster: Some(monster), ..other };
            }
            (Category::Data, Some(_)) => (format!("this is given twice, at {place}"), "remove one"),
            (Category::Eof, _) => {
                (format!("the file breaks off at {place}"), "get it again, whole")
            }
            _ => (format!("the JSON is broken: {error}"), "mend it there, or get the file again"),
        };
        let field = self.field.map(|field| field.escape_debug().take(80).collect());
        Error { monster: Some(monster), field, problem, cure: cure.into() }
    }
}

struct List<'a>(&'a mut Progress);

impl<'de> Visitor<'de> for List<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of monsters")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.0.is_in_list = true;
        while list.next_element_seed(Entry(self.0))?.is_some() {}
        self.0.is_in_list = false;
        Ok(())
    }
}

struct Entry<'a>(&'a mut Progress);

impl<'de> DeserializeSeed<'de> for Entry<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Entry<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a monster")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let Progress { done, monster, field, .. } = self.0;
        while let Some(key) = fields.next_key::<String>()? {
            *field = Some(key.clone());
            if monster.contains_key(&key) {
                return Err(de::Error::custom("a field is given twice"));
            }
            monster.insert(key, fields.next_value()?);
        }
        *field = None;
        done.push(std::mem::take(monster).into());
        Ok(())
    }
}
