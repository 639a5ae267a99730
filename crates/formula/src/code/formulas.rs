//! Code for whole formulas, which rolls their dice in the order that [`Node::draw`] does.

use std::sync::Arc;

use battle_solve::fraction::gcd;

use super::{Assembler, Instruction, Label, Operand, Slot};
use crate::eval::MAX_POOL;
use crate::{Binary, Node, Unary, Value};

/// The value of one of several branches, and where room was left to hand it on.
type Arm = (Operand, usize);

impl<H> Assembler<H> {
    /// Adds the code that works out a formula, and says where that leaves its value.
    pub fn value(&mut self, node: &Node) -> Operand {
        if let Some(&slot) = self.kept.get(&std::ptr::from_ref(node).addr()) {
            return self.whole(slot);
        }
        match node {
            Node::Constant(value) => self.literal(*value).unwrap_or_else(|| self.give_up()),
            Node::Register(index) => self.whole(*index as Slot),
            Node::TextRegister(index) => Operand { is_text: true, ..self.whole(*index as Slot) },
            Node::Local(index) => self
                .locals
                .get(*index)
                .copied()
                .unwrap_or_else(|| self.declare_local(*index, false)),
            Node::Switch(register, cases) => self.switch(*register as Slot, cases),
            Node::Unary(operator, inner, _) => {
                let inner = self.value(inner);
                self.unary(*operator, inner)
            }
            Node::Chain(first, rest) if rest.iter().all(|part| part.0 != Binary::Power) => {
                let first = self.value(first);
                rest.iter().fold(first, |left, (operator, right, _)| {
                    let right = self.value(right);
                    self.binary(*operator, left, right)
                })
            }
            Node::Cases(cases, otherwise) => self.cases(cases, otherwise),
            Node::Chance(share, _) => {
                let share = self.value(share);
                let Operand { top, bottom, .. } = self.number(share);
                let happens = self.result(|to| Instruction::Chance([to, top, bottom]));
                self.whole(happens)
            }
            Node::Fixed(memo) if memo.table().is_none() => self.value(&memo.node),
            Node::Fixed(_) => match self.tables_of(std::slice::from_ref(node)) {
                Some((tables, like)) => {
                    Operand { top: self.result(|to| Instruction::Draw(to, tables[0])), ..like }
                }
                None => self.interpreted(node),
            },
            Node::Pool(Binary::Add, parts, _) if is_whole(&parts[1]) => self.sum(parts),
            _ => self.interpreted(node),
        }
    }

    /// Adds the code that jumps if whether a formula holds is `wanted`.
    pub fn jump_if(&mut self, node: &Node, wanted: bool, to: Label) {
        let (index, cases) = match node {
            Node::Switch(register, cases) => (*register as Slot, &cases[..]),
            _ => (self.constant(0), std::slice::from_ref(node)),
        };
        let bar =
            |case: &Node| if let Node::Fixed(memo) = case { memo.table()?.bar() } else { None };
        if let Some(bars) = cases.iter().map(bar).collect::<Option<Vec<_>>>() {
            let list = self.list(bars.into_iter().map(|bar| bar as i64));
            return self.add(Instruction::JumpIfLucky(wanted, list, index, to.0));
        }
        match node {
            Node::Constant(value) if value.is_true() == wanted => self.jump(to),
            Node::Constant(_) => {}
            Node::Unary(Unary::Not, inner, _) => self.jump_if(inner, !wanted, to),
            Node::Cases(cases, otherwise) => {
                let end = self.label();
                for (test, value) in cases {
                    if let Some(value) = value.constant() {
                        self.jump_if(test, true, if value.is_true() == wanted { to } else { end });
                        continue;
                    }
                    let next = self.label();
                    self.jump_if(test, false, next);
                    self.jump_if(value, wanted, to);
                    self.jump(end);
                    self.place(next);
                }
                self.jump_if(otherwise, wanted, to);
                self.place(end);
            }
            Node::Chain(left, rest) if rest.len() == 1 && rest[0].0.is_comparison() => {
                let sides = [self.value(left), self.value(&rest[0].1)];
                self.jump_on(rest[0].0, sides, wanted, to);
            }
            _ => {
                let (value, zero) = (self.value(node), self.constant(0));
                let (value, zero) = (self.number(value), self.whole(zero));
                self.jump_on(Binary::Unequal, [value, zero], wanted, to);
            }
        }
    }

    fn jump_on(&mut self, operator: Binary, [a, b]: [Operand; 2], wanted: bool, to: Label) {
        if a.is_text || b.is_text {
            let (holds, zero) = (self.binary(operator, a, b), self.constant(0));
            let zero = self.whole(zero);
            return self.jump_on(Binary::Unequal, [holds, zero], wanted, to);
        }
        let (test, if_it_holds) = self.comparison(operator, [a, b]);
        self.add(Instruction::JumpIf(test, wanted == if_it_holds, to.0));
    }

    fn interpreted(&mut self, node: &Node) -> Operand {
        let (index, slots) =
            (self.code.interpreted.len() as u32, [self.temporary(), self.temporary()]);
        self.code.interpreted.push((node.clone(), self.locals.clone()));
        self.add(Instruction::Interpret(slots, index));
        let bottom = if is_whole(node) { self.constant(1) } else { slots[1] };
        Operand { top: slots[0], bottom, is_text: node.text().is_some() }
    }

    fn cases(&mut self, cases: &[(Node, Node)], otherwise: &Node) -> Operand {
        if let [(test, value)] = cases
            && [value, otherwise].into_iter().all(is_cheap)
        {
            let test = self.value(test);
            let [test, a, b] = [self.number(test), self.value(value), self.value(otherwise)];
            let top = self.result(|to| Instruction::Select([to, test.top, a.top, b.top]));
            return self.whole(top);
        }
        let (end, mut arms) = (self.label(), Vec::new());
        for (test, value) in cases {
            let next = self.label();
            self.jump_if(test, false, next);
            arms.push(self.arm(value));
            self.jump(end);
            self.place(next);
        }
        arms.push(self.arm(otherwise));
        self.place(end);
        self.joined(&arms)
    }

    fn switch(&mut self, index: Slot, cases: &[Node]) -> Operand {
        let is_text = cases.iter().all(|case| case.text().is_some());
        let is_stored = |case: &Node| match case {
            Node::Register(_) | Node::Constant(Value::Number(_)) => is_cheap(case),
            Node::TextRegister(_) | Node::Constant(Value::Text(_)) => is_text,
            _ => false,
        };
        if cases.iter().all(is_stored) {
            let slots: Vec<_> = cases.iter().map(|case| self.value(case).top).collect();
            let known: Option<Vec<_>> = slots.iter().map(|&slot| self.known(slot)).collect();
            let instruction = if known.is_some() { Instruction::Entry } else { Instruction::Load };
            let list =
                self.list(known.unwrap_or_else(|| slots.into_iter().map(i64::from).collect()));
            let top = self.result(|to| instruction(to, list, index));
            return Operand { is_text, ..self.whole(top) };
        } else if let Some((tables, like)) = self.tables_of(cases) {
            let list = self.list(tables.into_iter().map(i64::from));
            return Operand { top: self.result(|to| Instruction::DrawBy(to, list, index)), ..like };
        }
        let arms = self.by_case(index, cases, Self::arm);
        self.joined(&arms)
    }

    fn arm(&mut self, node: &Node) -> Arm {
        let value = self.value(node);
        self.draft.extend([None, None]);
        (value, self.draft.len() - 2)
    }

    /// Has every arm leave its value in one place.
    fn joined(&mut self, arms: &[Arm]) -> Operand {
        let (first, top) = (arms[0].0, self.temporary());
        let is_shared = self.known(first.bottom).is_some()
            && arms.iter().all(|arm| arm.0.bottom == first.bottom);
        let bottom = if is_shared { first.bottom } else { self.temporary() };
        for &(value, room) in arms {
            self.draft[room] = Some(match value.is_text == first.is_text {
                true => Instruction::Copy(top, value.top),
                false => Instruction::GiveUp,
            });
            self.draft[room + 1] = (!is_shared).then_some(Instruction::Copy(bottom, value.bottom));
        }
        Operand { top, bottom, ..first }
    }

    fn sum(&mut self, [size, each]: &[Node; 2]) -> Operand {
        let [again, too_few, end] = [(); 3].map(|()| self.label());
        let [zero, most] = [0, MAX_POOL].map(|bound| self.constant(bound));
        let (bounds, size) = (size.bounds(&[], &[]), self.value(size));
        let size = self.floor(size);
        let left = self.result(|to| Instruction::Copy(to, size));
        let total = self.result(|to| Instruction::Copy(to, zero));
        if bounds.low < 1.0 || bounds.high > MAX_POOL as f64 {
            self.jump_if_less([zero, left], false, too_few);
            self.jump_if_less([most, left], false, again);
            self.place(too_few);
            self.add(Instruction::JumpIf(self.equal(left, zero), true, end.0));
            self.add(Instruction::GiveUp);
        }
        self.place(again);
        let each = self.value(each);
        self.add(Instruction::Add([total, total, each.top]));
        self.repeat(left, again);
        self.place(end);
        self.whole(total)
    }

    /// A table for each of some formulas that read nothing, all over one bottom, and an operand
    /// like their values.
    fn tables_of(&mut self, nodes: &[Node]) -> Option<(Vec<u32>, Operand)> {
        let (mut scale, mut texts, mut count) = (1_i64, 0, 0);
        let mut allow = |value: Value| {
            let bottom = u64::try_from(value.number().map_or(1, |it| it.parts().1)).ok()?;
            scale = scale.checked_mul((bottom / gcd(scale as u64, bottom)).try_into().ok()?)?;
            (texts, count) = (texts + usize::from(value.number().is_err()), count + 1);
            Some(())
        };
        for node in nodes {
            match node {
                Node::Constant(value) => allow(*value)?,
                Node::Fixed(memo) => memo.table()?.values().try_for_each(&mut allow)?,
                _ => return None,
            }
        }
        let scaled = |value: Value| match value {
            Value::Text(text) => (texts == count).then_some(text.into()),
            Value::Number(number) => {
                let (top, bottom) = number.parts();
                i64::try_from(top).ok()?.checked_mul(scale / bottom as i64)
            }
        };
        let tables = nodes.iter().map(|node| {
            let (address, table) = match node {
                Node::Fixed(memo) => (Arc::as_ptr(memo).addr(), memo.table()),
                _ => (std::ptr::from_ref(node).addr(), None),
            };
            if let Some(&index) = self.tables.get(&(address, scale)) {
                return Some(index);
            }
            let sure = table.is_none().then(|| crate::table::Table::new(node)).flatten();
            self.code.tables.push(table.or(sure.as_ref())?.read(scaled)?);
            self.tables.insert((address, scale), self.code.tables.len() as u32 - 1);
            Some(self.code.tables.len() as u32 - 1)
        });
        let tables = tables.collect::<Option<_>>()?;
        let bottom = self.constant(scale);
        Some((tables, Operand { top: bottom, bottom, is_text: texts > 0 }))
    }
}

/// Whether it is a whole number that costs less to work out than a branch round it would.
fn is_cheap(node: &Node) -> bool {
    match node {
        Node::Register(_) => true,
        Node::Constant(Value::Number(number)) => number.is_whole() && number.to_i64().is_some(),
        Node::Chain(left, rest) => {
            matches!(&rest[..], [(operator, right, _)] if operator.is_comparison() && is_cheap(right))
                && is_cheap(left)
        }
        _ => false,
    }
}

/// Whether it is sure to come to a whole number, and its code to show that.
pub fn is_whole(node: &Node) -> bool {
    match node {
        Node::Constant(value) => value.number().is_ok_and(|number| number.is_whole()),
        Node::Register(_) | Node::Dice(..) | Node::Range(..) | Node::Chance(..) => true,
        Node::Unary(Unary::Negate | Unary::Abs, inner, _) => is_whole(inner),
        Node::Unary(operator, ..) => *operator != Unary::Percent,
        Node::Chain(first, rest) => {
            rest.iter().fold(is_whole(first), |left, (operator, right, _)| {
                let keeps_whole = !matches!(operator, Binary::Divide | Binary::Power);
                operator.is_comparison() || (left && keeps_whole && is_whole(right))
            })
        }
        Node::Cases(cases, last) => is_whole(last) && cases.iter().all(|case| is_whole(&case.1)),
        Node::Switch(_, all) | Node::Pick(all) => all.iter().all(is_whole),
        Node::Pool(_, parts, _) => is_whole(&parts[1]),
        Node::Reroll(parts) => is_whole(&parts[0]),
        Node::Fixed(memo) => is_whole(&memo.node),
        Node::TextRegister(_) | Node::Local(_) | Node::It | Node::Lookup(..) | Node::Broken => {
            false
        }
    }
}
