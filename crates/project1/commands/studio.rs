//! The command that serves the studio.

use battle_core::Error;

use super::{Context, Done};
use crate::args::StudioArgs;

impl Context<'_> {
    #[cfg(feature = "studio")]
    pub(super) fn studio(&self, args: &StudioArgs) -> Done {
        use battle_studio::{Settings, Studio};

        use crate::output::{deliver, note};

        self.check_fixed_format(None, &[])?;
        let (battle, mut settings) = (&self.cli.battle, Settings::default());
        (settings.limits, settings.is_strict) = (self.limits, battle.strict);
        settings.port = args.port.unwrap_or(0);
        let book = (battle.battle.is_some() || battle.data.is_some()).then(|| battle.setup());
        let changes_a_fight = [
            battle.fighters.is_some() || battle.first.is_some() || battle.refill.is_some(),
            battle.hp.is_some() || battle.pp.is_some() || battle.max_pp.is_some(),
            !battle.set.is_empty() || !battle.at.is_empty(),
            battle.encounters.is_some() || battle.goal.is_some() || !battle.measure.is_empty(),
        ];
        if book.is_none() && changes_a_fight.contains(&true) {
            let problem = "there is no battle for these options to change";
            return Err(Error::invalid(problem, "name one with --battle").into());
        }

        let studio = Studio::bind(book.transpose()?, &settings)?;
        deliver(&format!("{}\n", studio.address()), None)?;
        note("The studio is running at that address. Ctrl-C stops it.");
        if !args.no_open {
            let address = studio.address().to_owned();
            // Some openers do not return until the browser closes.
            std::thread::spawn(move || {
                if open::that(address).is_err() {
                    note("warning: no browser could be opened; paste the address into one");
                }
            });
        }
        studio.run_until_interrupted();
        Ok(())
    }

    #[cfg(not(feature = "studio"))]
    pub(super) fn studio(&self, _: &StudioArgs) -> Done {
        let cure = "build it again without --no-default-features";
        Err(Error::invalid("this build leaves out the studio", cure).into())
    }
}
