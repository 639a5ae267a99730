//! The dice of a simulated fight that belong to no formula: for picks, and for the order of turns.

use std::cmp::Reverse;

use battle_formula::Number;
use battle_solve::sampling::Luck;
use battle_solve::{Meter, cost};

use crate::encounter::group::Group;
use crate::encounter::moves::{Move, Select};
use crate::encounter::path::{Interrupt, Path, number};
use crate::encounter::position::{Order, Position, Store};
use crate::encounter::program::{Lead, Program};
use crate::encounter::register::LEADER;

pub struct Rolls {
    pub luck: Luck,
    /// By fighter, the event before its first pick, and that of its latest.
    first_events: Vec<u64>,
    events: Vec<u64>,
    entrants: Vec<Entrant<Number>>,
    sure_order: Option<Order>,
}

/// A row's Initiative, its lot for settling a tie, and its index.
pub type Entrant<I> = (I, u64, usize);

/// The first of the events that are rolls of Initiative, of which each round has one.
pub fn first_initiative() -> u64 {
    Luck::events(u64::MAX)
}

/// For each fighter, the event before that of its first pick. Its dice then stay the same when a change
/// to the book gives others more or fewer turns.
pub fn first_events(program: &Program) -> Vec<u64> {
    let events = (0_u64..).zip(&program.rows).flat_map(|(row, copies)| {
        (0..copies.len() as u64).map(move |copy| Luck::events(row << 32 | copy))
    });
    events.collect()
}

/// The place of one of some moves by their Weights, just after its fighter's pick has been turned to.
pub fn choose(luck: &Luck, mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let (mark, mut reached) = (luck.heading() * weights.clone().sum::<f64>(), 0.0);
    weights.position(|weight| {
        reached += weight;
        mark < reached
    })
}

impl Rolls {
    pub fn new(program: &Program) -> Self {
        Self {
            luck: Luck::new(0, 0),
            sure_order: sure_order(program),
            first_events: first_events(program),
            events: Vec::new(),
            entrants: Vec::new(),
        }
    }

    pub fn restart(&mut self, luck: Luck) {
        self.luck = luck;
        self.events.clone_from(&self.first_events);
    }

    /// Goes on with the dice of a fighter's next pick.
    pub fn turn_to(&mut self, fighter: usize) {
        self.events[fighter] += 1;
        self.luck.turn_to(self.events[fighter]);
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
        self.luck.turn_to(first_initiative() + u64::from(path.laps));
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
        program.line_up(&mut self.entrants, gone, &mut path.position);
        Ok(())
    }
}

impl Program {
    /// Makes the order from the rows' rolls.
    pub(super) fn line_up<I: Ord + Copy>(
        &self,
        entrants: &mut [Entrant<I>],
        gone: Group,
        position: &mut Position<impl Store>,
    ) {
        entrants.sort_by_key(|&(roll, lot, _)| Reverse((roll, lot)));
        for &(_, _, row) in &*entrants {
            (self.rows[row] - gone).iter().for_each(|fighter| position.order.push(fighter as u8));
        }
        self.put_leaders_first(&mut position.order, position.registers[LEADER]);
    }
}

impl Move {
    /// Whether its script leaves its targets to chance.
    pub(super) fn draws_targets(&self) -> bool {
        self.aim.select == Select::Any && self.aim.count < self.reach.len()
    }
}

/// The order, if nothing in a fight can change it.
pub fn sure_order(program: &Program) -> Option<Order> {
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
