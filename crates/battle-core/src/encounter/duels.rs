//! Finds the plain duels that have a fight's odds, from what the compiled fight does.
//!
//! That is so where two fighters take turns, each picks evenly among the moves that it can pay for,
//! and a move only takes HP by chances that nothing changes. The fighters are then independent.

use std::collections::BTreeMap;

use battle_formula::{Node, Number, Value};
use battle_solve::Meter;
use battle_solve::cost;
use dashu_ratio::RBig;

use super::Encounter;
use super::path::Path;
use super::program::{Among, Combatant, Formula, Lead, MAX_HITS, Move, Pp, Program, register};
use super::turn::saturated;
use crate::{
    Attack, AttackSpec, Battle, Damage, Fighter, Limits, MAX_VALUE, Probability, Rules, Side,
};

/// The most work that listing the moves' outcomes may take.
const MAX_WORK: u64 = 50_000_000;

/// Duels that stand for a fight.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duels {
    /// One for each fighter who can go first, with the chance of that.
    pub each: Vec<(Battle, Probability)>,
    /// The last level that is sure to be the same, if a limit on rounds, uses or PP is left out.
    pub last_level: Option<u32>,
}

/// The chance of each result of a move: whether any strike hit, and the damage.
type Outcomes = BTreeMap<(bool, u32), RBig>;

impl Encounter {
    /// The duels that have this fight's odds and lengths, if there are any. Their trees may differ.
    pub fn duels(&self) -> Option<Duels> {
        let (program, start) = (self.program(), self.opening());
        let [a, b] = &program.fighters[..] else { return None };
        let is_led = !matches!(program.lead, Lead::These(leaders) if leaders.len() == 0);
        let keeps_order = !program.rules.rolls_each_round || is_led;
        let is_quiet = |fighter: &Combatant| fighter.triggers.iter().all(Vec::is_empty);
        let is_plain = !program.rules.is_simultaneous && keeps_order && is_quiet(a) && is_quiet(b);
        (is_plain && start.level == 0 && start.registers[register::ROUND] == 1).then_some(())?;

        let mut turns = Vec::from_iter(program.rules.rounds);
        let max_pp = self.common_ceiling(&mut turns);
        let meter = Meter::of_work(MAX_WORK, Default::default());
        let fighters =
            [self.duellist(0, &mut turns, &meter)?, self.duellist(1, &mut turns, &meter)?];
        let battle = Battle::new(fighters, Rules { refill: program.refill, max_pp }).ok()?;
        let roots = self.roots(&Limits { max_work: MAX_WORK, ..Limits::default() }).ok()?;
        let each = roots.into_iter().map(|root| {
            let (first, order) = (root.position.actor(), &root.position.order);
            let is_first_turn = root.position.cursor == 0 && order.len() == 2;
            is_first_turn.then(|| (battle.clone().with_first(Side::BOTH[first]), root.chance))
        });
        let last_level =
            turns.into_iter().min().map(|turns| (2 * turns).clamp(0, u32::MAX.into()) as u32);
        Some(Duels { each: each.collect::<Option<_>>()?, last_level })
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

    fn duellist(&self, user: usize, turns: &mut Vec<i64>, meter: &Meter) -> Option<Fighter> {
        let (program, start) = (self.program(), self.opening());
        let fighter = &program.fighters[user];
        let has_floor = |index: usize| program.registers[index].min != 0;
        if has_floor(register::hp(user)) || matches!(fighter.pp, Pp::In(pp) if has_floor(pp)) {
            return None;
        }
        let moves =
            fighter.moves.iter().filter(|one| !one.is_sequel && one.when.node != Node::whole(0));
        let script = |one: &Move| one.weight.node.number().zip(one.prefer.node.number());
        let first = moves.clone().next().and_then(script);
        let attacks = moves.map(|one| {
            script(one).filter(|&own| Some(own) == first && own.0 > Number::ZERO)?;
            turns.extend(one.uses.map(|uses| start.registers[uses]));
            self.attack(one, meter)
        });
        let duellist =
            Fighter::new(&fighter.name, self.hp(start, user), attacks.collect::<Option<_>>()?);
        duellist.ok()?.with_pp(self.pp(start, user).try_into().ok()?).ok()
    }

    fn attack(&self, one: &Move, meter: &Meter) -> Option<Attack> {
        // All fields are named, so that a new one cannot be overlooked.
        let Move {
            name,
            text: _,
            is_sequel: _,
            when,
            uses: _,
            cooldown: None,
            pp,
            first_usage,
            aim,
            reach: _,
            weight: _,
            prefer: _,
            priority: _,
            hits,
            roll: _,
            accuracy: _,
            damage,
            crit: _,
            heal: None,
            on_hit: _,
            on_miss: _,
            effect: _,
            keeps: _,
        } = one
        else {
            return None;
        };
        let reads = |formula: &Formula| {
            formula.reads(|node| matches!(node, Node::Register(_) | Node::TextRegister(_)))
        };
        (when.node == Node::whole(1)
            && (aim.among == Among::Foes || damage.is_none())
            && one.scripts().iter().all(|script| script.is_empty())
            && !one.amounts().any(reads))
        .then_some(())?;
        let hits = Some(saturated(hits.node.number()?)).filter(|&hits| hits <= MAX_HITS)?;
        let strike = self.strike(one, meter)?;
        let mut outcomes = Outcomes::from([((false, 0), RBig::ONE)]);
        for _ in 0..hits {
            meter.spend((outcomes.len() * strike.len()) as u64 * cost::FRACTION).ok()?;
            for ((has_hit, dealt), p) in std::mem::take(&mut outcomes) {
                for (&(hits, more), q) in &strike {
                    *outcomes.entry((has_hit || hits, MAX_VALUE.min(dealt + more))).or_default() +=
                        &p * q;
                }
            }
        }
        let mut spec = AttackSpec::new(name, Damage::fixed((!one.is_refill()).into()));
        (spec.pp, spec.first_usage) = (i32::try_from(*pp).ok()?, *first_usage);
        Attack::with_outcomes(spec, outcomes)
    }

    /// One strike of a move that reads nothing but its Roll, unless it can meet a fault.
    fn strike(&self, one: &Move, meter: &Meter) -> Option<Outcomes> {
        let (mut path, mut outcomes) = (Path::at(self.opening().clone()), Outcomes::new());
        let none = Formula::new(Node::whole(0), one.roll.site);
        for (roll, p) in path.spread::<RBig>(&one.roll, meter).ok()?.iter() {
            path.locals = vec![*roll];
            for (hits, q) in path.spread::<RBig>(&one.accuracy, meter).ok()?.iter() {
                let (hits, reach) = (Value::is_true(*hits), p * q);
                let damage = one.damage.as_ref().filter(|_| hits).unwrap_or(&none);
                for (damage, r) in path.spread::<RBig>(damage, meter).ok()?.iter() {
                    meter.spend(cost::FRACTION).ok()?;
                    let damage = saturated(damage.number().ok()?).clamp(0, MAX_VALUE.into());
                    *outcomes.entry((hits, damage as u32)).or_default() += &reach * r;
                }
            }
        }
        Some(outcomes)
    }
}
