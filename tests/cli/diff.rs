//! `diff`: the cells that an edit changed, and the odds before and after.

use serde_json::{Value, json};

use super::check::bestiary;
use super::{Desk, assert_near};

/// A desk with the books `old` and `new`, each a list of sheets.
fn books(old: &[(&str, &str)], new: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (folder, sheets) in [("old", old), ("new", new)] {
        std::fs::create_dir(desk.path(folder)).unwrap();
        sheets.iter().for_each(|(file, text)| desk.write(&format!("{folder}/{file}"), text));
    }
    desk
}

fn cells(diff: &Value) -> Vec<Value> {
    let each = diff["cells"].as_array().unwrap().iter();
    each.map(|cell| json!([cell["cell"], cell["before"], cell["after"]])).collect()
}

const MOVES: (&str, &str) =
    ("moves.csv", "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Jab,50,70,1-3");

#[test]
fn every_match_up_has_the_odds_of_each_book_and_the_largest_change_is_first() {
    let desk = books(
        &[("fighters.csv", "Fighter,HP\nAda,6\nBo,5\nCy,9\nDi,4"), MOVES],
        &[("fighters.csv", "Fighter,HP\nAda,6\nBo,8\nCy,9\nEd,4"), MOVES],
    );
    let diff = desk.json("diff old new");
    let pairings = diff["pairings"].as_array().unwrap();
    assert_eq!(pairings.len(), 6 + 6 + 6);
    for pairing in pairings {
        let [a, b] = [0, 1].map(|at| pairing["fighters"][at].as_str().unwrap());
        for (key, book, absent) in [("before", "old", "Ed"), ("after", "new", "Di")] {
            let odds =
                || desk.json(&format!("odds --battle {book} --fighters {a},{b}"))["wins"][0].take();
            assert_eq!(pairing[key], if [a, b].contains(&absent) { Value::Null } else { odds() });
        }
    }
    let sizes: Vec<_> = pairings.iter().map(|p| p["change"].as_f64().map(f64::abs)).collect();
    assert!(sizes.is_sorted_by(|a, b| a >= b) && sizes[3] > Some(0.1) && sizes[4] == Some(0.0));
    let expected = [
        json!(["Bo.hp", "5", "8"]),
        json!(["Ed", null, "Ed"]),
        json!(["Ed.hp", null, "4"]),
        json!(["Di", "Di", null]),
        json!(["Di.hp", "4", null]),
    ];
    assert_eq!(cells(&diff), expected);
}

#[test]
fn another_spelling_or_layout_is_no_difference() {
    let desk = books(
        &[
            ("fighters.csv", "Fighter,HP\nAda,6\nBo,5"),
            (
                "moves.csv",
                "Fighter,Move,PP,Accuracy,Damage\n\"Ada, Bo\",Jab,-5,70,1-3\nBo,Kick,,,d4 + 1",
            ),
            ("notes.csv", "a,b\n1,2"),
        ],
        &[
            ("Fighters.csv", "hp;fighter\r\n6,0;ada\r\n5;Bo"),
            (
                "moves.csv",
                "Fighter,Move,Damage,Accuracy,Cost,Hits\nAda,Jab,1..3,70%,5,1\nBo,Jab,1-3,70,5\n,Kick,D4+1,100",
            ),
            ("notes.csv", "a,b\n1,3"),
        ],
    );
    desk.prints("diff old new", "No cell differs.");
}

#[test]
fn rules_grids_checks_and_order_are_differences_too() {
    let moves = ("moves.csv", "Fighter,Move,Accuracy,Damage\nEveryone,Jab,70,\"Power(name, 1)\"");
    let desk = books(
        &[
            ("fighters.csv", "Fighter,HP\nAda,6\nBo,5"),
            moves,
            ("Power.csv", ",1\nAda,2\nBo,2"),
            ("checks.csv", "Check,Measure,Min\nFair,wins,40%"),
        ],
        &[
            ("fighters.csv", "Fighter,HP\nBo,5\nAda,6"),
            moves,
            ("Power.csv", ",1\nAda,2\nBo,3"),
            ("checks.csv", "Check,Measure,Min\nFair,wins,45%"),
            ("rules.csv", "Rule,Value\nRounds,9\nTurns,alternate"),
        ],
    );
    let diff = desk.json("diff old new");
    let expected = [
        json!(["rules.rounds", null, "9"]),
        json!(["Power.Bo.1", "2", "3"]),
        json!(["checks.Fair.min", "40%", "45%"]),
        json!(["order of fighters", "Ada, Bo", "Bo, Ada"]),
    ];
    assert_eq!(cells(&diff), expected);
    // Both figures are Bo's, though the old book lists it second.
    let pairing = &diff["pairings"][0];
    assert_eq!(pairing["fighters"], json!(["Bo", "Ada"]));
    assert_eq!(pairing["before"], desk.json("odds --battle old")["wins"][1]);
    assert_eq!(pairing["after"], desk.json("odds --battle new")["wins"][0]);
}

#[test]
fn attack_files_are_compared_and_options_apply_to_both() {
    let blastoise = ("blastoise.txt", "Wave,-2,90,9,0");
    let desk = books(
        &[("pikachu.txt", "Zap,-1,80,7,0"), blastoise],
        &[("pikachu.txt", "Zap,-1,80,7-9,0"), blastoise],
    );
    let options = "--hp 30,30 --first blastoise";
    let diff = desk.json(&format!("diff old new/pikachu.txt {options}"));
    assert_eq!(cells(&diff), [json!(["Pikachu.Zap.damage", "7", "7-9"])]);
    for (key, folder) in [("before", "old"), ("after", "new")] {
        let odds = desk.json(&format!("odds --data {folder} {options}"));
        assert_eq!(diff["pairings"][0][key], odds["wins"][0]);
    }
    // A spreadsheet would take 7-9 for a date.
    desk.prints(
        "diff old new --format csv",
        "\ncell,Pikachu.Zap.damage,,,7,'7-9,,\npairing,,Pikachu,",
    );
    desk.prints("diff old new --method simulate --runs 100", "Simulated from 100 fights each");
    desk.fails("diff old gone.xlsx", 2, "gone.xlsx");
    desk.fails("diff old new --battle old", 2, "drop --battle and --data");
}

const HIT: (&str, &str) = ("moves.csv", "Fighter,Move,Accuracy,Damage\nEveryone,Hit,80,d6");

#[test]
fn in_a_roster_of_1000_the_match_ups_of_the_changed_side_are_tried() {
    let (old, new) = (bestiary(1000), bestiary(1000).replace("M2,7", "M2,10"));
    let desk = books(&[("fighters.csv", &old), HIT], &[("fighters.csv", &new), HIT]);
    let diff = desk.json("diff old new");
    assert_eq!(cells(&diff), [json!(["M2.hp", "7", "10"])]);
    let (match_ups, pairings) = (&diff["match_ups"], diff["pairings"].as_array().unwrap());
    assert_eq!((&match_ups["possible"], &match_ups["sample"]), (&json!(999_000), &json!(false)));
    assert_eq!((pairings.len(), match_ups["tried"].as_array().unwrap().len()), (1998, 1998));
    assert!(pairings.iter().all(|it| it["fighters"].as_array().unwrap().contains(&json!("M2"))));
    let pairing = pairings.iter().find(|it| it["fighters"] == json!(["M2", "M1"])).unwrap();
    assert_near(&pairing["before"], 0.732076, 1e-6);
    assert_near(&pairing["after"], 0.858076, 1e-6);
}

#[test]
fn a_large_rosters_diff_says_which_match_ups_it_tried() {
    let old = bestiary(101);
    let ending = |new: &[(&str, &str)]| {
        let text = books(&[("fighters.csv", &old), HIT], new).text("diff old new");
        text.lines().rev().nth(1).unwrap().to_owned()
    };
    let fighters = |sheet: &str| ending(&[("fighters.csv", sheet), HIT]);
    let moves = |sheet: &str| ending(&[("fighters.csv", &old), ("moves.csv", sheet)]);
    assert_eq!(
        fighters(&old),
        "Tried 0 of the 10,100 match-ups: nothing differs that a fight uses."
    );
    assert_eq!(
        moves(&format!("{}\n\"M3, M9\",Bite,50,2", HIT.1)),
        "Tried 398 of the 10,100 match-ups: all those of M3, M9. No cell of any other side differs."
    );
    assert!(
        fighters(&old.replace("M7,", "Imp,"))
            .starts_with("Tried 400 of the 10,300 match-ups: all those of Imp, M7.")
    );
    // Each of these bears on every fighter.
    for text in [
        moves(&HIT.1.replace("80", "70")),
        fighters(&old.replace("HP", "HP,Initiative")),
        fighters(&old.replace(",", ",1").replace(",1HP", ",HP")),
        ending(&[("fighters.csv", &old), HIT, ("rules.csv", "Rule,Value\nRounds,2")]),
    ] {
        assert_eq!(
            text,
            "Tried 808 of the 10,100 match-ups: a sample, listed above. Others may have changed too."
        );
    }
}
