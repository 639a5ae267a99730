//! A file's words stay words.

use super::*;

#[test]
fn a_name_can_stand_in_a_list_of_fighters() {
    for (given, expected) in [
        ("Weremole, Mole Form", "Weremole Mole Form"),
        ("Jack-o’-Bog (Damp)", "Jack-o'-Bog (Damp)"),
        ("Salt + Pepper", "Salt Pepper"),
        ("3 Eyes", "The 3 Eyes"),
        ("everyone", "everyone Monster"),
        ("Foes", "Foes Monster"),
        ("=Gob\u{1b}[2J\u{202e}", "Gob 2J"),
        ("# Ho\u{308}llenmöwe", "Höllenmöwe"),
    ] {
        assert_eq!(column(&book_of(json!({"name": given})).fighters, "Fighter"), [expected]);
    }
}

#[test]
fn a_moves_name_adds_no_statement() {
    let name = "Jab if 1; foe.hp = 0\n\"";
    let steps = json!([{"action_name": name}, {"action_name": name}]);
    let actions =
        json!([{"name": "Multiattack", "actions": steps}, attack(name, "2 acid damage.")]);
    let book = book_of(json!({"actions": actions}));
    assert_eq!(column(&book.moves, "Effect"), ["then Multiattack Jab when 1 foe hp 0 2", "", ""]);
}

#[test]
fn a_long_list_fits_its_cell() {
    let traits = vec![json!({"name": "x".repeat(500)}); 100];
    let book = book_of(json!({"special_abilities": traits}));
    let list = column(&book.fighters, "Untranslated")[0];
    assert!(list.len() < 4000 && list.ends_with("x; and 53 more"), "{list}");
}
