//! Both fighters' states together, as optimal play and exact fractions need them.
//!
//! Each fighter's endless states are folded into a finite [`track`]. A position is a node of each,
//! in an [`arena`]. [`values`] solves the game for every position, with
//! [`sizing`] keeping them few; [`chain`] lists the positions
//! that best play can reach; and [`policy`] breaks the ties there.

mod ample;
pub(crate) mod arena;
pub(crate) mod chain;
mod loops;
pub(crate) mod policy;
mod sizing;
pub(crate) mod track;
mod values;

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Job, Side};
use battle_solve::cost;

pub(crate) use self::ample::Risk;
use self::arena::Arena;
use self::chain::{Chain, KNOCKOUT, MAX_NODES};
use self::policy::Policy;
pub(crate) use self::sizing::Question;
use self::values::Values;
use crate::odds::{Ledger, Remainder, stop_for};
use crate::{Odds, OddsOptions};

/// A battle solved for best play.
pub(crate) struct Solution<'a> {
    pub arena: Arena<'a>,
    pub values: Values,
    pub chain: Chain,
    pub policy: Policy,
}

impl<'a> Solution<'a> {
    pub fn new(battle: &'a Battle, question: Question, budget: &mut Budget) -> Result<Self, Error> {
        sizing::solve(battle, question, budget)
    }

    pub fn from_values(
        arena: Arena<'a>,
        values: Values,
        question: Question,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let candidates = |position| {
            let is_open = question.every_first_move && position == arena.root();
            values.best_moves(
                &arena,
                position,
                if is_open { f64::INFINITY } else { question.tie() },
            )
        };
        let chain = Chain::explore(&arena, candidates, values.bytes(), MAX_NODES, budget)?;
        let policy = Policy::choose(&chain, budget)?;
        Ok(Self { arena, values, chain, policy })
    }

    /// How far the value of any position may be from the true one.
    pub fn error(&self) -> f64 {
        self.values.error + 2.0 * self.arena.tracks.iter().map(|track| track.risk).sum::<f64>()
    }

    /// For each ending, whether it may be possible: after the root's option `first`, or else after
    /// its best one.
    pub fn open_endings(&self, first: Option<usize>, budget: &mut Budget) -> [bool; 3] {
        let Self { arena, chain, policy, .. } = self;
        let mut judges = Side::BOTH.map(|side| Harmlessness::new(arena.battle, side));
        let [a, b] =
            Side::BOTH.map(|side| !judges[side].is_unarmed() && !self.is_safe(side.foe(), first));
        // The rare fights in which ample PP ran short could be draws, unless someone presses on.
        let draw = policy.may_draw_after(chain, first.unwrap_or(policy.option(0)))
            || (arena.tracks.iter().any(|track| track.risk > 0.0)
                && !judges.iter_mut().any(|judge| judge.never_runs_dry(budget)));
        [a, b, draw]
    }

    /// Whether `side`'s policy is never knocked out, whatever the foe does.
    fn is_safe(&self, side: Side, first: Option<usize>) -> bool {
        let Self { arena, chain, policy, .. } = self;
        // Treating the foe's PP as endless only makes it more dangerous, so its risk is no matter.
        if arena.tracks[side].risk > 0.0 {
            return false;
        }
        let (mut seen, mut pending) = (vec![false; chain.len()], vec![0]);
        while let Some(at) = pending.pop() {
            let acts = arena.actor(chain.position(at)) == side;
            let options = match first.filter(|_| at == 0).or(acts.then(|| policy.option(at))) {
                Some(option) => option..option + 1,
                None if chain.has_every_move(arena, at) => chain.options(at),
                None => return false,
            };
            for &target in options.flat_map(|option| chain.targets(option)) {
                if target == KNOCKOUT && !acts {
                    return false;
                } else if target != KNOCKOUT && !std::mem::replace(&mut seen[target as usize], true)
                {
                    pending.push(target as usize);
                }
            }
        }
        true
    }
}

/// The odds when at least one side plays optimally: solve the game, then play the policy forwards.
pub(crate) fn odds(battle: &Battle, options: &OddsOptions, tolerance: f64) -> Result<Odds, Error> {
    let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
    let question = Question { play: options.play, level: 0, tolerance, every_first_move: false };
    let solution = Solution::new(battle, question, budget)?;
    let Solution { arena, values, chain, policy } = &solution;
    let open = solution.open_endings(None, budget);

    let mut ledger = Ledger::new();
    let mut masses = vec![0.0; chain.len()];
    let mut active = vec![(0, 1.0)];
    let mut dropped = 0.0;
    let (live, stop) = loop {
        // Over all levels these allowances sum to less than a thousandth of the tolerance.
        let negligible =
            tolerance / 1000.0 / f64::from(ledger.level() + 2).powi(2) / active.len() as f64;
        dropped += active
            .extract_if(.., |(_, mass)| *mass < negligible)
            .map(|(_, mass)| mass)
            .sum::<f64>();
        let stalled = active.extract_if(.., |(position, _)| policy.is_draw(*position));
        ledger.draw += stalled.map(|(_, mass)| mass).sum::<f64>();
        let live = active.iter().fold(0.0, |live, (_, mass)| live + mass);
        if let Some(stop) = ledger.reason_to_stop(options.within, live <= tolerance / 1000.0) {
            break (live, stop);
        }
        let side = battle.actor(ledger.level());
        // Two lists a level, and each edge is followed there and back.
        let edges: usize =
            active.iter().map(|&(at, _)| chain.targets(policy.option(at)).len()).sum();
        if let Err(refusal) = budget.spend(2 * cost::ALLOCATION + 2 * cost::EDGE * edges as u64) {
            break (live, stop_for(refusal)?);
        }
        let (mut knockout, mut hp_left, mut reached) = (0.0, 0.0, Vec::new());
        for &(position, mass) in &active {
            for (target, chance) in chain.edges(policy.option(position)) {
                if target == KNOCKOUT {
                    knockout += mass * chance;
                    hp_left += mass * chance * f64::from(arena.hp(chain.position(position), side));
                } else if mass * chance > 0.0 {
                    if masses[target as usize] == 0.0 {
                        reached.push(target as usize);
                    }
                    masses[target as usize] += mass * chance;
                }
            }
        }
        ledger.record(side, knockout, hp_left);
        active = reached.into_iter().map(|at| (at, std::mem::take(&mut masses[at]))).collect();
    };

    // Moves within a hair of the best count as equal, so measure what that cost the policy.
    let [a, b] = ledger.wins();
    let shortfall = ((a - b - values.at(arena, arena.root())).abs() - live - dropped).max(0.0);
    let error = solution.error() + dropped + if shortfall > 1e-15 { shortfall } else { 0.0 };
    Ok(ledger.close(options.within, Remainder { live, error, open, stop }))
}
