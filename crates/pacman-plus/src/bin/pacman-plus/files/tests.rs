//! The samples in `tests/samples/v1` were written by the first release. Never regenerate them.

use std::fs;
use std::path::{Path, PathBuf};

use jiff::civil::date;
use pacman_plus::{Direction, Effect, Game, GhostState, Position};
use tempfile::{TempDir, tempdir};

use super::document::{self, Unreadable};
use super::records::Record;
use super::*;

pub fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1").join(file)
}

/// A data directory that holds the samples.
pub fn sample_dir() -> TempDir {
    let dir = tempdir().unwrap();
    for file in [Settings::FILE, Scores::FILE, SavedGames::FILE] {
        fs::copy(sample(file), dir.path().join(file)).unwrap();
    }
    dir
}

pub fn store(dir: &TempDir) -> Store {
    Store::new(Some(dir.path().to_owned()))
}

pub fn score(name: &str, score: u64) -> Score {
    Score { name: name.to_owned(), score, level: 1, date: date(2026, 1, 31) }
}

#[test]
fn version_1_settings_and_scores_open() {
    let dir = sample_dir();
    let mut store = store(&dir);
    let settings = Settings { graphics: Graphics::Ascii, name: "Zoë".to_owned() };
    assert_eq!(store.load::<Settings>(), settings);
    let scores: Scores = store.load();
    let second = Score { level: 3, date: date(2026, 12, 25), ..score("小明", 9830) };
    assert_eq!((scores.ranked().len(), scores.best(), scores.ranked()[1]), (3, 22255, &second));
    assert_eq!(store.take_notices(), []);
}

#[test]
fn a_version_1_save_opens_whole() {
    let saved: SavedGames = store(&sample_dir()).load();
    let [game] = saved.games.as_slice() else { panic!("{saved:?}") };
    assert_eq!((game.level(), game.lives(), game.score(), game.turn()), (3, 2, 6730, 713));
    assert_eq!((game.maze().name(), game.player()), ("Switchyard", Position { x: 8, y: 7 }));
    assert_eq!(game.effects().collect::<Vec<_>>(), [(Effect::Power, 19), (Effect::Slow, 13)]);
    assert_eq!((game.ghosts()[2].state(), game.items().len()), (GhostState::Recovering(15), 2));

    let json = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap();
    let original = fs::read(sample(SavedGames::FILE)).unwrap();
    assert_eq!(json(&document::encode(&saved).unwrap()), json(&original));
}

#[test]
fn files_from_windows_editors_open() {
    let text = fs::read_to_string(sample(Settings::FILE)).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16] {
        assert_eq!(document::decode::<Settings>(bytes).unwrap().name, "Zoë");
    }
}

#[test]
fn graphics_may_be_spelled_as_on_the_settings_screen() {
    let spellings = serde_json::from_str::<Vec<Graphics>>(r#"["Automatic", "Emoji", "ASCII"]"#);
    assert_eq!(spellings.unwrap(), [Graphics::Auto, Graphics::Emoji, Graphics::Ascii]);
}

#[test]
fn a_truncated_file_never_passes_for_a_whole_one() {
    let bytes = fs::read(sample(SavedGames::FILE)).unwrap();
    for length in 0..bytes.trim_ascii_end().len() {
        let decoded = document::decode::<SavedGames>(&bytes[..length]);
        assert!(matches!(decoded, Err(Unreadable::Damaged(_))), "{length}");
    }
}

#[test]
fn damaged_and_newer_files_are_kept_aside_byte_for_byte() {
    let dir = tempdir().unwrap();
    let good = fs::read_to_string(sample(Scores::FILE)).unwrap();
    let cases = [
        (Vec::new(), "damaged-1"),
        (b"\xff\x00junk".to_vec(), "damaged-2"),
        (good.replace("2026-12-24", "2026-13-24").into(), "damaged-3"),
        (good.replace("\"level\"", "\"levle\"").into(), "damaged-4"),
        (fs::read(sample(Settings::FILE)).unwrap(), "damaged-5"),
        (good.replace("\"version\": 1", "\"version\": 2, \"more\": 0").into(), "newer-1"),
    ];
    for (index, (bytes, suffix)) in cases.iter().enumerate() {
        fs::write(dir.path().join(Scores::FILE), bytes).unwrap();
        let mut store = store(&dir);
        // The file may also go bad while the game runs, and be met first by a write.
        if index % 2 == 0 {
            assert_eq!(store.load::<Scores>(), Scores::default());
        }
        store.update(|scores: &mut Scores| scores.add(score("new", 1))).unwrap();
        let [notice] = &store.take_notices()[..] else { panic!("{suffix}") };
        assert!(
            notice.brief.ends_with(&format!("kept aside as scores.json.{suffix}")),
            "{notice:?}"
        );
    }
    for (bytes, suffix) in cases {
        assert_eq!(fs::read(dir.path().join(format!("scores.json.{suffix}"))).unwrap(), bytes);
    }
}

#[test]
fn a_save_of_newer_rules_is_kept_aside_as_newer_whatever_else_it_holds() {
    let good = fs::read_to_string(sample(SavedGames::FILE)).unwrap();
    let next = format!("\"rules\": {}", Game::RULES + 1);
    for (from, to, suffix) in [
        ("\"rules\": 1", next.clone(), "newer"),
        ("\"rules\": 1", format!("\"portals\": [], {next}"), "newer"),
        ("\"games\": [", format!("\"games\": [{{{next}}},"), "newer"),
        ("\"rules\": 1", "\"rules\": 0".to_owned(), "damaged"),
    ] {
        let (dir, text) = (tempdir().unwrap(), good.replace(from, &to));
        fs::write(dir.path().join(SavedGames::FILE), &text).unwrap();
        assert_eq!(store(&dir).load::<SavedGames>(), SavedGames::default());
        let kept = dir.path().join(format!("save.json.{suffix}-1"));
        assert_eq!(fs::read_to_string(kept).ok(), Some(text), "{to}");
    }
}

#[test]
fn the_table_keeps_the_best_ten_and_ties_go_to_the_earlier() {
    let mut scores = Scores::default();
    for points in 1..=10 {
        assert_eq!(scores.add(score("old", points * 10)), Some(0));
    }
    assert_eq!(scores.add(score("new", 10)), None);
    assert_eq!(scores.add(score("new", 90)), Some(2));
    let points: Vec<_> = scores.ranked().iter().map(|entry| entry.score).collect();
    assert_eq!(points, [100, 90, 90, 80, 70, 60, 50, 40, 30, 20]);
    assert_eq!(scores.ranked()[2].name, "new");
}

#[test]
fn games_that_end_at_once_all_keep_their_scores() {
    let dir = tempdir().unwrap();
    let together = std::sync::Barrier::new(10);
    std::thread::scope(|threads| {
        for points in 1..=10 {
            let (mut store, together) = (store(&dir), &together);
            threads.spawn(move || {
                together.wait();
                store.update(|scores: &mut Scores| scores.add(score("racer", points))).unwrap();
            });
        }
    });
    assert_eq!(store(&dir).load::<Scores>().ranked().len(), 10);
}

#[cfg(unix)]
#[test]
fn a_write_replaces_the_file_behind_a_link_and_leaves_no_draft() {
    let dir = tempdir().unwrap();
    let [real, link, twin] = ["real", "link", "twin"].map(|name| dir.path().join(name));
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    fs::hard_link(&real, &twin).unwrap();
    disk::replace(&link, b"new").unwrap();
    // The twin would have changed too, had the file been written in place.
    assert_eq!([&real, &twin].map(|path| fs::read_to_string(path).unwrap()), ["new", "old"]);
    assert!(link.is_symlink());
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 3);
}

#[test]
fn later_games_are_recorded_beside_the_first() {
    let dir = tempdir().unwrap();
    let mut recorder = Recorder::new(dir.path().join("run.json")).unwrap();
    for seed in [1, 2] {
        let mut game = Game::new(seed);
        recorder.begin(&game);
        game.step(Some(Direction::Left));
        recorder.push(Some(Direction::Left));
        recorder.write(&game).unwrap();
    }
    for (file, seed) in [("run.json", 1), ("run-2.json", 2)] {
        let recording = Recording::read(&dir.path().join(file)).unwrap();
        assert_eq!(recording.start, Game::new(seed));
        assert_eq!(recording.inputs, [Some(Direction::Left)]);
    }
}
