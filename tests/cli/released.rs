//! What version 0.1.0 (commit ef38151) printed for the bundled battles, which must not change.
//!
//! The transcripts in `tests/released` are that binary's output, so never record them again from a
//! later one; where the changelog says that a figure was wrong, its line is mended in place.
//!
//! A case is `$ project1 ARGUMENTS`, standard output, `[exit CODE]`, then standard
//! error.

use std::path::Path;

use serde_json::Value;

use super::Desk;

/// Stands for a running time in a transcript.
const TIME: &str = "TIME";

fn replay(transcript: &str) {
    let (desk, root) = (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let transcript = std::fs::read_to_string(root.join("tests/released").join(transcript)).unwrap();
    let cases: Vec<_> = transcript.split("$ project1 ").skip(1).collect();
    assert!(!cases.is_empty());
    for case in cases {
        let (line, rest) = case.split_once('\n').unwrap();
        let (stdout, rest) = rest.split_once("[exit ").unwrap();
        let (code, stderr) = rest.split_once("]\n").unwrap();

        let mut command = desk.command(line);
        if line.contains("--battle") {
            command.current_dir(root);
        }
        let ran = command.output().unwrap();
        let printed = String::from_utf8(ran.stdout).unwrap();
        assert_eq!(String::from_utf8(ran.stderr).unwrap(), stderr, "{line}");
        assert_eq!(ran.status.code(), code.parse().ok(), "{line}");
        if line.contains("--format json") {
            let [found, released] = [&printed, stdout].map(|t| serde_json::from_str(t).unwrap());
            assert_keeps(&found, &released, line);
        } else {
            // `advise` has gained a list below its table.
            let kept = printed.split("\nCannot be used now\n").next().unwrap();
            assert_eq!(mask_times(kept, stdout), stdout, "{line}");
        }
    }
}

/// Every released key must be there with its value. New keys may join them, at any depth.
fn assert_keeps(found: &Value, released: &Value, place: &str) {
    match (found, released) {
        (Value::Object(found), Value::Object(released)) => {
            for (key, released) in released {
                let found = found.get(key).unwrap_or_else(|| panic!("{place} has lost {key}"));
                assert_keeps(found, released, &format!("{place} .{key}"));
            }
        }
        (Value::Array(found), Value::Array(released)) => {
            assert_eq!(found.len(), released.len(), "the length of {place}");
            for (index, (found, released)) in found.iter().zip(released).enumerate() {
                assert_keeps(found, released, &format!("{place} [{index}]"));
            }
        }
        (Value::Number(_), _) if released == TIME => {}
        _ => assert_eq!(found, released, "{place}"),
    }
}

/// `printed`, with [`TIME`] for each number that stands where `released` has it.
fn mask_times(printed: &str, released: &str) -> String {
    const GAPS: [char; 3] = [' ', ',', '\n'];
    let mut released = released.split(GAPS);
    let words = printed.split_inclusive(GAPS).map(|word| {
        let bare = word.trim_end_matches(GAPS);
        let is_time = released.next() == Some(TIME) && bare.parse::<f64>().is_ok();
        if is_time { word.replace(bare, TIME) } else { word.to_owned() }
    });
    words.collect()
}

#[test]
fn the_built_in_battle_prints_what_it_did() {
    replay("builtin.txt");
}

#[test]
fn the_ferry_prints_what_it_did() {
    replay("ferry.txt");
}

#[test]
fn the_siege_prints_what_it_did() {
    replay("siege.txt");
}

#[test]
fn the_guild_prints_what_it_did() {
    replay("guild.txt");
}

#[test]
fn refusals_keep_their_cures() {
    replay("refusals.txt");
}
