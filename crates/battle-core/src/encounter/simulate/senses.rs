//! A pick and its options as sparse lists of numbers, for a learner that knows nothing of fights.
//!
//! They hold only what both sides may see: no die that is yet to be rolled, no order of a deck, and
//! none of the other side's secret picks.

use std::collections::BTreeSet;
use std::ops::Range;

use battle_solve::learning::Inputs;
use battle_solve::sampling::{CutOff, Luck};
use smallvec::SmallVec;

use super::{Coach, Offer, Turn};
use crate::encounter::Encounter;
use crate::encounter::group::Group;
use crate::encounter::op::Set;
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::{CLOCK, LEG, LEVEL, ROUND, hp};
use crate::encounter::summary::Sight;

/// The fights that show what values each register takes, and how far each is followed.
const SAMPLED_FIGHTS: u64 = 48;
const CUT_OFF: CutOff = CutOff { levels: 600, work: 3_000_000 };

/// The most values that a number is told by. Those between them are a blend of two.
const KNOTS: usize = 16;

/// Places in the order from this one on are told as one.
const FAR: usize = 5;

/// The most ways to aim one move that are weighed.
const MOST_AIMS: usize = 16;

/// What is told of an option, beside its targets one by one.
const TRAITS: u32 = 5;

/// How one register is told.
struct Dial {
    index: usize,
    first_input: u32,
    /// Ascending.
    knots: SmallVec<[i64; KNOTS]>,
}

/// Turns the picks of one fight into inputs, and their options into tags.
pub struct Senses {
    shared: Vec<Dial>,
    /// By fighter: its dials, and the first of its inputs for being the picker and for its place.
    own: Vec<(Vec<Dial>, u32)>,
    /// The first input of a teammate's secret picks.
    first_pick: u32,
    /// By fighter, where its moves come among everyone's. Copies share theirs.
    moves: Vec<Range<u32>>,
    fighters: u32,
}

/// Plays at random or by script, and notes each register's values.
struct Sampler {
    seen: Vec<BTreeSet<i64>>,
    is_random: bool,
}

impl Coach for Sampler {
    fn pick(&mut self, turn: &Turn<'_>, offers: &mut Vec<Offer>) -> bool {
        self.seen
            .iter_mut()
            .zip(turn.registers())
            .for_each(|(seen, &value)| _ = seen.insert(value));
        offers.iter_mut().for_each(|offer| offer.weight = 1.0);
        self.is_random
    }
}

fn knots(program: &Program, index: usize, seen: &BTreeSet<i64>) -> SmallVec<[i64; KNOTS]> {
    let register = &program.registers[index];
    let (low, high) = match (register.holds, register.max) {
        (Holds::Text, _) => return seen.iter().copied().take(4 * KNOTS).collect(),
        (Holds::Hp(_), Some(max)) => (1, max),
        _ => (
            *seen.first().unwrap_or(&0),
            seen.last().unwrap_or(&0).saturating_add(1).min(register.max.unwrap_or(i64::MAX)),
        ),
    };
    // Low values are where a point more or less decides most, so knots are closer there.
    let knot = |at: usize| {
        low + ((high - low) as f64 * (at as f64 / (KNOTS - 1) as f64).powf(1.5)).round() as i64
    };
    let mut knots: SmallVec<_> =
        (0..KNOTS).map(|at| knot(at).max((low + at as i64).min(high))).collect();
    knots.dedup();
    knots
}

impl Encounter {
    /// What a learner is to be told of this fight.
    pub fn senses(&self) -> Senses {
        let (program, mut playthrough) = (self.program(), self.playthrough());
        let mut sampler =
            Sampler { seen: vec![BTreeSet::new(); program.registers.len()], is_random: false };
        for fight in 0..SAMPLED_FIGHTS {
            sampler.is_random = fight % 2 == 1;
            // A fault is for the fights that count to report.
            let _ = playthrough.coached((Luck::new(0, fight), CUT_OFF), [true; 2], &mut sampler);
        }
        let mut count = 0;
        let mut take = |inputs: usize| {
            count += inputs as u32;
            count - inputs as u32
        };
        let matters = |index: &usize| {
            matches!(program.registers[*index].holds, Holds::Hp(_))
                || self.0.folding.usages[*index].sight != Sight::Nothing
                || (*index == LEG && program.legs.len() > 1)
                || (*index == CLOCK && program.rules.is_timed && program.rules.rounds.is_some())
        };
        let dials = |indices: &mut dyn Iterator<Item = usize>,
                     take: &mut dyn FnMut(usize) -> u32|
         -> Vec<_> {
            let each = indices.filter(matters).map(|index| {
                let knots = if index == LEG {
                    (0..program.legs.len() as i64).collect()
                } else {
                    knots(program, index, &sampler.seen[index])
                };
                Dial { index, first_input: take(knots.len() + 1), knots }
            });
            each.filter(|dial| !dial.knots.is_empty()).collect()
        };
        let shared = dials(&mut [ROUND, LEVEL, CLOCK, LEG].into_iter(), &mut take);
        let own = program.fighters.iter().enumerate().map(|(at, fighter)| {
            // The rules set and clear `follow` around the pick itself, and the offers tell of it.
            let registers =
                fighter.registers.clone().filter(|&index| fighter.own.follow != Some(index));
            (dials(&mut [hp(at)].into_iter().chain(registers), &mut take), take(FAR + 3))
        });
        let own = own.collect();
        let (mut moves, mut next) = (vec![0..0; program.fighters.len()], 0);
        for copies in &program.rows {
            let count =
                copies.first().map_or(0, |first| program.fighters[first].moves.len() as u32);
            copies.iter().for_each(|copy| moves[copy] = next..next + count);
            next += count;
        }
        Senses { shared, own, first_pick: count, moves, fighters: program.fighters.len() as u32 }
    }
}

impl Dial {
    #[inline]
    fn read(&self, registers: &[i64], inputs: &mut Inputs) {
        let (value, knots) = (registers[self.index], &self.knots[..]);
        let above = knots.iter().filter(|&&knot| knot <= value).count().clamp(1, knots.len());
        let (input, below) = (self.first_input + above as u32 - 1, knots[above - 1]);
        match knots.get(above).filter(|_| value > below) {
            None => inputs.push((input, 1.0)),
            Some(&next) => {
                let share = (value - below) as f32 / (next - below) as f32;
                inputs.extend([(input, 1.0 - share), (input + 1, share)]);
            }
        }
        // A straight line through the knots lets what is learnt at one value hold at the others.
        if knots.len() > 3 {
            let span = (knots[knots.len() - 1] - knots[0]) as f32;
            inputs.push((
                self.first_input + knots.len() as u32,
                (4.0 * (value - knots[0]) as f32 / span - 2.0).clamp(-4.0, 4.0),
            ));
        }
    }
}

impl Senses {
    fn move_count(&self) -> u32 {
        self.moves.iter().map(|moves| moves.end).max().unwrap_or(0)
    }

    /// How many inputs there are, and how many tags.
    pub fn size(&self) -> [usize; 2] {
        let tags = 1 + self.fighters + self.move_count() * (TRAITS + self.fighters);
        [self.first_pick + self.move_count() + self.fighters, tags].map(|count| count as usize)
    }

    /// Adds the inputs of a pick.
    pub fn read(&self, turn: &Turn<'_>, inputs: &mut Inputs) {
        let (program, position, registers) = (turn.program, &turn.path.position, turn.registers());
        self.shared.iter().for_each(|dial| dial.read(registers, inputs));
        let (fallen, lingering) = (position.set(Set::Fallen), program.code.traits.lingering);
        for fighter in (position.set(Set::Everyone) - (fallen - lingering)).iter() {
            let (dials, first) = &self.own[fighter];
            let is_fallen = fallen.has(fighter);
            dials[usize::from(is_fallen)..].iter().for_each(|dial| dial.read(registers, inputs));
            inputs.extend(is_fallen.then_some((first + 1, 1.0)));
        }
        inputs.push((self.own[turn.fighter()].1, 1.0));
        let (past, coming) =
            position.order.split_at(usize::from(position.cursor).min(position.order.len()));
        let later = past.iter().filter(|_| !program.rules.rolls_each_round);
        let order = coming
            .iter()
            .chain(later)
            .map(|&it| usize::from(it))
            .filter(|&it| position.has(Set::Standing, it));
        // With two who take turns, the order says nothing that the picker does not.
        for (place, fighter) in order
            .enumerate()
            .filter(|_| self.fighters > 2 || program.rules.rolls_each_round || turn.seat.is_secret)
        {
            inputs.push((self.own[fighter].1 + 2 + place.min(FAR) as u32, 1.0));
        }
        let side = |fighter: usize| program.fighters[fighter].side;
        for (fighter, pick) in position
            .agenda
            .iter()
            .filter(|_| turn.seat.is_secret)
            .map(|&(it, pick)| (usize::from(it), pick))
        {
            if side(fighter) == side(turn.fighter()) {
                inputs.push((self.first_pick + self.moves[fighter].start + pick.index, 1.0));
                inputs.extend(
                    pick.targets
                        .iter()
                        .map(|target| (self.first_pick + self.move_count() + target as u32, 1.0)),
                );
            }
        }
    }

    /// Lists each move on each set of targets, with the chance that its script makes it as its
    /// weight. Of very many targets, only the weakest and the strongest are listed.
    pub fn options(&self, turn: &Turn<'_>, offers: &[Offer], options: &mut Vec<Offer>) {
        options.clear();
        let all: f64 = offers.iter().map(|offer| offer.weight).sum();
        for offer in offers {
            let count = turn.program.fighters[turn.fighter()].moves[offer.index].aim.count;
            let offer =
                Offer { weight: if all > 0.0 { offer.weight / all } else { 0.0 }, ..*offer };
            match offer.allowed.len() {
                allowed if allowed <= count => options.push(offer),
                ..=MOST_AIMS if count == 1 => options.extend(offer.on_each_target(turn)),
                _ => options.extend(sets(turn, &offer, count).into_iter().map(|targets| {
                    let mut option = Offer {
                        weight: if (targets - offer.pick.targets).is_empty() {
                            offer.weight
                        } else {
                            0.0
                        },
                        ..offer
                    };
                    option.pick.targets = targets;
                    option
                })),
            }
        }
    }

    /// Adds the tags of an option. The first tag of all says that the script may make it.
    pub fn tag(&self, turn: &Turn<'_>, option: &Offer, tags: &mut Inputs) {
        let (registers, targets) = (turn.registers(), option.pick.targets);
        let own = 1
            + self.fighters
            + (self.moves[turn.fighter()].start + option.index as u32) * (TRAITS + self.fighters);
        tags.extend((option.weight > 0.0).then_some((0, 1.0)));
        tags.push((own, 1.0));
        if targets == option.allowed
            && !turn.program.fighters[turn.fighter()].moves[option.index].aim.is_weighed
        {
            return;
        }
        let hps = option.allowed.iter().map(|other| registers[hp(other)]);
        let [least, most] =
            hps.fold([i64::MAX, 1], |[least, most], hp| [least.min(hp), most.max(hp)]);
        for target in targets.iter() {
            let (left, full) =
                (registers[hp(target)], turn.program.registers[hp(target)].max.unwrap_or(1));
            let traits = [
                left as f32 / full as f32,
                left as f32 / most as f32,
                f32::from(left == least),
                f32::from(left == most),
            ];
            tags.extend((own + 1..).zip(traits).filter(|&(_, value)| value != 0.0));
            tags.extend([(1 + target as u32, 1.0), (own + TRAITS + target as u32, 1.0)]);
        }
    }
}

/// Some sets of so many targets: each run of neighbours by HP, or all sets if they are few.
fn sets(turn: &Turn<'_>, offer: &Offer, count: usize) -> Vec<Group> {
    let mut by_hp: Vec<_> = offer.allowed.iter().collect();
    by_hp.sort_by_key(|&fighter| turn.registers()[hp(fighter)]);
    if by_hp.len() <= 6 {
        let picks = (0_u32..1 << by_hp.len()).filter(|bits| bits.count_ones() as usize == count);
        return picks
            .map(|bits| {
                (0..by_hp.len()).filter(|at| bits >> at & 1 == 1).map(|at| by_hp[at]).collect()
            })
            .collect();
    }
    let row = |fighter: usize| turn.program.rows.iter().position(|row| row.has(fighter));
    let mut runs: Vec<_> = by_hp.windows(count).collect();
    runs.dedup_by_key(|run| (row(run[0]), turn.registers()[hp(run[0])]));
    runs.drain(runs.len().min(MOST_AIMS) - 1..runs.len() - 1);
    let scripted = offer.pick.targets.iter().take(count).collect();
    let mut sets: Vec<Group> = runs.into_iter().map(|run| run.iter().copied().collect()).collect();
    sets.extend((!sets.contains(&scripted)).then_some(scripted));
    sets
}
