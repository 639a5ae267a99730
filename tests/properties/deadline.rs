//! Advice aimed at a deadline, and odds from a later level.

use battle_analysis::{OddsOptions, advise, exact_odds, odds};

use super::optimal::{attack, options};
use crate::naive::solve::{play, wins_by};
use crate::naive::{Size, duels};

#[test]
fn advice_for_a_deadline_matches_looking_ahead() {
    let mut hopeful = 0;
    for (duel, case) in duels(30, 150, Size { attacks: 3, hp: 6, capped: false }).zip(0_u32..) {
        // A few deadlines are far enough to be brought nearer.
        let (level, is_foe_optimal) = (case % 4, case % 3 == 0);
        let is_small = duel.max_pp.is_some_and(|most| most < 8) && duel.start.hp[0] < 20;
        let last = level + if is_small { 52 } else { 1 + case % 9 };
        let (me, naive) = (duel.actor(level), wins_by(&duel, level, last, is_foe_optimal));
        let mut asked = options([is_foe_optimal; 2]);
        (asked.level, asked.within) = (level, Some(last));
        let found = advise(&duel.fight(), None, &asked).unwrap().moves;

        assert_eq!(found.len(), naive.len());
        let attacks: Vec<_> = duel.options(duel.start, level).iter().map(|o| o[0].0.0).collect();
        for advice in &found {
            let naive = naive[attacks.iter().position(|&at| at == attack(&advice.name)).unwrap()];
            let error = advice.chances.past_limit().error;
            assert!(error <= 1e-9, "{advice:?} {duel:?}");
            assert!((advice.chances.wins[me] - naive).abs() <= error + 1e-11, "{case} {duel:?}");
        }
        assert!(found.is_sorted_by(|a, b| a.chances.wins[me] >= b.chances.wins[me] - 1e-11));
        hopeful += usize::from(found[0].chances.wins[me] > 0.0);
    }
    assert!(hopeful > 50, "too few cases could be won in time: {hopeful}");
}

#[test]
fn odds_from_a_later_level_match_playing_from_it() {
    for (duel, case) in duels(31, 100, Size { attacks: 3, hp: 5, capped: false }).zip(0_u32..) {
        let (fight, level, mut asked) = (duel.fight(), case % 8, OddsOptions::default());
        (asked.level, asked.within) = (level, Some(level + 9));
        let played = play(&duel, (duel.start, level), 9, |_, _| None);
        let (found, exact) = (odds(&fight, &asked).unwrap(), exact_odds(&fight, &asked).unwrap());
        for side in 0..2 {
            assert!((found.chances.wins[side] - played.wins[side]).abs() < 1e-12, "{duel:?}");
            assert!((exact.wins[side].to_f64() - played.wins[side]).abs() < 1e-12, "{duel:?}");
        }
        let levels = found.mean_levels().unwrap_or(0.0) * (played.wins[0] + played.wins[1]);
        assert!((levels - played.levels).abs() < 1e-10, "{duel:?}");

        let mut asked = options([true; 2]);
        asked.level = level;
        let best = advise(&fight, None, &asked).unwrap().moves[0].chances.wins;
        let [a, b] = odds(&fight, &asked).unwrap().chances.wins;
        assert!((a - b - best[0] + best[1]).abs() < 1e-8, "{duel:?}");
    }
}
