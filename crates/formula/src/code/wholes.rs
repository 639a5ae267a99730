//! Code on whole numbers and sets, with whatever is constant worked out beforehand. What returns a
//! slot returns one that must not be written to.

use super::{Assembler, Contender, HUGE, Instruction, Operator, Relation, SET_BITS, Slot};

impl Assembler {
    /// Adds a copy from one slot to another.
    pub fn copy(&mut self, to: Slot, from: Slot) {
        if to != from {
            self.add(Instruction::Copy(to, from));
        }
    }

    /// The same from a result that nothing else will read, which may then be made in its place.
    pub fn hand_over(&mut self, to: Slot, from: Slot) {
        use Instruction::*;
        let is_fresh = self.placed < self.draft.len() && self.temporaries.contains(&from);
        match self.draft.last_mut().and_then(Option::as_mut).filter(|_| is_fresh) {
            Some(
                Binary(_, [own, ..])
                | Holds(own, _)
                | Select([own, ..])
                | AddIf([own, ..])
                | Store([own, ..], ..)
                | Roll([own, _], _)
                | Nth([own, ..], ..)
                | Draw(own, ..),
            ) if *own == from => *own = to,
            _ => self.copy(to, from),
        }
    }

    /// Adds a copy of a constant.
    pub fn put(&mut self, to: Slot, value: i64) {
        let from = self.constant(value);
        self.copy(to, from);
    }

    /// What an operator makes of two slots.
    pub fn operate(&mut self, operator: Operator, a: Slot, b: Slot) -> Slot {
        use Operator::*;
        let folded = match (operator, self.known(a), self.known(b)) {
            (Add | Subtract | Or | Without, _, Some(0)) | (Multiply | Divide, _, Some(1)) => {
                return a;
            }
            (Sign, _, Some(1..)) => return a,
            (And | Multiply | Count, _, Some(0)) | (Without, Some(0), _) => Some(0),
            (Add | Multiply | Min | Max | And | Or | Count, Some(_), None) => {
                return self.operate(operator, b, a);
            }
            (Add, Some(a), Some(b)) => a.checked_add(b),
            (Subtract, Some(a), Some(b)) => a.checked_sub(b),
            (Multiply, Some(a), Some(b)) => a.checked_mul(b),
            (Divide, Some(a), Some(b)) => a.checked_div_euclid(b),
            (And, Some(a), Some(b)) => Some(a & b),
            (Or, Some(a), Some(b)) => Some(a | b),
            (Without, Some(a), Some(b)) => Some(a & !b),
            (Only, Some(a), Some(b)) => {
                Some(if (0..SET_BITS as i64).contains(&(a - b)) { 1 << (a - b) } else { 0 })
            }
            _ => None,
        };
        match folded {
            Some(value) => self.constant(value),
            None => self.result(|to| Instruction::Binary(operator, [to, a, b])),
        }
    }

    /// The same for a slot and a constant.
    pub fn operate_constant(&mut self, operator: Operator, a: Slot, b: i64) -> Slot {
        let b = self.constant(b);
        self.operate(operator, a, b)
    }

    /// Has a slot take what an operator makes of two.
    pub fn assign(&mut self, to: Slot, operator: Operator, [a, b]: [Slot; 2]) {
        let written = self.draft.len();
        let value = self.operate(operator, a, b);
        if self.draft.len() > written { self.hand_over(to, value) } else { self.copy(to, value) }
    }

    /// The same where it is the first of them.
    pub fn change(&mut self, slot: Slot, operator: Operator, by: Slot) {
        self.assign(slot, operator, [slot, by]);
    }

    /// Adds a constant to a slot.
    pub fn shift(&mut self, slot: Slot, by: i64) {
        let by = self.constant(by);
        self.change(slot, Operator::Add, by);
    }

    /// 1 if whether two slots are so related is `wanted`, and else 0.
    pub fn holds(&mut self, relation: Relation, slots: [Slot; 2], wanted: bool) -> Slot {
        match self.test(relation, slots, wanted) {
            Ok(test) => self.result(|to| Instruction::Holds(to, test)),
            Err(holds) => self.constant(holds.into()),
        }
    }

    /// `a` where a test is not 0, and else `b`.
    pub fn select(&mut self, test: Slot, [a, b]: [Slot; 2]) -> Slot {
        match self.known(test) {
            Some(0) => b,
            None if a != b => self.result(|to| Instruction::Select([to, test, a, b])),
            _ => a,
        }
    }

    /// `a`, with `b` added where a test is not 0.
    pub fn add_if(&mut self, test: Slot, [a, b]: [Slot; 2]) -> Slot {
        match self.known(test) {
            Some(0) => a,
            Some(_) => self.operate(Operator::Add, a, b),
            None => self.result(|to| Instruction::AddIf([to, test, a, b])),
        }
    }

    /// The sum of two slots, or if the second `is_taken` their difference, kept from a least to a most.
    pub fn bounded(&mut self, [a, b]: [Slot; 2], is_taken: bool, [least, most]: [i64; 2]) -> Slot {
        let fold = if is_taken { i64::checked_sub } else { i64::checked_add };
        let value = self.known(a).zip(self.known(b)).and_then(|(a, b)| fold(a, b));
        if let Some(kept) =
            value.map(|value| value.min(most).max(least)).filter(|&kept| kept < HUGE)
        {
            return self.constant(kept);
        }
        // A bound that a lane cannot hold must be one that it cannot reach.
        [least.max(0), most.min(0)].into_iter().for_each(|bound| self.mention(bound));
        let [a, b] = if self.known(a).is_some() && !is_taken { [b, a] } else { [a, b] };
        self.result(|to| Instruction::Store([to, a, b], is_taken, [least, most]))
    }

    /// The one of some slots whose index is in another.
    pub fn load(&mut self, slots: Vec<Slot>, index: Slot) -> Slot {
        match self.known(index) {
            Some(index) => slots[index as usize],
            None if slots.iter().all(|&slot| slot == slots[0]) => slots[0],
            None => {
                let list = self.list(slots);
                self.result(|to| Instruction::Load(to, list, index))
            }
        }
    }

    /// The same among constants.
    pub fn entry(&mut self, values: impl IntoIterator<Item = i64>, index: Slot) -> Slot {
        let slots = values.into_iter().map(|value| self.constant(value)).collect();
        self.load(slots, index)
    }

    /// Adds a copy to the one of some slots whose index is in another.
    pub fn save(&mut self, slots: Vec<Slot>, index: Slot, from: Slot) {
        match self.known(index) {
            Some(index) => self.copy(slots[index as usize], from),
            None => {
                let list = self.list(slots);
                self.add(Instruction::Save(from, list, index));
            }
        }
    }

    /// Has a slot take the first member of a set that begins at `base`, unless that is empty.
    pub fn first(&mut self, to: Slot, set: Slot, base: usize) {
        match self.known(set) {
            Some(0) => {}
            Some(bits) => self.put(to, base as i64 + i64::from(bits.trailing_zeros())),
            None => self.add(Instruction::First([to, set], base as i64)),
        }
    }

    /// The member at a place in a set that begins at `base`, counting only those `among` some.
    pub fn nth(&mut self, [set, place]: [Slot; 2], among: i64, base: usize) -> Slot {
        let lowest = among.trailing_zeros();
        let span = [lowest, among.ilog2() + 1 - lowest].map(|it| it as u8);
        // Those below the lowest and past the place are not looked at.
        let has_gaps = among.count_ones() < span[1].into();
        let set = if has_gaps { self.operate_constant(Operator::And, set, among) } else { set };
        self.result(|to| Instruction::Nth([to, set, place], span, base as i64))
    }

    /// The index of the first contender whose value is least, or if `is_reversed` greatest. Values
    /// above `most` count as that.
    pub fn least(&mut self, contest: Vec<Contender>, most: i64, is_reversed: bool) -> Slot {
        let bits = contest.iter().map(|one| one.index.max(1).ilog2() + 1).max().unwrap_or(0);
        self.mention((most + 1) << bits);
        contest.iter().for_each(|one| self.mention(one.member.1));
        self.code.contests.push(contest);
        let (contest, keys) =
            (self.code.contests.len() as u32 - 1, [most, -i64::from(is_reversed)]);
        let rank = self.result(|to| Instruction::Least(to, contest, keys, bits as u8));
        self.operate_constant(Operator::And, rank, (1 << bits) - 1)
    }

    /// Adds a slot of each lane that comes here to one of the totals.
    pub fn total(&mut self, total: usize, slot: Slot) {
        self.code.totals = self.code.totals.max(total + 1);
        self.add(Instruction::Total(total as u32, slot));
    }

    /// Has the dice turn to the event of a kind whose index is in a slot.
    pub fn turn_to(&mut self, kind: u32, index: Slot) {
        self.add(Instruction::TurnTo(kind, index));
    }

    /// Any of so many numbers from a lowest. Lanes must be able to hold them all.
    pub fn roll(&mut self, count: Slot, lowest: i64) -> Slot {
        self.mention(lowest);
        self.result(|to| Instruction::Roll([to, count], lowest))
    }

    /// Any number below a count, by the heading of the event that has just been turned to.
    pub fn heading(&mut self, count: Slot) -> Slot {
        self.result(|to| Instruction::Heading([to, count]))
    }
}
