//! The screens, driven by keys and compared with snapshots.

#[cfg(unix)]
#[path = "../../../../tests/arena/pty.rs"]
mod pty;

use battle_arena::{Dex, Dice};
use clap::Parser;
use insta::assert_snapshot;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Color;

use super::app::{App, Screen};
use super::arena::Arena;
use super::{art, view};
use crate::cli::Cli;

fn app_with(dex: Dex, args: &str) -> App {
    let cli = Cli::parse_from(format!("battle-arena {args}").split(' '));
    App::new(cli.play.game.session(dex, None))
}

/// The game after `keys`; see [`press`].
fn after(args: &str, keys: &str) -> App {
    let mut app = app_with(Dex::builtin(), args);
    press(&mut app, keys);
    app
}

fn key(symbol: char) -> KeyCode {
    match symbol {
        '\n' => KeyCode::Enter,
        '↑' => KeyCode::Up,
        '↓' => KeyCode::Down,
        '←' => KeyCode::Left,
        '→' => KeyCode::Right,
        '⌫' => KeyCode::Backspace,
        '⇞' => KeyCode::PageUp,
        '⇟' => KeyCode::PageDown,
        other => KeyCode::Char(other),
    }
}

/// Presses each key, and lets the screen come to rest after it.
fn press(app: &mut App, keys: &str) {
    for symbol in keys.chars() {
        app.press(key(symbol).into());
        while app.is_moving() {
            app.tick();
        }
    }
}

fn arena(app: &App) -> &Arena {
    let Screen::Arena(arena) = &app.screen else { panic!("no battle is on") };
    arena
}

fn finish(app: &mut App, keys: &str) {
    while arena(app).result().is_none() {
        press(app, keys);
    }
}

fn drawn(app: &mut App, (width, height): (u16, u16), colour: bool) -> TestBackend {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, app, colour)).unwrap();
    terminal.backend().clone()
}

fn screen(app: &mut App) -> TestBackend {
    drawn(app, (80, 24), false)
}

/// Long, wide and many names, with the largest stats.
fn awkward_dex() -> Dex {
    let file = tempfile::NamedTempFile::new().unwrap();
    let row =
        |n| format!("{n}{},{},9999,9999,{},9999\n", "ポケモン".repeat(n), "Long".repeat(n), n * 9);
    std::fs::write(&file, (1..=20).map(row).collect::<String>()).unwrap();
    Dex::load(Some(file.path()), None).unwrap()
}

#[test]
fn the_screens_before_a_battle() {
    assert_snapshot!("name", screen(&mut after("--seed 3", "Asx⌫h")));
    assert_snapshot!("picking", screen(&mut after("--seed 3", "Ash\n41⌫↓")));
    assert_snapshot!("picked", screen(&mut after("--seed 3", "Ash\n4↑\n21←")));
}

#[test]
fn the_screens_of_a_battle() {
    let mut app = after("--seed 3 --opponent aggressive", "Ash\n432\n1");
    assert_snapshot!("turn", screen(&mut app));
    assert_snapshot!("too_small", drawn(&mut app, (40, 3), false));
    assert_snapshot!("narrow", drawn(&mut app, (60, 22), false));
    press(&mut app, "2");
    assert_snapshot!("heal", screen(&mut app));
    press(&mut app, "←h");
    assert_snapshot!("hint", screen(&mut app));
    press(&mut app, "←1");
    while !screen(&mut app).to_string().contains("Who comes in next?") {
        press(&mut app, "1");
    }
    assert_snapshot!("replace", screen(&mut app));
}

#[test]
fn a_win_then_a_loss() {
    let mut app = after("--seed 3 --opponent aggressive", "Ash\n412\n");
    finish(&mut app, "h\n");
    assert_snapshot!("victory", screen(&mut app));
    press(&mut app, "1←←333\n");
    finish(&mut app, "3\n");
    assert_snapshot!("defeat", screen(&mut app));
    press(&mut app, &"⇞".repeat(99));
    assert!(screen(&mut app).to_string().contains("Ash sends out Squirtle A."));
    press(&mut app, "↓\n");
    assert!(app.has_quit);
    assert_eq!(
        app.farewell().unwrap(),
        "Won 1, lost 1. To replay this game: --seed 4 --opponent smart"
    );
}

#[test]
fn long_names_and_large_stats_keep_to_their_places() {
    let mut app = app_with(awkward_dex(), "--seed 3");
    press(&mut app, &format!("{}\n↑\n\n1", "名".repeat(40)));
    assert_snapshot!("awkward_team", screen(&mut app));
    press(&mut app, "\n3");
    assert_snapshot!("awkward_battle", screen(&mut app));
}

#[test]
fn types_have_their_colours_unless_colour_is_off() {
    let mut app = after("--seed 3", "Ash\n");
    let coloured = drawn(&mut app, (80, 24), true);
    let names = [3, 4, 5, 6].map(|row| coloured.buffer()[(6, row)].fg);
    assert_eq!(names, ["Grass", "Fire", "Water", "Electric"].map(art::colour));
    assert!(names.iter().all(|a| names.iter().filter(|b| a == *b).count() == 1));
    assert!(screen(&mut app).buffer().content.iter().all(|cell| cell.fg == Color::Reset));
}

#[test]
fn control_characters_cannot_be_typed_into_a_name() {
    assert_eq!(after("--seed 3", "q\x1b\x07\u{9b}\u{202e}Q\n").session.name, "qQ");
}

#[test]
fn a_bad_key_costs_no_turn_and_an_early_one_only_hurries_the_computer() {
    let mut app = after("--seed 3 --opponent aggressive", "Ash\n444\nx920");
    assert_eq!(arena(&app).game.battle.log().len(), 0);
    assert!(screen(&mut app).to_string().contains("not one of the choices"));
    app.press(key('1').into());
    app.press(key('1').into());
    assert_eq!(arena(&app).game.battle.log().len(), 2);
}

#[test]
fn a_hidden_game_stands_still_and_takes_only_ctrl_c() {
    let mut app = after("--seed 3 --opponent aggressive", "Ash\n444\n");
    app.press(key('1').into());
    let before = screen(&mut app).to_string();
    assert!(app.is_moving());
    drawn(&mut app, (59, 24), false);
    press(&mut app, "1\n2hq");
    assert_eq!((screen(&mut app).to_string(), app.has_quit), (before, false));
    assert!(app.is_moving());

    drawn(&mut app, (80, 21), false);
    app.press(KeyEvent::new(key('c'), KeyModifiers::CONTROL));
    assert!(app.has_quit);
}

#[test]
fn no_keys_and_no_window_size_cause_a_panic() {
    let keys: Vec<_> = "\n\n\n111112340↑↓←⌫⇞⇟é".chars().collect();
    for dex in [Dex::builtin(), awkward_dex()] {
        let (mut app, mut dice) = (app_with(dex, "--seed 1"), Dice::new(1, 0));
        for step in 0..1200 {
            app.press(key(*dice.pick(&keys).unwrap()).into());
            (0..step % 20).for_each(|_| app.tick());
            let size = [[0, 1, 60, 61, 75, 80, 130], [0, 1, 22, 23, 24, 25, 40]];
            let [width, height] = size.map(|sizes| *dice.pick(&sizes).unwrap());
            drawn(&mut app, (width, height), true);
            // As if the window were enlarged again before the next key.
            app.is_hidden = false;
        }
        assert!(app.session.wins + app.session.losses > 0, "the keys never finished a game");
    }
}

/// Runs itself again on a terminal of its own, where it panics.
#[cfg(unix)]
#[test]
fn a_panic_restores_the_terminal_before_it_is_reported() {
    const ON_TERMINAL: &str = "BATTLE_ARENA_TEST_PANIC";
    if std::env::var_os(ON_TERMINAL).is_some() {
        return super::modes::on_full_screen(|| panic!("on purpose")).unwrap();
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["a_panic_restores_the_terminal", "--nocapture"]).env(ON_TERMINAL, "1");
    let (status, printed) = pty::run(command, pty::ENTER_SCREEN, "", None);
    let (_, afterwards) = printed.split_once(pty::LEAVE_SCREEN).unwrap();
    assert!(!status.success() && afterwards.contains("on purpose"));
}
