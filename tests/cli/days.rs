//! Lists of fighters, Include, runs of encounters, measures, goals and the breakdown by move.

use serde_json::{Value, json};

use super::{Desk, assert_near};

fn named<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it[key] == name).unwrap()
}

fn mean<'a>(odds: &'a Value, measure: &str) -> &'a Value {
    &named(&odds["measures"], "name", measure)["mean"]
}

/// The Hero fells a Rat with each blow, and each Rat that is left bites for 1 half of the time.
fn cellar() -> Desk {
    let desk = Desk::book(
        "Fighter,HP\nHero,2\nRat,1",
        "Fighter,Move,Accuracy,Damage\nHero,Cut,,1\nRat,Bite,50,1",
    );
    desk.write(
        "own/encounters.csv",
        "Encounter,Foes,Before\nStairs,2 Rat,\nVault,2 Rat,\nWell,2 Rat,hp += 1",
    );
    desk.write("own/measures.csv", "Measure,Value\nLeft,Hero.hp");
    desk
}

#[test]
fn the_day_in_the_dungeon_has_its_reference_values() {
    let odds = Desk::sample("dungeon").json("odds --encounters all --runs 20000");
    assert_near(&odds["wins"][0], 0.7995, 0.01);
    assert_near(&odds["mean_rounds"], 10.53, 0.06);
    assert_near(&named(&odds["encounters"], "name", "Den")["won"], 0.977, 0.004);
    assert_near(mean(&odds, "Someone drops"), 0.894, 0.008);
    assert_near(mean(&odds, "Someone dies"), 0.257, 0.011);
    assert_near(mean(&odds, "HP left"), 47.2, 0.9);
    assert_near(&named(&odds["moves"], "move", "Fireball")["damage"], 148.8, 1.0);
}

#[test]
fn measures_and_moves_have_their_reference_values() {
    for (sample, measure, value) in [
        ("armies", "Attackers left", 2.165498536),
        ("volley", "Marines down", 2.578173739),
        ("deck", "HP left", 3.253948144),
    ] {
        assert_near(mean(&Desk::sample(sample).json("odds"), measure), value, 1e-9);
    }
    let moves = &Desk::sample("armies").json("odds")["moves"];
    assert_near(&named(moves, "fighter", "Tank")["damage"], 4.738931704, 1e-9);
    let line = "odds --hp 9,26 --play optimal,scripted --goal \"HP left\"";
    assert_near(&Desk::sample("deck").json(line)["goal"], 6.232379063, 1e-8);
}

#[test]
fn a_run_carries_wounds_from_fight_to_fight() {
    let desk = cellar();
    let odds = desk.json("odds --encounters all");
    let chances = |key: &str| -> Value {
        odds["encounters"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
    };
    assert_eq!(odds["method"], "exact");
    assert_eq!(
        (chances("reached"), chances("won")),
        (json!([1.0, 1.0, 0.75]), json!([1.0, 0.75, 0.75]))
    );
    assert_near(mean(&odds, "Left"), 0.75 * 1.5, 1e-12);
    assert_near(&named(&odds["moves"], "move", "Bite")["damage"], 0.5 + 0.5 + 0.375, 1e-12);
    desk.prints("odds --encounters Vault,Stairs --exact", "0.7500 = 3/4");
    desk.prints("odds --encounters all --details", "Each move in one run");
    assert!(!desk.text("odds --encounters all").contains("Each move"));
}

#[test]
fn every_command_takes_a_run() {
    let desk = cellar();
    for line in [
        "part1 3",
        "part2 6 bfs",
        "part3 hero",
        "count 9",
        "advise",
        "strategy hero",
        "tree 4",
        "sweep --vary hero.hp=1..3 --by Left",
        "balance --vary hero.hp",
        "sensitivity --by Left",
        "check",
        "matrix",
        "export drn",
        "report -o day.html",
        "odds --play smart,scripted --goal Left",
    ] {
        desk.text(&format!("{line} --encounters all"));
    }
    assert_eq!(desk.json("part3 hero --encounters all")["level"], 9);
}

#[test]
fn the_number_in_a_list_can_be_varied() {
    let desk = cellar();
    let found = desk
        .json("balance --fighters \"Hero, 1 Rat\" --vary rat.count=1..6 --for hero --target 0.9");
    let values = ["below", "above"].map(|end| found[end]["value"].as_u64().unwrap());
    assert!(values == [2, 3] || values == [3, 2], "{found}");
    // Three bites come, and the Hero outlives one.
    assert_near(&desk.json("odds --fighters \"Hero, 3 Rat\"")["wins"][0], 0.5, 1e-12);
    let swept = desk.json("sweep --encounters Stairs --vary stairs.rat.count=2..3 --by Left");
    assert_near(&swept["cells"][0]["mean"], 1.5, 1e-12);
    assert_near(&swept["cells"][1]["mean"], 0.625, 1e-12);
}

#[test]
fn a_goal_makes_best_play_care_what_a_sure_win_costs() {
    let desk = Desk::book(
        "Fighter,HP\nHero,20\nSlug,2",
        "Fighter,Move,Damage,Effect\nHero,Blast,2,hp -= 9\n,Poke,1,\nSlug,Slime,1,",
    );
    assert_eq!(desk.json("advise")["moves"][0]["attack"], "Blast");
    let best = &desk.json("advise --goal Hero.hp")["moves"][0];
    assert_eq!((&best["attack"], &best["goal"]), (&json!("Poke"), &json!(19.0)));
    assert_eq!(desk.json("strategy hero --goal Hero.hp")["goal"]["rules"], 19.0);
}

#[test]
fn an_included_book_lends_its_fighters() {
    let desk = cellar();
    std::fs::create_dir(desk.path("zoo")).unwrap();
    desk.write("zoo/fighters.csv", "Fighter,HP\nBat,1\nRat,50");
    desk.write("zoo/moves.csv", "Fighter,Move,Accuracy,Damage\nEveryone,Nip,25,2");
    desk.write("own/rules.csv", "Rule,Value\nInclude,../zoo");
    assert_near(&desk.json("odds --fighters \"Hero, 2 Bat\"")["wins"][0], 0.75, 1e-12);
    assert_near(&desk.json("odds --fighters \"Hero, 2 Rat\"")["wins"][0], 1.0, 1e-12);
    desk.write("zoo/moves.csv", "Fighter,Move,Weight,Damage\nEveryone,Nip,,2\n,Doze,0,0");
    desk.text("check --strict");
    desk.write("zoo/rules.csv", "Rule,Value\nInclude,../own");
    desk.fails("odds --fighters Hero,Bat", 2, "circle");
    desk.write("own/rules.csv", "Rule,Value\nInclude,../park");
    desk.fails("odds --fighters Hero,Bat", 2, "rules.csv");
}

#[test]
fn a_stat_that_one_of_two_books_lacks_is_not_silently_0() {
    let desk = cellar();
    std::fs::create_dir(desk.path("zoo")).unwrap();
    desk.write("zoo/fighters.csv", "Fighter,HP,AC,Ward\nBat,1,2,\nOwl,1,3,1");
    desk.write(
        "zoo/moves.csv",
        "Fighter,Move,Accuracy,Damage\nEveryone,Nip,d4 > foe.ac + foe.ward,2",
    );
    desk.write("own/rules.csv", "Rule,Value\nInclude,../zoo");
    desk.fails("odds --fighters Hero,Bat --strict", 2, "Hero's book has no column AC");
    desk.write("own/fighters.csv", "Fighter,HP,AC\nHero,2,\nRat,1,");
    desk.text("odds --fighters Hero,Bat --strict");
}

#[test]
fn mistakes_are_told_with_their_cures() {
    let desk = cellar();
    for (line, words) in [
        ("odds --encounters Stair", "Stairs"),
        ("odds --fighters \"Hero, 3 Rats\"", "Rat"),
        ("odds --fighters \"Hero, 300 Rat\"", "256"),
        ("odds --fighters \"Hero, 0 Rat\"", "0"),
        ("odds --encounters all --measure Luck=d6", "dice"),
        ("odds --encounters all --measure Own=hp", "Hero.hp"),
        ("odds --encounters all --goal Lft", "Left"),
        ("sweep --encounters all --vary hero.hp=1..2 --by Right", "Left"),
    ] {
        desk.fails(line, 2, words);
    }
    desk.write("own/encounters.csv", "Encounter,Foes,Before\nStairs,2 Rat,restore Cutt");
    ["encounters.csv", "Cut"]
        .iter()
        .for_each(|words| desk.fails("odds --encounters all", 2, words));
}

#[test]
fn an_encounter_whose_foes_all_start_in_reserve_is_refused_wherever_it_comes() {
    let desk = Desk::book(
        "Fighter,Side,HP,In Reserve\nHero,Party,10,\nRat,,2,\nGhost,,5,1",
        "Fighter,Move,Damage\nEveryone,Hit,d4",
    );
    desk.write("own/encounters.csv", "Encounter,Foes\nCellar,Rat\nCrypt,Ghost");
    desk.fails("odds --encounters all", 2, "nobody stands for Foes in Crypt");
    desk.fails("odds --encounters crypt", 2, "nobody stands for Foes");
}

#[test]
fn an_edit_to_a_day_is_listed_and_weighed() {
    let (old, new) = (cellar(), cellar());
    new.write("own/encounters.csv", &old.read("own/encounters.csv").replace("Well,2", "Well,3"));
    new.write("own/measures.csv", "Measure,Value\nLeft,2 * Hero.hp");
    let [old, new] = [&old, &new].map(|desk| desk.path("own").display().to_string());
    let found = Desk::new().json(&format!("diff {old} {new} --encounters all"));
    let cells: Vec<_> = found["cells"].as_array().unwrap().iter().map(|it| &it["cell"]).collect();
    assert_eq!(cells, ["encounters.Well.foes", "measures.Left.value"]);
    assert!(found["pairings"][0]["change"].as_f64().unwrap() < -0.1, "{found}");
}
