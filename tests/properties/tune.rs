//! Tuning finds an answer that has been planted.

use battle_analysis::{OddsOptions, check, matrix, tune};
use battle_core::{Book, Canceller};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NAMES: [&str; 4] = ["Ada", "Bo", "Cy", "Di"];

/// A random roster with checks that hold each pair to within three points of its odds, disturbed.
fn planted(seed: u64) -> Book {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let stats = NAMES.map(|_| [rng.random_range(18..=26), rng.random_range(2..=4)]);
    let rows = NAMES.iter().zip(stats).map(|(name, [hp, power])| format!("{name},{hp},{power}\n"));
    let mut sheets = vec![
        ("Fighters", format!("Fighter,HP,Power\n{}", rows.collect::<String>())),
        ("Moves", "Fighter,Move,Accuracy,Damage\nEveryone,Hit,70,d6 + power".into()),
        (
            "Knobs",
            format!(
                "Cell,Min,Max\n{}",
                NAMES.map(|it| format!("{it}.hp,10,40\n{it}.power,0,8\n")).concat()
            ),
        ),
    ];
    let mut book = Book::from_csv("planted", sheets.clone());
    let pairings = matrix(&book, &OddsOptions::default(), || ()).unwrap();
    let rows = pairings.iter().filter(|it| it.fighters[0] < it.fighters[1]).map(|it| {
        let ([a, b], win) = (it.fighters.map(|at| NAMES[at]), it.odds.chances.wins[0]);
        format!(
            "{a} and {b},\"{a},{b}\",wins,{:.3},{:.3}\n",
            (win - 0.03).max(0.0),
            (win + 0.03).min(1.0)
        )
    });
    sheets
        .push(("Checks", format!("Check,Fighters,Measure,Min,Max\n{}", rows.collect::<String>())));
    book = Book::from_csv("planted", sheets);
    let [one, other] = [0, 2].map(|first| first + rng.random_range(0..2));
    book = book.with(&format!("{}.hp", NAMES[one]), &(stats[one][0] + 9).to_string()).unwrap();
    book.with(&format!("{}.power", NAMES[other]), &(stats[other][1] - 2).to_string()).unwrap()
}

#[test]
fn a_disturbed_roster_is_balanced_again_with_few_changes() {
    let options = &OddsOptions::default();
    for seed in 0..6 {
        let book = planted(seed);
        assert!(check(&book, options, |_, _| ()).unwrap().failures() > 0, "seed {seed}");
        let tuned = tune(&book, &[], options, |_, _| ()).unwrap();
        assert!(tuned.has_passed() && tuned.changes.len() <= 4, "seed {seed}: {:?}", tuned.changes);
        let again = tuned
            .changes
            .iter()
            .try_fold(book, |book, it| book.with_cell(&it.cell, &it.after.to_string()));
        assert_eq!(
            check(&again.unwrap(), options, |_, _| ()).unwrap().failures(),
            0,
            "seed {seed}"
        );
    }
}

#[test]
fn cancelled_it_gives_its_best_so_far() {
    let (canceller, mut options) = (Canceller::new(), OddsOptions::default());
    options.limits.cancel = canceller.token();
    let progress = |solved, _| {
        if solved > 200 {
            canceller.cancel()
        }
    };
    let tuned = tune(&Book::sample("classes").unwrap(), &[], &options, progress).unwrap();
    assert!(
        tuned.is_cut_short && !tuned.changes.is_empty() && tuned.fights < 300,
        "{}",
        tuned.fights
    );
    assert_eq!(tuned.after.len(), 15);
}
