//! Battles that are too large for the plain methods, and what is said when a limit is met.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{Desk, assert_near};

/// A desk with the battle `data/dice50`.
fn dice() -> Desk {
    let (desk, folder) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("data/dice50"));
    for (from, to) in
        [("battle.toml", "own.toml"), ("knight.csv", "knight.csv"), ("drake.csv", "drake.csv")]
    {
        fs::copy(folder.join(from), desk.path(to)).unwrap();
    }
    desk
}

#[test]
fn best_play_with_many_dice() {
    let desk = dice();
    let odds = desk.json("odds --play optimal,random --hp 16,16");
    assert_near(&odds["wins"][0], 0.881187514, 1e-9);
    assert_eq!(odds["settled"], true);
}

#[test]
fn costs_with_no_common_divisor() {
    let desk = Desk::new();
    let costs = |file: &str, old: [&str; 3]| {
        let changes = old.into_iter().zip([",-11,", ",-17,", ",-23,"]).chain([("p,100", "p,97")]);
        changes.fold(file.to_owned(), |file, (old, new)| file.replace(old, new))
    };
    desk.write(
        "pikachu.txt",
        &costs(include_str!("../../data/pikachu.txt"), [",-10,", ",-15,", ",-20,"]),
    );
    desk.write(
        "blastoise.txt",
        &costs(include_str!("../../data/blastoise.txt"), [",-10,", ",-20,", ",-25,"]),
    );
    assert_near(&desk.json("odds --play optimal,random")["wins"][0], 0.561470487, 1e-9);
}

#[test]
fn fighters_with_no_choice_cost_no_more_than_random_ones() {
    let desk = Desk::with(&[("A", 5000, "Hit,0,100,4d6,0"), ("B", 5000, "Hit,0,100,4d6,0")]);
    assert_near(&desk.json("odds --play optimal,optimal")["wins"][0], 0.5305332470, 1e-10);
    assert_near(&desk.json("advise --opponent optimal")["moves"][0]["win"], 0.5305332470, 1e-10);
}

#[test]
fn long_fights_with_many_dice() {
    let desk = dice();
    let odds = desk.json("odds --hp 500,500");
    assert_near(&odds["wins"][0], 0.911881938629, 2e-12);
    assert_eq!(odds["settled"], true);
    desk.prints("part3 knight --hp 5000,5000", "Level count: 319\nProbability: 2.850e-674");
    desk.prints("part3 knight --hp 20000,20000 --max-work 1e9", "Probability: 1.356e-2743");
}

#[test]
fn a_tolerance_that_will_not_fit_is_loosened() {
    let desk = Desk::new();
    let exact = desk.json("odds --hp 2730,3610")["wins"][0].as_f64().unwrap();
    let mut loosened = 0;
    for work in (0..10).map(|step| 1e7 * 1.4_f64.powi(step)) {
        let ran = desk.run(&format!("odds --hp 2730,3610 --max-work {work} --format json"));
        let odds: Value = serde_json::from_str(&ran.stdout).unwrap();
        let undecided = odds["undecided"].as_f64().unwrap();
        assert_near(&odds["wins"][0], exact, undecided + 1e-12);
        assert_eq!(odds["settled"] == false, ran.stderr.contains("raise --max-work"));
        loosened += usize::from(odds["settled"] == false && undecided <= 1e-3);
    }
    assert!(loosened > 0);
}

#[test]
fn a_refusal_names_the_stats_and_only_cures_that_apply() {
    let line = "odds --play optimal,optimal --max-work 1e7";
    let rows = "Jab,0,90,1d6,0\nSwing,0,50,2d6,0";
    let desk = Desk::with(&[("A", 90_000, rows), ("B", 80_000, rows)]);
    desk.fails(line, 2, "90,000 of A's HP × 80,000 of B's HP; lower the HP; --max-work raises");
    let line = format!("{line} --hp 5000,5000");
    dice().fails(&line, 2, "of Knight's PP; lower the HP, or cap PP with --max-pp");
}

#[test]
fn advice_for_a_deadline_and_odds_from_a_level() {
    let desk = Desk::new();
    let moves = &desk.json("advise --hp 273,110 --level 4 --within 7")["moves"];
    assert_eq!(moves[0]["attack"], "Slam");
    assert_near(&moves[0]["win"], 0.64, 1e-12);
    desk.fails("advise --level 4 --within 4", 2, "use a deadline of 5 or later");

    desk.prints("odds --level 1", "Blastoise moves first.");
    assert_eq!(desk.json("odds --hp 30,30 --level 7 --within 8")["knockouts"][0]["level"], 8);
    desk.fails("odds --level 7 --within 6", 2, "stop at level 7 or later");
}
