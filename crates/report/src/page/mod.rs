//! The report page, which is one file that needs no network, and the views that it shares.

mod atlas;
mod beam;
mod book;
mod duel;
mod embedded;
mod figure;
mod frame;
mod odds_view;
mod outlook;
mod sections;
mod stage;
mod stalemate;
mod stories;
pub mod views;

use battle_analysis::{OddsOptions, Play};
use battle_core::{Limits, Pair};

pub use self::book::book_page;
pub use self::duel::page;
pub use self::embedded::DEFAULT_DEPTH;

/// What a page is to show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PageOptions {
    /// The level down to which the explorer holds every fight. With none it is [`DEFAULT_DEPTH`],
    /// or less if the page would be too large. A few fights go on to their ends either way.
    pub depth: Option<u32>,
    /// How each side plays.
    pub play: Pair<Play>,
    /// What each of the page's jobs may use.
    pub limits: Limits,
}

impl PageOptions {
    fn for_odds(&self) -> OddsOptions {
        let mut options = OddsOptions::default();
        (options.play, options.limits) = (self.play, self.limits);
        options
    }
}

fn has_best_play(play: Pair<Play>) -> bool {
    play.contains(&Play::Optimal)
}
