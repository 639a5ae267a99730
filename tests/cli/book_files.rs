//! Books as people save them, and what is said of their mistakes.

use std::path::Path;

use battle_core::{Book, Error};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Desk, assert_near};

const FIGHTERS: &str = "Fighter,HP,Element\nAda,9,Fire\nBob,9,Water";

#[test]
fn workbooks_that_libreoffice_wrote_give_the_same_odds() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let odds = |path: &Path, options: &str| {
        let (desk, name) = (Desk::new(), path.file_name().unwrap().to_str().unwrap());
        std::fs::copy(root.join(path), desk.path(name)).unwrap();
        desk.json(&format!("odds --strict --battle {name} {options}"))["wins"][0].take()
    };
    assert_near(&odds(Path::new("data/books/boss.xlsx"), "--hp 90,260"), 0.725537383955, 2e-12);
    for format in ["xlsx", "xlsm", "xls", "ods"] {
        let path = |name| Path::new("crates/table/tests/books").join(format!("{name}.{format}"));
        assert_near(&odds(&path("rivals"), ""), 0.406844045319, 2e-12);
        assert_near(&odds(&path("boss"), "--hp 90,260"), 0.725537383955, 2e-12);
    }
}

#[test]
fn csv_sheets_read_in_every_form() {
    let clean = "Fighter,Move,Accuracy,Damage,Effect\nAda,Poke,33.5,2..4,\"x += 1; hp += x\"\n,Jab,50,3,\nBob,Poke,2/3,\"max(d4, 2)\",";
    let expected = Desk::book(FIGHTERS, clean).text("odds --within 8 --exact");
    for form in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}My moves\n\n{clean}\n,,,,\n"),
        clean.to_uppercase().replace("ADA", "Ada").replace("BOB", "bob"),
        clean.replace("33.5", " 33.5% ").replace("2..4", "2-4").replace("; ", "\n").replace(",3,", ",3.0,"),
        clean.replace("Move,Accuracy,Damage", "Attack,Hit Chance (%),Dmg").replace("2..4", "2 to 4"),
        "sep=;\nDamage;Move;Fighter;Effect;Accuracy\n2–4;Poke;Ada;\"x += 1; hp += x\";33,5\n3;Jab;;;50\nmax(d4, 2);Poke;Bob;;2/3".into(),
    ] {
        assert_eq!(Desk::book(FIGHTERS, &form).text("odds --within 8 --exact --strict"), expected, "{form}");
    }
    let desk = Desk::book(FIGHTERS, clean);
    std::fs::rename(desk.path("own"), desk.path("other")).unwrap();
    assert_eq!(desk.text("odds --within 8 --exact --battle other/moves.csv"), expected);
}

#[test]
fn one_run_reports_every_error_with_its_cell_a_caret_and_the_cure() {
    let desk = Desk::book(
        "Fighter,HP,Bonus\nAda,0,2\nBob,9,1",
        "Fighter,Move,Acuracy,Damage,Effect\nAda,Poke,90,d6 + bonsu,\nBbo,Kick,,18-Sep,hp +",
    );
    let ran = desk.run("odds");
    for part in [
        "sheet fighters, cell B2 (HP): \"0\" is out of range; use a whole number from 1",
        "cell C1: this heading is one slip from Accuracy",
        "cell D2 (Damage): there is no stat called \"bonsu\"; did you mean bonus?",
        "    d6 + bonsu\n         ^^^^^\n",
        "cell A3 (Fighter): Fighters has nobody called \"Bbo\"; did you mean Bob?",
        "cell D3 (Damage): this looks like a range or a fraction that a spreadsheet turned into a date",
        "cell E3 (Effect): this is not a statement",
        "The book has 6 errors.",
    ] {
        assert!(ran.code == 2 && ran.stderr.contains(part), "no {part} in:\n{}", ran.stderr);
    }
}

#[test]
fn nothing_that_could_mislead_is_taken() {
    for (column, cell, message) in [
        ("Accuracy", "+5", "d20 +5 >= foe.ac"),
        ("Accuracy", "hp * 2", "chance("),
        ("Accuracy", "if(hp, 50%, 90%)", "chance(if(hp, 50%, 90%))"),
        ("Accuracy", "0.8", "write 80% or 0.8%"),
        ("Accuracy", "3/2", "is not a chance"),
        ("When", "d6 > 4", "may not roll dice"),
        ("When", "pp < 50%", "which has none"),
        ("When", "choice = 1", "only in simultaneous turns"),
        ("Damage", "2026-09-18", "turned into a date"),
        ("Damage", "1,000", "thousands separator"),
        ("Damage", "18-9", "runs backwards"),
        ("Damage", "50%", "foe.max_hp"),
        ("Damage", "element + 1", "\"Fire\" is text"),
        ("Damage", "dealt", "has no value here"),
        ("Damage", "Tpyes(1, 2)", "did you mean types?"),
        ("Damage", "Types(element, \"Ice\")", "the grid has no column \"Ice\""),
        ("Damage", "1 / (hp - 9)", "divides by zero when Ada has HP 9 and Bob has HP 9"),
        ("Damage", "101d6", "100 dice"),
        ("Damage", &"1+".repeat(2001), "4,000 characters"),
        ("Damage", &("(".repeat(65) + "1"), "64 levels"),
        ("Hits", "101", "100 Hits"),
        ("Hits", "hp * 20", "100 Hits"),
        ("Effect", "hp += 25% + 2", "max_hp"),
        ("Effect", "skip", "only in a start trigger"),
        ("Effect", "then Kik", "has no move called"),
        ("Effect", "max_hp += 1", "bounds are fixed"),
        ("Effect", "element = 1", "must start as a whole number"),
        ("Effect", "x = 9999 * x + 1; again if x > 0", "overflows"),
        ("Target", "all foe", "is not a target"),
        ("Trigger", "begin", "is not a trigger"),
    ] {
        let desk = Desk::book(
            FIGHTERS,
            &format!("Fighter,Move,{column}\nAda,Poke,\"{}\"", cell.replace('"', "\"\"")),
        );
        desk.write("own/types.csv", ",Fire,Water\nFire,1,2");
        desk.fails("odds", 2, message);
    }
    let moves = "Fighter,Move,Damage\nEveryone,Poke,1";
    for (fighters, message) in [
        ("Fighter,HP,Initiative,A,B\nAda,9,a,b + 1,a\nBob,9,,", "in a circle"),
        ("Fighter,HP,Count\nAda,9,200\nBob,9,57", "limit of 256"),
        ("Fighter,HP,Max HP\nAda,9,8\nBob,9,", "above its Max"),
        ("Fighter,HP,Initative\nAda,9,1\nBob,9,2", "one slip from Initiative"),
        ("Fighter,HP\nAda,9,4\nBob,9", "has no heading"),
        ("Fighter,HP\nAda,9", "needs two sides"),
    ] {
        Desk::book(fighters, moves).fails("odds", 2, message);
    }
    Desk::book(FIGHTERS, "Fighter,Move,Trigger,Damage\nAda,Poke,end,1").fails(
        "odds",
        2,
        "a trigger uses only",
    );
    Desk::book(FIGHTERS, "Fighter,Move,Effect\nAda,Poke,foe.hpp -= 1").fails(
        "odds --strict",
        2,
        "did you mean hp?",
    );
}

#[test]
fn stats_that_multiply_out_are_refused() {
    for (count, cell) in [(60, "s{} + s{}"), (3000, "s{} + 1")] {
        let headings: String = (0..count).map(|at| format!(",s{at}")).collect();
        let cells: String =
            (1..count).map(|next| format!(",{}", cell.replace("{}", &next.to_string()))).collect();
        let fighters = format!("Fighter,HP{headings}\nAda,9{cells},hp\nBob,9");
        let book = Book::from_csv(
            "deep",
            [("Fighters", &*fighters), ("Moves", "Fighter,Move,Damage\nAda,Poke,s0")],
        );
        let error = book.encounter().unwrap_err().to_string();
        assert!(error.contains("once its stats are filled in"), "{error}");
    }
}

#[test]
fn no_slip_of_the_hand_makes_a_book_panic_or_hang() {
    let pieces = [
        "", ",", "\"", "(", ")", "-", "%", "0", "9999999", "foe.", "hp", "d6", " if ", ";", "\n",
        "then ", "雷", "/", "..", "self", "hit",
    ];
    let rng = &mut ChaCha8Rng::seed_from_u64(9);
    let mut options = battle_analysis::OddsOptions::default();
    options.limits.max_work = 1_000_000;
    let (mut solved, mut refused) = (0, 0);
    for mut sheets in crate::naive::book::random::books(9, 400) {
        for _ in 0..rng.random_range(1..3) {
            let sheet = rng.random_range(0..sheets.len());
            let text = &mut sheets[sheet].1;
            let at = rng.random_range(0..text.len());
            let cut = at..(at + rng.random_range(0..3)).min(text.len());
            if text.get(cut.clone()).is_some() {
                text.replace_range(cut, pieces.choose(rng).unwrap());
            }
        }
        let fight = Book::from_csv("slips", sheets.clone()).encounter();
        match fight.and_then(|fight| battle_analysis::odds(&fight, &options)) {
            Ok(found) => {
                let chances = found.chances;
                let all = chances.wins[0] + chances.wins[1] + chances.draw + chances.undecided;
                assert!((all - 1.0).abs() < 1e-9, "{sheets:?}");
                solved += 1;
            }
            Err(error) => {
                refused +=
                    usize::from(matches!(error, Error::Book(_)) && error.to_string().contains("; "))
            }
        }
    }
    assert!(solved > 20 && refused > 100, "{solved} were solved and {refused} refused");
}
