//! The odds, by pouring chance through the positions one level at a time.

use std::collections::BTreeMap;

use super::graph::{Flow, Graph};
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
    /// For each fighter, the chance of each final HP given that the fight ends.
    pub final_hp: Vec<BTreeMap<i64, f64>>,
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
    /// The means and `final_hp` are left to [`Self::finish`] to divide.
    odds: Odds,
    level_sum: f64,
    round_sum: f64,
}

impl<'a> Pour<'a> {
    /// Starts on level 0.
    fn new(book: &'a Book, max_nodes: usize) -> Self {
        let (mut graph, mut going) = (Graph::default(), BTreeMap::new());
        let mut pauses = Pauses::new(book, max_nodes);
        Flow::ALL.spread(&graph.add(pauses.arrivals(0, book.openings())), &mut going);
        let odds = Odds { final_hp: vec![BTreeMap::new(); book.fighters.len()], ..Odds::default() };
        let mut pour =
            Self { book, graph, pauses, max_nodes, going, odds, level_sum: 0.0, round_sum: 0.0 };
        pour.drain_endings();
        pour
    }

    fn next_level(&mut self) -> Option<()> {
        let book = self.book;
        self.graph.grow(self.max_nodes, |at| {
            if at.ending.is_some() {
                return Some(Vec::new());
            } else if at.is_paused() {
                return None;
            }
            let picks = book.scripted_picks(at, &book.pickers(at));
            Some(self.pauses.arrivals(at.round, picks.then(|picks| book.play(at, &picks))))
        })?;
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
                Some(Ending::Endless) => {
                    odds.endless += flow.chance;
                    return false;
                }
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
