//! An encounter's options, for a side that is free of its script.

use std::any::Any;

use battle_solve::lattice::{Contest, Menu};
use battle_solve::{Chance, Failure};

use super::dense::{Dense, Trouble};
use super::explorer::{Asked, Explorer, Halt};
use super::path::{Path, Strikes};
use super::position::{Intent, Position, Stage};
use super::tree::Deed;
use crate::{Pair, RBig, Side};

type Found<C> = Result<Menu<Position, C>, Failure<Trouble>>;

/// What the sides may pick at one key.
struct Offer<C> {
    /// Each part of the key's ranges, with what each side can pick there.
    parts: Vec<Asked<C>>,
    /// For a free side, all that it can pick in any part, in table order.
    options: Pair<Option<Vec<Vec<Intent>>>>,
}

impl<C> Offer<C> {
    fn counts(&self) -> Pair<u32> {
        self.options.each_ref().map(|all| all.as_ref().map_or(1, |all| all.len().max(1) as u32))
    }

    /// Whether a side's pick belongs to one of its options. A script's picks are all one option.
    fn belongs(&self, side: Side, option: u32, pick: &[Intent]) -> bool {
        self.options[side].as_ref().is_none_or(|all| all[option as usize] == pick)
    }
}

impl Dense<'_> {
    /// What each option of a free side is at a key: a deed for each of its fighters who picks.
    pub fn deeds(&self, key: &Position, side: Side) -> Result<Vec<Vec<Deed>>, Failure<Trouble>> {
        let program = self.encounter.program();
        let path = self.across(key);
        let mut offer = self.offer::<f64>(&mut Explorer::new(program, &self.limits), path)?;
        let options = offer.options[side].take().unwrap_or_default();
        Ok(options.iter().map(|intents| Deed::all(intents, &Strikes::default())).collect())
    }

    fn offer<C: Chance>(
        &self,
        explorer: &mut Explorer<'_, C>,
        path: Path,
    ) -> Result<Offer<C>, Halt> {
        let (program, optimal) = (self.encounter.program(), self.setup.optimal);
        let parts = explorer.ask_pickers(path, |path, seat, meter| {
            match optimal[program.fighters[seat.fighter].side] {
                true => program.free(path, seat, meter),
                false => program.scripted(path, seat, meter),
            }
        })?;
        let options = Side::BOTH.map(|side| {
            optimal[side].then(|| {
                let picks = parts.iter().flat_map(|(_, picks)| &picks[side]);
                let mut all: Vec<_> = picks.map(|(intents, _)| intents.clone()).collect();
                let rank = |intent: &Intent| (intent.pick.is_none(), intent.pick);
                all.sort_by(|a, b| a.iter().map(rank).cmp(b.iter().map(rank)));
                all.dedup();
                all
            })
        });
        Ok(Offer { parts, options })
    }

    /// Where a key leads: under scripted play, or with `has_options` by what the free sides pick.
    pub(super) fn flows_from<C: Chance>(
        &self,
        key: &Position,
        has_options: bool,
        max_work: u64,
    ) -> Found<C> {
        let found = self.flows_of_any_kind(key, (has_options, C::IS_EXACT), max_work)?;
        Ok(*found.downcast().expect("a chance is a float or a fraction"))
    }

    /// It is not generic, so that other crates need not compile the explorer again.
    fn flows_of_any_kind(
        &self,
        key: &Position,
        (has_options, is_exact): (bool, bool),
        max_work: u64,
    ) -> Result<Box<dyn Any>, Failure<Trouble>> {
        Ok(match is_exact {
            true => Box::new(self.follow::<RBig>(key, has_options, max_work)?),
            false => Box::new(self.follow::<f64>(key, has_options, max_work)?),
        })
    }

    fn follow<C: Chance>(&self, key: &Position, has_options: bool, max_work: u64) -> Found<C> {
        if has_options && self.is_scored(key) {
            return self.lottery(key, max_work);
        } else if has_options && key.stage == Stage::Pick {
            return Ok(self.explore_options(self.across(key), max_work)?.1);
        }
        let mut explorer = self.explore::<C>(self.across(key), max_work)?;
        let flows =
            explorer.stopped.drain(..).map(|(path, chance)| self.flow(path, chance, 0)).collect();
        Ok(Menu { options: [1; 2], layer: explorer.layer(flows) })
    }

    /// Follows each pair of options from a pick. The explorer keeps the faults and the work.
    pub(super) fn explore_options<C: Chance>(
        &self,
        path: Path,
        max_work: u64,
    ) -> Result<(Explorer<'_, C>, Menu<Position, C>), Halt> {
        let program = self.encounter.program();
        let mut explorer = self.explorer(max_work);
        let offer = match path.position.stage {
            Stage::Pick => self.offer::<C>(&mut explorer, path)?,
            _ => Offer { parts: Vec::new(), options: [None, None] },
        };
        let (options @ [rows, columns], mut flows) = (offer.counts(), Vec::new());
        for option in 0..rows * columns {
            let (own, mut begun) = ([option / columns, option % columns], Vec::new());
            for (path, picks) in &offer.parts {
                let [firsts, seconds] = Side::BOTH.map(|side| {
                    let offer = &offer;
                    picks[side].iter().filter(move |one| offer.belongs(side, own[side], &one.0))
                });
                for (first, p) in firsts {
                    for (second, q) in seconds.clone() {
                        explorer.charge(path, begun.len() + flows.len())?;
                        let mut path = path.clone();
                        program.begin(&mut path.position, first.iter().chain(second));
                        begun.push((path, p.times(q)));
                    }
                }
            }
            explorer.gains.iter_mut().for_each(|gains| gains.option = option);
            explorer.follow(begun.into_iter())?;
            let stopped = explorer.stopped.drain(..);
            flows.extend(stopped.map(|(path, chance)| self.flow(path, chance, option)));
        }
        let layer = explorer.layer(flows);
        Ok((explorer, Menu { options, layer }))
    }
}

impl Contest for Dense<'_> {
    fn is_scored(&self, key: &Position) -> bool {
        self.is_scored_ending(key)
    }

    fn menu<C: Chance>(
        &self,
        key: &Position,
        max_work: u64,
    ) -> Result<Menu<Position, C>, Failure<Trouble>> {
        self.flows_from(key, true, max_work)
    }
}
