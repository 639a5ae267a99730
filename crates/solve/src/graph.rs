//! States by number, with the edges that leave them: a sparse matrix in compressed rows.
//!
//! Most states share their list of chances with many others, so each list is kept once. A state
//! then takes eight bytes, and an edge four.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use crate::components::Components;
use crate::{End, Exceeded, Meter, Player, cost};

/// What decides where a state leads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// Its edges have not been worked out.
    Unknown,
    End(End),
    Chance,
    /// This player picks one edge. Each has the chance 1.
    Pick(Player),
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    pub laps: u32,
    pub chance: f64,
}

/// All of a state's row but its targets.
pub(crate) struct Law {
    pub role: Role,
    pub chances: Box<[f64]>,
    pub laps: Box<[u32]>,
    pub mean_laps: f64,
}

#[derive(Clone, Copy, Default)]
struct Row {
    first: u32,
    law: u32,
}

pub(crate) struct Graph {
    rows: Vec<Row>,
    targets: Vec<u32>,
    laws: Vec<Law>,
    laws_by_hash: FxHashMap<u64, u32>,
    law_bytes: u64,
    /// A bit for each state, which is set if leaving it takes a level.
    choices: Vec<u64>,
}

impl Default for Graph {
    fn default() -> Self {
        let unknown =
            Law { role: Role::Unknown, chances: [].into(), laps: [].into(), mean_laps: 0.0 };
        let (rows, targets, laws_by_hash, choices) = Default::default();
        Self { rows, targets, laws: vec![unknown], laws_by_hash, law_bytes: 0, choices }
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.rows) + size_of_val(&*self.targets)) as u64 + self.law_bytes
    }

    /// A new state, whose role is unknown.
    #[inline]
    pub fn add_state(&mut self) -> u32 {
        self.rows.push(Row::default());
        self.choices.resize(self.rows.len().div_ceil(64), 0);
        self.rows.len() as u32 - 1
    }

    #[inline]
    pub fn mark_as_choice(&mut self, state: u32) {
        self.choices[state as usize / 64] |= 1 << (state % 64);
    }

    /// Which of the 64 states from `64 * word` are choices.
    #[inline]
    pub fn choices_in(&self, word: u32) -> u64 {
        self.choices[word as usize]
    }

    /// A state's law, and the target of each of its edges.
    #[inline]
    pub fn row(&self, state: u32) -> (&Law, &[u32]) {
        let Row { first, law } = self.rows[state as usize];
        let law = &self.laws[law as usize];
        (law, &self.targets[first as usize..][..law.chances.len()])
    }

    /// Gives a state its edges, in the place of those that it had if they fit there.
    pub fn set_row(&mut self, state: u32, role: Role, edges: &[Edge]) -> Result<(), Exceeded> {
        let mut first = self.rows[state as usize].first as usize;
        if edges.len() > self.row(state).1.len() {
            first = self.targets.len();
            u32::try_from(first + edges.len()).or(Err(Exceeded::Memory))?;
            self.targets.extend(edges.iter().map(|edge| edge.to));
        } else {
            self.targets[first..].iter_mut().zip(edges).for_each(|(to, edge)| *to = edge.to);
        }
        self.rows[state as usize] = Row { first: first as u32, law: self.law_of(role, edges) };
        Ok(())
    }

    /// Each player's chance to win from the states that `roots` lead to, by Gauss–Seidel with at most so
    /// many sweeps of each strongly connected component. A state that is unknown is worth 0.
    pub fn wins(
        &self,
        roots: &[u32],
        sweeps: u64,
        meter: &Meter,
    ) -> Result<Vec<[f64; 2]>, Exceeded> {
        let targets = |state: usize| self.row(state as u32).1.iter().copied();
        let mut wins = vec![[0.0; 2]; self.len()];
        for members in
            Components::find_in_postorder(self.len(), roots.iter().copied(), targets).iter()
        {
            for _ in 0..sweeps {
                let (mut has_risen, mut edges) = (false, 0);
                for &state in members {
                    let (law, targets) = self.row(state);
                    let mut sums = [Player::First, Player::Second]
                        .map(|it| f64::from(law.role == Role::End(End::Win(it))));
                    for (chance, &to) in law.chances.iter().zip(targets) {
                        sums =
                            [0, 1].map(|player| sums[player] + chance * wins[to as usize][player]);
                    }
                    has_risen |= std::mem::replace(&mut wins[state as usize], sums) != sums;
                    edges += 1 + targets.len() as u64;
                }
                meter.spend(edges * cost::EDGE)?;
                if !has_risen {
                    break;
                }
            }
        }
        Ok(wins)
    }

    fn law_of(&mut self, role: Role, edges: &[Edge]) -> u32 {
        let mut hasher = FxHasher::default();
        role.hash(&mut hasher);
        edges.iter().for_each(|edge| (edge.chance.to_bits(), edge.laps).hash(&mut hasher));
        let (chances, laps) = (edges.iter().map(|e| &e.chance), edges.iter().map(|e| &e.laps));
        let number = self.laws_by_hash.entry(hasher.finish()).or_default();
        let law = &self.laws[*number as usize];
        if law.role != role || !chances.clone().eq(&law.chances) || !laps.clone().eq(&law.laps) {
            *number = self.laws.len() as u32;
            let mean_laps = edges.iter().map(|edge| edge.chance * f64::from(edge.laps)).sum();
            let (chances, laps) = (chances.copied().collect(), laps.copied().collect());
            self.laws.push(Law { role, chances, laps, mean_laps });
            self.law_bytes += size_of_val(edges) as u64 + 3 * cost::HEAP_BYTES + cost::ENTRY_BYTES;
        }
        *number
    }
}
