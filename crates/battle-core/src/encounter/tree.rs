//! The tree of an encounter: a node for each moment at which someone picks a move.

use battle_solve::{Chance, Failure, Game, Step, cores};
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Encounter;
use super::explorer::{Explorer, Picked};
use super::group::Group;
use super::path::{Path, Strikes};
use super::position::{Intent, Position, Stage};
use crate::budget::Budget;
use crate::{Error, Job, Limits, Pair, Probability};

/// One way from a node of the tree to a child.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transition {
    /// What each side did: one deed if it was its turn, or in simultaneous turns one for each of its
    /// fighters who stood. Neither does anything on the way to level 0.
    pub deeds: Pair<Vec<Deed>>,
    /// Its chance under scripted play.
    pub chance: Probability,
    /// Where it leads.
    pub position: Position,
}

/// A move or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Deed {
    /// Who did it.
    pub fighter: usize,
    pub(super) index: Option<u32>,
    pub(super) targets: Group,
    /// Whether some strike can have hit on the way to this child.
    pub effective: bool,
    /// Whether some strike can have missed.
    pub(super) has_missed: bool,
}

impl Deed {
    pub(super) fn all(intents: &[Intent], strikes: &Strikes) -> Vec<Self> {
        let each = intents.iter().map(|&Intent { fighter, pick }| Self {
            fighter,
            index: pick.map(|pick| pick.index),
            targets: pick.map(|pick| pick.targets).unwrap_or_default(),
            effective: strikes.hit.has(fighter),
            has_missed: strikes.missed.has(fighter),
        });
        each.collect()
    }

    /// Whom it was aimed at.
    pub fn targets(&self) -> impl Iterator<Item = usize> + use<> {
        self.targets.iter()
    }
}

impl Encounter {
    /// The nodes at level 0: one for each way in which initiative and the first triggers can fall.
    pub fn roots(&self, limits: &Limits) -> Result<Vec<Transition>, Error> {
        let opening = self.opening();
        if opening.stage == Stage::Pick {
            let position = opening.clone();
            return Ok(vec![Transition {
                deeds: Pair::default(),
                chance: Probability::ONE,
                position,
            }]);
        }
        self.children(opening, limits)
    }

    /// A node's children in tree order: one for each move, target and distinct position that
    /// follows. An ending has none.
    pub fn children(&self, position: &Position, limits: &Limits) -> Result<Vec<Transition>, Error> {
        let (children, _) =
            Budget::new(Job::Tree, limits).worded(self.expand_one(position, limits))?;
        Ok(children)
    }

    /// Calls `visit` with the index and the children of each position in turn, using all cores.
    pub fn expand<'a>(
        &self,
        positions: impl Iterator<Item = &'a Position>,
        budget: &mut Budget,
        mut visit: impl FnMut(usize, Vec<Transition>, &mut Budget) -> Result<(), Error>,
    ) -> Result<(), Error> {
        /// About the work between two checks of the budget, and the least that is shared out.
        const BATCH_WORK: u64 = 10_000_000;
        let (mut positions, mut size, mut index) = (positions.peekable(), 1, 0);
        while positions.peek().is_some() {
            let batch: Vec<_> = positions.by_ref().take(size).collect();
            let left = budget.limits_left();
            let expand = |position: &&Position| self.expand_one(position, &left);
            let all = cores::map_if(batch.len() >= 64, &batch, expand);
            let mut batch_work = 1;
            for one in all {
                let (children, work) = budget.worded(one)?;
                budget.spend(work)?;
                visit(index, children, budget)?;
                (index, batch_work) = (index + 1, batch_work + work);
            }
            size = ((size as u64 * BATCH_WORK / batch_work) as usize).clamp(1, 4 * size);
        }
        Ok(())
    }

    /// A position's children, and the work that they took.
    fn expand_one(
        &self,
        position: &Position,
        limits: &Limits,
    ) -> Result<(Vec<Transition>, u64), Failure<Error>> {
        let explorer = &mut Explorer::<RBig>::new(self.program(), limits);
        let path = Path::at(position.clone());
        let begun = match position.stage {
            Stage::Pick => explorer.scripted(path)?,
            Stage::Over(_) => Vec::new(),
            Stage::Running => vec![(path, Picked::default(), RBig::ONE)],
        };
        let mut children = Vec::new();
        for (mut path, picked, chance) in begun {
            path.strikes = Some(Default::default());
            let mut outcomes = IndexMap::<Position, (RBig, Strikes), FxBuildHasher>::default();
            for (path, chance) in explorer.finish_level(path, chance)? {
                let (sum, strikes) = outcomes.entry(path.position).or_default();
                Chance::add(sum, &chance);
                strikes.merge(*path.strikes.unwrap_or_default());
            }
            let first = children.len();
            children.extend(outcomes.into_iter().map(|(child, (chance, strikes))| Transition {
                deeds: deeds(&picked, &strikes),
                chance: Probability::from_ratio(chance).unwrap_or(Probability::ONE),
                position: child,
            }));
            children[first..].sort_by_cached_key(|child| self.rank(position, child));
        }
        match explorer.faults.first() {
            Some((path, fault)) => Err(Failure::Game(self.fault(&path.position, fault, false))),
            None => Ok((children, explorer.work())),
        }
    }

    /// As in a duel, hits come by ascending damage, and then the miss.
    pub(super) fn rank(&self, before: &Position, step: &Transition) -> (Pair<bool>, u64) {
        let change = |at| u64::from(self.hp(before, at).abs_diff(self.hp(&step.position, at)));
        let misses = step.deeds.each_ref().map(|deeds| deeds.iter().any(|deed| !deed.effective));
        (misses, (0..self.fighters().len()).map(change).sum())
    }
}

pub(super) fn deeds(picked: &Picked, strikes: &Strikes) -> Pair<Vec<Deed>> {
    picked.each_ref().map(|intents| Deed::all(intents, strikes))
}

/// The fight in small steps, position by position. A side's options are all its usable moves on all
/// allowed targets, and a pass if that is what its script does.
///
/// `battle-analysis` solves the same steps for whole ranges of HP at once, which is far faster.
impl Game for Encounter {
    type Position = Position;
    type Error = Failure<Error>;

    fn start(&self) -> Position {
        self.folded(self.opening().clone())
    }

    fn step<C: Chance>(&self, position: &Position) -> Result<Step<Position, C>, Failure<Error>> {
        let (program, path) = (self.program(), Path::at(position.clone()));
        let explorer = &mut Explorer::<C>::new(program, &Limits::default());
        let step = if let Some(end) = position.end() {
            Step::End(end)
        } else if position.stage == Stage::Pick {
            let asked =
                explorer.ask_pickers(path, |path, seat, meter| program.options(path, seat, meter));
            let options = asked?.pop().map(|(_, options)| options).unwrap_or_default();
            let pairs =
                options[0].iter().flat_map(|a| options[1].iter().map(|b| a.0.iter().chain(&b.0)));
            let next = pairs.map(|picked| {
                let mut next = position.clone();
                program.begin(&mut next, picked);
                next
            });
            let next = next.collect();
            Step::Choice {
                scripts: options.map(|side| side.into_iter().map(|one| one.1).collect()),
                next,
            }
        } else {
            explorer.follow([(path, C::one())].into_iter())?;
            Step::Chance(
                explorer.stopped.drain(..).map(|(to, p)| (p, self.folded(to.position))).collect(),
            )
        };
        match explorer.faults.first() {
            Some((path, fault)) => Err(Failure::Game(self.fault(&path.position, fault, true))),
            None => Ok(step),
        }
    }
}

impl Encounter {
    pub(super) fn folded(&self, mut position: Position) -> Position {
        self.0.folding.fold(self.program(), &mut position);
        position
    }
}
