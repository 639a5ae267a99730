//! Signs of life on a terminal, for jobs that run over a second.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const QUIET_FOR: Duration = Duration::from_secs(1);
const REDRAW_EVERY: Duration = Duration::from_millis(100);

/// A bar that counts up to a total, or a spinner if there is none. Dropping it clears it.
pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws, which stops when the sender is gone.
    drawing: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(label: &'static str, total: Option<u64>) -> Self {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
        let drawing = stderr().is_terminal().then(|| {
            let ((running, finished), bar) = (mpsc::channel(), bar.clone().with_message(label));
            (running, std::thread::spawn(move || draw(&bar, &finished)))
        });
        Self { bar, drawing }
    }

    pub fn advance(&self, done: u64, total: Option<u64>) {
        total.inspect(|&total| self.bar.set_length(total));
        self.bar.set_position(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.drawing.take() {
            drop(running);
            let _ = thread.join();
        }
    }
}

fn draw(bar: &ProgressBar, finished: &Receiver<()>) {
    let is_running_after = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(QUIET_FOR) {
        return;
    }
    let template = match bar.length() {
        Some(_) => "{msg} {wide_bar} {percent}% ({human_pos} of {human_len}), {eta} left",
        None if bar.position() > 0 => "{spinner} {msg}, {human_pos} tried, {elapsed} so far",
        None => "{spinner} {msg}, {elapsed} so far",
    };
    bar.set_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()));
    bar.set_draw_target(ProgressDrawTarget::stderr());
    while is_running_after(REDRAW_EVERY) {
        bar.tick();
    }
    bar.finish_and_clear();
}
