//! The commands that answer for one whole fight.

use battle_analysis::{self as analysis, Method, OddsOptions, Summary};
use battle_core::{Battle, Encounter, Error, Limit};
use battle_report::results;

use super::{Context, Done};
use crate::args::{AdviseArgs, OddsArgs};
use crate::progress::with_spinner;
use crate::setup::{Amounts, Fight, Source};

impl Context<'_> {
    pub(super) fn count(&self, level: u32) -> Done {
        let (fight, Self { limits, style, .. }) = (self.fight()?, self);
        self.print(with_spinner("Counting", || {
            let levels = match &fight {
                Fight::Duel(battle) => analysis::count(battle, level, limits),
                Fight::Book(encounter) => analysis::book::count(encounter, level, limits),
            };
            results::count(&levels?, style)
        })?)
    }

    pub(super) fn odds(&self, args: &OddsArgs, level: u32) -> Done {
        let mut options = args.options(&self.cli.battle, self.limits);
        options.level = level;
        if self.style.exact && options.method == Method::Auto {
            options.method = Method::Exact;
        }
        let (fight, options, style) = (self.fight()?, &options, &self.style);
        let (exact, odds) = with_spinner("Working out the odds", || {
            Ok::<_, Error>(match &fight {
                Fight::Duel(battle) => (
                    style.exact.then(|| analysis::exact_odds(battle, options)).transpose()?,
                    analysis::odds(battle, options)?,
                ),
                Fight::Book(fight) => (
                    style.exact.then(|| analysis::book::exact_odds(fight, options)).transpose()?,
                    analysis::book::odds(fight, options)?,
                ),
            })
        })?;
        self.warn_if_unsettled([&odds.summary()])?;
        self.print(match &fight {
            Fight::Duel(battle) => results::odds(battle, options, &odds, exact.as_ref(), style),
            Fight::Book(fight) => results::book::odds(fight, options, &odds, exact.as_ref(), style),
        }?)
    }

    pub(super) fn advise(&self, args: &AdviseArgs) -> Done {
        let source = Source::new(&self.cli.battle, Amounts::StartAt, &self.notes)?;
        let (options, side) = (args.options(self.limits), args.side.as_deref());
        self.print(match self.fight_of(&source)? {
            Fight::Duel(battle) => self.advise_duel(&battle, side, options)?,
            Fight::Book(encounter) => self.advise_book(&encounter, side, &options)?,
        })
    }

    fn advise_duel(
        &self,
        battle: &Battle,
        side: Option<&str>,
        mut options: OddsOptions,
    ) -> Result<String, Error> {
        let (level, deadline) = (options.level, options.within.take());
        let actor = battle.actor(level);
        if side.map(|name| battle.find_fighter(name)).transpose()? == Some(actor.foe()) {
            return Err(out_of_turn(battle.fighter(actor).name(), "--level or --first"));
        }
        let moves = with_spinner("Solving for optimal play", || match deadline {
            Some(deadline) => analysis::advise_within(battle, level, deadline, &options),
            None => analysis::advise(battle, level, &options),
        })?;
        self.warn_of(moves.iter().find_map(|advice| advice.stop.limit()))?;
        match deadline {
            Some(last) => {
                results::advice_within(battle, level, last, &options, &moves, &self.style)
            }
            None => results::advice(battle, level, &options, &moves, &self.style),
        }
    }

    fn advise_book(
        &self,
        encounter: &Encounter,
        side: Option<&str>,
        options: &OddsOptions,
    ) -> Result<String, Error> {
        let side = side.map(|name| encounter.find_side(name)).transpose()?;
        let mover = analysis::book::mover(encounter, &options.limits)?;
        let mover = mover.and_then(|fighter| encounter.fighters().nth(fighter));
        if let Some((name, _)) = mover.filter(|&(_, of)| side == Some(of.foe())) {
            return Err(out_of_turn(name, "--at turn=NAME"));
        }
        let counsel = with_spinner("Solving for optimal play", || {
            analysis::book::advise(encounter, side, options)
        })?;
        self.warn_of(counsel.stop.limit())?;
        results::book::advice(encounter, options, &counsel, &self.style)
    }

    pub(super) fn warn_if_unsettled<'a>(
        &self,
        results: impl IntoIterator<Item = &'a Summary>,
    ) -> Result<(), Error> {
        let mut limits = results.into_iter().filter_map(|odds| Some((odds.stop.limit()?, odds)));
        match limits.next() {
            Some((limit @ Limit::Work(_), odds)) if odds.sample.is_some() => {
                self.notes.warn([format!(
                    "a simulation was stopped early by {limit}, so its intervals are wider; \
                     raise --max-work"
                )])
            }
            Some((_, odds)) if odds.sample.is_some() => self
                .notes
                .warn(["some simulated fights were cut off for length, and are undecided; \
                 a limit on Rounds would end them"]),
            solved => self.warn_of(solved.map(|(limit, _)| limit)),
        }
    }

    fn warn_of(&self, limit: Option<Limit>) -> Result<(), Error> {
        self.notes.warn(limit.map(|limit| {
            let cure = match limit {
                Limit::Work(_) => "raise --max-work or --tolerance",
                Limit::Memory(_) => "raise --max-memory or --tolerance",
                _ => "try odds --exact",
            };
            format!("a fight is too slow to settle within {limit}, so its odds are bounds; {cure}")
        }))
    }
}

fn out_of_turn(actor: &str, flags: &str) -> Error {
    let problem = format!("it is {actor}'s turn, and --for names the other side");
    Error::invalid(problem, format!("drop --for, or say whose turn it is with {flags}"))
}
