//! The orders in which fighters can act, with their chances.

use battle_formula::{FaultKind, Number};
use battle_solve::Meter;
use battle_solve::{Chance, cost};

use super::formula::Formula;
use super::group::Group;
use super::path::{Interrupt, Path, number};
use super::position::{Order, Position};
use super::program::{Lead, Program};
use super::register::LEADER;
use crate::Side;

/// A Fighters row: its copies, and each Initiative that it can roll, the highest first.
struct Entrant<C> {
    copies: Group,
    rolls: Vec<(Number, C)>,
}

/// How the last row placed so far can have rolled: its value, how many rows tie on that value, and
/// the chance of the whole order up to here.
type Tail<C> = Vec<(Number, u32, C)>;

impl Program {
    /// A row's copies that have a place in the order, unless there are none, and its Initiative,
    /// which is then ready to be worked out.
    #[inline]
    pub fn entrant(
        &self,
        position: &mut Position,
        row: usize,
        gone: Group,
    ) -> Option<(Group, Option<&Formula>)> {
        let copies = self.rows[row] - gone;
        let first = position.standing(copies).first().or(copies.first())?;
        let initiative = self.fighters[first].initiative.as_ref();
        if initiative.is_some_and(|formula| formula.size > 1) {
            self.face(position, first);
        }
        Some((copies, initiative))
    }

    /// Calls `visit` with each order. It may come more than once.
    pub fn for_each_order<C: Chance>(
        &self,
        path: &mut Path,
        meter: &Meter,
        visit: &mut impl FnMut(Order, C) -> bool,
    ) -> Result<(), Interrupt> {
        let mut entrants = Vec::new();
        let gone = self.gone(&path.position);
        for row in 0..self.rows.len() {
            let Some((copies, initiative)) = self.entrant(&mut path.position, row, gone) else {
                continue;
            };
            let mut rolls = vec![(Number::whole(-(row as i64)), C::one())];
            if let Some(formula) = initiative {
                let spread = path.spread::<C>(formula, meter)?;
                let numbers =
                    spread.iter().map(|(roll, p)| Ok((number(*roll, formula)?, p.clone())));
                rolls = numbers.collect::<Result<_, Interrupt>>()?;
                rolls.sort_by_key(|(roll, _)| std::cmp::Reverse(*roll));
            }
            entrants.push(Entrant { copies, rolls });
        }
        let mut finish = |rows: &[usize], chance| {
            let order = rows.iter().flat_map(|&row| entrants[row].copies.iter());
            let mut order = order.map(|fighter| fighter as u8).collect();
            self.put_leaders_first(&mut order, path.position.registers[LEADER]);
            visit(order, chance)
        };
        let is_done = place(&entrants, &mut Vec::new(), None, meter, &mut finish);
        is_done.then_some(()).ok_or_else(|| FaultKind::OutOfWork.at(Default::default()).into())
    }

    /// Moves whoever is to go first to the front. `leader` is what that register holds.
    #[inline]
    pub fn put_leaders_first(&self, order: &mut Order, leader: i64) {
        let leaders = match &self.lead {
            Lead::These(leaders) => *leaders,
            Lead::Toss => self.sides[if leader == 1 { Side::A } else { Side::B }].members,
        };
        if !leaders.is_empty() {
            order.sort_by_key(|&fighter| !leaders.has(fighter.into()));
        }
    }
}

/// Tries each row that is not yet `placed` as the next. Rolling every row's dice together would
/// take twenty times as long for each row with a d20. Returns false if it had to stop.
fn place<C: Chance>(
    entrants: &[Entrant<C>],
    placed: &mut Vec<usize>,
    tail: Option<&Tail<C>>,
    meter: &Meter,
    finish: &mut impl FnMut(&[usize], C) -> bool,
) -> bool {
    let left: Vec<_> = (0..entrants.len()).filter(|row| !placed.contains(row)).collect();
    if left.is_empty() {
        let mut chance = C::zero();
        tail.into_iter().flatten().for_each(|(_, _, part)| chance.add(part));
        return finish(placed, chance);
    }
    // No row can come next with a roll that another is sure to beat.
    let floor =
        left.iter().filter_map(|&row| entrants[row].rolls.last()).map(|(roll, _)| *roll).max();
    left.into_iter().all(|row| {
        let rolls = entrants[row].rolls.iter().take_while(|(roll, _)| Some(*roll) >= floor);
        let next = extended(tail, rolls);
        let work = next
            .first()
            .map_or(0, |(_, _, chance)| next.len() as u64 * (cost::SETUP + chance.work()));
        placed.push(row);
        let is_done = meter.spend(cost::ALLOCATION + 2 * work).is_ok()
            && (next.is_empty() || place(entrants, placed, Some(&next), meter, finish));
        placed.pop();
        is_done
    })
}

/// The tail after one more row, which must roll below the last, or tie and lose the draw of lots.
fn extended<'a, C: Chance>(
    tail: Option<&Tail<C>>,
    rolls: impl Iterator<Item = &'a (Number, C)>,
) -> Tail<C> {
    let mut earlier = tail.into_iter().flatten().peekable();
    let (mut above, mut next) = (tail.is_none().then(C::one), Vec::new());
    for (roll, chance) in rolls {
        while let Some((_, _, part)) = earlier.next_if(|(last, ..)| last > roll) {
            above.get_or_insert_with(C::zero).add(part);
        }
        next.extend(above.as_ref().map(|above| (*roll, 1, above.times(chance))));
        for (_, tied, part) in earlier.clone().take_while(|(last, ..)| last == roll) {
            next.push((
                *roll,
                tied + 1,
                part.times(chance).times(&C::share(1, u128::from(*tied) + 1)),
            ));
        }
    }
    next
}
