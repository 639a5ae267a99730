//! Best play on books against the naive interpreter, and against the duel's solvers.

use battle_analysis::{self as analysis, Ending, OddsOptions, Play, Stop};
use battle_core::{Book, Error, Side};

use crate::naive::book::{self as naive, random::books};
use crate::naive::{Size, duels};

const PLAYS: [[bool; 2]; 3] = [[true, false], [false, true], [true, true]];

pub fn options(optimal: [bool; 2]) -> OddsOptions {
    let mut options = OddsOptions::default();
    options.play = optimal.map(|optimal| if optimal { Play::Optimal } else { Play::Random });
    options.has_no_shortcuts = true;
    options
}

/// Any other error fails the test.
fn unless_too_large<T>(result: Result<T, Error>) -> Option<T> {
    match result {
        Err(Error::TooLarge { .. }) => None,
        result => Some(result.unwrap()),
    }
}

#[test]
fn values_and_mixes_match_the_naive_interpreter() {
    let (mut tight, mut stalling, mut mixed, mut large, mut refused) = (0, 0, 0, 0, 0);
    for (sheets, optimal) in books(21, 240).zip(PLAYS.into_iter().cycle()) {
        let contest = naive::Book::parse(&sheets).contest(optimal, 300);
        let fight = Book::from_csv("random", sheets.clone()).encounter().unwrap();
        let mut options = options(optimal);
        if !contest.is_whole() {
            options.limits.max_work = 50_000_000;
        }
        let found = match analysis::odds(&fight, &options) {
            Err(Error::TooLarge { .. }) if !contest.is_whole() => {
                refused += 1;
                continue;
            }
            found => found.unwrap(),
        };
        let (value, error) =
            (found.chances.wins[0] - found.chances.wins[1], found.chances.undecided);
        let [low, high] = contest.bounds(300);
        let case = format!("{value} for {low} to {high}, {optimal:?} {found:?}\n{sheets:?}");
        assert!((low - error - 1e-11..=high + error + 1e-11).contains(&value), "{case}");
        assert_eq!(found.exploitability.is_some(), fight.is_simultaneous(), "{case}");
        if !contest.is_whole() {
            large += usize::from(high - low < 1.0);
            continue;
        }
        let is_mixed = fight.is_simultaneous() && optimal == [true; 2];
        if high - low < 1e-9 || !is_mixed {
            assert!(error <= 1e-9 && found.stop == Stop::Settled, "{case}");
            assert!(found.exploitability.is_none_or(|gain| gain <= 1e-6), "{case}");
        }
        if high - low < 1e-9 {
            (tight, mixed) = (tight + 1, mixed + usize::from(is_mixed));
        } else if !is_mixed {
            let naive = contest.value_as_fatigue_vanishes();
            assert!((value - naive).abs() <= 1e-6, "{naive} as fatigue vanishes; {case}");
            stalling += 1;
        }
    }
    assert!(tight > 80 && stalling > 2 && mixed > 4, "{tight} {stalling} {mixed}");
    assert!(large > 10 && refused < 40, "{large} large fights were bounded, {refused} refused");
}

#[test]
fn fractions_advice_and_hurried_bounds_agree_with_the_odds() {
    let mut compared = 0;
    for (sheets, optimal) in books(22, 90).zip(PLAYS.into_iter().cycle()) {
        let fight = Book::from_csv("random", sheets.clone()).encounter().unwrap();
        let mut options = options(optimal);
        options.limits.max_work = 50_000_000;
        let Some(found) = unless_too_large(analysis::odds(&fight, &options)) else { continue };
        let (found, value) = (found.chances, |wins: [f64; 2]| wins[0] - wins[1]);
        let slack = 1e-8 + found.undecided;
        let has_fractions = optimal != [true; 2] || !fight.is_simultaneous();
        if has_fractions
            && let Some(exact) = unless_too_large(analysis::exact_odds(&fight, &options))
        {
            let off = (exact.wins[0].to_f64() - found.wins[0]).abs();
            assert!(off < 1e-9 + found.undecided, "{sheets:?}");
            compared += 1;
        }
        let is_one_pick = fight.roots(&options.limits).unwrap().len() == 1;
        if let (true, Ok(counsel)) = (is_one_pick, analysis::advise(&fight, None, &options)) {
            let shares = counsel.moves.iter().map(|one| (one.share, value(one.chances.wins)));
            let (all, mean) = shares.fold((0.0, 0.0), |(a, m), (p, v)| (a + p, m + p * v));
            let side = fight.fighters().nth(counsel.fighter).unwrap().1;
            assert!((all - 1.0).abs() < 1e-12, "{counsel:?}\n{sheets:?}");
            if optimal[side] && counsel.stop == Stop::Settled {
                assert!((mean - value(found.wins)).abs() < slack, "{counsel:?}\n{sheets:?}");
            }
        }
        for max_work in [100_000, 1_000_000] {
            options.limits.max_work = max_work;
            let Some(rough) = unless_too_large(analysis::odds(&fight, &options)) else { continue };
            let rough = rough.chances;
            let off = (value(rough.wins) - value(found.wins)).abs();
            let says_nothing = rough.undecided.max(found.undecided) == 1.0;
            assert!(off <= rough.undecided + slack || says_nothing, "{sheets:?}");
            // Where a draw is on offer, only wins minus losses is bounded.
            for side in Side::BOTH.into_iter().filter(|_| found.draw + rough.draw == 0.0) {
                let [low, high] = rough.of(Ending::Win(side)).bounds();
                let holds = (low - slack..=high + slack).contains(&found.wins[side]);
                assert!(holds, "{rough:?}\n{found:?}\n{sheets:?}");
            }
        }
    }
    assert!(compared > 30, "only {compared} were compared");
}

#[test]
fn the_general_engine_matches_the_duels_solvers() {
    let size = Size { attacks: 3, hp: 9, capped: true };
    for (duel, optimal) in duels(23, 150, size).zip(PLAYS.into_iter().cycle()) {
        let (fight, mut options) = (duel.fight(), options(optimal));
        let found = analysis::odds(&fight, &options).unwrap();
        options.has_no_shortcuts = false;
        let expected = analysis::odds(&fight, &options).unwrap();
        let near = |a: f64, b: f64, within: f64| {
            assert!((a - b).abs() <= within, "{found:?}\n{expected:?}\n{optimal:?} {duel:?}");
        };
        (0..2).for_each(|side| near(found.chances.wins[side], expected.chances.wins[side], 3e-9));
        near(found.chances.undecided, 0.0, 1e-9);
        if expected.chances.draw < 0.99 {
            near(found.mean_levels().unwrap(), expected.mean_levels().unwrap(), 1e-4);
        }
    }
}
