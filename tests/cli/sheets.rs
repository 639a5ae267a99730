//! Which sheets are a book's, whatever they are called.

use battle_table::{NewColumn, NewRow, NewSheet, NewWorkbook};

use super::{Desk, assert_near};

const FIGHTERS: &str = "Fighter,HP\nAnn,5\nBo,5";
const MOVES: &str = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,50,5";
const CALLS_A_GRID: &str = "Fighter,Move,Accuracy,Damage\nEveryone,Hit,50,\"Power(1, 1)\"";
const ONE_ROUND: &str = "Rule,Value\nRounds,1";
const TRIGGERS: &str = "Fighter,Move,Trigger,Uses,Effect\nBo,Ward,hit,1,incoming = 0";

#[track_caller]
fn assert_wins(desk: &Desk, options: &str, chance: f64) {
    assert_near(&desk.json(&format!("odds --strict {options}"))["wins"][0], chance, 1e-9);
}

fn beside(file: &str, text: &str) -> Desk {
    let desk = Desk::book(FIGHTERS, MOVES);
    desk.write(&format!("own/{file}"), text);
    desk
}

fn workbook(sheets: &[(&str, &str)]) -> Desk {
    let sheets = sheets.iter().map(|(name, text)| {
        let (mut sheet, mut lines) = (NewSheet::new(*name), text.lines());
        sheet.columns = lines.next().unwrap().split(',').map(NewColumn::new).collect();
        sheet.rows = lines.map(|l| NewRow::Cells(l.split(',').map(Into::into).collect())).collect();
        sheet
    });
    let desk = Desk::new();
    NewWorkbook::new(&desk.path("a.xlsx"), &Vec::from_iter(sheets)).unwrap().create().unwrap();
    desk
}

#[test]
fn a_sheet_is_known_by_its_headings() {
    assert_wins(&beside("settings.csv", ONE_ROUND), "", 0.5);
    assert_wins(&beside("options.txt", "My options\n\nValue;Rule\n1;Rounds"), "", 0.5);
    let desk = workbook(&[("Heroes", FIGHTERS), ("Attacks", MOVES), ("Settings", ONE_ROUND)]);
    assert_wins(&desk, "--battle a.xlsx", 0.5);
    std::fs::copy(desk.path("a.xlsx"), desk.path("a.xltx")).unwrap();
    desk.text("init new --from a.xltx");
    assert_eq!(desk.path("new").read_dir().unwrap().count(), 3);
    assert_wins(&desk, "--battle new", 0.5);

    let desk =
        workbook(&[("Fighters", FIGHTERS), ("Moves", MOVES), ("Setup", "Rule,Value\nRounds,x")]);
    desk.fails("odds --battle a.xlsx", 2, "sheet Setup, cell B2");
    beside("goals.csv", "Check,Measure,Min\nSure,wins,90%").fails("check", 1, "");
}

#[test]
fn a_second_sheet_with_the_same_headings_is_refused_by_name() {
    for file in ["triggers.csv", "moves - Copy.csv", "moves (1).csv"] {
        beside(file, TRIGGERS).fails("odds", 2, &format!("own/{file}, sheet"));
    }
    let desk = workbook(&[("Fighters", FIGHTERS), ("Moves", MOVES), ("Triggers", TRIGGERS)]);
    desk.fails("odds --battle a.xlsx", 2, "sheet Triggers: this sheet has the headings of Moves");

    let desk = beside("checks.csv", "Check,Measure,Min\nFair,wins,10%");
    desk.write("own/more.csv", "Check,Measure,Min\nSure,wins,90%");
    assert_wins(&desk, "", 2.0 / 3.0);
    desk.fails("check", 2, "more.csv, sheet more: this sheet has the headings of Checks");
}

#[test]
fn notes_grids_results_and_wrecks_are_left_alone() {
    let huge = "Roll,Result\n".to_owned() + &"1,2\n".repeat(300_000);
    for (file, text) in [
        ("_moves.csv", TRIGGERS),
        ("_old.csv", FIGHTERS),
        ("House-rules.txt", "Be kind.\nNo rerolls, ever."),
        ("manners.csv", "Rule,Value\nBe kind,high"),
        ("ideas.csv", "Fighter,Move,Thought\nBo,Kick,too strong?"),
        ("broken.csv", "a,\"b\n\0\u{1}"),
        ("log.csv", &huge),
    ] {
        assert_wins(&beside(file, text), "", 2.0 / 3.0);
    }
    let desk = Desk::book(FIGHTERS, &CALLS_A_GRID.replace("1, 1", "name, \"\"HP\"\""));
    desk.write("own/power.csv", FIGHTERS);
    desk.write("own/checks.csv", "Check,Measure,Min\nFair,wins,10%");
    for line in ["check", "odds", "part1 1", "part3 ann", "advise", "strategy ann", "sensitivity"] {
        desk.write("own/results.csv", &desk.text(&format!("{line} --format csv")));
        desk.text("check");
    }
    assert_wins(&desk, "", 2.0 / 3.0);
}

#[test]
fn every_sheet_may_keep_the_name_of_its_export() {
    let sheets = [
        ("Fighters", FIGHTERS),
        ("Moves", CALLS_A_GRID),
        ("Rules", "Rounds,1"),
        ("Power", ",1\n1,5"),
    ];
    let forms =
        ["My game - @", "Sci-fi - v2 - @ (1)", "game-@", "@ - Table 1", "@-Table 1", "@-Mine"];
    for form in forms {
        let (desk, file) = (Desk::new(), |sheet: &str| form.replace('@', sheet) + ".csv");
        sheets.iter().for_each(|(sheet, text)| desk.write(&file(sheet), text));
        assert_wins(&desk, "--battle .", 0.5);
        assert_wins(&desk, "--battle . --set power.1.1=1", 0.0);
        for (sheet, _) in &sheets[..3] {
            let ran = desk.command("odds --battle").arg(file(sheet)).output().unwrap();
            assert_eq!(ran.stdout, desk.text("odds --battle .").as_bytes(), "{form}");
        }
    }
    assert_wins(&beside("My game - Rules.csv", ONE_ROUND), "", 0.5);
    beside("Rules - Table 1.csv", "Rule,Value\nRonds,1").fails("odds", 2, "this is not a rule");
}

#[test]
fn a_file_picks_one_of_the_books_in_its_folder() {
    let desk = Desk::new();
    for book in ["", "a-", "a-b-"] {
        desk.write(&format!("{book}fighters.csv"), FIGHTERS);
        desk.write(&format!("{book}moves.csv"), MOVES);
    }
    desk.write("a-rules.csv", ONE_ROUND);
    assert_wins(&desk, "--battle a-moves.csv", 0.5);
    assert_wins(&desk, "--battle a-b-moves.csv", 2.0 / 3.0);
    assert_wins(&desk, "--battle moves.csv", 2.0 / 3.0);
    desk.fails("odds --battle .", 2, "has the headings of Fighters");
    desk.write("knight-moves.csv", "Attack,Accuracy,Damage\nHit,50,1");
    desk.fails("odds --battle knight-moves.csv", 2, "this is an attack file");
}

#[test]
fn a_comment_does_not_hand_moves_to_the_fighter_above() {
    let moves = "Fighter,Move,Accuracy,Damage\nAnn,Hit,50,5\n#Bo,Crush,100,9\n,Bite,50,5";
    Desk::book(FIGHTERS, moves).fails("odds", 2, "cell A4 (Fighter): the row above is a comment");
    assert_wins(&Desk::book(FIGHTERS, &moves.replace("#Bo,Crush,100,9", "# Next, teeth")), "", 1.0);
}

#[test]
fn the_digits_that_a_spreadsheet_keeps_of_a_fraction_are_exact() {
    for (power, damage) in
        [("1.33333333333333", "30 * power"), ("33.3333333333333%", "120 * power")]
    {
        let fighters = format!("Fighter,HP,Power\nAnn,1,{power}\nBo,40,");
        let moves =
            format!("Fighter,Move,Accuracy,Damage\nAnn,Hit,66.6666666666667,{damage}\nBo,Hit,,1");
        assert_eq!(Desk::book(&fighters, &moves).json("odds --exact")["exact"]["wins"][0], "2/3");
    }
}

#[test]
fn a_row_that_starts_with_an_error_is_refused() {
    let error = "the spreadsheet shows the error \"#NV\"";
    Desk::book(FIGHTERS, &format!("{MOVES}\n#NV,Smash,90,10")).fails("odds", 2, error);
    let rows = "Hit,0,50,1,0\n#NV,0,90,10,0";
    Desk::with(&[("A", 1, rows), ("B", 1, rows)]).fails("odds", 2, error);
}

#[test]
fn hidden_rows_are_played_with_a_note() {
    let desk = Desk::new();
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, text) in [("Fighters", FIGHTERS), ("Moves", MOVES), ("Rules", ONE_ROUND)] {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        sheet.write_row_matrix(0, 0, text.lines().map(|line| line.split(','))).unwrap();
        sheet.set_row_hidden(2).unwrap();
    }
    book.save(desk.path("a.xlsx")).unwrap();
    assert_wins(&desk, "--battle a.xlsx", 0.5);
    let said = desk.run("odds --battle a.xlsx").stderr;
    assert!(said.starts_with("note: a.xlsx, sheet Fighters: row 3 is hidden"), "{said}");
    assert_eq!(said.lines().count(), 1);
}
