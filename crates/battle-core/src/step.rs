//! The edges of a fight's tree, with what happens on them.

use crate::{Battle, Branch, Encounter, Node, Position, Probability, Side, State, Transition};

/// One way to a node from its parent, or from the opening of the fight.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What was done, the first side's first. Nobody acts on the way to level 0.
    pub acts: Vec<Act>,
    /// The step as a sentence. It is empty for the only way in which a fight can begin.
    pub text: String,
    /// Its chance under scripted play.
    pub chance: Probability,
    /// Where it leads.
    pub node: Node,
}

/// One fighter's move or pass.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Act {
    /// Who did it.
    pub fighter: usize,
    /// The move's name, or `None` for a pass.
    pub name: Option<String>,
    /// Whom it was aimed at.
    pub targets: Vec<usize>,
    /// Whether some strike can have hit.
    pub is_hit: bool,
    /// The damage rolled in a plain duel, and else the HP that its enemies lost on this level.
    pub damage: u64,
}

impl Step {
    /// The step to a duel's root.
    pub fn to_start(battle: &Battle) -> Self {
        let node = Node::Duel(0, battle.start());
        Self { acts: Vec::new(), text: String::new(), chance: Probability::ONE, node }
    }

    /// A branch from a duel's state.
    pub fn along(battle: &Battle, level: u32, state: State, branch: Branch<'_>) -> Self {
        let (side, attack) = (branch.choice.side, branch.choice.attack);
        let act = Act {
            fighter: side as usize,
            name: attack.map(|index| battle.fighter(side).attacks()[index].name().to_owned()),
            targets: Vec::from_iter(attack.map(|_| side.foe() as usize)),
            is_hit: branch.outcome.effective,
            damage: branch.outcome.damage.into(),
        };
        let (text, node) =
            (battle.describe(branch.action()), Node::Duel(level + 1, branch.apply(state)));
        Self { acts: vec![act], text, chance: branch.chance(), node }
    }

    /// One of [`Encounter::roots`].
    pub fn to_root(fight: &Encounter, root: Transition) -> Self {
        let text = fight.describe_opening(&root).unwrap_or_default();
        Self { acts: Vec::new(), text, chance: root.chance, node: root.position.into() }
    }

    /// One of a position's [children](Encounter::children).
    pub fn after(fight: &Encounter, before: &Position, child: Transition) -> Self {
        let acts = child.deeds.iter().flatten().map(|deed| {
            let enemies = fight.members(fight.side_of(deed.fighter).foe());
            let loss = |at| fight.hp(before, at).saturating_sub(fight.hp(&child.position, at));
            Act {
                fighter: deed.fighter,
                name: fight.move_name(deed).map(str::to_owned),
                targets: deed.targets().collect(),
                is_hit: deed.effective,
                damage: enemies.map(loss).map(u64::from).sum(),
            }
        });
        let (acts, text) = (acts.collect(), fight.describe(before, &child));
        Self { acts, text, chance: child.chance, node: child.position.into() }
    }

    /// The side that acts, or the first if both do.
    pub fn side(&self, fight: &Encounter) -> Side {
        self.acts.first().map_or(Side::A, |act| fight.side_of(act.fighter))
    }

    /// Whether some strike can have hit.
    pub fn is_hit(&self) -> bool {
        self.acts.iter().any(|act| act.is_hit)
    }

    /// Whether nobody made a move.
    pub fn is_pass(&self) -> bool {
        self.acts.iter().all(|act| act.name.is_none())
    }
}

impl Encounter {
    /// The side that a fighter is on.
    pub fn side_of(&self, fighter: usize) -> Side {
        self.program().fighters[fighter].side
    }

    /// The fighters of a side.
    pub fn members(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.fighters().len()).filter(move |&fighter| self.side_of(fighter) == side)
    }
}
