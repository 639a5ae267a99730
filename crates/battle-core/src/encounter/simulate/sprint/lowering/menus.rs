//! Code for a pick by script: each offer notes whether its move is liked, and the choice then jumps
//! to one of those, a Prefer at a time.

use battle_formula::code::{Label, Slot};

use super::Lowering;
use super::sets::words;
use crate::encounter::formula::Formula;
use crate::encounter::op::{Offer, Op, Seat};
use crate::encounter::register::{FORCED, OFFERED, TARGET};
use crate::encounter::simulate::sprint::{Choice, Host, Menu, float};
use crate::encounter::summary::Exit;

/// A menu that is being written.
pub struct Draft {
    menu: Menu,
    /// The step of each choice.
    steps: Vec<u32>,
    /// If any Prefer is a formula, the slot of the highest so far.
    highest: Option<Slot>,
    /// Some step asks whether anything has been offered.
    notes_offers: bool,
}

/// No two menus are open at once, so the offers at the same place in each share their slots.
#[derive(Default)]
pub struct Shelves(Vec<Shelf>);

#[derive(Clone, Copy)]
struct Shelf {
    allowed: Slot,
    gate: Slot,
    prefer: Slot,
    /// The sum of the Weights up to here.
    reached: Slot,
}

impl Lowering<'_> {
    fn shelf(&mut self, place: usize) -> Shelf {
        while self.shelves.0.len() <= place {
            let sizes = [self.sets.words(), 1, 1, 1];
            let [allowed, gate, prefer, reached] = sizes.map(|size| self.assembler.slots(size));
            self.shelves.0.push(Shelf { allowed, gate, prefer, reached });
        }
        self.shelves.0[place]
    }

    /// An offer's Weight and Prefer as floats, if they are constants. A forced offer is never usable
    /// beside another.
    fn script(&self, offer: Offer) -> [Option<i64>; 2] {
        if offer.is_forced {
            return [float(1, 1), Some(i64::MAX - i64::from(offer.index))];
        }
        let one = &self.program.fighters[offer.fighter].moves[offer.index as usize];
        [&one.weight, &one.prefer].map(|cell| {
            let (top, bottom) = cell.node.number()?.parts();
            float(top.try_into().ok()?, bottom.try_into().ok()?)
        })
    }

    pub fn open_menu(&mut self, first: u32, seat: Seat) {
        let (program, first_event) = (self.program, self.first_events[seat.fighter]);
        let ops = (first..).zip(&program.code.ops[first as usize..]);
        let ops = ops.take_while(|(_, op)| !matches!(op, Op::Choose(_)));
        let has_formulas = ops
            .clone()
            .any(|it| matches!(it.1, Op::Offer(offer) if self.script(*offer)[1].is_none()));
        let mut draft = Draft {
            menu: Menu { seat, choices: Vec::new(), pass: self.assembler.label(), first_event },
            steps: Vec::new(),
            highest: has_formulas.then(|| self.assembler.slot()),
            notes_offers: ops.clone().any(|(_, op)| matches!(op, Op::Put(OFFERED, _))),
        };
        self.assembler.host(Host::TurnTo(self.slots.picks + seat.fighter as Slot, 1, first_event));
        draft.highest.into_iter().for_each(|highest| self.assembler.put(highest, i64::MIN));
        let mut furthest = first;
        for (step, op) in ops {
            program.exits(op, &mut |exit| {
                if let Exit::To(label) = exit {
                    furthest = furthest.max(program.code.at(label));
                }
            });
            if let Op::Offer(offer) = *op {
                let choice = self.choice(offer, &draft, furthest > step);
                draft.menu.choices.push(choice);
                draft.steps.push(step);
            }
        }
        self.draft = Some(draft);
    }

    /// Gives an offer its slots, and clears those that it may not write.
    fn choice(&mut self, offer: Offer, draft: &Draft, may_be_skipped: bool) -> Choice {
        let (shelf, [weight, prefer]) = (self.shelf(draft.steps.len()), self.script(offer));
        let mut words = words(offer.pool.0).map(|(at, _)| shelf.allowed + at);
        let only_word = words.next().filter(|_| words.next().is_none());
        // With a constant script, the targets themselves say whether the move is liked.
        let (gate, weight) = match (only_word, weight.filter(|_| draft.highest.is_none())) {
            (_, Some(..=0)) => (self.assembler.constant(0), self.assembler.constant(0)),
            (Some(word), Some(weight)) => (word, self.assembler.constant(weight)),
            _ => (shelf.gate, shelf.gate),
        };
        if gate == shelf.gate {
            self.assembler.put(gate, 0);
        }
        if may_be_skipped && (Some(gate) == only_word || self.is_coached(offer.fighter)) {
            (0..self.sets.words() as Slot).for_each(|at| self.assembler.put(shelf.allowed + at, 0));
        }
        let prefer = prefer.map_or(shelf.prefer, |prefer| self.assembler.constant(prefer));
        Choice { offer, allowed: shelf.allowed, gate, weight, prefer, stub: self.assembler.label() }
    }

    fn is_coached(&self, fighter: usize) -> bool {
        self.form.coached[self.program.fighters[fighter].side]
    }

    pub fn offer(&mut self, step: u32, offer: Offer) {
        let Some(Draft { ref menu, ref steps, highest, notes_offers }) = self.draft else { return };
        let Choice { allowed, gate, weight, prefer, .. } =
            menu.choices[steps.partition_point(|&it| it < step)];
        let one = &self.program.fighters[offer.fighter].moves[offer.index as usize];
        let (among, end) = (offer.pool.0, self.assembler.label());
        let is_weighed = self.assembler.known(weight).is_none();
        self.gather(allowed, among, self.set(offer.pool.1));
        if is_weighed || notes_offers {
            self.unless_anyone(among, allowed, end);
        }
        if notes_offers {
            self.assembler.put(OFFERED as Slot, 1);
        }
        if is_weighed {
            if !offer.is_forced && (one.weight.mentions(TARGET) || one.prefer.mentions(TARGET)) {
                self.aim_move(one, (among, allowed), false);
            }
            let zero = self.assembler.constant(0);
            match self.script(offer)[0] {
                Some(weight) => self.assembler.put(gate, weight.max(0)),
                None => {
                    self.float(gate, &one.weight);
                    self.assembler.raise(gate, zero);
                }
            }
            if let Some(highest) = highest {
                self.assembler.jump_if_any(gate, u64::MAX, false, end);
                if self.assembler.known(prefer).is_none() {
                    self.float(prefer, &one.prefer);
                }
                self.assembler.raise(highest, prefer);
            }
        }
        self.assembler.place(end);
    }

    fn float(&mut self, to: Slot, formula: &Formula) {
        let value = self.assembler.value(&formula.node);
        let value = self.assembler.number(value);
        self.assembler.host(Host::Float([to, value.top, value.bottom]));
    }

    pub fn choose(&mut self, step: u32) {
        let Some(Draft { menu, highest, .. }) = self.draft.take() else { return };
        let mut liked = menu.choices.clone();
        liked.retain(|choice| self.assembler.known(choice.gate).is_none());
        if let Some(highest) = highest {
            for choice in &liked {
                let kept = self.assembler.label();
                self.assembler.jump_if_less([choice.prefer, highest], false, kept);
                self.assembler.put(choice.gate, 0);
                self.assembler.place(kept);
            }
        }
        if self.is_coached(menu.seat.fighter) {
            self.assembler.host(Host::Ask(Box::new(menu.clone())));
        }
        let tier =
            |choice: &Choice| self.assembler.known(choice.prefer).filter(|_| highest.is_none());
        liked.sort_by_key(|choice| std::cmp::Reverse(tier(choice)));
        let tiers: Vec<_> = liked.chunk_by(|a, b| tier(a) == tier(b)).collect();
        tiers.into_iter().for_each(|tier| self.choose_among(tier));
        self.settle_on(&menu, None, (menu.pass, step));
        menu.choices.iter().for_each(|it| self.settle_on(&menu, Some(it), (it.stub, step)));
    }

    /// Jumps to one of some choices by their Weights, unless none is liked.
    fn choose_among(&mut self, choices: &[Choice]) {
        if let [only] = choices {
            return self.assembler.jump_if_any(only.gate, u64::MAX, true, only.stub);
        }
        let mut total = self.assembler.constant(0);
        for (place, choice) in choices.iter().enumerate() {
            let before = std::mem::replace(&mut total, self.shelf(place).reached);
            self.assembler.host(Host::Weigh([total, before, choice.gate, choice.weight]));
        }
        self.assembler.host(Host::Heading([self.spare, total]));
        for (place, choice) in choices.iter().enumerate() {
            let reached = self.shelf(place).reached;
            self.assembler.jump_if_less([self.spare, reached], true, choice.stub);
        }
    }

    /// The code that makes one choice, or else passes.
    fn settle_on(
        &mut self,
        Menu { seat, .. }: &Menu,
        choice: Option<&Choice>,
        (label, step): (Label, u32),
    ) {
        let (program, after) = (self.program, self.program.label_of_step(step + 1));
        let (fighter, part) = (&program.fighters[seat.fighter], &program.code.parts[seat.fighter]);
        self.assembler.place(label);
        let follow = fighter.own.follow.filter(|_| !seat.is_secret && seat.menu == part.seat.menu);
        follow.into_iter().for_each(|follow| self.assembler.put(follow as Slot, 0));
        let Some(&Choice { offer, allowed, .. }) = choice else {
            return self.assembler.jump(after);
        };
        let one = &fighter.moves[offer.index as usize];
        self.aim_move(one, (offer.pool.0, allowed), true);
        if seat.is_secret {
            self.assembler.host(Host::Plan(Box::new(offer), one.aim.count > 1));
            return self.assembler.jump(after);
        }
        if one.cards.is_some() {
            self.assembler.put(FORCED as Slot, offer.is_forced.into());
        }
        self.call(part.moves[offer.index as usize], step);
    }
}
