//! The ten embedded mazes.
//!
//! Saved games and recordings go on to these mazes, so they are part of the rules: a changed or
//! added maze needs a new version of those, and the old maze stays for the games begun with it.

use std::sync::{Arc, LazyLock};

use super::Maze;

const FILES: [(&str, &str); 10] = [
    ("Courtyard", include_str!("../../mazes/1-courtyard.txt")),
    ("Lily Pond", include_str!("../../mazes/1-lily-pond.txt")),
    ("Kite", include_str!("../../mazes/1-kite.txt")),
    ("Clockwork", include_str!("../../mazes/2-clockwork.txt")),
    ("Harbour", include_str!("../../mazes/2-harbour.txt")),
    ("Hourglass", include_str!("../../mazes/2-hourglass.txt")),
    ("Citadel", include_str!("../../mazes/3-citadel.txt")),
    ("Labyrinth", include_str!("../../mazes/3-labyrinth.txt")),
    ("Switchyard", include_str!("../../mazes/3-switchyard.txt")),
    ("Starburst", include_str!("../../mazes/bonus-starburst.txt")),
];

/// What version 1 of the rules has in place of the first four.
const FIRST_FILES: [&str; 4] = [
    include_str!("../../mazes/rules-1/1-courtyard.txt"),
    include_str!("../../mazes/rules-1/1-lily-pond.txt"),
    include_str!("../../mazes/rules-1/1-kite.txt"),
    include_str!("../../mazes/rules-1/2-clockwork.txt"),
];

static CURRENT: LazyLock<[Arc<Maze>; 10]> = LazyLock::new(|| FILES.map(parse));

static FIRST: LazyLock<[Arc<Maze>; 10]> = LazyLock::new(|| {
    let mut files = FILES;
    for ((_, text), first) in files.iter_mut().zip(FIRST_FILES) {
        *text = first;
    }
    files.map(parse)
});

fn parse((name, text): (&str, &str)) -> Arc<Maze> {
    Arc::new(Maze::parse(name, text).expect("embedded mazes are tested"))
}

/// The mazes of a version of the rules.
pub fn all(rules: u32) -> &'static [Arc<Maze>; 10] {
    if rules == 1 { &FIRST } else { &CURRENT }
}

/// The mazes that a level picks from.
pub fn for_level(rules: u32, level: u32) -> &'static [Arc<Maze>] {
    let all = all(rules);
    match level {
        ..=1 => &all[..3],
        2 => &all[3..6],
        3 => &all[6..9],
        _ => &all[9..],
    }
}
