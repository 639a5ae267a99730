//! A view that is written only as fast as Python reads it.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};

use battle_query::{Answer, Canceller};
use battle_report::Style;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::worker::{self, Outcome};

/// Dropping it ends the thread that writes.
#[pyclass(module = "battletree._engine")]
pub struct Stream {
    pieces: Mutex<Receiver<Outcome<Vec<u8>>>>,
    process: u32,
    _canceller: Canceller,
}

impl Stream {
    pub fn start(answer: Arc<Answer>, style: Style) -> PyResult<Self> {
        let (canceller, (sender, pieces)) = (Canceller::new(), sync_channel(0));
        let (cancel, mut pipe) = (canceller.token(), Pipe(sender.clone()));
        // The pipe fails only once nobody is reading.
        let write = move || answer.write(&style, &mut pipe, &cancel).map(drop);
        worker::spawn(write, move |outcome| {
            if let Err(mishap) = outcome {
                let _ = sender.send(Err(mishap));
            }
        })?;
        Ok(Self { pieces: pieces.into(), process: std::process::id(), _canceller: canceller })
    }
}

#[pymethods]
impl Stream {
    /// The next piece, or `None` at the end.
    fn read(&mut self, py: Python<'_>) -> PyResult<Option<Vec<u8>>> {
        if self.process != std::process::id() {
            let words = "this layer was begun in another process; ask the book for it again";
            return Err(PyRuntimeError::new_err(words));
        }
        worker::wait(py, self.pieces.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

struct Pipe(SyncSender<Outcome<Vec<u8>>>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Ok(bytes.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
