//! Best play on books whose answers are known.

use battle_analysis::{self as analysis, Odds, Stop};
use battle_core::{Book, Encounter, Error, Hindrance, Side};

use super::best_play::options;

const FIRST: [bool; 2] = [true, false];
const BOTH: [bool; 2] = [true; 2];

fn sample(name: &str) -> Book {
    Book::open(format!("{}/data/books/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn fight(fighters: &str, moves: &str, turns: &str) -> Encounter {
    let rules = format!("Rule,Value\nTurns,{turns}");
    let sheets = [("Fighters", fighters), ("Moves", moves), ("Rules", &rules)];
    Book::from_csv("case", sheets).encounter().unwrap()
}

#[track_caller]
fn assert_wins(fight: &Encounter, optimal: [bool; 2], expected: f64, within: f64) -> Odds {
    let odds = analysis::odds(fight, &options(optimal)).unwrap();
    assert!((odds.chances.wins[0] - expected).abs() <= within, "{:?}", odds.chances);
    assert!(odds.chances.undecided <= 1e-9 && odds.stop == Stop::Settled, "{:?}", odds.chances);
    assert!(odds.exploitability.is_none_or(|gain| gain <= 1e-6), "{:?}", odds.exploitability);
    odds
}

#[test]
fn the_samples_have_their_reference_values() {
    let small_boss = sample("boss").with("Hero.hp", "90").unwrap().with("Dragon.hp", "260");
    for (book, optimal, expected) in [
        (sample("course"), FIRST, 0.584767966),
        (sample("ogre"), FIRST, 0.411086428),
        (sample("cultist"), FIRST, 0.953665600),
        (sample("goblins"), FIRST, 0.776360305),
        (small_boss.unwrap(), FIRST, 0.854686240),
        (sample("rivals"), FIRST, 0.722041297),
        (sample("rivals"), BOTH, 0.457199652),
        (sample("ambush"), BOTH, 8.0 / 9.0),
    ] {
        assert_wins(&book.encounter().unwrap(), optimal, expected, 2e-9);
    }
}

#[test]
fn stalling_is_worth_a_draw_and_no_more() {
    // The dart wins or loses on the spot, but the loss takes a turn longer to show. So looking a
    // fixed way ahead, it always seems best to wait and throw it on the last turn.
    let moves = |accuracy: u32| {
        format!(
            "Fighter,Move,When,Accuracy,Damage,On Miss\nA,Wait,,,,\n\
             A,Dart,,{accuracy},1,foe.woken = 1\nB,Crush,woken,,1,"
        )
    };
    let against = |accuracy| fight("Fighter,HP\nA,1\nB,1", &moves(accuracy), "alternate");
    for optimal in [FIRST, BOTH] {
        assert_eq!(assert_wins(&against(40), optimal, 0.0, 0.0).chances.draws().endless, 1.0);
        // Waiting is as good as throwing, but it is slower, or at even odds never wins.
        for (accuracy, levels) in [(50, 1.5), (60, 1.4), (100, 1.0)] {
            let odds = assert_wins(&against(accuracy), optimal, f64::from(accuracy) / 100.0, 1e-12);
            assert!((odds.mean_levels().unwrap() - levels).abs() < 1e-9);
        }
    }
}

#[test]
fn a_stat_that_grows_for_ever_is_cut_off() {
    let moves = "Fighter,Move,Accuracy,Damage,Effect\nA,Swing,50,1 + rage,rage += 1\n\
                 A,Shout,,,rage += 2\nB,Jab,50,1,";
    assert_wins(&fight("Fighter,HP\nA,1\nB,1", moves, "alternate"), FIRST, 2.0 / 3.0, 1e-9);
}

#[test]
fn three_moves_that_beat_each_other_are_mixed() {
    let moves = "Fighter,Move,Accuracy,Damage\nEveryone,Rock,foe.choice = \"Scissors\",1\n\
                 ,Paper,foe.choice = \"Rock\",1\n,Scissors,foe.choice = \"Paper\",1";
    let fight = fight("Fighter,HP\nA,2\nB,1", moves, "simultaneous");
    assert_wins(&fight, BOTH, 0.75, 1e-9);
    let counsel = analysis::advise(&fight, Some(Side::B), &options(BOTH)).unwrap();
    assert_eq!((counsel.fighter, counsel.moves.len()), (1, 3));
    assert!(counsel.moves.iter().all(|one| (one.share - 1.0 / 3.0).abs() < 1e-9), "{counsel:?}");
    assert!(matches!(analysis::exact_odds(&fight, &options(BOTH)), Err(Error::Invalid { .. })));
}

#[test]
fn a_guessing_game_with_no_best_mix_gets_true_bounds() {
    // The runner wins as nearly surely as it likes, by running ever more rarely.
    let moves = "Fighter,Move,Uses,Priority,Accuracy,Damage\nRunner,Hide,,,,\n,Run,,,,1\n\
                 Guard,Wait,,,,\n,Throw,1,1,foe.choice = \"Run\",1";
    let fight = fight("Fighter,HP\nRunner,1\nGuard,1", moves, "simultaneous");
    let mut options = options(BOTH);
    options.limits.max_work = 100_000_000;
    let odds = analysis::odds(&fight, &options).unwrap();
    assert!(odds.chances.wins[0] + odds.chances.undecided >= 1.0 - 1e-9, "{:?}", odds.chances);
    assert!(matches!(odds.stop, Stop::Limit(_)));
}

#[test]
fn a_deadline_changes_the_advice_and_unusable_moves_say_why() {
    let moves = "Fighter,Move,When,Cost,Accuracy,Damage\nA,Jab,,,,1\n,Lunge,,,30,2\n\
                 ,Nova,,9,,2\n,Rally,hp < 2,,,\nB,Bite,,,,1";
    let fight = fight("Fighter,HP,PP\nA,2,5\nB,2,5", moves, "alternate");
    let mut options = options(FIRST);
    for (within, name, wins) in [(None, "Jab", 1.0), (Some(2), "Lunge", 0.3), (Some(3), "Jab", 1.0)]
    {
        options.within = within;
        let counsel = analysis::advise(&fight, None, &options).unwrap();
        let best = &counsel.moves[0];
        assert_eq!(
            (best.name.as_deref(), &best.targets[..], best.share),
            (Some(name), &[1][..], 1.0)
        );
        assert!((best.chances.wins[0] - wins).abs() < 1e-12, "{counsel:?}");
        let reasons: Vec<_> = counsel.unusable.iter().map(|(_, reason)| *reason).collect();
        assert_eq!(reasons, [Hindrance::Pp(9), Hindrance::When]);
    }
}

#[test]
fn copies_keep_their_own_places() {
    let moves = "Fighter,Move,Damage\nA,Hit,1\nRat,Bite,1";
    let fight = fight("Fighter,Count,HP\nA,,4\nRat,4,1", moves, "alternate");
    let odds = assert_wins(&fight, FIRST, 0.0, 0.0);
    let left: Vec<_> = odds.final_hp.iter().map(|spread| spread[0].0).collect();
    assert_eq!(left, [0, 0, 0, 1, 1]);
}

#[test]
fn a_fight_that_cannot_fit_names_what_multiplies_it() {
    let mut options = options(FIRST);
    options.limits.max_work = 500_000_000;
    let refusal = analysis::odds(&sample("melee").encounter().unwrap(), &options);
    let Err(Error::TooLarge { multipliers, .. }) = refusal else { panic!("{refusal:?}") };
    assert!(multipliers.iter().any(|one| one.name == "HP" && one.values > 1), "{multipliers:?}");
}

#[test]
fn an_export_counts_its_states_and_choices() {
    let fight = sample("skirmish").encounter().unwrap();
    for (optimal, check) in
        [([false; 2], "P=? [F \"first_wins\"]"), (FIRST, "Pmax=? [F \"first_wins\"]")]
    {
        let mut bytes = Vec::new();
        analysis::export_drn(&fight, &options(optimal), &mut bytes).unwrap().unwrap();
        let text = String::from_utf8(bytes).unwrap();
        let [states, choices] = ["\nstate ", "\taction "].map(|word| text.matches(word).count());
        assert!(text.lines().next().unwrap().ends_with(check));
        assert!(text.contains(&format!("@nr_states\n{states}\n@nr_choices\n{choices}\n")));
    }
    assert!(analysis::export_drn(&fight, &options(BOTH), &mut Vec::new()).is_err());
}
