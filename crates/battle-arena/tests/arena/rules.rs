//! Each rule, on a battle small enough to follow by hand.

use std::collections::BTreeSet;

use battle_arena::Action::{Fight, Heal, Replace, Swap};
use battle_arena::Side::{Computer, Player};
use battle_arena::{Action, Battle, Dex, Dice, Side, TurnOrder};

use crate::{battle, load};

const NAMES: [&str; 4] = ["Bulbasaur", "Charmander", "Squirtle", "Pikachu"];

fn builtin(player: &str, computer: &str) -> Battle {
    battle(&Dex::builtin(), player, computer, TurnOrder::Speed)
}

/// Plays moves, checking whose each one is.
fn play(battle: &mut Battle, moves: &[(Side, Action)]) {
    let mut dice = Dice::new(1, 0);
    for &(side, action) in moves {
        assert_eq!(battle.play(action, &mut dice).unwrap().side, side, "{action:?}");
    }
}

/// Species that faint at any hit, and differ only in speed.
fn fragile(player: &str, computer: &str) -> Battle {
    let species = "Slow,Fire,1,9,9,10\nMiddling,Fire,1,9,9,20\nFast,Fire,1,9,9,30";
    battle(&load(Some(species), None).unwrap(), player, computer, TurnOrder::Speed)
}

#[test]
fn the_built_in_species() {
    let dex = Dex::builtin();
    let row = |s: &battle_arena::Species| {
        format!("{} {} {:?}", s.name(), s.type_name(), [s.hp(), s.attack(), s.defense(), s.speed()])
    };
    let expected = [
        "Bulbasaur Grass [45, 49, 49, 45]",
        "Charmander Fire [39, 52, 43, 65]",
        "Squirtle Water [44, 48, 65, 43]",
        "Pikachu Electric [35, 55, 40, 90]",
    ];
    assert_eq!(dex.species().iter().map(row).collect::<Vec<_>>(), expected);
    assert_eq!(dex.warnings(), []);
}

#[test]
fn every_type_pair_deals_all_of_its_range_and_no_more() {
    // Effectiveness, least and most damage. Rows attack, columns defend, both in NAMES order.
    let table = [
        [(1.0, 13, 17), (0.5, 7, 10), (2.0, 19, 26), (1.0, 16, 21)],
        [(2.0, 27, 37), (1.0, 15, 21), (0.5, 5, 7), (1.0, 17, 22)],
        [(0.5, 6, 8), (2.0, 28, 39), (1.0, 9, 13), (1.0, 15, 21)],
        [(0.5, 7, 10), (1.0, 16, 22), (2.0, 22, 29), (0.5, 9, 12)],
    ];
    let (dex, mut dice) = (Dex::builtin(), Dice::new(2, 0));
    for (attacker, row) in NAMES.into_iter().zip(table) {
        for (defender, (effectiveness, least, most)) in NAMES.into_iter().zip(row) {
            let [mine, theirs] = [attacker, defender].map(|name| [name; 3].join(" "));
            let start = battle(&dex, &mine, &theirs, TurnOrder::PlayerFirst);
            assert_eq!(start.damage_range(Player), least..=most, "{attacker} on {defender}");
            let hits = (0..4000).map(|_| start.clone().play(Fight, &mut dice).unwrap());
            let hits = hits.inspect(|hit| assert_eq!(hit.effectiveness, effectiveness));
            let seen: BTreeSet<_> = hits.map(|hit| hit.amount).collect();
            assert_eq!(seen, (least..=most).collect(), "{attacker} on {defender}");
        }
    }
}

#[test]
fn the_roll_is_uniform_and_rounds_to_the_nearest() {
    // 15 × 0.85 to 15 × 1.15 is 12.75 to 17.25: the ends get 0.75 of 4.5, the others 1.
    let (start, mut dice) = (builtin("1 1 1", "1 1 1"), Dice::new(3, 0));
    let mut counts = [0_u32; 5];
    for _ in 0..18_000 {
        counts[start.clone().play(Fight, &mut dice).unwrap().amount as usize - 13] += 1;
    }
    for (count, expected) in counts.into_iter().zip([3000, 4000, 4000, 4000, 3000]) {
        assert!(count.abs_diff(expected) < 200, "{counts:?}");
    }
}

#[test]
fn damage_is_at_least_one_and_never_wraps() {
    let species = "Mite,Grass,9999,1,1,1\nGiant,Fire,9999,9999,9999,1";
    let dex = load(Some(species), Some("Grass,Fire,0\nFire,Grass,16")).unwrap();
    let mut battle = battle(&dex, "Mite Mite Mite", "Giant Giant Giant", TurnOrder::Speed);
    play(&mut battle, &[(Player, Fight), (Computer, Fight)]);
    assert_eq!((battle.hp(Player)[0], battle.hp(Computer)[0]), (0, 9998));
}

#[test]
fn the_faster_goes_first_and_the_player_on_a_tie_or_without_speed() {
    let slowest_first = ["Squirtle", "Bulbasaur", "Charmander", "Pikachu"];
    for (my_rank, mine) in slowest_first.iter().enumerate() {
        for (their_rank, theirs) in slowest_first.iter().enumerate() {
            let (mine, theirs) = (format!("{mine} 4 4"), format!("{theirs} 4 4"));
            let first = |order| battle(&Dex::builtin(), &mine, &theirs, order).to_move().unwrap();
            assert_eq!(first(TurnOrder::Speed) == Player, my_rank >= their_rank);
            assert_eq!(first(TurnOrder::PlayerFirst), Player);
        }
    }
}

#[test]
fn a_swap_changes_the_order_only_from_the_next_round() {
    let mut battle = builtin("Pikachu Squirtle Squirtle", "Charmander 1 1");
    play(&mut battle, &[(Player, Swap(1)), (Computer, Fight), (Computer, Fight), (Player, Fight)]);
    assert_eq!(battle.round(), 3);
    assert_eq!(battle.hp(Player)[0], 35, "the member that left was not hit");
}

#[test]
fn a_trainer_yet_to_act_replaces_and_still_acts() {
    let mut battle = fragile("Middling Slow Slow", "Slow Fast Slow");
    play(&mut battle, &[(Player, Fight)]);
    assert_eq!(battle.actions(), [Replace(1), Replace(2)]);
    play(&mut battle, &[(Computer, Replace(2))]);
    assert_eq!((battle.round(), battle.to_move()), (1, Some(Computer)));
    assert_eq!(battle.actions(), [Fight, Swap(1)], "the fainted cannot be healed or swapped to");
}

#[test]
fn a_replacement_at_the_end_of_a_round_sets_the_next_order() {
    for (slot, first) in [(0, Player), (2, Computer)] {
        let mut battle = fragile("Fast Fast Slow", "Middling Slow Slow");
        play(&mut battle, &[(Player, Swap(1)), (Computer, Fight), (Player, Replace(slot))]);
        assert_eq!((battle.round(), battle.to_move()), (2, Some(first)));
    }
}

#[test]
fn a_heal_restores_up_to_15_to_any_hurt_member() {
    let mut battle = builtin("Bulbasaur Squirtle Squirtle", "Charmander 1 1");
    play(&mut battle, &[(Computer, Fight), (Player, Swap(1)), (Computer, Fight)]);
    let [bench, front, _] = battle.hp(Player);
    assert!(bench < 30 && (30..44).contains(&front));
    assert_eq!(battle.actions(), [Fight, Heal(0), Heal(1), Swap(0), Swap(2)]);
    for (slot, hp) in [(0, [bench + 15, front, 44]), (1, [bench, 44, 44])] {
        let mut healed = battle.clone();
        play(&mut healed, &[(Player, Heal(slot))]);
        assert_eq!(healed.hp(Player), hp);
    }
}

#[test]
fn an_illegal_action_costs_no_turn() {
    let mut battle = builtin("1 1 1", "1 1 1");
    for action in [Heal(0), Swap(0), Replace(1), Swap(3), Heal(usize::MAX)] {
        assert!(battle.play(action, &mut Dice::new(0, 0)).is_err(), "{action:?}");
        assert_eq!((battle.to_move(), battle.log().len()), (Some(Player), 0));
    }
}

#[test]
fn a_trainer_with_none_left_loses() {
    let mut battle = fragile("Fast Fast Fast", "Slow Slow Slow");
    for slot in [1, 2] {
        play(&mut battle, &[(Player, Fight), (Computer, Replace(slot)), (Computer, Fight)]);
        play(&mut battle, &[(Player, Replace(slot))]);
    }
    assert_eq!(battle.winner(), None);
    play(&mut battle, &[(Player, Fight)]);
    assert_eq!((battle.winner(), battle.to_move(), battle.actions()), (Some(Player), None, vec![]));
    assert!(battle.play(Fight, &mut Dice::new(0, 0)).is_err());
}
