//! What the page says of a book's fight.

use battle_analysis::{Method, Odds, OddsOptions, book as analysis};
use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Book, Encounter, Error, Job, Limit, Limits, Position, Side, Transition};
use battle_search::book::easiest_win;
use battle_search::{Tie, WinError};
use indexmap::IndexSet;

use super::explorer::{DEFAULT_DEPTH, Explorer, Fighter, MAX_SIZE};
use super::frame::Frame;
use super::sections::{CLASSES, Sections, row_for, table};
use crate::fates::Fate;
use crate::markup::escape;
use crate::subject::Subject;
use crate::{Style, scene};

/// The most positions and edges in an explorer of the default depth. Each has more to say than a
/// duel's.
const COMFORTABLE_SIZE: (u64, u64) = (10_000, 60_000);

/// The fights that are simulated to find what a move is worth. There may be many moves.
const RUNS_WITHOUT_A_MOVE: u64 = 20_000;

/// A page about a book's fight under scripted play, like [`page`](super::page).
pub fn book_page(
    book: &Book,
    depth: Option<u32>,
    style: &Style,
    limits: &Limits,
) -> Result<String, Error> {
    let encounter = &book.encounter()?;
    if let Some(battle) = encounter.as_duel() {
        return super::duel::page(battle, depth, style, limits);
    }
    let mut options = OddsOptions::default();
    options.limits = *limits;
    let odds = analysis::odds(encounter, &options)?;
    let is_solved = odds.sample.is_none();
    // The page can do without any of the rest, so each part gets a share of the work, and a small
    // one where it is likely to be too large as well.
    options.limits.max_work /= if is_solved { 4 } else { 20 };
    let for_explorer = if is_solved || depth.is_some() { limits } else { &options.limits };
    let explorer = explorer(encounter, depth, is_solved, style, for_explorer)?;
    let wins = Side::BOTH.map(|side| -> Result<_, WinError> {
        let win = easiest_win(encounter, side, Tie::MostProbable, &options.limits)?;
        let befores = [&win.root].into_iter().chain(&win.steps).map(|step| &step.position);
        let steps = befores
            .zip(&win.steps)
            .map(|(before, step)| (side_of(step), encounter.describe(before, step)));
        Ok((steps.collect(), win.probability.clone()))
    });
    let page = Sections { subject: Subject::book(encounter, &options), style };
    let lead = format!(
        "Each fighter follows its script, one move a level.<br>Rules: {}.",
        escape(&encounter.describe_rules())
    );
    let growth = analysis::count(encounter, explorer.depth, &options.limits);
    let fighters = cards(&page, book, encounter, &odds, &options);
    Ok(Frame { lead, odds: &odds, fighters, wins, growth, explorer }.render(&page))
}

fn side_of(step: &Transition) -> Side {
    if step.deeds[Side::A].is_none() && step.deeds[Side::B].is_some() { Side::B } else { Side::A }
}

/// A card for each row of Fighters: its cells, how it fares, and what each of its moves is worth.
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
        let fates = copies.map(|fighter| {
            let fate = Fate(&odds.final_hp[fighter]);
            let left = fate.spread().map_or("-".into(), |(mean, [low, _, high])| {
                format!("{mean:.1} <small>{low} to {high}</small>")
            });
            let falls = escape(&fate.falls_text(odds, page.style));
            format!("{}<td>{falls}</td><td>{left}</td></tr>", row_for(encounter.name(fighter)))
        });
        let moves = row.moves.iter().map(|(name, cells)| {
            let without = book
                .clone()
                .with(&format!("{}.{name}.uses", row.name), "0")
                .and_then(|book| book.encounter());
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
            r#"<div class="card"><h3 class="{}"><bdi>{}</bdi></h3><p>{}</p>{}<h4>How much each move matters</h4>{}</div>"#,
            CLASSES[side],
            escape(&row.name),
            written(&row.cells),
            table(
                "fates",
                "<th></th><th>Falls</th><th>Else HP left <small>in four fights of five</small></th>",
                fates
            ),
            table("without", "<th>Without</th><th>Chance to win</th><th>Change</th>", moves),
        )
    };
    rows.iter().map(card).collect()
}

/// The positions of some levels, each with its edges: the step, and the number of where it leads.
type Levels = (Vec<Position>, Vec<Vec<(Transition, usize)>>);

/// Adds the next level to `levels`, whose last has no edges yet. It leaves them as they were if
/// they would pass `size`.
fn deepen(
    encounter: &Encounter,
    (positions, edges): &mut Levels,
    size: (u64, u64),
    budget: &mut Budget,
) -> Result<(), Error> {
    let (mut next, mut new) = (IndexSet::new(), Vec::new());
    let mut count: usize = edges.iter().map(Vec::len).sum();
    encounter.expand(positions[edges.len()..].iter(), budget, |_, children, budget| {
        count += children.len();
        let numbered = children.into_iter().map(|child| {
            let number = positions.len() + next.insert_full(child.position.clone()).0;
            (child, number)
        });
        new.push(numbered.collect());
        let fits = (positions.len() + next.len()) as u64 <= size.0 && count as u64 <= size.1;
        if fits { Ok(()) } else { Err(budget.refuse(Limit::States(size.0))) }
    })?;
    edges.extend(new);
    positions.extend(next);
    Ok(())
}

fn explorer<'a>(
    encounter: &'a Encounter,
    depth: Option<u32>,
    is_solved: bool,
    style: &'a Style,
    limits: &Limits,
) -> Result<Explorer<'a>, Error> {
    // In a fight too large to solve, even the orders of initiative may be too many to list.
    let is_excused = |error: &Error| !is_solved && matches!(error, Error::TooLarge { .. });
    let roots = match encounter.roots(limits) {
        Err(error) if is_excused(&error) => Vec::new(),
        roots => roots?,
    };
    let (has_opening, budget) = (roots.len() != 1, &mut Budget::new(Job::Explorer, limits));
    let first = if has_opening { encounter.opening() } else { &roots[0].position };
    let (mut levels, mut deepest) = ((vec![first.clone()], Vec::new()), 0);
    let size = if is_solved || depth.is_some() { MAX_SIZE } else { COMFORTABLE_SIZE };
    let can_deepen = match roots.len() {
        0 => false,
        1 => true,
        _ => match deepen(encounter, &mut levels, size, budget) {
            Err(error) if is_excused(&error) => false,
            deepened => deepened.map(|()| true)?,
        },
    };
    while can_deepen && deepest < check_level(depth.unwrap_or(DEFAULT_DEPTH))? {
        match deepen(
            encounter,
            &mut levels,
            if depth.is_some() { MAX_SIZE } else { COMFORTABLE_SIZE },
            budget,
        ) {
            Ok(()) if levels.0.len() == levels.1.len() => break,
            Ok(()) => deepest += 1,
            Err(Error::TooLarge { .. }) if depth.is_none() => break,
            Err(error) => return Err(error),
        }
    }

    let (positions, edges) = levels;
    let fighters = encounter.fighters().enumerate().map(|(at, (name, side))| {
        let own = encounter.stats(encounter.opening()).filter(|stat| stat.fighter == at);
        Fighter {
            name,
            side,
            stats: own.map(|stat| stat.name).collect(),
            full_hp: encounter.max_hp(at),
        }
    });
    let mut explorer = Explorer::new(fighters.collect(), deepest, positions.len(), style, limits)?;
    explorer.has_opening = has_opening;
    let chances =
        if is_solved { analysis::odds_from(encounter, &positions, limits)? } else { Vec::new() };
    for (at, position) in positions.iter().enumerate() {
        let own = edges.get(at).into_iter().flatten().map(|(step, to)| {
            [
                explorer.branch(
                    encounter.describe(position, step),
                    side_of(step),
                    step.chance.clone(),
                ),
                *to,
            ]
        });
        let (own, stats): (Vec<_>, Vec<_>) =
            (own.collect(), encounter.stats(position).map(|stat| stat.value).collect());
        explorer.add(
            &stats,
            (scene::status(encounter, position), position.end().is_some()),
            chances.get(at),
            &own,
        );
    }
    Ok(explorer)
}
