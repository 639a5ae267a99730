//! The game in a pseudo-terminal.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::{BINARY, sample};

/// Only there to end a test that would hang.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    pty: Box<dyn MasterPty>,
    game: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    modes_before: String,
}

impl Terminal {
    fn start(home: &Path, arguments: &[&str]) -> Self {
        Self::start_program(BINARY, home, arguments)
    }

    /// Runs a shell script, in which `$0` is the game.
    fn start_script(home: &Path, script: &str) -> Self {
        Self::start_program("/bin/bash", home, &["-c", script, BINARY])
    }

    fn start_program(program: &str, home: &Path, arguments: &[&str]) -> Self {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes_before = format!("{:?}", pty.master.get_termios());
        let mut command = CommandBuilder::new(program);
        command.env_clear();
        command.env("HOME", home);
        command.cwd(home);
        command.args(arguments);
        let game = pty.slave.spawn_command(command).unwrap();
        let mut reader = pty.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        let keyboard = pty.master.take_writer().unwrap();
        let emulator = vt100::Parser::new(24, 80, 0);
        Self { pty: pty.master, game, keyboard, output, emulator, modes_before }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn expect(&mut self, text: &str) -> &mut Self {
        while !self.emulator.screen().contents().contains(text) {
            let Ok(chunk) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in\n{}", self.emulator.screen().contents());
            };
            self.emulator.process(&chunk);
        }
        self
    }

    fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.emulator.screen_mut().set_size(rows, cols);
        self.pty.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    /// Waits for the exit code, and checks that the terminal is as it was found.
    fn finish(&mut self) -> u32 {
        while let Ok(chunk) = self.output.recv_timeout(PATIENCE) {
            self.emulator.process(&chunk);
        }
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(format!("{:?}", self.pty.get_termios()), self.modes_before);
        self.game.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.game.try_wait() {
            let _ = self.game.kill();
        }
    }
}

#[test]
fn every_way_out_saves_the_game_and_restores_the_terminal() {
    let signals = [(Signal::TERM, 143), (Signal::HUP, 129), (Signal::INT, 130)];
    let signals = signals.map(|(signal, code)| (Err(signal), code));
    for (way_out, code) in [(Ok("q"), 0), (Ok("\x03"), 0)].into_iter().chain(signals) {
        let home = tempdir().unwrap();
        // One cookie, then a wall, with the ghosts a long walk away.
        let maze = format!("P.#\n ##\n{}.G", " ".repeat(26));
        std::fs::write(home.path().join("maze"), maze).unwrap();
        let mut terminal = Terminal::start(home.path(), &["--map", "maze"]);
        terminal.expect("New game").press("\r").expect("Ready!").press("d").expect("  10");
        match way_out {
            Ok(key) => _ = terminal.press(key),
            Err(signal) => {
                let pid = Pid::from_raw(terminal.game.process_id().unwrap() as i32).unwrap();
                kill_process(pid, signal).unwrap();
            }
        }
        assert_eq!(terminal.finish(), code);
        Terminal::start(home.path(), &[]).expect("level 1, 10 points").press("\r").expect("Ready!");
    }
}

#[test]
fn it_pauses_in_a_small_terminal_and_follows_resizes() {
    let home = tempdir().unwrap();
    let mut terminal = Terminal::start(home.path(), &["--data-dir", "here"]);
    terminal.expect("New game").press("\r").expect("Ready!");
    terminal.resize(40, 10).expect("have 40x10").resize(100, 30).expect("PAUSED");
    assert_eq!(terminal.press("q").finish(), 0);
    assert!(home.path().join("here/save.json").exists());
}

#[test]
fn a_replay_that_is_left_early_still_prints_the_final_score() {
    let home = tempdir().unwrap();
    let recording = sample("recording.json");
    let mut terminal = Terminal::start(home.path(), &["replay", recording.to_str().unwrap()]);
    assert_eq!(terminal.expect("Replay x1").press("q").expect("Final score: 31170").finish(), 0);
}

#[test]
fn ctrl_z_only_pauses_where_no_shell_could_continue_the_game() {
    for script in ["exec \"$0\"", "\"$0\"; exit"] {
        let home = tempdir().unwrap();
        let mut terminal = Terminal::start_script(home.path(), script);
        terminal.expect("New game").press("\r").expect("Ready!").press("\x1a").expect("PAUSED");
        assert_eq!(terminal.press("q").finish(), 0);
    }
}

#[test]
fn ctrl_z_saves_and_suspends_the_whole_job() {
    for job in ["\"$0\"", "/bin/sh -c '\"$0\"; exit' \"$0\""] {
        let home = tempdir().unwrap();
        let script = format!("set -m; {job}; echo \"stopped by $(kill -l $?)\"; read -r; fg");
        let mut terminal = Terminal::start_script(home.path(), &script);
        terminal.expect("New game").press("\r").expect("Ready!").press("\x1a");
        assert!(!terminal.expect("stopped by TSTP").emulator.screen().alternate_screen());
        assert_eq!(terminal.press("\r").expect("Your game is saved.").press("q").finish(), 0);
    }
}

#[test]
fn a_suspended_game_can_be_killed() {
    let home = tempdir().unwrap();
    let script =
        "set -m; \"$0\"; job=$(jobs -p); kill %1 && while kill -0 $job; do :; done && echo gone";
    let mut terminal = Terminal::start_script(home.path(), script);
    assert_eq!(terminal.expect("New game").press("\x1a").expect("gone").finish(), 0);
}
