//! The solvers for large battles, put to small ones.

use battle_analysis::forced::{odds_as_waves, rolling_advice, rolling_odds};
use battle_analysis::{OddsOptions, Play, Stop, advise, odds};
use battle_core::Battle;

use super::optimal::{PLAYS, options};
use crate::naive::solve::{Positions, play, value_bounds};
use crate::naive::{Duel, Move, Size, duels};

#[test]
fn a_rolling_grid_has_the_naive_value_even_where_one_side_can_stall() {
    let mut solved = 0;
    for (duel, optimal) in
        duels(20, 300, Size { attacks: 3, hp: 5, capped: true }).zip(PLAYS.into_iter().cycle())
    {
        let Some(found) = rolling_odds(&duel.battle(), &options(optimal)).unwrap() else {
            continue;
        };
        let Some(positions) = Positions::of(&duel, 400) else { continue };
        let ([a, b], naive) = (found.chances.wins, positions.value(optimal));
        assert!((a - b - naive).abs() < 5e-5, "{a} {b} {naive} {optimal:?} {duel:?}");
        solved += 1;
    }
    assert!(solved > 100, "too few cases were sure to end: {solved}");
}

/// A may rest, and needs many dear blows within eleven turns. So looking ahead is exact.
fn hoarder(mut duel: Duel) -> Duel {
    let steady =
        |pp, damage| Move { pp, accuracy: 1000, damage: (damage, damage), first_usage: 0, crit: 0 };
    let blow = Move { accuracy: 800, ..steady(-2, 5) };
    duel.moves[0].retain(|one| one.damage.1 < 5);
    duel.moves = [[&duel.moves[0][..], &[steady(2, 0), blow]].concat(), vec![steady(0, 1)]];
    (duel.start.hp, duel.start.pp, duel.max_pp) = ([11, 30], [1, 0], None);
    duel
}

#[test]
fn the_bounds_of_a_rolling_grid_hold_however_tight_the_limits() {
    let mut loosened = 0;
    for duel in duels(21, 25, Size { attacks: 3, hp: 1, capped: false }).map(hoarder) {
        let [exact, _] = value_bounds(&duel, [true, false], 24);
        for (work, memory) in [(30, 30), (24, 30), (23, 30), (22, 30), (30, 18), (30, 17), (30, 16)]
        {
            let mut options = options([true, false]);
            (options.limits.max_work, options.limits.max_memory) = (1 << work, 1 << memory);
            let Ok(found) = rolling_odds(&duel.battle(), &options) else { continue };
            let (chances, stop) = found.map(|odds| (odds.chances, odds.stop)).unwrap();
            let miss = (chances.wins[0] - (1.0 + exact) / 2.0).abs();
            assert!(miss <= chances.undecided + 1e-13, "{chances:?} {exact} {duel:?}");
            assert!(stop != Stop::Settled || chances.undecided <= 1e-9, "{chances:?} {duel:?}");
            loosened += usize::from(stop != Stop::Settled);
        }
    }
    assert!(loosened > 0, "no case met a limit");
}

#[test]
fn squares_left_out_of_a_band_change_no_value() {
    let mut banded = 0;
    for (hp, optimal) in [([600, 800], 0), ([900, 550], 1), ([500, 1000], 0), ([1000, 640], 1)] {
        let battle = Battle::builtin().with_hp(hp).unwrap();
        let mut options = options([optimal == 0, optimal == 1]);
        let whole = rolling_odds(&battle, &options).unwrap().unwrap().chances;
        let mut tightest_first = (0..12).rev().filter_map(|step| {
            options.limits.max_memory = (1e8 / 1.3_f64.powi(step)) as u64;
            rolling_odds(&battle, &options).ok().flatten()
        });
        let found = tightest_first.find(|found| found.chances.undecided <= 1e-6).unwrap();
        let miss = (found.chances.wins[0] - whole.wins[0]).abs();
        assert!(miss <= found.chances.undecided + whole.undecided, "{found:?} {whole:?}");
        banded += usize::from(found.mean_levels().is_none());
    }
    assert!(banded >= 3, "only {banded} had room for values alone");
}

/// A sure winner loses the PP past its hoarding limit, which can make it a hair slower. Nothing
/// else may differ.
fn assert_as_quick([found, whole]: [f64; 2], duel: &Duel, options: &OddsOptions) {
    let hoards = |side: usize| {
        options.play[side] == Play::Optimal && duel.moves[side].iter().any(|one| one.pp > 0)
    };
    let delay = if duel.max_pp.is_none() && (0..2).any(hoards) { 1e-3 * whole } else { 0.0 };
    let is_equal = (-1e-5..1e-5 + delay).contains(&(found - whole));
    assert!(is_equal, "{found} levels for {whole}: {options:?} {duel:?}");
}

#[test]
fn a_rolling_grid_breaks_ties_as_a_whole_board_does() {
    let mut solved = 0;
    for (duel, optimal) in
        duels(22, 300, Size { attacks: 4, hp: 7, capped: false }).zip(PLAYS.into_iter().cycle())
    {
        let (battle, mut options) = (duel.battle(), options(optimal));
        let Some(found) = rolling_odds(&battle, &options).unwrap() else { continue };
        let whole = odds(&duel.fight(), &options).unwrap();
        assert!(found.chances.undecided <= 1e-9, "{:?} {duel:?}", found.chances);
        let error = found.chances.undecided + whole.chances.undecided + 1e-13;
        assert!((found.chances.wins[0] - whole.chances.wins[0]).abs() <= error, "{duel:?}");
        assert_as_quick([&found, &whole].map(|odds| odds.mean_levels().unwrap()), &duel, &options);
        for side in 0..2 {
            let hp = |chances: &[(u32, f64)]| {
                chances.iter().map(|&(hp, p)| f64::from(hp) * p).sum::<f64>()
            };
            let gap = hp(&found.final_hp[side]) - hp(&whole.final_hp[side]);
            // A slower win shows in the winner's HP, as does a sure loser who strikes where it
            // could stand still.
            let may_stand_still = optimal[1 - side]
                && duel.moves[1 - side].iter().any(|one| one.pp >= 0 && one.damage.1 == 0);
            let is_slower = found.mean_levels().unwrap() > whole.mean_levels().unwrap() + 1e-7;
            let is_explained = is_slower || may_stand_still && gap < 0.0;
            assert!(gap.abs() < 1e-4 || is_explained, "{gap} {optimal:?} {duel:?}");
        }

        options.level = solved % 3;
        options.play[duel.actor(options.level)] = Play::Optimal;
        solved += 1;
        let Some(found) = rolling_advice(&battle, &options).unwrap() else { continue };
        for (found, whole) in found.iter().zip(advise(&duel.fight(), None, &options).unwrap().moves)
        {
            assert!((found.chances.wins[0] - whole.chances.wins[0]).abs() < 1e-8, "{duel:?}");
            let lengths = [found.mean_levels, whole.mean_levels].map(Option::unwrap);
            assert_as_quick(lengths, &duel, &options);
        }
    }
    assert!(solved > 100, "too few cases were sure to end: {solved}");
}

#[test]
fn waves_give_the_odds_of_playing_it_out() {
    let mut solved = 0;
    let narrow = |duel: &Duel| duel.start.hp.iter().all(|&hp| hp < 100);
    for duel in duels(23, 120, Size { attacks: 3, hp: 8, capped: false }).filter(narrow) {
        let mut options = OddsOptions::default();
        (options.within, options.tolerance) = (Some(24), Some(1e-9));
        let Some(found) = odds_as_waves(&duel.battle(), &options).unwrap() else { continue };
        let played = play(&duel, (duel.start, 0), 24, |_, _| None);
        for side in 0..2 {
            assert!((found.chances.wins[side] - played.wins[side]).abs() < 1e-9, "{duel:?}");
            let hp = found.remaining_hp[side].unwrap_or(0.0) * found.chances.wins[side];
            assert!((hp - played.hp[side]).abs() < 1e-7, "{duel:?}");
        }
        assert!(played.final_hp_gap(&found.final_hp) < 1e-9, "{found:?} {played:?} {duel:?}");
        solved += 1;
    }
    assert!(solved > 30, "too few cases could use waves: {solved}");
}
