//! Answers one of the page's questions about a book.

use battle_analysis::Play;
use battle_core::{Book, Error, Limits, Pair};
use battle_query::{self as query, Failure, Finding, Origin, Request, Session, Setup};
use battle_query::{Solving, Watcher};
use battle_report::{Format, Style, views};
use serde_json::Value;

use crate::outline::outline;
use crate::protocol::{Job, Question};

/// As many as `strategy` gives by default.
const RULES: usize = 6;

pub fn answer(
    book: &Book,
    Job { fight, question }: &Job,
    limits: Limits,
    watcher: &dyn Watcher,
) -> Result<Value, Failure> {
    let whole =
        fight.trials.iter().try_fold(book.clone(), |book, (cell, value)| book.with(cell, value))?;
    let picked = match (&whole.sides()[..], &fight.fighters) {
        (_, Some([a, b])) | ([a, b, _, ..], None) => whole.match_up(a, b)?,
        _ => whole.clone(),
    };
    let setup = |book: &Book| Setup::from(Origin::Book(book.clone().into()));
    let ask = |book: &Book, question| {
        let mut request = Request::new(setup(book), question);
        (request.max_memory, request.max_work) = (Some(limits.max_memory), Some(limits.max_work));
        query::ask(&request, watcher)
    };
    let as_json = |book: &Book, question| -> Result<Value, Failure> {
        let json = ask(book, question)?.render(&Style::new(Format::Json))?;
        serde_json::from_str(&json).map_err(|error| Error::invalid(error, "report this bug").into())
    };
    let playing = |play: &Pair<Play>| Solving { play: *play, ..Solving::default() };
    let (solving, picked_setup) = (Solving::default(), setup(&picked));
    let session = Session::new(&picked_setup, limits, false, watcher);
    let view = match question {
        Question::Outline => outline(&whole, &picked),
        Question::Odds { play } => {
            let question = query::Question::Odds {
                solving: playing(play),
                level: 0,
                exact: false,
                details: query::Details::IfAffordable,
            };
            let found = ask(&picked, question)?;
            let Finding::Odds { fight, odds, .. } = &found.finding else {
                unreachable!("odds were asked for")
            };
            Ok(views::odds(fight, &found.options, odds))
        }
        Question::Balance { cell, range, side, target, play } => {
            let vary = range.as_ref().map_or(cell.clone(), |range| format!("{cell}={range}"));
            let (target, side, solving) = (*target, Some(side.clone()), playing(play));
            Ok(as_json(&picked, query::Question::Balance { vary, target, side, solving })?)
        }
        Question::Sensitivity => Ok(as_json(&picked, query::Question::Sensitivity { solving })?),
        Question::Strategy { side } => {
            let side = side.clone();
            Ok(as_json(
                &picked,
                query::Question::Strategy { side, rules: RULES, output: None, solving },
            )?)
        }
        Question::Tune => {
            let question = query::Question::Tune { vary: Vec::new(), output: None, solving };
            Ok(as_json(&whole, question)?)
        }
        Question::Checks => Ok(as_json(&whole, query::Question::Check { solving })?),
        // Each cell opens its fight, so the two must agree.
        Question::Matrix => {
            Ok(as_json(&whole, query::Question::Matrix { solving, keeps_leader: true })?)
        }
        Question::Node { path } => views::node(&picked.encounter()?, path, &session.limits()),
        Question::Outlook { path, play } => {
            views::outlook(&picked.encounter()?, path, &session.options(&playing(play)))
        }
    };
    session.conclude(None, view.map_err(Failure::from))
}
