//! Ordinary input that could be misread, and what is said about it.

use encoding_rs::{
    Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254,
};

use super::Desk;

const HIT: &str = "Hit,0,50,1,0";

fn write_in(desk: &Desk, file: &str, encoding: &'static Encoding, text: &str) {
    std::fs::write(desk.path(file), encoding.encode(text).0).unwrap();
}

#[test]
fn names_in_a_legacy_encoding_read_rightly_and_the_encoding_is_said() {
    for (encoding, names) in [
        (WINDOWS_1254, &["Yıldırım Şoku", "Kılıç", "Ateş", "Güç"][..]),
        (WINDOWS_1251, &["Удар молнии", "Огненный шар"]),
        (SHIFT_JIS, &["でんきショック"]),
        (GBK, &["十万伏特"]),
        (WINDOWS_1250, &["Pięść", "Żądło"]),
        (WINDOWS_1252, &["Coup de tête", "Éclair", "Flèche", "Mêlée"]),
        (WINDOWS_1252, &["Stoß", "Überfall"]),
        (WINDOWS_1252, &["Piñata"]),
    ] {
        let desk = Desk::with(&[("A", 1, HIT), ("B", 1, HIT)]);
        let rows: String = names.iter().map(|name| format!("\r\n{name},50,1")).collect();
        write_in(&desk, "0.csv", encoding, &format!("Attack,Accuracy,Damage{rows}"));
        let ran = desk.run("part3 a --strict");
        assert!(ran.stdout.starts_with(&format!("A used {}.", names[0])), "{}", ran.stdout);
        let said = format!("note: 0.csv: this is not UTF-8, and is read as {}", encoding.name());
        assert!(ran.stderr.starts_with(&said), "{}", ran.stderr);
    }
}

#[test]
fn a_guess_from_one_word_may_garble_it_but_not_the_odds() {
    for name in ["Tête", "Pièce", "Naïve", "Mãe", "Óðinn", "£5 Slap"] {
        let desk = Desk::book("", "");
        write_in(&desk, "own/fighters.csv", WINDOWS_1252, &format!("Fighter,HP\n{name},1\nB,1"));
        let moves = format!("Fighter,Move,Accuracy,Damage\n{name},Hit,80,1\nB,Hit,100,1");
        write_in(&desk, "own/moves.csv", WINDOWS_1252, &moves);
        assert_eq!(desk.json("odds --strict")["wins"][0], 0.8);
    }
}

#[test]
fn the_encoding_of_a_battle_file_and_of_each_sheet_in_use_is_said() {
    let desk = Desk::with(&[("Yıldırım", 1, HIT), ("B", 1, HIT)]);
    write_in(&desk, "own.toml", WINDOWS_1254, &desk.read("own.toml"));
    assert!(desk.run("part3 yıldırım").stderr.contains("own.toml: this is not UTF-8"));

    let desk = Desk::book(
        "Fighter,HP,Type\nA,2,Ateş\nB,2,Ateş",
        "Fighter,Move,Damage\nA,Hit,\"Types(type, foe.type)\"",
    );
    write_in(&desk, "own/types.csv", WINDOWS_1254, ",Ateş\nAteş,2");
    write_in(&desk, "own/notes.csv", WINDOWS_1254, "Ateş");
    let ran = desk.run("odds");
    assert_eq!((ran.code, ran.stderr.lines().count()), (0, 1), "{}", ran.stderr);
    assert!(ran.stderr.contains("types.csv: this is not UTF-8, and is read as windows-1254"));
}

#[test]
fn the_files_of_a_book_share_one_guess_and_others_have_no_say() {
    for (encoding, name, attack) in [
        (WINDOWS_1254, "Şövalye", "Kılıç"),
        (WINDOWS_1252, "Bête", "Mêlée à l'épée"),
        (WINDOWS_1250, "Żółw", "Pięść"),
        (WINDOWS_1251, "Ёж", "Удар молнии"),
        (SHIFT_JIS, "竜", "でんきショック"),
        (GBK, "龙", "十万伏特"),
    ] {
        let desk = Desk::book("", "");
        write_in(&desk, "own/fighters.csv", encoding, &format!("Fighter,HP\n{name},9\nB,9"));
        let moves = format!("Fighter,Move,Accuracy,Damage\n{name},{attack},80,9\nB,Hit,100,9");
        write_in(&desk, "own/moves.csv", encoding, &moves);
        write_in(&desk, "own/notes.txt", WINDOWS_1251, &"Заметки о другой игре. ".repeat(50));
        let odds = desk.json("odds");
        assert_eq!((&odds["fighters"][0], &odds["wins"][0]), (&name.into(), &0.8.into()));
    }
}

#[test]
fn the_files_of_a_battle_share_one_guess() {
    let desk = Desk::with(&[("Şövalye", 1, HIT), ("B", 1, HIT)]);
    write_in(&desk, "own.toml", WINDOWS_1254, &desk.read("own.toml"));
    write_in(&desk, "0.csv", WINDOWS_1254, "Attack,Accuracy,Damage\nKılıç,50,1");
    desk.prints("part3 şövalye", "Şövalye used Kılıç.");
}

#[test]
fn a_name_matches_whether_or_not_its_accents_are_composed() {
    let [composed, decomposed] =
        [["Şövalye", "Güç"], ["S\u{327}o\u{308}valye", "Gu\u{308}c\u{327}"]];
    for ([saved, saved_move], [typed, typed_move]) in
        [(composed, decomposed), (decomposed, composed)]
    {
        let desk = Desk::with(&[(saved, 1, &format!("{saved_move},0,50,1,0")), ("B", 1, HIT)]);
        desk.prints(&format!("part3 {typed}"), &format!("{saved} used {saved_move}."));
        desk.text(&format!("sweep --vary {typed}.{typed_move}.damage=1..2"));
        let desk = Desk::book(
            &format!("Fighter,HP,{saved_move}\n{saved},1,7\nB,7,0"),
            &format!("Fighter,Move,Damage\n{typed},Hit,{typed_move}"),
        );
        desk.prints(&format!("part3 {typed} --strict"), "Level count: 1\n");
    }
}

#[test]
fn fractions_and_penalties_give_the_odds_worked_out_by_hand() {
    let desk = Desk::with(&[("A", 1, "Hit,,1/3,1,"), ("B", 1, "Hit,,1/2,1,")]);
    assert_eq!(
        desk.json("odds --exact --strict")["exact"]["wins"],
        serde_json::json!(["1/2", "1/2"])
    );
    let desk = Desk::with(&[("A", 1, "Hit,0,100,3d4-4,0"), ("B", 5, HIT)]);
    assert_eq!(desk.json("odds --exact --within 1")["exact"]["wins"][0], "5/16");
}

#[test]
fn what_only_a_book_can_say_points_to_init() {
    let desk = Desk::with(&[("A", 1, HIT), ("B", 1, HIT)]);
    for (heading, cells, code, expected) in [
        ("Heal", ["", "5"], 0, "only a book has the column Heal, so these odds leave it out"),
        ("uses", ["1", ""], 0, "only a book has the column Uses"),
        ("Hits", ["2", "2"], 0, "only a book has the column Hits"),
        ("Fighter", ["A", "B"], 0, "gets everyone's moves, and the odds are not what you meant"),
        ("CritChance", ["d20+5 >= 15", ""], 2, "is a formula, which only a book can hold"),
    ] {
        let [a, b] = cells;
        desk.write(
            "0.csv",
            &format!("Attack,Accuracy,Damage,{heading}\nHit,50,1,{a}\nJab,50,1,{b}"),
        );
        let ran = desk.run("odds");
        assert_eq!((ran.code, ran.stderr.lines().count()), (code, 1), "{}", ran.stderr);
        assert!(
            ran.stderr.contains(expected) && ran.stderr.contains("init --from"),
            "{}",
            ran.stderr
        );
    }
    for row in ["Hit,d20+5 >= 15,1", "Hit,50,1d8+str", "Hit,50,level / 2", "Hit,chance(50%),1"] {
        desk.write("0.csv", &format!("Attack,Accuracy,Damage\n{row}"));
        desk.fails("odds", 2, "init --from");
    }
    desk.write("0.csv", "Fighter,Attack,Accuracy,Damage,Heal\nA,Hit,50,1,\nA,Jab,50,1,");
    assert_eq!(desk.run("odds").stderr.matches("skipping the unknown column").count(), 2);
}

#[test]
fn a_lone_attack_file_is_not_taken_for_a_battle() {
    let desk = Desk::new();
    for file in ["moves.csv", "knight.csv", "knight.txt"] {
        desk.write(file, include_str!("../../data/pikachu.txt"));
        desk.fails(&format!("odds --battle {file}"), 2, "this is an attack file");
        desk.fails(&format!("init new --from {file}"), 2, "name a TOML battle file");
    }
}

#[test]
fn more_than_two_fighters_are_refused_as_such() {
    let files = Desk::with(&[("A", 1, HIT), ("B", 1, HIT), ("C", 1, HIT), ("C,D", 1, HIT)]);
    let book =
        Desk::book("Fighter,HP\nA,1\nB,1\nC,1\n\"C,D\",1", "Fighter,Move,Damage\nEveryone,Hit,1");
    for desk in [files, book] {
        desk.fails("odds --fighters A,B,C", 2, "takes two names, not 3; name two, or run matrix");
        desk.fails("odds --fighters X,Y,Z", 2, "takes two names, not 3");
        desk.fails("odds --fighters A,E", 2, "called \"E\"");
        assert_eq!(desk.json("odds --fighters A,C,D")["fighters"][1], "C,D");
    }
}

#[test]
fn an_attacks_cost_and_critical_hits_can_be_varied() {
    let desk = |cost, chance, multiplier| {
        let desk = Desk::with(&[("A", 5, HIT), ("B", 9, HIT)]);
        let header = "Attack,Cost,Accuracy,Damage,CritChance,CritMultiplier";
        desk.write("0.csv", &format!("{header}\nHit,{cost},80,2,{chance},{multiplier}"));
        desk
    };
    let usual = desk("10", "20", "2");
    for (vary, same) in [
        ("cost=25..25", desk("25", "20", "2")),
        ("crit-chance=60..60", desk("10", "60", "2")),
        ("CritMultiplier=3.5..3.5", desk("10", "20", "3.5")),
    ] {
        let found = &usual.json(&format!("sweep --vary a.hit.{vary}"))["cells"][0]["wins"];
        assert_eq!(*found, same.json("odds")["wins"], "{vary}");
        assert_ne!(*found, usual.json("odds")["wins"], "{vary}");
    }
    usual.fails("sweep --vary a.hit.cost=9..5", 2, "put the lower end first");
    usual.fails("balance --vary a.hit.critchance=0..200", 2, "this is not a chance");
    usual.fails("sweep --vary a.hit.critchanse=1..2", 2, "did you mean CritChance");
}

#[test]
fn sensitivity_moves_a_roll_however_it_is_spelt() {
    let ends = |damage: &str| {
        let moves = format!("Fighter,Move,Damage\nA,Hit,\"{damage}\"\nB,Hit,1");
        let all =
            Desk::book("Fighter,HP\nA,1\nB,3", &moves).json("sensitivity")["parameters"].take();
        let is_damage = |one: &&serde_json::Value| one["parameter"] == "A.Hit.damage";
        all.as_array().unwrap().iter().find(is_damage).unwrap()["wins"].clone()
    };
    for damage in ["1d4", "2 (1d4) slashing", "(1, 2, 3, 4)"] {
        assert_eq!(ends(damage), serde_json::json!([0.25, 0.75]), "{damage}");
    }
}
