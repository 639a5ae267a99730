//! Optimal play, and following its advice.

use std::collections::HashMap;

use battle_analysis::{Ending, OddsOptions, Play, advise, exact_odds, odds};

use crate::naive::solve::{Positions, play, value_bounds};
use crate::naive::{Duel, Move, Size, duels};

pub const PLAYS: [[bool; 2]; 3] = [[true, false], [false, true], [true, true]];

pub fn options(optimal: [bool; 2]) -> OddsOptions {
    let mut options = OddsOptions::default();
    options.play = optimal.map(|optimal| if optimal { Play::Optimal } else { Play::Random });
    options
}

/// The index of the attack with a name, which is `m` and that index.
pub fn attack(name: &Option<String>) -> Option<usize> {
    name.as_ref().map(|name| name[1..].parse().unwrap())
}

#[test]
fn values_lie_within_the_bounds_of_looking_ahead() {
    let mut tight = 0;
    for (duel, optimal) in
        duels(10, 120, Size { attacks: 3, hp: 6, capped: false }).zip(PLAYS.into_iter().cycle())
    {
        let found = odds(&duel.fight(), &options(optimal)).unwrap().chances;
        let ([low, high], value) =
            (value_bounds(&duel, optimal, 26), found.wins[0] - found.wins[1]);
        assert!(found.undecided <= 1e-9, "{found:?} {duel:?}");
        assert!(
            (low - 1e-9..=high + 1e-9).contains(&value),
            "{value} {low} {high} {optimal:?} {duel:?}"
        );
        tight += usize::from(high - low < 1e-5);
    }
    assert!(tight > 50, "too few cases had tight bounds: {tight}");
}

#[test]
fn values_are_right_where_saving_up_pp_matters() {
    let steady =
        |pp, damage| Move { pp, accuracy: 1000, damage: (damage, damage), first_usage: 0, crit: 0 };
    for mut duel in duels(14, 40, Size { attacks: 3, hp: 1, capped: false }) {
        // A may rest, has eleven turns, and needs many dear blows. So looking ahead is exact.
        let blow = Move { accuracy: 800, ..steady(-2, 5) };
        duel.moves[0].retain(|one| one.damage.1 < 5);
        duel.moves = [[&duel.moves[0][..], &[steady(2, 0), blow]].concat(), vec![steady(0, 1)]];
        (duel.start.hp, duel.start.pp, duel.max_pp) = ([11, 30], [1, 0], None);
        let [exact, _] = value_bounds(&duel, [true, false], 24);
        let found = odds(&duel.fight(), &options([true, false])).unwrap().chances;
        assert!((found.wins[0] - found.wins[1] - exact).abs() < 1e-9, "{found:?} {exact} {duel:?}");
    }
}

#[test]
fn values_match_a_vanishing_discount_even_where_both_can_stall() {
    let mut drawn = 0;
    for (duel, optimal) in
        duels(11, 300, Size { attacks: 3, hp: 5, capped: true }).zip(PLAYS.into_iter().cycle())
    {
        let Some(positions) = Positions::of(&duel, 400) else { continue };
        let found = odds(&duel.fight(), &options(optimal)).unwrap().chances;
        let (naive, value) = (positions.value(optimal), found.wins[0] - found.wins[1]);
        assert!((value - naive).abs() < 5e-5, "{value} {naive} {optimal:?} {duel:?}");
        drawn += usize::from(found.draw > 0.0);

        let exact = exact_odds(&duel.fight(), &options(optimal)).unwrap();
        for (ending, exact) in
            Ending::ALL.into_iter().zip([&exact.wins[0], &exact.wins[1], &exact.draw])
        {
            let estimate = found.of(ending);
            assert!(
                (estimate.value - exact.to_f64()).abs() <= estimate.error + 1e-13,
                "{optimal:?} {duel:?}"
            );
        }
    }
    assert!(drawn > 20, "too few cases had draws: {drawn}");
}

#[test]
fn following_the_advice_reaches_the_promised_odds() {
    for (duel, optimal) in
        duels(12, 75, Size { attacks: 3, hp: 5, capped: false }).zip(PLAYS.into_iter().cycle())
    {
        let mut options = options(optimal);
        let promised = odds(&duel.fight(), &options).unwrap().chances;
        let mut advised = HashMap::new();
        let played = play(&duel, (duel.start, 0), 40, |spot, level| {
            // Every FirstUsage is at most 6, so later levels differ only in who acts.
            let level = level.min(6 + level % 2);
            optimal[duel.actor(level)].then(|| {
                *advised.entry((spot, level)).or_insert_with(|| {
                    let position = Duel { start: spot, ..duel.clone() };
                    let mut options = options;
                    options.level = level;
                    let best =
                        attack(&advise(&position.fight(), None, &options).unwrap().moves[0].name);
                    duel.options(spot, level)
                        .iter()
                        .position(|option| option[0].0.0 == best)
                        .unwrap()
                })
            })
        });

        options.within = Some(40);
        let found = odds(&duel.fight(), &options).unwrap();
        assert!(played.final_hp_gap(&found.final_hp) < 1e-8, "{played:?} {found:?} {duel:?}");
        let by_then = found.chances;
        let exact = exact_odds(&duel.fight(), &options).unwrap();
        for side in 0..2 {
            assert!(
                (played.wins[side] - by_then.wins[side]).abs() < 1e-8,
                "{played:?} {by_then:?} {optimal:?} {duel:?}"
            );
            assert!((exact.wins[side].to_f64() - by_then.wins[side]).abs() < 1e-8, "{duel:?}");
            assert!(
                promised.wins[side] - played.wins[side] < played.going - promised.draw + 1e-8,
                "{duel:?}"
            );
        }
    }
}
