//! What a fighter's menu offers, and how its script picks from that.

use battle_formula::{FaultKind, Number, Value};
use battle_solve::{Chance, Meter};
use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::group::Group;
use super::op::{Op, Seat};
use super::path::{Interrupt, Path};
use super::position::Pick;
use super::program::Program;
use super::register::{OFFERED, TARGET};
use super::step::{Next, Question};
use super::targets::narrowed;

/// The most sets of targets that one move may have to choose among.
const MAX_SETS: usize = 1_000_000;

/// What a fighter may pick, where `None` is a pass, each with its chance.
pub type Picks<C> = Vec<(Option<Pick>, C)>;

/// Moves, each with the targets that a script may aim it at and its Weight, which is above 0.
pub type Favourites = Vec<(Pick, Number)>;

/// Few fighters have more than four moves to pick from.
type Usable = SmallVec<[Pick; 4]>;

impl Program {
    /// Each usable move, with the targets that its When allows. Like all here, it leaves the path's
    /// scratch as the menu did.
    pub fn usable(&self, path: &mut Path, seat: &Seat, meter: &Meter) -> Result<Usable, Interrupt> {
        let (mut step, mut usable) = (self.code.at(seat.menu), Usable::new());
        loop {
            let op = &self.code.ops[step as usize];
            if let Op::Offer(offer) = op {
                let targets = path.position.members(&offer.pool);
                let pick = Pick { index: offer.index, targets, is_forced: offer.is_forced };
                usable.extend((!targets.is_empty()).then_some(pick));
                path.position.registers[OFFERED] = (!usable.is_empty()).into();
            }
            let value = match (op, self.question(op, &path.position)) {
                (Op::Choose(_), _) => return Ok(usable),
                (_, Question::Value(formula)) => path.value(formula, meter)?,
                _ => Value::whole(0),
            };
            step = if let Next::To(label) = self.step(op, path, value)? {
                self.code.at(label)
            } else {
                step + 1
            };
        }
    }

    /// Fills `best` with the moves that a fighter's script picks among.
    pub fn favourites(
        &self,
        path: &mut Path,
        seat: &Seat,
        meter: &Meter,
        best: &mut Favourites,
    ) -> Result<(), Interrupt> {
        let mut highest = None;
        best.clear();
        for pick in self.usable(path, seat, meter)? {
            let one = &self.fighters[seat.fighter].moves[pick.index as usize];
            let targets = narrowed(path, one.aim, pick.targets)?;
            path.position.registers[TARGET] = targets.first().unwrap_or(seat.fighter) as i64;
            let weight =
                if pick.is_forced { Number::ONE } else { path.number(&one.weight, meter)? };
            if weight <= Number::ZERO {
                continue;
            }
            let prefer = if pick.is_forced { None } else { Some(path.number(&one.prefer, meter)?) };
            if prefer > highest {
                best.clear();
                highest = prefer;
            }
            if prefer == highest {
                best.push((Pick { targets, ..pick }, weight));
            }
        }
        Ok(())
    }

    /// What a fighter's script picks.
    pub fn scripted<C: Chance>(
        &self,
        path: &mut Path,
        seat: &Seat,
        meter: &Meter,
    ) -> Result<Picks<C>, Interrupt> {
        let (mut best, mut picks) = (Favourites::new(), Vec::new());
        self.favourites(path, seat, meter, &mut best)?;
        for (&(pick, _), share) in
            best.iter().zip(shares::<C>(best.iter().map(|&(_, weight)| weight)))
        {
            let each = self.aimed(seat.fighter, pick)?;
            let share = share.times(&C::share(1, each.len() as u128));
            picks.extend(each.into_iter().map(|pick| (Some(pick), share.clone())));
        }
        picks.extend(picks.is_empty().then(|| (None, C::one())));
        Ok(picks)
    }

    /// Everything that a fighter who is free of its script may pick, each with the chance 1. It
    /// passes only if nothing is usable.
    pub fn free<C: Chance>(
        &self,
        path: &mut Path,
        seat: &Seat,
        meter: &Meter,
    ) -> Result<Picks<C>, Interrupt> {
        let mut picks = Vec::new();
        for pick in self.usable(path, seat, meter)? {
            picks.extend(
                self.aimed(seat.fighter, pick)?.into_iter().map(|pick| (Some(pick), C::one())),
            );
        }
        picks.extend(picks.is_empty().then(|| (None, C::one())));
        Ok(picks)
    }

    /// Everything that a fighter may pick, each with the chance that its script does. A pass is
    /// among them only if nothing is usable or the script passes.
    pub fn options<C: Chance>(
        &self,
        path: &mut Path,
        seat: &Seat,
        meter: &Meter,
    ) -> Result<Picks<C>, Interrupt> {
        let scripted = self.scripted::<C>(path, seat, meter)?;
        let usable = self.free::<C>(path, seat, meter)?.into_iter().filter_map(|(pick, _)| pick);
        let options = usable.map(Some).chain(scripted[0].0.is_none().then_some(None));
        let share =
            |option| scripted.iter().find(|(pick, _)| *pick == option).map(|(_, p)| p.clone());
        Ok(options.map(|option| (option, share(option).unwrap_or_else(C::zero))).collect())
    }

    /// The ways to aim a move at as many of these targets as it takes.
    fn aimed(&self, user: usize, pick: Pick) -> Result<Vec<Pick>, Interrupt> {
        let (count, all) =
            (self.fighters[user].moves[pick.index as usize].aim.count, pick.targets.len());
        if count >= all {
            return Ok(vec![pick]);
        }
        let (mut sets, mut whole) = (vec![Group::NONE], Vec::new());
        for (target, left) in pick.targets.iter().zip((0..all).rev()) {
            let with: Vec<_> = sets.iter().map(|&set| set | Group::one(target)).collect();
            sets.retain(|set| set.len() + left >= count);
            with.into_iter()
                .for_each(|set| if set.len() == count { &mut whole } else { &mut sets }.push(set));
            if sets.len() + whole.len() > MAX_SETS {
                return Err(FaultKind::OutOfWork.at(Default::default()).into());
            }
        }
        whole.sort_unstable();
        Ok(whole.into_iter().map(|targets| Pick { targets, ..pick }).collect())
    }
}

/// Each weight's share of them all.
fn shares<C: Chance>(weights: impl Iterator<Item = Number> + Clone) -> Vec<C> {
    let whole = |weight: Number| u64::try_from(weight.parts().0).ok().filter(|_| weight.is_whole());
    if let Some(all) = weights.clone().map(|weight| whole(weight).map(u128::from)).sum() {
        return weights.map(|weight| C::share(weight.parts().0 as u128, all)).collect();
    }
    let all = weights.clone().fold(RBig::ZERO, |all, weight| all + weight.to_big());
    weights.map(|weight| C::from_ratio(&(weight.to_big() / &all))).collect()
}
