//! A game in the player's hands: steering it, saving it and entering its score.

use std::collections::VecDeque;
use std::time::Duration;

use pacman_plus::{Direction, Game, Phase};

use super::{App, Naming, Screen};
use crate::files::{Notice, SavedGames, Score};
use crate::stage::Stage;

/// Two presses within one turn, as for a quick U-turn, both count. More would feel like lag.
const QUEUED_KEYS: usize = 2;
/// Time to find one's place again after the pause menu.
const BREATH: Duration = Duration::from_millis(800);
const DEFAULT_NAME: &str = "Player";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tempo {
    /// Nothing moves until the player does.
    Waiting,
    /// Play goes on in a moment.
    Resuming,
    Running,
}

pub(super) struct Play {
    pub stage: Stage,
    pub tempo: Tempo,
    keys: VecDeque<Direction>,
    /// The entry in the save file that the next save replaces.
    on_disk: Option<Game>,
    /// The high score that the game ended with, until it is announced.
    high_score: Option<Naming>,
}

impl Play {
    pub fn game(&self) -> &Game {
        self.stage.game()
    }

    pub fn is_over(&self) -> bool {
        self.game().phase() == Phase::Over
    }

    pub fn is_saved(&self) -> bool {
        self.on_disk.as_ref() == Some(self.game())
    }

    pub fn delay(&self) -> Option<Duration> {
        match self.tempo {
            _ if self.game().phase() != Phase::Playing => Some(self.stage.hold()),
            Tempo::Waiting => None,
            Tempo::Resuming => Some(BREATH),
            Tempo::Running => Some(self.stage.hold()),
        }
    }
}

impl App {
    /// Starts a new game in place of the one that Continue offers, if `replacing`.
    pub(super) fn start_new_game(&mut self, replacing: bool) {
        let on_disk = match self.play.take() {
            Some(play) => play.on_disk,
            None => self.saved.games.last().cloned().filter(|_| replacing),
        };
        self.begin(self.new_game.start(), on_disk);
        self.save();
    }

    pub(super) fn continue_game(&mut self) {
        if let Some(play) = &mut self.play {
            play.tempo = Tempo::Waiting;
            self.show_game();
            return;
        }
        // Another running game may have saved since the menu was opened.
        self.saved = self.store.load();
        if let Some(game) = self.saved.games.last().cloned() {
            self.begin(game.clone(), Some(game));
            if self.play.as_ref().is_some_and(Play::is_over) {
                self.end_game();
            }
        }
    }

    fn begin(&mut self, game: Game, on_disk: Option<Game>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.begin(&game);
        }
        let (stage, keys) = (Stage::new(game), VecDeque::new());
        self.play = Some(Play { stage, tempo: Tempo::Waiting, keys, on_disk, high_score: None });
        self.show_game();
    }

    fn show_game(&mut self) {
        self.screen = Screen::Game;
        self.notices_seen = self.notices.len();
    }

    pub(super) fn pause_game(&mut self) {
        let Some(play) = &mut self.play else { return };
        play.keys.clear();
        if play.is_over() {
            self.show_game_over();
        } else {
            self.screen = Screen::Pause(0);
            self.save();
        }
    }

    pub(super) fn resume_game(&mut self) {
        if let Some(play) = self.play.as_mut().filter(|play| play.tempo == Tempo::Running) {
            play.tempo = Tempo::Resuming;
        }
        self.show_game();
    }

    /// Takes a direction, or None for a key that only says to go on.
    pub(super) fn steer(&mut self, direction: Option<Direction>) {
        let playing = |play: &&mut Play| play.game().phase() == Phase::Playing;
        let Some(play) = self.play.as_mut().filter(playing) else { return };
        // A key that is held down repeats, and must not crowd out the next one.
        if let Some(direction) = direction.filter(|direction| play.keys.back() != Some(direction)) {
            if play.keys.len() == QUEUED_KEYS {
                play.keys.pop_front();
            }
            play.keys.push_back(direction);
        }
        if play.tempo == Tempo::Waiting {
            self.advance();
        }
    }

    pub(super) fn advance(&mut self) {
        let Some(play) = &mut self.play else { return };
        if play.is_over() {
            return self.show_game_over();
        }
        let was_playing = play.game().phase() == Phase::Playing;
        let input = play.keys.pop_front();
        play.stage.step(input);
        if let Some(recorder) = &mut self.recorder {
            recorder.push(input);
        }
        play.tempo = if was_playing { Tempo::Running } else { Tempo::Waiting };
        if play.is_over() {
            self.end_game();
        } else if !was_playing {
            // A new level or a new life begins.
            play.keys.clear();
            self.save();
        }
    }

    pub(super) fn save_if_changed(&mut self) {
        match &self.play {
            Some(play) if !play.is_over() && !play.is_saved() => self.save(),
            _ => self.write_recording(),
        }
    }

    /// Saves the game, or takes it out of the save file if it is over.
    fn save(&mut self) {
        let Some(play) = &mut self.play else { return };
        let now = (!play.is_over()).then(|| play.game().clone());
        let swap = |saved: &mut SavedGames| saved.swap(play.on_disk.as_ref(), now.as_ref());
        if let Some((saved, ())) = self.store.update(swap) {
            self.saved = saved;
            play.on_disk = now;
        }
        self.write_recording();
    }

    fn write_recording(&mut self) {
        if let (Some(recorder), Some(play)) = (&self.recorder, &self.play)
            && let Err(detail) = recorder.write(play.game())
        {
            self.notify(Notice { brief: "Cannot write the recording.".to_owned(), detail });
        }
    }

    /// The score is stored at once, and before the saved game goes, so that no crash loses both.
    /// The name that the player then types only renames it.
    fn end_game(&mut self) {
        let Some(play) = &mut self.play else { return };
        let name = Some(self.settings.name.as_str()).filter(|name| !name.is_empty());
        let entry = Score {
            name: name.unwrap_or(DEFAULT_NAME).to_owned(),
            score: play.game().score(),
            level: play.game().level(),
            date: jiff::ZonedDateTime::now().date(),
        };
        if entry.score > 0 {
            let maze = play.game().own_maze();
            let place = self.scores.update(&mut self.store, maze, |all| all.add(entry.clone()));
            play.high_score = place.map(|place| Naming { entry, place, typed: String::new() });
        }
        self.save();
    }

    fn show_game_over(&mut self) {
        let naming = self.play.as_mut().and_then(|play| play.high_score.take());
        self.screen = naming.map_or(Screen::GameOver(0), Screen::Naming);
    }

    pub(super) fn finish_naming(&mut self, Naming { entry, place, typed }: &Naming) {
        let name = typed.trim();
        let mut highlight = Some(*place);
        if !name.is_empty() {
            let maze = self.play.as_ref().and_then(|play| play.game().own_maze());
            highlight = self.scores.update(&mut self.store, maze, |all| all.rename(entry, name));
            self.store.update_copy(&mut self.settings, |settings| settings.name = name.to_owned());
        }
        self.screen = Screen::Scores { highlight };
    }
}
