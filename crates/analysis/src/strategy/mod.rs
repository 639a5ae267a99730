//! Turns best play into a few rules that a person can follow.
//!
//! [`practice`] plays [`rules`] beside an [`oracle`]'s values. [`fit`] makes a list from the decisions
//! that come up, finding each rule's [`condition`], and [`search`] repeats the two. Against a
//! foe who guesses, [`mixes`] makes the list. Sampling only
//! chooses the list: its chance is then solved from a book that holds it.

mod condition;
mod fit;
mod mixes;
mod oracle;
mod practice;
mod rules;
mod search;

use battle_core::{Book, Encounter, Error, Job, Setup, Side, Squad, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::Goal;

use self::oracle::{Oracle, Solved};
use self::practice::{Player, Practice};
use self::search::Search;
use crate::duel::joint::sizing::{FIRST_REFILLS, after_refills};
use crate::general::best::{attempt, goal, solve};
use crate::general::question;
use crate::odds::Summary;
use crate::options::{Method, OddsOptions, Play};
use crate::plan::{MUCH_UNDECIDED, odds, solved_or_learnt};
use crate::smart;

/// The most rules that [`strategy`] can be asked for.
pub const MAX_RULES: usize = 30;

/// A rule or a test must close this share of the gap to be worth remembering.
const TOLL: f64 = 0.002;

/// Values are only for telling moves apart, so they need be no finer than this.
const TOLERANCE: f64 = 1e-4;

const MOST_MIXED_DECISIONS: usize = 20_000;

/// A move, and when to make it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// The row of Fighters that it is for.
    pub fighter: String,
    /// The move's name, or in a mix, that of the likeliest.
    pub name: String,
    /// If it is a mix, each move with its weight.
    pub mix: Vec<(String, u32)>,
    /// Whether its condition is tried on each target, and any for which it holds is picked.
    pub picks_target: bool,
    /// A condition in the book's language, or `None` for whenever the move is usable.
    pub when: Option<String>,
}

/// The result of [`strategy`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Strategy {
    /// Whose rules these are.
    pub side: Side,
    /// How the other side plays.
    pub opponent: Play,
    /// A fighter follows the first of its rules whose move is usable and whose condition holds, and
    /// with none left, picks a usable move at random. One that has no rules keeps its script.
    pub rules: Vec<Rule>,
    /// The book with the rules in its Weight and Prefer cells.
    pub book: Book,
    /// The odds of that book.
    pub by_rules: Summary,
    /// The odds of the book as it was.
    pub scripted: Summary,
    /// The odds when the side plays its best, or where that was [learnt](Summary::learnt), smart.
    pub optimal: Summary,
}

impl Strategy {
    /// The share of the way from the script to best play that the rules go, by the goal or else by
    /// the chance to win, unless those two cannot be told apart.
    pub fn gap_closed(&self) -> Option<f64> {
        let all = [&self.by_rules, &self.scripted, &self.optimal];
        let [ruled, scripted, optimal] = all
            .map(|odds| odds.goal.map_or(odds.chances.wins[self.side], |_| odds.worth(self.side)));
        let doubt: f64 = all.iter().map(|odds| noise(odds, self.side)).sum();
        (optimal - scripted > 1e-9 + doubt).then(|| (ruled - scripted) / (optimal - scripted))
    }
}

/// How far the figure that a gap is measured in may be from the truth.
fn noise(odds: &Summary, side: Side) -> f64 {
    let interval = odds.goal.map_or(odds.sample.map(|it| it.wins[side]), |mean| mean.interval);
    interval.map_or(odds.chances.undecided, |[low, high]| (high - low) / 2.0)
}

/// At most `most_rules` rules for `side`, that come near [smart play](Play::Smart) against the other
/// side, which plays as `options.play` says.
///
/// There are none if none that were found do better than the script. The limits hold for each
/// solve. With the same options the result is always the same.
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
    let (encounter, mut smart) = (&book.encounter()?, OddsOptions { within: None, ..*options });
    smart.play[side] = Play::Smart;
    let task = Task { book, encounter, side, squads: &squads(book, encounter, side), most_rules };
    let is_vague =
        |found: &Strategy| found.optimal.chances.unfollowed() > MUCH_UNDECIDED && smart.may_learn();
    solved_or_learnt(
        &smart,
        |options| task.by_solving(options, is_vague),
        is_vague,
        || task.by_learning(&smart),
    )
}

/// A mirror match shares its rows between the sides, so there each Target stays as it is.
fn squads(book: &Book, encounter: &Encounter, side: Side) -> Vec<Squad> {
    let mut squads = encounter.squads(side);
    for squad in &mut squads {
        let own = book.clone().with_own_moves(&squad.name);
        for (name, target) in squad.moves.iter().zip(&mut squad.free_targets) {
            target.take_if(|_| {
                !own.address(&format!("{}.{name}.target", squad.name))
                    .is_ok_and(|cell| own.sharers(&cell).is_empty())
            });
        }
    }
    squads
}

struct Task<'a> {
    book: &'a Book,
    encounter: &'a Encounter,
    side: Side,
    squads: &'a [Squad],
    most_rules: usize,
}

impl Task<'_> {
    /// It looks for no rules if best play `is_vague`.
    fn by_solving(
        &self,
        options: &OddsOptions,
        is_vague: impl Fn(&Strategy) -> bool,
    ) -> Result<Strategy, Error> {
        let options = &OddsOptions { method: Method::Exact, ..*options };
        let start = self.start(odds(self.encounter, options)?.summary(), options)?;
        let Some(toll) = self.toll(&start).filter(|_| !is_vague(&start)) else { return Ok(start) };
        let model = &with_pp_capped(self.book, self.encounter)?;
        let mut question = question(options)?;
        question.tolerance = TOLERANCE.min(toll / model.stake()).max(question.tolerance);
        let goal = Goal { keeps_values: true, ..goal(model, self.side.into()) };
        let lists = solve(
            model,
            Setup::new(model.opening(), options.optimal()),
            (Job::OptimalPlay, &options.limits),
            |dense| {
                attempt(
                    (dense, dense),
                    |key| key,
                    (goal, &question),
                    |policy| {
                        let found = self.lists(
                            (model, &Solved::new(model, dense, policy)),
                            (&start, toll),
                            options,
                        );
                        found.map_err(|fault| Failure::Game(Trouble::Fault(fault)))
                    },
                )
            },
        )?;
        self.best_of(&lists, start, options)
    }

    fn by_learning(&self, options: &OddsOptions) -> Result<Strategy, Error> {
        let player = smart::Player::new(self.encounter, options, true)?;
        let start = self.start(player.measure(options)?.0.summary(), options)?;
        let Some(toll) = self.toll(&start) else { return Ok(start) };
        let lists = self.lists((self.encounter, &player), (&start, toll), options)?;
        // Choosing among lists by the fights that then measure one would flatter it.
        self.best_of(&lists[lists.len().saturating_sub(1)..], start, options)
    }

    fn by_script(&self, fight: &Encounter, options: &OddsOptions) -> Result<Summary, Error> {
        let mut options = *options;
        options.play[self.side] = Play::Random;
        Ok(odds(fight, &options)?.summary())
    }

    /// The result if no rules are found.
    fn start(&self, optimal: Summary, options: &OddsOptions) -> Result<Strategy, Error> {
        let (scripted, opponent) =
            (self.by_script(self.encounter, options)?, options.play[self.side.foe()]);
        Ok(Strategy {
            side: self.side,
            opponent,
            rules: Vec::new(),
            book: self.book.clone(),
            by_rules: scripted,
            scripted,
            optimal,
        })
    }

    /// What a rule or a test must gain, unless there is nothing to.
    fn toll(&self, start: &Strategy) -> Option<f64> {
        let gap = start.optimal.worth(self.side) - start.scripted.worth(self.side);
        (gap > 1e-9 && !self.squads.is_empty()).then_some(TOLL * gap)
    }

    /// Lists of rules that may be the best.
    fn lists(
        &self,
        (fight, oracle): (&Encounter, &dyn Oracle),
        (start, toll): (&Strategy, f64),
        options: &OddsOptions,
    ) -> Result<Vec<Vec<rules::Rule>>, Error> {
        let (levels, has_free_foe) =
            (start.optimal.mean_levels.unwrap_or(100.0).max(1.0), start.opponent != Play::Random);
        let practice = &Practice::new(
            (fight, oracle),
            (self.side, self.squads, has_free_foe),
            levels,
            options.limits,
        );
        if has_free_foe && fight.is_simultaneous() {
            let (moves, mut decisions) = (
                self.squads.iter().map(|squad| squad.moves.len()),
                practice.play(Player::Best, 1, true)?.decisions,
            );
            decisions.truncate(MOST_MIXED_DECISIONS);
            return Ok(mixes::lists(&moves.collect::<Vec<_>>(), &decisions, self.most_rules));
        }
        Ok(vec![
            Search { practice, most_rules: self.most_rules, toll: toll / oracle.scale() }
                .best_rules()?,
        ])
    }

    /// The best of the script and these lists, each measured in a book that holds it.
    fn best_of(
        &self,
        lists: &[Vec<rules::Rule>],
        mut best: Strategy,
        options: &OddsOptions,
    ) -> Result<Strategy, Error> {
        for list in lists {
            let (rules, book) = written(self.book, self.squads, list)?;
            let by_rules = self.by_script(&book.encounter()?, options)?;
            // Rules that only put off the end would pass for better than a script that loses.
            let stalls =
                by_rules.chances.unfollowed() > best.scripted.chances.unfollowed() + MUCH_UNDECIDED;
            if !stalls && by_rules.worth(self.side) > best.by_rules.worth(self.side) + 1e-9 {
                best = Strategy { rules, book, by_rules, ..best };
            }
        }
        Ok(best)
    }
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

/// The rules in words, fighter by fighter, and the book that holds them.
fn written(
    book: &Book,
    squads: &[Squad],
    found: &[rules::Rule],
) -> Result<(Vec<Rule>, Book), Error> {
    let (mut all, mut ruled) = (Vec::new(), book.clone());
    for (at, squad) in squads.iter().enumerate() {
        let own: Vec<_> = found.iter().filter(|rule| rule.squad == at).collect();
        let named = |rule: &rules::Rule| {
            rule.mix
                .iter()
                .map(|&(index, weight)| (&*squad.moves[index], weight))
                .collect::<Vec<_>>()
        };
        let cells: Vec<_> = own.iter().map(|rule| (named(rule), rule.condition(squad))).collect();
        let moves: Vec<_> = squad
            .moves
            .iter()
            .map(String::as_str)
            .zip(squad.free_targets.iter().copied())
            .collect();
        if !own.is_empty() {
            let picks_targets = squad.free_targets.iter().any(Option::is_some);
            ruled = if picks_targets { ruled.with_own_moves(&squad.name) } else { ruled };
            ruled = ruled.with_rules(&squad.name, &moves, &cells)?;
        }
        all.extend(own.into_iter().zip(cells).map(|(rule, (mix, when))| {
            Rule {
                fighter: squad.name.clone(),
                name: mix.iter().rev().max_by_key(|it| it.1).map_or("", |it| it.0).into(),
                mix: mix
                    .iter()
                    .filter(|_| mix.len() > 1)
                    .map(|&(name, weight)| (name.into(), weight))
                    .collect(),
                picks_target: rule
                    .mix
                    .iter()
                    .any(|&(index, _)| squad.free_targets[index].is_some()),
                when: Some(when).filter(|when| !when.is_empty()),
            }
        }));
    }
    Ok((all, ruled))
}
