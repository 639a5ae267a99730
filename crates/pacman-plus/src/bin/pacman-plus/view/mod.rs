//! Drawing. Each view paints a buffer from the values that it is given, and changes nothing else.

mod board;
mod dialog;
mod game;
mod help;
mod layout;
mod menus;
mod panel;
mod sprites;
mod theme;
mod warnings;

pub use dialog::Dialog;
pub use game::{GameView, game_size};
pub use help::{HELP_PAGES, help};
pub use layout::{MENU_SIZE, NAME_COLUMNS};
pub use menus::{MenuRow, menu, scores, settings};
pub use theme::{Environment, Theme};
pub use warnings::{notices, too_small};
