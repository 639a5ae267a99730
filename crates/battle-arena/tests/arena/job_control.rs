//! Ctrl-Z, and a terminal that closes, with the game started by a shell.

use std::io::{Read, Write};
use std::sync::mpsc;
use std::time::Duration;

use portable_pty::{CommandBuilder, PtyPair, PtySize, native_pty_system};

use crate::BINARY;
use crate::pty::{ENTER_SCREEN, LEAVE_SCREEN};

/// Runs a script in which `$0` is the game. For each step, waits for its cue and types its keys.
/// Then closes the terminal, and waits until the script has run to its end.
fn converse(script: &str, steps: &'static [(&str, &str)]) {
    let mut command = CommandBuilder::new("bash");
    command.args(["-c", &format!("{script}; exit 7"), BINARY]);
    command.env("TERM", "xterm");
    let PtyPair { master, slave } = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut shell = slave.spawn_command(command).unwrap();
    drop(slave);
    let mut killer = shell.clone_killer();
    let (sender, ended) = mpsc::channel();
    std::thread::spawn(move || {
        let mut screen = master.try_clone_reader().unwrap();
        let mut keyboard = master.take_writer().unwrap();
        for (cue, keys) in steps {
            let (mut printed, mut byte) = (Vec::new(), [0]);
            while !printed.ends_with(cue.as_bytes()) {
                let is_open = screen.read_exact(&mut byte).is_ok();
                assert!(is_open, "no {cue:?} in {:?}", String::from_utf8_lossy(&printed));
                printed.extend(byte);
            }
            keyboard.write_all(keys.as_bytes()).unwrap();
        }
        drop((screen, keyboard, master));
        sender.send(shell.wait().unwrap().exit_code()).unwrap();
    });
    // The timeout only turns a hang into a failure.
    let code = ended.recv_timeout(Duration::from_secs(120)).inspect_err(|_| drop(killer.kill()));
    assert_eq!(code, Ok(7), "{script}");
}

#[test]
fn ctrl_z_suspends_the_whole_job_and_fg_redraws_it() {
    for job in ["\"$0\"", "sh -c '\"$0\"; exit' \"$0\""] {
        converse(
            &format!(
                "trap : HUP; set -m; {job}; echo \"by $(kill -l $?)\"; read -r; fg && echo done"
            ),
            &[
                ("ARENA", "\x1a"),
                (LEAVE_SCREEN, ""),
                ("by TSTP", "\r"),
                (ENTER_SCREEN, ""),
                ("ARENA", "\x03"),
                ("done", ""),
            ],
        );
    }
}

#[test]
fn ctrl_z_goes_straight_back_where_no_shell_could_continue_the_game() {
    let steps = &[("ARENA", "\x1a"), (ENTER_SCREEN, ""), ("ARENA", "\x03"), ("done", "")];
    converse("trap : HUP; \"$0\" && echo done", steps);
}

#[test]
fn a_suspended_game_can_be_killed() {
    let script = "trap : HUP; set -m; \"$0\"; job=$(jobs -p)
        kill %1 && while kill -0 $job; do :; done && echo gone";
    converse(script, &[("ARENA", "\x1a"), ("gone", "")]);
}

#[test]
fn the_game_ends_when_its_terminal_closes_without_a_sighup() {
    // Only the shell, which leads the session, is sent the signal.
    converse("trap : HUP; \"$0\"", &[("ARENA", "")]);
}
