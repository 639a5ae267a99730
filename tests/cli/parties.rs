//! The samples with parties, armies and decks, against values that were worked out elsewhere.

use battle_arena::{Dex, Simulation, Strategy};
use serde_json::{Value, json};

use super::{Desk, assert_near};

fn solved(name: &str, options: &str) -> Value {
    let odds = Desk::sample(name).json(&format!("odds --strict --method exact {options}"));
    assert_near(&odds["undecided"], 0.0, 1e-9);
    odds
}

fn first_sides_wins(odds: &Value) -> f64 {
    odds["wins"][0].as_f64().unwrap()
}

/// The options that multiply every Count of `armies`.
fn armies_times(factor: u32) -> String {
    [("infantry", 6), ("artillery", 2), ("tank", 3), ("militia", 8), ("bunker", 1), ("plane", 1)]
        .map(|(unit, count)| format!("--set {unit}.count={}", count * factor))
        .join(" ")
}

#[test]
fn the_small_samples_have_their_reference_odds() {
    for (name, wins, rounds) in [
        ("armies", 0.561260639325, 3.680100540),
        ("volley", 0.100951624253, 1.901129222),
        ("deck", 0.796941436729, 2.551990316),
        ("doubles", 0.618061261606, 3.991717588),
    ] {
        let odds = solved(name, "");
        assert_near(&odds["wins"][0], wins, 2e-12);
        assert_near(&odds["mean_rounds"], rounds, 1e-9);
    }
    assert_near(&solved("armies", "")["draws"]["both_fall"], 0.028852805142, 2e-12);
}

#[test]
fn best_play_has_its_reference_values() {
    for (name, options, value) in [
        ("volley", "--play optimal,scripted", -0.117556565),
        ("deck", "--play optimal,scripted --hp 9,26", 0.952380952),
        ("doubles", "--play optimal,scripted", 0.731616860),
        ("doubles", "--play optimal,optimal", 0.194683038),
    ] {
        let odds = solved(name, options);
        assert_near(&odds["wins"][1], first_sides_wins(&odds) - value, 2e-9);
        if name == "doubles" {
            assert_near(&odds["exploitability"], 0.0, 1e-6);
        }
    }
}

#[test]
fn armies_are_solved_at_three_times_the_size_and_simulated_at_ten() {
    assert_near(&solved("armies", &armies_times(3))["wins"][0], 0.630908425627, 2e-12);

    let odds = Desk::sample("armies").json(&format!("odds --runs 5000 {}", armies_times(10)));
    assert_eq!(odds["method"], json!("simulated"));
    // Four standard deviations.
    assert_near(&odds["wins"][0], 0.740362108728, 0.025);
}

#[test]
fn the_large_samples_are_simulated_to_their_reference_odds() {
    // The reference values are simulated too, so each margin allows for the noise of both.
    for (name, wins, within, rounds) in
        [("bench", 0.1039, 0.006, 10.30), ("necromancer", 0.8302, 0.008, 11.07)]
    {
        let odds = Desk::sample(name).json("odds --strict --method simulate --runs 40000");
        assert_near(&odds["wins"][0], wins, within);
        assert_near(&odds["mean_rounds"], rounds, 0.1);
    }
}

#[test]
fn six_fighters_of_two_benches_are_solved_with_little_work() {
    let (desk, odds) = (Desk::sample("bench"), "odds --hp 20,20,20,20,20,20 --method");
    let exact = desk.json(&format!("{odds} exact --max-work 4e8"));
    assert_eq!(exact["settled"], true);
    let sampled = desk.json(&format!("{odds} simulate --runs 40000"));
    assert_near(&exact["wins"][0], sampled["wins"][0].as_f64().unwrap(), 0.005);
}

#[test]
fn bench_is_the_fight_that_battle_arena_plays() {
    const GAMES: u32 = 100_000;
    let (dex, mut simulation) = (Dex::builtin(), Simulation::new(GAMES, 1));
    simulation.player_team = Some(dex.team(&["Pikachu", "Squirtle", "Charmander"]).unwrap());
    simulation.opponent_team = Some(dex.team(&["Bulbasaur", "Squirtle", "Charmander"]).unwrap());
    let [random, aggressive] =
        [Strategy::Random, Strategy::Aggressive].map(|strategy| move |dice| strategy.trainer(dice));
    let tally = simulation.run(&dex, random, aggressive).unwrap();
    let in_the_arena = f64::from(tally.player_wins) / f64::from(GAMES);

    // The seat that wins ties in speed changes after every game there.
    let [ties_won, ties_lost] = ["speed+0.5", "speed-0.5"].map(|initiative| {
        let team = ["pikachu", "squirtle", "charmander"];
        let seat = team.map(|name| format!("--set {name}.initiative={initiative}")).join(" ");
        let line = format!("odds --method simulate --runs {} {seat}", GAMES / 2);
        first_sides_wins(&Desk::sample("bench").json(&line))
    });
    assert!(ties_lost < in_the_arena && in_the_arena < ties_won, "{ties_lost} {ties_won}");
    // Three standard deviations, and a little for the arena's damage roll, which is continuous.
    assert_near(&json!((ties_won + ties_lost) / 2.0), in_the_arena, 0.005);
}
