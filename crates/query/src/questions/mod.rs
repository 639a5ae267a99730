//! Works out the answer to each question.

mod analysis;
mod design;
mod import;
mod pictures;
mod save;
mod strategy;
mod tree;
mod tuning;
mod verify;

use battle_analysis::{Effort, Method, OddsOptions};
use battle_core::{Encounter, Error, Side};
use battle_search::{Details, Leaves};

use crate::{Failure, Finding, Question, Session, Solving};

type Found = Result<Finding, Failure>;

impl Session<'_> {
    /// The result, and the options that it was found with.
    pub(crate) fn find(&self, question: &Question) -> Result<(Finding, OddsOptions), Failure> {
        let options = &self.options_for(question);
        let finding = match question {
            &Question::Layer { level, leaves, merged } => {
                let leaves = if leaves { Leaves::All } else { Leaves::LastLevel };
                Ok(Finding::Layer { fight: self.fight()?, level, leaves, merged })
            }
            Question::Walk { level, order, force } => self.walk(*level, *order, *force),
            Question::Win { side, tie, details } => self.win(side, *tie, *details),
            Question::Verify { part, submissions } => self.verify(part, submissions),
            Question::Count { level } => self.count(*level),
            Question::Odds { exact, .. } => self.odds(options, *exact),
            Question::Advise { side, .. } => self.advise(side.as_deref(), options),
            Question::Strategy { side, rules, output, .. } => {
                self.strategy(side, *rules, output.as_deref(), options)
            }
            Question::Sweep { vary, .. } => self.sweep(vary, options),
            Question::Balance { vary, target, side, .. } => {
                self.balance(vary, *target, side.as_deref(), options)
            }
            Question::Matrix { keeps_leader, .. } => self.matrix(*keeps_leader, options),
            Question::Check { .. } => self.check(options),
            Question::Tune { vary, output, .. } => self.tune(vary, output.as_deref(), options),
            Question::Diff { before, .. } => self.diff(before, options),
            Question::Sensitivity { only, .. } => self.sensitivity(only, options),
            Question::Tree { level, merged, path } => self.tree(*level, *merged, path.as_deref()),
            Question::Report { depth, .. } => self.report(*depth),
            Question::Export { language, .. } => self.export(*language),
            Question::Save { path } => self.save(path),
            Question::Import { file, path } => self.import(file, path),
        };
        Ok((finding?, *options))
    }

    fn options_for(&self, question: &Question) -> OddsOptions {
        let with_auto =
            |solving: Solving| Solving { method: solving.method.or(Some(Method::Auto)), ..solving };
        let by_default = with_auto(Solving::default());
        match *question {
            Question::Odds { solving, level, exact, details } => {
                let mut options = self.options(&solving);
                options.breakdown = match details {
                    Details::With => Some(Effort::Full),
                    Details::IfAffordable if self.setup.origin.is_book() => Some(Effort::Brief),
                    _ => None,
                };
                options.level = level;
                if exact && options.method == Method::Auto {
                    options.method = Method::Exact;
                }
                options
            }
            Question::Advise { solving, level, .. } => {
                let mut options = self.options(&with_auto(solving));
                options.level = level;
                options
            }
            Question::Strategy { solving, .. } => self.options(&with_auto(solving)),
            // If either is a book, both may be simulated.
            Question::Diff { ref before, solving } if before.origin.is_book() => {
                self.options(&with_auto(solving))
            }
            Question::Sweep { solving, .. }
            | Question::Balance { solving, .. }
            | Question::Matrix { solving, .. }
            | Question::Check { solving }
            | Question::Tune { solving, .. }
            | Question::Diff { solving, .. }
            | Question::Sensitivity { solving, .. } => self.options(&solving),
            Question::Report { play, effort, .. } => {
                self.options(&Solving { play, effort, ..by_default })
            }
            Question::Export { play, .. } => self.options(&Solving { play, ..by_default }),
            _ => self.options(&by_default),
        }
    }
}

/// A plain duel has no sides but its fighters, and its refusal says so.
fn side_named(fight: &Encounter, name: &str) -> Result<Side, Error> {
    fight.as_duel().map_or_else(|| fight.find_side(name), |battle| battle.find_fighter(name))
}
