//! Runs the `project1` commands in the manual's console blocks, and compares what they print.

use std::fs;
use std::path::Path;

use super::Desk;

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

/// Whether `output` is `expected`, in which each `…` stands for any text.
fn matches(expected: &str, output: &str) -> bool {
    let Some((before, after)) = expected.split_once('…') else { return expected == output };
    output.strip_prefix(before).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(after, rest)))
    })
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    let (root, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")), Desk::new());
    copy_folder(&root.join("data"), &desk.path("data"));
    for page in [
        "README.md",
        "docs/balancing.md",
        "docs/commands.md",
        "docs/pictures.md",
        "docs/simulation.md",
    ] {
        let text = fs::read_to_string(root.join(page)).unwrap().replace("\r\n", "\n");
        let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("```").unwrap().0);
        let examples: Vec<_> =
            blocks.flat_map(|block| block.split("\n$ project1 ").skip(1)).collect();
        assert!(!examples.is_empty(), "{page} has no examples");
        for example in examples {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let ran = desk.run(line);
            let output = ran.stdout + &ran.stderr;
            assert!(
                matches(expected.trim_end(), output.trim_end()),
                "{page}: {line} printed:\n{output}"
            );
        }
    }
}

#[test]
fn the_pictures_in_the_manual_are_current() {
    let (root, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")), Desk::new());
    copy_folder(&root.join("data"), &desk.path("data"));
    for (file, line) in [
        ("tree.svg", "tree 2"),
        (
            "ferry.svg",
            "sweep --battle data/ferry/battle.toml --vary kelpie.hp=60..140:10 --vary kelpie.drag-under.damage=15..45:5",
        ),
    ] {
        let shown = fs::read_to_string(root.join("docs").join(file)).unwrap().replace("\r\n", "\n");
        assert!(
            shown == desk.text(&format!("{line} --format svg")),
            "run: project1 {line} -o docs/{file}"
        );
    }
}
