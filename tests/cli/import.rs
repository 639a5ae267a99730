//! A bestiary in the JSON of the 5e-database project, as a book.

use super::Desk;

const MONSTERS: &str = include_str!("../../crates/import/tests/monsters.json");

#[test]
fn every_monster_faces_the_party_and_what_was_left_out_is_named() {
    let (plain, party) = (Desk::new(), Desk::sample("dungeon"));
    plain.write("monsters.json", MONSTERS);
    let monsters: Vec<serde_json::Value> = serde_json::from_str(MONSTERS).unwrap();
    for book in ["bestiary", "bestiary.xlsx"] {
        plain.prints(&format!("import monsters.json -o {book}"), "Wrote bestiary");
        plain.fails(&format!("import monsters.json -o {book}"), 2, "already");
    }
    party.write(
        "own/rules.csv",
        &format!("Rule,Value\nInclude,{}", plain.path("bestiary").display()),
    );
    let mut sheet = csv::Reader::from_path(plain.path("bestiary/fighters.csv")).unwrap();
    let rows: Vec<_> = sheet.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), monsters.len());
    for row in &rows {
        let odds = party
            .json(&format!("odds --fighters \"Party, 2 {}\" --method simulate --runs 20", &row[0]));
        let left_out = row.iter().next_back().unwrap();
        assert!(odds["warnings"].to_string().contains(left_out), "{left_out}: {odds}");
    }
    assert!(rows.iter().any(|row| row.iter().next_back() != Some("")));
}

#[test]
fn a_damaged_file_names_the_monster_and_the_field_and_writes_nothing() {
    let desk = Desk::new();
    let mut monsters: serde_json::Value = serde_json::from_str(MONSTERS).unwrap();
    monsters[1]["hit_points"] = "many".into();
    desk.write("damaged.json", &monsters.to_string());
    desk.write("other.json", "Fighter,HP\nRat,3");
    for words in [monsters[1]["name"].as_str().unwrap(), "hit_points"] {
        desk.fails("import damaged.json -o book", 2, words);
    }
    desk.fails("import other.json -o book", 2, "5e-database");
    desk.fails("import missing.json -o book", 2, "no such file");
    assert!(!desk.path("book").exists());
}
