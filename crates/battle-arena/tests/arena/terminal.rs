//! On a terminal: which front end starts, and how each way out leaves things.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use rustix::process::Signal;

use crate::BINARY;
use crate::pty::{self, ENTER_SCREEN, LEAVE_SCREEN};

#[test]
fn keys_that_quit_restore_the_terminal() {
    for keys in ["\x03", "\x04", "Ash\r123\r\x03", "Ash\rq"] {
        let (status, printed) = pty::run(Command::new(BINARY), ENTER_SCREEN, keys, None);
        assert!(status.success() && printed.contains(LEAVE_SCREEN), "{keys:?}");
    }
}

#[test]
fn signals_restore_the_terminal() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let (status, printed) = pty::run(Command::new(BINARY), ENTER_SCREEN, "", Some(signal));
        assert!(printed.ends_with(&format!("{LEAVE_SCREEN}<end>")), "{signal:?}");
        assert!(status.success() == (signal == Signal::INT));
        assert!(status.success() || status.signal() == Some(signal.as_raw()));
    }
}

#[test]
fn plain_mode_prints_no_escapes_and_leaves_cleanly() {
    for (keys, signal) in [("\x04", None), ("", Some(Signal::INT))] {
        let mut command = Command::new(BINARY);
        command.arg("--plain");
        let (status, printed) = pty::run(command, "Trainer) ", keys, signal);
        assert!(status.success() && printed.ends_with("\n<end>") && !printed.contains('\x1b'));
    }
}
