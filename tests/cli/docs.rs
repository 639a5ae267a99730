//! Runs the `project1` commands in the manual's console blocks, and compares what they print.
//!
//! A block opened with `csv` or `text` and a relative path is a file, which the commands below it can read.

use std::fs;
use std::path::Path;

use super::{Desk, copy_folder};

/// Whether `output` is `expected`, in which each `…` stands for any text.
fn matches(expected: &str, output: &str) -> bool {
    let Some((before, after)) = expected.split_once('…') else { return expected == output };
    output.strip_prefix(before).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| matches(after, rest)))
    })
}

/// Follows a page from top to bottom, on a desk that starts with a copy of `data`.
fn follow(page: &str) {
    let (root, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")), Desk::new());
    copy_folder(&root.join("data"), &desk.path("data"));
    let text = fs::read_to_string(root.join(page)).unwrap().replace("\r\n", "\n");
    let mut examples = 0;
    // Fences open and close in turn, so every second piece is the inside of a block.
    for block in text.split("\n```").skip(1).step_by(2) {
        let (label, body) = block.split_once('\n').unwrap_or((block, ""));
        if let Some(file) = label.strip_prefix("csv ").or(label.strip_prefix("text ")) {
            fs::create_dir_all(desk.path(file).parent().unwrap()).unwrap();
            desk.write(file, &format!("{body}\n"));
        } else if label == "console" {
            for example in block.split("\n$ project1 ").skip(1) {
                let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
                let ran = desk.run(line);
                let output = ran.stdout + &ran.stderr;
                assert!(
                    matches(expected.trim_end(), output.trim_end()),
                    "{page}: {line} printed:\n{output}"
                );
                examples += 1;
            }
        }
    }
    assert!(examples > 0, "{page} has no examples");
}

#[test]
fn the_manual_shows_what_the_commands_print() {
    for page in [
        "README.md",
        "docs/balancing.md",
        "docs/commands.md",
        "docs/pictures.md",
        "docs/simulation.md",
    ] {
        follow(page);
    }
}

#[test]
fn the_page_on_best_play_shows_what_the_commands_print() {
    follow("docs/best-play.md");
}

#[test]
fn the_page_on_files_shows_what_the_commands_print() {
    follow("docs/files.md");
}

#[test]
fn the_guide_to_books_can_be_followed() {
    follow("docs/books.md");
}

#[test]
fn the_guide_for_game_masters_can_be_followed() {
    follow("docs/game-masters.md");
}

#[test]
fn the_guide_for_teachers_can_be_followed() {
    follow("docs/teachers.md");
}

#[test]
fn the_reference_for_books_shows_what_the_commands_print() {
    follow("docs/language.md");
}

#[test]
fn the_recipes_give_the_odds_that_the_cookbook_works_out() {
    follow("docs/cookbook.md");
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
