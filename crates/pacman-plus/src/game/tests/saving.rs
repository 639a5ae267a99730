use std::collections::HashSet;

use serde_json::{Value, json};

use super::*;
use crate::autopilot;

fn resumed(game: &Game) -> Game {
    serde_json::from_str(&serde_json::to_string(game).unwrap()).unwrap()
}

/// Mostly the autopilot's choice, with enough slips to lose lives and bump into walls.
fn sloppy_input(game: &Game, dice: &mut Dice) -> Option<Direction> {
    match dice.below(12) {
        0 => None,
        1 => dice.pick(&Direction::ALL),
        _ => autopilot(game),
    }
}

#[test]
fn saving_and_resuming_at_every_turn_changes_nothing() {
    let mut covered = HashSet::new();
    for seed in 0..6 {
        let mut dice = Dice::at(1000 + seed, 0);
        let mut straight = Game::new(seed);
        let mut interrupted = resumed(&straight);
        while straight.phase() != Phase::Over && straight.turn() < 900 {
            let input = sloppy_input(&straight, &mut dice);
            assert_eq!(straight.step(input), interrupted.step(input));
            interrupted = resumed(&interrupted);
            assert_eq!(straight, interrupted, "seed {seed}");

            covered.insert(format!("{:?}", straight.phase()));
            covered.extend(straight.effects().map(|(effect, _)| format!("{effect:?}")));
            covered.extend(straight.ghosts.iter().map(|ghost| format!("{:?}", ghost.state())));
        }
    }
    let states = "Caught Cleared Over Power Magnet DoublePoints Freeze Slow WallWalk Returning Recovering(1)";
    for state in states.split(' ') {
        assert!(covered.contains(state), "no game reached {state}");
    }
}

#[test]
fn a_maze_with_open_edges_keeps_its_shape_when_saved() {
    let game = game(&["  P", "#", " .  G", "."]);
    assert_eq!(resumed(&game), game);
}

/// The JSON pointer of every value in a document.
fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, v)| pointers(v, format!("{path}/{i}"), found));
        }
        Value::Object(map) => {
            map.iter().for_each(|(k, v)| pointers(v, format!("{path}/{k}"), found))
        }
        _ => {}
    }
    found.push(path);
}

#[test]
fn a_save_with_any_value_changed_is_refused_or_playable() {
    let mut game = game(&["#######", "1Po. .1", "# ### #", "#   .G#", "#######"]);
    game.run(Right, 1);
    game.run(Up, 1);
    game.timers.set(Effect::WallWalk, 3);
    game.put(ItemKind::Fruit(Fruit::Melon), at(4, 1));
    let saved = serde_json::to_value(&game).unwrap();
    let mut paths = Vec::new();
    pointers(&saved, String::new(), &mut paths);
    let numbers = [0, 1, 2, 6, 7, 99, 255, u32::MAX.into(), u64::MAX].map(|n: u64| json!(n));
    let others =
        json!([-1, null, true, [], {}, "", "é      ", "over", "cleared", "returning", "......."]);

    let (mut refused, mut played) = (0, 0);
    for path in &paths {
        for value in numbers.iter().chain(others.as_array().unwrap()) {
            let mut damaged = saved.clone();
            *damaged.pointer_mut(path).unwrap() = value.clone();
            let Ok(mut game) = serde_json::from_value::<Game>(damaged) else {
                refused += 1;
                continue;
            };
            played += 1;
            for _ in 0..40 {
                game.step(autopilot(&game));
            }
            assert_eq!(resumed(&game).score(), game.score(), "{path} = {value}");
        }
    }
    assert!(refused > 500 && played > 50, "{refused} refused, {played} played");
}
