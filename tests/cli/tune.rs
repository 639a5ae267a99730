//! Numbers that make a book's checks pass.

use serde_json::{Value, json};

use super::Desk;

/// The Hero gets one blow, of 1 to 10, so the Imp's HP sets the chance.
fn one_blow(checks: &str, knobs: &str) -> Desk {
    let desk = Desk::book(
        "Fighter,HP,Mood\nHero,1,0\nImp,2,0",
        "Fighter,Move,Damage\nHero,Cut,d10\nImp,Bite,9",
    );
    desk.write("own/checks.csv", &format!("Check,Measure,Min,Max\n{checks}"));
    desk.write("own/knobs.csv", &format!("Cell,Min,Max,Step\n{knobs}"));
    desk
}

#[test]
fn the_change_is_the_smallest_and_the_book_is_never_touched() {
    let desk = one_blow("Even,wins,35%,55%", "Hero.mood,0,9,\nImp.hp,1,10,");
    let before = desk.read("own/fighters.csv");
    let found = desk.json("tune -o even");
    assert_eq!(
        found["changes"],
        json!([{"cell": "Imp.hp", "before": 2, "after": 6, "set": "Imp.hp=6"}])
    );
    assert_eq!(
        (&found["passed"], &found["checks"][0]["passed_before"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(desk.read("own/fighters.csv"), before);
    Desk::new().text(&format!("check {}", desk.path("even").display()));
    desk.prints("tune", "--set Imp.hp=6");
    desk.prints("tune --set imp.hp=7", "Nothing is changed");
    assert_eq!(desk.json("tune --vary imp.hp=1..9:3")["changes"][0]["after"], 7);
}

#[test]
fn with_no_answer_it_tells_what_stood_in_the_way() {
    let failed = |desk: Desk| {
        let ran = desk.run("tune --format json");
        assert_eq!(ran.code, 1, "{}", ran.stderr);
        assert!(desk.run("tune").stdout.contains("There may still be an answer"));
        serde_json::from_str::<Value>(&ran.stdout).unwrap()
    };
    let found = failed(one_blow("Hard,wins,,20%\nEasy,wins,70%,", "Imp.hp,1,10,"));
    assert_eq!(found["conflicts"], json!([["Hard", "Easy"]]));
    let found = failed(one_blow("Hard,wins,,20%", "Imp.hp,1,5,"));
    assert_eq!(found["at_limits"], json!([{"cell": "Imp.hp", "limit": "max"}]));
    assert_eq!((&found["passed"], &found["changes"][0]["after"]), (&json!(false), &json!(5)));
}

#[test]
fn a_simulated_verdict_is_that_of_check() {
    let (desk, how) =
        (one_blow("Even,wins,35%,55%", "Imp.hp,1,10,"), "--method simulate --runs 5000");
    let found = desk.json(&format!("tune {how}"));
    let checked =
        desk.json(&format!("check {how} --set {}", found["changes"][0]["set"].as_str().unwrap()));
    assert_eq!(found["checks"][0]["value"], checked["checks"][0]["value"]);
}

#[test]
fn a_star_stands_for_every_pair() {
    let desk = Desk::sample("classes");
    let count = || desk.run("check --format csv").stdout.lines().count() - 1;
    assert_eq!(count(), 15);
    desk.write("own/checks.csv", "Check,Fighters,Measure,Min\nMage,\"Mage,*\",wins,1%");
    assert_eq!(count(), 5);
}

#[test]
fn mistakes_are_told_with_their_cures() {
    let even = "Even,wins,35%,55%";
    for (checks, knobs, words) in [
        (even, "", "add a sheet Knobs"),
        ("", "Imp.hp,1,9,", "add a sheet Checks"),
        (even, "Imp.hq,1,9,", "knobs.csv"),
        (even, "Imp.hp,0,9,", "knobs.csv"),
        (even, "Imp.hp,9,1,", "knobs.csv"),
        (even, "Imp.hp,1,many,", "knobs.csv"),
        (even, "Imp.hp,1,9,0", "knobs.csv"),
        (even, "Imp.hp,1,9,\nimp.HP,2,5,", "two knobs"),
    ] {
        one_blow(checks, knobs).fails("tune", 2, words);
    }
}
