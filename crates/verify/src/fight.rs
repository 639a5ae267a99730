//! What marking asks of a fight, answered alike for a duel and for a book.

use battle_core::{
    Battle, Encounter, End, Error, Hindrance, Limits, Position, Probability, Side, State, UBig,
};
use battle_search::{Leaves, Tie, WinError, WinSearch, book};
use smallvec::SmallVec;

use crate::unplayed::Miscount;

pub enum Fight {
    Duel(Battle),
    Book(Encounter),
}

/// The stats of a node, in the order of [`Fight::stats`].
pub type Values = SmallVec<[i64; 4]>;

/// Which nodes a layer lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    LastLevel,
    WithLeaves,
    Merged,
    /// The last level of a duel whose refills are miscounted.
    Miscounted(Miscount),
}

/// A node of the tree.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Duel(State),
    Book(Position),
}

/// One way on from a node.
pub struct Child<'f> {
    /// Each fighter who acts, with its move, or `None` for a pass.
    pub deeds: Vec<(usize, Option<&'f str>)>,
    pub is_effective: bool,
    /// The damage that was rolled, and the HP that it took.
    pub damage: [u32; 2],
    /// The step as `part3` tells it.
    pub text: String,
    pub chance: Probability,
    pub node: Node,
}

/// The level of a side's shortest wins, and the chance of the likeliest.
pub struct Easiest {
    pub level: usize,
    pub chance: Probability,
}

impl Fight {
    /// Each fighter's name, with the names of its moves.
    pub fn fighters(&self) -> Vec<(&str, Vec<&str>)> {
        match self {
            Self::Duel(battle) => (Side::BOTH.iter().map(|&side| battle.fighter(side)))
                .map(|one| (one.name(), one.attacks().iter().map(|attack| attack.name()).collect()))
                .collect(),
            Self::Book(fight) => (0..fight.fighters().len())
                .map(|at| (fight.name(at), fight.move_names(at).collect()))
                .collect(),
        }
    }

    pub fn side_name(&self, side: Side) -> &str {
        match self {
            Self::Duel(battle) => battle.fighter(side).name(),
            Self::Book(fight) => fight.side_names()[side],
        }
    }

    /// The name of a duel's first attack that only gains PP.
    pub fn refill(&self) -> Option<&str> {
        let Self::Duel(battle) = self else { return None };
        let mut attacks = Side::BOTH.iter().flat_map(|&side| battle.fighter(side).attacks());
        Some(attacks.find(|attack| attack.is_refill())?.name())
    }

    pub fn is_simultaneous(&self) -> bool {
        matches!(self, Self::Book(fight) if fight.is_simultaneous())
    }

    /// The fighter and the name of each number that a node shows.
    pub fn stats(&self) -> Vec<(usize, &str)> {
        match self {
            Self::Duel(_) => vec![(0, "HP"), (0, "PP"), (1, "HP"), (1, "PP")],
            Self::Book(fight) => {
                fight.stats(fight.opening()).map(|stat| (stat.fighter, stat.name)).collect()
            }
        }
    }

    /// For each level, its nodes and the total down to it.
    pub fn count(&self, level: u32, limits: &Limits) -> Result<Vec<[UBig; 2]>, Error> {
        let levels = match self {
            Self::Duel(battle) => battle_analysis::count(battle, level, limits),
            Self::Book(fight) => battle_analysis::book::count(fight, level, limits),
        };
        Ok(levels?.into_iter().map(|level| [level.nodes, level.total]).collect())
    }

    /// Shows `visit` each node of a layer in tree order, for as long as it asks for more. Returns
    /// whether it saw them all.
    pub fn layer(
        &self,
        (level, listing): (u32, Listing),
        limits: &Limits,
        mut visit: impl FnMut(Values, &Probability) -> bool,
    ) -> Result<bool, Error> {
        type Nodes<'a, N> = Box<dyn Iterator<Item = Result<N, Error>> + 'a>;
        let leaves = if listing == Listing::WithLeaves { Leaves::All } else { Leaves::LastLevel };
        match self {
            Self::Duel(battle) => {
                let mut visit = |State { hp, pp, .. }, chance: &Probability| {
                    let (hp, pp) = (hp.map(i64::from), pp.map(|pp| pp as i64));
                    visit([hp[0], pp[0], hp[1], pp[1]].into(), chance)
                };
                let nodes: Nodes<'_, _> = match listing {
                    Listing::Miscounted(how) => return how.layer(battle, level, limits, visit),
                    Listing::Merged => Box::new(
                        battle_search::merged_layer(battle, level, leaves, limits)?
                            .into_iter()
                            .map(Ok),
                    ),
                    _ => Box::new(battle_search::layer(battle, level, leaves, limits)?),
                };
                all(nodes, |node| visit(node.state, &node.probability))
            }
            Self::Book(fight) => {
                let nodes: Nodes<'_, _> = match listing {
                    Listing::Miscounted(_) => return Ok(false),
                    Listing::Merged => Box::new(
                        book::merged_layer(fight, level, leaves, limits)?.into_iter().map(Ok),
                    ),
                    _ => Box::new(book::layer(fight, level, leaves, limits)?),
                };
                all(nodes, |node| {
                    let values = fight.stats(&node.position).map(|stat| stat.value);
                    visit(values.collect(), &node.probability)
                })
            }
        }
    }

    pub fn easiest(&self, side: Side, limits: &Limits) -> Result<Easiest, WinError> {
        Ok(match self {
            Self::Duel(battle) => {
                let win = WinSearch::new(battle, side, limits)?.easiest(Tie::MostProbable)?;
                Easiest { level: win.steps.len(), chance: win.probability }
            }
            Self::Book(fight) => {
                let win = book::easiest_win(fight, side, Tie::MostProbable, limits)?;
                Easiest { level: win.steps.len(), chance: win.probability }
            }
        })
    }

    /// The nodes at level 0.
    pub fn roots(&self, limits: &Limits) -> Result<Vec<(Node, Probability)>, Error> {
        Ok(match self {
            Self::Duel(battle) => vec![(Node::Duel(battle.start()), Probability::ONE)],
            Self::Book(fight) => (fight.roots(limits)?.into_iter())
                .map(|root| (Node::Book(root.position), root.chance))
                .collect(),
        })
    }

    pub fn children(
        &self,
        node: &Node,
        level: u32,
        limits: &Limits,
    ) -> Result<Vec<Child<'_>>, Error> {
        Ok(match (self, node) {
            (Self::Duel(battle), &Node::Duel(state)) => {
                let each = battle.children(state, level).map(|(branch, next)| {
                    let (action, foe) = (branch.action(), branch.choice.side.foe());
                    let attack =
                        action.attack.map(|at| battle.fighter(action.side).attacks()[at].name());
                    Child {
                        deeds: vec![(action.side as usize, attack)],
                        is_effective: action.effective,
                        damage: [action.damage, state.hp[foe] - next.hp[foe]],
                        text: battle.describe(action),
                        chance: branch.chance(),
                        node: Node::Duel(next),
                    }
                });
                each.collect()
            }
            (Self::Book(fight), Node::Book(position)) => {
                let each = fight.children(position, limits)?.into_iter().map(|step| {
                    let deeds = || step.deeds.iter().flatten();
                    let loss =
                        |at| fight.hp(position, at).saturating_sub(fight.hp(&step.position, at));
                    Child {
                        deeds: deeds().map(|deed| (deed.fighter, fight.move_name(deed))).collect(),
                        is_effective: deeds().any(|deed| deed.effective),
                        damage: [deeds().flat_map(|deed| deed.targets()).map(loss).sum(); 2],
                        text: fight.describe(position, &step),
                        chance: step.chance,
                        node: Node::Book(step.position),
                    }
                });
                each.collect()
            }
            _ => Vec::new(),
        })
    }

    /// What keeps a fighter from using a move at a node, if the rules do.
    pub fn hindrance(
        &self,
        node: &Node,
        level: u32,
        fighter: usize,
        name: &str,
    ) -> Option<Hindrance> {
        match (self, node) {
            (Self::Duel(battle), Node::Duel(state)) => {
                // A duel says this of its starting PP.
                let side = Side::BOTH[fighter];
                let poorer = battle.fighter(side).clone().with_pp(state.pp[side].try_into().ok()?);
                let battle = battle.clone().with_fighter(side, poorer.ok()?).ok()?;
                Some(battle.unusable(level).into_iter().find(|(move_, _)| *move_ == name)?.1)
            }
            (Self::Book(fight), Node::Book(position)) => {
                let all = fight.unusable(position, fighter).ok()?;
                Some(all.into_iter().find(|(move_, _)| move_ == name)?.1)
            }
            _ => None,
        }
    }
}

impl Node {
    pub fn winner(&self) -> Option<Side> {
        match self {
            Self::Duel(state) => state.winner(),
            Self::Book(position) => {
                Side::BOTH.into_iter().find(|&side| position.end() == Some(End::Win(side.into())))
            }
        }
    }
}

fn all<N>(
    nodes: impl Iterator<Item = Result<N, Error>>,
    mut test: impl FnMut(N) -> bool,
) -> Result<bool, Error> {
    for node in nodes {
        if !test(node?) {
            return Ok(false);
        }
    }
    Ok(true)
}
