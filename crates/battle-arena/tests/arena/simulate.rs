//! Simulations, in the library and from the command line.

use battle_arena::{Rate, Simulation, Strategy};
use serde_json::Value;

use crate::{command, load, refusal, stdout};

fn json(args: &str) -> Value {
    serde_json::from_str(&stdout(&mut command(&format!("simulate --format json {args}")))).unwrap()
}

/// Wins, losses and draws in nine games of always fighting, with one species on both sides.
fn mirror(species: &str) -> [u32; 3] {
    let fighter = |dice| Strategy::Aggressive.trainer(dice);
    let dex = load(Some(species), None).unwrap();
    let tally = Simulation::new(9, 0).run(&dex, fighter, fighter).unwrap();
    [tally.player_wins, tally.opponent_wins, tally.draws]
}

#[test]
fn seats_alternate() {
    // Every hit is a faint, so the seat that wins ties wins the game.
    assert_eq!(mirror("Glass,Fire,1,9,9,9"), [5, 4, 0]);
}

#[test]
fn round_200_is_played_and_round_201_is_not() {
    // Every hit deals 1, so the game takes as many rounds as a team has HP.
    let dex = load(Some("Small,Fire,66,1,99,1\nBig,Fire,67,1,99,1"), None).unwrap();
    let fighter = |dice| Strategy::Aggressive.trainer(dice);
    for (first, draws) in [("Small", 0), ("Big", 2)] {
        let mut simulation = Simulation::new(2, 0);
        simulation.player_team = dex.team(&[first, "Big", "Big"]).ok();
        simulation.opponent_team = simulation.player_team.clone();
        assert_eq!(simulation.run(&dex, fighter, fighter).unwrap().draws, draws);
    }
}

#[test]
fn wilson_intervals() {
    let ends = |count, games| {
        let Rate { low, high, .. } = Rate::new(count, games);
        format!("{low:.4} {high:.4}")
    };
    assert_eq!(ends(50, 100), "0.4038 0.5962");
    assert_eq!(ends(81, 263), "0.2553 0.3662");
    assert_eq!(ends(0, 20), "0.0000 0.1611");
    assert_eq!(ends(20, 20), "0.8389 1.0000");
    assert_eq!(ends(0, 0), "0.0000 1.0000");
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_cores() {
    for args in ["--player random --games 2000", "--player smart --games 6"] {
        let run = |seed, threads| {
            let mut command = command(&format!("simulate {args} --seed {seed}"));
            stdout(command.env("RAYON_NUM_THREADS", threads))
        };
        assert_eq!(run(1, "1"), run(1, "5"));
    }
    let wins =
        |seed| json(&format!("--player random --games 2000 --seed {seed}"))["player_wins"].take();
    assert_ne!(wins(1), wins(2));
}

#[test]
fn a_team_stays_with_its_trainer_in_either_seat() {
    let teams = "--team squirtle,SQUIRTLE,3 --opponent-team Charmander Charmander 2";
    let report = json(&format!("--games 40 --player aggressive --opponent aggressive {teams}"));
    let counts = ["games", "player_wins", "opponent_wins", "draws"].map(|key| &report[key]);
    assert_eq!(counts, [40, 40, 0, 0]);
}

#[test]
fn the_two_reports() {
    let args = "simulate --games 500 --player aggressive --team 4,3,2 --no-speed --seed 1";
    insta::assert_snapshot!("text", stdout(&mut command(args)));
    insta::assert_snapshot!("json", stdout(&mut command(&format!("{args} --format json"))));
}

#[test]
fn bad_arguments_name_the_cause() {
    for (args, cause) in [
        ("simulate --games 0", "1..=100000000"),
        ("simulate --games -5", "1..=100000000"),
        ("simulate --player clever", "random, aggressive, smart"),
        ("simulate --team 1,2", "--team: a team has 3 members, not 2"),
        ("simulate --opponent-team 1,2,5", "--opponent-team: there is no species \"5\""),
        ("--team pikachoo,1,1", "did you mean Pikachu?"),
        ("--team \x1b[2J,1,1", "\\u{1b}[2j"),
        ("--opponent \x1b[2J", "\\u{1b}[2j"),
        ("--seed -1", "use a whole number from 0"),
        ("--species nowhere.csv", "nowhere.csv: no such file"),
    ] {
        let message = refusal(&mut command(args));
        assert!(message.to_lowercase().contains(&cause.to_lowercase()), "{args}: {message}");
    }
}

#[test]
fn the_seed_is_also_given_as_text_that_no_reader_rounds() {
    let report = json("--games 1 --player random --seed 9007199254740993");
    assert_eq!(report["seed"], 9_007_199_254_740_993_u64);
    assert_eq!(report["seed_text"], "9007199254740993");
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut help = std::process::Command::new(crate::BINARY);
    assert_eq!(help.arg("--help").stdout(full).output().unwrap().status.code(), Some(1));
}
