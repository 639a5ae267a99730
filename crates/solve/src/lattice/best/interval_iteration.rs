//! Interval iteration: what each player is sure of at each node of a web, raised until the two meet.
//!
//! A lower bound starts at a sure loss, and a step only gives a node what its player can get by one
//! pick and then the lower bounds that follow. So lower bounds are true at every moment. Steps
//! alone never learn that a game which goes on for ever is worth 0: that is what [`end_components`]
//! are for.

use super::end_components::end_components;
use super::gauss_seidel::GaussSeidel;
use super::matrix::Matrix;
use super::patience::{Pace, Patience, ROUNDING, Watch};
use super::web::Web;
use crate::Exceeded;
use crate::Meter;

/// Lower bounds this close have met.
const MET: f64 = 1e-14;

/// Looking for end components takes about as much as this many sweeps.
const END_COMPONENT_SWEEPS: u64 = 48;

/// A loop whose lower bounds are still this far apart after so many sweeps is a slow one.
const SLOW_GAP: f64 = 0.1;
const SLOW_SWEEPS: u64 = 8;

pub(super) struct IntervalIteration<'w> {
    web: &'w Web,
    /// For each player and node, in that player's own terms.
    pub lower_bounds: [Vec<f64>; 2],
    /// The mix with which each lower bound last rose. A later mix that only ties with it might go
    /// round in a circle for ever.
    pub mixes: Vec<f64>,
    pub has_loops: bool,
    matrix: Matrix,
    sweeper: GaussSeidel,
    options: [Vec<usize>; 2],
}

impl<'w> IntervalIteration<'w> {
    pub fn solve(
        web: &'w Web,
        (patience, pace): (&mut Patience, &mut Pace),
        meter: &Meter,
    ) -> Result<Self, Exceeded> {
        let mut mixes = vec![0.0; web.share_count];
        for (at, node) in web.nodes.iter().enumerate() {
            for player in 0..2 {
                mixes[node.shares(player)][web.open_options(at, player).next().unwrap_or(0)] = 1.0;
            }
        }
        let lower_bounds = [(); 2].map(|()| vec![-1.0; web.nodes.len()]);
        let (matrix, sweeper, options) = Default::default();
        let mut this =
            Self { web, lower_bounds, mixes, has_loops: false, matrix, sweeper, options };
        for members in web.components().iter() {
            let (work, before) = (web.work_of(members), patience.clock(meter));
            if web.is_loop(members) {
                this.has_loops = true;
                this.squeeze(members, work, patience, meter)?;
            } else {
                meter.spend(2 * work + std::mem::take(&mut this.matrix.work))?;
                (0..2).for_each(|player| _ = this.step(members[0] as usize, player));
            }
            let unbounded = patience.clock(meter).saturating_sub(before);
            pace.note(members.len(), unbounded, meter)?;
        }
        Ok(this)
    }

    pub fn gap(&self, node: u32) -> f64 {
        (-self.lower_bounds[0][node as usize] - self.lower_bounds[1][node as usize]).max(0.0)
    }

    fn squeeze(
        &mut self,
        members: &[u32],
        work: u64,
        patience: &mut Patience,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        let (web, mut sorted) = (self.web, members.to_vec());
        sorted.sort_unstable();
        let targets = members.iter().flat_map(|&member| web.targets(member as usize));
        let outside = targets.filter(|to| sorted.binary_search(to).is_err());
        let inherited = outside.map(|to| self.gap(to)).fold(0.0, f64::max);
        let takes_turns = members.iter().all(|&at| web.nodes[at as usize].options.contains(&1));
        // For each player: whether nothing more can raise its lower bounds, and whether it has no
        // end component.
        let (mut is_stuck, mut is_exposed) = ([false; 2], [false; 2]);
        // A rush that was given up is not tried again.
        let (mut watch, mut has_rushed) = (Watch::new(2 * work, 256), None);
        loop {
            let mut rises = [0.0_f64; 2];
            for player in 0..2 {
                if is_stuck[player] {
                    continue;
                }
                meter.spend(work + std::mem::take(&mut self.matrix.work))?;
                for &member in &sorted {
                    rises[player] = rises[player].max(self.step(member as usize, player));
                }
            }
            let gap = members.iter().map(|&member| self.gap(member)).fold(0.0, f64::max);
            if gap <= MET + inherited.min(100.0 * MET) {
                return Ok(());
            }
            let is_due = watch.sweeps >= 32 && watch.sweeps.is_power_of_two();
            for player in 0..2 {
                if !is_stuck[player] && (is_due || rises[player] == 0.0) {
                    meter.spend(END_COMPONENT_SWEEPS * work)?;
                    let rise = self.take_end_component(&sorted, player);
                    rises[player] = rises[player].max(rise.unwrap_or(0.0));
                    (is_stuck[player], is_exposed[player]) = (rises[player] == 0.0, rise.is_none());
                }
            }
            // With turns, lower bounds that nothing can raise and that have no end component are
            // the values. That settles a loop in which the other's lower bounds only creep. If
            // neither's move at all, creeping may be hidden by rounding, and then neither is
            // believed.
            let settled = (0..2).find(|&p| is_stuck[p] && is_exposed[p] && !is_stuck[1 - p]);
            let is_tried = has_rushed == Some(true) || watch.sweeps >= 60;
            if let Some(player) = settled.filter(|_| takes_turns && is_tried) {
                for &member in members {
                    let sure = -self.lower_bounds[player][member as usize] - inherited - MET;
                    let other = &mut self.lower_bounds[1 - player][member as usize];
                    *other = other.max(sure);
                }
                return Ok(());
            }
            let step = rises.into_iter().filter(|&rise| rise > 0.0).reduce(f64::min);
            if !step.is_some_and(|step| watch.allows_more(step, patience)) {
                return Ok(());
            }
            let is_slow = watch.sweeps == SLOW_SWEEPS && gap > inherited + SLOW_GAP;
            if takes_turns && (is_due || is_slow) && has_rushed != Some(false) {
                has_rushed = self.rush((&sorted, work), is_stuck, patience, meter)?.or(has_rushed);
            }
        }
    }

    /// Sweeps a slow loop with turns until steps can add no more to one player's lower bounds, and
    /// says whether it came to that, if it was tried. A player with no choice is left out: its
    /// lower bounds settle as slowly as the other could stall, and the other's as quickly as best
    /// play ends.
    fn rush(
        &mut self,
        (members, work): (&[u32], u64),
        is_stuck: [bool; 2],
        patience: &mut Patience,
        meter: &Meter,
    ) -> Result<Option<bool>, Exceeded> {
        let Self { web, lower_bounds, mixes, sweeper, .. } = self;
        let picks_at = |player: usize, at: usize| web.nodes[at].options[player] > 1;
        let picks = [0, 1].map(|player| members.iter().any(|&at| picks_at(player, at as usize)));
        let players = (0..2).filter(|&p| !is_stuck[p] && (picks[p] || (p == 0 && !picks[1])));
        let players: Vec<_> = players.collect();
        if players.is_empty() || patience.0 == 0 {
            return Ok(None);
        }
        meter.spend(GaussSeidel::SETUP_SWEEPS * work * (1 + players.len() as u64))?;
        sweeper.lay(web, members);
        let open = |&p: &usize| {
            sweeper.open((web, [1.0, -1.0][p]), &mut lower_bounds[p], |at| picks_at(p, at))
        };
        let mut lanes: Vec<_> = players.iter().map(open).collect();
        let rise = |old: f64, new: f64| if new - old > ROUNDING { new - old } else { 0.0 };
        let is_done = sweeper.settle(&mut lanes, rise, patience, meter)?;
        for (player, lane) in players.into_iter().zip(lanes) {
            for (at, lower_bound, pair) in sweeper.close(lane) {
                lower_bounds[player][at] = lower_bound.min(1.0);
                if let Some(pair) = pair.filter(|_| picks_at(player, at)) {
                    let mix = &mut mixes[web.nodes[at].shares(player)];
                    mix.fill(0.0);
                    mix[pair - web.nodes[at].pairs().start] = 1.0;
                }
            }
        }
        Ok(Some(is_done))
    }

    /// Raises a lower bound to what one pick can make sure of, and returns the rise.
    fn step(&mut self, at: usize, player: usize) -> f64 {
        let Self { web, lower_bounds, mixes, matrix, options, .. } = self;
        let (node, lower_bounds) = (&web.nodes[at], &mut lower_bounds[player]);
        let worth = |pair| web.worth(pair, [1.0, -1.0][player], lower_bounds);
        let (sure, pick) = if node.options[player] == 1 {
            (web.open_pairs(at).map(worth).reduce(f64::min).unwrap_or(0.0), Some(0))
        } else if node.options[1 - player] == 1 {
            let each =
                web.open_pairs(at).map(|pair| (worth(pair), Some(pair - node.pairs().start)));
            each.reduce(|best, one| if one.0 > best.0 { one } else { best })
                .unwrap_or((0.0, Some(0)))
        } else {
            for (side, open) in options.iter_mut().enumerate() {
                open.clear();
                open.extend(web.open_options(at, side));
            }
            let (owns, replies) = (&options[player], &options[1 - player]);
            let pairs = owns.iter().flat_map(|&own| replies.iter().map(move |&to| (own, to)));
            matrix.entries.clear();
            matrix.entries.extend(pairs.map(|(own, to)| worth(node.pair(player, own, to))));
            matrix.columns = replies.len();
            matrix.mix.clear();
            matrix.mix.extend(owns.iter().map(|&own| mixes[node.shares(player)][own]));
            (matrix.solve(), None)
        };
        let rise = sure.min(1.0) - lower_bounds[at];
        if rise <= ROUNDING {
            return 0.0;
        }
        lower_bounds[at] = sure.min(1.0);
        let mix = &mut mixes[node.shares(player)];
        mix.fill(0.0);
        match pick {
            Some(own) => mix[own] = 1.0,
            None => options[player].iter().zip(&matrix.mix).for_each(|(&own, &p)| mix[own] = p),
        }
        rise
    }

    /// Raises the lower bounds in each end component to its worth. Returns the most rise, if there
    /// is an end component.
    fn take_end_component(&mut self, members: &[u32], player: usize) -> Option<f64> {
        let found =
            end_components(self.web, members, player, &self.lower_bounds[player], &self.mixes);
        let rises = found.into_iter().map(|(at, worth, mix)| {
            let rise = worth - self.lower_bounds[player][at];
            if rise <= ROUNDING {
                return 0.0;
            }
            self.lower_bounds[player][at] = worth;
            self.mixes[self.web.nodes[at].shares(player)].copy_from_slice(&mix);
            rise
        });
        rises.reduce(f64::max)
    }
}
