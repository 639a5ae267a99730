//! Signs of life on a terminal, for jobs that run over a second.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const QUIET_FOR: Duration = Duration::from_secs(1);
const REDRAW_EVERY: Duration = Duration::from_millis(100);

/// Runs a job that counts up to `total` on the bar, or shows a spinner if there is no total.
pub fn with_bar<T>(
    label: &'static str,
    total: Option<u64>,
    job: impl FnOnce(&ProgressBar) -> T,
) -> T {
    let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden());
    if !stderr().is_terminal() {
        return job(&bar);
    }
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            let is_running_after =
                |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if !is_running_after(QUIET_FOR) {
                return;
            }
            let template = match total {
                Some(_) => "{msg} {wide_bar} {percent}% ({human_pos} of {human_len}), {eta} left",
                None if bar.position() > 0 => {
                    "{spinner} {msg}, {human_pos} tried, {elapsed} so far"
                }
                None => "{spinner} {msg}, {elapsed} so far",
            };
            bar.set_style(
                ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()),
            );
            bar.set_message(label);
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while is_running_after(REDRAW_EVERY) {
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job(bar)
    })
}

/// Runs a job that says how many of its parts are done, and how many there are.
pub fn with_count<T>(
    label: &'static str,
    job: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> T,
) -> T {
    with_bar(label, Some(1), |bar| {
        job(&|done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        })
    })
}

/// Runs a job whose length is not known beforehand.
pub fn with_spinner<T>(label: &'static str, job: impl FnOnce() -> T) -> T {
    with_bar(label, None, |_| job())
}
