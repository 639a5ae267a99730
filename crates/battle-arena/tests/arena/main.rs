//! Battle Arena from outside: the library's public interface, and the binary.

mod files;
#[cfg(unix)]
mod job_control;
mod layouts;
mod plain;
mod properties;
#[cfg(unix)]
mod pty;
mod rules;
mod simulate;
#[cfg(unix)]
mod terminal;
mod trainers;

use std::time::Duration;

use battle_arena::{Battle, Dex, Diagnostic, TurnOrder};

const BINARY: &str = env!("CARGO_BIN_EXE_battle-arena");

/// A battle between two teams, each given as names with spaces between.
fn battle(dex: &Dex, player: &str, computer: &str, order: TurnOrder) -> Battle {
    let team = |names: &str| dex.team(&names.split(' ').collect::<Vec<_>>()).unwrap();
    Battle::new(dex, [team(player), team(computer)], order)
}

/// Loads files with these contents.
fn load(species: Option<&str>, types: Option<&str>) -> Result<Dex, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    let [species, types] = [("species.csv", species), ("types.csv", types)].map(|(name, text)| {
        let path = folder.path().join(name);
        std::fs::write(&path, text?).unwrap();
        Some(path)
    });
    Dex::load(species.as_deref(), types.as_deref())
}

/// The binary with these arguments. The timeout only turns a hang into a failure.
fn command(args: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(BINARY);
    command.args(args.split_terminator(' ')).timeout(Duration::from_secs(300));
    command
}

/// The output of a run that must succeed in silence.
fn stdout(command: &mut assert_cmd::Command) -> String {
    let run = command.assert().success().stderr("");
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// The message of a run that must be refused as bad input.
fn refusal(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap()
}
