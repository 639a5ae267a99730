//! One fighter's track with all its turns in one graph, and only the options worth weighing.

use std::cmp::Reverse;
use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Side};
use battle_solve::components::Components;
use battle_solve::cost;

use crate::duel::joint::ample::Hoard;
use crate::duel::joint::track::{KNOCKOUT, Move, Scope, Track};
use crate::options::Play;

/// What a fighter may do at a node: one of its attacks, or at random all of them at once.
pub(super) struct Pick {
    pub rank: Rank,
    pub knockout: f64,
    steps: Range<usize>,
}

/// Which of a node's picks this is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Rank {
    /// The attack's index, or 0 where there is nothing else to pick.
    pub id: u8,
    pub is_first: bool,
}

/// An outcome that the foe survives.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub target: usize,
    pub chance: f64,
}

/// Nodes ascend by the foe's HP, then descend by PP, so that neighbours lead to neighbours.
pub(super) struct Strand {
    pub is_optimal: bool,
    pub root: usize,
    pub foe_hp: Vec<u32>,
    /// The chance that a fighter counted as having ample PP does run short.
    pub risk: f64,
    /// Nodes that lead to each other, each group after all those that it leads to.
    pub groups: Vec<Vec<usize>>,
    pub group_of: Vec<usize>,
    /// Where each node's picks start, and one past the last.
    pick_starts: Vec<usize>,
    picks: Vec<Pick>,
    steps: Vec<Step>,
}

impl Strand {
    pub fn new(
        battle: &Battle,
        side: Side,
        play: Play,
        scope: Scope,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let Track { turns, roots, risk, .. } =
            Track::from_start(battle, side, play, scope, budget)?;
        let edges: usize = turns.iter().map(|turn| turn.edge_count()).sum();
        budget.spend(2 * cost::COMPARISON * edges as u64)?;
        let mut order: Vec<_> = (turns.iter().enumerate())
            .flat_map(|(index, turn)| (0..turn.nodes.len()).map(move |node| (index, node)))
            .collect();
        order.sort_by_key(|&(turn, node)| {
            let node = turns[turn].nodes[node];
            (node.foe_hp, Reverse(turn), Reverse(node.pp))
        });
        let mut numbers: Vec<_> = turns.iter().map(|turn| vec![0; turn.nodes.len()]).collect();
        order.iter().enumerate().for_each(|(number, &(turn, node))| numbers[turn][node] = number);

        let mut strand = Self {
            is_optimal: play == Play::Optimal,
            root: numbers[0][roots[0] as usize],
            foe_hp: order.iter().map(|&(turn, node)| turns[turn].nodes[node].foe_hp).collect(),
            risk,
            groups: Vec::new(),
            group_of: vec![0; order.len()],
            pick_starts: vec![0],
            picks: Vec::new(),
            steps: Vec::new(),
        };
        let attacks = battle.fighter(side).attacks();
        let is_handicapped = matches!(scope.risk.hoard, Hoard::Lost(_));
        for (number, &(index, node)) in order.iter().enumerate() {
            let (turn, next) = (&turns[index], &numbers[(index + 1).min(turns.len() - 1)]);
            let moves = turn.moves(node);
            let steps_of = |moves| {
                turn.edges(moves).iter().map(|edge| {
                    ((edge.target != KNOCKOUT).then(|| next[edge.target as usize]), edge.chance)
                })
            };
            if play == Play::Random {
                let share = 1.0 / moves.len() as f64;
                strand.add_pick(0, steps_of(moves).map(|(to, chance)| (to, share * chance)));
            } else {
                // Damage never hurts its dealer, so a free strike is as good as standing still. A
                // fighter that is being handicapped anyway can be made to strike at any price.
                let is_free = |pp| pp == 0 || turn.nodes[node].has_endless_pp() || is_handicapped;
                let attack_of = |one: &Move| attacks.get(usize::from(one.attack?));
                let can_press = (moves.iter().filter_map(attack_of))
                    .any(|attack| attack.can_harm() && is_free(attack.spec().pp));
                for one in moves.chunks(1) {
                    if !can_press || steps_of(one).any(|(to, _)| to != Some(number)) {
                        strand.add_pick(one[0].attack.unwrap_or(0) as u8, steps_of(one));
                    }
                }
            }
            strand.pick_starts.push(strand.picks.len());
        }
        strand.find_groups();
        Ok(strand)
    }

    /// Adds a pick from its outcomes, of which `None` is a knock-out.
    fn add_pick(&mut self, id: u8, outcomes: impl Iterator<Item = (Option<usize>, f64)>) {
        let (start, mut knockout) = (self.steps.len(), 0.0);
        for (target, chance) in outcomes {
            match target {
                Some(target) => self.steps.push(Step { target, chance }),
                None => knockout += chance,
            }
        }
        let rank = Rank { id, is_first: self.pick_starts.last() == Some(&self.picks.len()) };
        self.picks.push(Pick { rank, knockout, steps: start..self.steps.len() });
    }

    fn find_groups(&mut self) {
        let targets = |node| self.all_steps(node).iter().map(|step| step.target as u32);
        let components = Components::find(self.len(), 0..self.len() as u32, targets);
        let members = |nodes: &[u32]| nodes.iter().map(|&node| node as usize).collect();
        self.groups = components.iter().map(members).collect();
        // In order of HP, a group is soon past the reach of all that are still to come.
        self.groups.sort_by_key(|group| self.foe_hp[group[0]]);
        for (index, group) in self.groups.iter_mut().enumerate() {
            group.sort_unstable();
            group.iter().for_each(|&node| self.group_of[node] = index);
        }
    }

    pub fn len(&self) -> usize {
        self.foe_hp.len()
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// A node's picks, in file order.
    #[inline]
    pub fn picks(&self, node: usize) -> &[Pick] {
        &self.picks[self.pick_starts[node]..self.pick_starts[node + 1]]
    }

    #[inline]
    pub fn steps(&self, pick: &Pick) -> &[Step] {
        &self.steps[pick.steps.clone()]
    }

    /// The steps of all a node's picks.
    pub fn all_steps(&self, node: usize) -> &[Step] {
        let picks = self.picks(node);
        &self.steps[picks[0].steps.start..picks[picks.len() - 1].steps.end]
    }

    pub fn is_loop(&self, group: &[usize]) -> bool {
        group.len() > 1 || self.all_steps(group[0]).iter().any(|step| step.target == group[0])
    }

    pub fn bytes(&self) -> u64 {
        let nodes = (cost::HEAP_BYTES + 4 * cost::WORD_BYTES) * self.len() as u64;
        nodes + (size_of_val(&self.picks[..]) + size_of_val(&self.steps[..])) as u64
    }
}
