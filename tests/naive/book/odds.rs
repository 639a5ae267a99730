//! The odds, by pouring chance through the positions one level at a time.

use std::collections::{BTreeMap, HashMap};

use battle_core::RBig;

use super::position::{Ending, Position};
use super::sheets::Book;

/// Pouring stops when so little is undecided, which leaves the means some digits to spare.
const NEGLIGIBLE: f64 = 1e-14;
/// The most that may be undecided if a limit stops it sooner.
const TOLERANCE: f64 = 1e-11;
const MAX_LEVELS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Odds {
    pub wins: [f64; 2],
    pub both_fall: f64,
    pub time_up: f64,
    /// The chance of reaching a position from which no ending can be reached.
    pub endless: f64,
    pub undecided: f64,
    /// Over the fights that end, as is `mean_rounds`; `None` if none does.
    pub mean_levels: Option<f64>,
    pub mean_rounds: Option<f64>,
    /// Each side's chance to win on exactly that level, from level 0 to the last one poured.
    pub wins_by_level: Vec<[f64; 2]>,
    /// For each fighter, the chance of each final HP given that the fight ends.
    pub final_hp: Vec<BTreeMap<i64, f64>>,
}

impl Book {
    /// The odds of ending on level `levels` or sooner. All the rest is undecided, none endless.
    /// `None` if that takes more than `max_nodes` positions.
    pub fn odds_within(&self, levels: usize, max_nodes: usize) -> Option<Odds> {
        let mut pour = Pour::new(self, max_nodes);
        for _ in 0..levels {
            pour.next_level()?;
        }
        Some(pour.finish())
    }

    /// The odds of the whole fight. `None` if more than 1e-11 is still undecided after
    /// `max_nodes` positions or 10,000 levels.
    pub fn odds(&self, max_nodes: usize) -> Option<Odds> {
        let mut pour = Pour::new(self, max_nodes);
        let mut can_end = None;
        for _ in 0..MAX_LEVELS {
            if can_end.is_none() {
                can_end = pour.graph.can_end();
            }
            if let Some(can_end) = &can_end {
                pour.drain_endless(can_end);
            }
            if pour.undecided() < NEGLIGIBLE || pour.next_level().is_none() {
                break;
            }
        }
        Some(pour.finish()).filter(|odds| odds.undecided <= TOLERANCE)
    }

    /// Forgets what nothing reads, so that a fight which goes in circles has a finite graph.
    pub(super) fn essentials(&self, mut position: Position) -> Position {
        let last_first_usage = self.moves.iter().map(|a_move| a_move.first_usage).max();
        position.level = position.level.min(last_first_usage.unwrap_or(0));
        if position.ending.is_some() {
            (position.level, position.round) = (0, 0);
        } else if self.round_limit.is_none() && !self.names_read.contains("round") {
            position.round = 1;
        }
        if !self.names_read.contains("last_move") {
            position.fighters.iter_mut().for_each(|fighter| fighter.last_move = None);
        }
        position
    }
}

struct Edge {
    to: usize,
    chance: f64,
    rounds_begun: f64,
}

/// The positions met so far, by number.
struct Graph<'a> {
    book: &'a Book,
    numbers: HashMap<Position, usize>,
    positions: Vec<Position>,
    /// The edges of the first so many positions.
    edges: Vec<Vec<Edge>>,
}

impl Graph<'_> {
    fn edge(&mut self, from_round: i64, to: Position, chance: RBig) -> Edge {
        let rounds_begun = (to.round - from_round) as f64;
        let to = *self.numbers.entry(self.book.essentials(to)).or_insert_with_key(|new| {
            self.positions.push(new.clone());
            self.positions.len() - 1
        });
        Edge { to, chance: chance.to_f64().value(), rounds_begun }
    }

    /// Finds the edges of every position met so far, unless that meets too many more.
    fn grow(&mut self, max_nodes: usize) -> Option<()> {
        for number in self.edges.len()..self.positions.len() {
            let round = self.positions[number].round;
            let mut edges = Vec::new();
            for (outcomes, share) in self.book.play_level(&self.positions[number]) {
                for (position, chance) in outcomes {
                    edges.push(self.edge(round, position, chance * &share));
                }
            }
            self.edges.push(edges);
            if self.positions.len() > max_nodes {
                return None;
            }
        }
        Some(())
    }

    /// Whether each position can reach an ending, once the whole graph is known.
    fn can_end(&self) -> Option<Vec<bool>> {
        if self.edges.len() < self.positions.len() {
            return None;
        }
        let mut can_end: Vec<_> = self.positions.iter().map(|at| at.ending.is_some()).collect();
        loop {
            let before = can_end.clone();
            for (number, edges) in self.edges.iter().enumerate().rev() {
                can_end[number] |= edges.iter().any(|edge| can_end[edge.to]);
            }
            if can_end == before {
                return Some(can_end);
            }
        }
    }
}

/// The fights that are in one position on one level.
#[derive(Clone, Copy, Default)]
struct Flow {
    chance: f64,
    /// The sum of chance times round, since the position may have forgotten its round.
    rounds: f64,
}

impl Flow {
    fn spread(self, edges: &[Edge], level: &mut BTreeMap<usize, Flow>) {
        for edge in edges {
            let flow = level.entry(edge.to).or_default();
            flow.chance += edge.chance * self.chance;
            flow.rounds += edge.chance * (self.rounds + self.chance * edge.rounds_begun);
        }
    }
}

struct Pour<'a> {
    graph: Graph<'a>,
    max_nodes: usize,
    /// The fights still going, by position.
    going: BTreeMap<usize, Flow>,
    /// The means and `final_hp` are left to [`Self::finish`] to divide.
    odds: Odds,
    level_sum: f64,
    round_sum: f64,
}

impl<'a> Pour<'a> {
    /// Starts on level 0.
    fn new(book: &'a Book, max_nodes: usize) -> Self {
        let mut graph =
            Graph { book, numbers: HashMap::new(), positions: Vec::new(), edges: Vec::new() };
        let openings = book.openings().into_iter();
        let edges: Vec<_> = openings.map(|(root, chance)| graph.edge(0, root, chance)).collect();
        let mut going = BTreeMap::new();
        Flow { chance: 1.0, rounds: 0.0 }.spread(&edges, &mut going);
        let odds = Odds { final_hp: vec![BTreeMap::new(); book.fighters.len()], ..Odds::default() };
        let mut pour = Self { graph, max_nodes, going, odds, level_sum: 0.0, round_sum: 0.0 };
        pour.drain_endings();
        pour
    }

    fn next_level(&mut self) -> Option<()> {
        self.graph.grow(self.max_nodes)?;
        for (number, flow) in std::mem::take(&mut self.going) {
            flow.spread(&self.graph.edges[number], &mut self.going);
        }
        self.drain_endings();
        Some(())
    }

    fn drain_endings(&mut self) {
        let odds = &mut self.odds;
        let level = odds.wins_by_level.len();
        odds.wins_by_level.push([0.0; 2]);
        self.going.retain(|&number, flow| {
            let position = &self.graph.positions[number];
            match position.ending {
                None => return true,
                Some(Ending::Win(side)) => {
                    odds.wins[side] += flow.chance;
                    odds.wins_by_level[level][side] += flow.chance;
                }
                Some(Ending::BothFall) => odds.both_fall += flow.chance,
                Some(Ending::TimeUp) => odds.time_up += flow.chance,
            }
            self.level_sum += flow.chance * level as f64;
            self.round_sum += flow.rounds;
            for (chances, hp) in odds.final_hp.iter_mut().zip(position.hp()) {
                *chances.entry(hp).or_default() += flow.chance;
            }
            false
        });
    }

    fn drain_endless(&mut self, can_end: &[bool]) {
        self.going.retain(|&number, flow| {
            if !can_end[number] {
                self.odds.endless += flow.chance;
            }
            can_end[number]
        });
    }

    fn undecided(&self) -> f64 {
        self.going.values().fold(0.0, |sum, flow| sum + flow.chance)
    }

    fn finish(self) -> Odds {
        let mut odds = Odds { undecided: self.undecided(), ..self.odds };
        let ended = odds.wins[0] + odds.wins[1] + odds.both_fall + odds.time_up;
        if ended > 0.0 {
            odds.mean_levels = Some(self.level_sum / ended);
            odds.mean_rounds = Some(self.round_sum / ended);
            odds.final_hp.iter_mut().flat_map(BTreeMap::values_mut).for_each(|sum| *sum /= ended);
        }
        odds
    }
}
