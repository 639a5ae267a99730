//! Pictures of the tree, in every format.

mod book;
mod dot;
mod duel;
mod json;
mod labels;
mod mermaid;
mod picture;
mod svg;
mod text;

use battle_core::{Battle, Encounter, Error, Limits};
use battle_search::Win;

use self::labels::Labels;
pub use self::picture::MAX_PICTURE_NODES;
use self::picture::Picture;
use crate::{Format, Style};

/// Part of a fight's tree, ready to be drawn.
#[derive(Clone, Debug)]
pub struct Tree<'a>(Picture<'a>);

impl<'a> Tree<'a> {
    /// The formats that a tree has.
    pub const FORMATS: &'static [Format] =
        &[Format::Text, Format::Dot, Format::Mermaid, Format::Svg, Format::Json];

    /// Every node down to `max_level`.
    pub fn full(battle: &'a Battle, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        duel::full(battle, max_level, limits).map(Self)
    }

    /// The state graph down to `max_level`: equal states of a level are one node.
    pub fn merged(battle: &'a Battle, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        duel::merged(battle, max_level, limits).map(Self)
    }

    /// One win of this battle, with the branches not taken collapsed.
    pub fn path(battle: &'a Battle, win: &Win) -> Result<Self, Error> {
        duel::path(battle, win).map(Self)
    }

    /// [`Tree::full`] for a book's fight, or if `is_merged`, [`Tree::merged`].
    pub fn of_book(
        encounter: &'a Encounter,
        max_level: u32,
        is_merged: bool,
        limits: &Limits,
    ) -> Result<Self, Error> {
        book::levels(encounter, max_level, is_merged, limits).map(Self)
    }

    /// [`Tree::path`] for a book's fight.
    pub fn book_path(
        encounter: &'a Encounter,
        win: &battle_search::book::Win,
        limits: &Limits,
    ) -> Result<Self, Error> {
        book::path(encounter, win, limits).map(Self)
    }

    /// The picture in one of [`Tree::FORMATS`].
    pub fn render(&self, style: &Style) -> Result<String, Error> {
        let labels = Labels { tree: &self.0, style };
        match style.format {
            Format::Text => Ok(text::render(&labels)),
            Format::Dot => Ok(dot::render(&labels)),
            Format::Mermaid => Ok(mermaid::render(&labels)),
            Format::Svg => Ok(svg::render(&labels)),
            Format::Json => Ok(json::render(&self.0)),
            other => Err(other.refuse(Self::FORMATS)),
        }
    }
}
