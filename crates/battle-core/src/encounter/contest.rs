//! An encounter's options, for a side that is free of its script.

use battle_solve::lattice::{Contest, Lattice, Layer, Menu};
use battle_solve::{Chance, Failure};

use super::dense::{Dense, Trouble};
use super::explorer::{Explorer, Halt};
use super::path::Path;
use super::position::{Phase, Pick, Position};
use super::script::Picks;
use super::tree::Deed;
use crate::{Limits, Pair, Side};

/// What the sides may pick at one key.
struct Offer<C> {
    /// Each part of the key's ranges, with what each side can pick there.
    parts: Vec<(Path, Pair<Picks<C>>)>,
    /// For a free side, all that it can pick in any part, in table order.
    options: Pair<Option<Vec<Option<Pick>>>>,
}

impl<C> Offer<C> {
    fn counts(&self) -> Pair<u32> {
        self.options.each_ref().map(|all| all.as_ref().map_or(1, |all| all.len().max(1) as u32))
    }

    /// Whether a side's pick belongs to one of its options. A script's picks are all one option.
    fn belongs(&self, side: Side, option: u32, pick: Option<Pick>) -> bool {
        self.options[side].as_ref().is_none_or(|all| all[option as usize] == pick)
    }
}

impl Dense<'_> {
    /// What each option of a free side is, at a key where `fighter` picks for it.
    pub fn deeds(&self, key: &Position, fighter: usize) -> Result<Vec<Deed>, Failure<Trouble>> {
        let program = self.encounter.program();
        let path = Path::across(program, key.clone(), self.axes);
        let mut offer = self.offer::<f64>(&mut Explorer::new(program, &self.limits), path)?;
        let picks = offer.options[program.fighters[fighter].side].take().unwrap_or_default();
        let deeds = picks.into_iter().map(|pick| Deed {
            fighter,
            index: pick.map(|pick| pick.index),
            targets: pick.map(|pick| pick.targets).unwrap_or_default(),
            effective: false,
            has_missed: false,
        });
        Ok(deeds.collect())
    }

    fn offer<C: Chance>(
        &self,
        explorer: &mut Explorer<'_, C>,
        path: Path,
    ) -> Result<Offer<C>, Halt> {
        let (program, optimal) = (self.encounter.program(), self.setup.optimal);
        let parts = explorer.ask_pickers(path, |path, user, meter| {
            if !optimal[program.fighters[user].side] {
                return program.scripted(path, user, meter);
            }
            let usable = program.usable(path, user, meter)?;
            let aimed = usable.iter().flat_map(|&pick| program.each_target(user, pick));
            let picks = aimed.map(Some).chain(usable.is_empty().then_some(None));
            Ok(picks.map(|pick| (pick, C::one())).collect())
        })?;
        let options = Side::BOTH.map(|side| {
            optimal[side].then(|| {
                let picks = parts.iter().flat_map(|(_, picks)| &picks[side]);
                let mut all: Vec<_> = picks.map(|(pick, _)| *pick).collect();
                all.sort_by_key(|pick| pick.map_or((u32::MAX, 0), |p| (p.index, p.targets.0)));
                all.dedup();
                all
            })
        });
        Ok(Offer { parts, options })
    }

    /// Follows each pair of options from a pick. The explorer keeps the faults and the work.
    pub(super) fn explore_options<C: Chance>(
        &self,
        path: Path,
        max_work: u64,
    ) -> Result<(Explorer<'_, C>, Menu<Position, C>), Halt> {
        let program = self.encounter.program();
        let mut explorer = Explorer::new(program, &Limits { max_work, ..self.limits });
        let offer = match path.position.phase {
            Phase::Pick => self.offer::<C>(&mut explorer, path)?,
            _ => Offer { parts: Vec::new(), options: [None, None] },
        };
        let (options @ [rows, columns], mut flows) = (offer.counts(), Vec::new());
        for option in 0..rows * columns {
            let (own, mut begun) = ([option / columns, option % columns], Vec::new());
            for (path, picks) in &offer.parts {
                let [firsts, seconds] = Side::BOTH.map(|side| {
                    let offer = &offer;
                    picks[side].iter().filter(move |one| offer.belongs(side, own[side], one.0))
                });
                for (first, p) in firsts {
                    for (second, q) in seconds.clone() {
                        explorer.charge(path, begun.len() + flows.len())?;
                        let mut path = path.clone();
                        program.begin(&mut path.position, [*first, *second]);
                        begun.push((path, p.times(q)));
                    }
                }
            }
            explorer.follow(begun.into_iter())?;
            let stopped = explorer.stopped.drain(..);
            flows.extend(stopped.map(|(path, chance)| self.flow(path, chance, option)));
        }
        let faults = explorer.faults.iter().map(|(path, _)| path.region).collect();
        let layer = Layer { flows, faults, work: explorer.work() };
        Ok((explorer, Menu { options, layer }))
    }
}

impl Contest for Dense<'_> {
    fn menu<C: Chance>(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Menu<Position, C>, Failure<Trouble>> {
        if key.phase != Phase::Pick {
            return Ok(Menu { options: [1; 2], layer: self.layer(key, max_work)? });
        }
        let path = Path::across(self.encounter.program(), key.clone(), self.axes);
        Ok(self.explore_options(path, max_work)?.1)
    }
}
