//! Plays the picks of a solved grid forwards, on the nodes that are likely at each level.

use std::collections::BTreeMap;

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Side};
use battle_solve::{cores, cost};

use super::grid::Grid;
use super::strand::Pick;

/// How many of the waiting side's nodes move together.
const LANES: usize = 16;

type Masses = [f64; LANES];

/// The fights that are still going on.
pub(super) struct Crowd<'a> {
    grid: &'a Grid,
    picks: &'a Pair<Vec<u8>>,
    /// The nodes of the side that moved last, and of the other, each with its chance.
    moved: Vec<(usize, f64)>,
    waited: Vec<(usize, f64)>,
    /// For each [`LANES`] of `waited`, the chances with each node of `moved`.
    tiles: Vec<Vec<Masses>>,
    /// The chance of the fights that were too unlikely to follow.
    pub dropped: f64,
    /// Each side's chance to have won with each amount of HP.
    pub final_hp: Pair<BTreeMap<u32, f64>>,
}

/// What a turn makes of one tile.
struct Outcome {
    masses: Vec<Masses>,
    knockouts: Masses,
    dropped: f64,
    work: u64,
}

fn add_scaled(sums: &mut Masses, chance: f64, masses: &Masses) {
    sums.iter_mut().zip(masses).for_each(|(sum, mass)| *sum += chance * mass);
}

impl<'a> Crowd<'a> {
    pub fn new(grid: &'a Grid, picks: &'a Pair<Vec<u8>>, first: Side) -> Self {
        let [waited, moved] = [first, first.foe()].map(|side| vec![(grid.strands[side].root, 1.0)]);
        let tiles = vec![vec![std::array::from_fn(|lane| f64::from(lane == 0))]];
        Self { grid, picks, moved, waited, tiles, dropped: 0.0, final_hp: Pair::default() }
    }

    pub fn live(&self) -> f64 {
        self.moved.iter().fold(0.0, |live, (_, mass)| live + mass)
    }

    /// Plays a turn of `side`, dropping fights worth up to `allowance`. Returns the chance of a
    /// knock-out, and that chance weighted by the winner's HP. If it fails, nothing has changed.
    pub fn advance(
        &mut self,
        side: Side,
        allowance: f64,
        budget: &mut Budget,
    ) -> Result<(f64, f64), Error> {
        let (strand, foe) = (&self.grid.strands[side], &self.grid.strands[side.foe()]);
        let mut dropped = 0.0;
        let [actors, watchers] = [&self.waited, &self.moved].map(|nodes| {
            let least = allowance / 4.0 / nodes.len() as f64;
            dropped += nodes.iter().map(|node| node.1).filter(|&mass| mass <= least).sum::<f64>();
            (0..nodes.len()).filter(|&at| nodes[at].1 > least).collect::<Vec<_>>()
        });
        let mut places = vec![usize::MAX; strand.len()];
        for step in actors.iter().flat_map(|&at| strand.all_steps(self.waited[at].0)) {
            places[step.target] = 0;
        }
        let targets: Vec<_> = (0..strand.len()).filter(|&node| places[node] == 0).collect();
        targets.iter().enumerate().for_each(|(place, &node)| places[node] = place);

        let tile_count = watchers.len().div_ceil(LANES);
        let held = tile_count * targets.len() + self.tiles.len() * self.moved.len();
        let picks = self.picks.iter().map(Vec::len).sum::<usize>();
        budget.fit(self.grid.bytes() + (picks + held * size_of::<Masses>()) as u64)?;
        // Each square is gathered once, and each new one is cleared and summed.
        let squares = (tile_count * LANES * (actors.len() + targets.len())) as u64;
        budget.spend(cost::ARITHMETIC * (squares + strand.len() as u64) + 8 * cost::ALLOCATION)?;

        let least = allowance / 2.0 / (tile_count * actors.len()) as f64;
        let play = |tile: &[usize]| self.play(side, tile, &actors, (&places, targets.len()), least);
        let outcomes = cores::map(watchers.chunks(LANES), play);
        budget.spend(outcomes.iter().map(|outcome| outcome.work).sum())?;

        let mut moved: Vec<_> = targets.into_iter().map(|node| (node, 0.0)).collect();
        let (mut waited, mut knockout, mut hp_left) = (Vec::new(), 0.0, 0.0);
        for (tile, outcome) in watchers.chunks(LANES).zip(&outcomes) {
            let mut totals = [0.0; LANES];
            for (masses, (_, total)) in outcome.masses.iter().zip(&mut moved) {
                add_scaled(&mut totals, 1.0, masses);
                *total += masses.iter().sum::<f64>();
            }
            for ((&at, total), won) in tile.iter().zip(totals).zip(outcome.knockouts) {
                let node = self.moved[at].0;
                waited.push((node, total));
                if won > 0.0 {
                    knockout += won;
                    hp_left += won * f64::from(foe.foe_hp[node]);
                    *self.final_hp[side].entry(foe.foe_hp[node]).or_default() += won;
                }
            }
            dropped += outcome.dropped;
        }
        self.tiles = outcomes.into_iter().map(|outcome| outcome.masses).collect();
        (self.moved, self.waited, self.dropped) = (moved, waited, self.dropped + dropped);
        Ok((knockout, hp_left))
    }

    /// Moves the `actors` against one tile of watchers. Both are given by their places.
    fn play(
        &self,
        side: Side,
        watchers: &[usize],
        actors: &[usize],
        (places, target_count): (&[usize], usize),
        least: f64,
    ) -> Outcome {
        let (strand, width) = (&self.grid.strands[side], self.grid.columns().len());
        let strides = if side == self.grid.row_side { [width, 1] } else { [1, width] };
        let masses = vec![[0.0; LANES]; target_count];
        let mut outcome = Outcome { masses, knockouts: [0.0; LANES], dropped: 0.0, work: 0 };
        for &actor in actors {
            let (node, tile) = (self.waited[actor].0, &self.tiles[actor / LANES]);
            let mut masses = [0.0; LANES];
            masses.iter_mut().zip(watchers).for_each(|(to, &at)| *to = tile[at][actor % LANES]);
            let total: f64 = masses.iter().sum();
            if total <= least {
                outcome.dropped += total;
            } else if let [only] = strand.picks(node) {
                outcome.follow(self.grid, side, only, &masses, places);
            } else {
                let mut ids = [0; LANES];
                for (id, &at) in ids.iter_mut().zip(watchers) {
                    *id = self.picks[side][node * strides[0] + self.moved[at].0 * strides[1]];
                }
                outcome.work += cost::ARITHMETIC * 2 * LANES as u64;
                for pick in strand.picks(node) {
                    let share: Masses =
                        std::array::from_fn(
                            |at| if ids[at] == pick.rank.id { masses[at] } else { 0.0 },
                        );
                    if share.iter().any(|&mass| mass > 0.0) {
                        outcome.follow(self.grid, side, pick, &share, places);
                    }
                }
            }
        }
        outcome
    }
}

impl Outcome {
    #[inline]
    fn follow(&mut self, grid: &Grid, side: Side, pick: &Pick, masses: &Masses, places: &[usize]) {
        let steps = grid.strands[side].steps(pick);
        add_scaled(&mut self.knockouts, pick.knockout, masses);
        for step in steps {
            add_scaled(&mut self.masses[places[step.target]], step.chance, masses);
        }
        self.work += cost::vectorised((LANES * (steps.len() + 1)) as u64);
    }
}
