//! Code that calls for settling, only in the lanes in which something has happened.
//!
//! Few lanes need it at any one step. Where it may run reactions, they therefore put it off to the end of
//! the sweep, and share it with those from all the other steps.

use battle_formula::code::{Assembler, Label, Relation, Slot};

use super::Lowering;
use crate::encounter::op::Op;

pub struct Settlers {
    /// Is 0 if nothing has happened that needs settling.
    pub stirred: Slot,
    /// The code that they share.
    shared: Label,
    /// The steps that they go on from, where `None` is the end of a turn, and the slot of which it is.
    ways_on: Vec<Option<Label>>,
    way_on: Slot,
}

impl Settlers {
    pub fn new(assembler: &mut Assembler) -> Self {
        Self {
            stirred: assembler.slot(),
            shared: assembler.label(),
            ways_on: Vec::new(),
            way_on: assembler.slot(),
        }
    }
}

impl Lowering<'_> {
    /// Notes that something needs settling, in a fight that has such a thing.
    pub fn stir(&mut self) {
        let traits = self.program.code.traits;
        if traits.has_reactions || traits.settles_falls {
            self.assembler.put(self.settlers.stirred, 1);
        }
    }

    pub fn settle(&mut self, step: u32) {
        let (program, code, after) =
            (self.program, &self.program.code, self.program.label_of_step(step + 1));
        self.assembler.jump_on_constant(Relation::Equal, (self.settlers.stirred, 0), true, after);
        // A coach must see the calls as they are.
        let is_shared = code.traits.has_reactions
            && !program.rules.is_simultaneous
            && self.form.coached == [false; 2];
        if !is_shared || code.routine_of(step).is_some() {
            return self.call(code.settling, after);
        }
        let Settlers { shared, ways_on, way_on, .. } = &mut self.settlers;
        let own = Some(after).filter(|_| !matches!(code.ops[step as usize + 1], Op::NextTurn));
        let known = ways_on.iter().position(|&other| other == own);
        self.assembler.put(*way_on, known.unwrap_or(ways_on.len()) as i64);
        ways_on.extend(known.is_none().then_some(own));
        self.assembler.jump(*shared);
    }

    /// Writes the settling that the steps so far share. Lanes whose turn is then over go on, with all
    /// that come from above.
    pub fn settle_together(&mut self) {
        let Settlers { shared, ways_on, way_on, .. } = &mut self.settlers;
        let (ways_on, way_on) = (std::mem::take(ways_on), *way_on);
        let [next, settled, end] = [(); 3].map(|()| self.assembler.label());
        self.assembler.jump(end);
        self.assembler.place(std::mem::replace(shared, next));
        if !ways_on.is_empty() {
            self.call(self.program.code.settling, settled);
            self.assembler.place(settled);
            self.assembler.by_case(way_on, &ways_on, |assembler, to| {
                to.iter().for_each(|&to| assembler.jump_later(to))
            });
        }
        self.assembler.place(end);
    }
}
