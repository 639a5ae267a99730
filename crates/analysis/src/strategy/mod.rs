//! Turns best play into a few rules that a person can follow.
//!
//! [`practice`] plays [`rules`] beside best play's values. [`fit`] makes a list from the decisions
//! that come up, finding each rule's [`condition`], and [`search`] repeats the two. Sampling only
//! chooses the list: its chance is then solved from a book that holds it.

mod condition;
mod fit;
mod practice;
mod rules;
mod search;

use battle_core::{Book, Encounter, Error, Job, Setup, Side, Squad, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::Goal;

use self::practice::Practice;
use self::search::Search;
use crate::duel::joint::sizing::{FIRST_REFILLS, after_refills};
use crate::general::best::{attempt, solve};
use crate::general::question;
use crate::odds::Summary;
use crate::options::{Method, OddsOptions, Play};
use crate::plan::odds;

/// The most rules that [`strategy`] can be asked for.
pub const MAX_RULES: usize = 30;

/// A rule or a test must close this share of the gap to be worth remembering.
const TOLL: f64 = 0.002;

/// Values are only for telling moves apart, so they need be no finer than this.
const TOLERANCE: f64 = 1e-4;

/// A move, and when to make it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// The row of Fighters that it is for.
    pub fighter: String,
    /// The move's name.
    pub name: String,
    /// A condition in the book's language, or `None` for whenever the move is usable.
    pub when: Option<String>,
}

/// The result of [`strategy`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// Whose rules these are.
    pub side: Side,
    /// A fighter follows the first of its rules whose move is usable and whose condition holds, and
    /// with none left, picks a usable move at random. One that has no rules keeps its script.
    pub rules: Vec<Rule>,
    /// The book with the rules in its Weight and Prefer cells.
    pub book: Book,
    /// The odds of that book.
    pub by_rules: Summary,
    /// The odds of the book as it was.
    pub scripted: Summary,
    /// The odds when the side plays its best.
    pub optimal: Summary,
}

impl Strategy {
    /// The share of the way from the scripted chance to the optimal one that the rules go, unless
    /// those two cannot be told apart.
    pub fn gap_closed(&self) -> Option<f64> {
        let all = [&self.by_rules, &self.scripted, &self.optimal];
        let [ruled, scripted, optimal] = all.map(|odds| odds.chances.wins[self.side]);
        let doubt: f64 = all.iter().map(|odds| odds.chances.undecided).sum();
        (optimal - scripted > 1e-9 + doubt).then(|| (ruled - scripted) / (optimal - scripted))
    }
}

/// At most `most_rules` rules for `side`, that come near best play against the other side's script.
///
/// There are none if none that were found do better than the script. Of `options`, only the
/// tolerance and the limits count, and those hold for each solve. The result is always the same.
pub fn strategy(
    book: &Book,
    side: Side,
    most_rules: usize,
    options: &OddsOptions,
) -> Result<Strategy, Error> {
    if !(1..=MAX_RULES).contains(&most_rules) {
        let problem = format!("a strategy cannot have {most_rules} rules");
        return Err(Error::invalid(problem, format!("allow from 1 to {MAX_RULES}")));
    }
    let OddsOptions { tolerance, limits, .. } = *options;
    let by_script = OddsOptions { tolerance, limits, method: Method::Exact, ..Default::default() };
    let mut at_best = by_script;
    at_best.play[side] = Play::Optimal;
    let encounter = book.encounter()?;
    let optimal = odds(&encounter, &at_best)?.summary();
    let scripted = odds(&encounter, &by_script)?.summary();
    let as_it_is = Strategy {
        side,
        rules: Vec::new(),
        book: book.clone(),
        by_rules: scripted,
        scripted,
        optimal,
    };

    let worth = |odds: &Summary| odds.chances.wins[side] - odds.chances.wins[side.foe()];
    let (gap, squads) = (worth(&optimal) - worth(&scripted), encounter.squads(side));
    if gap <= 1e-9 || squads.is_empty() {
        return Ok(as_it_is);
    }
    let levels = optimal.mean_levels.unwrap_or(100.0).max(1.0);
    let model = with_pp_capped(book, &encounter)?;
    let found = find(&model, (side, &squads), &at_best, levels, (most_rules, TOLL * gap))?;
    let (rules, book) = written(book, &squads, &found)?;
    let by_rules = odds(&book.encounter()?, &by_script)?.summary();
    let is_better = worth(&by_rules) > worth(&scripted) + 1e-9;
    Ok(if is_better { Strategy { rules, book, by_rules, ..as_it_is } } else { as_it_is })
}

/// The fight on which to look for rules. Only a duel's own solvers are quick when PP can grow for
/// ever, so for this one it stops after a few refills.
fn with_pp_capped(book: &Book, encounter: &Encounter) -> Result<Encounter, Error> {
    let Some(duel) = encounter.as_duel() else { return Ok(encounter.clone()) };
    let mut capped = book.clone();
    for (name, side) in book.fighters().into_iter().zip(Side::BOTH) {
        let ceiling = after_refills(duel, side, FIRST_REFILLS);
        if let Some(ceiling) = ceiling.filter(|&ceiling| ceiling < duel.pp_ceiling()) {
            capped = capped.with(&format!("{name}.max_pp"), &ceiling.to_string())?;
        }
    }
    capped.encounter()
}

fn find(
    encounter: &Encounter,
    (side, squads): (Side, &[Squad]),
    options: &OddsOptions,
    mean_levels: f64,
    (most_rules, toll): (usize, f64),
) -> Result<Vec<rules::Rule>, Error> {
    let mut question = question(options)?;
    question.tolerance = TOLERANCE.min(toll).max(question.tolerance);
    let goal = Goal { keeps_values: true, ..Goal::new(side.into()) };
    let setup =
        Setup { start: encounter.opening(), optimal: options.optimal(), has_counters: true };
    solve(encounter, setup, (Job::OptimalPlay, &options.limits), |dense| {
        attempt(
            (dense, dense),
            |key| key,
            (goal, &question),
            |policy| {
                let practice = &Practice::new(
                    (encounter, dense, policy),
                    (side, squads),
                    mean_levels,
                    options.limits,
                );
                let found = Search { practice, most_rules, toll }.best_rules();
                found.map_err(|fault| Failure::Game(Trouble::Fault(fault)))
            },
        )
    })
}

/// The rules in words, fighter by fighter, and the book that holds them.
fn written(
    book: &Book,
    squads: &[Squad],
    found: &[rules::Rule],
) -> Result<(Vec<Rule>, Book), Error> {
    let (names, mut all, mut ruled) = (book.fighters(), Vec::new(), book.clone());
    for (at, squad) in squads.iter().enumerate() {
        let own = found.iter().filter(|rule| rule.squad == at);
        let own: Vec<_> = own.map(|it| (&*squad.moves[it.index], it.condition(squad))).collect();
        if !own.is_empty() {
            ruled = ruled.with_rules(names[squad.row], &squad.moves, &own)?;
        }
        all.extend(own.into_iter().map(|(name, when)| Rule {
            fighter: names[squad.row].to_owned(),
            name: name.to_owned(),
            when: Some(when).filter(|when| !when.is_empty()),
        }));
    }
    Ok((all, ruled))
}
