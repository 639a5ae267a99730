//! `battletree._engine`: passes requests to `battle-query` as JSON, and hands back its views. All
//! that users see is in the Python files of `battletree/`.
#![cfg(feature = "extension")]

mod answer;
mod errors;
mod origin;
mod stream;
mod worker;

use pyo3::prelude::*;

#[pymodule]
fn _engine(module: &Bound<'_, PyModule>) -> PyResult<()> {
    worker::note_home_process();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<origin::Origin>()?;
    module.add_class::<answer::Answer>()?;
    module.add_class::<stream::Stream>()
}
