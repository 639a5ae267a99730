//! `check`: the Checks sheet, and the warnings about what looks unmeant.

use serde_json::{Value, json};

use super::{Desk, assert_near};

const HEADER: &str = "Check,Fighters,Play,Set,Measure,Min,Max\n";

impl Desk {
    /// The exit code and the JSON of these rows of a Checks sheet.
    fn checked(&self, rows: &str, options: &str) -> (i32, Value) {
        self.write("own/checks.csv", &format!("{HEADER}{rows}"));
        let ran = self.run(&format!("check --format json {options}"));
        (ran.code, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr)))
    }

    fn verdicts(&self, rows: &str, options: &str) -> Vec<String> {
        let (code, found) = self.checked(rows, options);
        let checks = found["checks"].as_array().unwrap();
        assert_eq!(code, i32::from(checks.iter().any(|check| check["passed"] == false)));
        checks.iter().map(|check| check["verdict"].as_str().unwrap().to_owned()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        serde_json::from_value(self.json("check")["warnings"].take()).unwrap()
    }
}

/// Each hits half the time, so the first wins two fights in three, and no solver sees them all.
fn coin_duel() -> Desk {
    Desk::book("Fighter,HP\nAda,1\nBo,1", "Fighter,Move,Accuracy,Damage,Uses\nEveryone,Jab,50,1,99")
}

#[test]
fn each_value_is_that_of_the_odds_call_that_it_stands_for() {
    let desk = Desk::book(
        "Fighter,HP,Rage\nAda,9,0\nBo,8,0\nCy,7,1",
        "Fighter,Move,Accuracy,Damage,Effect\nEveryone,Jab,80,1d3 + rage,\nAda,Fume,,,rage = 1",
    );
    let cases = [
        (r#""ada,bo",,,wins"#, "--fighters ada,bo", "/wins/0"),
        (r#""cy,ada",,,WINS  ada"#, "--fighters cy,ada", "/wins/1"),
        (
            r#""ada,cy","optimal, scripted",,wins"#,
            "--fighters ada,cy --play optimal,random",
            "/wins/0",
        ),
        (
            r#""ada,bo",,bo.hp=5; rules.rounds = 3;,draw"#,
            "--fighters ada,bo --set bo.hp=5 --set rules.rounds=3",
            "/draw",
        ),
        (
            r#""bo,bo",,bo.hp=4;bo II.hp=6,rounds"#,
            "--fighters bo,bo --set bo.hp=4 --set bo-ii.hp=6",
            "/mean_rounds",
        ),
        (
            r#""ada,bo",,ada.fume.effect=rage=2; foe.hp-=1; bo.hp=6,wins"#,
            "--fighters ada,bo --set ada.fume.effect=rage=2;foe.hp-=1 --set bo.hp=6",
            "/wins/0",
        ),
    ];
    let rows: String = cases.iter().map(|(cells, ..)| format!("A check,{cells},0,\n")).collect();
    let (code, found) = desk.checked(&rows, "");
    assert_eq!((code, &found["warnings"]), (0, &json!([])));
    for ((_, options, key), at) in cases.into_iter().zip(0..) {
        let odds = desk.json(&format!("odds {options}"));
        assert_eq!(Some(&found["checks"][at]["value"]), odds.pointer(key), "{options}");
    }
}

#[test]
fn a_chance_passes_only_if_its_whole_bound_is_within_the_limits() {
    let desk = coin_duel();
    let rows = "a,,,,wins,66%,0.67\nb,,,,wins,67%,\nc,,,,wins bo,,1/4\nd,,,,wins,0.66666,\n";
    assert_eq!(desk.verdicts(rows, ""), ["passed", "too_low", "too_high", "passed"]);
    assert_eq!(desk.verdicts("a,,,,wins,,0.6667\n", "--tolerance 0.01"), ["straddles"]);
    let simulated = "--method simulate --runs 2000";
    let rows = "a,,,,wins,50%,80%\nb,,,,wins,66%,\nc,,,,wins,80%,\nd,,,,rounds,1.2,1.5\n";
    assert_eq!(desk.verdicts(rows, simulated), ["passed", "straddles", "too_low", "passed"]);
    let text = desk.run(&format!("check {simulated}")).stdout;
    assert!(text.contains("Simulated from 2,000 fights") && text.contains("(simulated)"), "{text}");
}

#[test]
fn limits_of_0_and_1_go_by_the_estimate() {
    let desk = coin_duel();
    let harmless = "everyone.jab.damage=if(name = \"\"Ada\"\", 1, 0)";
    let rows =
        format!("a,,,,draw,0,0\nb,,,\"{harmless}\",wins,100%,1\nc,,,,wins,1,\nd,,,,wins,,0\n");
    for options in ["", "--method simulate --runs 500"] {
        assert_eq!(desk.verdicts(&rows, options), ["passed", "passed", "too_low", "too_high"]);
    }
}

#[test]
fn a_value_that_is_exactly_its_limit_passes() {
    let rows = "a,,,,wins,10.8%,0.108\nb,,,,draw,0.792,0.792\nc,,,,rounds,2.9,2.9\n";
    assert_eq!(Desk::sample("skirmish").verdicts(rows, ""), ["passed"; 3]);
}

#[test]
fn mistakes_in_the_sheet_name_their_cells() {
    let desk = coin_duel();
    for (row, expected) in [
        ("a,,,,wins,40,", "cell F2 (Min): a chance is at most 1"),
        ("a,,,,rounds,,40%", "cell G2 (Max): rounds are not a percentage"),
        ("a,,,,wins,half,", "this is not a number"),
        ("a,,,,wins,0.6,0.4", "Min is above Max"),
        ("a,,,,losses,0,", "cell E2 (Measure): this is not a measure"),
        ("a,,,,wins cy,0,", "cell E2 (Measure): there is no side or fighter called \"cy\""),
        ("a,,optimal,,wins,0,", "cell C2 (Play): this does not say how both sides play"),
        ("a,ada,,,wins,0,", "cell B2 (Fighters): this check needs two names"),
        ("a,,,ada.hq=3,wins,0,", "cell D2 (Set): there is no column called \"hq\""),
        ("a,,,ada.hp=0,wins,0,", "cell D2 (Set)"),
        ("a,,,ada.hp,wins,0,", "has no value"),
        (",,,,wins,0,", "the name is empty"),
    ] {
        desk.write("own/checks.csv", &format!("{HEADER}{row}"));
        desk.fails("check", 2, expected);
    }
    desk.write("own/checks.csv", "Check,Measure,Mni,Max\na,wins,0.9,1");
    desk.fails("check", 2, "one slip from Min");
    // No other command reads the sheet.
    assert_near(&desk.json("odds")["wins"][0], 2.0 / 3.0, 1e-9);
}

#[test]
fn a_sheet_reads_as_a_spreadsheet_saves_it_and_names_stay_text() {
    let desk = coin_duel();
    let sheet =
        "\u{feff}Balance\r\nmax;MEASURE;check;Set\r\n0,7;Wins;=1+1;\"ada.hp=1; bo.hp=1\"\r\n";
    desk.write("own/Checks.csv", sheet);
    desk.prints("check --format csv", "\n'=1+1,0.666");
}

#[test]
fn moves_that_take_no_part_are_warned_of() {
    let desk = Desk::book(
        "Fighter,HP,PP\nAda,20,3\nBo,20,0",
        "Fighter,Move,Trigger,When,Cost,Weight,Prefer,Damage,Effect\n\
         Ada,Jab,,,,,,5,\n,Nova,,,4,,,9,\n,Taunt,,,,0,,,taunted = 1\n,Sulk,,,,,-1,,\n\
         ,Gloat,,taunted,,,,1,\n,Odd,,hp = 7,,,,1,\n,Combo,then,,,,,1,\n,Last,,hp = 5,,,,1,\n\
         Everyone,Bash,,\"name = \"\"Bo\"\"\",,,,5,",
    );
    let expected = [
        "cell B3 (Move): Nova can never be used",
        "Taunt is never picked by the script",
        "Sulk is never picked by the script",
        "Gloat is never picked by the script",
        "Odd can never be used",
        "Combo can never be used; see that a `then` leads to it",
    ];
    let warnings = desk.warnings();
    assert_eq!(warnings.len(), expected.len(), "{warnings:#?}");
    for (warning, expected) in warnings.iter().zip(expected) {
        assert!(warning.contains(expected), "{warning}");
    }
    desk.fails("check --strict", 2, "--strict makes a warning an error");
}

#[test]
fn a_move_that_is_only_rare_or_for_one_foe_is_not_warned_of() {
    let desk = Desk::book(
        "Fighter,HP\nAda,3\nBo,3\nCy,9",
        "Fighter,Move,When,Accuracy,Damage,On Miss\nEveryone,Jab,,99.9999%,1,fumbled = 1\n\
         Ada,Recover,fumbled,,,\nBo,Slay,foe.hp > 5,,2,",
    );
    assert_eq!(desk.warnings(), [""; 0]);
}

#[test]
fn a_fight_that_can_go_on_for_ever_is_warned_of() {
    let desk = Desk::book(
        "Fighter,HP\nAda,1\nBo,1\nCy,1",
        "Fighter,Move,Uses,Accuracy,Damage\n\"Ada, Bo\",Dart,1,50,1\nCy,Jab,,50,1",
    );
    let warnings = desk.warnings();
    assert_eq!(warnings.len(), 1, "{warnings:#?}");
    assert!(warnings[0].contains("Ada against Bo can go on for ever, with a chance of 0.250"));
    // Too rare to be sampled, and found in a check's own solve.
    desk.write("own/fighters.csv", "Fighter,HP\nAda,1\nBo,1");
    desk.write("own/moves.csv", "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Dart,10,50,1");
    for rows in ["", "a,,,,wins,0,\n", "a,,,bo.hp=2,wins,0,\n"] {
        let (_, found) = desk.checked(rows, "");
        assert!(found["warnings"][0].as_str().unwrap().contains("chance of 9.54e-07"), "{found}");
    }
}

#[test]
fn attack_files_and_the_samples_pass_without_a_warning() {
    Desk::new().prints("check --strict", "The book is valid, with no warnings");
    Desk::sample("ogre").prints("check --strict", "5 of 5 checks passed");
    for name in ["ambush", "course", "skirmish", "strikes"] {
        Desk::sample(name).text("check --strict");
    }
    let desk =
        Desk::with(&[("A", 9, "Hit,0,100,1,0\nNuke,-200,100,9,0"), ("B", 9, "Hit,0,50,1,0")]);
    assert!(desk.warnings()[0].contains("Nuke can never be used"));
}

/// The Fighters sheet of `M1`, `M2` and so on, who have from 6 HP up.
pub(super) fn bestiary(count: usize) -> String {
    let rows = (0..count).map(|at| format!("M{},{}\n", at + 1, 6 + at % 7));
    format!("Fighter,HP\n{}", rows.collect::<String>())
}

#[test]
fn a_roster_of_1000_has_its_checks_run_and_every_side_tried() {
    let desk = Desk::book(&bestiary(1000), "Fighter,Move,Accuracy,Damage\nEveryone,Hit,80,d6");
    let (code, found) = desk.checked("Underdog,\"M1,M6\",,,wins,10%,40%\n", "--strict");
    assert_near(&found["checks"][0]["value"], 0.2420529068, 1e-10);
    let match_ups = &found["match_ups"];
    assert_eq!(
        (code, &match_ups["possible"], &match_ups["sample"]),
        (0, &json!(499_500), &json!(true))
    );
    let tried = match_ups["tried"].as_array().unwrap();
    assert!(tried.len() == 501 && tried.contains(&json!(["M1", "M6"])));
    let sides = tried.iter().flat_map(|pair| pair.as_array().unwrap());
    assert_eq!(sides.collect::<std::collections::HashSet<_>>().len(), 1000);
    desk.fails("matrix", 2, "ask for the odds of two with --fighters A,B");
}

#[test]
fn a_large_roster_with_no_checks_says_that_its_warnings_rest_on_a_sample() {
    let moves = "Fighter,Move,When,Damage\nEveryone,Hit,,6\nM1,Slay,\"foe.name = \"\"M50\"\"\",9";
    let desk = Desk::book(&bestiary(101), moves);
    let ran = desk.run("check");
    assert!(ran.stdout.contains("404 of the 5,050 match-ups:\nM1 against M2, "), "{}", ran.stdout);
    assert!(ran.stderr.contains("Slay is never usable in the match-ups that were tried"));
    let (code, found) = desk.checked("Slain,\"M1,M50\",,,wins,0,\n", "--strict");
    assert_eq!((code, &found["warnings"]), (0, &json!([])));

    desk.write("own/fighters.csv", &bestiary(3));
    desk.write("own/moves.csv", "Fighter,Move,Damage\nEveryone,Hit,6");
    let all = json!({"possible": 3, "sample": false, "tried": [["M1", "M2"], ["M1", "M3"], ["M2", "M3"]]});
    assert_eq!(desk.checked("", "").1["match_ups"], all);
    desk.prints("check", "looked for in every match-up");
}
