//! The ways of writing a chance or a damage, which attack files and books read alike.

use battle_analysis::{self as analysis, OddsOptions};
use battle_core::{AttackFile, Book};

const HEADER: &str = "Attack,Accuracy,Damage\n";

fn attack_file(rows: &str) -> Result<AttackFile, String> {
    AttackFile::parse("a.csv", format!("{HEADER}{rows}").as_bytes()).map_err(|e| e.to_string())
}

/// Ada has these moves. Her team keeps the book from being played as a duel.
fn book(weapon: &str, rows: &str) -> Book {
    let fighters = format!("Fighter,Side,HP,Weapon\nAda,Team,1,\"{weapon}\"\nBob,,1000,");
    let moves = format!("Fighter,{HEADER}Ada,{}", rows.replace('\n', "\n,"));
    Book::from_csv("book", [("fighters", fighters), ("moves", moves)])
}

/// The chance that Ada's first move takes all of Bob's HP.
fn knock_out(book: Book, hp: u32) -> String {
    let fight = book.with("bob.hp", &hp.to_string()).unwrap().encounter().unwrap();
    let mut options = OddsOptions::default();
    options.within = Some(1);
    analysis::exact_odds(&fight, &options).unwrap().wins[0].to_string()
}

#[test]
fn each_damage_has_the_same_chances_in_a_file_a_move_and_a_stat() {
    for (damage, [least, most], at_least, chance) in [
        ("1d4-2", [0, 2], 1, "1/2"),
        ("3d4-4", [0, 8], 5, "5/16"),
        ("1d4 − 6", [0, 0], 1, "0"),
        ("1d8+5 slashing", [6, 13], 11, "3/8"),
        ("9 (1d8 + 5)", [6, 13], 11, "3/8"),
        ("9 (1d8 + 5) Slashing damage.", [6, 13], 11, "3/8"),
        ("1 (1d4 - 1) piercing", [0, 3], 3, "1/4"),
        ("4 (1d4 + 2) piercing damage plus 3 (1d6) fire damage", [4, 12], 11, "1/8"),
        ("1d4 slashing + 2 fire", [3, 6], 6, "1/4"),
        ("9-18 cold", [9, 18], 16, "3/10"),
        ("2d20kh1", [1, 20], 20, "39/400"),
        ("2d20KL1+3", [4, 23], 23, "1/400"),
        ("4d6kh3", [3, 18], 18, "7/432"),
        ("2d4kh + 2d4kl + d2", [3, 10], 10, "7/512"),
        ("(84, 85, 85, 87)", [84, 87], 85, "3/4"),
        ("(100,105,110)", [100, 110], 105, "2/3"),
        ("[0; 7]", [0, 7], 7, "1/2"),
    ] {
        let row = format!("Hit,100,\"{damage}\"");
        let attack = attack_file(&row).unwrap().attacks.remove(0);
        let (roll, outcomes) = (&attack.spec().damage, attack.outcomes().iter());
        assert_eq!([roll.least(), roll.most()], [least, most], "{damage}");
        let enough = outcomes.filter(|one| one.damage >= at_least).map(|one| one.chance.clone());
        assert_eq!(enough.sum::<battle_core::Probability>().to_string(), chance, "{damage}");

        let plainest = format!("Hit,100,\"{roll}\"");
        for book in [book("", &row), book("", &plainest), book(damage, "Hit,100,weapon")] {
            assert_eq!(knock_out(book, at_least), chance, "{damage}");
        }
    }
    for (damage, chance) in [("12 fire", "1"), ("(11,12)", "1/2")] {
        let row = format!("Hit,100,\"{damage}\"");
        assert_eq!(attack_file(&row).unwrap().attacks[0].spec().damage.most(), 12);
        assert_eq!(knock_out(book("", &row), 12), chance);
    }
}

#[test]
fn a_damage_that_could_mean_something_else_is_refused() {
    for (damage, expected) in [
        ("2d6 twice", "is not a damage"),
        ("1d6 fire 3", "is not a damage"),
        ("(84, 85,)", "is not a damage"),
        ("2 (1d6)", "not the average of its dice"),
        ("2d20kh3", "keep from 1 to as many as are rolled"),
        ("99d100kh98", "keeps too many large dice"),
        ("(1, 2000000)", "is out of range"),
        ("9-18+1d4", "mixes a range with dice"),
        ("d4..6", "mixes a range with dice"),
    ] {
        let error = attack_file(&format!("Hit,100,\"{damage}\"")).unwrap_err();
        assert!(error.contains("line 2, column Damage") && error.contains(expected), "{error}");
    }
    for damage in ["2d6 twice", "2 (1d6)", "2d20kh3"] {
        assert!(book("", &format!("Hit,100,{damage}")).check().is_err(), "{damage}");
    }
}

#[test]
fn a_chance_may_be_a_fraction() {
    assert_eq!(attack_file("Hit,2/3,1").unwrap().attacks[0].spec().accuracy.to_string(), "2/3");
    assert_eq!(knock_out(book("", "Hit,2 / 3,1"), 1), "2/3");
    for (accuracy, expected) in
        [("3/2", "is not a chance"), ("1/0", "is not a chance"), ("3-Feb", "turned into a date")]
    {
        let error = attack_file(&format!("Hit,{accuracy},1")).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_blank_damage_pp_or_first_usage_is_zero() {
    let read = |text: &str| AttackFile::parse("a.csv", text.as_bytes()).unwrap();
    let (header, blanks) = ("Attack,PP,Accuracy,Damage,FirstUsage\n", "Wait,,100,,\nHit,,50,3,");
    let zeros = read("Wait,0,100,0,0\nHit,0,50,3,0").attacks;
    for file in [read(blanks), read(&format!("{header}{blanks}"))] {
        assert_eq!((file.attacks, file.warnings), (zeros.clone(), Vec::new()));
    }
    let shifted = read(&format!("{header}Slam,80,60,0")).warnings;
    assert!(shifted[0].to_string().contains("line 2: the row stops before its FirstUsage"));
}

#[test]
fn a_number_that_does_not_fit_its_column_gets_a_warning_and_in_a_book_an_error() {
    for (rows, expected) in [
        ("A,90%,5\nB,1,6", Some("write 100% or 1%")),
        ("A,90,5\nB,1,6", Some("write 100% or 1%")),
        ("A,90,5\nB,1%,6", None),
        ("A,90,2d6\nB,90,46283", Some("may be a date's serial number")),
        ("A,90,5\nB,90,50000", None),
        ("A,90,31000\nB,90,46283", None),
    ] {
        let warned = attack_file(rows).unwrap().warnings.iter().map(ToString::to_string).collect();
        let refused = Vec::from_iter(book("", rows).check().err().map(|error| error.to_string()));
        for said in [warned, refused] {
            assert_eq!(said.len(), usize::from(expected.is_some()), "{rows}: {said:?}");
            assert!(expected.is_none_or(|expected| said[0].contains(expected)), "{said:?}");
        }
    }
    let bonus = attack_file("A,+5,5\nB,+70,5").unwrap();
    assert_eq!(bonus.attacks[0].spec().accuracy.to_string(), "1/20");
    assert!(bonus.warnings[0].to_string().contains("\"+5\" is read as a 5% chance to hit"));
    assert_eq!(attack_file("B,+70,5").unwrap().warnings, []);
}

#[test]
fn a_row_that_sums_up_an_attack_file_is_refused() {
    for summary in ["Total,170,12", "Average,85,6"] {
        let error = attack_file(&format!("A,90,5\nB,80,7\n{summary}")).unwrap_err().to_string();
        assert!(error.contains("looks like a summary of the rows above"), "{error}");
    }
    for attack in ["Total,50,30", "Total Eclipse,85,12"] {
        assert_eq!(attack_file(&format!("A,90,5\nB,80,7\n{attack}")).unwrap().attacks.len(), 3);
    }
}
