//! Puts the parts of a page together.

use battle_analysis::{Ending, LevelCount, Odds, Play};
use battle_core::{Error, Pair, Side};
use battle_search::WinError;

use super::embedded::Embedded;
use super::sections::{Sections, Steps};
use super::{has_best_play, views};
use crate::markup::escape;

/// For any fight in which it can change.
pub(super) const WHAT_PP_IS: &str = "<b>PP</b> (power points) pays for moves: a fighter cannot use \
                                     one that costs more PP than it has.";

pub(super) struct Frame<'a> {
    /// HTML: how a side plays that is not optimal, in words that follow its name.
    pub habit: &'static str,
    /// HTML: a sentence or two for each rule, and a card for each fighter.
    pub rules: Vec<String>,
    pub fighters: String,
    pub play: Pair<Play>,
    /// Best play could not be followed position by position.
    pub is_unguided: bool,
    pub odds: &'a Odds,
    pub wins: Pair<Result<Steps, WinError>>,
    pub growth: Result<Vec<LevelCount>, Error>,
    pub embedded: Embedded,
}

impl Frame<'_> {
    pub fn render(self, page: &Sections<'_>) -> String {
        const BEST: &str = "plays the best move every time";
        let [a, b] = page.sides.map(escape);
        let habits = self.play.map(|play| if play == Play::Optimal { BEST } else { self.habit });
        let lead = match habits[0] == habits[1] {
            true => format!("Each side {}.", habits[0]),
            false => {
                Side::BOTH.map(|side| format!("{} {}.", page.name(side), habits[side])).join(" ")
            }
        };
        let instead = format!("each side {}", self.habit);
        let [win_a, win_b] = Side::BOTH
            .map(|side| page.figures.ending(&self.odds.summary(), Ending::Win(side)).html());
        format!(
            include_str!("page.html"),
            a = a,
            b = b,
            win_a = win_a,
            win_b = win_b,
            lead = lead,
            rules = self.rules.iter().map(|rule| format!("<li>{rule}</li>")).collect::<String>(),
            css = views::STYLESHEET,
            page_css = include_str!("page.css"),
            unguided = match self.is_unguided {
                true => format!(
                    " <b>Best play is too large to follow move by move, so here {instead}.</b>"
                ),
                false => String::new(),
            },
            not_best = match has_best_play(self.play) {
                true => format!(" Here {instead}."),
                false => String::new(),
            },
            fighters = self.fighters,
            wins = page.wins(&self.wins),
            growth = page.growth(self.growth),
            depth = self.embedded.depth,
            data = self.embedded.data,
            script = views::script() + &views::without_imports(include_str!("page.js")),
        )
    }
}
