//! The rules of one move: how the script picks it, and what it does.

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::{Scope, round_down};
use super::position::{Pending, Position};
use super::sheets::{Aim, Book, Group, HP, Kind, Move, PP};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pick {
    pub row: usize,
    pub targets: Vec<usize>,
}

impl Book {
    /// What the script picks; `None` is a pass.
    pub(super) fn picks(&self, position: &Position, user: usize) -> Chances<Option<Pick>> {
        let row = match position.fighters[user].pending {
            Some(Pending::Skip) => Chances::certain(None),
            Some(Pending::Then(row)) => Chances::certain(Some(row)),
            Some(Pending::Again) | None => self.scripted_move(position, user),
        };
        row.then(|row| {
            let ways = row.map_or(Vec::new(), |row| self.ways_to_use(position, user, row));
            if ways.is_empty() {
                Chances::certain(None)
            } else {
                Chances::uniform(ways.into_iter().map(Some))
            }
        })
    }

    /// All that best play may pick.
    pub(super) fn free_picks(&self, position: &Position, user: usize) -> Vec<Option<Pick>> {
        let rows = match position.fighters[user].pending {
            Some(Pending::Skip) => Vec::new(),
            Some(Pending::Then(row)) => vec![row],
            Some(Pending::Again) | None => self.rows_of(user, Kind::Choice).collect(),
        };
        let ways = rows.into_iter().flat_map(|row| {
            let aim = if matches!(self.moves[row].aim, Aim::All) { &Aim::All } else { &Aim::Any };
            self.ways_to_aim(position, user, row, aim)
        });
        let picks: Vec<_> = ways.map(Some).collect();
        if picks.is_empty() { vec![None] } else { picks }
    }

    fn scripted_move(&self, position: &Position, user: usize) -> Chances<Option<usize>> {
        let mut candidates = Vec::new();
        for row in self.rows_of(user, Kind::Choice) {
            if let Some(first_way) = self.ways_to_use(position, user, row).first() {
                let scope = Scope::new(self, position, user).in_row(row);
                let scope = scope.aimed_at(first_way.targets[0]);
                let weight = scope.number(&self.moves[row].weight, position).only();
                if weight > RBig::ZERO {
                    let prefer = scope.number(&self.moves[row].prefer, position).only();
                    candidates.push((prefer, row, weight));
                }
            }
        }
        let Some(highest) = candidates.iter().map(|(prefer, ..)| prefer.clone()).max() else {
            return Chances::certain(None);
        };
        let preferred = candidates.into_iter().filter(|(prefer, ..)| *prefer == highest);
        Chances::weighted(preferred.map(|(_, row, weight)| (Some(row), weight)).collect())
    }

    fn rows_of(&self, user: usize, kind: Kind) -> impl Iterator<Item = usize> {
        self.fighters[user].moves.iter().copied().filter(move |&row| self.moves[row].kind == kind)
    }

    /// The equally likely ways to aim a move, in table order; none if it is not usable.
    fn ways_to_use(&self, position: &Position, user: usize, row: usize) -> Vec<Pick> {
        self.ways_to_aim(position, user, row, &self.moves[row].aim)
    }

    fn ways_to_aim(&self, position: &Position, user: usize, row: usize, aim: &Aim) -> Vec<Pick> {
        let (a_move, state) = (&self.moves[row], &position.fighters[user]);
        if !self.has_uses(position, user, row)
            || state.cooldowns.contains_key(&row)
            || state.stats[PP] + a_move.pp < self.fighters[user].stored[PP].min
            || position.level < a_move.first_usage
        {
            return Vec::new();
        }
        let mut allowed = match a_move.group {
            Group::Foes => self.foes(position, user),
            Group::Allies => self.allies(position, user),
            Group::User => vec![user],
        };
        let scope = Scope::new(self, position, user).in_row(row);
        allowed.retain(|&target| scope.aimed_at(target).holds(&a_move.when, position).only());
        if allowed.is_empty() {
            return Vec::new();
        }
        let alone = |&target: &usize| Pick { row, targets: vec![target] };
        let least =
            |sign: i64| allowed.iter().min_by_key(|&&one| (sign * position.hp_of(one), one));
        match aim {
            Aim::Any => allowed.iter().map(alone).collect(),
            Aim::All => vec![Pick { row, targets: allowed }],
            Aim::Weakest => vec![alone(least(1).unwrap())],
            Aim::Strongest => vec![alone(least(-1).unwrap())],
            Aim::First => vec![alone(&allowed[0])],
        }
    }

    fn has_uses(&self, position: &Position, user: usize, row: usize) -> bool {
        let used = position.fighters[user].times_used.get(&row).copied().unwrap_or(0);
        self.moves[row].uses.is_none_or(|limit| used < limit)
    }

    fn spend_use(&self, position: &mut Position, user: usize, row: usize) {
        if self.moves[row].uses.is_some() {
            *position.fighters[user].times_used.entry(row).or_default() += 1;
        }
    }

    /// Makes a move or passes. The fight is not judged.
    pub(super) fn make_move(
        &self,
        mut position: Position,
        user: usize,
        pick: Option<&Pick>,
    ) -> Chances<Position> {
        position.fighters[user].pending = None;
        let Some(&Pick { row, ref targets }) = pick else { return Chances::certain(position) };
        let a_move = &self.moves[row];
        let scope = Scope::new(self, &position, user).in_row(row);

        self.add(&mut position, user, PP, a_move.pp);
        self.spend_use(&mut position, user, row);
        if a_move.cooldown > 0 {
            position.fighters[user].cooldowns.insert(row, a_move.cooldown + 1);
        }

        let mut outcomes = Chances::certain(position);
        for &target in targets {
            outcomes = outcomes.then(|now| self.strikes(a_move, scope.aimed_at(target), now));
        }

        let outcomes = outcomes.then(|mut position| {
            let dealt = Some(std::mem::take(&mut position.dealt_by_move));
            match position.stands(user) {
                true => Scope { dealt, ..scope.aimed_at(targets[0]) }.run_on(
                    targets,
                    &a_move.effect,
                    position,
                ),
                false => Chances::certain(position),
            }
        });
        outcomes.map(|mut position| {
            position.fighters[user].last_move = Some(row);
            position
        })
    }

    fn strikes(&self, a_move: &Move, scope: Scope, position: Position) -> Chances<Position> {
        let both_stand = |now: &Position| now.stands(scope.user) && now.stands(scope.target);
        if !both_stand(&position) {
            return Chances::certain(position);
        }
        scope.whole(&a_move.hits, &position).then(|hits| {
            (0..hits).fold(Chances::certain(position.clone()), |outcomes, _| {
                outcomes.then(|now| match both_stand(&now) {
                    true => self.strike(a_move, scope, &now),
                    false => Chances::certain(now),
                })
            })
        })
    }

    fn strike(&self, a_move: &Move, scope: Scope, before: &Position) -> Chances<Position> {
        scope.value(&a_move.roll, before).then(|roll| {
            let scope = Scope { roll: Some(&roll), ..scope };
            scope.holds(&a_move.accuracy, before).then(|lands| {
                if !lands {
                    return Scope { dealt: Some(0), ..scope }.run(&a_move.on_miss, before.clone());
                }
                self.hurt(a_move, scope, before).then(|(hurt, dealt)| {
                    let scope = Scope { dealt: Some(dealt), ..scope };
                    self.heal(a_move, scope, hurt).then(|healed| scope.run(&a_move.on_hit, healed))
                })
            })
        })
    }

    /// The position after a strike's damage, and the HP that it took off the target.
    fn hurt(&self, a_move: &Move, scope: Scope, before: &Position) -> Chances<(Position, i64)> {
        let Some(damage) = &a_move.damage else { return Chances::certain((before.clone(), 0)) };
        let multipliers = scope.holds(&a_move.crit, before).then(|crit| match crit {
            true => scope.number(&a_move.crit_multiplier, before),
            false => Chances::certain(RBig::ONE),
        });
        let damages = scope.whole(damage, before).then(|damage| {
            multipliers.clone().map(|times| round_down(times * RBig::from(damage.max(0))).max(0))
        });
        let Scope { user: attacker, target, .. } = scope;
        let defence = Scope { user: target, target: attacker, foe: attacker, ..scope };
        let defended = damages.then(|damage| {
            self.triggers(Kind::Hit, defence, Position { incoming: Some(damage), ..before.clone() })
        });
        defended.map(|mut position| {
            let (hp, incoming) = (position.hp_of(target), position.incoming.take().unwrap());
            self.add(&mut position, target, HP, -incoming);
            let dealt = hp - position.hp_of(target);
            position.dealt_by_move += dealt;
            (position, dealt)
        })
    }

    fn heal(&self, a_move: &Move, scope: Scope, before: Position) -> Chances<Position> {
        let Some(heal) = &a_move.heal else { return Chances::certain(before) };
        let Scope { user, target, .. } = scope;
        let patient = if self.are_enemies(user, target) { user } else { target };
        let max_hp = self.fighters[patient].stored[HP].max.unwrap();
        let amounts = match heal.bare_percent() {
            Some(share) => Chances::certain(round_down(share * RBig::from(max_hp))),
            None => scope.whole(heal, &before),
        };
        amounts.map(|amount| {
            let mut after = before.clone();
            self.add(&mut after, patient, HP, amount.max(0));
            after
        })
    }

    /// Runs the triggers of one kind that belong to the scope's user.
    pub(super) fn triggers(&self, kind: Kind, scope: Scope, before: Position) -> Chances<Position> {
        let owner = scope.user;
        self.rows_of(owner, kind).fold(Chances::certain(before), |outcomes, row| {
            let (trigger, scope) = (&self.moves[row], scope.in_row(row));
            outcomes.then(|mut position| {
                let fires = position.stands(owner)
                    && (kind == Kind::Hit || self.verdict(&position).is_none())
                    && self.has_uses(&position, owner, row)
                    && scope.holds(&trigger.when, &position).only();
                if !fires {
                    return Chances::certain(position);
                }
                self.spend_use(&mut position, owner, row);
                scope.run(&trigger.effect, position)
            })
        })
    }
}
