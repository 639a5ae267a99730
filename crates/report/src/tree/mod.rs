//! Pictures of the tree, in every format.

mod dot;

mod json;
mod labels;
mod mermaid;
mod picture;
mod svg;
mod text;

use battle_core::Error;

use self::labels::Labels;
pub use self::picture::{MAX_PICTURE_NODES, Tree};
use crate::{Format, Style};

impl Tree<'_> {
    /// The formats that a tree has.
    pub const FORMATS: &'static [Format] =
        &[Format::Text, Format::Dot, Format::Mermaid, Format::Svg, Format::Json];

    /// The picture in one of [`Tree::FORMATS`].
    pub fn render(&self, style: &Style) -> Result<String, Error> {
        let labels = Labels { tree: self, style };
        match style.format {
            Format::Text => Ok(text::render(&labels)),
            Format::Dot => Ok(dot::render(&labels)),
            Format::Mermaid => Ok(mermaid::render(&labels)),
            Format::Svg => Ok(svg::render(&labels)),
            Format::Json => Ok(json::render(self)),
            other => Err(other.refuse(Self::FORMATS)),
        }
    }
}
