//! A fight as the explorer sees it.

mod attacks;
mod gambits;
mod shown;

use battle_analysis::Guide;
use battle_core::{Encounter, Error, Gambit, Limits, Node, Pair, StatKind};

use self::attacks::Attacks;
pub(super) use self::gambits::label;
use self::shown::Fighter;
pub(super) use self::shown::{Cast, Menu, Move, Outcome, Plight, Status};
use crate::scene;

/// A number of a path from this up is no listed outcome. It is one more than a move's index times
/// this, plus a seed for the dice. `views/moves.js` has the same.
const ROLLED: usize = 10_000_000;

/// How much of a fight can be looked at before it shows in the time that a page takes.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The most positions and edges in the whole levels of an explorer of the default depth.
    pub comfortable: (u64, u64),
    /// About how many outcomes a search for one fight can look at.
    pub search: usize,
    /// The fewest levels that the table of the tree's growth covers.
    pub growth: u32,
}

impl Scale {
    /// A plain duel's nodes cost far less than any other's.
    pub fn of(fight: &Encounter) -> Self {
        match fight.as_duel() {
            Some(_) => Self { comfortable: (2_000, 8_000), search: 6_000, growth: 16 },
            None => Self { comfortable: (1_000, 1_500), search: 1_000, growth: 2 },
        }
    }
}

/// Leaves every pick to the scripts.
struct Scripts;

impl Guide for Scripts {}

pub(super) struct Stage<'a> {
    pub fight: &'a Encounter,
    pub limits: Limits,
    pub scale: Scale,
    guide: &'a dyn Guide,
    /// For a plain duel.
    attacks: Option<Attacks<'a>>,
}

impl<'a> Stage<'a> {
    pub fn new(fight: &'a Encounter, guide: Option<&'a dyn Guide>, limits: &Limits) -> Self {
        let attacks = fight.as_duel().map(|battle| Attacks::new(battle, limits));
        let (scale, guide) = (Scale::of(fight), guide.unwrap_or(&Scripts));
        Self { fight, limits: *limits, scale, guide, attacks }
    }

    pub fn cast(&self) -> Cast<'a> {
        let (fight, opening) = (self.fight, Node::opening(self.fight));
        let stats = opening.stats(fight);
        let kinds: Vec<_> = match opening {
            Node::Book(_) => fight.stat_kinds().map(Some).collect(),
            Node::Duel(..) => stats
                .iter()
                .map(|stat| scene::is_shown(fight, stat).then_some(StatKind::Plain))
                .collect(),
        };
        let fighters = fight.fighters().enumerate().map(|(at, (name, side))| {
            let own = stats.iter().zip(&kinds).filter(|(stat, _)| stat.fighter == at);
            let (stats, kinds) = own.map(|(stat, kind)| (stat.name.to_owned(), *kind)).unzip();
            Fighter { name, side: side as usize, max_hp: fight.max_hp(at), stats, kinds }
        });
        let first_level = -i32::from(self.is_before_start(&self.start()));
        Cast { sides: fight.side_names(), fighters: fighters.collect(), first_level }
    }

    fn is_before_start(&self, node: &Node) -> bool {
        node.position().is_some_and(|position| self.fight.is_before_start(position))
    }

    /// Whether a node lies between two rolls of one level.
    pub fn is_under_way(&self, node: &Node) -> bool {
        node.position().is_some_and(|position| self.fight.is_under_way(position))
    }

    /// An opening that can go only one way is passed over.
    pub fn start(&self) -> Node {
        let (fight, opening) = (self.fight, Node::opening(self.fight));
        let gambits = || fight.gambits(fight.opening(), &self.limits).ok();
        match self.is_before_start(&opening).then(gambits).flatten().as_deref() {
            Some([Gambit { outcomes, is_sampled: false, .. }]) if outcomes.len() == 1 => {
                outcomes[0].step.position.clone().into()
            }
            _ => opening,
        }
    }

    pub fn status(&self, node: &Node) -> Status {
        let (fight, position, is_under_way) =
            (self.fight, node.position(), self.is_under_way(node));
        let (actor, words) = (node.actor(fight), scene::status(fight, node));
        let status = if self.is_before_start(node) {
            "Before the fight".into()
        } else if is_under_way {
            "More dice to roll".into()
        } else if let Some(actor) =
            actor.filter(|_| position.is_some_and(|at| fight.is_reaction(at)))
        {
            format!("{} reacts", fight.name(actor))
        } else if node.winner().is_some() || actor.is_some() {
            words
        } else {
            // These words start with no name.
            words[..1].to_uppercase() + &words[1..]
        };
        let round = position.map(|position| fight.round(position));
        let leg = position.and_then(|position| fight.legs().nth(fight.leg(position)));
        let is_absent =
            |&fighter: &usize| position.is_some_and(|at| !fight.is_present(at, fighter));
        let absent = (0..fight.fighters().len()).filter(is_absent).collect();
        let encounter = leg.map(|[name, _]| name.into());
        Status {
            status,
            is_over: node.end().is_some(),
            actor,
            round,
            is_under_way,
            encounter,
            absent,
        }
    }

    /// The stats of the [cast](Self::cast), in order.
    pub fn values(&self, node: &Node) -> Vec<serde_json::Value> {
        node.stats(self.fight).iter().map(scene::stat_json).collect()
    }

    /// The share of its full HP that each side has.
    pub fn health(&self, node: &Node) -> Pair<f64> {
        let mut sums = [[0.0; 2]; 2];
        for (at, (_, side)) in self.fight.fighters().enumerate() {
            sums[side][0] += f64::from(node.hp(self.fight, at));
            sums[side][1] += f64::from(self.fight.max_hp(at));
        }
        let [first, second] = sums.map(|[hp, most]| hp / most);
        // The foes of a run's later encounters are yet to be beaten.
        let (legs, leg) =
            (self.fight.legs().len().max(1), node.position().map_or(0, |at| self.fight.leg(at)));
        [first, (second + (legs - 1 - leg) as f64) / legs as f64]
    }

    pub fn menu(&self, node: &Node) -> Result<Menu<Node>, Error> {
        match (node, &self.attacks) {
            (Node::Book(position), _) => {
                gambits::menu(self.fight, position, self.guide, &self.limits)
            }
            (&Node::Duel(level, state), Some(attacks)) if state.winner().is_none() => {
                Ok(attacks.menu(level, state, self.guide.pick(node)))
            }
            _ => Ok(Menu { moves: Vec::new(), targets: Vec::new() }),
        }
    }

    /// Whether the fight is proved never to end, without looking ahead.
    pub fn cannot_end(&self, node: &Node) -> bool {
        self.guide.is_draw(node).unwrap_or_else(|| match node {
            Node::Book(position) => !self.is_under_way(node) && self.fight.cannot_end(position),
            &Node::Duel(level, state) => {
                self.attacks.as_ref().is_some_and(|attacks| (attacks.are_harmless)(level, state))
            }
        })
    }

    /// What is the same when a fight has come round in a circle. `None` if looking ahead can prove
    /// no more than [`Self::cannot_end`] does.
    pub fn essence(&self, node: &Node) -> Option<Node> {
        Some(self.fight.essence(node.position()?).into())
    }

    pub fn plights(&self, node: &Node) -> Vec<Plight> {
        let (fight, amounts) = (self.fight, scene::amounts(self.fight, node));
        let standing = (0..amounts.len()).filter(|&fighter| node.hp(fight, fighter) > 0);
        let plights = standing.map(|fighter| {
            let unusable = node.unusable(fight, fighter).unwrap_or_default();
            let usable = fight.move_names(fighter);
            let usable = usable.filter(|&name| unusable.iter().all(|(other, _)| other != name));
            Plight {
                fighter: format!("{} has {}", fight.name(fighter), amounts[fighter]),
                usable: usable.map(str::to_owned).collect(),
                unusable,
            }
        });
        plights.collect()
    }

    /// The node at the end of a path of outcomes.
    pub fn follow(&self, path: &[usize]) -> Result<Node, Error> {
        Ok(self.arrive(path)?.0)
    }

    /// The same, with the index of the last move and its outcome if that was rolled and not listed.
    pub fn arrive(&self, path: &[usize]) -> Result<(Node, Option<(usize, Outcome)>), Error> {
        path.iter().enumerate().try_fold((self.start(), None), |(node, _), (step, &outcome)| {
            let next = match (outcome / ROLLED).checked_sub(1) {
                None => self.menu(&node)?.targets.into_iter().nth(outcome).map(|next| (next, None)),
                Some(index) => {
                    let rolled = self.roll(&node, (index, (outcome % ROLLED) as u64))?;
                    rolled.map(|(outcome, next)| (next, Some((index, outcome))))
                }
            };
            next.ok_or_else(|| {
                let problem = format!("step {} of this path is not in this fight", step + 1);
                Error::invalid(problem, "go back, or start again")
            })
        })
    }

    fn roll(&self, node: &Node, play: (usize, u64)) -> Result<Option<(Outcome, Node)>, Error> {
        match (node, &self.attacks) {
            (Node::Book(position), _) => gambits::roll(self.fight, position, play, &self.limits),
            (&Node::Duel(level, state), Some(attacks)) if state.winner().is_none() => {
                Ok(attacks.roll(level, state, play))
            }
            _ => Ok(None),
        }
    }
}
