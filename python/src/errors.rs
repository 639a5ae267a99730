//! Turns a failure into one of the exceptions in `_errors.py`.

use battle_core::{Diagnostic, Error, Limit};
use battle_query::Failure;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub fn raise(py: Python<'_>, failure: &Failure) -> PyErr {
    let facts = match failure {
        Failure::BadInput(error) => json!({"mistakes": mistakes(error)}),
        Failure::TooLarge { error, cure } => {
            json!({"problem": error.to_string(), "limit": limit(error), "cure": cure})
        }
        Failure::NoAnswer(_) | Failure::Cancelled => json!({"problem": failure.to_string()}),
    };
    let made = py
        .import("battletree._errors")
        .and_then(|errors| errors.call_method1("from_engine", (facts.to_string(),)));
    made.map_or_else(|error| error, PyErr::from_value)
}

fn mistakes(error: &Error) -> Vec<Value> {
    let of_file = |found: &Diagnostic| {
        json!({
            "text": found.to_string(), "problem": found.problem(), "cure": found.cure(),
            "file": found.file(), "line": found.line(), "sheet": found.sheet(), "cell": found.cell(),
        })
    };
    let text = error.to_string();
    match error {
        Error::Book(all) => all.iter().map(of_file).collect(),
        Error::File(one) => vec![of_file(one)],
        Error::Invalid { problem, cure, .. } => {
            vec![json!({"text": text, "problem": problem, "cure": cure})]
        }
        Error::UnknownName { kind, name, known, .. } => {
            let problem = format!("there is no {kind} called \"{name}\"");
            let cure = format!("choose from {}", known.join(", "));
            vec![json!({"text": text, "problem": problem, "cure": cure})]
        }
        _ => vec![json!({"text": text, "problem": text, "cure": ""})],
    }
}

fn limit(error: &Error) -> &'static str {
    match error {
        Error::TooLarge { limit: Limit::Memory(_), .. } => "memory",
        Error::TooLarge { limit: Limit::Levels(_), .. } => "levels",
        Error::TooLarge { limit: Limit::Nodes(_), .. } => "nodes",
        Error::TooLarge { limit: Limit::States(_), .. } => "states",
        _ => "work",
    }
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))
}
