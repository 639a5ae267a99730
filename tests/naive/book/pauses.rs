//! From pause to pause up to the next level, which a loop may put off for long or for ever.

use std::collections::BTreeMap;

use super::chances::Chances;
use super::graph::{Arrival, Flow, Graph, Sequel};
use super::position::{Ending, Position};
use super::sheets::Book;

/// So little is dropped that thousands of levels do not make it show.
const NEGLIGIBLE: f64 = 1e-18;
const MAX_PAUSES: usize = 2000;
/// Most levels are over sooner, so only now and then is it worth looking for an endless loop.
const PAUSES_BETWEEN_LOOKS: usize = 25;

impl Book {
    /// Exact, but it never returns from a loop.
    pub(super) fn past_every_pause(&self, mut outcomes: Chances<Position>) -> Chances<Position> {
        while outcomes.outcomes().any(Position::is_paused) {
            outcomes = outcomes.then(|now| match now.is_paused() {
                true => self.resume(now),
                false => Chances::certain(now),
            });
        }
        outcomes
    }

    fn stops(&self, round: i64, outcomes: Chances<Position>) -> Sequel {
        let mut sequel = Sequel::default();
        for (position, chance) in outcomes {
            let chance = chance.to_f64().value();
            let rounds = chance * (position.earlier_rounds + position.round - round) as f64;
            sequel.sums.add_ledger(&position.ledger, chance);
            let position = self.essentials(position);
            sequel.arrivals.push(Arrival { position, flow: Flow { chance, rounds } });
        }
        sequel
    }
}

/// The pauses met so far and where each leads, since many levels pass through the same ones.
pub struct Pauses<'a> {
    book: &'a Book,
    graph: Graph,
    max_nodes: usize,
}

impl<'a> Pauses<'a> {
    /// For a fight with about `max_nodes` picks and endings.
    pub fn new(book: &'a Book, max_nodes: usize) -> Self {
        Self { book, graph: Graph::default(), max_nodes: 20 * max_nodes }
    }

    /// The picks and endings that `outcomes` lead to, with the rounds begun after `round`. Where a
    /// loop is too large to follow, some are still paused.
    pub fn sequel(&mut self, round: i64, outcomes: Chances<Position>) -> Sequel {
        let Self { book, graph, max_nodes } = self;
        let Sequel { arrivals: stops, mut sums } = book.stops(round, outcomes);
        let (paused, mut arrivals): (Vec<_>, _) =
            stops.into_iter().partition(|it| it.position.is_paused());
        let mut going = BTreeMap::new();
        Flow::ALL.spread(&graph.add(paused), &mut going);
        let follow = |at: &Position| match at.is_paused() {
            true => Some(book.stops(at.round, book.resume(at.clone()))),
            false => Some(Sequel::default()),
        };
        for count in 1..MAX_PAUSES {
            let paused: Vec<_> =
                going.keys().copied().filter(|&at| graph.positions[at].is_paused()).collect();
            if paused.iter().map(|at| going[at].chance).sum::<f64>() < NEGLIGIBLE {
                going.retain(|at, _| !paused.contains(at));
                break;
            } else if graph.grow(*max_nodes, follow).is_none() {
                break;
            }
            let is_time_to_look = count % PAUSES_BETWEEN_LOOKS == 0;
            let can_leave =
                is_time_to_look.then(|| graph.can_reach(|at| !at.is_paused())).flatten();
            let flows: Vec<_> = paused.iter().map(|at| going.remove(at).unwrap()).collect();
            for (at, flow) in paused.into_iter().zip(flows) {
                if can_leave.as_ref().is_some_and(|can_leave| !can_leave[at]) {
                    let position =
                        Position { fight: graph.positions[at].fight, ..Position::default() };
                    let position = position.ended(Ending::Endless);
                    arrivals.push(Arrival { position, flow });
                } else {
                    sums.add(&graph.sums[at], flow.chance);
                    flow.spread(&graph.edges[at], &mut going);
                }
            }
        }
        for (at, flow) in going {
            arrivals.push(Arrival { position: graph.positions[at].clone(), flow });
        }
        Sequel { arrivals, sums }
    }
}
