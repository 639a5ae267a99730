//! What keys mean on more than one screen.

use battle_arena::Team;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// Where a key leads, when it leads off the screen.
pub enum Go {
    NewGame,
    Battle(Team),
    Quit,
}

/// Whether Control is held. Control with Alt is AltGr, which types letters.
pub fn is_control(key: KeyEvent) -> bool {
    key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL
}

/// Where an arrow key moves a cursor in a list of `length`, which it wraps round.
pub fn step(cursor: usize, length: usize, key: KeyCode) -> usize {
    let length = length.max(1);
    (cursor + if key == KeyCode::Up { length - 1 } else { 1 }) % length
}

/// The number on a digit key.
pub fn digit(key: KeyCode) -> Option<usize> {
    Some(key.as_char()?.to_digit(10)? as usize)
}
