//! Rules that a person can follow.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Desk, assert_near};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn gap_closed(found: &Value) -> f64 {
    let [win, scripted, optimal] = ["win", "scripted", "optimal"].map(|key| number(&found[key]));
    (win - scripted) / (optimal - scripted)
}

/// The odds of a book that is not on the desk.
fn wins(book: &std::path::Path) -> Value {
    Desk::new().json(&format!("odds --battle {}", book.display()))["wins"].clone()
}

#[test]
fn six_rules_close_nine_tenths_of_the_gap() {
    let cases = [
        ("cultist", "rogue", 0.010731871424, 0.9536656),
        ("boss", "hero", 0.401117569643, 0.999702613),
    ];
    for (sample, side, scripted, optimal) in cases {
        let found = Desk::sample(sample).json(&format!("strategy {side}"));
        assert_near(&found["scripted"], scripted, 1e-11);
        assert_near(&found["optimal"], optimal, 1e-8);
        assert!(found["rules"].as_array().unwrap().len() <= 6, "{found}");
        assert!((0.9..=1.0).contains(&gap_closed(&found)), "{found}");
        assert_near(&found["gap_closed"], gap_closed(&found), 1e-12);
    }
}

#[test]
fn the_printed_rules_give_the_printed_chance() {
    let desk = Desk::sample("ogre");
    let found = desk.json("strategy knight");
    // They are written into the book in another way than the command does it.
    let mut prefers = BTreeMap::<&str, Vec<String>>::new();
    for (rule, place) in found["rules"].as_array().unwrap().iter().zip(0..) {
        let rank = format!("({}) * {}", rule["when"].as_str().unwrap(), 100 - place);
        prefers.entry(rule["move"].as_str().unwrap()).or_default().push(rank);
    }
    let mut command = desk.command("odds --format json");
    for name in ["Longsword", "Surge", "Second Wind", "Potion"] {
        let ranks =
            prefers.get(name).map_or("0".into(), |all| format!("max(0, {})", all.join(",")));
        command.args(["--set", &format!("knight.{name}.prefer={ranks}")]);
        command.args(["--set", &format!("knight.{name}.weight=1")]);
    }
    let odds: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_near(&odds["wins"][0], number(&found["win"]), 1e-11);
    assert!(gap_closed(&found) > 0.9, "{found}");
}

#[test]
fn the_copy_plays_by_the_rules_and_leaves_those_who_share_a_move_alone() {
    let desk = Desk::sample("goblins");
    for copy in ["clever", "clever.xlsx"] {
        let found = desk.json(&format!("strategy heroes -o {copy}"));
        assert_near(&wins(&desk.path(copy))[0], number(&found["win"]), 1e-11);
        desk.fails(&format!("strategy heroes -o {copy}"), 2, "already");
    }
    assert!(desk.read("clever/moves.csv").contains("Goblin,Strike,weakest foe,,,,"));
    desk.fails("strategy heroes -o later --at knight.hp=5", 2, "drop -o");
    desk.prints("strategy raiders", "nothing to add");
}

#[test]
fn attack_files_and_the_second_side() {
    let desk = Desk::new();
    let found = desk.json("strategy blastoise --hp 120,100 --rules 2 -o copy");
    assert!(found["rules"].as_array().unwrap().len() <= 2, "{found}");
    assert_eq!(found["rules"][0]["fighter"], "Blastoise");
    assert_eq!(found["scripted"], desk.json("odds --hp 120,100")["wins"][1]);
    assert_eq!(found["optimal"], desk.json("odds --hp 120,100 --play random,optimal")["wins"][1]);
    assert_near(&wins(&desk.path("copy"))[1], number(&found["win"]), 1e-11);
    desk.prints("strategy blastoise --hp 120,100 --format csv", "fighter,move,when,win,");
    desk.fails("strategy pikachu --rules 0", 2, "allow from 1 to 30");
    desk.fails("strategy raichu", 2, "choose from Pikachu, Blastoise");
}

#[test]
fn a_mirror_match_gives_rules_to_one_side_only() {
    let desk =
        Desk::book("Fighter,HP\nAda,4\nBo,9", "Fighter,Move,Damage\nEveryone,Tap,1\n,Blow,4");
    let found = desk.json("strategy ada --fighters ada,ada --set ada.hp=5");
    assert_eq!(found["rules"][0]["move"], "Blow");
    assert_near(&found["win"], number(&found["optimal"]), 1e-9);
    let found = desk.json("strategy bo --fighters bo,bo --first bo --set bo.blow.accuracy=50");
    assert!(number(&found["win"]) <= number(&found["optimal"]) + 1e-9 && gap_closed(&found) > 0.9);
}

#[test]
fn two_who_share_a_row_and_cannot_be_told_by_name_each_get_their_own_rules() {
    let moves = "Fighter,Move,Damage\nEveryone,Cut,cuts\n,Zap,zaps";
    let fighters = "Fighter,HP,Cuts,Zaps\nO'Hara,1,1,0\nD'Arcy,1,0,1\nOgre,2,1,1";
    let book = battle_core::Book::from_csv("inn", [("Fighters", fighters), ("Moves", moves)]);
    let book = book.with("O'Hara.side", "Us").unwrap().with("D'Arcy.side", "Us").unwrap();
    let (all, only) = ([("Cut", None), ("Zap", None)], |name| [(vec![(name, 1)], String::new())]);
    let book = book.with_rules("O'Hara", &all, &only("Cut"), false).unwrap();
    let fight = book.with_rules("D'Arcy", &all, &only("Zap"), false).unwrap().encounter();
    let odds = battle_analysis::odds(&fight.unwrap(), &Default::default()).unwrap();
    assert_eq!(odds.chances.wins, [1.0, 0.0]);
}

#[test]
fn rules_pick_targets() {
    // Only by felling the Archer first can the Knight outlast both.
    let desk = Desk::book(
        "Fighter,Side,HP,Power\nKnight,Us,9,2\nWall,Them,6,1\nArcher,Them,2,3",
        "Fighter,Move,Damage\nEveryone,Hit,power",
    );
    let found = desk.json("strategy us -o clever");
    assert_eq!((number(&found["win"]), &found["opponent"]), (1.0, &Value::from("scripted")));
    assert!(
        number(&found["scripted"]) < 0.8 && found["rules"][0]["picks_target"] == true,
        "{found}"
    );
    assert_eq!(wins(&desk.path("clever"))[0], 1.0);
    desk.prints("strategy us", "with Them playing by script");
}

#[test]
fn against_a_foe_who_guesses_rules_are_weighted_mixes() {
    let found = Desk::sample("ambush").json("strategy sentry --opponent optimal --rules 9");
    assert!(
        found["rules"].as_array().unwrap().iter().any(|rule| rule["mix"].is_array()),
        "{found}"
    );
    assert!(number(&found["gap_closed"]) > 0.75, "{found}");
}

#[test]
fn rules_that_are_learnt_come_with_intervals() {
    let desk = Desk::sample("cultist");
    let found = desk.json("strategy rogue --method simulate --effort 5e8 --runs 4000 -o clever");
    let [low, high] = [0, 1].map(|end| number(&found["intervals"]["win"][end]));
    assert!((low..=high).contains(&number(&wins(&desk.path("clever"))[0])), "{found}");
    assert!(low > 0.5 && found["smart"]["floor"] == true, "{found}");
}

#[test]
fn learnt_rules_amend_a_script_and_leave_the_rest_of_it() {
    // The script never drinks, but it does know better than to dance.
    let desk = Desk::book(
        "Fighter,HP\nHero,8\nOgre,9",
        "Fighter,Move,Uses,Weight,Prefer,Accuracy,Damage,Heal\nHero,Cut,,,1,70,2,\n,Dance,,,,,0,\n\
         ,Drink,1,0,,,,8\nOgre,Club,,,,60,2,",
    );
    let copy = desk.path("copy");
    let options = format!("--method simulate --effort 3e8 --rules 1 -o {}", copy.display());
    let found = desk.json(&format!("strategy hero {options}"));
    assert_eq!(
        (&found["rules"][0]["move"], &found["keeps_script"]),
        (&"Drink".into(), &true.into())
    );
    let [scripted, best] =
        ["odds", "odds --play optimal,random"].map(|it| number(&desk.json(it)["wins"][0]));
    assert!(number(&wins(&copy)[0]) > scripted + 0.8 * (best - scripted), "{found}");
}
