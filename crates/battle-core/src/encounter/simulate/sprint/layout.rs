//! Where a lane keeps a position. Its lists become a slot for each thing that could be in them, so
//! that all lanes can work on them alike.

use battle_formula::code::{Assembler, Label, SET_BITS, Slot};
use smallvec::SmallVec;

use crate::encounter::group::{Group, WORD};
use crate::encounter::op::Set;
use crate::encounter::position::{Pick, Position, Reaction};
use crate::encounter::program::Program;

/// The slots of a set of fighters.
pub type Bits = SmallVec<[Slot; 2]>;

#[derive(Debug)]
pub struct Layout {
    /// By [`Set`]. One that cannot change is constants, and two that cannot differ share their slots.
    sets: Vec<Bits>,
    /// Those who have HP, and those whose `in_reserve` holds. The other sets follow from these.
    pub alive: Bits,
    pub benched: Bits,

    /// By fighter, its place in the order, or the number of fighters if it has none.
    pub places: Vec<Slot>,
    /// How many places there are, and how many of them have come in this round.
    pub place_count: Slot,
    pub cursor: Slot,
    /// By fighter, if picks are secret.
    pub agenda: Vec<Plan>,

    /// Each move that can be a reaction, by its fighter and its index, with its place in the queue.
    pub reactions: Vec<((usize, u32), Ticket)>,
    /// The numbers of the last ticket that was issued, and of the last that was served.
    pub issued: Slot,
    pub served: Slot,
    /// The reaction under way. Its number is its place among the `reactions`, from 1.
    pub reacting: Ticket,
    /// Its owner, if that is able to act only for the time of it.
    pub on_loan: Bits,

    /// Once the fight is over, how many stand on each side.
    pub stands: [Slot; 2],
    pub levels_left: Slot,
    pub laps: Slot,
    /// By fighter, how many it has had.
    pub picks: Vec<Slot>,
    /// What the levels left and the fuel start at.
    pub allowances: [Slot; 2],
}

/// A secret pick.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The highest is made first. It is 0 if there is none.
    pub urgency: Slot,
    /// Twice the move's index, and 1 more if it is forced.
    pub pick: Slot,
    pub targets: Bits,
}

/// A [`Reaction`].
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    /// Is 0 if there is none.
    pub number: Slot,
    /// Is the number of fighters if there is none.
    pub attacker: Slot,
    pub is_posthumous: Slot,
}

/// One slot's worth of a group.
pub fn word_of(group: Group, word: usize) -> i64 {
    let (limb, shift) = (word * SET_BITS / WORD, word * SET_BITS % WORD);
    let pair =
        u128::from(group.0[limb]) | u128::from(group.0.get(limb + 1).copied().unwrap_or(0)) << WORD;
    (pair >> shift) as i64 & ((1 << SET_BITS) - 1)
}

/// The slot and the bit that say whether a fighter is in a set.
pub fn bit_of(fighter: usize, set: &Bits) -> (Slot, i64) {
    (set[fighter / SET_BITS], 1 << (fighter % SET_BITS))
}

/// The group that some slots hold.
#[inline]
pub fn group_in(bits: &Bits, at: impl Fn(Slot) -> i64) -> Group {
    let mut group = Group([at(bits[0]) as u64, 0, 0, 0]);
    for (word, &slot) in bits.iter().enumerate().skip(1) {
        let (limb, pair) = (word * SET_BITS / WORD, (at(slot) as u128) << (word * SET_BITS % WORD));
        group.0[limb..]
            .iter_mut()
            .zip([pair, pair >> WORD])
            .for_each(|(own, more)| *own |= more as u64);
    }
    group
}

impl Layout {
    pub fn new(program: &Program, assembler: &mut Assembler) -> Self {
        let (fighters, traits) = (&program.fighters, program.code.traits);
        let words = fighters.len().div_ceil(SET_BITS);
        let [nobody, everyone] = [Group::NONE, program.everyone()].map(|group| {
            Bits::from_iter((0..words).map(|word| assembler.constant(word_of(group, word))))
        });
        let mut slot = || assembler.slot();
        let mut sets: Vec<Bits> =
            (0..Set::COUNT).map(|_| (0..words).map(|_| slot()).collect()).collect();
        let standing = sets[Set::Standing as usize].clone();
        let has_reserves = fighters.iter().any(|fighter| fighter.own.in_reserve.is_some());
        for (set, is_needed, stand_in) in [
            (Set::Everyone, program.ever_present() != program.everyone(), &everyone),
            (Set::InReserve, has_reserves, &nobody),
            (Set::Able, traits.has_reactions || program.rules.defers_casualties, &standing),
            (Set::Unsettled, traits.settles_falls, &nobody),
        ] {
            if !is_needed {
                sets[set as usize].clone_from(stand_in);
            }
        }
        let [alive, benched, on_loan] =
            [(has_reserves, &standing), (has_reserves, &nobody), (traits.has_reactions, &nobody)]
                .map(|(is_needed, stand_in)| {
                    stand_in.iter().map(|&it| if is_needed { slot() } else { it }).collect()
                });
        let planners = fighters.iter().filter(|_| program.rules.is_simultaneous);
        let agenda = planners
            .map(|_| Plan {
                urgency: slot(),
                pick: slot(),
                targets: (0..words).map(|_| slot()).collect(),
            })
            .collect();
        let mut ticket = || Ticket { number: slot(), attacker: slot(), is_posthumous: slot() };
        let reactions = fighters.iter().enumerate().flat_map(|(at, fighter)| {
            (0..)
                .zip(&fighter.moves)
                .filter(|(_, one)| one.ways.as_reaction)
                .map(move |(index, _)| (at, index))
        });
        let (reactions, reacting) = (reactions.map(|it| (it, ticket())).collect(), ticket());
        Self {
            sets,
            alive,
            benched,
            places: fighters.iter().map(|_| slot()).collect(),
            place_count: slot(),
            cursor: slot(),
            agenda,
            reactions,
            issued: slot(),
            served: slot(),
            reacting,
            on_loan,
            stands: [slot(), slot()],
            levels_left: slot(),
            laps: slot(),
            picks: fighters.iter().map(|_| slot()).collect(),
            allowances: [slot(), slot()],
        }
    }

    pub fn set(&self, set: Set) -> &Bits {
        &self.sets[set as usize]
    }

    /// Copies out the position of a lane that is at a step, all but that step.
    pub fn show(
        &self,
        program: &Program,
        at: impl Fn(Slot) -> i64 + Copy,
        (step, links): (u32, &[Label]),
        position: &mut Position,
    ) {
        position.registers[..program.registers.len()]
            .iter_mut()
            .zip(0..)
            .for_each(|(value, slot)| *value = at(slot));
        Set::ALL.into_iter().for_each(|set| position.put(set, group_in(self.set(set), at)));

        position.cursor = at(self.cursor) as u16;
        position.order.clear();
        position.order.resize(at(self.place_count) as usize, 0);
        for (fighter, &place) in self.places.iter().enumerate() {
            position
                .order
                .get_mut(at(place) as usize)
                .into_iter()
                .for_each(|own| *own = fighter as u8);
        }

        position.returns.clear();
        let caller = |&step: &u32| {
            Some(links[program.code.routine_of(step)?].0 - program.label_of_step(0).0)
        };
        position.returns.extend(std::iter::successors(Some(step), caller).skip(1));
        position.returns.reverse();

        position.agenda.clear();
        for (fighter, plan) in
            self.agenda.iter().enumerate().filter(|(_, plan)| at(plan.urgency) > 0)
        {
            let (pick, targets) = (at(plan.pick) as u32, group_in(&plan.targets, at));
            position
                .agenda
                .push((fighter as u8, Pick { index: pick / 2, targets, is_forced: pick % 2 == 1 }));
        }
        if !position.returns.is_empty() {
            position
                .agenda
                .sort_by_key(|&(fighter, _)| at(self.agenda[usize::from(fighter)].urgency));
        }

        let reaction = |(fighter, index): (usize, u32), ticket: Ticket, is_on_loan| Reaction {
            fighter: fighter as u8,
            index,
            attacker: Some(at(ticket.attacker))
                .filter(|&it| it < program.fighters.len() as i64)
                .map(|it| it as u8),
            is_posthumous: at(ticket.is_posthumous) != 0,
            is_on_loan,
        };
        let mut waiting: Vec<_> =
            self.reactions.iter().filter(|(_, ticket)| at(ticket.number) != 0).collect();
        waiting.sort_by_key(|(_, ticket)| at(ticket.number));
        position.queue.clear();
        position
            .queue
            .extend(waiting.into_iter().map(|&(own, ticket)| reaction(own, ticket, false)));
        position.reaction = (at(self.reacting.number) as usize).checked_sub(1).map(|place| {
            reaction(
                self.reactions[place].0,
                self.reacting,
                self.on_loan.iter().any(|&word| at(word) != 0),
            )
        });
    }
}
