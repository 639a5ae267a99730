//! A position's moves with the outcomes of each, for someone who steps through a fight.

use std::sync::Arc;

use battle_solve::sampling::Luck;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::chronicle::Chronicle;
use super::explorer::{Explorer, Options, Picked};
use super::group::Group;
use super::path::{Path, Strikes};
use super::position::{Position, Stage};
use super::summary::may_fall;
use super::tree::{Deed, Transition, deeds};
use super::{Encounter, Inner};
use crate::budget::Budget;
use crate::{Error, Job, Limits, Pair, Probability};

/// A level with more outcomes than this is listed a roll at a time, and a single roll with more has
/// only a sample of them listed.
pub const MAX_OUTCOMES: usize = 500;

/// How often it is played for that sample.
pub const SAMPLED_OUTCOMES: u64 = 12;

/// The work of listing one move's outcomes, and the paths that it may hold. They are fixed, so that
/// a link to an outcome holds under any limits.
const LISTING_WORK: u64 = 10_000_000;
const LISTING_PATHS: u64 = 2_000;

/// With more paths than this between two rolls, a whole level is all but sure to have too many.
const MAX_PAUSED: usize = 100;

/// Triggers that set each other off are followed through this many pauses.
const MAX_PAUSES: usize = 500;

/// One move on one target, or in simultaneous turns one for each fighter. Before level 0 it is the
/// opening of the fight, and in a level that is [under way](Encounter::is_under_way) its next roll.
/// Nobody picks in those.
#[derive(Clone, Debug)]
pub struct Gambit {
    /// What each side picks, as [`Dense::deeds`](super::Dense::deeds) lists it.
    pub deeds: Pair<Vec<Deed>>,
    /// How often each side's script picks that.
    pub shares: Pair<Probability>,
    /// The hits by ascending damage, then the crits, then the misses.
    pub outcomes: Vec<Turnout>,
    /// The outcomes are a sample, and their chances are shares of it.
    pub is_sampled: bool,
    picked: Picked,
}

/// One way in which a [`Gambit`] turns out. Two may lead to one position by different events.
#[derive(Clone, Debug)]
pub struct Turnout {
    /// It has its chance once the move is picked.
    pub step: Transition,
    /// Whether there was a crit.
    pub is_crit: bool,
    pub(super) chronicle: Chronicle,
    /// Those whose strikes all missed.
    pub(super) missed: Group,
}

/// The chance of each position by each chronicle, with a crit and without, and the strikes on the way.
type Tally = IndexMap<(Position, Chronicle, bool), (RBig, Strikes), FxBuildHasher>;

fn chance(ratio: RBig) -> Probability {
    Probability::from_ratio(ratio).unwrap_or(Probability::ONE)
}

impl Encounter {
    /// All that can be picked at a position, whether or not a script would. An ending has nothing.
    pub fn gambits(&self, position: &Position, limits: &Limits) -> Result<Vec<Gambit>, Error> {
        if position.end().is_some() {
            return Ok(Vec::new());
        } else if position.stage != Stage::Pick {
            return Ok(vec![self.gambit(position, Picked::default(), [&RBig::ONE; 2], limits)?]);
        }
        let ([firsts, seconds], mut gambits) = (self.options_at(position, limits)?, Vec::new());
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

    /// Each side's options at a position where someone picks, without their outcomes.
    pub fn picks(
        &self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Pair<Vec<Vec<Deed>>>, Error> {
        let deeds = |(intents, _): &(Vec<_>, _)| Deed::all(intents, &Strikes::default());
        Ok(self.options_at(position, limits)?.map(|own| own.iter().map(deeds).collect()))
    }

    fn options_at(
        &self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Pair<Options<RBig>>, Error> {
        let (program, budget) = (self.program(), Budget::new(Job::Explorer, limits));
        let explorer = &mut Explorer::<RBig>::new(program, limits);
        let asked = explorer.ask_pickers(Path::at(position.clone()), |path, seat, meter| {
            program.options(path, seat, meter)
        });
        let mut asked = budget.worded(asked.map_err(Into::into))?;
        self.check_faults(explorer)?;
        Ok(asked.pop().map(|(_, options)| options).unwrap_or_default())
    }

    /// Plays one of a position's gambits to the end of its level, with the dice that a seed gives.
    pub fn roll(&self, position: &Position, gambit: &Gambit, seed: u64) -> Result<Turnout, Error> {
        let path = self
            .playthrough()
            .finish_level(self.begun(position, &gambit.picked), Luck::new(0, seed))?;
        Ok(turnouts(&gambit.picked, tally([(path, RBig::ONE)])).remove(0))
    }

    fn begun(&self, position: &Position, picked: &Picked) -> Path {
        let mut path = Path::at(position.clone());
        path.strikes =
            Some(Strikes { chronicle: Some(Chronicle::default()), ..Strikes::default() }.into());
        if position.stage == Stage::Pick {
            self.program().begin(&mut path.position, picked.iter().flatten());
        }
        path
    }

    fn gambit(
        &self,
        position: &Position,
        picked: Picked,
        shares: Pair<&RBig>,
        limits: &Limits,
    ) -> Result<Gambit, Error> {
        let path = self.begun(position, &picked);
        let listed = self.listed(path.clone(), self.is_under_way(position), limits)?;
        let is_sampled = listed.is_none();
        let mut outcomes = turnouts(&picked, listed.map_or_else(|| self.sampled(&path), Ok)?);
        outcomes.sort_by_cached_key(|Turnout { step, is_crit, chronicle, .. }| {
            (self.rank(position, step).0, *is_crit, chronicle.hp_moved(self.program()))
        });
        Ok(Gambit {
            deeds: deeds(&picked, &Strikes::default()),
            shares: shares.map(|share| chance(share.clone())),
            outcomes,
            is_sampled,
            picked,
        })
    }

    /// Every way in which a level that has begun can end. If those are too many, or it `is_in_parts`
    /// already, it is every way in which its next roll can fall, unless those are too many as well.
    fn listed(
        &self,
        path: Path,
        is_in_parts: bool,
        limits: &Limits,
    ) -> Result<Option<Tally>, Error> {
        let max_memory = 2 * LISTING_PATHS * (path.position.bytes() + size_of::<Path>() as u64);
        let limits = Limits { max_work: LISTING_WORK, max_memory, ..*limits };
        let explorer = &mut Explorer::<RBig>::new(self.program(), &limits);
        explorer.marks_crits = true;
        let (mut paused, mut finished, mut next_roll) = (vec![(path, RBig::ONE)], Vec::new(), None);
        for _ in 0..MAX_PAUSES {
            let followed = explorer.follow(std::mem::take(&mut paused).into_iter());
            self.check_faults(explorer)?;
            if followed.is_err() {
                break;
            }
            for (mut path, chance) in std::mem::take(&mut explorer.stopped) {
                path.laps = 0;
                if path.position.stage == Stage::Running { &mut paused } else { &mut finished }
                    .push((path, chance));
            }
            if paused.is_empty() {
                return Ok(Some(tally(finished))
                    .filter(|all| all.len() <= MAX_OUTCOMES)
                    .or(next_roll));
            } else if next_roll.is_none() {
                let so_far = tally(finished.iter().chain(&paused).cloned());
                if so_far.len() > MAX_OUTCOMES {
                    break;
                }
                next_roll = Some(so_far).filter(|so_far| so_far.len() > 1);
            }
            if next_roll.is_some() && (is_in_parts || paused.len() > MAX_PAUSED) {
                break;
            }
        }
        Ok(next_roll)
    }

    fn check_faults(&self, explorer: &Explorer<'_, RBig>) -> Result<(), Error> {
        explorer
            .faults
            .first()
            .map_or(Ok(()), |(path, fault)| Err(self.fault(&path.position, fault, false)))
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
        position.stage == Stage::Running && position.step == 0
    }

    /// Whether a position lies between two rolls of one level. Only a [`Gambit`] leads to such a
    /// one, and it is no node of the tree.
    pub fn is_under_way(&self, position: &Position) -> bool {
        position.stage == Stage::Running && position.step != 0
    }

    /// Whether the pick at a position is that of a reaction.
    pub fn is_reaction(&self, position: &Position) -> bool {
        position.stage == Stage::Pick && position.reaction.is_some()
    }
}

fn tally(paths: impl IntoIterator<Item = (Path, RBig)>) -> Tally {
    let mut tally = Tally::default();
    for (path, chance) in paths {
        let mut seen = *path.strikes.unwrap_or_default();
        let key = (path.position, seen.chronicle.take().unwrap_or_default(), !seen.crit.is_empty());
        let (sum, strikes) = tally.entry(key).or_default();
        *sum += chance;
        strikes.merge(seen);
    }
    tally
}

fn turnouts(picked: &Picked, tally: Tally) -> Vec<Turnout> {
    let each = tally.into_iter().map(|((position, chronicle, is_crit), (ratio, strikes))| {
        let step = Transition { deeds: deeds(picked, &strikes), chance: chance(ratio), position };
        Turnout { step, is_crit, chronicle, missed: strikes.missed - strikes.hit }
    });
    each.collect()
}
