//! Which moves can be picked and at whom, and which the script picks.

use battle_core::RBig;

use super::chances::Chances;
use super::evaluate::Scope;
use super::position::{Pending, Position, Reaction};
use super::sheets::{Aim, Book, Group, Kind, PP};
use super::turns::Step;

/// A fighter who passes has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pick {
    pub user: usize,
    pub row: usize,
    /// In table order.
    pub targets: Vec<usize>,
    pub spends_card: bool,
}

/// A move that a fighter is to make, or could choose.
#[derive(Clone, Copy)]
struct Offer {
    user: usize,
    row: usize,
    is_by_then: bool,
    attacker: Option<usize>,
}

impl From<Reaction> for Offer {
    fn from(Reaction { owner, row, attacker, .. }: Reaction) -> Self {
        Self { user: owner, row, is_by_then: true, attacker }
    }
}

impl Book {
    pub(super) fn pickers(&self, position: &Position) -> Vec<usize> {
        match position.agenda[0] {
            Step::Pick(user) => vec![user],
            Step::PickReaction(reaction) => vec![reaction.owner],
            Step::PickTogether => self.everyone().filter(|&one| position.stands(one)).collect(),
            step => panic!("nobody picks at {step:?}"),
        }
    }

    pub(super) fn scripted_picks(&self, at: &Position, pickers: &[usize]) -> Chances<Vec<Pick>> {
        pickers.iter().fold(Chances::certain(Vec::new()), |so_far, &user| {
            let own = self.scripted_pick(at, user);
            so_far.then(|picks| own.clone().map(|pick| [&picks[..], pick.as_slice()].concat()))
        })
    }

    /// All that best play may pick for these fighters together.
    pub(super) fn free_picks(&self, at: &Position, pickers: &[usize]) -> Vec<Vec<Pick>> {
        let Some((&user, others)) = pickers.split_last() else { return vec![Vec::new()] };
        let offers = self.offers(at, user).into_iter();
        let own: Vec<_> = offers.flat_map(|offer| self.ways(at, offer, Aim::Any)).collect();
        let others = self.free_picks(at, others);
        if own.is_empty() {
            return others;
        }
        let with_own = |picks| own.chunks(1).map(move |pick| [picks, pick].concat());
        others.iter().map(Vec::as_slice).flat_map(with_own).collect()
    }

    pub(super) fn can_react(&self, position: &Position, reaction: Reaction) -> bool {
        position.can_move(reaction.owner, Some(reaction))
            && !self.ways(position, reaction.into(), Aim::Any).is_empty()
    }

    fn offers(&self, position: &Position, user: usize) -> Vec<Offer> {
        let offer = |row, is_by_then| Offer { user, row, is_by_then, attacker: None };
        match (position.agenda[0], position.fighters[user].pending) {
            (Step::PickReaction(reaction), _) => vec![reaction.into()],
            (_, Some(Pending::Skip)) => Vec::new(),
            (_, Some(Pending::Then(row))) => vec![offer(row, true)],
            _ => self.rows_of(user, Kind::Choice).map(|row| offer(row, false)).collect(),
        }
    }

    pub(super) fn rows_of(&self, user: usize, kind: Kind) -> impl Iterator<Item = usize> {
        self.fighters[user].moves.iter().copied().filter(move |&row| self.moves[row].kind == kind)
    }

    fn scripted_pick(&self, position: &Position, user: usize) -> Chances<Option<Pick>> {
        let mut candidates = Vec::new();
        for offer in self.offers(position, user) {
            let a_move = &self.moves[offer.row];
            let ways = self.ways(position, offer, a_move.target.aim);
            let Some(first_way) = ways.first() else { continue };
            if offer.is_by_then {
                return Chances::uniform(ways.into_iter().map(Some));
            }
            let scope = Scope::new(self, position, user).in_row(offer.row);
            let scope = scope.aimed_at(first_way.targets[0]);
            let weight = scope.number(&a_move.weight, position).only();
            if weight > RBig::ZERO {
                candidates.push((scope.number(&a_move.prefer, position).only(), ways, weight));
            }
        }
        let Some(highest) = candidates.iter().map(|(prefer, ..)| prefer.clone()).max() else {
            return Chances::certain(None);
        };
        let preferred = candidates.into_iter().filter(|(prefer, ..)| *prefer == highest);
        Chances::weighted(preferred.map(|(_, ways, weight)| (ways, weight)).collect())
            .then(|ways| Chances::uniform(ways.into_iter().map(Some)))
    }

    /// The ways to aim a move by this rule, in table order; none if it is not usable.
    fn ways(&self, position: &Position, offer: Offer, aim: Aim) -> Vec<Pick> {
        let Offer { user, row, .. } = offer;
        let (a_move, state) = (&self.moves[row], &position.fighters[user]);
        let spends_card = a_move.cards.is_some() && !offer.is_by_then;
        if !self.has_uses(position, user, row)
            || state.cooldowns.contains_key(&row)
            || state.stats[PP] + a_move.pp < self.fighters[user].stored[PP].min
            || position.level < a_move.first_usage
            || (spends_card && !state.cards.hand.contains(&row))
        {
            return Vec::new();
        }
        let mut allowed = self.allowed_targets(position, user, row);
        if let (Some(attacker), Group::Foes, 1) =
            (offer.attacker, a_move.target.group, a_move.target.most)
        {
            allowed.retain(|&target| target == attacker);
        }
        let sets = sets_of_targets(position, allowed, aim, a_move.target.most);
        sets.into_iter().map(|targets| Pick { user, row, targets, spends_card }).collect()
    }

    /// Those of the move's kind of target for whom When holds.
    pub(super) fn allowed_targets(&self, at: &Position, user: usize, row: usize) -> Vec<usize> {
        let (a_move, team) = (&self.moves[row], self.team(self.fighters[user].side));
        let mut allowed = match a_move.target.group {
            Group::Foes => self.foes(at, user),
            Group::Allies => self.allies(at, user),
            Group::User => vec![user],
            Group::Reserves => team.filter(|&one| at.is_in_reserve(one)).collect(),
            Group::FallenAllies => team.filter(|&one| at.is_fallen(one)).collect(),
            Group::Teammates => team.collect(),
        };
        let scope = Scope::new(self, at, user).in_row(row);
        allowed.retain(|&target| scope.aimed_at(target).holds(&a_move.when, at).only());
        allowed
    }
}

/// The equally likely sets of `most` targets, or of all if they are fewer.
pub fn sets_of_targets(
    at: &Position,
    mut allowed: Vec<usize>,
    aim: Aim,
    most: usize,
) -> Vec<Vec<usize>> {
    match aim {
        _ if allowed.is_empty() => return Vec::new(),
        Aim::Any => return subsets(&allowed, most.min(allowed.len())),
        Aim::Weakest => allowed.sort_by_key(|&one| at.hp_of(one)),
        Aim::Strongest => allowed.sort_by_key(|&one| -at.hp_of(one)),
        Aim::First => {}
    }
    allowed.truncate(most);
    allowed.sort_unstable();
    vec![allowed]
}

fn subsets(all: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let starting_at = |first: usize| {
        let rests = subsets(&all[first + 1..], size - 1).into_iter();
        rests.map(move |rest| [&all[first..=first], &rest].concat())
    };
    (0..=all.len() - size).flat_map(starting_at).collect()
}
