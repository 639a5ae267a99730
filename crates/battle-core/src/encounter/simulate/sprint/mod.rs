//! A fight's steps as flat code, which plays many fights at once with the dice that the steps would
//! roll.
//!
//! [`lowering`] writes the code, a [`Layout`] says where it keeps a position, and a [`Heat`] runs it.

mod heat;
mod layout;
mod lowering;

use std::sync::OnceLock;

use battle_formula::code::{Code, Label, Operand, Slot};
use battle_solve::sampling::Finish;

pub use self::heat::{Outcome, Packs, Pause, Sprinter, Usable};
use self::layout::{Bits, Layout};
use crate::Pair;
use crate::encounter::op::{Offer, Seat, Set};
use crate::encounter::program::Program;
use crate::encounter::register::{LEADER, hp};

/// What a [`Sprint`] does beside playing by script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub keeps_sums: bool,
    /// It stops at each pick of these sides.
    pub coached: Pair<bool>,
}

/// A sprint of each form, made when it is first needed.
#[derive(Debug, Default)]
pub struct Sprints([[[OnceLock<Sprint>; 2]; 2]; 2]);

impl crate::Encounter {
    pub(super) fn sprint(&self, form: Form) -> &Sprint {
        let [sums, first, second] =
            [form.keeps_sums, form.coached[0], form.coached[1]].map(usize::from);
        self.0.sprint.0[sums][first][second]
            .get_or_init(|| lowering::lower(self.program(), self.opening(), form))
    }
}

/// The code, and where it keeps things.
#[derive(Debug)]
pub struct Sprint {
    code: Code,
    start: Label,
    /// By the number that the code stops with.
    errands: Vec<Errand>,
    layout: Layout,
    /// Where each score is left.
    scores: Vec<Operand>,
    /// About the work of one level, beside what its loops spend.
    level_work: u64,
}

/// What the code leaves to the [`Heat`](heat::Heat), which goes through the lanes one by one.
#[derive(Debug)]
enum Errand {
    /// With `None`, it is by who stands.
    Finish(Option<Finish>),
    /// Gives places in the order to a set of fighters, by each row's Initiative.
    LineUp(Bits, Vec<Operand>),
    /// Takes out of the order all who are not in a set.
    CloseRanks(Bits),
    /// The encounter of a run that has this index is to begin, at a label.
    Muster(usize, Label),
    /// Takes up a fight in its middle, and leaves in a slot whose pick it is.
    Resume(Slot),
    /// Leaves in a slot the place of the script's choice, or one past the last.
    Choose(Menu, Slot),
    /// Stops for a coach.
    Ask(Menu),
}

impl Errand {
    /// The slots that it reads or writes, unless that may be any.
    fn slots(&self, layout: &Layout, scores: &[Operand]) -> Option<Vec<Slot>> {
        let terms = |it: &Operand| [it.top, it.bottom];
        Some(match self {
            Self::Finish(_) => {
                let registers = (0..layout.places.len()).map(hp);
                let counts = layout.allowances.into_iter().chain([layout.levels_left, layout.laps]);
                let counts = counts.chain(layout.stands);
                registers
                    .map(|at| at as Slot)
                    .chain(counts)
                    .chain(scores.iter().flat_map(terms))
                    .collect()
            }
            Self::LineUp(present, rolls) => {
                let lists = present.iter().chain(layout.set(Set::InReserve)).chain(&layout.places);
                lists
                    .copied()
                    .chain([LEADER as Slot, layout.place_count])
                    .chain(rolls.iter().flat_map(terms))
                    .collect()
            }
            Self::CloseRanks(present) => {
                present.iter().chain(&layout.places).copied().chain([layout.place_count]).collect()
            }
            Self::Choose(menu, to) => {
                let each =
                    menu.choices.iter().flat_map(|it| [it.weight, it.prefer, [it.gate, *to]]);
                each.flatten().collect()
            }
            Self::Muster(..) => Vec::new(),
            Self::Resume(_) | Self::Ask(_) => return None,
        })
    }
}

/// The moves that one pick is among.
#[derive(Clone, Debug)]
pub struct Menu {
    pub seat: Seat,
    choices: Vec<Choice>,
    /// Where to go with none of them.
    pass: Label,
    /// The kind of event that the pick is.
    kind: u32,
}

/// A move as a menu offers it.
#[derive(Clone, Debug)]
struct Choice {
    offer: Offer,
    /// Those whom it may be aimed at, and unless it is coached, perhaps others outside its pool.
    allowed: Bits,
    /// Is 0 unless it is usable and has a Weight above 0.
    gate: Slot,
    /// Each as a top and a bottom.
    weight: [Slot; 2],
    prefer: [Slot; 2],
    /// The code that aims and makes it.
    stub: Label,
}

impl Program {
    /// Each step has a label, after those that the rules gave.
    fn label_of_step(&self, step: u32) -> Label {
        Label(self.code.labels.len() as u32 + step)
    }
}
