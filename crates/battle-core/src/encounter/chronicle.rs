//! What happens within one level, kept apart by the move or the trigger that does it.

use battle_formula::Value;

use super::group::Group;
use super::op::{Cause, Op, Set, Test};
use super::path::{Interrupt, Path};
use super::program::{Holds, Program};
use super::register::INCOMING;
use super::step::Next;

/// Triggers can set each other off for ever, and nobody would read further.
pub const MAX_BEATS: usize = 200;

/// The row of Moves that some steps were written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Author {
    pub fighter: usize,
    pub row: Row,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    /// By its index among its fighter's.
    Move(u32),
    /// By its account, which Before has none of.
    Trigger { account: Option<u32>, is_of_a_hit: bool },
}

/// All that one move or trigger does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Act {
    pub author: Author,
    pub struck: Group,
    /// By register, ascending: what was added to it, or the text that was put in it.
    pub changes: Vec<(usize, i64)>,
    /// The moves that it queues as reactions.
    pub readied: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Beat {
    Act(Act),
    /// How many cards of each move come into a fighter's hand, or leave it unplayed.
    Cards {
        fighter: usize,
        is_draw: bool,
        counts: Vec<(usize, i64)>,
    },
    Fall(usize),
    Swap {
        out: usize,
        into: usize,
    },
    /// The encounter of a run that has this index begins.
    Leg(usize),
}

/// It holds sums and not single steps, so that ways which would be told alike are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Chronicle(pub Vec<Beat>);

/// Keeps a list ascending and free of zeros.
fn add_to(sums: &mut Vec<(usize, i64)>, key: usize, amount: i64) {
    match sums.binary_search_by_key(&key, |sum| sum.0) {
        Ok(at) if sums[at].1 == -amount => _ = sums.remove(at),
        Ok(at) => sums[at].1 = sums[at].1.saturating_add(amount),
        Err(at) => sums.insert(at, (key, amount)),
    }
}

impl Chronicle {
    /// The HP that the moves themselves take and give.
    pub fn hp_moved(&self, program: &Program) -> u64 {
        let changes = self.0.iter().flat_map(|beat| match beat {
            Beat::Act(Act { author: Author { row: Row::Move(_), .. }, changes, .. }) => {
                &changes[..]
            }
            _ => &[],
        });
        let of_hp =
            changes.filter(|(index, _)| matches!(program.registers[*index].holds, Holds::Hp(_)));
        of_hp.map(|(_, amount)| amount.unsigned_abs()).sum()
    }

    /// A move and the `hit` triggers between its strikes are each told once.
    fn act_of(&mut self, author: Author) -> &mut Act {
        let is_interleaved = !matches!(author.row, Row::Trigger { is_of_a_hit: false, .. });
        let is_own = |beat: &Beat| matches!(beat, Beat::Act(act) if act.author == author);
        let known = self.0.iter().rposition(is_own);
        let at = known.filter(|at| is_interleaved || at + 1 == self.0.len()).unwrap_or_else(|| {
            let (changes, readied) = Default::default();
            self.0.push(Beat::Act(Act { author, struck: Group::NONE, changes, readied }));
            self.0.len() - 1
        });
        match &mut self.0[at] {
            Beat::Act(act) => act,
            _ => unreachable!("an act was found or added"),
        }
    }

    fn move_cards(&mut self, owner: usize, (card, change): (usize, i64)) {
        let (is_gain, count) = (change > 0, change.abs());
        match self.0.last_mut() {
            Some(Beat::Cards { fighter, is_draw, counts })
                if (*fighter, *is_draw) == (owner, is_gain) =>
            {
                add_to(counts, card, count);
            }
            _ => self.0.push(Beat::Cards {
                fighter: owner,
                is_draw: is_gain,
                counts: vec![(card, count)],
            }),
        }
    }

    /// Notes that a step has changed a register.
    fn change(
        &mut self,
        program: &Program,
        (author, op): (Author, &Op),
        index: usize,
        [old, new]: [i64; 2],
    ) {
        let (register, moves) =
            (&program.registers[index], &program.fighters[author.fighter].moves);
        let card = moves.iter().position(|one| one.cards.is_some_and(|piles| piles.hand == index));
        let is_stated = matches!(op, Op::Assign(one) if one.cause != Cause::Rule);
        let is_news = match register.holds {
            _ if index == INCOMING => is_stated,
            // What the rules count for themselves is no news.
            Holds::Counter if !is_stated => false,
            _ => register.label.is_some(),
        };
        // A card that is played leaves the hand by a subtraction, and needs no word.
        if let Some(card) = card.filter(|_| new > old || matches!(op, Op::Put(..))) {
            self.move_cards(author.fighter, (card, new - old));
        } else if is_news && register.holds == Holds::Text {
            let changes = &mut self.act_of(author).changes;
            changes.retain(|change| change.0 != index);
            add_to(changes, index, new);
        } else if is_news {
            add_to(&mut self.act_of(author).changes, index, new.saturating_sub(old));
        }
        if let (Holds::Hp(fighter), 0) = (register.holds, new) {
            self.0.push(Beat::Fall(fighter));
        }
    }
}

impl Program {
    /// [`Program::step`] on a path that keeps a chronicle.
    #[cold]
    pub(super) fn chronicled_step(
        &self,
        op: &Op,
        path: &mut Path,
        value: Value,
    ) -> Result<Next, Interrupt> {
        let (before, authors) = (&path.position, &self.code.authors);
        let place = authors.partition_point(|(steps, _)| steps.end <= before.step as usize);
        let author = authors.get(place).filter(|(steps, _)| steps.start <= before.step as usize);
        let written = match op {
            Op::Assign(assignment) => Some(assignment.slot.register(&before.registers)),
            Op::Put(index, _) => Some(*index),
            _ => None,
        };
        let (old, benched) =
            (written.map(|index| before.registers[index]), before.set(Set::InReserve));

        let next = self.plain_step(op, path, value)?;
        let (after, chronicle) =
            (&path.position, path.strikes.as_mut().and_then(|it| it.chronicle.as_mut()));
        let Some(chronicle) = chronicle.filter(|it| it.0.len() < MAX_BEATS) else {
            return Ok(next);
        };
        match (op, author.map(|(_, author)| *author)) {
            (&Op::Muster(leg), _) => chronicle.0.push(Beat::Leg(leg)),
            (&Op::Swap(out, _), _) => {
                let comer = (benched - after.set(Set::InReserve)).first();
                chronicle.0.extend(comer.map(|into| Beat::Swap { out, into }));
            }
            (Op::Count(_), Some(author @ Author { row: Row::Move(_), .. })) => {
                _ = chronicle.act_of(author)
            }
            (Op::JumpIf(Test::Lands(..), ..), Some(author)) => {
                let act = chronicle.act_of(author);
                act.struck = act.struck | Group::one(after.target());
            }
            (&Op::Queue(_, index, _), Some(author)) => {
                let readied = &mut chronicle.act_of(author).readied;
                if !readied.contains(&index) {
                    readied.push(index);
                }
            }
            (_, Some(author)) => {
                if let Some((index, old)) =
                    written.zip(old).filter(|&(at, old)| after.registers[at] != old)
                {
                    chronicle.change(self, (author, op), index, [old, after.registers[index]]);
                }
            }
            (_, None) => {}
        }
        Ok(next)
    }
}
