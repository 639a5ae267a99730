//! A fight's files, held in memory, and the requests that are made of them.

use std::path::PathBuf;

use battle_core::Limits;
use battle_query::{Question, Remark, Request, Session, Setup, Snapshot, ask};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::errors::from_json;
use crate::worker;

#[pyclass(frozen, module = "battletree._engine")]
pub struct Origin(battle_query::Origin);

impl From<Snapshot> for Origin {
    fn from(snapshot: Snapshot) -> Self {
        Self(battle_query::Origin::Snapshot(snapshot.into()))
    }
}

#[pymethods]
impl Origin {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        from_json(json).map(Self)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        worker::run(py, move |_| Ok(Snapshot::take(&path)?.into()))
    }

    #[staticmethod]
    fn of_sheets(name: &str, sheets: Vec<(String, String)>) -> Self {
        Snapshot::of_sheets(name, sheets).into()
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// The sides and the warnings of a setup, unless it has a mistake.
    fn sides(&self, py: Python<'_>, setup: &str) -> PyResult<(Vec<String>, Vec<String>)> {
        let setup = Setup { origin: self.0.clone(), ..from_json(setup)? };
        worker::run(py, move |cancel| {
            let session = Session::new(&setup, Limits::default(), false, &cancel);
            let sides = session.conclude(None, session.sides().map_err(Into::into))?;
            Ok((sides, warnings(&session.remarks())))
        })
    }

    /// The answer, its warnings, and its view in `format` if one is given. `before` is for a diff.
    fn ask(
        &self,
        py: Python<'_>,
        request: &str,
        format: Option<&str>,
        before: &Self,
    ) -> PyResult<(Answer, Vec<String>, String)> {
        let mut request: Request = from_json(request)?;
        request.setup.origin = self.0.clone();
        if let Question::Diff { before: setup, .. } = &mut request.question {
            setup.origin = before.0.clone();
        }
        let has_fractions =
            matches!(request.question, Question::Layer { .. } | Question::Odds { exact: true, .. });
        let style = format.map(|format| crate::answer::style(format, has_fractions)).transpose()?;
        worker::run(py, move |cancel| {
            let answer = ask(&request, &cancel)?;
            let view = style.map(|style| answer.render(&style)).transpose()?.unwrap_or_default();
            let warnings = warnings(&answer.remarks);
            Ok((Answer { answer: answer.into(), has_fractions }, warnings, view))
        })
    }
}

fn warnings(remarks: &[Remark]) -> Vec<String> {
    remarks.iter().filter(|said| said.is_warning).map(|said| said.message.clone()).collect()
}
