//! How each built-in trainer plays.

use std::collections::HashMap;

use battle_arena::Action::{Fight, Heal, Replace, Swap};
use battle_arena::{Action, Battle, Dex, Dice, Simulation, Strategy, Tally, TurnOrder};

use crate::{battle, load};

fn after(player: &str, computer: &str, actions: &[Action]) -> Battle {
    let mut battle = battle(&Dex::builtin(), player, computer, TurnOrder::PlayerFirst);
    let mut dice = Dice::new(1, 0);
    for &action in actions {
        battle.play(action, &mut dice).unwrap();
    }
    battle
}

fn choice(strategy: Strategy, battle: &Battle) -> Action {
    strategy.trainer(Dice::new(0, 0)).choose(battle)
}

fn series(games: u32, player: Strategy, opponent: Strategy) -> Tally {
    let simulation = Simulation::new(games, 1);
    simulation.run(&Dex::builtin(), |d| player.trainer(d), |d| opponent.trainer(d)).unwrap()
}

#[test]
fn random_picks_a_kind_uniformly_and_then_a_target() {
    let fainting = [Fight, Fight, Fight];
    let cases = [
        (&fainting[..0], vec![(Fight, 3000), (Swap(1), 1500), (Swap(2), 1500)]),
        (&fainting[..2], vec![(Fight, 2000), (Heal(0), 2000), (Swap(1), 1000), (Swap(2), 1000)]),
        (&fainting[..], vec![(Replace(1), 3000), (Replace(2), 3000)]),
    ];
    for (moves, expected) in cases {
        let battle = after("Squirtle 1 1", "Charmander 1 1", moves);
        let (mut trainer, mut counts) = (Strategy::Random.trainer(Dice::new(5, 0)), HashMap::new());
        for _ in 0..6000 {
            *counts.entry(trainer.choose(&battle)).or_insert(0_u32) += 1;
        }
        assert_eq!(counts.len(), expected.len());
        assert!(expected.iter().all(|(action, n)| counts[action].abs_diff(*n) < 150), "{counts:?}");
    }
}

#[test]
fn aggressive_fights_and_replaces_with_its_first_living_member() {
    let choice = |moves| choice(Strategy::Aggressive, &after("3 3 3", "2 2 1", moves));
    assert_eq!(choice(&[Fight]), Fight);
    assert_eq!(choice(&[Fight, Fight, Fight]), Replace(1));
    assert_eq!(choice(&[Fight, Swap(2), Swap(1), Swap(1), Fight, Fight, Fight]), Replace(0));
}

#[test]
fn smart_saves_the_one_member_that_can_win() {
    // Wave fells Ember at one blow and cannot hurt Fern. Oak fells Fern and cannot hurt Ember.
    let species =
        "Ember,Fire,50,9,9,1\nFern,Grass,50,9,9,1\nWave,Water,50,9,9,1\nOak,Grass,99,99,9,1";
    let types =
        "Water,Fire,16\nGrass,Water,16\nFire,Grass,16\nFire,Water,0\nWater,Grass,0\nGrass,Fire,0";
    let dex = load(Some(species), Some(types)).unwrap();
    let advice = |rivals| {
        choice(Strategy::Smart, &battle(&dex, "Ember Fern Fern", rivals, TurnOrder::Speed))
    };
    assert!(matches!(advice("Wave Oak Oak"), Swap(_)));
    assert_eq!(advice("Oak Oak Oak"), Fight);
}

#[test]
fn smart_depends_on_the_battle_alone() {
    let (mut battle, mut dice) = (after("1 2 3", "4 3 2", &[]), Dice::new(4, 0));
    let mut veteran = Strategy::Smart.trainer(Dice::new(99, 1));
    while battle.to_move().is_some() && battle.round() < 15 {
        let action = veteran.choose(&battle);
        assert_eq!(action, choice(Strategy::Smart, &battle));
        battle.play(action, &mut dice).unwrap();
    }
}

#[test]
fn smart_beats_random_and_aggressive() {
    for (opponent, least) in [(Strategy::Random, 85), (Strategy::Aggressive, 70)] {
        let tally = series(100, Strategy::Smart, opponent);
        assert!(tally.player_wins >= least && tally.draws < 2, "{opponent:?}: {tally:?}");
    }
}

#[test]
fn two_smart_trainers_do_not_heal_for_ever() {
    assert_eq!(series(12, Strategy::Smart, Strategy::Smart).draws, 0);
}
