//! Puts the parts of a page together.

use battle_analysis::{LevelCount, Odds};
use battle_core::{Error, Pair};
use battle_search::WinError;

use super::explorer::Explorer;
use super::sections::{Sections, Steps};
use crate::markup::escape;

pub(super) struct Frame<'a> {
    /// HTML: how the fight is played, and a card for each fighter.
    pub lead: String,
    pub fighters: String,
    pub odds: &'a Odds,
    pub wins: Pair<Result<Steps, WinError>>,
    pub growth: Result<Vec<LevelCount>, Error>,
    pub explorer: Explorer<'a>,
}

impl Frame<'_> {
    pub fn render(self, page: &Sections<'_>) -> String {
        let [a, b] = page.subject.sides.map(escape);
        format!(
            include_str!("page.html"),
            a = a,
            b = b,
            lead = self.lead,
            css = include_str!("page.css"),
            odds = page.odds(self.odds),
            draw = page.subject.draw_name(),
            knockouts = page.knockouts(self.odds),
            fighters = self.fighters,
            wins = page.wins(&self.wins),
            growth = page.growth(self.growth),
            depth = self.explorer.depth,
            gauges = self.explorer.gauges(),
            data = self.explorer.data(),
            script = include_str!("explorer.js"),
        )
    }
}
