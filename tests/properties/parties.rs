//! The engine against the naive interpreter, on books with reserves, reactions, cards and the like.

use battle_analysis::{Method, OddsOptions, Stop, odds};
use battle_core::Error;

use super::best_play::options;
use super::books::{assert_same_odds, both, shown};
use super::survey::{assert_share, survey};
use crate::naive::book::{self as naive, Sheets, random::party_books};

const MAX_NODES: usize = 300;

fn for_each_book<T>(first_seed: u64, count: usize, compare: impl Fn(u64, &Sheets) -> T) -> Vec<T> {
    survey(party_books(first_seed, count), shown, compare)
}

/// The odds of the first so many levels, as many as the naive interpreter can afford.
pub fn first_levels(plain: &naive::Book) -> (u32, naive::Odds) {
    let within = |levels: u32| Some((levels, plain.odds_within(levels as usize, MAX_NODES)?));
    [8, 2, 0].into_iter().find_map(within).unwrap()
}

#[test]
fn scripted_play_matches_the_naive_interpreter() {
    let results = for_each_book(1000, 200, |_, sheets| {
        let (fight, plain) = both(sheets);
        let mut options = OddsOptions::default();
        options.method = Method::Exact;
        let expected = plain.odds(MAX_NODES).unwrap_or_else(|| {
            let (levels, odds) = first_levels(&plain);
            options.within = Some(levels);
            odds
        });
        let found = odds(&fight, &options).unwrap();
        assert_same_odds(&found, &expected, sheets);
        assert!(options.within.is_some() || found.chances.undecided <= 1e-12, "{found:?}");
        (options.within.is_none(), expected)
    });
    assert_share(&results, 0.75, "followed to the end", |(is_whole, _)| *is_whole);
    assert_share(&results, 0.03, "endless", |(_, odds)| odds.endless > 0.0);
    assert_share(&results, 0.03, "lost by both", |(_, odds)| odds.both_fall > 0.0);
}

/// How the naive interpreter could check a value of best play.
#[derive(PartialEq)]
enum Check {
    Exact,
    /// A side can stall, so the value is a limit.
    AsFatigueVanishes,
    Bounded,
    TooLargeForBoth,
}

fn assert_same_best_play(first_seed: u64, optimal: [bool; 2]) {
    let checks = for_each_book(first_seed, 100, |_, sheets| {
        let (fight, plain) = both(sheets);
        let (contest, mut options) = (plain.contest(optimal, MAX_NODES / 2), options(optimal));
        if !contest.is_whole() {
            options.limits.max_work = 50_000_000;
        }
        let found = match odds(&fight, &options) {
            Err(Error::TooLarge { .. }) if !contest.is_whole() => return Check::TooLargeForBoth,
            found => found.unwrap(),
        };
        let (value, error) =
            (found.chances.wins[0] - found.chances.wins[1], found.chances.undecided);
        let [low, high] = contest.bounds(300);
        let case = format!("{value} for {low} to {high}, {optimal:?} {:?}", found.summary());
        assert!((low - error - 1e-11..=high + error + 1e-11).contains(&value), "{case}");

        // Where a guessing game can go on for ever, a best mix may not exist.
        let is_mixed = fight.is_simultaneous() && optimal == [true; 2];
        if !contest.is_whole() || (is_mixed && high - low >= 1e-9) {
            return Check::Bounded;
        }
        assert!(error <= 1e-9 && found.stop == Stop::Settled, "{case}");
        assert!(found.exploitability.is_none_or(|gain| gain <= 1e-6), "{case}");
        if high - low < 1e-9 {
            return Check::Exact;
        }
        let limit = contest.value_as_fatigue_vanishes();
        assert!((value - limit).abs() <= 1e-6, "{limit} as fatigue vanishes; {case}");
        Check::AsFatigueVanishes
    });
    assert_share(&checks, 0.5, "checked exactly", |check| *check == Check::Exact);
    assert_share(&checks, 0.85, "answered", |check| *check != Check::TooLargeForBoth);
}

#[test]
fn best_play_by_the_first_side_matches_the_naive_interpreter() {
    assert_same_best_play(100_000, [true, false]);
}

#[test]
fn best_play_by_the_second_side_matches_the_naive_interpreter() {
    assert_same_best_play(200_000, [false, true]);
}

#[test]
fn best_play_by_both_sides_matches_the_naive_interpreter() {
    assert_same_best_play(300_000, [true, true]);
}

#[test]
fn simulation_comes_within_its_interval_of_the_naive_interpreter() {
    const RUNS: u64 = 1000;
    let covered = for_each_book(400_000, 100, |seed, sheets| {
        let (fight, plain) = both(sheets);
        // The limit on levels keeps endless fights short.
        let (levels, expected) = first_levels(&plain);
        let mut options = OddsOptions::default();
        (options.method, options.within) = (Method::Simulate, Some(levels));
        (options.runs, options.seed) = (Some(RUNS), seed);
        let found = odds(&fight, &options).unwrap();
        let (chances, draws) = (found.chances, found.chances.draws());
        for (share, truth, what) in [
            (chances.wins[0], expected.wins[0], "first"),
            (chances.wins[1], expected.wins[1], "second"),
            (draws.both_fall, expected.both_fall, "both fall"),
            (draws.time_up, expected.time_up, "time up"),
        ] {
            let deviation = (truth * (1.0 - truth).abs() / RUNS as f64).sqrt();
            let allowed = if truth == 0.0 { 0.0 } else { 5.0 * deviation + 5.0 / RUNS as f64 };
            assert!((share - truth).abs() <= allowed, "{what}: {share} for {truth} by {levels}");
        }
        let mut intervals = found.sample.unwrap().wins.into_iter().zip(expected.wins);
        intervals.all(|([low, high], truth)| (low - 1e-9..=high + 1e-9).contains(&truth))
    });
    // Each of a book's two intervals may miss one time in a hundred.
    assert_share(&covered, 0.95, "within both intervals", |&is_covered| is_covered);
}
