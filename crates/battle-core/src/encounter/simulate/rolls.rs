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
    /// By fighter, the kind of event that its picks are, and how many it has had.
    kinds: Vec<u32>,
    picks: Vec<u32>,
    entrants: Vec<Entrant<Number>>,
    sure_order: Option<Order>,
}

/// A row's Initiative, its lot for settling a tie, and its index.
pub type Entrant<I> = (I, u32, usize);

/// The kind of event that a roll of Initiative is. Each round has one.
pub fn initiative_kind() -> u32 {
    Luck::events(u64::MAX)
}

/// For each fighter, the kind of event that its picks are. Its dice then stay the same when a change
/// to the book gives others more or fewer turns.
pub fn pick_kinds(program: &Program) -> Vec<u32> {
    let events = (0_u64..).zip(&program.rows).flat_map(|(row, copies)| {
        (0..copies.len() as u64).map(move |copy| Luck::events(row << 32 | copy))
    });
    events.collect()
}

/// The place of one of some moves by their Weights, just after its fighter's pick has been turned to.
pub fn choose(luck: &Luck, mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let (mark, mut reached) = (Luck::share_of(luck.heading()) * weights.clone().sum::<f64>(), 0.0);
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
            kinds: pick_kinds(program),
            picks: vec![0; program.fighters.len()],
            entrants: Vec::new(),
        }
    }

    pub fn restart(&mut self, luck: Luck) {
        self.luck = luck;
        self.picks.fill(0);
    }

    /// Goes on with the dice of a fighter's next pick.
    pub fn turn_to(&mut self, fighter: usize) {
        self.picks[fighter] += 1;
        self.luck.turn_to(self.kinds[fighter], self.picks[fighter]);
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
        self.luck.turn_to(initiative_kind(), path.laps);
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
            self.entrants.push((roll, 0, row));
        }
        meter.charge(self.entrants.len() as u64 * cost::INSERT);
        let leader = path.position.registers[LEADER];
        path.position.order = program.line_up(&mut self.entrants, &mut self.luck, gone, leader);
        Ok(())
    }
}

impl Program {
    /// Draws the lots, and makes the order from the rows' rolls. `leader` is what that register holds.
    pub(super) fn line_up<I: Ord + Copy>(
        &self,
        entrants: &mut [Entrant<I>],
        luck: &mut Luck,
        gone: Group,
        leader: i64,
    ) -> Order {
        entrants.iter_mut().for_each(|entrant| entrant.1 = luck.word());
        entrants.sort_by_key(|&(roll, lot, _)| Reverse((roll, lot)));
        let mut order = Order::new();
        for &(_, _, row) in &*entrants {
            (self.rows[row] - gone).iter().for_each(|fighter| order.push(fighter as u8));
        }
        self.put_leaders_first(&mut order, leader);
        order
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
