use std::collections::HashSet;

use super::*;
use crate::autopilot;
use crate::maze::Tile;

const LONG: [&str; 1] = ["P                                                 .G"];

/// Steps onto a tool that lies to the right.
fn with_tool(rows: &[&str], effect: Effect) -> Game {
    let mut game = quiet(rows);
    let Position { x, y } = game.player();
    game.put(ItemKind::Tool(effect), at(x + 1, y));
    assert_eq!(game.run(Right, 1), [Event::EffectStarted(effect)]);
    game
}

#[test]
fn fruits_are_worth_their_points_times_the_level() {
    use Fruit::*;
    for (fruit, points) in [(Cherry, 50), (Peach, 75), (Melon, 100), (Grapes, 150)] {
        for level in [1, 3] {
            let mut game = quiet(&LONG);
            game.level = level;
            game.put(ItemKind::Fruit(fruit), at(1, 0));
            game.run(Right, 1);
            assert_eq!((game.score(), game.items().len()), (points * u64::from(level), 0));
        }
    }
}

#[test]
fn an_item_vanishes_after_sixty_turns() {
    let mut game = quiet(&LONG);
    game.put(ItemKind::Fruit(Fruit::Peach), at(9, 0));
    game.run(None, 59);
    assert_eq!(game.items().len(), 1);
    game.run(None, 1);
    assert_eq!(game.items(), []);
}

#[test]
fn every_kind_of_item_appears_and_only_on_free_reachable_floor() {
    let mut game = quiet(&["1P  ..  G 1", "###########", "#         #"]);
    let mut kinds = HashSet::new();
    for _ in 0..5000 {
        game.ghosts.iter_mut().for_each(|ghost| ghost.activity = Activity::Recovering(9));
        game.step(None);
        let cells: HashSet<_> = game.items().iter().map(|item| item.position).collect();
        assert_eq!(cells.len(), game.items().len());
        assert!(cells.iter().all(|cell| cell.y == 0 && [2, 3, 6, 7, 9].contains(&cell.x)));
        kinds.extend(game.items().iter().map(|item| item.kind));
    }
    assert_eq!(kinds.len(), 4 + 6);
}

#[test]
fn every_tool_lasts_fifteen_turns() {
    for &effect in &Effect::ALL[1..] {
        let mut game = with_tool(&LONG, effect);
        for left in (1..=15).rev() {
            assert_eq!(game.effects().collect::<Vec<_>>(), [(effect, left)]);
            game.run(None, 1);
        }
        assert_eq!(game.effects().count(), 0);
    }
}

#[test]
fn the_magnet_pulls_in_cookies_within_three_steps_through_walls() {
    let game = with_tool(&["P  ...G", "#####  ", "....   "], Effect::Magnet);
    let left: Vec<_> = game.maze.positions().filter(|&at| game.cookie(at).is_some()).collect();
    assert_eq!((left, game.score()), (vec![at(5, 0), at(3, 2)], 50));
}

#[test]
fn double_points_doubles_cookies_fruits_and_ghosts_while_it_lasts() {
    let mut game = with_tool(&["P .o            ...G"], Effect::DoublePoints);
    game.put(ItemKind::Fruit(Fruit::Peach), at(4, 0));
    game.run(None, 3);
    game.put_ghost(0, at(5, 0), None);
    game.run(None, 12);
    assert_eq!(game.score(), 2 * (10 + 50 + 75 + 200 + 10));
    game.run(None, 1);
    assert_eq!(game.score(), 2 * (10 + 50 + 75 + 200 + 10) + 10);
}

/// How far a ghost walks in ten turns.
fn ghost_walk(mut game: Game) -> u8 {
    game.put_ghost(0, at(50, 0), Some(Left));
    game.run(None, 10);
    50 - game.ghosts[0].position.x
}

#[test]
fn freeze_stops_ghosts_and_slow_halves_their_pace() {
    assert_eq!(ghost_walk(quiet(&LONG)), 7);
    assert_eq!(ghost_walk(with_tool(&LONG, Effect::Slow)), 4);
    assert_eq!(ghost_walk(with_tool(&LONG, Effect::Freeze)), 0);
}

#[test]
fn a_frozen_ghost_is_still_dangerous() {
    let mut game = with_tool(&LONG, Effect::Freeze);
    game.put_ghost(0, at(3, 0), None);
    game.run(None, 2);
    assert_eq!(game.phase(), Phase::Caught);
}

const POCKET: [&str; 5] = ["#########", "#P ## ###", "# #######", "#     .G#", "#########"];

#[test]
fn wall_walking_passes_inner_walls_but_not_the_outermost() {
    let mut game = with_tool(&POCKET, Effect::WallWalk);
    game.run(None, 10);
    assert_eq!(game.player(), at(7, 1));
}

#[test]
fn wall_walking_ends_on_the_nearest_path_from_a_wall_or_a_sealed_room() {
    for (steps, landing) in [(1, at(2, 1)), (3, at(5, 3))] {
        let mut game = with_tool(&POCKET, Effect::WallWalk);
        game.run(None, steps);
        game.player.heading = None;
        game.run(None, 14 - steps);
        assert_eq!(game.player(), at(2 + steps as u8, 1));
        game.run(None, 1);
        assert_eq!(game.player(), landing);
    }
}

#[test]
fn wall_walking_does_not_end_beside_a_ghost() {
    let mut game = quiet(&POCKET);
    game.player.position = at(3, 1);
    game.timers.set(Effect::WallWalk, 1);
    game.put_ghost(0, at(1, 1), Some(Right));
    game.run(None, 1);
    assert_eq!((game.player(), game.lives()), (at(3, 3), 3));
}

#[test]
fn wall_walking_at_random_never_leaves_the_player_stuck() {
    let mut turns_in_walls = 0;
    for seed in 0..40 {
        let (mut game, mut dice) = (Game::new(seed), Dice::at(seed, 999));
        for turn in 0..200 {
            if turn % 25 == 0 {
                game.timers.set(Effect::WallWalk, 15);
            }
            game.step(dice.pick(&Direction::ALL).filter(|_| turn % 2 == 0));
            turns_in_walls += usize::from(game.maze.tile(game.player()) == Tile::Wall);
            let is_free = game.maze.is_reachable(game.player()) && autopilot(&game).is_some();
            assert!(is_free || game.timers.is_on(Effect::WallWalk), "seed {seed}, turn {turn}");
        }
    }
    assert!(turns_in_walls > 500, "{turns_in_walls}");
}

#[test]
fn the_mystery_box_spawns_a_fruit() {
    let mut game = quiet(&LONG);
    game.put(ItemKind::MysteryBox, at(1, 0));
    game.player.position = at(1, 0);
    game.collect(&mut Vec::new());
    assert!(matches!(game.items(), [Item { kind: ItemKind::Fruit(_), .. }]), "{:?}", game.items);
}
