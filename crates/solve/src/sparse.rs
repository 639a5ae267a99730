//! Transient propagation on a [`Graph`]: a sparse vector of probability, moved a level at a time.

use crate::graph::{Graph, Role};
use crate::vectors::sum;
use crate::{End, Exceeded, Meter, cost};

/// How many chance steps one call follows. They can go round in a circle without a level passing.
pub(crate) const MAX_WAVES: usize = 64;

/// Taking up the probability at one state, and finding its row.
const STATE_WORK: u64 = cost::EDGE;

/// The probability at one state.
#[derive(Clone, Copy)]
pub(crate) struct Atom {
    pub state: u32,
    pub chance: f64,
    /// That times the mean laps on the way there, if laps are carried.
    pub laps: f64,
}

/// What left a [`Sparse`] vector in one call.
#[derive(Default)]
pub(crate) struct Outflow {
    pub ended: Vec<(End, Atom)>,
    pub dropped: f64,
    /// The laps that began, weighted by their chances.
    pub laps: f64,
    /// What left each state that goes on, if the vector notes that.
    pub left: Option<Vec<Atom>>,
}

#[derive(Default)]
pub(crate) struct Sparse {
    pub notes_visits: bool,
    live: Vector,
    /// It is empty between calls.
    spare: Vector,
    carries_laps: bool,
}

#[derive(Default)]
struct Vector {
    /// By state.
    chances: Vec<f64>,
    laps: Vec<f64>,
    /// A bit for each state that holds anything, and the words that have such bits. States are
    /// taken in the order of their numbers, which is their order in memory.
    bits: Vec<u64>,
    words: Vec<u32>,
}

impl Sparse {
    pub fn new(carries_laps: bool) -> Self {
        Self { carries_laps, ..Self::default() }
    }

    pub fn add(&mut self, Atom { state, chance, laps }: Atom, graph: &Graph) {
        self.live.make_room(graph, self.carries_laps);
        self.live.add(state, chance);
        self.live.laps.get_mut(state as usize).into_iter().for_each(|sum| *sum += laps);
    }

    pub fn take(&mut self) -> Vec<Atom> {
        let mut atoms = Vec::new();
        for word in std::mem::take(&mut self.live.words) {
            self.live.take(word, u64::MAX, &mut atoms);
        }
        atoms
    }

    pub fn len(&self) -> usize {
        let counts = self.live.words.iter().map(|&word| self.live.bits[word as usize].count_ones());
        counts.sum::<u32>() as usize
    }

    pub fn chance(&self) -> f64 {
        let cells = |&word: &u32| &self.live.chances[64 * word as usize..][..64];
        self.live.words.iter().map(|word| sum(cells(word))).sum()
    }

    /// Whether all that is live waits for a choice.
    pub fn is_between_levels(&self, graph: &Graph) -> bool {
        let waits = |&word: &u32| self.live.bits[word as usize] & !graph.choices_in(word) == 0;
        self.live.words.iter().all(waits)
    }

    pub fn bytes(&self) -> u64 {
        2 * (self.live.chances.len() + self.live.laps.len()) as u64 * cost::WORD_BYTES
    }

    /// Plays the next level, or if this one is not complete, more of it. It may drop `negligible`
    /// probability. `expand` must work out the rows of some states, and says whether to go on.
    pub fn advance<E: From<Exceeded>>(
        &mut self,
        graph: &mut Graph,
        negligible: f64,
        meter: &Meter,
        mut expand: impl FnMut(&mut Graph, &[Atom]) -> Result<bool, E>,
    ) -> Result<Outflow, E> {
        let mut starts_level = self.is_between_levels(graph);
        let (mut outflow, mut atoms, mut unknown) = (Outflow::default(), Vec::new(), Vec::new());
        outflow.left = self.notes_visits.then(Vec::new);
        for wave in 1..=MAX_WAVES {
            // A choice may lead to another, which must wait. Chance steps can be taken in place.
            let Vector { bits, words, .. } = &mut self.live;
            let mask = |word| if starts_level { u64::MAX } else { !graph.choices_in(word) };
            let mut count = 0;
            let moves = |&mut word: &mut u32| {
                count += (bits[word as usize] & mask(word)).count_ones();
                bits[word as usize] & mask(word) != 0
            };
            let mut words: Vec<_> = words.extract_if(.., moves).collect();
            words.sort_unstable();
            if starts_level {
                std::mem::swap(&mut self.live, &mut self.spare);
            }
            let share = negligible / (wave * (wave + 1)) as f64;
            let (least, most) = (share / f64::from(count), outflow.dropped + share);
            self.live.make_room(graph, self.carries_laps);
            let mut work = 2 * cost::ALLOCATION;
            for word in words {
                match starts_level {
                    true => self.spare.take(word, u64::MAX, &mut atoms),
                    false => self.live.take(word, !graph.choices_in(word), &mut atoms),
                }
                // In place, a wave can grow as it goes.
                let fits = outflow.dropped + least * atoms.len() as f64 <= most * (1.0 + 1e-9);
                let least = if fits { least } else { 0.0 };
                work += self.live.receive((&atoms, least), graph, &mut outflow, &mut unknown);
                atoms.clear();
            }
            let goes_on = unknown.is_empty() || expand(graph, &unknown)?;
            self.live.make_room(graph, self.carries_laps);
            work += self.live.receive((&unknown, 0.0), graph, &mut outflow, &mut atoms);
            unknown.clear();
            meter.spend(work)?;
            if !goes_on || self.is_between_levels(graph) {
                break;
            }
            starts_level = false;
        }
        Ok(outflow)
    }
}

impl Vector {
    fn make_room(&mut self, graph: &Graph, carries_laps: bool) {
        self.bits.resize(graph.len().div_ceil(64), 0);
        self.chances.resize(64 * self.bits.len(), 0.0);
        self.laps.resize(if carries_laps { self.chances.len() } else { 0 }, 0.0);
    }

    #[inline]
    fn add(&mut self, state: u32, chance: f64) {
        self.chances[state as usize] += chance;
        let bits = &mut self.bits[state as usize / 64];
        if *bits == 0 {
            self.words.push(state / 64);
        }
        *bits |= 1 << (state % 64);
    }

    /// Takes the states that `mask` picks from a word that is off the list, and lists it if any
    /// are left.
    fn take(&mut self, word: u32, mask: u64, atoms: &mut Vec<Atom>) {
        let all = &mut self.bits[word as usize];
        let mut bits = *all & mask;
        *all ^= bits;
        self.words.extend((*all != 0).then_some(word));
        atoms.extend((0..bits.count_ones()).map(|_| {
            let state = 64 * word + bits.trailing_zeros();
            bits &= bits - 1;
            let laps = self.laps.get_mut(state as usize).map_or(0.0, std::mem::take);
            Atom { state, chance: std::mem::take(&mut self.chances[state as usize]), laps }
        }));
    }

    /// Adds what the atoms above `least` lead to, or lists them as `unknown`. Returns the work.
    fn receive(
        &mut self,
        (atoms, least): (&[Atom], f64),
        graph: &Graph,
        outflow: &mut Outflow,
        unknown: &mut Vec<Atom>,
    ) -> u64 {
        let (mut edges, mut laps) = (0, 0.0);
        for &atom in atoms {
            let (law, targets) = graph.row(atom.state);
            match law.role {
                Role::End(end) => outflow.ended.push((end, atom)),
                _ if atom.chance <= least => outflow.dropped += atom.chance,
                Role::Unknown => unknown.push(atom),
                _ => {
                    outflow.left.iter_mut().for_each(|left| left.push(atom));
                    for (&to, chance) in targets.iter().zip(&law.chances) {
                        self.add(to, atom.chance * chance);
                    }
                    if !self.laps.is_empty() {
                        for ((&to, p), &new) in targets.iter().zip(&law.chances).zip(&law.laps) {
                            self.laps[to as usize] +=
                                (atom.laps + atom.chance * f64::from(new)) * p;
                        }
                    }
                    (edges, laps) = (edges + targets.len(), laps + atom.chance * law.mean_laps);
                }
            }
        }
        outflow.laps += laps;
        let planes = if self.laps.is_empty() { 1 } else { 2 };
        cost::SETUP + atoms.len() as u64 * STATE_WORK + edges as u64 * planes * cost::EDGE
    }
}
