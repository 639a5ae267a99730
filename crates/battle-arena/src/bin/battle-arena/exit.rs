//! The ways in which the program ends early: failures and signals.

use std::io;

use battle_arena::IllegalAction;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A bad file or argument, with its cure.
    #[error("{0}")]
    Input(String),
    #[error("cannot read or write: {0}")]
    Io(#[from] io::Error),
    #[error("a trainer broke the rules: {0}")]
    Trainer(#[from] IllegalAction),
}

/// Runs `tidy` before a signal ends the process, and keeps what it returns until then. Ctrl-C is
/// a way to leave a game, so it counts as success; other signals kill as they would have.
#[cfg(unix)]
pub fn on_signal<Guard: 'static>(tidy: fn() -> Guard) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _guard = tidy();
            if signal != SIGINT {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            std::process::exit(0);
        }
    });
    Ok(())
}

/// Elsewhere Ctrl-C reaches the full screen as a key, and plain mode has nothing to restore.
#[cfg(not(unix))]
pub fn on_signal<Guard>(_tidy: fn() -> Guard) -> io::Result<()> {
    Ok(())
}
