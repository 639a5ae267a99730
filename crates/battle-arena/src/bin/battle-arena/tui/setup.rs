//! The two screens before a battle: the trainer's name, and the team.

use battle_arena::{Species, Strategy, TEAM_SIZE};
use battle_table::printable;
use ratatui::crossterm::event::KeyCode;

use super::keys::{Go, digit, step};
use crate::session::{MAX_NAME_CHARS, Session};

/// How far Page Up and Page Down move in the list of species.
const PAGE: usize = 10;

#[derive(Default)]
pub struct NameField {
    pub text: String,
}

impl NameField {
    pub fn press(&mut self, key: KeyCode, session: &mut Session) -> Option<Go> {
        match key {
            KeyCode::Enter => return session.set_name(&self.text).ok().map(|()| Go::NewGame),
            KeyCode::Esc => return Some(Go::Quit),
            KeyCode::Backspace => drop(self.text.pop()),
            KeyCode::Char(typed) if self.text.chars().count() < MAX_NAME_CHARS => {
                let typed = typed.to_string();
                if printable(&typed) == typed {
                    self.text += &typed;
                }
            }
            _ => {}
        }
        None
    }
}

#[derive(Default)]
pub struct Draft {
    pub cursor: usize,
    pub picked: Vec<Species>,
}

impl Draft {
    pub fn is_full(&self) -> bool {
        self.picked.len() == TEAM_SIZE
    }

    pub fn press(&mut self, key: KeyCode, session: &mut Session) -> Option<Go> {
        let species = session.dex.species();
        let last = species.len() - 1;
        match key {
            KeyCode::Enter if self.is_full() => {
                return self.picked.clone().try_into().ok().map(Go::Battle);
            }
            KeyCode::Enter => self.pick(self.cursor, species),
            KeyCode::Up | KeyCode::Down => self.cursor = step(self.cursor, species.len(), key),
            KeyCode::PageUp => self.cursor = self.cursor.saturating_sub(PAGE),
            KeyCode::PageDown => self.cursor = (self.cursor + PAGE).min(last),
            KeyCode::Home => self.cursor = 0,
            KeyCode::End => self.cursor = last,
            KeyCode::Backspace | KeyCode::Esc | KeyCode::Delete => drop(self.picked.pop()),
            KeyCode::Tab | KeyCode::Right | KeyCode::Left => {
                let all = Strategy::ALL;
                let now = all.iter().position(|&strategy| strategy == session.opponent)?;
                let direction = if key == KeyCode::Left { KeyCode::Up } else { KeyCode::Down };
                session.opponent = all[step(now, all.len(), direction)];
            }
            _ => self.pick(digit(key)?.checked_sub(1)?, species),
        }
        None
    }

    fn pick(&mut self, index: usize, species: &[Species]) {
        if let Some(chosen) = species.get(index).filter(|_| !self.is_full()) {
            self.cursor = index;
            self.picked.push(chosen.clone());
        }
    }
}
