//! A healer who mends as fast as it is hurt, so that best play has loops that settle slowly.

use battle_analysis::{self as analysis, Chances, Ending, OddsOptions, Stop};
use battle_core::{Book, Encounter, Side};

use super::best_play::options;

const MAGE: usize = 24;
const ORC: usize = 30;

/// `max_pp` is a cell, which may be blank.
fn fight(max_pp: &str) -> Encounter {
    let fighters = format!("Fighter,HP,PP,Max PP\nMage,{MAGE},8,{max_pp}\nOrc,{ORC},0,");
    let moves = "Fighter,Move,PP,Accuracy,Damage,Heal\nMage,Staff,,70,1d4,\n,Mend,-2,,,5..8\n\
                 ,Rest,4,,,\nOrc,Axe,,65,1d10,";
    Book::from_csv("healer", [("Fighters", &*fighters), ("Moves", moves)]).encounter().unwrap()
}

fn within_work(max_work: u64) -> OddsOptions {
    let mut options = options([true, false]);
    options.limits.max_work = max_work;
    options
}

/// The mage's best chance after opening with Staff, Mend and Rest, by plain value iteration.
fn naive(max_pp: usize) -> [f64; 3] {
    // By the orc's HP, the mage's, and its PP: the chance when it is the orc's turn.
    let mut waiting = vec![vec![vec![0.0; max_pp + 1]; MAGE + 1]; ORC + 1];
    waiting[0] = vec![vec![1.0; max_pp + 1]; MAGE + 1];
    let moves = |waiting: &[Vec<Vec<f64>>], orc: usize, hp: usize, pp: usize| {
        let hits = (1..=4).map(|damage| waiting[orc.saturating_sub(damage)][hp][pp]);
        let mends = (5..=8).filter(|_| pp >= 2).map(|by| waiting[orc][MAGE.min(hp + by)][pp - 2]);
        let staff = 0.3 * waiting[orc][hp][pp] + 0.7 * hits.sum::<f64>() / 4.0;
        [staff, mends.sum::<f64>() / 4.0, waiting[orc][hp][max_pp.min(pp + 4)]]
    };
    for orc in 1..=ORC {
        let (mut best, mut change) = (vec![vec![0.0; max_pp + 1]; MAGE + 1], 1.0);
        while std::mem::take(&mut change) > 1e-14 {
            for (hp, pp) in (1..=MAGE).flat_map(|hp| (0..=max_pp).rev().map(move |pp| (hp, pp))) {
                let new = moves(&waiting, orc, hp, pp).into_iter().fold(0.0, f64::max);
                change = f64::max(change, new - std::mem::replace(&mut best[hp][pp], new));
                let hurt = (1..=10).map(|damage| best[hp.saturating_sub(damage)][pp]);
                waiting[orc][hp][pp] = 0.35 * new + 0.065 * hurt.sum::<f64>();
            }
        }
    }
    moves(&waiting, ORC, MAGE, 8)
}

fn best(each: [f64; 3]) -> f64 {
    each.into_iter().fold(0.0, f64::max)
}

#[track_caller]
fn assert_close(found: &Chances, expected: f64) {
    let is_close = (found.wins[0] - expected).abs() < 1e-9 && found.undecided < 1e-9;
    assert!(is_close && (found.wins[1] + expected - 1.0).abs() < 1e-9, "{found:?} for {expected}");
}

#[test]
fn slow_loops_settle() {
    let odds = analysis::odds(&fight("40"), &within_work(2_000_000_000)).unwrap();
    assert_close(&odds.chances, best(naive(40)));
    assert!(odds.stop == Stop::Settled && odds.mean_rounds.is_some(), "{:?}", odds.stop);
}

#[test]
fn a_fight_too_long_to_follow_gives_its_chances_alone() {
    let (fight, options, expected) = (fight("40"), within_work(400_000_000), naive(40));
    let odds = analysis::odds(&fight, &options).unwrap();
    assert_close(&odds.chances, best(expected));
    assert_ne!(odds.stop, Stop::Settled);
    assert_eq!((odds.mean_levels(), odds.mean_rounds, odds.remaining_hp), (None, None, [None; 2]));

    let counsel = analysis::advise(&fight, None, &options).unwrap();
    for (name, expected) in ["Staff", "Mend", "Rest"].into_iter().zip(expected) {
        let one = counsel.moves.iter().find(|one| one.name.as_deref() == Some(name)).unwrap();
        assert_close(&one.chances, expected);
    }
}

#[test]
fn the_foe_of_picks_that_fall_short_may_win_less_than_it_seems_to() {
    // With no ceiling the mage does at least this well, and the picks stop at a lower frontier.
    let least = best(naive(40));
    let chances = analysis::odds(&fight(""), &within_work(400_000_000)).unwrap().chances;
    assert!(chances.wins[1] > 1.0 - least + 1e-6, "the picks are too good to tell: {chances:?}");
    let [mage, orc] = Side::BOTH.map(|side| chances.of(Ending::Win(side)).bounds());
    assert!(mage[1] >= least && orc[0] <= 1.0 - least, "{mage:?} {orc:?} for {least}");
}
