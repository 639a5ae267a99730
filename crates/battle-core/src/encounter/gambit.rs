//! A position's moves with the outcomes of each, for someone who steps through a fight.

use std::sync::Arc;

use battle_solve::sampling::Luck;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::explorer::{Explorer, Halt, Picked};
use super::path::{Path, Strikes};
use super::position::{Position, Stage};
use super::summary::may_fall;
use super::tree::{Deed, Transition, deeds};
use super::{Encounter, Inner};
use crate::budget::Budget;
use crate::{Error, Job, Limits, Pair, Probability};

/// A move with more outcomes than this has only a sample of them listed.
pub const MAX_OUTCOMES: usize = 500;

/// How often a move is played for that sample.
pub const SAMPLED_OUTCOMES: u64 = 12;

/// The work of listing one move's outcomes. It is fixed, so that a link to an outcome holds under
/// any limits.
const LISTING_WORK: u64 = 3_000_000;

/// One move on one target, or in simultaneous turns one for each fighter. Before level 0 it is the
/// opening of the fight, in which nobody acts.
#[derive(Clone, Debug)]
pub struct Gambit {
    /// What each side picks, as [`Dense::deeds`](super::Dense::deeds) lists it.
    pub deeds: Pair<Vec<Deed>>,
    /// How often each side's script picks that.
    pub shares: Pair<Probability>,
    /// Each step has its chance once the move is picked, and beside it whether there was a crit.
    pub outcomes: Vec<(Transition, bool)>,
    /// The outcomes are a sample, and their chances are shares of it.
    pub is_sampled: bool,
}

/// The chance of each position and whether a crit led to it, with the strikes on the way.
type Tally = IndexMap<(Position, bool), (RBig, Strikes), FxBuildHasher>;

impl Encounter {
    /// All that can be picked at a position, whether or not a script would. An ending has nothing.
    pub fn gambits(&self, position: &Position, limits: &Limits) -> Result<Vec<Gambit>, Error> {
        if position.end().is_some() {
            return Ok(Vec::new());
        } else if position.stage != Stage::Pick {
            return Ok(vec![self.gambit(position, Picked::default(), [&RBig::ONE; 2], limits)?]);
        }
        let (program, budget) = (self.program(), Budget::new(Job::Explorer, limits));
        let explorer = &mut Explorer::<RBig>::new(program, limits);
        let asked = explorer.ask_pickers(Path::at(position.clone()), |path, seat, meter| {
            program.options(path, seat, meter)
        });
        let mut asked = budget.worded(asked.map_err(Into::into))?;
        if let Some((path, fault)) = explorer.faults.first() {
            return Err(self.fault(&path.position, fault, false));
        }
        let [firsts, seconds] = asked.pop().map(|(_, options)| options).unwrap_or_default();
        let mut gambits = Vec::new();
        for (first, p) in &firsts {
            for (second, q) in &seconds {
                match self.gambit(position, [first.clone(), second.clone()], [p, q], limits) {
                    // A formula need have no value in a move that no script makes.
                    Err(Error::File(_)) if p.is_zero() || q.is_zero() => {}
                    gambit => gambits.push(gambit?),
                }
            }
        }
        Ok(gambits)
    }

    fn gambit(
        &self,
        position: &Position,
        picked: Picked,
        shares: Pair<&RBig>,
        limits: &Limits,
    ) -> Result<Gambit, Error> {
        let mut path = Path::at(position.clone());
        path.strikes = Some(Box::default());
        if position.stage == Stage::Pick {
            self.program().begin(&mut path.position, picked.iter().flatten());
        }
        let listed = self.listed(path.clone(), limits)?;
        let is_sampled = listed.is_none();
        let tally = listed.map_or_else(|| self.sampled(&path), Ok)?;

        let chance = |ratio| Probability::from_ratio(ratio).unwrap_or(Probability::ONE);
        let outcomes = tally.into_iter().map(|((position, is_crit), (ratio, strikes))| {
            let deeds = deeds(&picked, &strikes);
            (Transition { deeds, chance: chance(ratio), position }, is_crit)
        });
        let mut outcomes: Vec<_> = outcomes.collect();
        outcomes.sort_by_cached_key(|(step, is_crit)| {
            let (misses, change) = self.rank(position, step);
            (misses, *is_crit, change)
        });
        Ok(Gambit {
            deeds: deeds(&picked, &Strikes::default()),
            shares: shares.map(|share| chance(share.clone())),
            outcomes,
            is_sampled,
        })
    }

    /// Every way in which a level that has begun can end, unless they are too many.
    fn listed(&self, path: Path, limits: &Limits) -> Result<Option<Tally>, Error> {
        let limits = Limits { max_work: LISTING_WORK, ..*limits };
        let explorer = &mut Explorer::<RBig>::new(self.program(), &limits);
        explorer.marks_crits = true;
        let finished: Result<_, Halt> = explorer.finish_level(path, RBig::ONE);
        if let Some((path, fault)) = explorer.faults.first() {
            return Err(self.fault(&path.position, fault, false));
        }
        Ok(finished.ok().map(tally).filter(|tally| tally.len() <= MAX_OUTCOMES))
    }

    fn sampled(&self, path: &Path) -> Result<Tally, Error> {
        let (mut playthrough, share) =
            (self.playthrough(), RBig::ONE / RBig::from(SAMPLED_OUTCOMES));
        let played = (0..SAMPLED_OUTCOMES).map(|run| {
            Ok((playthrough.finish_level(path.clone(), Luck::new(0, run))?, share.clone()))
        });
        played.collect::<Result<Vec<_>, Error>>().map(tally)
    }

    /// The same fight, taken up at one of its positions.
    #[must_use]
    pub fn taken_up_at(&self, position: Position) -> Self {
        Self(Arc::new(Inner {
            program: self.0.program.clone(),
            sprint: self.0.sprint.clone(),
            folding: self.0.folding.clone(),
            start: position,
            duel: None,
            warnings: Vec::new(),
            notes: self.0.notes.clone(),
        }))
    }

    /// Whether it is proved that no play at all can end a fight that is still going here.
    pub fn cannot_end(&self, position: &Position) -> bool {
        self.cannot_end_whatever(position, &[])
    }

    /// The same, whatever some registers hold.
    pub(super) fn cannot_end_whatever(&self, position: &Position, unknown: &[usize]) -> bool {
        let program = self.program();
        program.rules.rounds.is_none() && may_fall(program, position, unknown) == [false; 2]
    }

    /// A position without whatever can no longer matter, for telling whether a fight has come
    /// round to it again.
    pub fn essence(&self, position: &Position) -> Position {
        let mut essence = position.clone();
        self.0.folding.forget(self.program(), &mut essence);
        essence
    }

    /// The round that a position is in.
    pub fn round(&self, position: &Position) -> i64 {
        position.registers[super::register::ROUND]
    }

    /// Whether a position is before level 0, with initiative or the first triggers still to come.
    pub fn is_before_start(&self, position: &Position) -> bool {
        position.stage == Stage::Running
    }
}

fn tally(paths: impl IntoIterator<Item = (Path, RBig)>) -> Tally {
    let mut tally = Tally::default();
    for (path, chance) in paths {
        let seen = *path.strikes.unwrap_or_default();
        let (sum, strikes) = tally.entry((path.position, !seen.crit.is_empty())).or_default();
        *sum += chance;
        strikes.merge(seen);
    }
    tally
}
