//! The commands that answer for one whole fight.

use battle_analysis::{self as analysis, Method, OddsOptions, Summary};
use battle_core::{Error, Limit};
use battle_report::results;

use super::{Context, Done};
use crate::args::{OddsArgs, PlayArg};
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

    pub(super) fn advise(
        &self,
        level: u32,
        within: Option<u32>,
        opponent: PlayArg,
        tolerance: Option<f64>,
    ) -> Done {
        let source = Source::new(&self.cli.battle, Amounts::StartAt, &self.notes)?;
        let Fight::Duel(battle) = self.fight_of(&source)? else {
            return Err(Error::invalid("advise is for plain duels", "use odds with --at").into());
        };
        let mut options = OddsOptions::default();
        (options.play, options.tolerance, options.limits) =
            ([opponent.into(); 2], tolerance, self.limits);
        let moves = with_spinner("Solving for optimal play", || match within {
            Some(deadline) => analysis::advise_within(&battle, level, deadline, &options),
            None => analysis::advise(&battle, level, &options),
        })?;
        self.warn_of(moves.iter().find_map(|advice| advice.stop.limit()))?;
        self.print(match within {
            Some(last) => {
                results::advice_within(&battle, level, last, &options, &moves, &self.style)
            }
            None => results::advice(&battle, level, &options, &moves, &self.style),
        }?)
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
