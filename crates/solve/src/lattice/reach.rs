//! Finds out, position by position, whether an ending can still be reached.

use rustc_hash::FxHashMap;

use super::atlas::Atlas;
use super::model::{Kind, Lattice, Point};
use crate::Meter;
use crate::{End, Failure, cost};

type Position = (u32, Point);

#[derive(Clone, Copy)]
enum Verdict {
    /// Being searched, with its place on the stack of such positions.
    Open(u32),
    Reaches(bool),
}

/// A position on the search's path.
struct Frame {
    place: u32,
    /// The lowest place that it is known to lead to.
    lowest: u32,
    /// Its successors that are yet to be tried.
    successors: Vec<Position>,
}

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Sought {
    Ending(End),
    /// Any ending, or a later [part](Lattice::part) of the game.
    Progress,
}

pub(super) struct Reach {
    goal: Sought,
    verdicts: FxHashMap<Position, Verdict>,
}

impl Reach {
    pub fn new(goal: Sought) -> Self {
        Self { goal, verdicts: FxHashMap::default() }
    }

    /// Whether a goal can be reached from `root`, or `None` if that is not known by the time that
    /// `meter` has spent `deadline`.
    ///
    /// This is Tarjan's search, stopped at the first goal. Every position that is then open leads
    /// to the path, and so to the goal; every component that was closed before leads to none.
    pub fn search<L: Lattice>(
        &mut self,
        root: Position,
        atlas: &mut Atlas<'_, L>,
        meter: &Meter,
        deadline: u64,
    ) -> Result<Option<bool>, Failure<L::Error>> {
        let (mut open, mut path) = (Vec::new(), Vec::<Frame>::new());
        let mut next = Some(root);
        let (goal, first_part) = (self.goal, atlas.keys.part(root.0));
        let is_goal = |kind, part| match goal {
            Sought::Ending(end) => kind == Kind::End(end),
            Sought::Progress => matches!(kind, Kind::End(_)) || part > first_part,
        };
        let answer = loop {
            meter.spend(cost::LOOKUP)?;
            if let Some(position @ (key, point)) = next {
                match (atlas.keys.kind(key), self.verdicts.get(&position)) {
                    (kind, _) if is_goal(kind, atlas.keys.part(key)) => break Some(true),
                    (_, Some(Verdict::Reaches(true))) => break Some(true),
                    (Kind::End(_), _) | (_, Some(Verdict::Reaches(false))) => {}
                    (_, Some(&Verdict::Open(place))) => {
                        path.last_mut().into_iter().for_each(|f| f.lowest = f.lowest.min(place));
                    }
                    (_, None) if atlas.keys.is_lost(key) => break Some(true),
                    (_, None) if meter.spent() > deadline => break None,
                    (_, None) => {
                        atlas.survey([key].into_iter(), meter)?;
                        let chart = atlas.chart(key);
                        if chart.faults.iter().any(|region| region.contains(point)) {
                            // The propagation will get there, and report it.
                            break Some(true);
                        }
                        let successors = chart.operators.iter().flat_map(|operator| {
                            operator.successors(point).map(|(next, _)| (operator.frame.to, next))
                        });
                        let successors = successors.filter(|&(to, at)| atlas.keys.admits(to, at));
                        let place = open.len() as u32;
                        path.push(Frame { place, lowest: place, successors: successors.collect() });
                        self.verdicts.insert(position, Verdict::Open(place));
                        open.push(position);
                        let pieces = chart.operators.iter().map(|o| o.pieces.len() as u64);
                        meter.spend(4 * cost::INSERT + pieces.sum::<u64>())?;
                        meter.fit(self.verdicts.len() as u64 * 8 * cost::ENTRY_BYTES)?;
                    }
                }
            }
            let Some(frame) = path.last_mut() else { break Some(false) };
            next = frame.successors.pop();
            if let Some(Frame { place, lowest, .. }) = path.pop_if(|_| next.is_none()) {
                if lowest == place {
                    let closed = open.drain(place as usize..);
                    self.verdicts.extend(closed.map(|member| (member, Verdict::Reaches(false))));
                }
                path.last_mut().into_iter().for_each(|f| f.lowest = f.lowest.min(lowest));
            }
        };
        for position in open {
            match answer {
                Some(reaches) => self.verdicts.insert(position, Verdict::Reaches(reaches)),
                None => self.verdicts.remove(&position),
            };
        }
        Ok(answer)
    }
}
