//! The questions about one whole fight.

use battle_analysis::{self as analysis, OddsOptions, Summary};
use battle_core::{Battle, Encounter, Error, Limit};

use super::Found;
use crate::setup::Amounts;
use crate::{Failure, Fight, Finding, Session};

impl Session<'_> {
    pub(super) fn count(&self, level: u32) -> Found {
        let fight = self.fight()?;
        Ok(Finding::Count(self.watcher.during("Counting", || match &fight {
            Fight::Duel(battle) => analysis::count(battle, level, &self.limits),
            Fight::Book(encounter) => analysis::book::count(encounter, level, &self.limits),
        })?))
    }

    pub(super) fn odds(&self, options: &OddsOptions, is_exact: bool) -> Found {
        let fight = self.fight()?;
        let (exact, odds) = self.watcher.during("Working out the odds", || {
            Ok::<_, Error>(match &fight {
                Fight::Duel(battle) => (
                    is_exact.then(|| analysis::exact_odds(battle, options)).transpose()?,
                    analysis::odds(battle, options)?,
                ),
                Fight::Book(fight) => (
                    is_exact.then(|| analysis::book::exact_odds(fight, options)).transpose()?,
                    analysis::book::odds(fight, options)?,
                ),
            })
        })?;
        self.warn_if_unsettled([&odds.summary()])?;
        if odds.may_be_solvable {
            self.note("simulated, as solving would take longer; --method exact may well fit");
        }
        Ok(Finding::Odds { fight, odds, exact })
    }

    /// A duel's deadline is not among the options that it is solved with.
    pub(super) fn advise(
        &self,
        side: Option<&str>,
        deadline: Option<u32>,
        mut options: OddsOptions,
    ) -> Result<(Finding, OddsOptions), Failure> {
        let finding = match self.fight_of(&self.source_of(self.setup, Amounts::StartAt)?)? {
            Fight::Duel(battle) => self.advise_duel(battle, side, deadline, &options),
            Fight::Book(encounter) => {
                options.within = deadline;
                self.advise_book(encounter, side, &options)
            }
        };
        Ok((finding?, options))
    }

    fn advise_duel(
        &self,
        battle: Battle,
        side: Option<&str>,
        deadline: Option<u32>,
        options: &OddsOptions,
    ) -> Result<Finding, Error> {
        let level = options.level;
        let actor = battle.actor(level);
        if side.map(|name| battle.find_fighter(name)).transpose()? == Some(actor.foe()) {
            return Err(out_of_turn(battle.fighter(actor).name(), "--level or --first"));
        }
        let moves = self.watcher.during("Solving for optimal play", || match deadline {
            Some(deadline) => analysis::advise_within(&battle, level, deadline, options),
            None => analysis::advise(&battle, level, options),
        })?;
        self.warn_of(moves.iter().find_map(|advice| advice.stop.limit()))?;
        Ok(Finding::DuelAdvice { battle, deadline, moves })
    }

    fn advise_book(
        &self,
        encounter: Encounter,
        side: Option<&str>,
        options: &OddsOptions,
    ) -> Result<Finding, Error> {
        let side = side.map(|name| encounter.find_side(name)).transpose()?;
        let mover = analysis::book::mover(&encounter, side, &options.limits)?;
        let mover = mover.and_then(|fighter| encounter.fighters().nth(fighter));
        if let Some((name, _)) = mover.filter(|&(_, of)| side == Some(of.foe())) {
            return Err(out_of_turn(name, "--at turn=NAME"));
        }
        let counsel = self.watcher.during("Solving for optimal play", || {
            analysis::book::advise(&encounter, side, options)
        })?;
        self.warn_of(counsel.stop.limit())?;
        if let roots @ [_, _, ..] = &encounter.roots(&options.limits)?[..] {
            self.note(format_args!(
                "the fight can open in {} ways, and these odds hold only for the likeliest. {}",
                roots.len(),
                encounter.tell_order(&counsel.position)
            ));
        }
        Ok(Finding::Advice { encounter, counsel })
    }

    /// Warns if any of these results met a limit.
    pub fn warn_if_unsettled<'a>(
        &self,
        results: impl IntoIterator<Item = &'a Summary>,
    ) -> Result<(), Error> {
        let mut limits = results.into_iter().filter_map(|odds| Some((odds.stop.limit()?, odds)));
        match limits.next() {
            Some((limit @ Limit::Work(_), odds)) if odds.sample.is_some() => self.warn([format!(
                "a simulation was stopped early by {limit}, so its intervals are wider; \
                     raise --max-work"
            )]),
            Some((_, odds)) if odds.sample.is_some() => self
                .warn(["some simulated fights were cut off for length, and are undecided; \
                 a limit on Rounds would end them"]),
            solved => self.warn_of(solved.map(|(limit, _)| limit)),
        }
    }

    fn warn_of(&self, limit: Option<Limit>) -> Result<(), Error> {
        self.warn(limit.map(|limit| {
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
