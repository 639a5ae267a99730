//! `sensitivity`: each number nudged, and each move taken away.

use serde_json::{Value, json};

use super::{Desk, assert_near};

/// The parameters, once every figure has been held to a plain `odds --set`.
fn parameters(desk: &Desk, options: &str) -> Vec<Value> {
    let found = desk.json(&format!("sensitivity {options}"));
    let all = found["parameters"].as_array().unwrap();
    for one in all {
        for end in 0..2 {
            let value = &one["values"][end];
            let value = value.as_str().map_or(value.to_string(), str::to_owned);
            let setting = format!("{}={value}", one["parameter"].as_str().unwrap());
            let mut odds = desk.command(&format!("odds --format json {options}"));
            let ran = odds.args(["--set", &setting]).output().unwrap();
            let odds: Value = serde_json::from_slice(&ran.stdout).expect(&setting);
            assert_near(&one["wins"][end], odds["wins"][0].as_f64().unwrap(), 3e-9);
        }
    }
    let swing = |one: &Value| one["wins"][1].as_f64().unwrap() - one["wins"][0].as_f64().unwrap();
    assert!(all.iter().map(|one| swing(one).abs()).is_sorted_by(|a, b| a >= b));
    all.iter().map(|one| json!([one["parameter"], one["values"][0], one["values"][1]])).collect()
}

#[track_caller]
fn assert_same(mut found: Vec<Value>, expected: Value) {
    let mut expected = expected.as_array().unwrap().clone();
    found.sort_by_key(Value::to_string);
    expected.sort_by_key(Value::to_string);
    assert_eq!(found, expected);
}

#[test]
fn every_kind_of_number_in_a_book_is_nudged() {
    let desk = Desk::book(
        "Fighter,HP,Max HP,Might,Weapon,Kind\nAda,25,26,1.5,1d4+2,Elf\nBo,14,,0,2d3,Orc",
        "Fighter,Move,When,Uses,Accuracy,Damage,Heal,Effect\n\
         Everyone,Jab,,,95,weapon + might,,\n\
         Ada,Mend,hp < 50%,1,2/3,,20%,\n\
         Bo,Hex,round = 2,,d6 >= 3,2-4,,hp -= 1; foe.hp -= 1..2",
    );
    desk.write("own/rules.csv", "Rule,Value\nRounds,4");
    let expected = json!([
        ["Ada.hp", 22, 26],
        ["Ada.max_hp", 25, 29],
        ["Ada.might", 1.3, 1.7],
        ["Ada.weapon", "1d4+1", "1d4+3"],
        ["Bo.hp", 13, 15],
        ["Bo.might", -1, 1],
        ["Bo.weapon", "2d3-1", "2d3+1"],
        ["Everyone.Jab.accuracy", 85, 100],
        ["Everyone.Jab.when", 0, 1],
        ["Ada.Mend.when", "hp < 45%", "hp < 55%"],
        ["Ada.Mend.uses", 0, 2],
        ["Ada.Mend.accuracy", "3/5", "11/15"],
        ["Ada.Mend.heal", "18%", "22%"],
        ["Ada.Mend.when", 0, "hp < 50%"],
        ["Bo.Hex.accuracy", "d6 >= 2", "d6 >= 4"],
        ["Bo.Hex.damage", "1-3", "3-5"],
        ["Bo.Hex.effect", "hp -= 0; foe.hp -= 1..2", "hp -= 2; foe.hp -= 1..2"],
        ["Bo.Hex.effect", "hp -= 1; foe.hp -= (1..2) - 1", "hp -= 1; foe.hp -= (1..2) + 1"],
        ["Bo.Hex.when", 0, "round = 2"],
        ["rules.rounds", 3, 5],
    ]);
    assert_same(parameters(&desk, ""), expected);
}

#[test]
fn attack_files_are_nudged_under_any_play() {
    let desk = Desk::with(&[
        ("A", 12, "Jab,0,100,3,0\nBig Swing,-60,1%,20,1"),
        ("B", 11, "Bite,0,70,1d4+1,0"),
    ]);
    for options in ["", "--play optimal,random"] {
        let found = parameters(&desk, options);
        for expected in [
            json!(["A.Jab.accuracy", 90, 100]),
            json!(["A.Big Swing.accuracy", "0%", 2]),
            json!(["A.Big Swing.pp", -66, -54]),
            json!(["A.Big Swing.when", 0, 1]),
            json!(["B.Bite.damage", "1d4", "1d4+2"]),
        ] {
            assert!(found.contains(&expected), "{expected} is not in {found:?}");
        }
        assert!(!found.iter().any(|one| one[0].as_str().unwrap().contains("crit")));
    }
}

#[test]
fn a_nudge_that_breaks_the_fight_is_left_out_with_a_warning() {
    let desk = Desk::book(
        "Fighter,HP,Guard\nAda,9,1\nBo,9,2",
        "Fighter,Move,Accuracy,Damage\nEveryone,Jab,50,6 / foe.guard",
    );
    let found = desk.json("sensitivity");
    assert!(found["warnings"][0].as_str().unwrap().starts_with("Ada.guard=0 is left out"));
    let all = found["parameters"].as_array().unwrap();
    assert!(
        all.iter().any(|one| one["parameter"] == "Ada.guard" && one["values"] == json!([1, 2]))
    );
}

#[test]
fn a_number_in_a_formula_is_shown_with_its_operator() {
    let desk = Desk::book(
        "Fighter,HP\nAda,9\nBo,9",
        "Fighter,Move,When,Accuracy,Damage\nEveryone,Jab,hp >= 20%,50,hp / 3 + 1",
    );
    let text = desk.text("sensitivity");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in ["damage … / 2 … … / 4 … ", "when … >= 18% … >= 22% ", "accuracy 45 55 "]
    {
        assert!(text.contains(&format!("Everyone.Jab.{row}")), "{row} is not in {text}");
    }
}

#[test]
fn the_chart_has_a_bar_for_each_end_and_names_stay_text() {
    let desk = Desk::book(
        "Fighter,HP\n<b>&,9\n=Bo,9",
        "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Jab,,50,3",
    );
    desk.prints("sensitivity -o chart.svg", "Everyone.Jab ");
    let chart = desk.read("chart.svg");
    let picture = roxmltree::Document::parse(&chart).unwrap();
    assert!(picture.descendants().any(|node| node.text() == Some("<b>&.hp (9)")));
    // Four numbers with two ends each, one move, and the three swatches of the key.
    let bars = picture.descendants().filter(|node| node.attribute("height") == Some("13.00"));
    assert_eq!(bars.count(), 4 * 2 + 1 + 3);
    desk.prints("sensitivity --format csv", "\n'=Bo.hp,number,8,10,");

    let simulated = "sensitivity --method simulate --runs 200";
    desk.prints(&format!("{simulated} --format svg"), "Simulated from 200 fights each");
    desk.prints(simulated, "Simulated from 200 fights each");
    assert_eq!(desk.json(simulated)["parameters"][0]["method"], "simulated");
}

#[test]
fn only_keeps_to_a_fighter_or_a_column() {
    let desk = Desk::book(
        "Fighter,HP\nAda,9\nBo,9",
        "Fighter,Move,Accuracy,Damage\nAda,Jab,50,(4..6) - 1\nBo,Hex,60,3",
    );
    let names = |only: &str| {
        let found = desk.json(&format!("sensitivity {only}"));
        let all = found["parameters"].as_array().unwrap().iter();
        all.map(|one| one["parameter"].clone()).collect()
    };
    assert_same(
        names("--only bo"),
        json!(["Bo.hp", "Bo.Hex.accuracy", "Bo.Hex.damage", "Bo.Hex.when"]),
    );
    assert_same(names("--only HP --only jab.damage"), json!(["Ada.hp", "Bo.hp", "Ada.Jab.damage"]));
    desk.fails("sensitivity --only cy", 2, "name a fighter (Ada, Bo)");
    let parts = &desk.json("sensitivity --only jab.damage")["parameters"][0]["parts"];
    assert_eq!(*parts, json!(["(4..6) - 2", "(4..6)"]));
}
