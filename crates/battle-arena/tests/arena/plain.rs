//! The game by numbered prompts, driven by scripts.

use std::process::{Command, Stdio};

use crate::{BINARY, command, refusal, stdout};

fn play(args: &str, input: impl Into<Vec<u8>>) -> String {
    stdout(command(args).write_stdin(input))
}

/// What happened in the battles, without the prompts.
fn moves(output: &str) -> Vec<&str> {
    let verbs = [" hits ", " heals ", " swaps ", " sends ", " faints", "You win", "You lose"];
    output.lines().filter(|line| verbs.iter().any(|verb| line.contains(verb))).collect()
}

#[test]
fn a_scripted_game_runs_end_to_end() {
    let script = format!("Ash\n4\n3\n2\nh\n3\n0\n3\n2\n2\n{}n\n", "1\n".repeat(11));
    let output = play("--plain --seed 3 --opponent aggressive", script);
    assert!(output.contains("You win in round 10") && output.ends_with("1 or 2: \nGoodbye!\n"));
    insta::assert_snapshot!(output.replace(" \n", "\n"));
}

#[test]
fn a_later_game_replays_from_its_own_seed() {
    let ones = format!("Ash\n{}", "1\n".repeat(200));
    let (sitting, replay) = (play("--seed 7", ones.as_str()), play("--seed 8", ones));
    let second_game = |output: &str| output.split("The seed is 8").nth(1).unwrap().to_owned();
    let (sitting, replay) = (second_game(&sitting), second_game(&replay));
    let length = moves(&sitting).iter().position(|line| line.starts_with("You ")).unwrap();
    assert!(length > 8);
    assert_eq!(moves(&sitting)[..length], moves(&replay)[..length]);
}

#[test]
fn bad_answers_and_hints_change_nothing() {
    let noise = b"\n9\n-1\n99999999999999999999999\nrun\n\xff\xfe\n\x1b[2J\nh\n".as_slice();
    let script = |noise: &[u8]| [b"Ash\n".to_vec(), [noise, b"1\r\n"].concat().repeat(12)].concat();
    let (clean, noisy) = (play("--seed 5", script(b"")), play("--seed 5", script(noise)));
    assert!(moves(&clean).len() > 12);
    assert_eq!(moves(&clean), moves(&noisy));
    assert!(noisy.contains("Hint: ") && !noisy.contains('\x1b'));
}

#[test]
fn a_name_that_cannot_be_shown_is_asked_for_again() {
    let long = "n".repeat(31);
    let output = play("", format!("A\x1b[31msh\nA\x07\nA\u{9b}\nA\u{202e}sh\n{long}\n Zoë\tK \n"));
    assert_eq!(output.matches("Please type another").count(), 5);
    assert!(output.contains("Hello, Zoë K."));
    assert!(!output.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'));
    assert!(play("", "\n").contains("Hello, Trainer."));
}

#[test]
fn the_end_of_input_or_q_leaves_cleanly_from_any_prompt() {
    let script = ["Ash\n", "1\n", "2\n", "3\n", "3\n", "1\n"];
    for answers in 0..=script.len() {
        let start = script[..answers].concat();
        assert!(play("--seed 1", start.as_str()).ends_with("\nGoodbye!\n"));
        if answers > 0 {
            assert_eq!(play("--seed 1", start.clone() + "Q\n1\n1\n"), play("--seed 1", start));
        }
    }
}

#[test]
fn an_endless_line_is_refused() {
    assert!(refusal(command("").write_stdin(vec![b'x'; 2 << 20])).contains("over 1 MiB"));
}

#[test]
fn a_closed_pipe_is_success() {
    for args in [&["--plain"][..], &["simulate", "--player", "random"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Command::new(BINARY).args(args).stdin(Stdio::null()).stdout(writer).output();
        let run = run.unwrap();
        assert_eq!((run.status.code(), &run.stderr[..]), (Some(0), &b""[..]));
    }
}
