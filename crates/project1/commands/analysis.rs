//! The commands that answer for the whole fight.

use std::path::Path;

use battle_analysis::{self as analysis, Axis, Field, OddsOptions, Parameter, Summary};
use battle_core::{Battle, Error, Limit};
use battle_report::{Format, Style, results};

use super::{Context, Done};
use crate::args::{OddsArgs, PlayArg};
use crate::failure::Failure;
use crate::output::{deliver, note, print};
use crate::progress::{with_bar, with_spinner};
use crate::setup;

impl Context<'_> {
    pub(super) fn count(&self, level: u32) -> Done {
        let battle = self.battle()?;
        print(&with_spinner("Counting", || {
            results::count(&analysis::count(&battle, level, &self.limits)?, &self.style)
        })?)
    }

    pub(super) fn odds(&self, args: &OddsArgs, level: u32) -> Done {
        let (battle, mut options) = (self.battle()?, args.options(self.limits));
        options.level = level;
        let (exact, odds) = with_spinner("Working out the odds", || {
            let exact =
                self.style.exact.then(|| analysis::exact_odds(&battle, &options)).transpose()?;
            Ok::<_, Error>((exact, analysis::odds(&battle, &options)?))
        })?;
        warn_if_unsettled([&odds.summary()]);
        print(&results::odds(&battle, &options, &odds, exact.as_ref(), &self.style)?)
    }

    pub(super) fn advise(
        &self,
        level: u32,
        within: Option<u32>,
        opponent: PlayArg,
        tolerance: Option<f64>,
    ) -> Done {
        let (battle, mut options) = (self.battle()?, OddsOptions::default());
        (options.play, options.tolerance, options.limits) =
            ([opponent.into(); 2], tolerance, self.limits);
        let moves = with_spinner("Solving for optimal play", || match within {
            Some(deadline) => analysis::advise_within(&battle, level, deadline, &options),
            None => analysis::advise(&battle, level, &options),
        })?;
        warn_of(moves.iter().find_map(|advice| advice.stop.limit()));
        print(&match within {
            Some(last) => {
                results::advice_within(&battle, level, last, &options, &moves, &self.style)
            }
            None => results::advice(&battle, level, &options, &moves, &self.style),
        }?)
    }

    pub(super) fn sweep(&self, vary: &[String], args: &OddsArgs, file: Option<&Path>) -> Done {
        let (battle, options) = (self.battle()?, args.options(self.limits));
        let axes =
            vary.iter().map(|text| Axis::parse(&battle, text)).collect::<Result<Vec<_>, _>>()?;
        axes.iter().for_each(|axis| note_if_rolled(&battle, axis.parameter()));
        let cells = axes
            .iter()
            .fold(1, |cells: u64, axis| cells.saturating_mul(axis.values().len() as u64));
        let sweep = with_bar("Sweeping", Some(cells), |bar| {
            analysis::sweep(&battle, &axes, &options, || bar.inc(1))
        })?;
        warn_if_unsettled(sweep.cells.iter().map(|(_, odds)| odds));
        self.table_or_chart(file, |style| results::sweep(&battle, &options, &sweep, style))
    }

    pub(super) fn balance(&self, vary: &str, target: f64, args: &OddsArgs) -> Done {
        let (battle, options) = (self.battle()?, args.options(self.limits));
        let (parameter, range) = match Parameter::parse(&battle, vary) {
            Err(_) if vary.contains('=') => Axis::parse(&battle, vary)
                .map(|axis| (axis.parameter().clone(), Some(axis.ends())))?,
            parameter => (parameter?, None),
        };
        note_if_rolled(&battle, &parameter);
        let found = with_spinner("Balancing", || {
            analysis::balance(&battle, &parameter, range, target, &options, || ())
        })?;
        print(&results::balance(&battle, &options, &parameter, target, &found, &self.style)?)?;
        if found.crossings.is_empty() {
            let cure = "try another parameter, or other values with --vary PARAMETER=FROM..TO";
            return Err(Failure::NoAnswer(format!("No value crosses the target; {cure}.")));
        }
        Ok(())
    }

    pub(super) fn matrix(&self, args: &OddsArgs, file: Option<&Path>) -> Done {
        let (roster, options) = (setup::roster(&self.cli.battle)?, args.options(self.limits));
        if self.cli.battle.first.is_some() {
            note("note: --first changes nothing here, as each fighter moves first in turn");
        }
        let pairs = (roster.fighters.len() * (roster.fighters.len() - 1)) as u64;
        let pairings = with_bar("Pairing", Some(pairs), |bar| {
            analysis::matrix(&roster, &options, || bar.inc(1))
        })?;
        warn_if_unsettled(pairings.iter().map(|pairing| &pairing.odds));
        self.table_or_chart(file, |style| results::matrix(&roster, &options, &pairings, style))
    }

    /// A chart holds no exact figures, so the table is printed beside it.
    fn table_or_chart(
        &self,
        file: Option<&Path>,
        view: impl Fn(&Style) -> Result<String, Error>,
    ) -> Done {
        if let Some(file) = file {
            let style = self.style_for(file)?;
            deliver(&view(&style)?, Some(file))?;
            if style.format != Format::Svg || self.style.format == Format::Svg {
                return Ok(());
            }
        }
        print(&view(&self.style)?)
    }
}

fn warn_if_unsettled<'a>(results: impl IntoIterator<Item = &'a Summary>) {
    warn_of(results.into_iter().find_map(|odds| odds.stop.limit()));
}

fn warn_of(limit: Option<Limit>) {
    if let Some(limit) = limit {
        let cure = match limit {
            Limit::Work(_) => "raise --max-work or --tolerance",
            Limit::Memory(_) => "raise --max-memory or --tolerance",
            _ => "try odds --exact",
        };
        note(format_args!(
            "warning: a fight is too slow to settle within {limit}, so its odds are bounds; {cure}"
        ));
    }
}

fn note_if_rolled(battle: &Battle, parameter: &Parameter) {
    if let Field::Damage(index) = parameter.field() {
        let damage = &battle.fighter(parameter.side()).attacks()[index].spec().damage;
        if damage.least() != damage.most() {
            note(format_args!(
                "note: {parameter} is {damage}; each value tried replaces it with fixed damage"
            ));
        }
    }
}
