//! Which moves a fighter may use, and how its script picks among them.

use battle_formula::{Number, Value};
use battle_solve::Chance;
use battle_solve::Meter;
use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::path::{Interrupt, Path};
use super::position::Pick;
use super::program::register::TARGET;
use super::program::{Follow, Group, Move, Pp, Program, Select};
use super::turn::has_uses;
use crate::Refill;

/// What a fighter may pick, where `None` is a pass, each with its chance.
pub type Picks<C> = Vec<(Option<Pick>, C)>;

/// Moves, each with the targets that a script may aim it at and its Weight, which is above 0.
pub type Favourites = Vec<(Pick, Number)>;

/// Few fighters have more than four moves to pick from.
type Usable = SmallVec<[Pick; 4]>;

impl Program {
    /// Each usable move, with the targets that its When allows.
    #[inline(always)]
    pub fn usable(&self, path: &mut Path, user: usize, meter: &Meter) -> Result<Usable, Interrupt> {
        Ok(self.without_waiting_refills(user, self.allowed(path, user, meter)?))
    }

    /// The usable moves, and any refills that only wait for there to be no others.
    pub fn allowed(
        &self,
        path: &mut Path,
        user: usize,
        meter: &Meter,
    ) -> Result<Usable, Interrupt> {
        let fighter = &self.fighters[user];
        let follow = path.position.follows[fighter.side];
        path.position.face(self, user);
        let mut usable = SmallVec::<[Pick; 4]>::new();
        for (index, one) in (0..).zip(&fighter.moves) {
            let is_offered = match follow {
                Follow::Then(only) => index == only,
                Follow::Skip => false,
                Follow::Nothing | Follow::Again => !one.is_sequel,
            };
            if !is_offered || !self.is_ready(path, user, one) {
                continue;
            }
            let mut targets = path.position.standing(one.reach);
            if one.when.node.constant() != Some(Value::whole(1)) {
                for target in targets.iter() {
                    path.position.registers[TARGET] = target as i64;
                    targets.0 ^=
                        u64::from(path.number(&one.when, meter)? == Number::ZERO) << target;
                }
            }
            if targets.first().is_some() {
                usable.push(Pick { index, targets });
            }
        }
        Ok(usable)
    }

    pub fn without_waiting_refills(&self, user: usize, mut usable: Usable) -> Usable {
        let is_refill = |pick: &Pick| self.fighters[user].moves[pick.index as usize].is_refill();
        if self.refill == Refill::WhenForced && !usable.iter().all(is_refill) {
            usable.retain(|pick| !is_refill(pick));
        }
        usable
    }

    #[inline]
    fn is_ready(&self, Path { position, .. }: &Path, user: usize, one: &Move) -> bool {
        let can_pay = match self.fighters[user].pp {
            Pp::In(pp) => position.registers[pp] + one.pp >= self.registers[pp].min,
            Pp::Fixed(_) => true,
        };
        can_pay
            && position.level >= one.first_usage
            && has_uses(position, one.uses)
            && one.cooldown.is_none_or(|(wait, _)| position.registers[wait] == 0)
    }

    /// Fills `best` with the moves that a fighter's script picks among. It leaves `target.` and
    /// `foe.` pointing anywhere.
    #[inline]
    pub fn favourites(
        &self,
        path: &mut Path,
        user: usize,
        meter: &Meter,
        best: &mut Favourites,
    ) -> Result<(), Interrupt> {
        let fighter = &self.fighters[user];
        let is_forced = matches!(path.position.follows[fighter.side], Follow::Then(_));
        let mut highest = None;
        best.clear();
        for &Pick { index, targets } in &self.usable(path, user, meter)? {
            let one = &fighter.moves[index as usize];
            let targets = narrowed(path, one.aim.select, targets)?;
            path.position.registers[TARGET] = targets.first().unwrap_or(user) as i64;
            let weight = if is_forced { Number::ONE } else { path.number(&one.weight, meter)? };
            if weight <= Number::ZERO {
                continue;
            }
            let prefer = if is_forced { None } else { Some(path.number(&one.prefer, meter)?) };
            if prefer > highest {
                best.clear();
                highest = prefer;
            }
            if prefer == highest {
                best.push((Pick { index, targets }, weight));
            }
        }
        Ok(())
    }

    /// What a fighter's script picks. It leaves `target.` and `foe.` pointing anywhere.
    pub fn scripted<C: Chance>(
        &self,
        path: &mut Path,
        user: usize,
        meter: &Meter,
    ) -> Result<Picks<C>, Interrupt> {
        let (mut best, mut picks) = (Favourites::new(), Vec::new());
        self.favourites(path, user, meter, &mut best)?;
        for (&(pick, _), share) in
            best.iter().zip(shares::<C>(best.iter().map(|&(_, weight)| weight)))
        {
            let each: Vec<_> = self.each_target(user, pick).collect();
            let share = share.times(&C::share(1, each.len() as u128));
            picks.extend(each.into_iter().map(|pick| (Some(pick), share.clone())));
        }
        picks.extend(picks.is_empty().then(|| (None, C::one())));
        Ok(picks)
    }

    /// Everything that a fighter may pick, each with the chance that its script does. A pass is
    /// among them only if nothing is usable or the script passes.
    pub fn options<C: Chance>(
        &self,
        path: &mut Path,
        user: usize,
        meter: &Meter,
    ) -> Result<Picks<C>, Interrupt> {
        let scripted = self.scripted::<C>(path, user, meter)?;
        let usable = self
            .usable(path, user, meter)?
            .into_iter()
            .flat_map(|pick| self.each_target(user, pick));
        let options = usable.map(Some).chain(scripted[0].0.is_none().then_some(None));
        let share =
            |option| scripted.iter().find(|(pick, _)| *pick == option).map(|(_, p)| p.clone());
        Ok(options.map(|option| (option, share(option).unwrap_or_else(C::zero))).collect())
    }

    /// The ways to aim a move at these targets: at all of them at once, or else at any one.
    pub fn each_target(&self, user: usize, pick: Pick) -> impl Iterator<Item = Pick> {
        let is_all = self.fighters[user].moves[pick.index as usize].aim.select == Select::All;
        let singles = pick.targets.iter().filter(move |_| !is_all);
        is_all
            .then_some(pick)
            .into_iter()
            .chain(singles.map(move |one| Pick { targets: Group::one(one), ..pick }))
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

/// The targets that a script may aim at, of those allowed. Ties go to the first in table order.
#[inline(always)]
pub fn narrowed(path: &Path, select: Select, allowed: Group) -> Result<Group, Interrupt> {
    let chosen = match select {
        Select::Any | Select::All => return Ok(allowed),
        Select::First => allowed.first(),
        Select::Weakest => allowed.iter().min_by_key(|&fighter| path.hp(fighter).0),
        Select::Strongest => allowed.iter().min_by_key(|&fighter| -path.hp(fighter).1),
    };
    let Some(chosen) = chosen else { return Ok(allowed) };
    let rivals = if path.has_ranges() { allowed } else { Group::default() };
    // Its range must be cut short of wherever another's could take its place.
    for other in rivals.iter().filter(|&other| other != chosen) {
        let ((low, high), wins_ties) = (path.hp(other), i64::from(chosen < other));
        match select {
            Select::Weakest => path.part_at(chosen, low + wins_ties)?,
            Select::Strongest => path.part_at(chosen, high + 1 - wins_ties)?,
            _ => {}
        }
    }
    Ok(Group::one(chosen))
}
