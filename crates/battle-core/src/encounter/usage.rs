//! Which moves ever come to be usable, and which a script ever picks.

use std::collections::VecDeque;

use battle_solve::lattice::{AXES, Change, Contest, Flow, Kind, Lattice, Region};
use battle_solve::sampling::{CutOff, Finish, Luck};
use battle_solve::{Exceeded, Failure, cost};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::explorer::{Explorer, Halt};
use super::path::Path;
use super::position::Position;
use super::{Dense, Encounter, Setup, Trouble};
use crate::{Job, Limits};

/// How far a sampled fight is followed. One that gets this far may well be a stalemate.
const CUT_OFF: CutOff = CutOff { levels: 1_000, work: 2_000_000 };

/// The most fights that are sampled for a move.
const SAMPLED_FIGHTS: u64 = 2_000;

/// The most that was seen of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    Unusable,
    Usable,
    Picked,
}

/// What was seen of each fighter's moves.
pub(crate) type Uses = Vec<Vec<Use>>;

/// A key that a search has reached.
struct Reached {
    /// A box round all the HP that it was reached with.
    hull: Region,
    is_queued: bool,
}

impl Encounter {
    /// The names of a fighter's moves, in table order.
    pub fn move_names(&self, fighter: usize) -> impl Iterator<Item = &str> {
        self.program().fighters[fighter].moves.iter().map(|one| one.name.as_str())
    }

    /// Whether one of a few sampled fights is still going after very many levels.
    pub fn seems_to_stall(&self) -> bool {
        let mut playthrough = self.playthrough();
        (0..16).any(|fight| {
            let run = playthrough.watch(Luck::new(0, fight), CUT_OFF, &mut |_| ());
            run.is_ok_and(|run| run.finish == Finish::OutOfLevels)
        })
    }

    fn nothing_seen(&self) -> Uses {
        let fighters = self.program().fighters.iter();
        fighters.map(|fighter| vec![Use::Unusable; fighter.moves.len()]).collect()
    }

    /// What scripted fights show, sampled until that `is_enough`, and how many were.
    pub(crate) fn sampled_uses(
        &self,
        max_work: u64,
        is_enough: impl Fn(&Uses) -> bool,
    ) -> (Uses, u64) {
        let (mut uses, mut playthrough) = (self.nothing_seen(), self.playthrough());
        let mut explorer = Explorer::new(self.program(), &Limits::default());
        let (mut fights, mut work) = (0, 0);
        while fights < SAMPLED_FIGHTS && work + explorer.work() < max_work && !is_enough(&uses) {
            let run = playthrough.watch(Luck::new(0, fights), CUT_OFF, &mut |position| {
                let path = Path::at(position.clone());
                // One position has no ranges to be ragged, and a fault is for the solver to report.
                let _ = self.note_options(&mut explorer, path, Region::default(), &mut uses);
            });
            (fights, work) = (fights + 1, work + run.map_or(CUT_OFF.work, |run| run.work));
        }
        (uses, fights)
    }

    /// No less than all that can happen by script, or with `is_free`, by any play. `None` if there
    /// are too many positions to tell.
    ///
    /// A small fight is searched position by position. In a larger one each key stands for a whole
    /// box of HP, which may show a use that cannot happen, but misses none that can.
    pub(crate) fn searched_uses(&self, max_work: u64, is_free: bool) -> Option<Uses> {
        [false, true].into_iter().find_map(|has_counters| {
            let setup = Setup { has_counters, ..Setup::new(self.opening(), [is_free; 2]) };
            self.solve_from(setup, Job::Other, &Limits::default(), |dense| {
                self.search(dense, max_work)
            })
            .ok()
        })
    }

    fn search(&self, dense: &Dense<'_>, max_work: u64) -> Result<Uses, Failure<Trouble>> {
        let (program, (start, point)) = (self.program(), dense.start());
        let first = Reached { hull: Region { low: point, high: point }, is_queued: true };
        let mut keys = IndexMap::<_, _, FxBuildHasher>::from_iter([(start, first)]);
        // Keys are first left in the order in which they were reached, so these go by their index.
        let mut flows = Vec::<Vec<Flow<Position, f64>>>::new();
        let (mut queue, mut work) = (VecDeque::from([0]), 0);
        while let Some(index) = queue.pop_front() {
            let work_left = max_work.checked_sub(work).ok_or(Exceeded::Work)?;
            if index == flows.len() {
                let key = keys.get_index(index).expect("it was queued").0;
                let layer = dense.menu(key, work_left)?.layer;
                work += layer.work + layer.flows.len() as u64 * cost::ALLOCATION;
                flows.push(layer.flows);
            }
            keys[index].is_queued = false;
            work += flows[index].len() as u64 * cost::INSERT;
            for flow in &flows[index] {
                let Some(from) = overlap(keys[index].hull, flow.region) else { continue };
                let [low, high] =
                    [from.low, from.high].map(|at| Change::apply_all(&flow.changes, at));
                let (arrival, next) = (Region { low, high }, keys.get_index_of(&flow.to));
                let Some(next) = next else {
                    queue.push_back(keys.len());
                    keys.insert(flow.to.clone(), Reached { hull: arrival, is_queued: true });
                    continue;
                };
                let reached = &mut keys[next];
                let wider = around(reached.hull, arrival);
                if std::mem::replace(&mut reached.hull, wider) != wider && !reached.is_queued {
                    reached.is_queued = true;
                    queue.push_back(next);
                }
            }
        }
        let (mut uses, mut explorer) = (self.nothing_seen(), Explorer::new(program, &dense.limits));
        for (key, reached) in keys.iter().filter(|(key, _)| dense.kind(key) == Kind::Choice) {
            let path = dense.across(key);
            self.note_options(&mut explorer, path, reached.hull, &mut uses)?;
        }
        Ok(uses)
    }

    /// Notes what those who are to pick may do, on the part of a path that lies `within` a box.
    fn note_options(
        &self,
        explorer: &mut Explorer<'_, f64>,
        path: Path,
        within: Region,
        uses: &mut Uses,
    ) -> Result<(), Halt> {
        let program = self.program();
        let seats: Vec<_> = program.seats(&path.position).map(|seat| seat.fighter).collect();
        // One fighter at a time, as a team's picks together could be very many.
        for user in seats {
            let parts = explorer.ask_pickers(path.clone(), |at, seat, meter| {
                match seat.fighter == user {
                    true => program.options(at, seat, meter),
                    false => Ok(vec![(None, 1.0)]),
                }
            })?;
            for (_, options) in
                parts.iter().filter(|(part, _)| overlap(part.region, within).is_some())
            {
                for (intents, chance) in &options[program.fighters[user].side] {
                    for pick in intents.iter().filter_map(|intent| intent.pick) {
                        let seen = &mut uses[user][pick.index as usize];
                        *seen = (*seen).max(if *chance > 0.0 { Use::Picked } else { Use::Usable });
                    }
                }
            }
        }
        Ok(())
    }
}

fn overlap(a: Region, b: Region) -> Option<Region> {
    let low = std::array::from_fn(|axis| a.low[axis].max(b.low[axis]));
    let high = std::array::from_fn(|axis| a.high[axis].min(b.high[axis]));
    (0..AXES).all(|axis| low[axis] <= high[axis]).then_some(Region { low, high })
}

fn around(a: Region, b: Region) -> Region {
    Region {
        low: std::array::from_fn(|axis| a.low[axis].min(b.low[axis])),
        high: std::array::from_fn(|axis| a.high[axis].max(b.high[axis])),
    }
}
