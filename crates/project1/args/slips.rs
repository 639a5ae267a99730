//! Guesses what a mistaken command line was meant to say.

use std::ffi::OsString;

use battle_table::printable;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Error, Parser, ValueEnum};

use super::{Cli, OrderArg};

/// `error`, with a tip if a small change to the `words` would mend it.
pub fn with_tip(mut error: Error, words: &[OsString]) -> Error {
    let words: Vec<_> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let mut repairs = repairs(&error, &words).into_iter();
    let tip = match repairs.find(|(_, meant)| Cli::try_parse_from(meant).is_ok()) {
        Some((why, meant)) => {
            let line = meant[1..].iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ");
            format!("{why}; did you mean `project1 {}`?", printable(&line))
        }
        None if only_prints(&error, &words) => {
            "this command only prints; save that with `> FILE`".into()
        }
        None => return error,
    };
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

/// Whether `-o` was given to a command whose whole result goes to standard output.
fn only_prints(error: &Error, words: &[String]) -> bool {
    let option = error.get(ContextKind::InvalidArg).map(ContextValue::to_string);
    error.kind() == ErrorKind::UnknownArgument
        && matches!(option.as_deref(), Some("-o" | "--output"))
        && !words.iter().any(|word| word == "init" || word == "studio")
}

/// Other command lines that may have been meant, each with the reason.
fn repairs(error: &Error, words: &[String]) -> Vec<(&'static str, Vec<String>)> {
    let said = |kind| error.get(kind).map(ContextValue::to_string).unwrap_or_default();
    let culprit = match error.kind() {
        ErrorKind::ValueValidation if said(ContextKind::InvalidArg) == "<LEVEL>" => {
            said(ContextKind::InvalidValue)
        }
        ErrorKind::UnknownArgument => said(ContextKind::InvalidArg),
        _ => return Vec::new(),
    };
    let part = words.iter().position(|word| ["part1", "part2", "part3"].contains(&word.as_str()));
    let (Some(part), Some(at)) = (part, words.iter().rposition(|word| *word == culprit)) else {
        return Vec::new();
    };
    let with_part = |name: &str| {
        let mut meant = words.to_vec();
        meant[part] = name.to_owned();
        meant
    };
    if OrderArg::from_str(&culprit, true).is_ok() {
        let swaps = (at + 1..words.len()).map(|other| {
            let mut meant = with_part("part2");
            meant.swap(at, other);
            ("the level comes before bfs or dfs", meant)
        });
        swaps.chain([("bfs and dfs belong to part2", with_part("part2"))]).collect()
    } else if culprit.starts_with(char::is_alphabetic) {
        vec![("a fighter's easiest win is part3", with_part("part3"))]
    } else {
        Vec::new()
    }
}

fn quoted(word: &str) -> String {
    if word.contains(char::is_whitespace) { format!("\"{word}\"") } else { word.to_owned() }
}
