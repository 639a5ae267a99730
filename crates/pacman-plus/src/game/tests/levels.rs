use std::collections::BTreeSet;

use super::*;

#[test]
fn the_level_is_cleared_by_the_last_cookie_whatever_fruit_is_left() {
    let mut game = quiet(&["P.o.  G"]);
    game.put(ItemKind::Fruit(Fruit::Grapes), at(5, 0));
    game.run(Right, 2);
    assert_eq!((game.phase(), game.cookies_left()), (Phase::Playing, 1));
    game.run(None, 1);
    assert_eq!((game.phase(), game.score()), (Phase::Cleared, 70));

    game.step(None);
    assert_eq!((game.level(), game.cookies_left(), game.player()), (2, 3, at(0, 0)));
    assert_eq!((game.maze().name(), game.items().len(), game.effects().count()), ("test", 0, 0));
}

#[test]
fn a_large_cookie_left_uneaten_keeps_the_level_going() {
    let mut game = quiet(&["P.  oG"]);
    game.run(Right, 2);
    assert_eq!(game.phase(), Phase::Playing);
}

#[test]
fn levels_bring_more_ghosts_and_speed_up_to_a_cap() {
    let mut game = Game::new(0);
    let mut levels = Vec::new();
    for _ in 0..20 {
        levels.push((game.ghosts().len(), game.turn_length(), game.ghost_pace()));
        game.begin_next_level();
    }
    assert_eq!(levels[..5].iter().map(|level| level.0).collect::<Vec<_>>(), [2, 3, 4, 4, 4]);
    assert!(levels[..12].windows(2).all(|pair| pair[1].1 < pair[0].1 && pair[1].2 > pair[0].2));
    assert_eq!(levels[11..], [(4, Duration::from_millis(90), 90); 9]);
}

#[test]
fn three_levels_pick_from_three_mazes_each_and_then_comes_the_bonus_maze() {
    let mut picked = vec![BTreeSet::new(); 5];
    for seed in 0..40 {
        let mut game = Game::new(seed);
        for names in &mut picked {
            names.insert(game.maze().name().to_owned());
            game.begin_next_level();
        }
    }
    let picked: Vec<_> = picked.into_iter().map(|names| Vec::from_iter(names).join(", ")).collect();
    assert_eq!(
        picked,
        [
            "Courtyard, Kite, Lily Pond",
            "Clockwork, Harbour, Hourglass",
            "Citadel, Labyrinth, Switchyard",
            "Starburst",
            "Starburst"
        ]
    );
}
