//! Answers one of the page's questions about a book.

use battle_analysis::Play;
use battle_core::{Book, Error, Limits, Pair};
use battle_query::{self as query, Failure, Finding, Origin, Request, Session, Setup};
use battle_query::{Solving, Watcher};
use battle_report::{Format, Style, views};
use serde_json::{Value, json};

use crate::lineup::{self, book_of};
use crate::protocol::{Job, Question};
use crate::version::Version;
use crate::{command, outline};

/// As many as `strategy` gives by default.
const RULES: usize = 6;

pub fn answer(
    version: &Version,
    Job { fight, question }: &Job,
    limits: Limits,
    watcher: &dyn Watcher,
) -> Result<Value, Failure> {
    let setup = || lineup::of_fight(version, fight);
    let picked = || book_of(&setup()?);
    let ask = |book: Book, question| {
        let mut request = Request::new(Origin::Book(book.into()).into(), question);
        (request.max_memory, request.max_work) = (Some(limits.max_memory), Some(limits.max_work));
        query::ask(&request, watcher)
    };
    let as_json = |book: Book, question| -> Result<Value, Failure> {
        let json = ask(book, question)?.render(&Style::new(Format::Json))?;
        serde_json::from_str(&json).map_err(|error| Error::invalid(error, "report this bug").into())
    };
    let playing = |play: &Pair<Play>, effort| Solving { play: *play, effort, ..Solving::default() };
    let (solving, as_a_book) =
        (Solving::default(), Setup::from(Origin::Book(version.book.clone().into())));
    let session = Session::new(&as_a_book, limits, false, watcher);
    let roster = || book_of(&lineup::of_roster(version, fight));
    let checked = || book_of(&lineup::of_checks(version, fight));
    let view = match question {
        Question::Outline => outline::outline(&roster()?, &picked()?).and_then(|mut outline| {
            let Setup { fighters, encounters, .. } = setup()?;
            outline["lineup"] =
                json!({"fighters": fighters.map(|all| [all]), "encounters": encounters});
            outline["given"] = json!(command::options(&version.given, &limits));
            Ok(outline)
        }),
        Question::Options => Ok(json!(command::options(&setup()?, &limits))),
        Question::Name { cell } => outline::name_of(&roster()?, &picked()?, cell).map(Value::from),
        Question::Odds { play, effort } => {
            let question = query::Question::Odds {
                solving: playing(play, *effort),
                level: 0,
                exact: false,
                details: query::Details::IfAffordable,
            };
            let found = ask(picked()?, question)?;
            let Finding::Odds { fight, odds, .. } = &found.finding else {
                unreachable!("odds were asked for")
            };
            Ok(views::odds(fight, &found.options, odds))
        }
        Question::Balance { cell, range, side, target, play, effort } => {
            let vary = range.as_ref().map_or(cell.clone(), |range| format!("{cell}={range}"));
            let (target, side, solving) = (*target, Some(side.clone()), playing(play, *effort));
            Ok(as_json(picked()?, query::Question::Balance { vary, target, side, solving })?)
        }
        Question::Sensitivity => {
            Ok(as_json(picked()?, query::Question::Sensitivity { only: Vec::new(), solving })?)
        }
        Question::Strategy { side, effort } => {
            let (side, solving) = (side.clone(), Solving { effort: *effort, ..solving });
            Ok(as_json(
                picked()?,
                query::Question::Strategy { side, rules: RULES, output: None, solving },
            )?)
        }
        Question::Tune => Ok(as_json(
            checked()?,
            query::Question::Tune { vary: Vec::new(), output: None, solving },
        )?),
        Question::Checks => Ok(as_json(checked()?, query::Question::Check { solving })?),
        // Each cell opens its fight, so the two must agree.
        Question::Matrix => {
            Ok(as_json(roster()?, query::Question::Matrix { solving, keeps_leader: true })?)
        }
        Question::Node { path } => views::node(&picked()?.encounter()?, path, &session.limits()),
        Question::Outlook { path, play } => {
            views::outlook(&picked()?.encounter()?, path, &session.options(&playing(play, None)))
        }
        Question::Mixes { path } => {
            views::mixes(&picked()?.encounter()?, path.as_deref(), &session.options(&solving))
        }
    };
    session.conclude(None, view.map_err(Failure::from))
}
