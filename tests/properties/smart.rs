//! Smart play that is learnt, against exact figures.

use std::collections::HashMap;

use battle_analysis::{Guide, Method, OddsOptions, Play, odds, with_guide};
use battle_core::{Book, Encounter, End, Limits, Position, Side};

use crate::naive::book::{self as naive, random::party_books};

fn learning(side: Side, seed: u64, effort: u64, runs: u64) -> OddsOptions {
    let mut options = OddsOptions::default();
    (options.play[side], options.method, options.seed) = (Play::Smart, Method::Simulate, seed);
    (options.effort, options.runs) = (Some(effort), Some(runs));
    options.limits.max_work = 300_000_000;
    options
}

/// The first side's chance to win when it picks as the guide does, in a fight that has no circles.
fn exact_win(
    fight: &Encounter,
    guide: &dyn Guide,
    position: &Position,
    known: &mut HashMap<Position, f64>,
) -> f64 {
    let key = fight.essence(position);
    if let Some(end) = position.end() {
        return f64::from(end == End::Win(Side::A.into()));
    } else if let Some(&win) = known.get(&key) {
        return win;
    }
    let mut win = 0.0;
    for gambit in fight.gambits(position, &Limits::default()).unwrap() {
        let own = guide.share(position, &gambit.deeds[0]).unwrap_or(gambit.shares[0].to_f64());
        for step in gambit.outcomes.iter().map(|outcome| &outcome.step) {
            let chance = own * gambit.shares[1].to_f64() * step.chance.to_f64();
            win += chance * exact_win(fight, guide, &step.position, known);
        }
    }
    known.insert(key, win);
    win
}

#[test]
fn the_interval_covers_the_exact_worth_of_the_play_that_was_learnt() {
    const SEEDS: u64 = 150;
    let moves = "Fighter,Move,Accuracy,Damage\nAda,Jab,,d2\n,Swing,50,d6\nBo,Hit,,d3";
    let book = Book::from_csv("duel", [("Fighters", "Fighter,HP\nAda,6\nBo,7"), ("Moves", moves)]);
    let (fight, mut worths, mut errors) = (&book.encounter().unwrap(), Vec::new(), Vec::new());
    let mut misses = 0;
    for seed in 0..SEEDS {
        let options = &learning(Side::A, seed, 3_000_000, 500);
        let exact = with_guide(fight, options, |guide| {
            exact_win(fight, guide, fight.opening(), &mut HashMap::new())
        })
        .unwrap();
        let found = odds(fight, options).unwrap();
        let [low, high] = found.sample.unwrap().wins[0];
        misses += usize::from(!(low..=high).contains(&exact));
        errors.push(found.chances.wins[0] - exact);
        worths.push(exact.to_bits());
    }
    // At 99%, more than five misses would come up once in 250 times.
    assert!(misses <= 5, "{misses} of {SEEDS} intervals missed");
    let bias = errors.iter().sum::<f64>() / SEEDS as f64;
    assert!(bias.abs() < 0.006, "the floor is off by {bias} on average");
    worths.dedup();
    assert!(worths.len() > 10, "the seeds must learn different ways to play");
}

#[test]
fn it_lies_between_the_script_and_best_play_and_near_the_top() {
    const RUNS: u64 = 4_000;
    // Four standard errors of wins minus losses, at the most.
    let noise = 4.0 / (RUNS as f64).sqrt();
    let (mut gaps, mut closed) = (0.0, 0.0);
    for ((seed, sheets), side) in party_books(7_000, 120).zip(Side::BOTH.into_iter().cycle()) {
        if !naive::Book::parse(&sheets).contest(Side::BOTH.map(|it| it == side), 150).is_whole() {
            continue;
        }
        let fight = &Book::from_csv("random", sheets.clone()).encounter().unwrap();
        let worth = |options: &OddsOptions| {
            let wins =
                odds(fight, options).unwrap_or_else(|error| panic!("{seed}: {error}")).chances.wins;
            wins[side] - wins[side.foe()]
        };
        let mut options = OddsOptions::default();
        // Playing thousands of endless fights would take minutes, and leave them undecided.
        if odds(fight, &options).unwrap().chances.draws().endless > 0.0 {
            continue;
        }
        let scripted = worth(&options);
        options.play[side] = Play::Optimal;
        let best = worth(&options);
        let effort = if best > scripted + 0.05 { 300_000_000 } else { 5_000_000 };
        let smart = worth(&learning(side, seed, effort, RUNS));
        // A script may pass where best play must move, and so may be the better.
        let range = scripted.min(best) - noise..=best.max(scripted) + noise;
        assert!(
            range.contains(&smart),
            "{seed}: {smart} is not from {scripted} to {best}\n{sheets:?}"
        );
        if best > scripted + 0.05 {
            (gaps, closed) = (gaps + best - scripted, closed + smart - scripted);
        }
    }
    assert!(gaps > 2.0 && closed > 0.9 * gaps, "{closed} of {gaps} is closed");
}
