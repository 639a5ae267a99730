//! The rules and the questions, restated as plainly as possible. Nothing here calls the libraries
//! but [`Duel::battle`], which hands them the same battle as text.

pub mod book;
pub mod prism;
mod random;
pub mod solve;

use battle_core::{AttackFile, Battle, Encounter, Fighter, RBig, Refill, Rules, Side};

pub use self::random::{Size, duels};

#[derive(Clone, Debug)]
pub struct Move {
    pub pp: i64,
    /// In tenths of a percent.
    pub accuracy: u32,
    /// The lowest and highest roll.
    pub damage: (u32, u32),
    pub first_usage: u32,
    /// In percent; a critical hit deals one and a half times the damage.
    pub crit: u32,
}

#[derive(Clone, Debug)]
pub struct Duel {
    pub start: Spot,
    pub moves: [Vec<Move>; 2],
    pub first: usize,
    pub when_forced: bool,
    pub max_pp: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub hp: [u32; 2],
    pub pp: [i64; 2],
}

impl Spot {
    pub fn winner(&self) -> Option<usize> {
        (0..2).find(|side| self.hp[1 - side] == 0)
    }

    pub fn of(state: battle_core::State) -> Self {
        Self { hp: state.hp, pp: state.pp.map(|pp| pp as i64) }
    }
}

/// The attack (`None` is a pass), whether it hit, and the damage.
pub type Step = (Option<usize>, bool, u32);

/// A node of the tree, with the whole path to it.
#[derive(Clone, Debug)]
pub struct Node {
    pub spot: Spot,
    pub chance: RBig,
    pub path: Vec<Step>,
}

pub fn ratio(top: u32, bottom: u32) -> RBig {
    RBig::from(top) / RBig::from(bottom)
}

impl Duel {
    pub fn actor(&self, level: u32) -> usize {
        (self.first + level as usize) % 2
    }

    /// For each usable attack, its outcomes with their chances once it is chosen.
    pub fn options(&self, spot: Spot, level: u32) -> Vec<Vec<(Step, RBig, Spot)>> {
        let me = self.actor(level);
        let moves = &self.moves[me];
        let mut usable: Vec<_> = (0..moves.len())
            .filter(|&i| spot.pp[me] + moves[i].pp >= 0 && level >= moves[i].first_usage)
            .collect();
        let is_refill = |i: &usize| moves[*i].pp > 0 && moves[*i].damage.1 == 0;
        if self.when_forced && !usable.iter().all(is_refill) {
            usable.retain(|i| !is_refill(i));
        }
        if usable.is_empty() {
            return vec![vec![((None, false, 0), RBig::ONE, spot)]];
        }
        let outcomes = |index: usize| {
            let Move { pp, accuracy, damage: (low, high), crit, .. } = moves[index];
            let mut chances = std::collections::BTreeMap::<(bool, u32), RBig>::new();
            for roll in low..=high {
                let each = 1000 * (high - low + 1) * 100;
                *chances.entry((false, roll)).or_default() += ratio(accuracy * (100 - crit), each);
                *chances.entry((false, roll * 3 / 2)).or_default() += ratio(accuracy * crit, each);
            }
            chances.insert((true, 0), ratio(1000 - accuracy, 1000));
            let possible = chances.into_iter().filter(|(_, chance)| *chance != RBig::ZERO);
            possible
                .map(|((missed, damage), chance)| {
                    let mut next = spot;
                    next.pp[me] = (next.pp[me] + pp).min(self.max_pp.unwrap_or(i64::MAX));
                    next.hp[1 - me] -= damage.min(next.hp[1 - me]);
                    ((Some(index), !missed, damage), chance, next)
                })
                .collect()
        };
        usable.into_iter().map(outcomes).collect()
    }

    pub fn children(&self, spot: Spot, level: u32) -> Vec<(Step, RBig, Spot)> {
        if spot.winner().is_some() {
            return Vec::new();
        }
        let options = self.options(spot, level);
        let share = ratio(1, options.len() as u32);
        options
            .into_iter()
            .flatten()
            .map(|(step, chance, next)| (step, chance * &share, next))
            .collect()
    }

    /// The tree in preorder, to the deepest level at which it has about `most` nodes or fewer.
    pub fn tree(&self, max_level: u32, most: usize) -> (u32, Vec<Node>) {
        let mut nodes = vec![Node { spot: self.start, chance: RBig::ONE, path: Vec::new() }];
        for level in 0..max_level {
            let mut deeper = Vec::new();
            for node in &nodes {
                deeper.push(node.clone());
                if node.path.len() == level as usize {
                    deeper.extend(self.children(node.spot, level).into_iter().map(
                        |(step, chance, spot)| Node {
                            spot,
                            chance: chance * &node.chance,
                            path: [&node.path[..], &[step]].concat(),
                        },
                    ));
                }
                if deeper.len() > most {
                    return (level, nodes);
                }
            }
            nodes = deeper;
        }
        (max_level, nodes)
    }

    pub fn fight(&self) -> Encounter {
        self.battle().encounter().unwrap()
    }

    pub fn battle(&self) -> Battle {
        let fighters = [0, 1].map(|side| {
            let mut file =
                "Attack,PP,Accuracy,Damage,FirstUsage,CritChance,CritMultiplier\n".to_owned();
            for (index, Move { pp, accuracy, damage: (low, high), first_usage, crit }) in
                self.moves[side].iter().enumerate()
            {
                let accuracy = format!("{}.{}%", accuracy / 10, accuracy % 10);
                file +=
                    &format!("m{index},{pp},{accuracy},{low}-{high},{first_usage},{crit}%,1.5\n");
            }
            let attacks = AttackFile::parse("naive.csv", file.as_bytes()).unwrap().attacks;
            let fighter = Fighter::new(["A", "B"][side], self.start.hp[side], attacks).unwrap();
            fighter.with_pp(self.start.pp[side] as u32).unwrap()
        });
        let mut rules = Rules::default();
        rules.refill = if self.when_forced { Refill::WhenForced } else { Refill::Always };
        rules.max_pp = self.max_pp.map(|pp| pp as u32);
        Battle::new(fighters, rules).unwrap().with_first(Side::BOTH[self.first])
    }
}
