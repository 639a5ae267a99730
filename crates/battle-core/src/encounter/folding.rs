//! Makes positions equal when nothing that can yet happen tells them apart.

use std::ops::Range;

use battle_formula::{Binary, Bounds, Node, Number, Unary};
use battle_solve::fraction::gcd;

use super::hoards::Hoard;
use super::position::{Phase, Position};
use super::program::{Action, Pp, Program, register};
use super::twins;

/// A longer cycle than this would fold nothing in a fight of any likely length.
const LONGEST_PERIOD: i64 = 1 << 20;

/// How much of a register's value the formulas can see.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sight {
    Nothing,
    /// Above `horizon`, only its remainder by `period`.
    UpTo {
        horizon: i64,
        period: i64,
    },
    All,
}

impl Sight {
    const TRUTH: Self = Self::UpTo { horizon: 0, period: 1 };

    /// What is seen of a value that stands to the left of `operator` and a constant.
    fn through(operator: Binary, constant: &Node) -> Self {
        let number =
            constant.number().filter(|n| n.to_i64().is_some_and(|n| n.unsigned_abs() < 1 << 60));
        match (number, number.and_then(Number::to_i64)) {
            (_, Some(horizon)) if operator.is_comparison() || operator == Binary::Min => {
                Self::UpTo { horizon, period: 1 }
            }
            (Some(number), Some(period @ 1..LONGEST_PERIOD))
                if operator == Binary::Mod && number.is_whole() =>
            {
                Self::UpTo { horizon: 0, period }
            }
            _ => Self::All,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, other) | (other, Self::Nothing) => other,
            (Self::UpTo { horizon: a, period: p }, Self::UpTo { horizon: b, period: q }) => {
                match p / gcd(p as u64, q as u64) as i64 * q {
                    period @ ..LONGEST_PERIOD => Self::UpTo { horizon: a.max(b), period },
                    _ => Self::All,
                }
            }
            _ => Self::All,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Folding {
    /// The registers of which less than all is seen.
    partly_seen: Vec<(usize, Sight)>,
    /// The rows whose copies differ in nothing but HP, and are treated alike.
    pub twins: Vec<Range<usize>>,
    pub hoards: Vec<Hoard>,
}

impl Folding {
    pub fn new(program: &Program, start: &Position) -> Self {
        let mut sights = vec![Sight::Nothing; program.registers.len()];
        let any = vec![Bounds::ANY; sights.len()];
        let mut may_fall = vec![false; sights.len()];
        for fighter in &program.fighters {
            for (formula, is_test) in fighter.formulas() {
                look(&formula.node, if is_test { Sight::TRUTH } else { Sight::All }, &mut sights);
            }
            for instruction in fighter.instructions() {
                let only_raises = match instruction.action {
                    Action::Assign(_, Some(Binary::Add)) => {
                        instruction.formula.node.bounds(&any, &[]).low >= 0.0
                    }
                    Action::Assign(_, operator) => operator.is_none(),
                    _ => true,
                };
                instruction.written().into_iter().for_each(|index| may_fall[index] |= !only_raises);
            }
            let triggers = fighter.triggers.iter().flatten().map(|trigger| trigger.uses);
            let counters =
                fighter.moves.iter().flat_map(|one| [one.uses, one.cooldown.map(|c| c.0)]);
            counters.chain(triggers).flatten().for_each(|index| sights[index] = Sight::All);
            let cost = fighter.moves.iter().map(|one| -one.pp).max().filter(|&cost| cost > 0);
            if let (Pp::In(pp), Some(cost)) = (fighter.pp, cost) {
                let horizon = program.registers[pp].min + cost;
                (sights[pp], may_fall[pp]) =
                    (sights[pp].and(Sight::UpTo { horizon, period: 1 }), true);
            }
        }
        if program.rules.rounds.is_some() {
            sights[register::ROUND] = Sight::All;
        }
        let stats = register::hp(program.fighters.len())..sights.len();
        let hoards = stats.clone().filter_map(|index| match sights[index] {
            Sight::UpTo { horizon, period: 1 } => Hoard::new(program, index, horizon),
            _ => None,
        });
        let partly_seen =
            [register::ROUND].into_iter().chain(stats).filter_map(|index| match sights[index] {
                Sight::All => None,
                // What can come back down must be known however high it goes, and so must what
                // goes round in a cycle until it stops at a Max.
                Sight::UpTo { period, .. }
                    if may_fall[index]
                        || (period > 1 && program.registers[index].max.is_some()) =>
                {
                    None
                }
                sight => Some((index, sight)),
            });
        let partly_seen: Vec<_> = partly_seen.collect();
        let is_unseen = |index: usize| partly_seen.contains(&(index, Sight::Nothing));
        Self {
            twins: twins::find(program, start, is_unseen),
            partly_seen,
            hoards: hoards.collect(),
        }
    }

    /// Whether folding leaves a register as it is.
    pub fn keeps(&self, index: usize) -> bool {
        self.partly_seen.iter().all(|&(other, _)| other != index)
    }

    pub fn fold(&self, program: &Program, position: &mut Position) {
        self.forget(program, position);
        if position.phase == Phase::Pick || position.end().is_some() {
            self.twins.iter().for_each(|row| twins::sort(program, row, position));
        }
    }

    /// Folds, but leaves each twin in its own place.
    pub fn forget(&self, program: &Program, position: &mut Position) {
        let registers = &mut position.registers;
        for &(index, sight) in &self.partly_seen {
            registers[index] = match sight {
                Sight::UpTo { horizon, period } if registers[index] > horizon => {
                    let base = horizon.max(program.registers[index].min - 1) + 1;
                    base + (registers[index] - base).rem_euclid(period)
                }
                Sight::Nothing => program.registers[index].start,
                _ => continue,
            };
        }
        let is_over = position.end().is_some();
        if position.phase != Phase::Pick && !is_over {
            return;
        }
        for (index, fighter) in program.fighters.iter().enumerate() {
            if is_over || !position.stands(index) {
                position.registers[fighter.registers.clone()].fill(0);
            }
            for (uses, (wait, _)) in
                fighter.moves.iter().filter_map(|one| one.uses.zip(one.cooldown))
            {
                position.registers[wait] *= i64::from(position.registers[uses] > 0);
            }
        }
    }
}

/// Notes what `node` sees of each register, given that `seen` is what is seen of its own value.
fn look(node: &Node, seen: Sight, sights: &mut [Sight]) {
    match node {
        Node::Register(index) => sights[*index] = sights[*index].and(seen),
        Node::TextRegister(index) => sights[*index] = Sight::All,
        Node::Switch(_, variants) => {
            variants.iter().for_each(|variant| look(variant, seen, sights))
        }
        Node::Unary(Unary::Not, inner, _) => look(inner, Sight::TRUTH, sights),
        Node::Cases(cases, otherwise) => {
            for (test, value) in cases {
                look(test, Sight::TRUTH, sights);
                look(value, seen, sights);
            }
            look(otherwise, seen, sights);
        }
        Node::Chain(first, rest) => {
            let (operator, second, _) = &rest[0];
            look(first, Sight::through(*operator, second), sights);
            let mirrored = if *operator == Binary::Mod {
                Sight::All
            } else {
                Sight::through(*operator, first)
            };
            look(second, mirrored, sights);
            rest[1..].iter().for_each(|(_, part, _)| look(part, Sight::All, sights));
        }
        _ => node.for_each_part(&mut |part| look(part, Sight::All, sights)),
    }
}
