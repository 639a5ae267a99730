//! Code for pools of dice, and for rolls that are a table of chances.

use std::sync::Arc;

use battle_solve::fraction::checked_lcm;

use super::{Assembler, Instruction, Operand, Operator, Relation, Slot};
use crate::eval::MAX_POOL;
use crate::{Node, Value};

/// The largest pool that is rolled with no loop.
const MOST_UNROLLED: f64 = 3.0;

impl Assembler {
    pub(super) fn sum(&mut self, [size, each]: &[Node; 2]) -> Operand {
        let [again, fits, end] = [(); 3].map(|()| self.label());
        let (bounds, size) = (size.bounds(&self.bounds, &[]), self.value(size));
        if bounds.low >= 1.0 && bounds.high <= MOST_UNROLLED && matches!(each, Node::Fixed(_)) {
            let (size, total) = (self.floor(size), self.temporary());
            let first = self.value(each).top;
            self.hand_over(total, first);
            for rolled in 1..bounds.high as i64 {
                self.jump_on_constant(Relation::Greater, (size, rolled), false, end);
                let more = self.value(each).top;
                self.change(total, Operator::Add, more);
            }
            self.place(end);
            return self.whole(total);
        }
        let [size, left, total] = [self.floor(size), self.temporary(), self.temporary()];
        self.copy(left, size);
        self.put(total, 0);
        if bounds.low < 1.0 || bounds.high > MAX_POOL as f64 {
            self.jump_on_constant(Relation::Equal, (left, 0), true, end);
            let kept = self.bounded([left, total], false, [0, MAX_POOL]);
            self.jump_on(Relation::Equal, [kept, left], true, fits);
            self.add(Instruction::GiveUp);
        }
        self.place(fits);
        self.spend(self.fuel(), left, self.exhausted());
        self.place(again);
        let each = self.value(each);
        self.change(total, Operator::Add, each.top);
        self.shift(left, -1);
        self.jump_on_constant(Relation::Greater, (left, 0), true, again);
        self.place(end);
        self.whole(total)
    }

    /// The one of some formulas that read nothing whose index is in a slot, unless one has no table.
    pub(super) fn drawn(&mut self, nodes: &[Node], index: Slot) -> Option<Operand> {
        let (tables, like) = self.tables_of(nodes)?;
        let only = Some(tables[0]).filter(|first| tables.iter().all(|table| table == first));
        let top = match only.and_then(|only| self.code.tables[only as usize].as_die()) {
            Some([lowest, faces]) => {
                let faces = self.constant(faces);
                self.roll(faces, lowest)
            }
            None => {
                let list = self.list(tables);
                self.result(|to| Instruction::Draw(to, list, index))
            }
        };
        Some(Operand { top, ..like })
    }

    /// A table for each of some formulas that read nothing, all over one bottom, and an operand
    /// like their values.
    fn tables_of(&mut self, nodes: &[Node]) -> Option<(Vec<u32>, Operand)> {
        let (mut scale, mut texts, mut count) = (1_i64, 0, 0);
        let mut allow = |value: Value| {
            let bottom = u64::try_from(value.number().map_or(1, |it| it.parts().1)).ok()?;
            scale = checked_lcm(scale as u64, bottom)?.try_into().ok()?;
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
            let table = table.or(sure.as_ref())?.read(scaled)?;
            table.values().for_each(|value| self.mention(value));
            self.code.tables.push(table);
            self.tables.insert((address, scale), self.code.tables.len() as u32 - 1);
            Some(self.code.tables.len() as u32 - 1)
        });
        let tables = tables.collect::<Option<_>>()?;
        let bottom = self.constant(scale);
        Some((tables, Operand { top: bottom, bottom, is_text: texts > 0 }))
    }
}
