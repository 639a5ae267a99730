//! What each command does.

use std::io::Write;
use std::path::Path;

use pacman_plus::{Cookie, Game, Phase};

use crate::app::App;
use crate::cli::{Cli, Command, GameOptions};
use crate::failure::Failure;
use crate::files::{Notice, Recorder, Recording, Scoreboard, Settings, Store, read_maze};
use crate::spectator::{Driver, Show, Spectator};
use crate::stage::NewGame;
use crate::terminal::{self, Ending};
use crate::text::{count, printable};
use crate::view::{self, Environment};

/// Runs the command, and leaves in `notices` what went wrong without stopping it.
pub fn run(cli: Cli, out: &mut dyn Write, notices: &mut Vec<Notice>) -> Result<Ending, Failure> {
    let store = Store::new(cli.data_dir);
    match cli.command {
        None => play(cli.game, store, notices),
        Some(Command::Demo { game, levels, headless }) => {
            let (new_game, mut recorder) = prepare(game.or(cli.game))?;
            let game = new_game.start();
            if let Some(recorder) = &mut recorder {
                recorder.begin(&game);
            }
            let mut show = Show::new(game, Driver::Autopilot { levels }, recorder);
            let ending = watch(&mut show, headless, store, notices)?;
            show.write_recording()?;
            report(&show, ending, out)
        }
        Some(_) if cli.game != GameOptions::default() => {
            Err("--seed, --map and --record are for playing and for demo; leave them out here"
                .to_owned()
                .into())
        }
        Some(Command::Replay { file, headless }) => {
            let recording = Recording::read(&file)?;
            let driver = Driver::Replay(recording.inputs.into_iter());
            let mut show = Show::new(recording.start, driver, None);
            let ending = watch(&mut show, headless, store, notices)?;
            // Whoever stops watching early still gets the final score.
            show.run_to_end();
            report(&show, ending, out)
        }
        Some(Command::CheckMap { file }) => check_map(&file, out),
    }
}

/// Checks the options before anything is drawn or written.
fn prepare(options: GameOptions) -> Result<(NewGame, Option<Recorder>), Failure> {
    let maze = options.map.as_deref().map(read_maze).transpose()?;
    let recorder = options.record.map(Recorder::new).transpose()?;
    Ok((NewGame { seed: options.seed, maze }, recorder))
}

fn play(options: GameOptions, store: Store, notices: &mut Vec<Notice>) -> Result<Ending, Failure> {
    let (new_game, recorder) = prepare(options)?;
    terminal::require("run it in one, or try `pacman-plus demo --headless`")?;
    let mut app = App::new(store, Environment::detect(), new_game, recorder);
    let ending = terminal::run(&mut app);
    notices.extend(app.into_notices());
    Ok(ending?)
}

fn watch(
    show: &mut Show,
    headless: bool,
    mut store: Store,
    notices: &mut Vec<Notice>,
) -> Result<Ending, Failure> {
    if headless {
        show.run_to_end();
        return Ok(Ending::Quit);
    }
    terminal::require("run it in one, or add --headless")?;
    let theme = Environment::detect().theme(store.load::<Settings>().graphics);
    let best = Scoreboard::load(&mut store).of(show.game().own_maze()).best();
    let mut spectator = Spectator::new(show, theme, best);
    notices.extend(store.take_notices());
    Ok(terminal::run(&mut spectator)?)
}

fn report(show: &Show, ending: Ending, out: &mut dyn Write) -> Result<Ending, Failure> {
    if ending != Ending::Quit {
        return Ok(ending);
    }
    let game = show.game();
    writeln!(out, "Seed: {}", game.seed())?;
    for (level, maze) in show.cleared() {
        writeln!(out, "Cleared level {level}: {}", printable(maze))?;
    }
    let verb = if game.phase() == Phase::Over { "Game over" } else { "Stopped" };
    writeln!(
        out,
        "{verb} on level {} after {}",
        game.level(),
        count(game.turn() as usize, "turn")
    )?;
    writeln!(out, "Final score: {}", game.score())?;
    Ok(ending)
}

fn check_map(file: &Path, out: &mut dyn Write) -> Result<Ending, Failure> {
    let maze = read_maze(file)?;
    let (width, height) = (maze.width(), maze.height());
    let game = Game::on_maze(maze, 0);
    let large =
        game.maze().positions().filter(|&at| game.cookie(at) == Some(Cookie::Large)).count();
    let terminal = view::game_size(&game);
    writeln!(
        out,
        "OK: {width}x{height} cells, {} and {}; needs a terminal of {}x{}",
        count(game.cookies_left() - large, "small cookie"),
        count(large, "large cookie"),
        terminal.width,
        terminal.height,
    )?;
    Ok(Ending::Quit)
}
