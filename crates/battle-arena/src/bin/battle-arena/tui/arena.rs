//! The battle screen's state: the menu, the pauses between moves and the sliding HP bars.

use battle_arena::{Action, Event, IllegalAction, Side, TEAM_SIZE};
use ratatui::crossterm::event::KeyCode;

use super::keys::{Go, digit, step};
use crate::menu::{self, Choice, Item, Page};
use crate::session::{Game, Session};
use crate::words;

/// Ticks for which a move stays on show before the computer's next one, or the result.
const PAUSE: u8 = 16;

/// Ticks for which bars slide after a move.
const SLIDE: u8 = 8;

const SCROLL_LINES: usize = 5;

pub struct Arena {
    pub game: Game,
    pub page: Page,
    pub cursor: usize,
    /// A hint, or why a key did nothing.
    pub notice: Option<String>,
    /// How many lines the log is scrolled back. Drawing, which knows how many there are, caps it.
    pub scroll: usize,
    /// Ticks since the last move, up to [`PAUSE`].
    age: u8,
    hp_before: [[u16; TEAM_SIZE]; 2],
}

impl Arena {
    pub fn new(game: Game) -> Self {
        let hp_before = hp(&game);
        Self { game, page: Page::Turn, cursor: 0, notice: None, scroll: 0, age: 0, hp_before }
    }

    pub fn is_moving(&self) -> bool {
        self.age < PAUSE
    }

    fn is_players_move(&self) -> bool {
        self.game.battle.to_move() == Some(Side::Player)
    }

    /// The winner, once the last blow has been seen.
    pub fn result(&self) -> Option<Side> {
        self.game.battle.winner().filter(|_| !self.is_moving())
    }

    pub fn items(&self, session: &Session) -> Vec<Item> {
        menu::items(&session.dex, &self.game.battle, self.page)
    }

    /// The HP to draw, on its way from what it was to what it is.
    pub fn shown_hp(&self, side: Side, slot: usize) -> u16 {
        let (from, to) = (self.hp_before[side as usize][slot], self.game.battle.hp(side)[slot]);
        let (done, left) = (self.age.min(SLIDE), SLIDE.saturating_sub(self.age));
        let blend = u32::from(from) * u32::from(left) + u32::from(to) * u32::from(done);
        (blend / u32::from(SLIDE)) as u16
    }

    /// Whether the front Pokémon of `side` is reeling from a hit.
    pub fn is_shaken(&self, side: Side) -> bool {
        let is_hit = |event: &Event| event.action == Action::Fight && event.side != side;
        self.age < SLIDE && self.age % 4 < 2 && self.game.battle.log().last().is_some_and(is_hit)
    }

    pub fn tick(&mut self, session: &mut Session) {
        self.age = (self.age + 1).min(PAUSE);
        if self.age == PAUSE && self.game.battle.to_move() == Some(Side::Computer) {
            self.advance(session, Game::play_computer);
        }
    }

    pub fn press(&mut self, key: KeyCode, session: &mut Session) -> Option<Go> {
        match key {
            KeyCode::PageUp => self.scroll += SCROLL_LINES,
            KeyCode::PageDown => self.scroll = self.scroll.saturating_sub(SCROLL_LINES),
            _ if self.result().is_some() => return self.press_on_result(key),
            _ if self.is_players_move() => self.press_on_menu(key, session),
            // A key hurries the computer, but never chooses from a menu that is not yet on show.
            _ if self.game.battle.winner().is_none() => self.advance(session, Game::play_computer),
            _ => {}
        }
        None
    }

    fn press_on_result(&mut self, key: KeyCode) -> Option<Go> {
        match (key, self.cursor) {
            (KeyCode::Char('1' | 'y'), _) | (KeyCode::Enter, 0) => return Some(Go::NewGame),
            (KeyCode::Char('2' | 'n') | KeyCode::Enter, _) => return Some(Go::Quit),
            (KeyCode::Up | KeyCode::Down, _) => self.cursor = step(self.cursor, 2, key),
            _ => {}
        }
        None
    }

    fn press_on_menu(&mut self, key: KeyCode, session: &mut Session) {
        let items = self.items(session);
        let chosen = match key {
            KeyCode::Up | KeyCode::Down => {
                return self.cursor = step(self.cursor, items.len(), key);
            }
            KeyCode::Char('h' | '?') => return self.hint(session),
            KeyCode::Esc | KeyCode::Backspace | KeyCode::Left | KeyCode::Char('0')
                if self.page.has_back() =>
            {
                Some(Choice::Open(Page::Turn))
            }
            KeyCode::Enter | KeyCode::Right => items.get(self.cursor).map(|item| item.choice),
            _ => items.iter().find(|item| Some(item.number) == digit(key)).map(|item| item.choice),
        };
        match chosen {
            Some(Choice::Play(action)) => self.advance(session, |game| game.play(action)),
            Some(Choice::Open(page)) => self.open(page),
            None => self.notice = Some("That is not one of the choices.".into()),
        }
    }

    /// Shows the advice and puts the cursor on it, so that Enter follows it.
    fn hint(&mut self, session: &Session) {
        let action = self.game.hint();
        self.open(Page::of(action));
        let is_advised = |item: &Item| item.choice == Choice::Play(action);
        self.cursor = self.items(session).iter().position(is_advised).unwrap_or(0);
        self.notice = Some(words::hint(&self.game.battle, action));
    }

    fn open(&mut self, page: Page) {
        (self.page, self.cursor, self.notice) = (page, 0, None);
    }

    fn advance(
        &mut self,
        session: &mut Session,
        play: impl FnOnce(&mut Game) -> Result<Event, IllegalAction>,
    ) {
        (self.hp_before, self.age, self.scroll) = (hp(&self.game), 0, 0);
        let played = play(&mut self.game);
        session.record(&self.game);
        self.open(Page::first(&self.game.battle));
        self.notice = played.err().map(|error| error.to_string());
    }
}

fn hp(game: &Game) -> [[u16; TEAM_SIZE]; 2] {
    [Side::Player, Side::Computer].map(|side| game.battle.hp(side))
}
