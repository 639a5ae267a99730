//! Games begun under version 1 of the rules stay on its mazes. Each sample starts on level 1
//! and plays through the maze that it is named for. The scores are the first release's.

use std::fs;

use assert_cmd::Command;
use pacman_plus::{Game, Phase, autopilot};
use serde_json::Value;

use crate::{BINARY, sample};

#[test]
fn recordings_play_to_the_same_score() {
    for (maze, score) in [("courtyard", 6770), ("kite", 9010), ("lily-pond", 6920)] {
        let mut replay = Command::new(BINARY);
        replay.args(["replay", "--headless"]).arg(sample(maze).join("recording.json"));
        let report = String::from_utf8(replay.assert().success().get_output().stdout.clone());
        let ending = report.unwrap();
        assert!(ending.contains("level 2: Clockwork\n"), "{ending}");
        assert!(ending.ends_with(&format!("Final score: {score}\n")), "{ending}");
    }
}

#[test]
fn saves_play_on_to_the_same_score_however_often_they_are_saved_again() {
    let endings = ["clockwork", "courtyard", "kite", "lily-pond"].map(|maze| {
        let bytes = fs::read(sample(maze).join("save.json")).unwrap();
        let mut stored = serde_json::from_slice::<Value>(&bytes).unwrap()["games"][0].take();
        loop {
            let mut game: Game = serde_json::from_value(stored).unwrap();
            if game.phase() == Phase::Over || (game.level(), game.phase()) == (2, Phase::Cleared) {
                break format!("{}, turn {}, {}", game.maze().name(), game.turn(), game.score());
            }
            game.step(autopilot(&game));
            stored = serde_json::to_value(game).unwrap();
        }
    });
    assert_eq!(
        endings,
        [
            "Clockwork, turn 642, 9010",
            "Harbour, turn 734, 6210",
            "Harbour, turn 659, 8695",
            "Hourglass, turn 724, 7070"
        ]
    );
}
