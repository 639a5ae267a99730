//! The odds under random play.
//!
//! What a fighter does depends on its own PP and the level alone, so the battle is a race between
//! two distributions over (own PP, damage dealt). They are advanced side by side, never
//! multiplied out.

mod defeats;
mod dense;
mod distribution;
mod sparse;
mod storage;

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Battle, Error, Job, Side};

use self::defeats::Defeats;
use self::distribution::{Distribution, Moments};
use crate::drift::ample_by_drift;
use crate::ledger::{Ledger, Remainder, stop_for};
use crate::odds::{Detail, Odds};
use crate::options::OddsOptions;

/// Stands for any amount of PP that will not run short. No fight is long enough to spend it.
const AMPLE: u64 = u64::MAX / 2;

pub(crate) fn odds(
    battle: &Battle,
    options: &OddsOptions,
    tolerance: f64,
    detail: Detail,
) -> Result<Odds, Error> {
    // With a level limit the user is often after a tiny chance, so the shortcuts are far finer.
    let tolerance = if options.within.is_some() { tolerance * 1e-15 } else { tolerance };
    let mut budget = Budget::new(Job::Odds, &options.limits);
    let mut runners = Side::BOTH.map(|side| Runner::new(battle, side, tolerance, detail));
    let (mut ledger, mut error) = (Ledger::new(), 0.0);
    // Whether each side might have won one of the fights that make up the error.
    let mut shares_error = [false; 2];

    let (live, stop) = loop {
        let [a, b] = &runners;
        ledger.draw = a.spent.chance * b.spent.chance;
        let live = a.live.chance * b.standing().chance + a.spent.chance * b.live.chance;
        if let Some(stop) = ledger.reason_to_stop(options.within, live <= tolerance / 4.0) {
            break (live, stop);
        }
        let level = ledger.level();
        let side = battle.actor(level);
        let (knockout, lost) = match runners[side].take_turn(level, &mut budget) {
            Ok(turn) => turn,
            Err(refusal) => break (live, stop_for(refusal)?),
        };
        let foe = runners[side.foe()].standing();
        let hp_left = f64::from(battle.fighter(side).hp()) * foe.chance - foe.dealt;
        ledger.record(side, knockout * foe.chance, knockout * hp_left);
        if let Some(defeats) = &mut runners[side.foe()].defeats {
            defeats.record(knockout);
        }
        if lost * foe.chance > 0.0 {
            error += lost * foe.chance;
            shares_error[side] = true;
            shares_error[side.foe()] |= runners[side.foe()].live.chance > 0.0;
        }
    };

    let [a, b] = Side::BOTH.map(|side| shares_error[side] || runners[side].live.chance > 0.0);
    let draw = runners.iter_mut().all(|runner| runner.may_run_dry(options));
    let final_hp = Side::BOTH.map(|side| {
        let (loser, hp) = (&mut runners[side.foe()], battle.fighter(side).hp());
        loser.defeats.take().map_or(Vec::new(), |all| all.winners_hp(&mut *loser.distribution, hp))
    });
    let remainder = Remainder { live, error, open: [a, b, draw], stop };
    Ok(ledger.close(options.within, remainder, final_hp))
}

/// One fighter, attacking a foe who never strikes back.
struct Runner<'a> {
    battle: &'a Battle,
    distribution: Box<dyn Distribution + 'a>,
    harmlessness: Harmlessness<'a>,
    stamina: Stamina,
    /// From this much PP, the chance of ever running short is at most `risk`.
    ample_pp: u64,
    risk: f64,
    tolerance: f64,
    /// States that may yet deal damage.
    live: Moments,
    /// States that never will, which have left the distribution.
    spent: Moments,
    has_taken_risk: bool,
    /// Kept only if the winner's HP is wanted.
    defeats: Option<Defeats>,
}

impl<'a> Runner<'a> {
    fn new(battle: &'a Battle, side: Side, tolerance: f64, detail: Detail) -> Self {
        let (harmlessness, risk) = (Harmlessness::new(battle, side), tolerance / 1000.0);
        let (all, none) = (Moments { chance: 1.0, dealt: 0.0 }, Moments::default());
        let (live, spent) = if harmlessness.is_unarmed() { (none, all) } else { (all, none) };
        Self {
            battle,
            distribution: storage::at_start(battle, side),
            harmlessness,
            stamina: Stamina::new(battle, side),
            ample_pp: ample_by_drift(battle, side, risk).unwrap_or(u64::MAX),
            risk,
            tolerance,
            live,
            spent,
            has_taken_risk: false,
            defeats: (detail == Detail::Full).then(Defeats::default),
        }
    }

    /// The states in which the foe is still standing.
    fn standing(&self) -> Moments {
        self.live + self.spent
    }

    /// Returns the chance of a knock-out on this turn, and the error that the turn added. If it
    /// fails, `live` and `spent` are as they were.
    fn take_turn(&mut self, level: u32, budget: &mut Budget) -> Result<(f64, f64), Error> {
        if self.live.chance == 0.0 {
            return Ok((0.0, 0.0));
        }
        let is_free = self.stamina.max_cost == 0;
        let ample_pp = if level >= self.stamina.late_level { self.ample_pp } else { u64::MAX };
        let file_under = |pp| match pp {
            // Whatever it can afford is free, so its PP is no matter.
            _ if is_free => 0,
            _ if pp >= ample_pp => AMPLE,
            _ => pp,
        };
        if let Some(defeats) = &mut self.defeats {
            defeats.settle_live(&mut *self.distribution);
        }
        let knockout = self.distribution.advance(self.battle, level, &file_under, budget)?;

        let (mut spent, mut lost) = (self.spent, 0.0);
        let mut has_ample_pp = false;
        for pp in self.distribution.pp_values() {
            has_ample_pp |= pp == AMPLE;
            if self.harmlessness.is_harmless(level + 1, pp, budget)? {
                let row = match &mut self.defeats {
                    Some(defeats) => defeats.take_row(&mut *self.distribution, pp),
                    None => self.distribution.take_row(pp, None),
                };
                spent = spent + row;
            }
        }
        if has_ample_pp && !self.has_taken_risk {
            // A fight reaches ample PP at most once, so this covers all that ever do.
            self.has_taken_risk = true;
            lost += self.risk;
        }
        // Over all turns these allowances sum to less than an eighth of the tolerance.
        let allowance = self.tolerance / f64::from(level / 2 + 9).powi(2);
        lost += self.distribution.trim(allowance);

        (self.live, self.spent) = (self.distribution.total(), spent);
        Ok((knockout, lost))
    }

    fn may_run_dry(&mut self, options: &OddsOptions) -> bool {
        let mut budget = Budget::new(Job::Odds, &options.limits);
        self.spent.chance > 0.0 || !self.harmlessness.never_runs_dry(&mut budget)
    }
}
