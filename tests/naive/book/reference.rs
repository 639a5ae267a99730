//! The interpreter against values that were worked out apart from it.

use std::fs;
use std::path::Path;

use battle_core::RBig;

use super::{Book, Ending, Odds, Sheets, random};

fn sheets_of(name: &str) -> Sheets {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/books").join(name);
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "csv"))
        .map(|path| {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            (name, fs::read_to_string(path).unwrap())
        })
        .collect()
}

fn sample(name: &str) -> Odds {
    Book::parse(&sheets_of(name)).odds(1_000_000).unwrap()
}

fn book(fighters: &str, moves: &str) -> Book {
    Book::parse(&[("Fighters", fighters), ("Moves", moves)].map(|(a, b)| (a.into(), b.into())))
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn the_samples_have_their_reference_values() {
    for (name, first_side, mean_rounds) in [
        ("strikes", 0.998514614721, Some(1.546386069)),
        ("skirmish", 0.108, Some(2.9)),
        ("cultist", 0.010731871424, Some(5.356543400)),
        ("ambush", 0.666664123535, None),
        ("deck", 0.796941436729, Some(2.551990316)),
    ] {
        let odds = sample(name);
        assert_near(odds.wins[0], first_side, 1e-12);
        if name == "deck" {
            assert_near(odds.mean_of_measure(0), 3.253948144, 1e-9);
        }
        if let Some(mean_rounds) = mean_rounds {
            assert_near(odds.mean_rounds.unwrap(), mean_rounds, 1e-9);
        }
    }
    assert_near(sample("skirmish").time_up, 0.792, 1e-12);
}

#[test]
fn a_fight_that_cannot_end_is_endless() {
    let moves = "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Shot,1,50,1";
    let odds = book("Fighter,HP\nA,1\nB,1", moves).odds(100).unwrap();
    assert_eq!((odds.wins, odds.endless, odds.undecided), ([0.5, 0.25], 0.25, 0.0));
    assert_eq!(odds.wins_by_level[..3], [[0.0, 0.0], [0.5, 0.0], [0.0, 0.25]]);
    assert_eq!((odds.mean_levels, odds.mean_rounds), (Some(4.0 / 3.0), Some(1.0)));
}

#[test]
fn a_loop_between_two_levels_is_followed_to_its_end_or_is_endless() {
    let odds = |rally: &str| {
        let moves = "Fighter,Move,Trigger,Damage,Effect\nA,Blow,,1,\nEveryone,Rally,fall,,";
        book("Fighter,HP\nA,1\nB,1", &format!("{moves}{rally}")).odds(100).unwrap()
    };
    assert_eq!(odds("hp = 1; foe.hp = 0").endless, 1.0);
    // Whoever first fails to rise has lost, and B tries first.
    let by_turns = odds("hp = 1 if d2 = 1; foe.hp = 0 if hp > 0");
    assert_near(by_turns.wins[0], 2.0 / 3.0, 1e-15);
    assert_near(by_turns.mean_levels.unwrap(), 1.0, 1e-15);
}

#[test]
fn endings_in_different_rounds_are_one_child() {
    // A falls to the blow in round 1, or else to its own trigger as round 2 begins.
    let moves = "Fighter,Move,Trigger,When,Accuracy,Damage,Effect\n\
        A,Wilt,start,round = 2,,,hp = 0\nB,Blow,,,50,1,";
    let book = book("Fighter,HP\nA,1\nB,1", moves);
    let after_pass = book.children(&book.roots()[0].0).remove(0).0;
    let endings: Vec<_> = book.children(&after_pass).iter().map(|(end, _)| end.ending()).collect();
    assert_eq!(endings, [Some(Ending::Win(1))]);
    let odds = book.odds(100).unwrap();
    assert_eq!((odds.mean_levels, odds.mean_rounds), (Some(2.0), Some(1.5)));
}

#[test]
fn the_chances_of_children_sum_to_one() {
    for sheets in random::books(1, 100) {
        let book = Book::parse(&sheets);
        let mut nodes = book.roots();
        for level in 0..12 {
            let total = nodes.iter().fold(RBig::ZERO, |total, (_, chance)| total + chance);
            assert_eq!(total, RBig::ONE, "{sheets:?}");
            let node = &nodes[level % nodes.len()].0;
            if node.ending().is_some() {
                break;
            }
            nodes = book.children(node);
        }
    }
}
