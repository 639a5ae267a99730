//! Runs the binary as a user does.

mod commands;
mod first_rules;
#[cfg(unix)]
mod terminal;

use std::path::{Path, PathBuf};

const BINARY: &str = env!("CARGO_BIN_EXE_pacman-plus");

fn sample(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/v1").join(file)
}
