//! The questions about one whole fight.

use battle_analysis::{Effort, OddsOptions, Summary, advise, exact_odds, odds};
use battle_core::{Error, Limit};

use super::{Found, side_named};
use crate::setup::Amounts;
use crate::{Finding, Session};

impl Session<'_> {
    pub(super) fn odds(&self, options: &OddsOptions, is_exact: bool) -> Found {
        let fight = self.fight()?;
        let (exact, odds) = self.watcher.during("Working out the odds", || {
            let exact = is_exact.then(|| exact_odds(&fight, options)).transpose()?;
            odds(&fight, options).map(|odds| (exact, odds))
        })?;
        self.warn_if_unsettled([&odds.summary()])?;
        if odds.may_be_solvable {
            self.note("simulated, as solving would take longer; --method exact may well fit");
        }
        if options.breakdown == Some(Effort::Full) && odds.figures.breakdown.is_none() {
            self.note("there is no breakdown by move, as the fight may never end or is too large to follow");
        }
        Ok(Finding::Odds { fight, odds, exact })
    }

    pub(super) fn advise(&self, side: Option<&str>, options: &OddsOptions) -> Found {
        let fight = self.fight_of(&self.source_of(self.setup, Amounts::StartAt)?)?;
        let side = side.map(|name| side_named(&fight, name)).transpose()?;
        let counsel =
            self.watcher.during("Solving for optimal play", || advise(&fight, side, options))?;
        self.warn_of(counsel.stop.limit())?;
        if let Some(position) = counsel.node.position().filter(|_| counsel.openings > 1) {
            self.note(format_args!(
                "the fight can open in {} ways, and these odds hold only for the likeliest. {}",
                counsel.openings,
                fight.tell_order(position)
            ));
        }
        Ok(Finding::Advice { fight, counsel })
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
