//! Works out the parts of a page, and puts them together.

use battle_analysis::{Effort, Ending, Odds, OddsOptions, Play, metered_odds, with_guide};
use battle_core::plan::Plan;
use battle_core::range::check_level;
use battle_core::{Battle, Book, Encounter, Error, Job, Limit, Limits, Pair, Side};
use battle_search::{Details, Tie, Win, WinError, count, find_win};

use super::cards::cards;
use super::embedded::{DEFAULT_DEPTH, Embedded, MAX_SIZE, embed};
use super::figure::Figures;
use super::prospects::{Prospects, prospects};
use super::rules::rules;
use super::sections::Sections;
use super::stage::{Scale, Stage};
use super::views;
use crate::Style;
use crate::markup::escape;

/// What a page is to show.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PageOptions {
    /// The level down to which the explorer holds every fight. With none it is [`DEFAULT_DEPTH`],
    /// or less if the page would be too large. A few fights go on to their ends either way.
    pub depth: Option<u32>,
    /// How each side plays.
    pub play: Pair<Play>,
    /// As in [`OddsOptions::effort`].
    pub effort: Option<u64>,
    /// What each of the page's jobs may use.
    pub limits: Limits,
}

impl PageOptions {
    fn for_odds(&self) -> OddsOptions {
        let mut options = OddsOptions::default();
        (options.play, options.limits, options.effort) = (self.play, self.limits, self.effort);
        options
    }
}

/// A page about a book's fight: its odds, its fighters, and an explorer.
pub fn page(book: &Book, asked: &PageOptions, style: &Style) -> Result<String, Error> {
    let fight = &book.encounter()?;
    let (scale, mut shared) = (Scale::of(fight), asked.for_odds());
    asked.depth.map(check_level).transpose()?;
    fight.as_duel().map(|battle| check_depth(battle, asked, scale)).transpose()?;
    let mut whole = shared;
    whole.breakdown = Some(Effort::Brief);
    let (odds, work) = &metered_odds(fight, &whole)?;
    // The page can do without any of the rest, so each part gets a share of the work, and a small
    // one where it is likely to be too large as well.
    shared.limits.max_work /= if odds.sample.is_none() { 4 } else { 20 };
    let wins = Side::BOTH
        .map(|side| find_win(fight, side, Tie::MostProbable, Details::Without, &shared.limits));

    let page = &Sections { sides: fight.side_names(), figures: Figures::new(style) };
    let has_best_play = asked.play != [Play::Random; 2];
    let for_mixes = &if asked.play == [Play::Optimal; 2] { asked.for_odds() } else { shared };
    let guided =
        has_best_play.then(|| guided(fight, (odds, page.figures), (asked, for_mixes))).flatten();
    let is_unguided = has_best_play && guided.is_none();
    let embedded = guided.unwrap_or_else(|| {
        scripted(fight, (odds, *work, page.figures), &wins, (asked, for_mixes))
    })?;

    let (habit, rules) = rules(page, fight);
    let best = match odds.learnt {
        Some(_) => "plays smart, in a way that was learnt by practice",
        None => "plays the best move every time",
    };
    let habits = asked.play.map(|play| if play == Play::Random { habit } else { best });
    let lead = match habits[0] == habits[1] {
        true => format!("Each side {}.", habits[0]),
        false => Side::BOTH.map(|side| format!("{} {}.", page.name(side), habits[side])).join(" "),
    };
    let unguided = format!(
        " <b>Best play is too large to follow move by move, so here each side {habit}.</b>"
    );
    let [a, b] = page.sides.map(escape);
    let [win_a, win_b] =
        Side::BOTH.map(|side| page.figures.ending(&odds.summary(), Ending::Win(side)).html());
    Ok(format!(
        include_str!("page.html"),
        a = a,
        b = b,
        win_a = win_a,
        win_b = win_b,
        lead = lead,
        rules = rules.iter().map(|rule| format!("<li>{rule}</li>")).collect::<String>(),
        css = views::STYLESHEET,
        page_css = include_str!("page.css"),
        unguided = if is_unguided { &unguided } else { "" },
        not_best = if has_best_play { format!(" Here each side {habit}.") } else { String::new() },
        fighters = cards(page, (book, fight), odds, shared)?,
        wins = page.wins(fight, &wins),
        growth = page.growth(count(fight, embedded.depth.max(scale.growth), &shared.limits)),
        depth = embedded.depth,
        data = embedded.data,
        script = views::script() + &views::without_imports(include_str!("page.js")),
    ))
}

/// A duel's size is known beforehand, so a depth that would not fit is refused at once.
fn check_depth(battle: &Battle, asked: &PageOptions, scale: Scale) -> Result<(), Error> {
    let (states, edges) = if asked.depth.is_some() { MAX_SIZE } else { scale.comfortable };
    let wanted = asked.depth.unwrap_or(DEFAULT_DEPTH);
    let deepest = Plan::deepest_within(battle, wanted, states, edges, &asked.limits)?;
    if asked.depth.is_some() && deepest < wanted {
        return Err(Error::refused(Job::Explorer, Limit::States(states)));
    }
    Plan::new(battle, deepest, &asked.limits, None).map(drop)
}

/// An explorer that follows best play, unless that is too large to hold move by move.
fn guided(
    fight: &Encounter,
    (odds, figures): (&Odds, Figures),
    (asked, for_mixes): (&PageOptions, &OddsOptions),
) -> Option<Result<Embedded, Error>> {
    let found = with_guide(fight, &asked.for_odds(), |guide| {
        let stage = &Stage::new(fight, Some(guide), &asked.limits);
        embed(
            stage,
            ((odds, odds), figures),
            (asked.depth, for_mixes),
            &[None, None],
            |nodes, _| Prospects { chances: guide.odds_from(nodes, &asked.limits), runs: None },
        )
    });
    found.ok()
}

/// An explorer that follows the scripts, under a `headline` of the play that was asked for, which
/// took this much `work`.
fn scripted(
    fight: &Encounter,
    (headline, work, figures): (&Odds, u64, Figures),
    wins: &Pair<Result<Win, WinError>>,
    (asked, for_mixes): (&PageOptions, &OddsOptions),
) -> Result<Embedded, Error> {
    let by_script = PageOptions { play: [Play::Random; 2], ..*asked };
    let own =
        (by_script != *asked).then(|| metered_odds(fight, &by_script.for_odds())).transpose()?;
    let (own, work) = own.as_ref().map_or((headline, work), |(own, work)| (own, *work));
    let stage = &Stage::new(fight, None, &asked.limits);
    let known_wins = wins.each_ref().map(|win| {
        let win = win.as_ref().ok()?;
        let root = Some(&win.root).filter(|root| root.node != stage.start());
        Some(root.into_iter().chain(&win.steps).map(|step| step.node.clone()).collect())
    });
    let effort = if asked.depth.is_some() { Effort::Full } else { Effort::Brief };
    embed(
        stage,
        ((headline, own), figures),
        (asked.depth, for_mixes),
        &known_wins,
        |nodes, on_stories| {
            prospects((fight, own, work), (nodes, on_stories), effort, &asked.limits)
        },
    )
}
