//! The commands that need no terminal.

use std::collections::BTreeSet;
use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::{BINARY, sample};

/// A working directory that is also the home directory.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(file: &str, bytes: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        fs::write(sandbox.0.path().join(file), bytes).unwrap();
        sandbox
    }

    fn run(&self, arguments: &str, code: i32) -> std::process::Output {
        let mut command = Command::new(BINARY);
        command.current_dir(&self.0).env_clear().env("HOME", self.0.path());
        command.args(arguments.split_whitespace()).assert().code(code).get_output().clone()
    }

    fn succeeds(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments, 0).stdout).unwrap()
    }

    fn refuses(&self, arguments: &str, cause: &str) {
        let output = self.run(arguments, 2);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(cause) && output.stdout.is_empty(), "{arguments}: {message}");
    }
}

#[test]
fn the_autopilot_clears_each_of_the_ten_mazes() {
    let sandbox = Sandbox::new();
    let mut cleared = BTreeSet::new();
    for seed in 1..=7 {
        let report = sandbox.succeeds(&format!("demo --headless --levels 4 --seed {seed}"));
        let lines = report.lines().filter(|line| line.starts_with("Cleared level"));
        cleared.extend(lines.map(|line| line.split_once(": ").unwrap().1.to_owned()));
    }
    assert_eq!(cleared.len(), 10, "{cleared:?}");
    assert_eq!(fs::read_dir(&sandbox.0).unwrap().count(), 0, "the demo stores nothing");
}

#[test]
fn a_seed_fixes_the_game_and_a_replay_reproduces_it() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeeds("demo --headless --levels 2 --seed 8 --record run");
    assert_eq!(sandbox.succeeds("replay run --headless"), report);
    assert_eq!(sandbox.succeeds("--seed 8 demo --headless --levels 2"), report);
    assert_ne!(sandbox.succeeds("demo --headless --levels 2 --seed 9 --record run"), report);
}

#[test]
fn a_recording_carries_the_users_maze() {
    let sandbox = Sandbox::with("mine.txt", fs::read(sample("maze.txt")).unwrap());
    let report = sandbox.succeeds("demo --headless --seed 1 --map mine.txt --record run");
    assert!(report.contains("Cleared level 1: mine\n"), "{report}");
    fs::remove_file(sandbox.0.path().join("mine.txt")).unwrap();
    assert_eq!(sandbox.succeeds("replay run --headless"), report);
}

/// If this fails, the rules have changed under every recording that users have.
#[test]
fn a_version_1_recording_plays_to_its_score() {
    let sandbox = Sandbox::with("run", fs::read(sample("recording.json")).unwrap());
    let report = sandbox.succeeds("replay run --headless");
    assert!(report.ends_with("Game over on level 7 after 3072 turns\nFinal score: 31170\n"));
}

#[test]
fn a_damaged_or_newer_recording_is_refused() {
    let good = fs::read_to_string(sample("recording.json")).unwrap();
    for (from, to, cause) in [
        ("\"LLUU", "\"RRUU", "damaged"),
        ("\"LLUU", "\"LxUU", "'x' is not one of"),
        ("31170", "31171", "not to the recorded 31171"),
        ("\"version\": 1", "\"version\": 2", "upgrade"),
        ("\"rules\": 1", "\"rules\": 99", "(rules version 99); upgrade"),
    ] {
        Sandbox::with("run", good.replacen(from, to, 1)).refuses("replay run --headless", cause);
    }
}

#[test]
fn recording_never_replaces_another_kind_of_file() {
    let sandbox = Sandbox::with("notes", "precious");
    sandbox.refuses("demo --headless --record notes", "will not be replaced");
    sandbox.refuses("demo --headless --record nowhere/run", "cannot record to nowhere/run");
    assert_eq!(fs::read_to_string(sandbox.0.path().join("notes")).unwrap(), "precious");
}

#[test]
fn check_map_accepts_a_version_1_maze_however_it_was_saved() {
    let text = fs::read_to_string(sample("maze.txt")).unwrap();
    let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1_comment = [b"; caf\xe9\n", text.as_bytes()].concat();
    for bytes in [text.into_bytes(), windows.into_bytes(), utf16, latin1_comment] {
        assert_eq!(
            Sandbox::with("maze", bytes).succeeds("check-map maze"),
            "OK: 11x7 cells, 31 small cookies and 2 large cookies; needs a terminal of 60x21\n"
        );
    }
}

#[test]
fn a_bad_maze_is_refused_with_every_line_and_column() {
    let sandbox = Sandbox::with("maze", "P.G\x1b\n.P3\n");
    for command in ["check-map maze", "--map maze", "demo --headless --map maze"] {
        sandbox.refuses(command, "maze: line 1, column 4: unknown character '\\u{1b}'");
        sandbox.refuses(command, "maze: line 2, column 2: second start");
        sandbox.refuses(command, "maze: line 2, column 3: unpaired tunnel 3");
    }
    sandbox.refuses("check-map absent", "cannot read absent");
    Sandbox::with("maze", vec![b'#'; 2 << 20]).refuses("check-map maze", "limit of 1 MiB");
}

#[test]
fn without_a_terminal_it_refuses_and_stores_nothing() {
    let sandbox = Sandbox::new();
    sandbox.refuses("--record run", "needs a terminal");
    sandbox.refuses("demo --record run", "add --headless");
    assert_eq!(fs::read_dir(&sandbox.0).unwrap().count(), 0);
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    Sandbox::new().refuses("--seed 1 replay run", "leave them out");
}

#[test]
fn a_closed_pipe_is_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(BINARY);
    let output = command.arg("check-map").arg(sample("maze.txt")).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut help = std::process::Command::new(BINARY);
    assert_eq!(help.arg("--help").stdout(full).output().unwrap().status.code(), Some(1));
}
