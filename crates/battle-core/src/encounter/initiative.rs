//! The orders in which fighters can act, with their chances.

use battle_formula::{FaultKind, Number};
use battle_solve::Meter;
use battle_solve::{Chance, cost};

use super::path::{Interrupt, Path, number};
use super::position::{Order, Position};
use super::program::{Group, Lead, Program};

/// A Fighters row: its standing copies, and each Initiative that it can roll, the highest first.
struct Entrant<C> {
    copies: Group,
    rolls: Vec<(Number, C)>,
}

/// How the last row placed so far can have rolled: its value, how many rows tie on that value, and
/// the chance of the whole order up to here.
type Tail<C> = Vec<(Number, u32, C)>;

impl Program {
    /// Calls `visit` with each order of the standing fighters. It may come more than once.
    pub fn for_each_order<C: Chance>(
        &self,
        path: &mut Path,
        meter: &Meter,
        visit: &mut impl FnMut(Order, C) -> bool,
    ) -> Result<(), Interrupt> {
        let mut entrants = Vec::new();
        for (place, row) in (0..).zip(&self.rows) {
            let copies = path.position.standing(row.clone().collect());
            let Some(first) = copies.first() else { continue };
            let mut rolls = vec![(Number::whole(-place), C::one())];
            if let Some(formula) = &self.fighters[first].initiative {
                path.position.face(self, first);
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
            visit(self.led(&path.position, order), chance)
        };
        let is_done = place(&entrants, &mut Vec::new(), None, meter, &mut finish);
        is_done.then_some(()).ok_or_else(|| FaultKind::OutOfWork.at(Default::default()).into())
    }

    /// The order of the standing fighters, if no dice can change it.
    pub fn sure_order(&self, position: &Position) -> Option<Order> {
        let (mut path, mut sure) = (Path::at(position.clone()), None);
        let mut is_alone = |order: Order, _: f64| *sure.get_or_insert(order.clone()) == order;
        let meter = Meter::of_work(1_000_000, Default::default());
        self.for_each_order(&mut path, &meter, &mut is_alone).ok()?;
        sure.filter(|_| matches!(self.lead, Lead::These(_)))
    }

    /// An order with whoever is to go first moved to its front.
    pub fn led(&self, position: &Position, order: impl Iterator<Item = usize>) -> Order {
        let leaders = match &self.lead {
            Lead::These(leaders) => *leaders,
            Lead::Toss(_) => {
                position.leader.map_or(Group::default(), |side| self.sides[side].members)
            }
        };
        let mut order: Order = order.map(|fighter| fighter as u8).collect();
        order.sort_by_key(|&fighter| !leaders.has(fighter.into()));
        order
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
