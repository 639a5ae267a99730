//! The odds, by pouring chance through the positions one level at a time.

use std::collections::BTreeMap;

use battle_core::RBig;

use super::graph::{Flow, Graph, Sequel};
use super::ledger::{Breakdown, Sums};
use super::pauses::Pauses;
use super::position::Ending;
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
    /// For each fighter, the chance of each final HP given that the fight ends. Of a run, only the
    /// first side has them.
    pub final_hp: Vec<BTreeMap<i64, f64>>,
    /// For each measure, the chance of each value given that the fight ends.
    pub measures: Vec<BTreeMap<RBig, f64>>,
    /// The mean of what best play would be after.
    pub goal: f64,
    /// The chance that each fight of a run begins.
    pub reached: Vec<f64>,
    /// It is only of use if it was asked for, and no fight is endless.
    pub breakdown: Breakdown,
}

impl Odds {
    pub fn ended(&self) -> f64 {
        self.wins[0] + self.wins[1] + self.both_fall + self.time_up
    }

    /// The chance that the first side wins this fight of a run.
    pub fn won(&self, fight: usize) -> f64 {
        self.reached.get(fight + 1).copied().unwrap_or(self.wins[0])
    }

    pub fn mean_of_measure(&self, measure: usize) -> f64 {
        self.measures[measure].iter().map(|(value, chance)| value.to_f64().value() * chance).sum()
    }

    /// Counts runs that get as far as this fight, and no further.
    fn stop_in(&mut self, fight: usize, chance: f64) {
        self.reached[..=fight].iter_mut().for_each(|reached| *reached += chance);
    }
}

impl Book {
    /// The odds of ending on level `levels` or sooner. Only a loop between two levels counts as
    /// endless, and all the rest is undecided. `None` if that takes more than `max_nodes` positions.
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
                can_end = pour.graph.can_reach(|position| position.ending.is_some());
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
}

struct Pour<'a> {
    book: &'a Book,
    graph: Graph,
    pauses: Pauses<'a>,
    max_nodes: usize,
    /// The fights still going, by position.
    going: BTreeMap<usize, Flow>,
    /// The means, `final_hp` and `measures` are left to [`Self::finish`] to divide.
    odds: Odds,
    level_sum: f64,
    round_sum: f64,
    sums: Sums,
}

impl<'a> Pour<'a> {
    /// Starts on level 0.
    fn new(book: &'a Book, max_nodes: usize) -> Self {
        let (mut graph, mut going) = (Graph::default(), BTreeMap::new());
        let mut pauses = Pauses::new(book, max_nodes);
        let Sequel { arrivals, sums } = pauses.sequel(0, book.openings());
        Flow::ALL.spread(&graph.add(arrivals), &mut going);
        let lasting = if book.next.is_some() { book.team(0).count() } else { book.fighters.len() };
        let odds = Odds {
            final_hp: vec![BTreeMap::new(); lasting],
            measures: vec![BTreeMap::new(); book.measures.len()],
            reached: vec![0.0; book.fights().count()],
            ..Odds::default()
        };
        let mut pour = Self {
            book,
            graph,
            pauses,
            max_nodes,
            going,
            odds,
            level_sum: 0.0,
            round_sum: 0.0,
            sums,
        };
        pour.drain_endings();
        pour
    }

    fn next_level(&mut self) -> Option<()> {
        let book = self.book;
        self.graph.grow(self.max_nodes, |at| {
            if at.ending.is_some() {
                return Some(Sequel::default());
            } else if at.is_paused() {
                return None;
            }
            let book = book.fight_of(at);
            let picks = book.scripted_picks(at, &book.pickers(at));
            Some(self.pauses.sequel(at.round, picks.then(|picks| book.play(at, &picks))))
        })?;
        for (number, flow) in std::mem::take(&mut self.going) {
            self.sums.add(&self.graph.sums[number], flow.chance);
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
            let Some(ending) = position.ending else { return true };
            odds.stop_in(position.fight, flow.chance);
            match ending {
                Ending::Endless => {
                    odds.endless += flow.chance;
                    return false;
                }
                Ending::Win(side) => {
                    odds.wins[side] += flow.chance;
                    odds.wins_by_level[level][side] += flow.chance;
                }
                Ending::BothFall => odds.both_fall += flow.chance,
                Ending::TimeUp => odds.time_up += flow.chance,
            }
            self.level_sum += flow.chance * level as f64;
            self.round_sum += flow.rounds;
            for (chances, hp) in odds.final_hp.iter_mut().zip(position.hp()) {
                *chances.entry(hp).or_default() += flow.chance;
            }
            for (chances, value) in odds.measures.iter_mut().zip(&position.scores.measures) {
                *chances.entry(value.clone()).or_default() += flow.chance;
            }
            odds.goal += flow.chance * position.worth().unwrap();
            false
        });
    }

    fn drain_endless(&mut self, can_end: &[bool]) {
        self.going.retain(|&number, flow| {
            if !can_end[number] {
                self.odds.endless += flow.chance;
                self.odds.stop_in(self.graph.positions[number].fight, flow.chance);
            }
            can_end[number]
        });
    }

    fn undecided(&self) -> f64 {
        self.going.values().fold(0.0, |sum, flow| sum + flow.chance)
    }

    fn finish(self) -> Odds {
        let breakdown = self.book.breakdown(&self.sums);
        let mut odds = Odds { undecided: self.undecided(), breakdown, ..self.odds };
        for (&number, flow) in &self.going {
            odds.stop_in(self.graph.positions[number].fight, flow.chance);
        }
        let ended = odds.ended();
        if ended > 0.0 {
            odds.mean_levels = Some(self.level_sum / ended);
            odds.mean_rounds = Some(self.round_sum / ended);
            odds.final_hp.iter_mut().flat_map(BTreeMap::values_mut).for_each(|sum| *sum /= ended);
            odds.measures.iter_mut().flat_map(BTreeMap::values_mut).for_each(|sum| *sum /= ended);
        }
        odds
    }
}
