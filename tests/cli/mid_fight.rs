//! `--at` changes only what it names.

use super::{Desk, assert_near};

#[test]
fn initiative_still_decides_the_order() {
    let hit = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,80,1d10";
    let desk = Desk::book("Fighter,HP,Initiative\nAnn,20,1\nBo,20,20", hit);
    assert_near(&desk.json("odds --at ann.hp=20")["wins"][0], 0.4121142605, 1e-9);
    desk.prints("odds --at ann.hp=20", "Bo moves first");
    for ann_first in ["order=ann,bo", "turn=ann", "round=1 --first ann"] {
        assert_near(&desk.json(&format!("odds --at {ann_first}"))["wins"][0], 0.5878857395, 1e-9);
    }
    assert_near(&desk.json("odds --at ann.hp=20 --first random")["wins"][0], 0.5, 1e-9);
}

#[test]
fn initiative_is_still_rolled() {
    let fighters = "Fighter,HP,Initiative\nAnn,5,d4\nBo,5,d4+1";
    let desk = Desk::book(fighters, "Fighter,Move,Damage\nEveryone,Hit,5");
    for method in ["", "--play optimal,optimal", "--set rules.initiative=eachround"] {
        assert_near(&desk.json(&format!("odds --at ann.hp=5 {method}"))["wins"][0], 0.28125, 1e-9);
    }
    assert_near(&desk.json("odds --at ann.hp=5 --method simulate")["wins"][0], 0.28125, 0.003);
    assert_eq!(desk.json("odds --at turn=ann")["wins"][0], 1.0);
}

#[test]
fn an_at_that_changes_nothing_leaves_the_odds_of_each_sample() {
    for name in ["ogre", "goblins", "party", "rivals", "strikes", "skirmish", "ambush"] {
        let desk = Desk::sample(name);
        let expected = desk.json("odds")["wins"][0].as_f64().unwrap();
        assert_near(&desk.json("odds --at round=1")["wins"][0], expected, 1e-11);
    }
}

#[test]
fn first_usage_counts_the_turns_that_have_passed() {
    let moves = "Fighter,Move,FirstUsage,Prefer,Accuracy,Damage\n\
                 Ann,Jab,,,100,1\n,Finisher,5,1,75,10\nBo,Crush,,,100,99";
    let desk = Desk::book("Fighter,HP\nAnn,10\nBo,10", moves);
    for (at, wins) in [
        ("round=10", 0.75),
        ("round=3", 0.0),
        ("round=3 --at order=bo,ann --at turn=ann", 0.75),
        ("round=5 --set rules.turns=simultaneous", 0.0),
        ("round=6 --set rules.turns=simultaneous", 0.75),
    ] {
        assert_eq!(desk.json(&format!("odds --at {at}"))["wins"][0], wins, "{at}");
    }
}

#[test]
fn advice_is_for_an_order_in_which_that_side_is_to_move() {
    let fighters = "Fighter,HP,Initiative\nAnn,5,d4\nBo,5,d4+1";
    let desk = Desk::book(fighters, "Fighter,Move,Damage\nAnn,Jab,5\nBo,Club,5");
    desk.prints("advise --at ann.hp=4", "Club");
    desk.prints("advise --at ann.hp=4 --for ann", "Jab");
}
