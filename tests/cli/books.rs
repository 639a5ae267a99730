//! Every command on books.

use serde_json::{Value, json};

use super::{Desk, assert_near};

const PAIR: &str = "Fighter,HP\nAda,2\nBob,2";

#[test]
fn the_samples_have_their_reference_odds() {
    for (name, options, wins, within, rounds) in [
        ("course", "", 0.187018943101, 2e-12, None),
        ("strikes", "", 0.998514614721, 2e-12, Some(1.546386069)),
        ("skirmish", "", 0.108, 2e-12, Some(2.9)),
        ("ogre", "", 0.335883210152, 2e-12, Some(5.660988336)),
        ("cultist", "", 0.010731871424, 2e-12, Some(5.356543400)),
        ("troll", "", 0.0760414, 1e-7, None),
        ("boss", "", 0.401117569643, 2e-12, None),
        ("boss", "--hp 90,260", 0.725537383955, 2e-12, None),
        ("goblins", "", 0.681897040071, 2e-12, Some(6.211271213)),
        ("party", "", 0.1390679, 1e-7, None),
        ("rivals", "", 0.406844045319, 2e-12, Some(4.698592918)),
        ("ambush", "", 0.666664123535, 2e-12, None),
    ] {
        let odds = Desk::sample(name).json(&format!("odds --strict {options}"));
        assert_near(&odds["wins"][0], wins, within);
        assert_near(&odds["undecided"], 0.0, 1e-12);
        rounds.inspect(|&rounds| assert_near(&odds["mean_rounds"], rounds, 1e-9));
        assert_eq!((&odds["method"], &odds["warnings"]), (&json!("exact"), &json!([])));
    }
}

#[test]
fn a_book_that_says_no_more_than_attack_files_is_that_duel() {
    for line in [
        "odds",
        "part1 3",
        "part3 pikachu",
        "count 20",
        "tree 1",
        "export prism",
        "advise --hp 60,90",
    ] {
        assert_eq!(
            Desk::sample("course").text(line),
            Desk::new().text(&format!("{line} --max-pp 300"))
        );
    }
}

#[test]
fn odds_tell_the_kinds_of_draw_and_each_fighters_fate() {
    let odds = Desk::sample("skirmish").json("odds --exact");
    assert_eq!(odds["exact"]["wins"], json!(["27/250", "1/10"]));
    assert_eq!(
        odds["exact"]["draws"],
        json!({"endless": "0", "both_fall": "0", "time_up": "99/125"})
    );
    assert_near(&odds["fates"][1]["falls"], 0.108, 1e-15);
    Desk::sample("skirmish").prints("odds", "time is up  0.7920");

    let desk = Desk::book(
        PAIR,
        "Fighter,Move,Uses,Damage,Effect\nAda,Burst,1,1..2,hp -= 2 if chance(25%)",
    );
    let odds = desk.json("odds");
    assert_eq!((&odds["wins"], &odds["mean_rounds"]), (&json!([0.375, 0.125]), &json!(1.0)));
    assert_eq!(odds["draws"], json!({"endless": 0.375, "both_fall": 0.125, "time_up": 0.0}));
    assert_eq!(
        odds["fates"][1]["final_hp"],
        json!([{"hp": 0, "probability": 0.5}, {"hp": 1, "probability": 0.125}])
    );
    desk.prints("odds", "both fall   0.1250");
}

#[test]
fn fights_that_never_end_are_draws() {
    for moves in [
        "Ada,Spin,,,again",
        "Ada,Spin,,,then Spin",
        "Ada,Spin,,,\"count += 1; again\"",
        "Everyone,Flex,,,might += 1\nEveryone,Crush,might < 0,might,",
        "Everyone,Poke,,1 - foe.armour,\"armour += 1; hp += 1\"",
        "Ada,Poke,,1,\nBob,Mend,,,hp += 1",
        "Ada,Poke,\"mod(round, 3) = 0\",1,\nBob,Mend,round > 1,,hp += 1",
    ] {
        let odds =
            Desk::book(PAIR, &format!("Fighter,Move,When,Damage,Effect\n{moves}")).json("odds");
        assert_eq!(
            (&odds["draws"]["endless"], &odds["undecided"]),
            (&json!(1.0), &json!(0.0)),
            "{moves}"
        );
    }
}

#[test]
fn a_stat_that_grows_for_ever_leaves_true_bounds() {
    // Every turn misses with the product of 1 - 1/n² from n = 2, which is 1/2.
    let moves = "Fighter,Move,Accuracy,Damage,Effect\nAda,Poke,chance(1 / (turns + 2) / (turns + 2)),2,turns += 1";
    let desk = Desk::book(PAIR, moves);
    let odds = desk.json("odds --max-work 2e7");
    let (low, open) = (odds["wins"][0].as_f64().unwrap(), odds["undecided"].as_f64().unwrap());
    assert!(low > 0.49 && low <= 0.5 && (low + open - 1.0).abs() < 1e-12, "{odds}");
    assert_eq!(odds["warnings"].as_array().map(Vec::len), Some(1));
    desk.fails("odds --max-work 2e7 --strict", 2, "--strict makes a warning an error");
}

#[test]
fn large_teams_are_solved() {
    // Each of 40 rats must be hit once, while each that is left bites with a chance of 1 in 1000.
    let desk = Desk::book(
        "Fighter,Count,HP\nCat,,1\nRat,40,1",
        "Fighter,Move,Accuracy,Damage\nCat,Paw,100,1\nRat,Bite,0.1%,1",
    );
    let odds = desk.json("odds");
    assert_near(&odds["wins"][0], 0.999_f64.powi(39 * 40 / 2), 1e-12);
    assert_near(&odds["fates"][7]["falls"], odds["fates"][30]["falls"].as_f64().unwrap(), 1e-15);
}

#[test]
fn hp_that_formulas_read_unevenly_or_that_is_huge_still_solves() {
    let moves = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,50,\"500 + mod(hp * foe.hp, 7)\"";
    assert_near(
        &Desk::book("Fighter,HP\nAda,900\nBob,900", moves).json("odds")["wins"][0],
        16.0 / 27.0,
        1e-12,
    );
    let moves = "Fighter,Move,Hits,Accuracy,Damage\nEveryone,Hit,2,50,499999 + d2";
    let odds = Desk::book("Fighter,HP\nAda,1000000\nBob,500000", moves).json("odds --exact");
    assert_eq!(odds["exact"]["wins"][0], "68/75");
}

#[test]
fn steps_are_told_in_words_and_lines_show_what_changes() {
    let desk = Desk::sample("party");
    let at = "--at knight.hp=5 --at turn=cleric";
    desk.prints(&format!("tree 1 {at}"), "Cleric used Cure on Knight: +7 HP.");
    desk.prints(&format!("part1 1 {at}"), "K_HP:9 C_HP:24 C_Cure_uses:1 O_HP:59 TURN:Owlbear");
    assert_eq!(desk.text("part1 0").lines().count(), 6);
    let total =
        desk.json("count 2")["levels"][2]["total"].as_str().unwrap().parse::<u64>().unwrap();
    ["bfs", "dfs"]
        .iter()
        .for_each(|order| assert_eq!(desk.json(&format!("part2 2 {order}"))["nodes"], total));
    assert_eq!(desk.json("tree 2")["nodes"].as_array().unwrap().len() as u64, total);

    let win = Desk::sample("strikes").json("part3 ada");
    assert_eq!((&win["level"], &win["exact"]), (&json!(1), &json!("16807/100000")));
    assert_eq!(win["steps"][0]["text"], "Ada used Flurry on Bruno: -42 HP, out.");
    assert_eq!(
        desk.json("part3 cleric --hp 9,9,20")["steps"],
        desk.json("part3 heroes --hp 9,9,20")["steps"]
    );
    Desk::book(PAIR, "Fighter,Move,Damage,Heal\nAda,Poke,1,\nBob,Mend,,1").fails(
        "part3 ada",
        1,
        "Ada can never win",
    );
}

#[test]
fn options_change_cells_and_the_start() {
    let desk = Desk::book(
        PAIR,
        "Fighter,Move,Uses,Cooldown,Accuracy,Damage\nAda,Poke,9,,50,2\nBob,Poke,,1,100,2",
    );
    for (options, wins) in [
        ("", "1/2"),
        ("--first bob", "0"),
        ("--first random", "1/4"),
        ("--set ada.poke.accuracy=d4>1", "3/4"),
        ("--set ada.hp=4", "7/8"),
        ("--set ada.hp=4 --set rules.rounds=2", "3/4"),
        ("--set ada.hp=4 --at ada.hp=2", "1/2"),
        ("--set ada.hp=4 --at ada.poke.uses=1", "1/2"),
        ("--at bob.poke.cooldown=1", "3/4"),
        ("--at turn=bob", "0"),
        ("--at order=bob,ada --at turn=ada", "1/2"),
        ("--set rules.rounds=3 --set ada.hp=9 --at round=3", "1/2"),
        ("--fighters bob,bob", "1"),
    ] {
        assert_eq!(
            desk.json(&format!("odds --exact {options}"))["exact"]["wins"][0],
            wins,
            "{options}"
        );
    }
    desk.fails("odds --at ada.hp=3", 2, "Ada's HP of 3 is above its Max of 2");
    desk.fails("odds --set ada.poke.acuracy=5", 2, "did you mean Accuracy?");
    desk.fails("odds --set ada.poke.damage=d6+", 2, "a value is missing");
    assert_eq!(
        Desk::new().text("odds --set pikachu.hp=200"),
        Desk::new().text("odds --hp 200,361")
    );
    assert!(Desk::new().json("odds --set rules.rounds=8")["draws"]["time_up"].as_f64() > Some(0.5));
}

#[test]
fn any_number_can_be_swept_or_balanced() {
    let fighters = "Fighter,HP,Skill\nAda,2,0.25\nBob,2,";
    let desk =
        Desk::book(fighters, "Fighter,Move,Accuracy,Damage\nAda,Poke,chance(skill),2\nBob,Poke,,2");
    let cells = desk.json("sweep --vary ada.skill=0..0.6:0.25")["cells"].take();
    let pairs: Vec<_> = cells
        .as_array()
        .unwrap()
        .iter()
        .map(|cell| json!([cell["values"][0], cell["wins"][0]]))
        .collect();
    assert_eq!(Value::from(pairs), json!([[0, 0.0], [0.25, 0.25], [0.5, 0.5], [0.6, 0.6]]));
    desk.fails("sweep --vary ada.hp=1..2:0.5", 2, "is not a whole number");

    let found = desk.json("balance --vary ada.skill --target 0.305 --for bob");
    assert_eq!((&found["above"]["value"], &found["below"]["value"]), (&json!(0.69), &json!(0.7)));
    assert_eq!((&found["monotone"], &found["for"]), (&json!(false), &json!("Bob")));
    let found = desk.json("balance --vary ada.hp");
    assert_eq!((&found["above"]["value"], &found["monotone"]), (&json!(5), &json!(true)));

    // Here more HP first helps and then hurts, and halving would find one crossing at most.
    let desk =
        Desk::book(PAIR, "Fighter,Move,When,Damage\nAda,Rage,hp = 3 or hp = 4,2\nBob,Slay,,99");
    let found = desk.json("balance --vary ada.hp=1..9");
    assert_eq!(
        (found["crossings"].as_array().unwrap().len(), &found["monotone"]),
        (2, &json!(false))
    );
}

#[test]
fn a_roster_is_picked_from_or_played_through() {
    let desk = Desk::book(
        "Fighter,Side,HP\nAda,,1\nBob,Twins,1\nCy,Twins,1\nDi,,1",
        "Fighter,Move,Hits,Accuracy,Damage\nEveryone,Poke,,1/2,1",
    );
    desk.fails("odds", 2, "--fighters \"Ada,Twins\"");
    assert_eq!(desk.json("odds --fighters cy,ada --exact")["exact"]["wins"][0], "2/3");
    let matrix = desk.json("matrix");
    assert_eq!(
        (&matrix["fighters"], matrix["pairings"].as_array().unwrap().len()),
        (&json!(["Ada", "Twins", "Di"]), 6)
    );
    assert_near(&matrix["pairings"][0]["wins"][0], 4.0 / 21.0, 1e-12);
}

#[test]
fn every_json_object_repeats_the_warnings() {
    let desk = Desk::book(PAIR, "Fighter,Move,Hits,Damage,Colour\nEveryone,Poke,2,1,red");
    for line in [
        "part1 1",
        "part2 1 bfs",
        "part3 ada",
        "count 1",
        "odds",
        "tree 1",
        "matrix",
        "sweep --vary ada.hp=1..2",
        "balance --vary bob.hp --for ada",
    ] {
        let ran = desk.run(&format!("{line} --format json"));
        let warnings = serde_json::from_str::<Value>(&ran.stdout).unwrap()["warnings"].take();
        assert!(
            ran.stderr.starts_with(&format!("warning: {}", warnings[0].as_str().unwrap())),
            "{line}"
        );
        desk.fails(&format!("{line} --strict"), 2, "nothing reads this column");
    }
}

#[test]
fn a_toss_before_a_plain_duel_has_the_odds_that_the_general_solver_finds() {
    let moves = "Fighter,Move,Accuracy,Damage\nAda,Jab,70%,1..2\nBob,Kick,50%,2";
    let desk = Desk::book("Fighter,HP\nAda,5\nBob,4", moves);
    // A limit that is never met makes it more than a duel.
    let [duels, general] = ["", "--set rules.rounds=500"]
        .map(|more| desk.json(&format!("odds --first random {more}")));
    for key in ["/wins/0", "/mean_levels", "/mean_rounds", "/remaining_hp/1", "/fates/0/falls"] {
        let expected = general.pointer(key).and_then(Value::as_f64).unwrap();
        assert_near(duels.pointer(key).unwrap(), expected, 1e-9);
    }
    let even = Desk::book(PAIR, "Fighter,Move,Accuracy,Damage\nAda,Jab,50%,2\nBob,Jab,1/3,2");
    assert_eq!(even.json("odds --first random --exact")["exact"]["wins"], json!(["5/8", "3/8"]));
}

#[test]
fn an_explicit_model_needs_finitely_many_positions() {
    Desk::new().fails("export drn", 2, "Pikachu can raise PP for ever");
    Desk::new().prints("export drn --max-pp 100 --hp 40,40", "@type: DTMC");
    let growing = Desk::book(
        PAIR,
        "Fighter,Move,Accuracy,Damage,Effect\nAda,Jab,chance(1 / (x + 2)),1,x += d4",
    );
    growing.fails("export drn --max-work 1000000", 2, "give growing stats a Max");
}
