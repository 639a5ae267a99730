//! The command, run as a user runs it.

mod analysis;
mod best_play;
mod book_files;
mod books;
mod check;
mod days;
mod diff;
mod docs;
mod grids;
mod import;
mod init;
mod inputs;
mod large;
mod meanings;
mod mid_fight;
mod options;
mod output;
mod parties;
mod parts;
mod party_books;
mod pictures;
mod released;
mod sensitivity;
mod sheets;
mod simulation;
mod smart;
mod strategy;
mod tune;
mod verify;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// An empty working directory in which to run `project1`.
struct Desk(tempfile::TempDir);

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A desk on which every command plays this battle: each fighter's name, HP and attack rows.
    fn with(fighters: &[(&str, u32, &str)]) -> Self {
        let (desk, mut battle) = (Self::new(), String::new());
        for (index, (name, hp, rows)) in fighters.iter().enumerate() {
            desk.write(
                &format!("{index}.csv"),
                &format!("Attack,PP,Accuracy,Damage,FirstUsage\n{rows}"),
            );
            battle += &format!(
                "[[fighter]]\nname = {}\nhp = {hp}\nattacks = \"{index}.csv\"\n",
                Value::from(*name)
            );
        }
        desk.write("own.toml", &battle);
        desk
    }

    /// A desk on which every command plays the book with these Fighters and Moves.
    fn book(fighters: &str, moves: &str) -> Self {
        let desk = Self::new();
        std::fs::create_dir(desk.path("own")).unwrap();
        desk.write("own/fighters.csv", fighters);
        desk.write("own/moves.csv", moves);
        desk
    }

    /// A desk on which every command plays a copy of one of the bundled books.
    fn sample(name: &str) -> Self {
        let (desk, books) = (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("data/books"));
        copy_folder(&books.join(name), &desk.path("own"));
        desk
    }

    fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path(file)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_project1"));
        command.current_dir(self.0.path()).args(words(line));
        if self.path("own.toml").exists() {
            command.args(["--battle", "own.toml"]);
        } else if self.path("own").exists() {
            command.args(["--battle", "own"]);
        }
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The output of a command that must succeed.
    fn text(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {}", ran.stderr);
        ran.stdout
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --format json"))).unwrap()
    }

    #[track_caller]
    fn prints(&self, line: &str, expected: &str) {
        let text = self.text(line);
        assert!(text.contains(expected), "{line} printed:\n{text}");
    }

    #[track_caller]
    fn fails(&self, line: &str, code: i32, expected: &str) {
        let ran = self.run(line);
        assert!(
            ran.code == code && ran.stderr.contains(expected),
            "{line} gave {}: {}",
            ran.code,
            ran.stderr
        );
        assert!(code == 1 || ran.stdout.is_empty(), "{line} printed:\n{}", ran.stdout);
    }
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}

/// The words of a command line, in which double quotes keep spaces.
fn words(line: &str) -> Vec<&str> {
    let pieces = line.split('"').zip([false, true].into_iter().cycle());
    pieces
        .flat_map(
            |(piece, is_quoted)| {
                if is_quoted { vec![piece] } else { piece.split_whitespace().collect() }
            },
        )
        .collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= within, "{found} is not {expected}");
}

const SKIP: &str = "Skip,100,100,0,0";
