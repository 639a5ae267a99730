//! Code for a pick by script: each offer notes whether its move is liked, and the choice then jumps
//! to one of those, a Prefer at a time.

use std::cmp::Reverse;

use battle_formula::code::{Label, Operator, Relation, Slot, is_whole};
use battle_formula::{Node, Number};
use battle_solve::fraction::checked_lcm;

use super::Lowering;
use crate::encounter::group::Group;
use crate::encounter::op::{Offer, Op, Pool, Seat, Set};
use crate::encounter::register::{OFFERED, TARGET};
use crate::encounter::simulate::sprint::{Bits, Choice, Errand, Menu};
use crate::encounter::summary::Exit;

/// The most that a menu's Weights, or its Prefers, are multiplied by to make them whole.
const MOST_SCALE: u64 = 1 << 16;

/// A menu that is being written.
pub struct Draft {
    menu: Menu,
    /// The step of each choice.
    steps: Vec<u32>,
    /// What makes all its Weights whole, and all its Prefers. Without them, each lane picks alone.
    scales: Option<[i64; 2]>,
    /// Some Prefer is a formula.
    is_contested: bool,
    /// Some step asks whether anything has been offered.
    notes_offers: bool,
}

/// No lane is in two menus at once, so the offers at the same place in each share their slots.
#[derive(Clone)]
pub struct Shelf {
    allowed: Bits,
    /// Each a top and a bottom.
    weight: [Slot; 2],
    prefer: [Slot; 2],
}

impl Shelf {
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.allowed.iter().copied().chain(self.weight).chain(self.prefer)
    }
}

/// The Weight and the Prefer of a forced offer, which is never usable beside another.
static FORCED_SCRIPT: [Node; 2] = [Node::whole(1), Node::whole(0)];

impl<'p> Lowering<'p> {
    fn shelf(&mut self, place: usize) -> Shelf {
        while self.shelves.len() <= place {
            let allowed = self.spare.iter().map(|_| self.assembler.slot()).collect();
            let [weight, prefer] = [(); 2].map(|()| [(); 2].map(|()| self.assembler.slot()));
            self.shelves.push(Shelf { allowed, weight, prefer });
        }
        self.shelves[place].clone()
    }

    /// An offer's Weight and Prefer.
    fn script(&self, offer: Offer) -> [&'p Node; 2] {
        let one = &self.program.fighters[offer.fighter].moves[offer.index as usize];
        if offer.is_forced {
            FORCED_SCRIPT.each_ref()
        } else {
            [&one.weight.node, &one.prefer.node]
        }
    }

    pub fn open_menu(&mut self, first: u32, seat: Seat) {
        let (program, kind, picks) =
            (self.program, self.pick_kinds[seat.fighter], self.layout.picks[seat.fighter]);
        let ops = (first..).zip(&program.code.ops[first as usize..]);
        let ops = ops.take_while(|(_, op)| !matches!(op, Op::Choose(_)));
        let scripts = ops.clone().filter_map(|(_, op)| {
            if let Op::Offer(it) = op { Some(self.script(*it)) } else { None }
        });
        let scripts: Vec<_> = scripts.collect();
        let [weights, prefers] =
            [0, 1].map(|cell| scale(scripts.iter().map(|script| script[cell])));
        let mut draft = Draft {
            menu: Menu { seat, choices: Vec::new(), pass: self.assembler.entry_label(), kind },
            steps: Vec::new(),
            scales: weights.zip(prefers).map(Into::into),
            is_contested: scripts.iter().any(|[_, prefer]| terms(prefer).is_none()),
            notes_offers: ops.clone().any(|(_, op)| matches!(op, Op::Put(OFFERED, _))),
        };
        self.assembler.shift(picks, 1);
        self.assembler.turn_to(kind, picks);
        let mut furthest = first;
        for (step, op) in ops {
            if let Op::Offer(offer) = *op {
                let choice = self.choice(offer, &draft, furthest > step);
                draft.menu.choices.push(choice);
                draft.steps.push(step);
            }
            program.exits(op, &mut |exit| {
                if let Exit::To(label) = exit {
                    furthest = furthest.max(program.code.at(label));
                }
            });
        }
        self.draft = Some(draft);
    }

    /// Gives an offer its slots, and clears those that it may not write.
    fn choice(&mut self, offer: Offer, draft: &Draft, may_be_skipped: bool) -> Choice {
        let (shelf, script) = (self.shelf(draft.steps.len()), self.script(offer));
        let [weight, prefer] = [(script[0], shelf.weight), (script[1], shelf.prefer)].map(
            |(cell, room)| match terms(cell) {
                Some(terms) => terms.map(|term| self.assembler.constant(term)),
                None if is_whole(cell) => [room[0], self.assembler.constant(1)],
                None => room,
            },
        );
        let is_sure = self.is_sure(offer);
        // With a constant script, the targets themselves say whether the move is liked.
        let gate = match (self.assembler.known(weight[0]), &self.words(offer.pool.0)[..]) {
            (Some(..=0), _) => self.assembler.constant(0),
            (Some(_), _) if draft.is_contested => shelf.weight[0],
            (Some(_), _) if is_sure && !may_be_skipped => self.assembler.constant(1),
            (Some(_), [(only, _)]) if !is_sure => shelf.allowed[*only],
            _ => shelf.weight[0],
        };
        if gate == shelf.weight[0] {
            self.assembler.put(gate, 0);
        }
        if may_be_skipped && (shelf.allowed.contains(&gate) || self.is_coached(offer.fighter)) {
            self.fill(&shelf.allowed, Group::NONE);
        }
        Choice {
            offer,
            allowed: if is_sure { self.layout.set(offer.pool.1).clone() } else { shelf.allowed },
            gate,
            weight,
            prefer,
            stub: self.assembler.entry_label(),
        }
    }

    /// Whether an offer is sure to have a target, so that none need be listed until it is chosen. Unless
    /// casualties wait, whoever picks is standing, and so is some foe.
    fn is_sure(&self, Offer { fighter, pool: Pool(among, set), .. }: Offer) -> bool {
        let foes = self.program.sides[self.program.fighters[fighter].side.foe()].members;
        matches!(set, Set::Standing | Set::Everyone)
            && (among.has(fighter) || (foes - among).is_empty())
            && !self.program.rules.defers_casualties
            && !self.is_coached(fighter)
    }

    fn is_shut(&self, choice: &Choice) -> bool {
        self.assembler.known(choice.gate) == Some(0)
    }

    fn is_coached(&self, fighter: usize) -> bool {
        self.form.coached[self.program.fighters[fighter].side]
    }

    /// Whether the next offer after a step is sure to make no difference, being of a move with no Weight.
    pub fn is_offer_idle(&self, step: u32) -> bool {
        self.draft.as_ref().is_some_and(|Draft { menu, steps, notes_offers, .. }| {
            let next = menu.choices.get(steps.partition_point(|&it| it < step));
            let is_shut = next.is_some_and(|it| {
                self.is_shut(it)
                    && !self.program.fighters[it.offer.fighter].moves[it.offer.index as usize]
                        .aim
                        .is_weighed
            });
            is_shut && !notes_offers && !self.is_coached(menu.seat.fighter)
        })
    }

    pub fn offer(&mut self, step: u32, offer: Offer) {
        let Some(Draft { menu, steps, notes_offers, .. }) =
            self.draft.as_ref().filter(|_| !self.is_offer_idle(step))
        else {
            return;
        };
        let notes_offers = *notes_offers;
        let Choice { allowed, gate, weight, prefer, .. } =
            menu.choices[steps.partition_point(|&it| it < step)].clone();
        let one = &self.program.fighters[offer.fighter].moves[offer.index as usize];
        let (among, end) = (offer.pool.0, self.assembler.label());
        let is_weighed = self.assembler.known(gate).is_none() && !allowed.contains(&gate);
        if !self.is_sure(offer) {
            self.gather(&allowed, among, self.layout.set(offer.pool.1));
            if is_weighed || notes_offers {
                self.jump_if_anyone(among, &allowed, false, end);
            }
        }
        if notes_offers {
            self.assembler.put(OFFERED as Slot, 1);
        }
        if is_weighed {
            if !offer.is_forced && (one.weight.mentions(TARGET) || one.prefer.mentions(TARGET)) {
                self.aim_move(one, (among, &allowed), false);
            }
            let zero = self.assembler.constant(0);
            self.work_out(weight, &one.weight.node);
            self.assembler.assign(gate, Operator::Max, [weight[0], zero]);
            if self.assembler.known(prefer[0]).is_none() {
                self.assembler.jump_on(Relation::Equal, [gate, zero], true, end);
                self.work_out(prefer, &one.prefer.node);
            }
        }
        self.assembler.place(end);
    }

    /// Leaves a cell's value in some slots, unless those are constants.
    fn work_out(&mut self, [top, bottom]: [Slot; 2], cell: &Node) {
        if self.assembler.known(top).is_none() {
            let mut room = self.assembler.whole(top);
            room.bottom = bottom;
            self.assembler.leave_in(room, cell);
        }
    }

    pub fn choose(&mut self, step: u32) {
        let Some(Draft { menu, scales, is_contested, .. }) = self.draft.take() else { return };
        if self.is_coached(menu.seat.fighter) {
            self.errand(Errand::Ask(menu.clone()));
        }
        let mut liked = Vec::from_iter(menu.choices.iter().filter(|choice| !self.is_shut(choice)));
        match scales {
            None => {
                let chosen = self.assembler.temporary();
                self.errand(Errand::Choose(menu.clone(), chosen));
                self.assembler
                    .jump_by(chosen, menu.choices.iter().map(|it| it.stub).chain([menu.pass]));
            }
            Some([weights, prefers]) if is_contested => {
                self.keep_preferred(&liked, prefers);
                self.choose_among(&liked, weights);
            }
            Some([weights, _]) => {
                let tier = |it: &Choice| {
                    (
                        it.offer.is_forced.then_some(it.offer.index),
                        self.script(it.offer)[1].number(),
                    )
                };
                liked.sort_by_key(|choice| Reverse(tier(choice)));
                let tiers: Vec<_> = liked.chunk_by(|a, b| tier(a) == tier(b)).collect();
                tiers.into_iter().for_each(|tier| self.choose_among(tier, weights));
            }
        }
        self.settle_on(&menu, None, (menu.pass, step));
        menu.choices.iter().for_each(|it| self.settle_on(&menu, Some(it), (it.stub, step)));
    }

    /// A Weight or a Prefer, times what makes it whole.
    fn scaled(&mut self, [top, bottom]: [Slot; 2], scale: i64) -> Slot {
        let factor = scale / self.assembler.known(bottom).unwrap_or(1);
        self.assembler.operate_constant(Operator::Multiply, top, factor)
    }

    /// Shuts the gates of all but those with the highest Prefer.
    fn keep_preferred(&mut self, choices: &[&Choice], scale: i64) {
        let (lowest, zero) = (self.assembler.lowest(), self.assembler.constant(0));
        let prefers = choices.iter().map(|choice| {
            let prefer = self.scaled(choice.prefer, scale);
            self.assembler.select(choice.gate, [prefer, lowest])
        });
        let prefers: Vec<_> = prefers.collect();
        let highest =
            prefers.iter().copied().reduce(|a, b| self.assembler.operate(Operator::Max, a, b));
        for (choice, prefer) in choices.iter().zip(prefers) {
            let is_less =
                self.assembler.holds(Relation::Less, [prefer, highest.unwrap_or(lowest)], true);
            let gate = self.assembler.select(is_less, [zero, choice.gate]);
            self.assembler.hand_over(choice.gate, gate);
        }
    }

    /// Jumps to one of some choices by their Weights, unless none is liked.
    fn choose_among(&mut self, choices: &[&Choice], scale: i64) {
        if let [only] = choices {
            return self.assembler.jump_on_constant(
                Relation::Equal,
                (only.gate, 0),
                false,
                only.stub,
            );
        }
        let mut total = self.assembler.constant(0);
        let reached = choices.iter().map(|choice| {
            let weight = self.scaled(choice.weight, scale);
            total = self.assembler.add_if(choice.gate, [total, weight]);
            total
        });
        let (reached, mark) = (reached.collect::<Vec<_>>(), self.assembler.heading(total));
        for (choice, reached) in choices.iter().zip(reached) {
            match reached == total && self.assembler.known(choice.gate).is_some() {
                true => self.assembler.jump(choice.stub),
                false => self.assembler.jump_on(Relation::Less, [mark, reached], true, choice.stub),
            }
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
        self.assembler.release();
        let follow = fighter.own.follow.filter(|_| !seat.is_secret && seat.menu == part.seat.menu);
        follow.into_iter().for_each(|follow| self.assembler.put(follow as Slot, 0));
        let Some(&Choice { offer, ref allowed, .. }) = choice else {
            return self.assembler.jump(after);
        };
        self.aim_move(&fighter.moves[offer.index as usize], (offer.pool.0, allowed), true);
        if seat.is_secret {
            self.plan(offer);
            self.assembler.jump(after);
        } else {
            self.make(offer, step);
        }
    }
}

/// The top and the bottom of a constant.
fn terms(cell: &Node) -> Option<[i64; 2]> {
    let (top, bottom) = cell.number().map(Number::parts)?;
    Some([top.try_into().ok()?, bottom.try_into().ok()?])
}

/// What makes all of some cells whole, if that is known beforehand.
fn scale<'n>(mut cells: impl Iterator<Item = &'n Node>) -> Option<i64> {
    let scale = cells.try_fold(1, |scale: u64, cell| {
        let bottom = if is_whole(cell) { 1 } else { terms(cell)?[1] as u64 };
        checked_lcm(scale, bottom).filter(|&scale| scale <= MOST_SCALE)
    });
    scale.map(|scale| scale as i64)
}
