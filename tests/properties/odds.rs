//! The odds under random play: floats, fractions, and every state's at once.

use battle_analysis::{Effort, Ending, OddsOptions, Play, exact_odds, odds, odds_from};
use battle_core::{Graph, Limits, Node, RBig};

use crate::naive::solve::{Positions, float, play};
use crate::naive::{Move, Size, Spot, duels};

const SMALL: Size = Size { attacks: 3, hp: 7, capped: false };

#[test]
fn odds_lie_within_the_naive_bounds() {
    let (mut settled, mut drawn) = (0, 0);
    for duel in duels(4, 120, SMALL) {
        let found = odds(&duel.fight(), &OddsOptions::default()).unwrap();
        let (chances, naive) = (found.chances, play(&duel, (duel.start, 0), 80, |_, _| None));
        let total = chances.wins[0] + chances.wins[1] + chances.draw + chances.undecided;
        assert!(chances.undecided <= 1e-12 && (total - 1.0).abs() < 1e-13, "{chances:?} {duel:?}");
        for side in 0..2 {
            let extra = chances.wins[side] - naive.wins[side];
            assert!(
                (-1e-12..=naive.going + 1e-12).contains(&extra),
                "{chances:?} {naive:?} {duel:?}"
            );
        }
        assert!(chances.draw <= naive.going + 1e-12, "{duel:?}");
        drawn += usize::from(chances.draw > 0.0);

        let ended = naive.wins[0] + naive.wins[1];
        if naive.going - chances.draw < 1e-12 && ended > 0.01 {
            settled += 1;
            assert!((found.mean_levels().unwrap() - naive.levels / ended).abs() < 1e-7, "{duel:?}");
            for side in (0..2).filter(|&side| naive.wins[side] > 0.001) {
                let hp = naive.hp[side] / naive.wins[side];
                assert!((found.remaining_hp[side].unwrap() / hp - 1.0).abs() < 1e-7, "{duel:?}");
            }
        }
    }
    assert!(settled > 50 && drawn > 10, "too few cases of each kind: {settled} and {drawn}");
}

#[test]
fn final_hp_matches_playing_every_state() {
    let mut options = OddsOptions::default();
    options.within = Some(24);
    for (case, mut duel) in duels(15, 160, SMALL).enumerate() {
        if case % 4 == 0 {
            // Large hits with no common factor, which the solver keeps in hash tables.
            duel.start.hp = [2500, 3100];
            for moves in &mut duel.moves {
                let steady =
                    Move { pp: -1, accuracy: 700, damage: (0, 0), first_usage: 0, crit: 0 };
                *moves = [701, 997].map(|hit| Move { damage: (hit, hit), ..steady }).into();
            }
        }
        let found = odds(&duel.fight(), &options).unwrap();
        let naive = play(&duel, (duel.start, 0), 24, |_, _| None);
        assert!(naive.final_hp_gap(&found.final_hp) < 1e-12, "{naive:?} {found:?} {duel:?}");
    }
}

#[test]
fn final_hp_sums_to_the_wins_and_averages_to_the_remaining_hp() {
    let mut spread = 0;
    for duel in duels(16, 80, SMALL) {
        // Running out of work midway through a turn must leave the tables in step.
        for (play, max_work) in
            [(Play::Random, u64::MAX), (Play::Random, 5000), (Play::Optimal, u64::MAX)]
        {
            let mut options = OddsOptions::default();
            (options.play[0], options.limits.max_work) = (play, max_work);
            let found = odds(&duel.fight(), &options).unwrap();
            for (side, table) in found.final_hp.iter().enumerate() {
                let table: Vec<_> = table.iter().copied().filter(|&(hp, _)| hp > 0).collect();
                let total: f64 = table.iter().map(|(_, chance)| chance).sum();
                let seen: f64 = found.knockouts.iter().map(|level| level[side]).sum();
                assert!((total - seen).abs() < 1e-13, "{found:?} {duel:?}");
                assert!(
                    max_work == 5000 || (total - found.chances.wins[side]).abs() < 1e-9,
                    "{duel:?}"
                );
                let hp: f64 = table.iter().map(|&(hp, chance)| f64::from(hp) * chance).sum();
                match found.remaining_hp[side] {
                    Some(mean) => assert!((hp / total / mean - 1.0).abs() < 1e-9, "{duel:?}"),
                    None => assert!(table.is_empty() || found.chances.undecided > 0.0, "{duel:?}"),
                }
                spread += usize::from(table.len() > 1);
            }
        }
    }
    assert!(spread > 50, "too few tables had several rows: {spread}");
}

#[test]
fn a_coarse_tolerance_or_little_work_still_gives_true_bounds() {
    for duel in duels(5, 100, SMALL) {
        let (fight, mut options) = (duel.fight(), OddsOptions::default());
        let fine = odds(&fight, &options).unwrap().chances;
        for (tolerance, max_work) in [(0.05, u64::MAX), (1e-5, u64::MAX), (1e-12, 5000)] {
            (options.tolerance, options.limits.max_work) = (Some(tolerance), max_work);
            let coarse = odds(&fight, &options).unwrap().chances;
            assert!(coarse.undecided <= tolerance || max_work == 5000, "{duel:?}");
            for ending in Ending::ALL {
                let (coarse, fine) = (coarse.of(ending), fine.of(ending));
                assert!(
                    (coarse.value - fine.value).abs() <= coarse.error + 1e-12,
                    "{ending:?} {duel:?}"
                );
            }
        }
    }
}

#[test]
fn odds_within_a_level_are_the_sum_over_the_tree() {
    for duel in duels(6, 100, SMALL) {
        let ((level, nodes), mut options) = (duel.tree(10, 1500), OddsOptions::default());
        options.within = Some(level);
        let exact = exact_odds(&duel.fight(), &options).unwrap();
        let floats = odds(&duel.fight(), &options).unwrap().chances;
        for side in 0..2 {
            let wins = nodes.iter().filter(|node| node.spot.winner() == Some(side));
            let expected = wins.fold(RBig::ZERO, |sum, node| sum + &node.chance);
            assert_eq!(exact.wins[side].as_ratio(), &expected, "{duel:?}");
            assert!((floats.wins[side] - float(&expected)).abs() < 1e-14, "{duel:?}");
        }
        assert!((floats.undecided - exact.undecided.to_f64()).abs() < 1e-14, "{duel:?}");
    }
}

#[test]
fn exact_odds_of_whole_fights_match_elimination() {
    let mut compared = 0;
    for duel in duels(7, 250, Size { attacks: 3, hp: 5, capped: false }) {
        let Some(positions) = Positions::of(&duel, 120) else { continue };
        compared += 1;
        let exact = exact_odds(&duel.fight(), &OddsOptions::default()).unwrap();
        let floats = odds(&duel.fight(), &OddsOptions::default()).unwrap().chances;
        for side in 0..2 {
            assert_eq!(exact.wins[side].as_ratio(), &positions.exact_win(side), "{duel:?}");
        }
        for (ending, exact) in
            Ending::ALL.into_iter().zip([&exact.wins[0], &exact.wins[1], &exact.draw])
        {
            let estimate = floats.of(ending);
            assert!((estimate.value - exact.to_f64()).abs() <= estimate.error + 1e-14, "{duel:?}");
            // What is claimed to be impossible or certain must be.
            assert!(estimate.error + estimate.value > 0.0 || exact.is_zero(), "{duel:?}");
            assert!(
                estimate.error + estimate.rest > 0.0 || exact.complement().is_zero(),
                "{duel:?}"
            );
        }
    }
    assert!(compared > 80, "too few battles were small enough: {compared}");
}

#[test]
fn the_shared_pass_matches_playing_from_each_state() {
    for duel in duels(8, 30, SMALL) {
        let graph = Graph::build(&duel.battle(), 8).unwrap();
        let vertices = (0..=graph.depth()).flat_map(|level| graph.vertices(level));
        let nodes: Vec<_> =
            vertices.map(|it| Node::Duel(graph.level(it), graph.state(it))).collect();
        let all =
            odds_from(&duel.fight(), &nodes, 1e-12, Effort::Full, &Limits::default()).unwrap();
        for level in (0..=graph.depth()).step_by(3).chain([graph.depth()]) {
            let vertex = graph.vertices(level).last().unwrap();
            let (spot, found) = (Spot::of(graph.state(vertex)), all[vertex.index()]);
            if let Some(winner) = spot.winner() {
                assert_eq!(found.wins[winner], 1.0);
                continue;
            }
            let naive = play(&duel, (spot, level), 50, |_, _| None);
            assert!((found.wins[0] + found.wins[1] + found.draw - 1.0).abs() < 2e-12, "{duel:?}");
            for side in 0..2 {
                let extra = found.wins[side] - naive.wins[side];
                assert!((-2e-12..=naive.going + 2e-12).contains(&extra), "{spot:?} {duel:?}");
            }
        }
    }
}
