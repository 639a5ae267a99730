//! The easiest win: the fewest levels, then the highest probability, then tree order.
//!
//! A shortest win pairs any sequence in which the winner deals enough damage with any in which the
//! foe does not. So each fighter is searched alone, and the two answers are interleaved.

use battle_core::budget::Budget;
use battle_core::tally::{Landing, Tally};
use battle_core::{Battle, Branch, Error, Job, Limits, Pair, Probability, Side, Step, UBig};
use battle_solve::cost;
use rustc_hash::FxHashMap;

use super::earliest::earliest_win;
use super::outlook::{Outlook, Span};
use crate::chance::{Products, SharedChance};
use crate::{ShortestWins, Tie, Win, WinError};

/// An [`Arrival`] on this turn and the last, its entry among the places, and a chance of its own.
const ARRIVAL_BYTES: u64 = 8 * cost::WORD_BYTES + cost::ENTRY_BYTES + 13 * cost::WORD_BYTES;

/// A [`Branch`] with its [`Landing`], its [`Span`] and its chance.
const MENU_ITEM_BYTES: u64 = 16 * cost::WORD_BYTES;

/// A fighter's shortest wins, ready to be asked about.
///
/// A question takes time in proportion to the levels times one fighter's (PP, damage dealt) states
/// that can still be part of such a win.
pub(crate) struct WinSearch<'a> {
    battle: &'a Battle,
    winner: Side,
    level: u32,
    outlooks: Pair<Outlook>,
    budget: Budget,
}

/// The best way found to one of a fighter's states.
struct Arrival {
    pp: u64,
    dealt: u32,
    chance: SharedChance,
    link: Link,
}

/// Which of a turn's states a search goes on from, of those that lead to a shortest win.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    First,
    /// All that could end on a chance with at least this logarithm.
    Promising(f64),
}

/// The branch to take on each of one fighter's turns, and the chance of them all.
type Part = (Vec<u32>, SharedChance);

/// The state before, by its rank in tree order, and the index of the branch taken from it.
type Link = (u32, u32);

/// The logarithm of a chance, less more than rounding could, so that no tie is lost.
fn just_below(ln: f64) -> f64 {
    ln * (1.0 + 1e-9) - 1e-9
}

impl<'a> WinSearch<'a> {
    /// Finds the level of the shortest wins.
    pub fn new(battle: &'a Battle, winner: Side, limits: &Limits) -> Result<Self, WinError> {
        let mut budget = Budget::new(Job::WinSearch, limits);
        let level = earliest_win(battle, winner, &mut budget)?;
        let [a, b] = Side::BOTH
            .map(|side| Outlook::priced(battle, (side, side == winner), level, &mut budget));
        Ok(Self { battle, winner, level, outlooks: [a?, b?], budget })
    }

    /// The easiest of the shortest wins.
    pub fn easiest(&self, tie: Tie) -> Result<Win, Error> {
        let mut budget = self.budget.clone();
        let [a, b] = Side::BOTH.map(|side| self.part_of(side, tie, &mut budget));
        let ((turns_a, chance_a), (turns_b, chance_b)) = (a?, b?);
        let mut turns = [turns_a.into_iter(), turns_b.into_iter()];
        let mut state = self.battle.start();
        let steps = (0..self.level).filter_map(|level| {
            let index = turns[self.battle.actor(level)].next()?;
            let (branch, next) = self.battle.children(state, level).nth(index as usize)?;
            Some(Step::along(self.battle, level, std::mem::replace(&mut state, next), branch))
        });
        let (root, probability) = (Step::to_start(self.battle), &*chance_a * &*chance_b);
        Ok(Win { root, steps: steps.collect(), probability, all: None })
    }

    /// How many shortest wins there are, and their total probability.
    pub fn all(&self) -> Result<ShortestWins, Error> {
        let (battle, budget) = (self.battle, &mut self.budget.clone());
        let (mut sequences, mut numerator, mut denominator) = (UBig::ONE, UBig::ONE, UBig::ONE);
        for side in Side::BOTH {
            let mut paths = Tally::new(battle, side, UBig::ONE);
            let mut chances = paths.clone();
            for level in self.levels_of(side) {
                let (land, work_before) = (|pp| self.landing(side, level, pp), budget.left());
                paths.advance(battle, level, budget, |_| UBig::ONE, land)?;
                denominator *= chances.advance_exactly(battle, level, budget, land)?;
                // States thin out towards the end, but not so fast that this much could be saved.
                let turns = u64::from((self.level - level) / 2);
                budget.afford((work_before - budget.left()).saturating_mul(turns / 8))?;
            }
            sequences *= paths.total();
            numerator *= chances.total();
        }
        Ok(ShortestWins { sequences, probability: Probability::share(numerator, denominator) })
    }

    fn levels_of(&self, side: Side) -> impl Iterator<Item = u32> {
        (0..self.level).filter(move |&level| self.battle.actor(level) == side)
    }

    /// Keeps just the states from which `side` can still play its part, having acted at `level`.
    fn landing(&self, side: Side, level: u32, pp: u64) -> Landing {
        let outlook = &self.outlooks[side];
        let (span, pp) = (outlook.span(level + 1, pp), outlook.cut_to_ample(level + 1, pp));
        let foe_hp = self.battle.start().hp[side.foe()];
        if side == self.winner {
            return Landing { keep: foe_hp - span.most..=foe_hp, ..Landing::anywhere(pp) };
        }
        // Totals so low that the loser cannot overshoot are all alike.
        let floor = (foe_hp - 1).saturating_sub(span.most);
        match (foe_hp - 1).checked_sub(span.least) {
            Some(most) => Landing { pp, keep: 0..=most, floor },
            None => Landing::nowhere(),
        }
    }

    /// One fighter's part in the easiest win. The search asks for nearly all that the start
    /// promises, and then for less and less, so it never looks much further than it must.
    fn part_of(&self, side: Side, tie: Tie, budget: &mut Budget) -> Result<Part, Error> {
        let outlook = &self.outlooks[side];
        let promise = outlook.promise(&outlook.span(0, self.battle.start().pp[side]), 0);
        let mut shortfall = 1.0;
        loop {
            let keep = match tie {
                Tie::First => Keep::First,
                Tie::MostProbable => Keep::Promising(promise - shortfall),
            };
            if let Some(part) = self.best_turns(side, keep, budget)? {
                return Ok(part);
            }
            shortfall *= 2.0;
        }
    }

    /// The best part that goes only through states worth keeping, if there is one.
    fn best_turns(
        &self,
        side: Side,
        keep: Keep,
        budget: &mut Budget,
    ) -> Result<Option<Part>, Error> {
        let outlook = &self.outlooks[side];
        let start = self.battle.start();
        let foe_hp = start.hp[side.foe()];
        let mut products = Products::default();
        let mut arrivals =
            vec![Arrival { pp: start.pp[side], dealt: 0, chance: Products::one(), link: (0, 0) }];
        let mut history = Vec::<Vec<Link>>::new();
        let mut held_bytes = self.outlooks.iter().map(|outlook| outlook.bytes).sum::<u64>();
        let mut places = FxHashMap::<(u64, u32), usize>::default();

        for level in self.levels_of(side) {
            let mut menus = FxHashMap::<u64, Vec<(Branch<'_>, Landing, Span, f64)>>::default();
            let mut next = Vec::<Arrival>::with_capacity(arrivals.len());
            places.clear();
            // States are in tree order, so of equally probable ways the first one met is kept.
            for (from, rank) in arrivals.iter().zip(0..) {
                let menu = menus.entry(from.pp).or_insert_with(|| {
                    let branches = self.battle.branches(level, from.pp);
                    let item = |branch: Branch<'a>| {
                        let pp = branch.choice.pp_after;
                        let (span, ln) = (outlook.span(level + 1, pp), branch.chance_f64().ln());
                        (branch, self.landing(side, level, pp), span, ln)
                    };
                    branches.map(item).collect()
                });
                for ((branch, landing, span, ln), index) in menu.iter().zip(0..) {
                    let dealt = (from.dealt + branch.outcome.damage).min(foe_hp);
                    let Some(dealt) = landing.place(dealt) else { continue };
                    let ln = from.chance.ln() + ln;
                    let promise = ln + outlook.promise(span, dealt);
                    if matches!(keep, Keep::Promising(least) if promise < just_below(least)) {
                        continue;
                    }
                    // Most ways to a state are plainly beaten, and need no exact product.
                    let rival = places.get(&(landing.pp, dealt)).map(|&at| next[at].chance.ln());
                    if rival.is_some_and(|rival| ln < just_below(rival)) {
                        continue;
                    }
                    let chance = products.times(&from.chance, branch);
                    let arrival = Arrival { pp: landing.pp, dealt, chance, link: (rank, index) };
                    let place = *places.entry((landing.pp, dealt)).or_insert(next.len());
                    if place == next.len() {
                        next.push(arrival);
                    } else if keep != Keep::First
                        && arrival.chance.compare(&next[place].chance).is_gt()
                    {
                        next[place] = arrival;
                    }
                }
                let branches = menu.len() as u64;
                let work = cost::ALLOCATION + (cost::LOOKUP + cost::COMPARISON) * branches;
                budget.spend(work + std::mem::take(&mut products.work))?;
                let menu_bytes = MENU_ITEM_BYTES * menus.len() as u64 * branches;
                budget.fit(held_bytes + ARRIVAL_BYTES * next.len() as u64 + menu_bytes)?;
            }
            next.sort_unstable_by_key(|arrival| arrival.link);
            if next.is_empty() {
                return Ok(None);
            } else if keep == Keep::First {
                next.truncate(1);
            }
            held_bytes += cost::HEAP_BYTES + cost::WORD_BYTES * next.len() as u64;
            history.push(next.iter().map(|arrival| arrival.link).collect());
            arrivals = next;
        }

        // With no turns left, PP and spare damage no longer matter: one state remains.
        debug_assert_eq!(arrivals.len(), 1);
        if matches!(keep, Keep::Promising(least) if arrivals[0].chance.ln() < least) {
            // It got by on the room left for rounding, where its equals may not have.
            return Ok(None);
        }
        let (mut turns, mut rank) = (Vec::new(), 0);
        for links in history.iter().rev() {
            let (before, branch) = links[rank as usize];
            turns.push(branch);
            rank = before;
        }
        turns.reverse();
        Ok(Some((turns, arrivals.swap_remove(0).chance)))
    }
}
