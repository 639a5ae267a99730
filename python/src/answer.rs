//! An answer, kept so that its other views can be made when they are wanted.

use std::sync::Arc;

use battle_report::{Format, Style};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::stream::Stream;
use crate::worker;

#[pyclass(frozen, module = "battletree._engine")]
pub struct Answer {
    pub answer: Arc<battle_query::Answer>,
    pub has_fractions: bool,
}

#[pymethods]
impl Answer {
    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let (answer, style) = (self.answer.clone(), style(format, self.has_fractions)?);
        worker::run(py, move |cancel| answer.render_watched(&style, &cancel))
    }

    /// Its JSON, a piece at a time.
    fn stream(&self) -> PyResult<Stream> {
        Stream::start(self.answer.clone(), style("json", self.has_fractions)?)
    }
}

pub fn style(name: &str, has_fractions: bool) -> PyResult<Style> {
    use Format::{Csv, Dot, Json, Mermaid, Svg, Text};
    let format = [Text, Json, Csv, Dot, Mermaid, Svg].into_iter().find(|it| it.to_string() == name);
    let mut style = Style::new(
        format.ok_or_else(|| PyValueError::new_err(format!("there is no format {name}")))?,
    );
    style.exact = has_fractions;
    Ok(style)
}
