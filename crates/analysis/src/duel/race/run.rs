//! Runs the two fighters side by side, a turn at a time.

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Battle, Error, Job, Limit, MAX_LEVEL, Pair, Side};

use super::defeats::Defeats;
use super::distribution::{Distribution, Moments};
use super::storage;
use crate::duel::drift::ample_by_drift;
use crate::duel::ledger::{Ledger, Remainder, stop_for};
use crate::duel::size::mean_damage;
use crate::odds::{Detail, Odds, Stop};
use crate::options::OddsOptions;

/// Stands for any amount of PP that will not run short. No fight is long enough to spend it.
const AMPLE: u64 = u64::MAX / 2;

/// Less work than this is over before anyone has waited, so it is never given up on.
const BRIEF_WORK: u64 = 1_000_000;

/// One way to run the race.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub tolerance: f64,
    /// Which sides are held as waves.
    pub waves: Pair<bool>,
    /// The attempt is given up if it is seen to need more work than this, or than is left.
    pub patience: u64,
}

pub(super) fn run(
    battle: &Battle,
    options: &OddsOptions,
    attempt: Attempt,
    detail: Detail,
    budget: &mut Budget,
) -> Result<Odds, Error> {
    let Attempt { tolerance, waves, patience } = attempt;
    let [a, b] = Side::BOTH.map(|side| {
        let distribution = match waves[side] {
            true => storage::as_waves(battle, side, tolerance, budget)?,
            false => storage::at_start(battle, side),
        };
        Ok::<_, Error>(Runner::new(battle, side, distribution, tolerance, detail))
    });
    let (mut runners, work_at_start) = ([a?, b?], budget.left());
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
        // Once fights are ending, more work gives better bounds, and the turns get cheaper.
        if live > 0.999 && waves == [false; 2] && work_at_start - budget.left() > BRIEF_WORK {
            let last = options.within.unwrap_or(MAX_LEVEL);
            let turns = a.turns_to_go(level).min(b.turns_to_go(level));
            let work =
                turns.min(f64::from(last - level) / 2.0) * (a.last_work + b.last_work) as f64;
            if work > patience.min(budget.left()) as f64 {
                break (live, Stop::Limit(Limit::Work(options.limits.max_work)));
            }
        }
        let work_before = budget.left();
        let (knockout, lost) = match runners[side].take_turn(level, budget) {
            Ok(turn) => turn,
            Err(refusal) => break (live, stop_for(refusal)?),
        };
        runners[side].last_work = work_before - budget.left();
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
        loser
            .defeats
            .take()
            .map_or(Vec::new(), |all| all.winners_hp(&mut *loser.distribution, hp, budget))
    });
    let remainder = Remainder { live, error, open: [a, b, draw], stop };
    Ok(ledger.close(options.within, remainder, final_hp))
}

/// One fighter, attacking a foe who never strikes back.
struct Runner<'a> {
    battle: &'a Battle,
    side: Side,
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
    /// What its last turn cost.
    last_work: u64,
}

impl<'a> Runner<'a> {
    fn new(
        battle: &'a Battle,
        side: Side,
        distribution: Box<dyn Distribution>,
        tolerance: f64,
        detail: Detail,
    ) -> Self {
        let (harmlessness, risk) = (Harmlessness::new(battle, side), tolerance / 1000.0);
        let (all, none) = (Moments { chance: 1.0, dealt: 0.0 }, Moments::default());
        let (live, spent) = if harmlessness.is_unarmed() { (none, all) } else { (all, none) };
        Self {
            battle,
            side,
            distribution,
            harmlessness,
            stamina: Stamina::new(battle, side),
            ample_pp: ample_by_drift(battle, side, risk).unwrap_or(u64::MAX),
            risk,
            tolerance,
            live,
            spent,
            has_taken_risk: false,
            defeats: (detail == Detail::Full).then(Defeats::default),
            last_work: 0,
        }
    }

    /// The states in which the foe is still standing.
    fn standing(&self) -> Moments {
        self.live + self.spent
    }

    /// About how many more turns a knock-out will take, erring on the side of few.
    fn turns_to_go(&self, level: u32) -> f64 {
        /// A fighter dealing less than this share of its best is still saving up or held back.
        const SLOWEST_PACE: f64 = 0.125;
        if self.live.chance == 0.0 {
            return f64::INFINITY;
        }
        let attacks = self.battle.fighter(self.side).attacks();
        let best = attacks.iter().map(mean_damage).fold(0.0, f64::max);
        let dealt = self.live.dealt / self.live.chance;
        let pace = dealt / f64::from(self.stamina.turns(0, level));
        let is_steady =
            level > self.stamina.late_level.saturating_mul(2) && pace > SLOWEST_PACE * best;
        let hp = f64::from(self.battle.fighter(self.side.foe()).hp());
        (hp - dealt) / if is_steady { pace } else { best }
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
