//! Code for whole formulas, which rolls their dice in the order that [`Node::draw`] does.

use super::arithmetic::relation_of;
use super::instruction::RECALLED_READS;
use super::prune::slots_read;
use super::{Assembler, Instruction, Interpreted, Label, Operand, Operator, Relation, Slot};

use crate::{Binary, Node, Site, Unary, Value};

/// The value of one of several branches, and where room was left to hand it on.
type Arm = (Operand, usize);

impl Assembler {
    /// Adds the code that works out a formula, and says where that leaves its value.
    pub fn value(&mut self, node: &Node) -> Operand {
        match self.assuming(node) {
            node if is_worth_recalling(node) && self.reads(node).is_some() => {
                self.interpreted(node)
            }
            Node::Constant(value) => self.literal(*value).unwrap_or_else(|| self.give_up()),
            Node::Register(index) => {
                let slot = self.register(*index);
                self.whole(slot)
            }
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
                self.chain(first, rest)
            }
            Node::Cases(cases, otherwise) => self.cases(cases, otherwise),
            Node::Chance(share, _) => {
                let share = self.value(share);
                let Operand { top, bottom, .. } = self.number(share);
                let roll = self.roll(bottom, 0);
                let raised = self.operate(Operator::Add, roll, top);
                let happens = self.holds(Relation::Less, [raised, bottom], false);
                self.whole(happens)
            }
            Node::Fixed(memo) if memo.table().is_none() => self.value(&memo.node),
            node @ Node::Fixed(_) => {
                let zero = self.constant(0);
                self.drawn(std::slice::from_ref(node), zero)
                    .unwrap_or_else(|| self.interpreted(node))
            }
            Node::Pool(Binary::Add, parts, _) if is_whole(&parts[1]) => self.sum(parts),
            node => self.interpreted(node),
        }
    }

    /// Slots of its own for the value of a formula that comes to a number.
    pub fn room_for(&mut self, node: &Node) -> Operand {
        let bottom = if is_whole(node) { self.constant(1) } else { self.slot() };
        Operand { top: self.slot(), bottom, is_text: false }
    }

    /// Adds the code that works out a formula, and leaves its value in such room.
    pub fn leave_in(&mut self, room: Operand, node: &Node) {
        let value = self.value(node);
        let value = self.number(value);
        if self.known(room.bottom).is_some() {
            let whole = self.floor(value);
            return self.hand_over(room.top, whole);
        }
        self.copy(room.top, value.top);
        self.copy(room.bottom, value.bottom);
    }

    /// The formula, or the one case of it that is [assumed](Self::assumed).
    fn assuming<'n>(&self, node: &'n Node) -> &'n Node {
        match (node, self.assumed) {
            (Node::Switch(register, cases), Some((assumed, case))) if *register == assumed => {
                self.assuming(&cases[case.min(cases.len() - 1)])
            }
            _ => node,
        }
    }

    fn register(&mut self, index: usize) -> Slot {
        let assumed = self.assumed.filter(|assumed| assumed.0 == index);
        assumed.map_or(index as Slot, |(_, value)| self.constant(value as i64))
    }

    /// Adds the code that jumps if whether a formula holds is `wanted`.
    pub fn jump_if(&mut self, node: &Node, wanted: bool, to: Label) {
        let node = self.assuming(node);
        let (index, cases) = match node {
            Node::Switch(register, cases) => (*register as Slot, &cases[..]),
            _ => (self.constant(0), std::slice::from_ref(node)),
        };
        let bar =
            |case: &Node| if let Node::Fixed(memo) = case { memo.table()?.bar() } else { None };
        if let Some(bars) = cases.iter().map(bar).collect::<Option<Vec<_>>>() {
            let list = self.list(bars);
            return self.add(Instruction::JumpIfLucky(wanted, list, index, to.0));
        }
        match node {
            Node::Constant(value) if value.is_true() == wanted => self.jump(to),
            Node::Constant(_) => {}
            _ if is_worth_recalling(node) => self.jump_on_value(node, wanted, to),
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
                self.compare(rest[0].0, sides, wanted, to);
            }
            _ => self.jump_on_value(node, wanted, to),
        }
    }

    /// What the bounds of its parts make needless is left out.
    fn chain(&mut self, first: &Node, rest: &[(Binary, Node, Site)]) -> Operand {
        let (mut left, mut bounds) = (self.value(first), first.bounds(&self.bounds, &[]));
        for &(operator, ref node, _) in rest {
            let (right, own) = (self.value(node), node.bounds(&self.bounds, &[]));
            left = match operator {
                Binary::Max if bounds.low >= own.high => self.number(left),
                Binary::Divide if own.low > 0.0 => {
                    let [top, bottom] = self.tops(left, right);
                    Operand { top, bottom, is_text: false }
                }
                _ => self.binary(operator, left, right),
            };
            bounds = bounds.binary(operator, own);
        }
        left
    }

    fn jump_on_value(&mut self, node: &Node, wanted: bool, to: Label) {
        let value = self.value(node);
        let value = self.number(value).top;
        self.jump_on_constant(Relation::Equal, (value, 0), !wanted, to);
    }

    fn compare(&mut self, operator: Binary, [a, b]: [Operand; 2], wanted: bool, to: Label) {
        if a.is_text || b.is_text {
            let holds = self.binary(operator, a, b).top;
            return self.jump_on_constant(Relation::Equal, (holds, 0), !wanted, to);
        }
        let ((relation, if_it_holds), tops) = (relation_of(operator), self.tops(a, b));
        self.jump_on(relation, tops, wanted == if_it_holds, to);
    }

    fn interpreted(&mut self, node: &Node) -> Operand {
        self.assumed
            .into_iter()
            .for_each(|(register, value)| self.put(register as Slot, value as i64));
        let (index, slots) =
            (self.code.interpreted.len() as u32, [self.temporary(), self.temporary()]);
        let formula = Interpreted {
            node: node.clone(),
            locals: self.locals.clone(),
            reads: self.reads(node),
        };
        self.code.interpreted.push(formula);
        self.add(Instruction::Interpret(slots, index));
        let bottom = if is_whole(node) { self.constant(1) } else { slots[1] };
        Operand { top: slots[0], bottom, is_text: node.text().is_some() }
    }

    /// The slots that a formula's value turns on, if it rolls nothing and they are few.
    fn reads(&self, node: &Node) -> Option<[Slot; RECALLED_READS]> {
        let slots = slots_read(node, &self.locals);
        let is_fit = slots.len() <= RECALLED_READS && !node.rolls();
        is_fit.then(|| std::array::from_fn(|at| slots.get(at).copied().unwrap_or(self.lowest())))
    }

    fn cases(&mut self, cases: &[(Node, Node)], otherwise: &Node) -> Operand {
        if let [(test, value)] = cases
            && [value, otherwise].into_iter().all(is_cheap)
        {
            let test = self.value(test);
            let [test, a, b] = [self.number(test), self.value(value), self.value(otherwise)];
            let top = self.select(test.top, [a.top, b.top]);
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
            let slots = cases.iter().map(|case| self.value(case).top).collect();
            let top = self.load(slots, index);
            return Operand { is_text, ..self.whole(top) };
        } else if let Some(drawn) = self.drawn(cases, index) {
            return drawn;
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
}

/// Whether it takes a power or a root, whose terms are too large for narrow lanes until it is rounded.
fn is_worth_recalling(node: &Node) -> bool {
    let is_power = |part: &Node| matches!(part, Node::Chain(_, rest) if rest.iter().any(|it| it.0 == Binary::Power));
    !matches!(node, Node::Fixed(_)) && node.contains(&is_power)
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
