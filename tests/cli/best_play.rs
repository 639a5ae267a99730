//! Best play on books, and the advice for a position.

use serde_json::json;

use super::{Desk, assert_near};

#[test]
fn the_samples_have_their_reference_odds_under_best_play() {
    for (name, options, wins) in [
        ("ogre", "optimal,random", 0.411086428),
        ("cultist", "optimal,random", 0.953665600),
        ("goblins", "optimal,random", 0.776360305),
        ("rivals", "optimal,random", 0.722041297),
        ("ambush", "optimal,optimal", 8.0 / 9.0),
    ] {
        let odds = Desk::sample(name).json(&format!("odds --strict --play {options}"));
        assert_near(&odds["wins"][0], wins, 3e-9);
    }
}

#[test]
fn a_guessing_game_is_advised_as_a_mix() {
    let desk = Desk::sample("ambush");
    let advice = desk.json("advise --opponent optimal");
    let shares = advice["moves"].as_array().unwrap().iter().map(|one| one["share"].as_f64());
    let shares: Vec<_> = shares.map(Option::unwrap).collect();
    assert_near(&shares.iter().sum::<f64>().into(), 1.0, 1e-9);
    assert!(shares[0] < 1.0, "{shares:?}");
    assert_near(&advice["exploitability"], 0.0, 1e-6);
    assert_near(&desk.json("odds --play optimal,optimal")["exploitability"], 0.0, 1e-6);
    desk.prints("advise --opponent optimal", "Share");
    desk.prints("odds --play optimal,optimal", "Exploitability");
    desk.fails("odds --play optimal,optimal --exact", 2, "need not be fractions");
}

#[test]
fn advice_ranks_targets_and_says_why_a_move_cannot_be_used() {
    let desk = Desk::book(
        "Fighter,Side,HP\nAda,Us,2\nImp,Them,1\nBat,Them,1",
        "Fighter,Move,Uses,Accuracy,Damage\nAda,Jab,,,1\nAda,Bomb,1,,1\nImp,Claw,,50%,2\nBat,Nip,,25%,2",
    );
    let advice = desk.json("advise --at ada.bomb.uses=0");
    let moves = advice["moves"].as_array().unwrap();
    let targets: Vec<_> = moves.iter().map(|one| one["targets"][0].as_str().unwrap()).collect();
    assert_eq!(targets, ["Imp", "Bat"]);
    // Whoever is left gets one blow in.
    assert_near(&moves[0]["win"], 0.75, 1e-9);
    assert_near(&moves[1]["win"], 0.5, 1e-9);
    assert_eq!(advice["unusable"], json!([{"attack": "Bomb", "reason": "no uses left"}]));
    desk.prints("advise", "Jab on Imp");
    desk.fails("advise --for them", 2, "it is Ada's turn");
    desk.fails("advise --level 3", 2, "--at round=3");
}

#[test]
fn advice_for_a_duel_lists_the_attacks_that_cannot_be_used() {
    let desk = Desk::with(&[
        ("Ada", 5, "Jab,-1,100,1,0\nLate,0,100,9,4\nDear,-500,100,9,0"),
        ("Bob", 5, "Jab,0,50,1,0"),
    ]);
    let reasons = json!([
        {"attack": "Late", "reason": "not before level 4"},
        {"attack": "Dear", "reason": "needs 500 PP"},
    ]);
    assert_eq!(desk.json("advise")["unusable"], reasons);
}

#[test]
fn a_long_fight_past_the_limit_prints_only_what_is_true() {
    let desk = Desk::book(
        "Fighter,HP,PP,Max PP\nMage,24,8,40\nOrc,30,0,",
        "Fighter,Move,PP,Accuracy,Damage,Heal\nMage,Staff,,70,1d4,\n,Mend,-2,,,5..8\n\
         ,Rest,4,,,\nOrc,Axe,,65,1d10,",
    );
    let odds = "odds --play optimal,random --max-work 4e8";
    let alone = desk.json(odds);
    assert!((alone["wins"][1].as_f64().unwrap() - 0.076428568).abs() < 1e-9, "{alone}");
    assert!(alone["mean_rounds"].is_null() && alone["fates"][0]["falls"].is_null(), "{alone}");

    // With no ceiling on the mage's PP the orc does worse still, and its range must allow that.
    let text = desk.text(&format!("{odds} --set mage.max_pp="));
    let line = text.lines().find(|line| line.starts_with("Orc wins")).unwrap();
    let words: Vec<_> = line.split_whitespace().collect();
    assert!(words[3] == "to" && words[2].parse::<f64>().unwrap() < 0.0764, "{text}");
}

#[test]
fn advice_for_one_of_several_openings_says_which() {
    let moves = "Fighter,Move,Damage\nEveryone,Jab,1";
    let desk = Desk::book("Fighter,HP,Initiative\nAda,1,d4\nBo,1,d4+1", moves);
    let said = desk.run("advise").stderr;
    assert!(said.contains("can open in 2 ways") && said.contains("The order is Bo, Ada"), "{said}");
    assert_eq!(desk.run("advise --first ada").stderr, "");
}
