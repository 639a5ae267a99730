//! What the page says of a book's fight.

use battle_analysis::{Method, Odds, OddsOptions, book as analysis};
use battle_core::range::check_level;
use battle_core::{Book, Deed, Encounter, Error, Limits, Position, Side, Transition};
use battle_search::Tie;
use battle_search::book::easiest_win;

use super::embedded::{Extent, Prospects, embed, is_fine};
use super::figure::{Figures, ROUGH};
use super::frame::{Frame, WHAT_PP_IS};
use super::sections::{CLASSES, Sections, WORTH_HEAD, table};
use super::stage::{BookStage, Picks, Stage};
use super::{PageOptions, has_best_play};
use crate::Style;
use crate::markup::escape;

/// The most positions and edges in the whole levels of an explorer of the default depth. Each costs
/// far more than a duel's.
const COMFORTABLE_SIZE: (u64, u64) = (1_000, 1_500);

/// The fights that are simulated to find what a move is worth. There may be many moves.
const RUNS_WITHOUT_A_MOVE: u64 = 20_000;

/// The fights that are simulated for the odds from a position, and the most such positions.
const RUNS_FROM_A_POSITION: u64 = 2_000;
const SIMULATED_POSITIONS: usize = 300;

/// A page about a book's fight, like [`page`](super::page()).
pub fn book_page(book: &Book, asked: &PageOptions, style: &Style) -> Result<String, Error> {
    let encounter = &book.encounter()?;
    if let Some(battle) = encounter.as_duel() {
        return super::duel::page(battle, asked, style);
    }
    let PageOptions { depth, play, limits } = *asked;
    depth.map(check_level).transpose()?;
    let (options, figures) = (asked.for_odds(), Figures::new(style));
    let odds = analysis::odds(encounter, &options)?;
    // The page can do without any of the rest, so each part gets a share of the work, and a small
    // one where it is likely to be too large as well.
    let mut shared = options;
    shared.limits.max_work /= if odds.sample.is_none() { 4 } else { 20 };
    let wins =
        Side::BOTH.map(|side| easiest_win(encounter, side, Tie::MostProbable, &shared.limits));

    let extent = Extent { depth, comfortable: COMFORTABLE_SIZE, limits };
    let guided = has_best_play(play).then(|| {
        analysis::with_guide(encounter, &options, |guide| {
            let share = |position: &Position, deed: &Deed| guide.share(position, deed);
            let stage = BookStage { encounter, picks: Picks::Best(play, &share), limits };
            embed(&stage, ((&odds, &odds), figures), &extent, &[None, None], |positions, _| {
                let all = guide.odds_from(positions, &limits).unwrap_or_default();
                Prospects { chances: all.into_iter().map(Some).collect(), runs: None }
            })
        })
    });
    let is_unguided = matches!(guided, Some(Err(_)));
    let embedded = guided.and_then(Result::ok).unwrap_or_else(|| {
        let stage = BookStage { encounter, picks: Picks::Scripts, limits };
        let by_script = PageOptions { limits, ..PageOptions::default() }.for_odds();
        let explored = is_unguided.then(|| analysis::odds(encounter, &by_script)).transpose()?;
        let (explored, start) = (explored.as_ref().unwrap_or(&odds), stage.start());
        let known_wins = wins.each_ref().map(|win| {
            let win = win.as_ref().ok()?;
            let root = Some(&win.root).filter(|root| root.position != start);
            Some(root.into_iter().chain(&win.steps).map(|step| step.position.clone()).collect())
        });
        embed(&stage, ((&odds, explored), figures), &extent, &known_wins, |all, on_stories| {
            prospects(encounter, (all, on_stories), explored, &limits)
        })
    })?;

    let page = Sections { sides: encounter.side_names(), figures };
    let wins = wins.map(|win| {
        let win = win?;
        let befores = [&win.root].into_iter().chain(&win.steps).map(|step| &step.position);
        let steps = befores
            .zip(&win.steps)
            .map(|(before, step)| (side_of(step), encounter.describe(before, step)));
        Ok((steps.collect(), win.probability.clone()))
    });
    let frame = Frame {
        habit: "follows its script",
        rules: rules(encounter),
        fighters: cards(&page, book, encounter, &odds, &shared),
        play,
        is_unguided,
        odds: &odds,
        wins,
        growth: analysis::count(encounter, embedded.depth.max(2), &shared.limits),
        embedded,
    };
    Ok(frame.render(&page))
}

/// The odds under scripted play from every position at once. If that is too large, they are
/// simulated from those on the stories.
fn prospects(
    encounter: &Encounter,
    (positions, on_stories): (&[Position], &[usize]),
    odds: &Odds,
    limits: &Limits,
) -> Prospects {
    let solved = odds.sample.is_none().then(|| analysis::odds_from(encounter, positions, limits));
    let solved = solved.and_then(Result::ok);
    if let Some(all) = solved.filter(|all| all.iter().all(is_fine)) {
        return Prospects { chances: all.into_iter().map(Some).collect(), runs: None };
    }
    let mut options = OddsOptions::default();
    (options.method, options.runs) = (Method::Simulate, Some(RUNS_FROM_A_POSITION));
    options.limits = *limits;
    options.limits.max_work /= 20;
    let mut chances = vec![None; positions.len()];
    for &place in on_stories.iter().step_by(on_stories.len().div_ceil(SIMULATED_POSITIONS)) {
        let odds = analysis::odds(&encounter.taken_up_at(positions[place].clone()), &options);
        let is_whole = |odds: &Odds| odds.sample.is_some_and(|it| it.runs == RUNS_FROM_A_POSITION);
        chances[place] = odds.ok().filter(is_whole).map(|odds| odds.chances);
    }
    Prospects { chances, runs: Some(RUNS_FROM_A_POSITION) }
}

fn rules(encounter: &Encounter) -> Vec<String> {
    let turns = match encounter.is_simultaneous() {
        true => "Both fighters pick a move at once, and each such round is one <b>level</b>",
        false => "Each move or pass is one <b>level</b>",
    };
    let in_force = encounter.describe_rules().replace(
        "refill only when forced",
        "a move that only gains PP is used only when no other can be",
    );
    let mut rules = vec![
        format!(
            "A fighter with no <b>HP</b> (hit points) left is out, and a side with nobody standing \
             loses. {turns} of the fight's tree."
        ),
        "A <b>script</b> picks among the moves that can be used: those with the highest Prefer, \
         in proportion to their Weight, and otherwise at random."
            .into(),
        format!("In this fight: {}.", escape(&in_force)),
    ];
    let has_pp = encounter.stats(encounter.opening()).any(|stat| stat.name == "PP");
    rules.extend(has_pp.then(|| WHAT_PP_IS.into()));
    rules
}

fn side_of(step: &Transition) -> Side {
    if step.deeds[Side::A].is_none() && step.deeds[Side::B].is_some() { Side::B } else { Side::A }
}

/// A card for each row of Fighters: its cells, and what each of its moves is worth.
fn cards(
    page: &Sections<'_>,
    book: &Book,
    encounter: &Encounter,
    odds: &Odds,
    options: &OddsOptions,
) -> String {
    let written = |cells: &[(String, String)]| {
        let cells = cells
            .iter()
            .map(|(heading, text)| format!("{} <code>{}</code>", escape(heading), escape(text)));
        cells.collect::<Vec<_>>().join(" · ")
    };
    let (rows, mut first) = (book.rows(), 0);
    let mut options = *options;
    options.tolerance = Some(ROUGH);
    options.limits.max_work /=
        rows.iter().map(|row| row.moves.len()).sum::<usize>().div_ceil(8).max(1) as u64;
    (options.method, options.runs) = match odds.sample {
        Some(_) => (Method::Simulate, Some(RUNS_WITHOUT_A_MOVE)),
        None => (Method::Exact, None),
    };
    let card = |row: &battle_core::Listed| {
        let copies = first..first + row.copies;
        first = copies.end;
        let side = encounter.fighters().nth(copies.start).map_or(Side::A, |(_, side)| side);
        let moves = row.moves.iter().map(|(name, cells)| {
            let without =
                book.clone().without_move(&row.name, name).and_then(|book| book.encounter());
            let worth = match without.and_then(|fight| analysis::odds(&fight, &options)) {
                Ok(without) => page.worth(side, odds, &without.summary()),
                Err(_) => "<td>unknown</td><td></td>".into(),
            };
            format!(
                r#"<tr><th scope="row">{}<small class="cells">{}</small></th>{worth}</tr>"#,
                escape(name),
                written(cells)
            )
        });
        format!(
            r#"<div class="card"><h3 class="{}"><bdi>{}</bdi></h3><p>{}</p>{}</div>"#,
            CLASSES[side],
            escape(&row.name),
            written(&row.cells),
            table("without", &format!("<th>Move</th>{WORTH_HEAD}"), moves),
        )
    };
    rows.iter().map(card).collect()
}
