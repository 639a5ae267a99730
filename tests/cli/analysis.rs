//! The whole-fight commands, with their reference values.

use serde_json::json;

use super::{Desk, SKIP, assert_near};

#[test]
fn odds_of_the_built_in_battle() {
    let desk = Desk::new();
    let odds = desk.json("odds");
    assert_near(&odds["wins"][0], 0.187018943101, 1.5e-12);
    assert_near(&odds["wins"][1], 0.812981056899, 1.5e-12);
    assert_near(&odds["mean_levels"], 17.7817567457, 1e-10);
    assert_near(&odds["undecided"], 0.0, 1e-12);
    assert_eq!(odds["draw"], 0.0);

    let long = desk.json("odds --hp 2730,3610");
    assert_near(&long["wins"][0], 0.000605867535, 1.5e-12);
    assert_near(&long["mean_levels"], 169.949327, 1e-6);
    desk.fails("odds --tolerance 1e-15", 2, "use a value from 1e-14");
}

#[test]
fn optimal_play_in_the_built_in_battle() {
    let desk = Desk::new();
    assert_near(&desk.json("odds --play optimal,random")["wins"][0], 0.584767966, 1e-9);
    assert_near(&desk.json("advise")["moves"][0]["win"], 0.584767966, 1e-9);
    assert_near(&desk.json("odds --play optimal,optimal --hp 200,200")["wins"][0], 0.64, 1e-9);
    desk.prints("odds --play optimal,optimal", "Pikachu wins    0.0000\nBlastoise wins  1.0000");
    assert_eq!(desk.json("advise --level 1 --opponent optimal")["fighter"], "Blastoise");
}

#[test]
fn small_battles_have_their_exact_odds() {
    for (accuracy, first, mean) in [("50", "2/3", 2.0), ("1%", "100/199", 100.0)] {
        let rows = format!("Hit,0,{accuracy},1,0");
        let odds = Desk::with(&[("A", 1, &rows), ("B", 1, &rows)]).json("odds --exact");
        assert_eq!(odds["exact"]["wins"][0], first);
        assert_near(&odds["mean_levels"], mean, 1e-8);
    }
    let odds =
        Desk::with(&[("A", 1, "Hit,0,80,1,0"), ("B", 2, SKIP)]).json("odds --within 3 --exact");
    assert_eq!(
        odds["exact"],
        json!({"wins": ["16/25", "0"], "draw": "0", "undecided": "9/25",
            "draws": {"endless": "0", "both_fall": "0", "time_up": "0"}})
    );

    let desk = Desk::with(&[("Knight", 80, "Hit,0,45,9-18,0"), ("Troll", 60, "Hit,0,80,6-13,0")]);
    assert_near(&desk.json("odds")["wins"][0], 0.600947035, 1e-9);
    assert_near(&desk.json("odds --first troll")["wins"][0], 0.506650274, 1e-9);
    assert_near(&desk.json("odds --first troll --exact")["wins"][0], 0.506650274, 1e-9);
}

#[test]
fn only_certainties_print_as_0_or_1() {
    let desk = Desk::with(&[("A", 1, "Hit,0,99,1,0"), ("B", 1, SKIP)]);
    desk.prints("odds --within 5", "A wins     0.999999 ");
    desk.prints("odds --within 19", "A wins     0.99999999999999999999 ");
    desk.prints("odds", "A wins      1.0000");
    Desk::new().prints("odds --hp 2730,100", "Blastoise wins  < 1e-12");
    Desk::new().prints("odds --hp 2730,100", "Pikachu wins    > 0.999999999999 ");
}

#[test]
fn fights_that_never_end_are_draws() {
    let desk = Desk::with(&[("A", 5, SKIP), ("B", 5, SKIP)]);
    for line in ["odds", "odds --exact", "odds --play optimal,optimal"] {
        let odds = desk.json(line);
        assert_eq!([&odds["draw"], &odds["undecided"]], [1.0, 0.0], "{line}");
        assert!(odds["mean_levels"].is_null());
    }
    // Each side has one shot at even odds.
    let desk = Desk::with(&[("A", 1, "Shot,-100,50,1,0"), ("B", 1, "Shot,-100,50,1,0")]);
    assert_eq!(
        desk.json("odds --exact")["exact"],
        json!({"wins": ["1/2", "1/4"], "draw": "1/4", "undecided": "0",
            "draws": {"endless": "1/4", "both_fall": "0", "time_up": "0"}})
    );
    let desk = Desk::with(&[("A", 1, "Shot,-100,50,1,0"), ("B", 1, "Tap,0,1%,1,0")]);
    assert_eq!(desk.json("odds --exact")["exact"]["wins"][1], "1/2");
}

#[test]
fn fractions_need_finitely_many_states() {
    let desk = Desk::new();
    desk.fails("odds --exact", 2, "PP can grow for ever");
    desk.fails("odds --exact", 2, "--within, cap PP with --max-pp");
    let capped = "odds --hp 100,100 --max-pp 100";
    assert_near(
        &desk.json(&format!("{capped} --exact"))["wins"][0],
        desk.json(capped)["wins"][0].as_f64().unwrap(),
        1e-12,
    );
    // A's PP could grow for ever, but B does not give it the time.
    let desk =
        Desk::with(&[("A", 2, "Hit,-1,50,1,0\nSkip,100,100,0,0"), ("B", 1, "Hit,0,100,1,0")]);
    assert_eq!(desk.json("odds --exact")["exact"]["wins"][0], "7/16");
}

#[test]
fn an_attack_dearer_than_the_pp_ceiling_is_never_used() {
    let desk =
        Desk::with(&[("A", 1, "Free,0,50,1,0\nDear,-101,100,1,0"), ("B", 1, "Hit,0,50,1,0")]);
    for play in ["random,random", "optimal,random"] {
        assert_near(
            &desk.json(&format!("odds --max-pp 100 --play {play}"))["wins"][0],
            2.0 / 3.0,
            1e-9,
        );
    }
}

#[test]
fn a_slow_duel_is_solved_directly() {
    let desk = Desk::with(&[("A", 1, "Hit,0,0.001%,1,0"), ("B", 1, "Hit,0,0.001%,1,0")]);
    for (level, first) in [(0, 0), (3, 1)] {
        let odds = desk.json(&format!("odds --max-work 1e7 --level {level}"));
        assert_eq!(odds["settled"], true);
        assert_near(&odds["wins"][first], 100_000.0 / 199_999.0, 1e-11);
        assert_near(&odds["mean_levels"], 100_000.0 + f64::from(level), 1e-4);
    }
}

#[test]
fn a_sides_name_costs_a_duel_none_of_its_speed() {
    let (desk, named) = (Desk::new(), "--set pikachu.side=Home");
    for more in ["", "--within 20", "--first blastoise --opponent optimal"] {
        let line = format!("advise --max-work 5e8 {more}");
        assert_eq!(desk.json(&format!("{line} {named}"))["moves"], desk.json(&line)["moves"]);
    }
}

#[test]
fn a_fight_too_slow_to_settle_gives_its_bounds() {
    let desk = Desk::with(&[("A", 1, "Hit,0,0.001%,1,0"), ("B", 1, "Hit,0,0.001%,1,0")]);
    let odds = desk.json("odds --max-work 1e5");
    assert_eq!(odds["settled"], false);
    assert_near(&odds["wins"][0], 100_000.0 / 199_999.0, odds["undecided"].as_f64().unwrap());
    let ran = desk.run("odds --max-work 1e5");
    assert!(
        ran.stdout.contains(" to 0.") && ran.stdout.contains("Too slow to settle"),
        "{}",
        ran.stdout
    );
    assert!(ran.stderr.contains("raise --max-work"), "{}", ran.stderr);
}

#[test]
fn large_hits_with_no_common_divisor_are_no_harder_than_small_ones() {
    let odds = |hp, small, large| {
        let rows = format!("Small,-7,90,{small},0\nLarge,-11,60,{large},0\nRest,13,100,0,0");
        Desk::with(&[("A", hp, &rows), ("B", hp, &rows)]).json("odds --max-memory 20MB")["wins"][0]
            .clone()
    };
    assert_near(&odds(950_000, 100_003, 200_001), odds(10, 1, 2).as_f64().unwrap(), 1e-12);
}

#[test]
fn every_job_heeds_the_memory_limit() {
    for line in [
        "count 5000",
        "part1 16 --merged",
        "part3 pikachu --hp 27300,36100",
        "odds --hp 273000,361000",
        "odds --exact --max-pp 100",
        "advise --method exact",
        "sweep --vary pikachu.hp=1..1000",
        "report -o page.html",
    ] {
        Desk::new().fails(
            &format!("{line} --max-memory 256KiB"),
            2,
            "--max-memory raises the limit",
        );
    }
}

#[test]
fn a_sure_winner_gets_on_with_it() {
    let desk = Desk::with(&[
        ("A", 5, "Skip,100,100,0,0\nPoke,-10,1%,1,0\nHit,-60,90,1,0"),
        ("B", 3, SKIP),
    ]);
    for opponent in ["random", "optimal"] {
        let moves = &desk.json(&format!("advise --pp 500,0 --opponent {opponent}"))["moves"];
        assert_eq!(
            [0, 1, 2].map(|at| moves[at]["attack"].as_str().unwrap()),
            ["Hit", "Poke", "Skip"]
        );
        assert_eq!([&moves[0]["win"], &moves[2]["win"]], [1.0, 1.0]);
    }
    assert_eq!(desk.json("odds --play optimal,random")["wins"][0], 1.0);
}

#[test]
fn balance_finds_the_neighbours_or_says_there_are_none() {
    let desk = Desk::new();
    let found = desk.json("balance --vary pikachu.hp --target 0.5");
    assert_eq!([&found["below"]["value"], &found["above"]["value"]], [350, 351]);
    assert_near(&found["below"]["win"], 0.459234638, 1e-9);
    assert_near(&found["above"]["win"], 0.500409438, 1e-9);
    desk.fails("balance --vary pikachu.skull-bash.accuracy", 1, "No value crosses the target");
    desk.fails("balance --vary pikachu.hp=1..300 --target 50%", 1, "No value crosses the target");
    desk.fails("balance --vary pikachu.hp --target 50", 2, "such as 0.5");

    // With 10 PP the poor attack becomes usable, so more PP hurts.
    let desk = Desk::with(&[("A", 1, "Good,0,100,1,0\nPoor,-10,0,1,0"), ("B", 1, "Hit,0,100,1,0")]);
    let found = desk.json("balance --vary a.pp --target 0.75");
    assert_eq!([&found["below"]["value"], &found["above"]["value"]], [10, 9]);
}

#[test]
fn each_cell_of_a_sweep_equals_the_standalone_run() {
    let desk = Desk::new();
    let sweep =
        desk.json("sweep --vary pikachu.hp=200..225:10 --vary blastoise.bite.damage=40..60:20");
    let cells = sweep["cells"].as_array().unwrap();
    assert_eq!((cells.len(), cells[7]["values"].to_string()), (8, "[225,60]".into()));
    desk.write("pikachu.txt", include_str!("../../data/pikachu.txt"));
    for cell in cells {
        desk.write(
            "blastoise.txt",
            &include_str!("../../data/blastoise.txt").replace("60", &cell["values"][1].to_string()),
        );
        assert_eq!(
            desk.json(&format!("odds --hp {},361", cell["values"][0]))["wins"],
            cell["wins"]
        );
    }
    desk.fails("sweep --vary pikachu.hp=0..9", 2, "Pikachu.hp: \"0\" is out of range");
    desk.fails(
        "sweep --vary pikachu.zap.damage=1..9",
        2,
        "no move called \"zap\"; choose from Thundershock",
    );
    desk.fails(
        "sweep --vary pikachu.hp=1..1000 --vary blastoise.hp=1..1000",
        2,
        "past the limit of 100,000",
    );
}

#[test]
fn a_matrix_holds_every_ordered_pairing() {
    let desk =
        Desk::with(&[("A", 1, "Hit,0,50,1,0"), ("B", 2, "Hit,0,60,1,0"), ("C", 3, "Hit,0,70,2,0")]);
    let matrix = desk.json("matrix");
    assert_eq!(matrix["pairings"].as_array().unwrap().len(), 6);
    for pairing in matrix["pairings"].as_array().unwrap() {
        let [a, b] = [0, 1].map(|side| pairing["fighters"][side].as_str().unwrap());
        assert_eq!(desk.json(&format!("odds --fighters {a},{b}"))["wins"], pairing["wins"]);
    }
    desk.fails("odds", 2, "pick two, like --fighters \"A,B\"");
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let rows = "@SUM(A1),0,50,1,0\n-2+3,0,60,1,0\n\"x;=1\",0,70,1,0";
    let desk = Desk::with(&[("=1+1", 1, rows), ("+B", 2, rows)]);
    for line in [
        "part1 1",
        "part3 +b",
        "odds",
        "advise",
        "matrix",
        "sweep --vary +b.hp=1..2",
        "balance --vary +b.hp",
    ] {
        let text = desk.text(&format!("{line} --format csv"));
        assert!(text.contains("'") && !text.contains("\nx;"), "{line}: {text}");
        for record in
            csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records()
        {
            assert!(
                !record.unwrap().iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])),
                "{line}: {text}"
            );
        }
    }
}

#[test]
fn a_model_needs_a_ceiling_only_where_pp_can_grow() {
    let desk = Desk::new();
    desk.fails("export prism", 2, "--max-pp");
    desk.prints("export prism --max-pp 300", "Check: P=? [ F \"a_wins\" ]\ndtmc\n");
    desk.prints("export prism --max-pp 300 --play optimal,random", "[a_4] a_acts & a_can_4 ->");
    Desk::with(&[("A", 1, "Hit,-1,50,1,0"), ("B", 2, "Hit,0,60,1,0")])
        .prints("export prism", "a_pp : [0..100] init 100;");
}

#[test]
fn attack_files_are_tuned_under_any_names_that_they_allow() {
    let desk = Desk::new();
    let fighter =
        |name| format!("[[fighter]]\nname = \"{name}\"\nhp = 2\nattacks = \"{name}.csv\"\n");
    desk.write("duel.toml", &(fighter("Everyone") + &fighter("rules")));
    desk.write("Everyone.csv", "Attack,Accuracy,Damage\nHit!,50,2\nHit?,50,2");
    desk.write("rules.csv", "Attack,Accuracy,Damage\nPoke,25,1-3");
    let odds = desk.json("odds --battle duel.toml")["wins"].clone();
    assert_eq!(desk.json("matrix --battle duel.toml")["pairings"][0]["wins"], odds);
    let sweep = desk.json("sweep --battle duel.toml --vary everyone.hit?.first_usage=0..1");
    assert_eq!(sweep["parameters"][0], "Everyone.Hit?.first-usage");
    assert_eq!(sweep["cells"][0]["wins"], odds);
    // Against 1 in 2 from the first mover, a knock-out 1 time in 4 wins 1/5, and two hits 1/25.
    let balance = desk.json("balance --battle duel.toml --vary rules.poke.damage --target 0.1");
    assert_eq!([&balance["below"]["value"], &balance["above"]["value"]], [1, 2]);
}
