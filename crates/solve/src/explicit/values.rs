//! Topological value iteration: Gauss–Seidel sweeps of one strongly connected component at a time.
//!
//! If any play soon leaves a component, its sweeps are a contraction. So it has one fixed point,
//! any guess may be tried on the way there, and the size of the last step bounds the error.

use crate::components::Components;
use crate::graph::{Edge, Graph, Role};
use crate::{End, Meter, Player, cost};

/// Within this many sweeps, no play may have more than this chance of still being in a component.
const MAX_SWEEPS: usize = 48;
const MOST_STAYING: f64 = 0.99;

/// Changes below this share of a value are rounding.
const ROUNDING: f64 = 2.0 * f64::EPSILON;

/// A number for each state, and what the players want of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    /// The first player's wins minus the second's.
    Margin,
    /// The chance that someone wins, of which both want the most.
    Winner,
    /// The chance of one end, once no picks are left.
    Chance(End),
    /// The mean levels to come, of which both want the least.
    Levels,
}

impl Figure {
    fn of_end(self, end: End) -> f64 {
        match (self, end) {
            (Self::Margin, End::Win(Player::Second)) => -1.0,
            (Self::Margin | Self::Winner, End::Win(_)) => 1.0,
            (Self::Chance(own), _) => f64::from(own == end),
            _ => 0.0,
        }
    }

    /// 1 if a player wants the most, and -1 if the least.
    fn sign(self, player: Player) -> f64 {
        match (self, player) {
            (Self::Margin, Player::Second) | (Self::Levels, _) => -1.0,
            _ => 1.0,
        }
    }
}

/// The components of a graph, whose order stays right when options are taken away.
pub(super) struct Loops {
    components: Components,
    /// How many times the largest of their last steps the start may be from its fixed point.
    reach: f64,
    sweeper: Sweeper,
}

struct Sweeper {
    /// By state.
    values: Vec<f64>,
    /// For each member of a component, how far the last sweep moved it.
    steps: Vec<f64>,
}

impl Loops {
    /// `None` if play can stay long in some loop.
    pub fn find(graph: &Graph, meter: &Meter) -> Option<Self> {
        meter.fit(graph.bytes() + graph.len() as u64 * 6 * cost::WORD_BYTES).ok()?;
        meter.spend(graph.len() as u64 * cost::INSERT).ok()?;
        let targets = |state: usize| graph.row(state as u32).1.iter().copied();
        let components = Components::find_in_postorder(graph.len(), 0..1, targets);
        let mut sweeper = Sweeper { values: vec![0.0; graph.len()], steps: Vec::new() };
        let loops = components.iter().filter(|members| is_loop(graph, members));
        let reaches = loops.map(|members| sweeper.reach((graph, members), meter));
        let mut reaches = reaches.collect::<Option<Vec<_>>>()?.into_iter();
        // Errors add up along a game's way through loops.
        let sums = &mut sweeper.values;
        for members in components.iter() {
            let targets = members.iter().flat_map(|&member| graph.row(member).1);
            let inherited = targets.map(|&to| sums[to as usize]).fold(0.0, f64::max);
            let own = if is_loop(graph, members) { reaches.next()? } else { 0.0 };
            members.iter().for_each(|&member| sums[member as usize] = inherited + own);
        }
        Some(Self { components, reach: sums[0], sweeper })
    }

    /// A figure at the start, and a bound on its error.
    pub fn solve(&mut self, graph: &Graph, figure: Figure, meter: &Meter) -> Option<[f64; 2]> {
        let (Self { components, reach, sweeper }, mut most) = (self, 0.0_f64);
        for members in components.iter() {
            match is_loop(graph, members) {
                true => most = most.max(sweeper.settle((graph, members), figure, meter)?),
                false => _ = sweeper.sweep((graph, members), figure, meter)?,
            }
        }
        Some([sweeper.values[0], most * *reach])
    }

    /// Leaves each pick the options that are within `tie` of the best by the figure that was last
    /// solved, or for the levels the first of those. Says whether some pick still has several.
    pub fn narrow(
        &self,
        graph: &mut Graph,
        (figure, tie): (Figure, f64),
        meter: &Meter,
    ) -> Option<bool> {
        let (values, mut has_ties, mut kept) = (&self.sweeper.values, false, Vec::new());
        meter.spend(graph.len() as u64 * cost::LOOKUP).ok()?;
        for state in 0..graph.len() as u32 {
            let (law, targets) = graph.row(state);
            let role @ Role::Pick(player) = law.role else { continue };
            let worth = |to: u32| figure.sign(player) * values[to as usize];
            let best = targets.iter().map(|&to| worth(to)).fold(f64::MIN, f64::max);
            let equals = targets.iter().filter(|&&to| worth(to) >= best - tie);
            kept.clear();
            kept.extend(equals.map(|&to| Edge { to, laps: 0, chance: 1.0 }));
            kept.truncate(if figure == Figure::Levels { 1 } else { usize::MAX });
            has_ties |= kept.len() > 1;
            graph.set_row(state, role, &kept).ok()?;
        }
        Some(has_ties)
    }
}

fn is_loop(graph: &Graph, members: &[u32]) -> bool {
    members.len() > 1 || graph.row(members[0]).1.contains(&members[0])
}

impl Sweeper {
    /// How many times its last step a value in a loop may yet move. All values must be 0.
    fn reach(&mut self, part @ (_, members): (&Graph, &[u32]), meter: &Meter) -> Option<f64> {
        // With 1 inside and 0 outside, the most that can be had is the chance of staying.
        members.iter().for_each(|&member| self.values[member as usize] = 1.0);
        let mut sum = 0.0;
        for _ in 0..MAX_SWEEPS {
            self.sweep(part, Figure::Winner, meter)?;
            let staying = members.iter().map(|&at| self.values[at as usize]).fold(0.0, f64::max);
            sum += staying;
            if staying <= MOST_STAYING {
                members.iter().for_each(|&member| self.values[member as usize] = 0.0);
                return Some(sum / (1.0 - staying));
            }
        }
        None
    }

    /// Sweeps a loop until only rounding moves it, and returns the last step.
    fn settle(&mut self, part: (&Graph, &[u32]), figure: Figure, meter: &Meter) -> Option<f64> {
        part.1.iter().for_each(|&member| self.values[member as usize] = 0.0);
        let (mut interval, mut at_last_jump) = (2, f64::MAX);
        loop {
            // The last member is the one by which the loop was entered, and to which it returns.
            let (mut step, mut roots) = (0.0, [0.0; 2]);
            for _ in 0..interval {
                let size;
                (step, size) = self.sweep(part, figure, meter)?;
                if step <= ROUNDING * size {
                    return Some(step);
                }
                roots = [roots[1], *self.steps.last()?];
            }
            // Aitken's extrapolation sums the steps to come. It is tried less often if it fails.
            let ratio = roots[1] / roots[0];
            if step >= at_last_jump {
                interval *= 2;
            } else if (0.0..1.0).contains(&ratio) {
                for (&member, step) in part.1.iter().zip(&self.steps) {
                    self.values[member as usize] += step * (ratio / (1.0 - ratio));
                }
                at_last_jump = step;
            }
        }
    }

    /// Gives each member the worth of its edges. Returns the largest change, and the largest value
    /// or 1.
    fn sweep(
        &mut self,
        (graph, members): (&Graph, &[u32]),
        figure: Figure,
        meter: &Meter,
    ) -> Option<(f64, f64)> {
        self.steps.resize(members.len(), 0.0);
        let (values, mut most, mut size, mut edges) = (&mut self.values[..], 0.0, 1.0, 0);
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        for (&member, step) in members.iter().zip(&mut self.steps) {
            let (law, targets) = graph.row(member);
            let next = targets.iter().map(|&to| values[to as usize]);
            let mut value = match law.role {
                Role::End(end) => figure.of_end(end),
                Role::Pick(player) => {
                    let sign = figure.sign(player);
                    sign * next.map(|value| sign * value).fold(f64::MIN, larger)
                }
                // The first edges tend to lead to what was worked out last, so they are added last.
                _ => next.zip(&law.chances).rev().map(|(value, chance)| value * chance).sum(),
            };
            if figure == Figure::Levels {
                value += f64::from(graph.choices_in(member / 64) >> (member % 64) & 1 == 1);
                size = larger(size, value);
            }
            *step = value - std::mem::replace(&mut values[member as usize], value);
            (most, edges) = (larger(most, step.abs()), edges + targets.len() as u64);
        }
        meter.spend(members.len() as u64 * cost::EDGE + edges * 2 * cost::ARITHMETIC).ok()?;
        Some((most, size))
    }
}
