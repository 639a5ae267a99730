use super::*;
use crate::files::{Graphics, Recording, Scores};

fn saved(dir: &TempDir) -> Vec<Game> {
    store(dir).load::<SavedGames>().games
}

/// The names in the top ten of [`DOOMED`].
fn names(dir: &TempDir) -> Vec<String> {
    let maze = Maze::parse("Test", DOOMED).ok();
    Scoreboard::load(&mut store(dir))
        .of(maze.as_ref())
        .ranked()
        .iter()
        .map(|entry| entry.name.clone())
        .collect()
}

#[test]
fn the_clock_runs_only_in_play() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, None);
    assert_eq!(app.delay(), None);
    assert_eq!(app.press("\n").delay(), None);
    assert_eq!(app.press("<").delay(), Some(app.game().turn_length()));
    assert_eq!(app.press("p").delay(), None);
    assert!(app.press("p").delay().is_some());
}

#[test]
fn wasd_in_either_case_steers_like_the_arrows() {
    let games = ["<v^>", "aswd", "ASWD"].map(|keys| {
        let dir = tempdir().unwrap();
        let mut app = app_on(&dir, None);
        app.press("\n");
        keys.chars().for_each(|key| _ = app.press(&key.to_string()).ticks(2));
        app.game()
    });
    assert_eq!(games[0].heading(), Some(Direction::Right));
    assert!(games[0] == games[1] && games[0] == games[2]);
}

#[test]
fn two_quick_presses_both_count_and_a_held_key_counts_once() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, Some("P                G\n  ."));
    app.press("\n>").press("vvvv<").ticks(2);
    assert_eq!(app.game().player(), pacman_plus::Position { x: 0, y: 1 });
}

#[test]
fn pausing_and_quitting_save_and_continue_resumes_exactly() {
    for leave in ["p", "q"] {
        let dir = tempdir().unwrap();
        let mut first = app_on(&dir, None);
        first.press("\n<").ticks(5).press(leave);
        if first.is_done() {
            first.close();
        }
        assert_eq!(saved(&dir), [first.game()]);
        assert_eq!(app(&dir).press("\n").game(), first.game());
    }
}

#[test]
fn each_new_level_is_saved() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, Some(EASY));
    app.press("\n>").ticks(2);
    assert_eq!((app.game().level(), app.delay()), (2, None));
    assert_eq!(saved(&dir), [app.game()]);
}

#[test]
fn a_new_game_asks_before_it_replaces_a_saved_one() {
    let dir = sample_dir();
    let before = saved(&dir);
    let mut app = app_on(&dir, None);
    app.press("\n\n");
    assert_eq!(saved(&dir), before);
    app.press("\nv\n");
    assert_eq!(saved(&dir), [Game::new(3)]);
}

#[test]
fn two_games_at_once_keep_both_saves() {
    let dir = sample_dir();
    let (mut first, mut second) = (app(&dir), app(&dir));
    first.press("\n<");
    second.press("\n>");
    first.close();
    second.close();
    assert_eq!(saved(&dir), [first.game(), second.game()]);
}

#[test]
fn the_score_is_stored_before_the_name_is_typed_and_the_save_goes() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, Some(DOOMED));
    app.press("\n").lose();
    assert_eq!((names(&dir), saved(&dir)), (vec!["Player".to_owned()], vec![]));
    app.press("quix\x08\x07ck brown fox\n");
    assert_eq!(names(&dir), ["quick brown"]);

    // The name is offered next time, and a signal keeps what has been typed so far.
    app.press("\n\n").lose().press("\n\n\n").lose().press("Al").close();
    assert_eq!(names(&dir), ["quick brown", "quick brown", "Al"]);
}

#[test]
fn each_own_maze_has_its_own_top_ten() {
    let dir = sample_dir();
    let before: Scores = store(&dir).load();
    let table = app_on(&dir, Some(DOOMED)).press("\nv\n").lose().press("Ada\n").text();
    assert!(table.contains("HIGH SCORES on Test") && table.contains("1.  Ada"), "{table}");
    app_on(&dir, Some("P.  G.")).press("\n").lose().press("Bo\n");
    assert_eq!((names(&dir), store(&dir).load()), (vec!["Ada".to_owned()], before));
    assert!(app_on(&dir, Some(DOOMED)).text().contains("best 10"));
    assert!(app(&dir).text().contains("best 22255"));
}

#[test]
fn a_continued_game_is_scored_on_its_own_mazes_whatever_map_is_given() {
    let dir = tempdir().unwrap();
    app_on(&dir, Some(DOOMED)).press("\n").close();
    assert!(app(&dir).press("\n").lose().press("Ada\n").text().contains("1.  Ada"));
    assert_eq!(store(&dir).load::<Scores>(), Scores::default());

    app_on(&dir, None).press("\n").close();
    app_on(&dir, Some(DOOMED)).press("^\n").lose().press("Bo\n");
    assert_eq!(store(&dir).load::<Scores>().ranked()[0].name, "Bo");
    assert_eq!(names(&dir), ["Ada"]);
}

#[test]
fn settings_are_kept() {
    let dir = tempdir().unwrap();
    app(&dir).press("^^\nvv");
    assert_eq!(app(&dir).settings.graphics, Graphics::Ascii);
}

#[test]
fn an_unwritable_directory_gives_a_message_and_play_goes_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let store = Store::new(Some(file.path().join("data")));
    let new_game = NewGame { seed: None, maze: Maze::parse("Test", DOOMED).ok() };
    let mut app = App::new(store, UTF8, new_game, None);
    assert!(app.text().contains("Cannot write save.json"));
    assert!(app.press("\n>p").text().contains("Not saved!"));
    let paused = app.game();
    assert_eq!(app.press("v\n\n").game(), paused);
    assert!(app.lose().press("Ada\n").text().contains("1.  Ada"));
    assert!(app.into_notices().iter().all(|notice| notice.detail.contains("--data-dir")));
}

#[test]
fn a_small_terminal_pauses_and_saves_the_game() {
    let dir = tempdir().unwrap();
    let mut app = app_on(&dir, None);
    app.press("\n<").ticks(1).frame(59, 24);
    assert_eq!((app.delay(), saved(&dir)), (None, vec![app.game()]));
    assert!(app.text().contains("PAUSED"));
}

#[test]
fn a_continued_game_is_recorded_across_pauses_and_lives() {
    let dir = sample_dir();
    let file = dir.path().join("run.json");
    let recorder = Recorder::new(file.clone()).ok();
    let mut app = App::new(store(&dir), UTF8, NewGame::default(), recorder);
    app.press("\n<").ticks(4).press("pv\n\nv").lose().close();

    let Recording { start: mut game, inputs } = Recording::read(&file).unwrap();
    inputs.into_iter().for_each(|input| _ = game.step(input));
    assert_eq!((game.phase(), game), (Phase::Over, app.game()));
}
