//! What is said on standard error beside a result, which JSON repeats.

use std::cell::RefCell;
use std::fmt::Display;

use battle_core::Error;
use battle_report::Format;

use crate::output::note;

pub struct Notes {
    is_strict: bool,
    said: RefCell<Vec<String>>,
}

impl Notes {
    pub fn new(is_strict: bool) -> Self {
        Self { is_strict, said: RefCell::default() }
    }

    fn say(&self, kind: &str, message: impl Display) {
        note(format_args!("{kind}: {message}"));
        self.said.borrow_mut().push(message.to_string());
    }

    /// Says what was done, where that may not be plain.
    pub fn note(&self, message: impl Display) {
        self.say("note", message);
    }

    /// Says what may be wrong, once each. Under `--strict`, any of it is an error.
    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) -> Result<(), Error> {
        let mut has_warned = false;
        for warning in warnings.into_iter().map(|warning| warning.to_string()) {
            if !self.said.borrow().contains(&warning) {
                self.say("warning", warning);
                has_warned = true;
            }
        }
        if has_warned && self.is_strict {
            return Err(Error::invalid(
                "--strict makes a warning an error",
                "mend it, or drop --strict",
            ));
        }
        Ok(())
    }

    pub fn said(&self) -> Vec<String> {
        self.said.borrow().clone()
    }

    /// A result, with all that was said if it is JSON.
    pub fn added_to(&self, result: String, format: Format) -> String {
        if format == Format::Json {
            battle_report::with_warnings(&result, &self.said())
        } else {
            result
        }
    }
}
