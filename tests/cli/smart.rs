//! Smart play.

use super::{Desk, assert_near};

const LEARN: &str = "--method simulate --effort 2e8 --runs 4000";

#[test]
fn where_best_play_fits_it_is_that() {
    let desk = Desk::sample("goblins");
    let [smart, optimal] =
        ["smart", "optimal"].map(|play| desk.json(&format!("odds --play {play},scripted")));
    assert_eq!((&smart["wins"], &smart["method"]), (&optimal["wins"], &optimal["method"]));
    assert!(smart["smart"].is_null() && smart["play"][0] == "smart");
}

#[test]
fn a_refusal_of_best_play_points_to_it_and_it_then_gives_a_floor() {
    let desk = Desk::sample("goblins");
    desk.fails("odds --play optimal,scripted --max-memory 10kB", 2, "smart");
    let line = "odds --play smart,scripted --max-memory 10kB --effort 2e8 --runs 4000";
    desk.prints(line, "floor");
    assert_near(&desk.json(line)["wins"][0], 0.7763, 0.035);
    desk.fails("odds --play smart,scripted --effort 30", 2, "steps of work");
}

#[test]
fn one_seed_gives_the_same_digits_on_any_number_of_threads() {
    let desk = Desk::sample("doubles");
    let printed = |threads: &str, seed: u8| {
        let mut command =
            desk.command(&format!("odds --play smart,smart {LEARN} --seed {seed} --format json"));
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    let alone = printed("1", 5);
    assert!(alone == printed("3", 5) && alone != printed("1", 6) && !alone.is_empty());
}

#[test]
fn it_saves_a_spell_for_the_fight_that_needs_it() {
    let desk = Desk::book(
        "Fighter,HP,Power\nMage,5,1\nRat,2,1\nTroll,9,9",
        "Fighter,Move,Uses,Prefer,Damage\nMage,Blast,1,1,9\nEveryone,Hit,,,power",
    );
    desk.write("own/encounters.csv", "Encounter,Foes\nHall,Rat\nLair,Troll");
    assert_eq!(desk.json("odds --encounters all")["wins"][0], 0.0);
    assert_eq!(
        desk.json(&format!("odds --encounters all --play smart,scripted {LEARN}"))["wins"][0],
        1.0
    );
    let line = format!("odds --encounters all --play smart,scripted --goal Mage.hp {LEARN}");
    assert_eq!(desk.json(&line)["goal"], 4.0);
}

#[test]
fn it_does_not_see_a_secret_pick() {
    let desk = Desk::book(
        "Fighter,HP\nAda,1\nBo,1",
        "Fighter,Move,Damage\nAda,Left,\"foe.choice = \"\"Left\"\"\"\n,Right,\"foe.choice = \"\"Right\"\"\"\nBo,Left,0\n,Right,0",
    );
    desk.write("own/rules.csv", "Rule,Value\nTurns,simultaneous\nRounds,1");
    for play in ["smart,scripted", "scripted,smart", "smart,smart"] {
        assert_near(&desk.json(&format!("odds --play {play} {LEARN}"))["wins"][0], 0.5, 0.04);
    }
}

#[test]
fn advice_says_when_two_moves_cannot_be_told_apart() {
    let desk = Desk::book(
        "Fighter,HP\nAda,9\nBo,9",
        "Fighter,Move,Damage\nAda,Cut,d6\n,Slash,d6\n,Wait,0\nBo,Hit,d6",
    );
    let found = desk.json(&format!("advise {LEARN}"));
    let close: Vec<_> =
        found["moves"].as_array().unwrap().iter().map(|it| &it["too_close"]).collect();
    assert!(close == [false, true, false] && found["moves"][2]["attack"] == "Wait", "{found}");
    let exact = desk.json("advise")["moves"][0]["win"].as_f64().unwrap();
    let [low, high] = [0, 1].map(|end| found["moves"][0]["interval"][end].as_f64().unwrap());
    assert!((low..=high).contains(&exact), "{found}");
    desk.prints(&format!("advise {LEARN}"), "cannot tell it apart");
}
