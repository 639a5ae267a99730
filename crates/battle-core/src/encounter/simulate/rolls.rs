//! The dice of a simulated fight that belong to no formula: for picks, and for the order of turns.

use std::cmp::Reverse;

use battle_formula::Number;
use battle_solve::sampling::Luck;
use battle_solve::{Meter, cost};

use crate::encounter::group::Group;
use crate::encounter::moves::{Move, Select};
use crate::encounter::path::{Interrupt, Path, number};
use crate::encounter::position::Order;
use crate::encounter::program::{Lead, Program};
use crate::encounter::register::LEADER;

pub struct Rolls {
    pub luck: Luck,
    /// For each fighter, the event that its first pick is, and that its next will be. Its dice then
    /// stay the same when a change to the book gives others more or fewer turns.
    first_events: Vec<u64>,
    events: Vec<u64>,
    /// Each row's Initiative, its lot for settling a tie, and its index.
    entrants: Vec<(Number, u64, usize)>,
    first_initiative: u64,
    /// The order, if nothing in a fight can change it.
    sure_order: Option<Order>,
}

impl Rolls {
    pub fn new(program: &Program) -> Self {
        let events = (0_u64..).zip(&program.rows).flat_map(|(row, copies)| {
            (0..copies.len() as u64).map(move |copy| Luck::events(row << 32 | copy))
        });
        let events: Vec<_> = events.collect();
        Self {
            luck: Luck::new(0, 0),
            first_initiative: Luck::events(u64::MAX),
            sure_order: sure_order(program),
            first_events: events.clone(),
            events,
            entrants: Vec::new(),
        }
    }

    #[inline]
    pub fn restart(&mut self, luck: Luck) {
        self.luck = luck;
        self.events.copy_from_slice(&self.first_events);
    }

    /// Takes up another's fight, with other dice.
    pub fn follow(&mut self, other: &Self, luck: Luck) {
        self.luck = luck;
        self.events.copy_from_slice(&other.events);
    }

    /// Goes on with the dice of a fighter's next pick.
    #[inline(always)]
    pub fn turn_to(&mut self, fighter: usize) {
        self.events[fighter] += 1;
        self.luck.turn_to(self.events[fighter]);
    }

    /// The place of one of some moves, by their Weights. A fighter with several moves takes a number
    /// even with nothing to choose, so that later ones keep their places.
    #[inline(always)]
    pub fn choose(
        &mut self,
        has_several: bool,
        weights: impl ExactSizeIterator<Item = f64> + Clone,
    ) -> usize {
        match weights.len() {
            0 | 1 if has_several => self.luck.below(1) as usize,
            0 | 1 => 0,
            _ => {
                // Counting takes no branch, which the processor could not foresee.
                let (mut left, last) =
                    (self.luck.share() * weights.clone().sum::<f64>(), weights.len() - 1);
                let passed = weights.take(last).map(|weight| {
                    left -= weight;
                    usize::from(left >= 0.0)
                });
                passed.sum()
            }
        }
    }

    /// As many as a move takes of those that its script may aim it at, each as likely as any.
    pub fn targets(&mut self, one: &Move, allowed: Group) -> Group {
        if !one.draws_targets() {
            return allowed;
        }
        let mut chosen = Group::NONE;
        for left in (1..=allowed.len()).rev().take(one.aim.count) {
            let next = (allowed - chosen).iter().nth(self.luck.below(left as u64) as usize);
            chosen = chosen | next.into_iter().collect();
        }
        chosen
    }

    pub fn initiative(
        &mut self,
        program: &Program,
        path: &mut Path,
        meter: &Meter,
    ) -> Result<(), Interrupt> {
        self.luck.turn_to(self.first_initiative + u64::from(path.laps));
        if let Some(order) = &self.sure_order {
            path.position.order.extend_from_slice(order);
            return Ok(());
        }
        let gone = program.gone(&path.position);
        self.entrants.clear();
        for row in 0..program.rows.len() {
            let roll = match program.entrant(&mut path.position, row, gone) {
                Some((_, Some(formula))) => {
                    number(path.draw(formula, meter, &mut self.luck)?, formula)?
                }
                Some(_) => Number::whole(-(row as i64)),
                None => continue,
            };
            self.entrants.push((roll, self.luck.word(), row));
        }
        meter.charge(self.entrants.len() as u64 * cost::INSERT);
        self.entrants.sort_by_key(|&(roll, lot, _)| Reverse((roll, lot)));
        for &(_, _, row) in &self.entrants {
            (program.rows[row] - gone)
                .iter()
                .for_each(|fighter| path.position.order.push(fighter as u8));
        }
        program.put_leaders_first(&mut path.position.order, path.position.registers[LEADER]);
        Ok(())
    }
}

impl Move {
    /// Whether its script leaves its targets to chance.
    pub(super) fn draws_targets(&self) -> bool {
        self.aim.select == Select::Any && self.aim.count < self.reach.len()
    }
}

fn sure_order(program: &Program) -> Option<Order> {
    let rows = program.rows.iter().zip(0..).map(|(&copies, place): (_, i64)| {
        let roll = |copy: usize| {
            program.fighters[copy]
                .initiative
                .as_ref()
                .map_or(Some(Number::whole(-place)), |it| it.node.number())
        };
        let first = roll(copies.first()?)?;
        copies.iter().all(|copy| roll(copy) == Some(first)).then_some((Reverse(first), copies))
    });
    let mut rows =
        rows.collect::<Option<Vec<_>>>().filter(|_| !matches!(program.lead, Lead::Toss))?;
    rows.sort_unstable();
    let mut order: Order =
        rows.iter().flat_map(|row| row.1.iter()).map(|fighter| fighter as u8).collect();
    program.put_leaders_first(&mut order, 0);
    rows.is_sorted_by(|a, b| a.0 < b.0).then_some(order)
}
