use pacman_plus::autopilot;
use ratatui::style::Color;

use super::*;
use crate::files::Graphics;

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, text);
    });
}

/// Calls `look` on every screen, in both styles.
fn tour(mut look: impl FnMut(&str, &mut App)) {
    for (style, graphics) in [("emoji", Graphics::Emoji), ("ascii", Graphics::Ascii)] {
        let mut look = |screen: &str, app: &mut App| look(&format!("{screen}_{style}"), app);
        let styled = |dir: TempDir| {
            store(&dir).update(|settings: &mut Settings| settings.graphics = graphics).unwrap();
            dir
        };
        let dir = styled(sample_dir());
        let mut app = app(&dir);
        look("menu", &mut app);
        look("confirm", app.press("v\n"));
        look("help_1", app.press("\x1bvv\n"));
        look("help_2", app.press(">"));
        look("scores", app.press("\x1bv\n"));
        look("settings", app.press("\x1bv\n"));
        look("game", app.press("\x1bvv\n"));
        look("pause", app.press("p"));

        let dir = styled(tempdir().unwrap());
        look("naming", app_on(&dir, Some(DOOMED)).press("\n").lose().press("Zoë"));
        look("game_over", app_on(&dir, Some("P G.")).press("\n").lose());
        std::fs::write(dir.path().join("save.json"), "{").unwrap();
        look("notice", &mut app_on(&dir, None));
    }
}

#[test]
fn every_screen_matches_its_snapshot() {
    tour(|name, app| {
        let text = app.text();
        assert!(text.is_ascii() || name.ends_with("emoji"), "{name}");
        assert_snapshot(name, &text);
    });
}

#[test]
fn every_screen_fits_the_size_that_it_asks_for_and_says_so_below_it() {
    let words = |text: String| text.split_whitespace().collect::<String>();
    tour(|name, app| {
        let Size { width, height } = app.size();
        if !name.starts_with("notice") {
            let (tight, roomy) = (app.frame(width, height), app.frame(200, 60));
            assert_eq!(words(text_of(&tight)), words(text_of(&roomy)), "{name}");
        }
        if app.screen != Screen::Game {
            assert!(text_of(&app.frame(width - 1, height)).contains("too small"), "{name}");
            assert!(text_of(&app.frame(width, height - 1)).contains("too small"), "{name}");
            assert_eq!(app.frame(0, 0).content.len() + app.frame(1, 1).content.len(), 1);
        }
    });
}

#[test]
fn the_too_small_screen_names_both_sizes() {
    assert_snapshot("too_small", &text_of(&app(&tempdir().unwrap()).frame(40, 8)));
}

#[test]
fn no_color_leaves_no_color() {
    tour(|name, app| {
        let is_plain = |app: &mut App| {
            let frame = app.frame(80, 24);
            frame.content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
        };
        assert!(!is_plain(app), "{name}");
        app.environment.color = false;
        assert!(is_plain(app), "{name}");
        app.environment.color = true;
    });
}

#[test]
fn walls_stay_in_their_columns_in_both_styles_through_a_whole_game() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, None);
    app.press("\n");
    while app.screen == Screen::Game && app.game().level() <= 3 {
        let game = app.game();
        let [emoji, ascii] =
            [(Graphics::Emoji, "█"), (Graphics::Ascii, "#")].map(|(style, wall)| {
                app.settings.graphics = style;
                let columns = |line: &str| -> Vec<_> {
                    line.match_indices(wall).map(|(index, _)| line[..index].width()).collect()
                };
                app.text().lines().map(columns).collect::<Vec<_>>()
            });
        assert!(emoji == ascii && emoji.concat().len() > 100, "turn {}", game.turn());
        app.steer(autopilot(&game));
        app.tick();
    }
    assert!(app.game().level() > 2);
}

#[test]
fn names_cannot_send_commands_to_the_terminal_or_break_the_table() {
    let dir = tempdir().unwrap();
    let hostile = score("\x1b[2J\u{202e}\n小明 and so on, at length", 5);
    store(&dir).update(|scores: &mut crate::files::Scores| scores.add(hostile)).unwrap();
    let text = app(&dir).press("vv\n").text();
    assert!(text.contains("1.  ?[2J??小明 a          5      1   2026-01-31"), "{text}");
}
