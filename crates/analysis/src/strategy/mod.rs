//! Turns best play into a few rules that a person can follow.
//!
//! [`practice`] plays [`rules`] beside an [`oracle`]'s values. [`fit`] makes a list from the decisions
//! that come up, finding each rule's [`condition`], and [`search`] repeats the two. Against a
//! foe who guesses, [`mixes`] makes the list, and in a fight that is too large to solve, [`climb`] does.
//! Sampling only chooses the list: its chance is then found afresh from a book that holds it.

mod climb;
mod condition;
mod fit;
mod jury;
mod mixes;
mod oracle;
mod practice;
mod rules;
mod search;
mod writing;

use battle_core::{Book, Encounter, Error, Job, Setup, Side, Squad, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::Goal;

use self::jury::Jury;
use self::oracle::{Oracle, Solved};
use self::practice::{Player, Practice};
use self::search::Search;
use self::writing::{Written, written};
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

/// The share of the effort that one list gets when it first races others.
const RACING: f64 = 0.001;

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
    /// A fighter follows the first of its rules whose move is usable and whose condition holds. One
    /// that has no rules keeps its script.
    pub rules: Vec<Rule>,
    /// Whether a fighter with no rule left goes by its script, or else picks a usable move at random.
    pub keeps_script: bool,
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
        solve(
            model,
            Setup::new(model.opening(), options.optimal()),
            (Job::OptimalPlay, &options.limits),
            |dense| {
                attempt(
                    (dense, dense),
                    |key| key,
                    (goal, &question),
                    |policy| {
                        let oracle = Solved::new(model, dense, policy);
                        let practice =
                            self.practice((model, &oracle), self.squads, &start, options);
                        let lists = self
                            .lists(&practice, &start, toll)
                            .and_then(|lists| self.books(&practice, &lists));
                        lists.map_err(|fault| Failure::Game(Trouble::Fault(fault)))
                    },
                )
            },
        )
        .and_then(|books| self.best_of(books, start.clone(), options))
    }

    fn by_learning(&self, options: &OddsOptions) -> Result<Strategy, Error> {
        let player = smart::Player::new(self.encounter, options, true)?;
        let start = self.start(player.measure(options)?.0.summary(), options)?;
        let Some(toll) = self.toll(&start) else { return Ok(start) };
        let practice = |squads| self.practice((self.encounter, &player), squads, &start, options);
        let free = practice(self.squads);
        if start.opponent != Play::Random {
            // Choosing among lists by the fights that then measure one would flatter it.
            let last = self.lists(&free, &start, toll)?.pop();
            return self.best_of(self.books(&free, last.as_slice())?, start.clone(), options);
        }
        // Rules either amend a script and leave its targets alone, or else replace it.
        let mut aimed = self.squads.to_vec();
        aimed.iter_mut().for_each(|squad| squad.free_targets.fill(None));
        let mut amending = practice(&aimed);
        amending.keeps_script = true;
        let (toll, work) = (toll / player.scale(), smart::share_of_effort(options, RACING));
        let mut found = Vec::new();
        for practice in [&amending, &free] {
            let jury = Jury { book: self.book, side: self.side, practice, toll, work };
            let list =
                climb::climb(&Search { practice, most_rules: self.most_rules, toll }, &jury)?;
            found.push((jury.worth(&list)?, self.books(practice, &[list])?));
        }
        let best = found.into_iter().reduce(|best, next| if next.0 > best.0 { next } else { best });
        self.best_of(best.map(|(_, books)| books).unwrap_or_default(), start.clone(), options)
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
            keeps_script: false,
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

    fn practice<'p>(
        &self,
        teacher: (&'p Encounter, &'p dyn Oracle),
        squads: &'p [Squad],
        start: &Strategy,
        options: &OddsOptions,
    ) -> Practice<'p> {
        let levels = start.optimal.mean_levels.unwrap_or(100.0).max(1.0);
        Practice::new(
            teacher,
            (self.side, squads, start.opponent != Play::Random),
            levels,
            options.limits,
        )
    }

    /// Lists of rules that may be the best, by the oracle's values.
    fn lists(
        &self,
        practice: &Practice<'_>,
        start: &Strategy,
        toll: f64,
    ) -> Result<Vec<Vec<rules::Rule>>, Error> {
        if start.opponent != Play::Random && self.encounter.is_simultaneous() {
            let (moves, mut decisions) = (
                self.squads.iter().map(|squad| squad.moves.len()),
                practice.play(Player::Best, 1, true)?.decisions,
            );
            decisions.truncate(MOST_MIXED_DECISIONS);
            return Ok(mixes::lists(&moves.collect::<Vec<_>>(), &decisions, self.most_rules));
        }
        Ok(vec![
            Search { practice, most_rules: self.most_rules, toll: toll / practice.oracle.scale() }
                .best_rules()?,
        ])
    }

    fn books(
        &self,
        practice: &Practice<'_>,
        lists: &[Vec<rules::Rule>],
    ) -> Result<Vec<Written>, Error> {
        lists
            .iter()
            .filter(|list| !list.is_empty())
            .map(|list| written(self.book, practice, list))
            .collect()
    }

    /// The best of the script and these books.
    fn best_of(
        &self,
        books: Vec<Written>,
        mut best: Strategy,
        options: &OddsOptions,
    ) -> Result<Strategy, Error> {
        for Written { rules, keeps_script, book } in books {
            let by_rules = self.by_script(&book.encounter()?, options)?;
            // Rules that only put off the end would pass for better than a script that loses.
            let stalls =
                by_rules.chances.unfollowed() > best.scripted.chances.unfollowed() + MUCH_UNDECIDED;
            if !stalls && by_rules.worth(self.side) > best.by_rules.worth(self.side) + 1e-9 {
                best = Strategy { rules, keeps_script, book, by_rules, ..best };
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
