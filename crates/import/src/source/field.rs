//! A JSON value that knows whose it is and where, for errors. A missing one is `null`.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::{Error, name};

#[derive(Clone)]
pub struct Field<'a> {
    monster: &'a str,
    path: String,
    pub value: &'a Value,
}

impl<'a> Field<'a> {
    pub fn root(monster: &'a str, value: &'a Value) -> Self {
        Self { monster, path: String::new(), value }
    }

    pub fn get(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = format!("{}{dot}{}", self.path, key.escape_debug());
        Self { monster: self.monster, path, value: &self.value[key] }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.value.as_object().into_iter().flat_map(|object| object.keys().map(String::as_str))
    }

    pub fn is_missing(&self) -> bool {
        self.value.is_null()
    }

    /// Reads it unless it is missing.
    pub fn optional<T>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        (!self.is_missing()).then(|| read(self)).transpose()
    }

    pub fn text(&self) -> Result<&'a str, Error> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn text_or_blank(&self) -> Result<&'a str, Error> {
        Ok(self.optional(Self::text)?.unwrap_or_default())
    }

    pub fn whole(&self, range: RangeInclusive<i32>) -> Result<i32, Error> {
        let (low, high) = range.into_inner();
        let fits = |it: &f64| it.fract() == 0.0 && (f64::from(low)..=f64::from(high)).contains(it);
        let number = self.value.as_f64().filter(fits).map(|number| number as i32);
        number.ok_or_else(|| self.expected(&format!("a whole number from {low} to {high}")))
    }

    pub fn object(&self) -> Result<Self, Error> {
        if self.value.is_object() {
            Ok(self.clone())
        } else {
            Err(self.expected("an object in { }"))
        }
    }

    /// A missing list is empty.
    pub fn list(&self) -> Result<Vec<Self>, Error> {
        let item = |(at, value)| Self { path: format!("{}[{at}]", self.path), value, ..*self };
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => Ok(items.iter().enumerate().map(item).collect()),
            _ => Err(self.expected("a list in [ ]")),
        }
    }

    /// Reads each object of a list.
    pub fn each<T>(&self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        self.list()?.iter().map(|item| read(&item.object()?)).collect()
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let problem = match self.value {
            Value::Null => "this is missing".into(),
            Value::String(text) => format!("this is the text \"{}\"", name::label(text)),
            Value::Array(items) if items.is_empty() => "this is an empty list".into(),
            Value::Array(_) => "this is a list".into(),
            Value::Object(_) => "this is an object".into(),
            other => format!("this is {other}"),
        };
        self.error(problem, format!("the format of 5e-database has {wanted} here"))
    }

    pub fn error(&self, problem: String, cure: String) -> Error {
        Error { monster: Some(self.monster.into()), field: Some(self.path.clone()), problem, cure }
    }
}
