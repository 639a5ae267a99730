use super::*;

#[test]
fn the_player_stands_still_until_steered_then_keeps_going_to_a_wall() {
    let mut game = quiet(&["P   #", "G.###"]);
    game.run(None, 3);
    assert_eq!(game.player(), at(0, 0));
    game.run(Right, 2);
    assert_eq!(game.player(), at(2, 0));
    game.run(None, 5);
    assert_eq!(game.player(), at(3, 0));
}

#[test]
fn the_player_can_turn_back_at_once() {
    let mut game = quiet(&["P    .G"]);
    game.run(Right, 2);
    game.run(Left, 1);
    assert_eq!(game.player(), at(1, 0));
}

#[test]
fn a_turn_is_remembered_for_four_turns_and_no_longer() {
    let end_after_pressing_at = |x| {
        let mut game = quiet(&["P         G", "######.####", "######.####"]);
        game.run(Right, x);
        game.run(Down, 7 - x);
        game.player()
    };
    assert_eq!(end_after_pressing_at(6), at(6, 1));
    assert_eq!(end_after_pressing_at(2), at(6, 1));
    assert_eq!(end_after_pressing_at(1), at(7, 0));
}

#[test]
fn a_later_press_replaces_a_remembered_turn() {
    let mut game = quiet(&["P    G", "###.##"]);
    game.run(Right, 1);
    game.run(Down, 1);
    game.run(Right, 2);
    assert_eq!(game.player(), at(4, 0));
}

#[test]
fn a_tunnel_leads_to_its_twin_and_back() {
    let mut game = quiet(&["1 P#G.  1"]);
    game.run(Left, 2);
    assert_eq!(game.player(), at(8, 0));
    game.run(None, 1);
    assert_eq!(game.player(), at(7, 0));
    game.run(Right, 1);
    assert_eq!(game.player(), at(0, 0));
}

#[test]
fn a_tunnel_turns_the_player_towards_its_way_out() {
    let mut game = quiet(&["P1#1", "### ", "G.  "]);
    game.run(Right, 2);
    assert_eq!((game.player(), game.heading()), (at(3, 1), Some(Down)));
}

#[test]
fn a_touch_costs_a_life_and_resets_positions_but_not_cookies() {
    let mut game = game(&["P.o.      ...G"]);
    game.cookies[at(2, 0)] = None;
    let start = game.clone();
    game.run(Right, 1);
    game.timers.set(Effect::Slow, 9);
    game.put_ghost(0, at(3, 0), Some(Left));
    assert_eq!(game.run(None, 1), [Event::CaughtBy(Personality::Chaser)]);
    assert_eq!((game.phase(), game.lives()), (Phase::Caught, 2));

    game.step(Some(Right));
    assert_eq!((game.phase(), game.effects().count()), (Phase::Playing, 0));
    assert_eq!((&game.player, &game.ghosts), (&start.player, &start.ghosts));
    assert_eq!((game.score(), game.cookie(at(1, 0))), (10, None));
}

#[test]
fn trading_places_is_a_touch_at_any_gap() {
    for gap in 1..=6 {
        let mut game = quiet(&["P         .G"]);
        game.put_ghost(0, at(gap, 0), Some(Left));
        let mut turns = 0;
        while game.phase() == Phase::Playing {
            game.run(Right, 1);
            turns += 1;
            assert!(game.player().x <= game.ghosts[0].position.x && turns <= gap);
        }
        assert_eq!(game.lives(), 2);
    }
}

#[test]
fn nobody_slips_past_inside_a_tunnel() {
    for ghost in [at(0, 0), at(7, 0), at(6, 0)] {
        let mut game = quiet(&["1P#G.  1"]);
        game.put_ghost(0, ghost, Some(Right));
        game.run(Left, 1);
        assert_eq!(game.phase(), Phase::Caught, "{ghost:?}");
    }
}

#[test]
fn two_ghosts_at_once_cost_one_life() {
    let mut game = quiet(&["P  .G"]);
    game.put_ghost(0, at(1, 0), None);
    game.put_ghost(1, at(1, 0), None);
    game.run(Right, 1);
    assert_eq!(game.lives(), 2);
}

#[test]
fn the_third_touch_ends_the_game_for_good() {
    let mut game = game(&["P G."]);
    let events = game.run(None, 50);
    assert_eq!((events.len(), game.lives(), game.phase()), (3, 0, Phase::Over));
    let over = game.clone();
    game.step(Some(Right));
    assert_eq!(game, over);
}
