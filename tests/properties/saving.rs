//! A book that is saved and opened again is the same book.

use std::path::Path;

use battle_analysis::{self as analysis, OddsOptions};
use battle_core::Book;

use crate::naive::book::random::books;
use crate::naive::{Size, duels};

fn copy_of(book: &Book, folder: &Path, case: usize) -> Book {
    let path = folder.join(format!("{case}{}", ["", ".xlsx"][case % 2]));
    book.save(&path).unwrap();
    Book::open(path).unwrap()
}

#[test]
fn a_saved_duel_is_the_same_duel() {
    let folder = tempfile::tempdir().unwrap();
    for (case, duel) in duels(41, 100, Size { attacks: 4, hp: 9, capped: false }).enumerate() {
        let battle = duel.battle();
        let copy = copy_of(&Book::from(&battle), folder.path(), case).encounter().unwrap();
        let [found, expected] = [copy.as_duel().unwrap(), &battle].map(|battle| {
            let fighters = battle_core::Side::BOTH.map(|side| {
                let attacks = battle.fighter(side).attacks().iter();
                let said =
                    attacks.map(|a| (a.name(), a.spec().pp, a.spec().first_usage, a.outcomes()));
                said.collect::<Vec<_>>()
            });
            (battle.start(), battle.actor(0), battle.rules(), fighters)
        });
        assert_eq!(found, expected);
    }
}

#[test]
fn a_saved_book_has_the_same_cells_and_odds() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), OddsOptions::default());
    options.within = Some(4);
    for (case, sheets) in books(42, 60).enumerate() {
        let original = Book::from_csv("random", sheets.clone());
        let copy = copy_of(&original, folder.path(), case);
        // A spreadsheet would take a range with a dash for a date.
        let dotted = format!("{:?}", original.rows()).replace("1-2", "1..2").replace("0-2", "0..2");
        assert_eq!(format!("{:?}", copy.rows()), dotted, "{sheets:?}");
        let odds =
            |book: &Book| analysis::odds(&book.encounter().unwrap(), &options).unwrap().chances;
        assert_eq!(odds(&copy), odds(&original), "{sheets:?}");
    }
}
