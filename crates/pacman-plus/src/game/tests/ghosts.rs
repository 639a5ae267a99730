use super::*;

const RING: [&str; 3] = ["Po           G", " ############ ", "            .."];

fn states(game: &Game) -> Vec<GhostState> {
    game.ghosts().iter().map(Ghost::state).collect()
}

#[test]
fn a_large_cookie_lasts_thirty_turns_and_warns_for_the_last_eight() {
    let mut game = game(&RING);
    game.run(Right, 1);
    game.player.heading = None;
    for left in (1..=30).rev() {
        assert_eq!(game.effects().next(), Some((Effect::Power, left)));
        assert_eq!(states(&game), [GhostState::Vulnerable; 2]);
        assert_eq!(game.power_is_ending(), left <= 8);
        game.timers.set(Effect::Freeze, 1);
        game.run(None, 1);
    }
    assert_eq!(states(&game), [GhostState::Hunting; 2]);
    assert!(!game.power_is_ending());
}

#[test]
fn a_ghost_can_be_eaten_in_the_thirtieth_turn_but_not_the_next() {
    for (waits, lives) in [(29, 3), (30, 2)] {
        let mut game = quiet(&RING);
        game.run(Right, 1);
        game.player.heading = None;
        game.run(None, waits);
        game.put_ghost(0, at(2, 0), None);
        game.run(Right, 1);
        assert_eq!(game.lives(), lives);
    }
}

#[test]
fn each_ghost_in_a_row_scores_double_until_the_next_large_cookie() {
    let mut game = game(&["Po    o  .G"]);
    game.level = 3;
    game.reset_positions();
    game.timers.set(Effect::Freeze, 15);
    (0..4).for_each(|index| game.put_ghost(index, at(2 + index as u8, 0), None));
    let points = |events: Vec<Event>| -> Vec<u64> {
        let eaten =
            |event| if let Event::GhostEaten(_, points) = event { Some(points) } else { None };
        events.into_iter().filter_map(eaten).collect()
    };
    assert_eq!(points(game.run(Right, 6)), [200, 400, 800, 1600]);
    game.put_ghost(0, at(7, 0), None);
    assert_eq!(points(game.run(None, 1)), [200]);
    assert_eq!(game.score(), 50 + 3000 + 50 + 200);
}

#[test]
fn an_eaten_ghost_goes_home_waits_and_comes_back_dangerous() {
    let mut game = quiet(&RING);
    game.run(Right, 1);
    game.put_ghost(0, at(2, 0), None);
    game.run(None, 1);
    game.player.heading = None;
    assert_eq!((states(&game)[0], game.ghosts[0].position), (GhostState::Returning, at(4, 0)));
    game.run(None, 5);
    for left in (1..=15).rev() {
        assert_eq!(game.ghosts[0].position, at(13, 0));
        assert_eq!(states(&game)[0], GhostState::Recovering(left));
        game.run(None, 1);
    }
    assert!(game.timers.is_on(Effect::Power));
    assert_eq!(states(&game)[0], GhostState::Hunting);
}

#[test]
fn a_recovering_ghost_is_harmless_and_does_not_wake_under_the_player() {
    let mut game = quiet(&[".PG"]);
    game.ghosts[0].activity = Activity::Recovering(2);
    game.run(Right, 10);
    assert_eq!((game.lives(), states(&game)[0]), (3, GhostState::Recovering(1)));
}

#[test]
fn a_large_cookie_also_scares_a_ghost_that_is_recovering() {
    let mut game = quiet(&RING);
    game.ghosts[0].activity = Activity::Recovering(3);
    game.run(Right, 3);
    assert_eq!(states(&game)[0], GhostState::Vulnerable);
}

/// The share of 1000 choices that go each way, in the order up, left, down, right.
fn choices(game: &mut Game, index: usize) -> [usize; 4] {
    let steps: Vec<_> = (0..1000).map(|_| game.choose_step(index).unwrap().direction).collect();
    Direction::ALL.map(|direction| steps.iter().filter(|&&step| step == direction).count())
}

#[test]
fn ghosts_go_mostly_towards_the_player_by_maze_distance_and_sometimes_not() {
    // As the crow flies the player is to the left, but the way there is to the right.
    let mut game = game(&["P# G ", " ### ", "    ."]);
    let [_, left, _, right] = choices(&mut game, 0);
    assert!((850..950).contains(&right) && left == 1000 - right, "{left} {right}");
}

#[test]
fn vulnerable_ghosts_flee() {
    let mut game = game(&["P  G  ."]);
    game.scare_ghosts();
    assert!(choices(&mut game, 0)[3] > 850);
}

#[test]
fn ghosts_take_a_tunnel_when_it_is_the_short_way() {
    let mut game = quiet(&["1  P        .G1"]);
    game.put_ghost(0, at(13, 0), None);
    assert!(choices(&mut game, 0)[3] > 850);
    game.put_ghost(0, at(13, 0), Some(Right));
    game.run(None, 1);
    assert_eq!(game.ghosts[0].position, at(0, 0));
}

#[test]
fn ghosts_turn_back_only_in_a_dead_end() {
    let mut game = quiet(&["P.   G"]);
    game.put_ghost(0, at(3, 0), Some(Right));
    assert_eq!(choices(&mut game, 0), [0, 0, 0, 1000]);
    game.put_ghost(0, at(5, 0), Some(Right));
    assert_eq!(choices(&mut game, 0), [0, 1000, 0, 0]);
}

#[test]
fn each_personality_has_its_own_target() {
    let mut game = game(&["G.       P  #", "########### #", "###########  "]);
    game.level = 3;
    game.reset_positions();
    game.player.heading = Some(Right);
    game.ghosts[0].position = at(12, 2);
    let targets = |game: &Game| game.ghosts.iter().map(|g| game.target(g)).collect::<Vec<_>>();
    // The player; four steps on, round the bend; four steps away from the chaser; the player.
    assert_eq!(targets(&game), [at(9, 0), at(11, 2), at(5, 0), at(9, 0)]);

    // Close up, all attack but the shy one, which makes for home.
    (1..4).for_each(|index| game.ghosts[index].position = at(6, 0));
    assert_eq!(targets(&game), [at(9, 0), at(9, 0), at(9, 0), at(0, 0)]);
}
