//! What one move does.

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::Scope;
use super::numbers::round_down;
use super::picks::{Pick, sets_of_targets};
use super::position::{Position, Reaction};
use super::sheets::{Book, Group, HP, Move, PP};

impl Book {
    /// Nothing is settled yet when this returns.
    pub(super) fn make_move(
        &self,
        mut position: Position,
        pick: &Pick,
        reaction: Option<Reaction>,
    ) -> Chances<Position> {
        let &Pick { user, row, ref targets, .. } = pick;
        let (a_move, began_fallen) = (&self.moves[row], position.is_fallen(user));
        let scope = Scope { reaction, ..Scope::new(self, &position, user).in_row(row) };
        self.pay(&mut position, pick);

        let struck = Chances::certain(position)
            .then_each(targets, |now, &target| self.strikes(a_move, scope.aimed_at(target), now));

        let outcomes = struck.then(|mut now| {
            let dealt = Some(std::mem::take(&mut now.dealt_by_move));
            if now.is_fallen(user) && !began_fallen && !now.can_move(user, reaction) {
                return Chances::certain(now);
            }
            Scope { dealt, ..scope.aimed_at(targets[0]) }.run_on(targets, &a_move.effect, now)
        });
        outcomes.map(|mut position| {
            position.fighters[user].last_move = Some(row);
            position.fighters[user].cards.discard_played();
            position
        })
    }

    fn pay(&self, position: &mut Position, &Pick { user, row, spends_card, .. }: &Pick) {
        let a_move = &self.moves[row];
        self.add(position, user, PP, a_move.pp);
        self.spend_use(position, user, row);
        let state = &mut position.fighters[user];
        if a_move.cooldown > 0 {
            state.cooldowns.insert(row, a_move.cooldown + i64::from(state.is_in_turn));
        }
        if spends_card {
            state.cards.play(row);
        }
    }

    /// All the Hits on one of the picked targets.
    fn strikes(&self, a_move: &Move, scope: Scope, position: Position) -> Chances<Position> {
        if !can_strike(a_move, scope, &position) {
            return Chances::certain(position);
        }
        let hits = scope.whole(&a_move.hits, &position);
        let most = *hits.outcomes().max().unwrap();
        // Counting down together lets the outcomes of different Hits merge.
        let outcomes = hits.map(|left| (left, true, position.clone()));
        let outcomes = outcomes.then_each((1..=most).rev(), |(left, is_first, now), count| {
            if left < count {
                return Chances::certain((left, is_first, now));
            }
            let after = match a_move.target.is_per_hit && !is_first {
                true => self.strike_anew(a_move, scope, &now),
                false => self.strike(a_move, scope, &now),
            };
            after.map(|after| (left - 1, false, after))
        });
        outcomes.map(|(.., position)| position)
    }

    fn strike_anew(&self, a_move: &Move, scope: Scope, before: &Position) -> Chances<Position> {
        let allowed = self.allowed_targets(before, scope.user, scope.row.unwrap());
        if allowed.is_empty() {
            return Chances::certain(before.clone());
        }
        Chances::uniform(sets_of_targets(before, allowed, a_move.target.aim, 1))
            .then(|targets| self.strike(a_move, scope.aimed_at(targets[0]), before))
    }

    fn strike(&self, a_move: &Move, scope: Scope, before: &Position) -> Chances<Position> {
        if !can_strike(a_move, scope, before) {
            return Chances::certain(before.clone());
        }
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
        let target = scope.target;
        let Some(damage) = a_move.damage.as_ref().filter(|_| !before.is_fallen(target)) else {
            return Chances::certain((before.clone(), 0));
        };
        let multipliers = scope.holds(&a_move.crit, before).then(|crit| match crit {
            true => scope.number(&a_move.crit_multiplier, before),
            false => Chances::certain(RBig::ONE),
        });
        let damages = scope.whole(damage, before).then(|damage| {
            multipliers.clone().map(|times| round_down(times * RBig::from(damage.max(0))).max(0))
        });
        let defended = damages.then(|damage| {
            self.hit_triggers(scope, Position { incoming: Some(damage), ..before.clone() })
        });
        defended.map(|mut position| {
            let (hp, incoming) = (position.hp_of(target), position.incoming.take().unwrap());
            self.add(&mut position, target, HP, -incoming);
            let dealt = hp - position.hp_of(target);
            position.dealt_by_move += dealt;
            scope.record_hp(&mut position, target, hp);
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
            let (mut after, hp) = (before.clone(), before.hp_of(patient) + amount.max(0));
            match a_move.target.group.raises_the_fallen() {
                true => self.store_or_raise(&mut after, patient, HP, hp),
                false => self.store(&mut after, patient, HP, hp),
            }
            scope.record_hp(&mut after, patient, before.hp_of(patient));
            after
        })
    }
}

fn can_strike(a_move: &Move, scope: Scope, position: &Position) -> bool {
    let must_stand = matches!(a_move.target.group, Group::Foes | Group::Allies);
    position.can_move(scope.user, scope.reaction) && (!must_stand || position.stands(scope.target))
}
