//! Finds the plain duels that have a fight's odds, from what the compiled fight does.
//!
//! That is so where two fighters take turns, each picks evenly among the moves that it can pay for,
//! and a move only takes HP by chances that nothing changes. The fighters are then independent.

use std::collections::BTreeMap;

use battle_formula::{Node, Number};
use dashu_ratio::RBig;

use super::Encounter;
use super::explorer::Explorer;
use super::formula::Formula;
use super::group::Group;
use super::moves::{Among, Move};
use super::path::Path;
use super::position::{Intent, Pick, Position};
use super::program::{Combatant, Holds, Lead, Pp, Program};
use super::register::{self, LEVEL, ROUND};
use super::summary::Sight;
use crate::{
    Attack, AttackSpec, Battle, Damage, Fighter, Limits, MAX_VALUE, Probability, Rules, Side,
};

/// The most work that listing the moves' outcomes may take.
const MAX_WORK: u64 = 50_000_000;

/// More HP than any move can take.
const STURDY: i64 = 1 << 40;

/// Duels that stand for a fight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duels {
    /// One for each fighter who can go first, with the chance of that.
    pub each: Vec<(Battle, Probability)>,
    /// The last level that is sure to be the same, if a limit on rounds, uses or PP is left out.
    pub last_level: Option<u32>,
}

impl Encounter {
    /// The duels that have this fight's odds and lengths, if there are any. Their trees may differ.
    pub fn duels(&self) -> Option<Duels> {
        let (program, start) = (self.program(), self.opening());
        let is_led = !matches!(program.lead, Lead::These(Group::NONE));
        let keeps_order = !program.rules.rolls_each_round || is_led;
        let is_at_start = start.registers[LEVEL] == 0 && start.registers[ROUND] == 1;
        (self.has_independent_pair() && keeps_order && is_at_start).then_some(())?;

        let mut turns = Vec::from_iter(program.rules.rounds);
        let max_pp = self.common_ceiling(&mut turns);
        let limits = Limits { max_work: MAX_WORK, ..Limits::default() };
        let roots = self.roots(&limits).ok()?;
        let (mut explorer, root) = (Explorer::new(program, &limits), &roots.first()?.position);
        let [a, b] = [0, 1].map(|user| self.duellist(user, &mut turns, (root, &mut explorer)));
        let battle = Battle::new([a?, b?], Rules { refill: program.refill, max_pp }).ok()?;
        let each = roots.iter().map(|root| {
            let (first, order) = (self.actor(&root.position)?, &root.position.order);
            let is_first_turn = root.position.cursor == 1 && order.len() == 2;
            is_first_turn
                .then(|| (battle.clone().with_first(Side::BOTH[first]), root.chance.clone()))
        });
        let last_level =
            turns.into_iter().min().map(|turns| (2 * turns).clamp(0, u32::MAX.into()) as u32);
        Some(Duels { each: each.collect::<Option<_>>()?, last_level })
    }

    /// Whether two take turns, and nothing changes that is read but what their moves cost.
    fn has_independent_pair(&self) -> bool {
        let (program, usages) = (self.program(), &self.0.folding.usages);
        let is_cost = |index: usize| {
            let is_pp = |fighter: &Combatant| matches!(fighter.pp, Pp::In(pp) if pp == index);
            program.fighters.iter().any(is_pp) || program.moves().any(|one| one.uses == Some(index))
        };
        let is_inert = |index: usize| match program.registers[index].holds {
            _ if is_cost(index) => !usages[index].is_affected,
            Holds::Hp(_) => usages[index].sight == Sight::Nothing && !usages[index].is_affected,
            _ => usages[index].sight == Sight::Nothing,
        };
        let (rules, traits) = (program.rules, program.code.traits);
        program.fighters.len() == 2
            && program.legs.is_empty()
            && !(rules.is_simultaneous || rules.defers_casualties || traits.has_reactions)
            && !usages[register::INCOMING].is_affected
            && (register::hp(0)..usages.len()).all(is_inert)
    }

    /// The ceiling on PP, if both have the same. Otherwise each is left out, and `turns` gets how
    /// many its owner must have before it can make a difference.
    fn common_ceiling(&self, turns: &mut Vec<i64>) -> Option<u32> {
        let Program { fighters, registers, .. } = self.program();
        let ceiling = |fighter: &Combatant| match fighter.pp {
            Pp::In(pp) if fighter.moves.iter().any(|one| one.pp > 0) => Some(registers[pp].max),
            _ => None,
        };
        let ceilings: Vec<_> = fighters.iter().filter_map(ceiling).collect();
        let common = ceilings.first().filter(|&first| ceilings.iter().all(|other| other == first));
        let holds_all = |most: &i64| (0..2).all(|at| self.pp(self.opening(), at) <= *most);
        let common =
            common.copied().flatten().filter(|most| holds_all(most) && *most <= MAX_VALUE.into());
        for fighter in fighters.iter().filter(|_| common.is_none()) {
            let cost = fighter.moves.iter().map(|one| -one.pp).max().filter(|&cost| cost > 0);
            turns.extend(ceiling(fighter).flatten().zip(cost).map(|(most, cost)| most / cost));
        }
        common.map(|most| most as u32)
    }

    fn duellist(
        &self,
        user: usize,
        turns: &mut Vec<i64>,
        (root, explorer): (&Position, &mut Explorer<'_, RBig>),
    ) -> Option<Fighter> {
        let (program, start) = (self.program(), self.opening());
        let fighter = &program.fighters[user];
        let has_floor = |index: usize| program.registers[index].min != 0;
        if has_floor(register::hp(user)) || matches!(fighter.pp, Pp::In(pp) if has_floor(pp)) {
            return None;
        }
        let moves = fighter.moves.iter().zip(0..);
        let moves = moves.filter(|(one, _)| one.ways.by_choice && one.when.node != Node::whole(0));
        let script = |one: &Move| one.weight.node.number().zip(one.prefer.node.number());
        let first = moves.clone().next().and_then(|(one, _)| script(one));
        let attacks = moves.map(|(one, index)| {
            script(one).filter(|&own| Some(own) == first && own.0 > Number::ZERO)?;
            turns.extend(one.uses.map(|uses| start.registers[uses]));
            self.attack(user, (one, index), root, explorer)
        });
        let duellist =
            Fighter::new(&fighter.name, self.hp(start, user), attacks.collect::<Option<_>>()?);
        duellist.ok()?.with_pp(self.pp(start, user).try_into().ok()?).ok()
    }

    /// What a move does, found by making it on a foe too sturdy to fall.
    fn attack(
        &self,
        user: usize,
        (one, index): (&Move, u32),
        root: &Position,
        explorer: &mut Explorer<'_, RBig>,
    ) -> Option<Attack> {
        let (program, foe) = (self.program(), register::hp(1 - user));
        let reads = |formula: &Formula| {
            formula.reads(|node| matches!(node, Node::Register(_) | Node::TextRegister(_)))
        };
        (one.when.node == Node::whole(1)
            && (one.aim.among == Among::Foes || one.damage.is_none())
            && !one.amounts().any(reads))
        .then_some(())?;
        let mut path = Path::at(root.clone());
        path.position.step = program.code.at(program.code.parts[user].seat.menu) - 1;
        path.position.registers[foe] = STURDY;
        path.strikes = Some(Box::default());
        let pick = Pick { index, targets: path.position.members(&one.pool()), is_forced: false };
        (!pick.targets.is_empty()).then_some(())?;
        program.begin(&mut path.position, &[Intent { fighter: user, pick: Some(pick) }]);

        let mut outcomes = BTreeMap::<_, RBig>::new();
        for (path, chance) in explorer.finish_level(path, RBig::ONE).ok()? {
            let dealt = (STURDY - path.position.registers[foe]).min(MAX_VALUE.into());
            *outcomes.entry((path.strikes?.hit.has(user), dealt as u32)).or_default() += chance;
        }
        explorer.faults.is_empty().then_some(())?;
        let mut spec = AttackSpec::new(&one.name, Damage::fixed((!one.is_refill()).into()));
        (spec.pp, spec.first_usage) = (i32::try_from(one.pp).ok()?, one.first_usage);
        Attack::with_outcomes(spec, outcomes)
    }
}
