//! The positions that a page has come across, by number, and the ways between them.

use std::rc::Rc;

use battle_core::{End, Error, Node, Pair};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::stage::{Menu, Stage};

/// The number of the start.
pub(super) const START: usize = 0;

/// An outcome that the play can come to.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Its place among its position's outcomes.
    pub outcome: usize,
    pub chance: f64,
    pub target: usize,
}

impl Menu<usize> {
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let chances = (self.moves.iter())
            .flat_map(|one| one.outcomes.iter().map(|outcome| one.share.0 * outcome.chance.0));
        let edges = chances.zip(&self.targets).enumerate();
        let edges = edges.map(|(outcome, (chance, &target))| Edge { outcome, chance, target });
        edges.filter(|edge| edge.chance > 0.0)
    }
}

/// Some steps from the start.
#[derive(Clone, Default)]
pub(super) struct Route(pub Vec<Edge>);

impl Route {
    /// The positions along it, from the start to the last.
    pub fn spots(&self) -> impl Iterator<Item = usize> {
        [START].into_iter().chain(self.0.iter().map(|edge| edge.target))
    }

    pub fn last(&self) -> usize {
        self.0.last().map_or(START, |edge| edge.target)
    }

    /// The logarithm of its chance.
    pub fn likelihood(&self) -> f64 {
        self.0.iter().map(|edge| edge.chance.ln()).sum()
    }
}

pub(super) struct Atlas<'s> {
    pub stage: &'s Stage<'s>,
    spots: IndexSet<Node, FxBuildHasher>,
    menus: FxHashMap<usize, Rc<Menu<usize>>>,
    /// The outcomes of all the menus.
    pub size: usize,
    /// Some menu lists only a sample of a move's outcomes.
    pub has_samples: bool,
}

impl<'s> Atlas<'s> {
    pub fn new(stage: &'s Stage<'s>) -> Self {
        let spots = IndexSet::from_iter([stage.start()]);
        Self { stage, spots, menus: FxHashMap::default(), size: 0, has_samples: false }
    }

    pub fn len(&self) -> usize {
        self.spots.len()
    }

    /// The outcomes of an average menu so far, and at least 1.
    pub fn mean_outcomes(&self) -> usize {
        (self.size / self.menus.len().max(1)).max(1)
    }

    pub fn spot(&self, number: usize) -> &Node {
        &self.spots[number]
    }

    pub fn end(&self, number: usize) -> Option<End> {
        self.spot(number).end()
    }

    pub fn is_under_way(&self, number: usize) -> bool {
        self.stage.is_under_way(self.spot(number))
    }

    /// The levels that a route goes through, with any opening.
    pub fn levels(&self, route: &Route) -> usize {
        route.0.iter().filter(|edge| !self.is_under_way(edge.target)).count()
    }

    pub fn health(&self, number: usize) -> Pair<f64> {
        self.stage.health(self.spot(number))
    }

    pub fn menu(&mut self, number: usize) -> Result<Rc<Menu<usize>>, Error> {
        if let Some(known) = self.menus.get(&number) {
            return Ok(known.clone());
        }
        let Menu { moves, targets } = self.stage.menu(&self.spots[number])?;
        self.size += targets.len();
        self.has_samples |= moves.iter().any(|one| one.is_sampled);
        let targets = targets.into_iter().map(|spot| self.spots.insert_full(spot).0).collect();
        Ok(self.menus.entry(number).or_insert(Rc::new(Menu { moves, targets })).clone())
    }

    /// The likeliest route through these positions, unless the play cannot take it.
    pub fn route(&mut self, spots: &[Node]) -> Option<Route> {
        let mut route = Route::default();
        for spot in spots {
            let menu = self.menu(route.last()).ok()?;
            let ways = menu.edges().filter(|edge| self.spot(edge.target) == spot);
            route.0.push(ways.max_by(|a, b| a.chance.total_cmp(&b.chance))?);
        }
        Some(route)
    }
}
