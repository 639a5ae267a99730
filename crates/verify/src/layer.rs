//! Part 1: are these the nodes of the layer, each as often as it occurs and with its probability?

use battle_core::digits::with_commas;
use battle_core::{Encounter, Error, Probability, UBig};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::figure::{self, Figure};
use crate::listing::{Listing, Values, refill};
use crate::nodes::{Labels, Printed};
use crate::readings::Readings;
use crate::unplayed::Miscount;
use crate::{MAX_LAYER_NODES, Mark};

/// How a layer is printed: which nodes, how many levels off, and whether HP goes below 0.
#[derive(Clone, Copy)]
struct Habit(Listing, i32, bool);

const HABITS: &[(Habit, &str)] = &[
    (Habit(Listing::LastLevel, 0, false), ""),
    (Habit(Listing::WithLeaves, 0, false), "earlier knock-outs listed too (--leaves)"),
    (Habit(Listing::Merged, 0, false), "equal states merged (--merged)"),
    (Habit(Listing::LastLevel, 0, true), "HP not stopped at 0"),
    (Habit(Listing::LastLevel, -1, false), "the root taken as level 1"),
    (Habit(Listing::LastLevel, 1, false), "one level too deep"),
];

/// The words follow the name of the refill.
const MISCOUNTS: [(Miscount, &str); 3] = [
    (Miscount::NeverPlayed, "counted among the choices but never played"),
    (Miscount::AlwaysCounted, "counted among the choices from level 0 but never played"),
    (Miscount::CountedEarly, "counted among the choices before its FirstUsage"),
];

pub struct LayerKey {
    level: u32,
    labels: Labels,
    layer: Layer,
}

/// The nodes of a layer by their stats, in the order in which the tree first meets those.
#[derive(Default)]
struct Layer {
    states: IndexMap<Values, Vec<Alike>, FxBuildHasher>,
    nodes: usize,
}

/// The nodes with the same stats and the same probability.
struct Alike {
    chance: Probability,
    log: f64,
    /// Where each is in tree order.
    places: Vec<u32>,
}

/// What is left once printed nodes have been paired off with true ones.
struct Leftovers<'a, 't> {
    /// In the order printed.
    printed: Vec<&'a Printed<'t>>,
    /// In tree order.
    missing: Vec<(u32, &'a Values, &'a Probability)>,
}

impl LayerKey {
    pub fn new(readings: &Readings, level: u32) -> Result<Self, Error> {
        let (fight, limits) = (readings.fight(), &readings.limits);
        let nodes = battle_search::count(fight, level, limits)?.remove(level as usize).nodes;
        if nodes > UBig::from(MAX_LAYER_NODES) {
            let most = with_commas(MAX_LAYER_NODES);
            let problem = format!("level {level} is past the limit of {most} nodes to mark");
            return Err(Error::invalid(problem, "check the level"));
        }
        let mut layer = Layer::default();
        Listing::LastLevel
            .layer((fight, level), limits, |values, chance| layer.add(values, chance))?;
        Ok(Self { level, labels: Labels::new(fight), layer })
    }

    pub fn mark(&self, readings: &Readings, lines: &[String]) -> Mark {
        let found = self.labels.find(lines);
        let broken = found.broken.map(|(line, lack)| format!("line {line} has no {lack}"));
        let (printed, expected) = (found.nodes.len(), self.layer.nodes);
        if let (0, Some(example)) = (printed, self.layer.states.keys().next()) {
            let like = format!("no line is a node like {} PROB:…", self.labels.show(example));
            return broken.map_or_else(|| Mark::nothing(&like), |why| Mark::wrong(&why, None));
        }
        let leftovers = self.layer.pair_off(&found.nodes);
        let Some(mut problem) = self.first_problem(&leftovers) else {
            return Mark::right(format!("{expected} node{}", if expected == 1 { "" } else { "s" }));
        };
        if printed != expected {
            let broken = broken.filter(|_| printed < expected).map(|why| format!(", and {why}"));
            problem += &format!(" ({printed} nodes of {expected}{})", broken.unwrap_or_default());
        }
        Mark::wrong(&problem, self.explain(readings, &found.nodes))
    }

    fn first_problem(&self, Leftovers { printed, missing }: &Leftovers<'_, '_>) -> Option<String> {
        let Some(Printed { line, values, figure }) = printed.first() else {
            let (_, values, chance) = missing.first()?;
            return Some(format!("missing node {} PROB:{chance:.4}", self.labels.show(values)));
        };
        let node = self.labels.show(values);
        let distance = |other: &Values| values.iter().zip(other).filter(|(a, b)| a != b).count();
        // The node that this one was meant to be, if one is near enough to tell.
        let near = missing.iter().filter(|(_, other, _)| distance(other) <= 1);
        let meant = near.min_by_key(|(_, other, chance)| (distance(other), !figure.fits(chance)));
        Some(match meant {
            Some((_, other, chance)) if *other == values => {
                let right = figure.like(chance);
                format!(
                    "line {line}: wrong probability: {node} has {figure}, and should have {right}"
                )
            }
            Some((_, other, chance)) => {
                let right = format!("{} PROB:{}", self.labels.show(other), figure.like(chance));
                format!("line {line}: wrong node {node} PROB:{figure}, in place of {right}")
            }
            None => match missing.first().filter(|_| missing.len() >= printed.len()) {
                Some((_, other, chance)) => {
                    let other = format!("{} PROB:{}", self.labels.show(other), figure.like(chance));
                    format!("line {line}: wrong node {node} PROB:{figure}, and {other} is missing")
                }
                None => {
                    let mut alike = self.layer.states.get(values).into_iter().flatten();
                    let is_repeat = alike.any(|alike| figure.fits(&alike.chance));
                    let why =
                        if is_repeat { ", which is printed more often than it occurs" } else { "" };
                    format!("line {line}: extra node {node} PROB:{figure}{why}")
                }
            },
        })
    }

    fn explain(&self, readings: &Readings, printed: &[Printed<'_>]) -> Option<Vec<String>> {
        let stopped = |node: &Printed<'_>| {
            let each = node.values.iter().enumerate();
            each.map(|(at, &value)| if self.labels.is_hp(at) { value.max(0) } else { value })
                .collect()
        };
        let goes_below = printed.iter().any(|node| node.values != stopped(node));
        let clamped: Vec<_> = (printed.iter().filter(|_| goes_below))
            .map(|node| Printed { values: stopped(node), ..*node })
            .collect();
        let printed = if goes_below { &clamped } else { printed };
        let states: FxHashSet<_> = printed.iter().map(|node| &node.values).collect();

        let fits = |(_, fight): (usize, &Encounter), Habit(listing, shift, has_negative_hp)| {
            let is_possible = has_negative_hp == goes_below
                && (listing != Listing::Merged || states.len() == printed.len());
            let Some(level) = self.level.checked_add_signed(shift).filter(|_| is_possible) else {
                return false;
            };
            // Most readings fail at their first node, long before their layer is built.
            let mut layer = Layer::default();
            let is_whole = listing.layer((fight, level), &readings.limits, |values, chance| {
                layer.nodes < printed.len() && states.contains(&values) && layer.add(values, chance)
            });
            is_whole == Ok(true)
                && layer.nodes == printed.len()
                && layer.pair_off(printed).printed.is_empty()
        };
        let miscounts = refill(readings.fight()).into_iter().flat_map(|name| {
            let habit = |how| Habit(Listing::Miscounted(how), 0, false);
            MISCOUNTS.map(|(how, words)| (habit(how), format!("{name} {words}")))
        });
        let habits = HABITS.iter().map(|&(habit, words)| (habit, words.to_owned()));
        readings.explain(&habits.chain(miscounts).collect::<Vec<_>>(), fits)
    }
}

impl Layer {
    /// Always true, to ask for the next node.
    fn add(&mut self, values: Values, chance: &Probability) -> bool {
        let (all, log) = (self.states.entry(values).or_default(), figure::log(chance));
        let at = all.binary_search_by(|alike| alike.log.total_cmp(&log)).unwrap_or_else(|at| {
            all.insert(at, Alike { chance: chance.clone(), log, places: Vec::new() });
            at
        });
        all[at].places.push(self.nodes as u32);
        self.nodes += 1;
        true
    }

    /// Pairs off as many as can be. A figure may fit several true nodes with the same stats, so the
    /// one that reaches least high goes first, and takes the lowest that it fits.
    fn pair_off<'a, 't>(&'a self, printed: &'a [Printed<'t>]) -> Leftovers<'a, 't> {
        let finest = Figure::finest_place(printed.iter().map(|node| node.figure));
        let mut queue: Vec<_> =
            printed.iter().map(|node| (node.figure.span(finest), node)).collect();
        queue.sort_by(|a, b| a.0.high.total_cmp(&b.0.high));
        let mut taken: Vec<_> = self.states.values().map(|all| vec![0; all.len()]).collect();
        let mut unpaired = Vec::new();
        for (span, node) in queue {
            let partner = self.states.get_full(&node.values).and_then(|(state, _, all)| {
                let mut each = all.iter().zip(&mut taken[state]);
                each.find(|(alike, taken)| span.holds(alike.log) && **taken < alike.places.len())
            });
            match partner {
                Some((_, taken)) => *taken += 1,
                None => unpaired.push(node),
            }
        }
        let mut missing = Vec::new();
        for ((values, all), taken) in self.states.iter().zip(taken) {
            for (Alike { chance, places, .. }, taken) in all.iter().zip(taken) {
                missing.extend(places[taken..].iter().map(|&place| (place, values, chance)));
            }
        }
        missing.sort_by_key(|&(place, ..)| place);
        unpaired.sort_by_key(|node| node.line);
        Leftovers { printed: unpaired, missing }
    }
}
