//! The ten embedded mazes.
//!
//! Saved games and recordings go on to these mazes, so they are part of version 1 of the rules:
//! a changed or added maze needs a new version.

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

pub static ALL: LazyLock<[Arc<Maze>; 10]> = LazyLock::new(|| {
    FILES.map(|(name, text)| Arc::new(Maze::parse(name, text).expect("embedded mazes are tested")))
});

/// The mazes that a level picks from.
pub fn for_level(level: u32) -> &'static [Arc<Maze>] {
    match level {
        ..=1 => &ALL[..3],
        2 => &ALL[3..6],
        3 => &ALL[6..9],
        _ => &ALL[9..],
    }
}
