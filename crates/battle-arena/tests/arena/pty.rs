//! Runs a program on a pseudo-terminal of its own.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

pub const ENTER_SCREEN: &str = "\x1b[?1049h";
pub const LEAVE_SCREEN: &str = "\x1b[?1049l\x1b[?25h";

/// Waits for `cue` to be printed, then types `keys` and sends `signal`. Checks that the terminal
/// ends in the mode in which it began, and returns how the program ended and what it printed.
pub fn run(
    mut command: Command,
    cue: &str,
    keys: &str,
    signal: Option<Signal>,
) -> (ExitStatus, String) {
    let mut master = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
    let (name, flags) = (pty::ptsname(&master, []).unwrap(), OFlags::RDWR | OFlags::NOCTTY);
    let tty = File::from(rustix::fs::open(&name, flags | OFlags::CLOEXEC, Mode::empty()).unwrap());
    let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    termios::tcsetwinsize(&tty, size).unwrap();
    let modes = termios::tcgetattr(&tty).unwrap().local_modes;
    assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON));

    let end = || tty.try_clone().unwrap();
    let command = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end());
    let mut child = command.spawn().unwrap();
    let (sender, chunks) = mpsc::channel();
    let mut screen = master.try_clone().unwrap();
    std::thread::spawn(move || {
        let mut chunk = [0; 4096];
        while let Ok(length @ 1..) = screen.read(&mut chunk) {
            let _ = sender.send(String::from_utf8_lossy(&chunk[..length]).into_owned());
        }
    });
    let mut printed = String::new();
    let mut wait_for = |text: &str| {
        while !printed.contains(text) {
            // The timeout only turns a hang into a failure.
            printed += &chunks.recv_timeout(Duration::from_secs(120)).expect(text);
        }
    };

    wait_for(cue);
    master.write_all(keys.as_bytes()).unwrap();
    if let Some(signal) = signal {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    let status = child.wait().unwrap();
    end().write_all(b"<end>").unwrap();
    wait_for("<end>");
    assert_eq!(termios::tcgetattr(&tty).unwrap().local_modes, modes);
    (status, printed)
}
